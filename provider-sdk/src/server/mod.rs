//! The process that Terraform launches: handshake, TLS, gRPC and logs.

mod backend;
mod builder;
#[cfg(feature = "__direct")]
mod direct;
mod log;
mod rpc;
mod transport;

pub use backend::Protocol;
pub use builder::Server;
pub use log::{MaskedWriter, mask_secrets};
pub use transport::DebugServer;
