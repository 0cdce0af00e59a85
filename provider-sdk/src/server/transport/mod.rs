//! Carries messages between Terraform and a [`Backend`](super::backend::Backend).

mod accept;
mod cookie;
mod debug;
mod grpc;
mod launch;
mod listener;
#[cfg(unix)]
mod relay;
mod server_thread;
mod signals;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod static_glibc;
mod stdio;
#[cfg(test)]
mod tests;
mod tls;
#[cfg(unix)]
mod unix_stream;

#[cfg(feature = "fallback")]
pub(crate) use cookie::has_cookie;
pub use debug::DebugServer;
pub(crate) use launch::serve;
