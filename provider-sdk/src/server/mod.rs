//! The process that Terraform launches: handshake, TLS, gRPC and logs.

mod backend;
mod log;
mod transport;
