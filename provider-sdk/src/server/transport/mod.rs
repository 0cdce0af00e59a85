//! Carries messages between Terraform and a [`Backend`](super::backend::Backend).

mod accept;
mod cookie;
mod debug;
mod grpc;
mod launch;
mod listener;
mod stdout;
#[cfg(test)]
mod tests;
mod tls;

pub use debug::DebugServer;
pub(crate) use launch::serve;
