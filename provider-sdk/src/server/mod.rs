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
pub use transport::DebugServer;
