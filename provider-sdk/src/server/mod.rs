//! The process that Terraform launches: handshake, TLS, gRPC and logs.

mod backend;
mod builder;
mod direct;
#[cfg(feature = "fallback")]
mod fallback;
mod log;
mod rpc;
mod transport;

pub use backend::Protocol;
pub use builder::Server;
pub use direct::Direct;
#[cfg(feature = "fallback")]
pub use fallback::Fallback;
pub use log::{MaskedWriter, mask_secrets};
pub use transport::DebugServer;
