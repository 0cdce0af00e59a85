//! Launches a provider's binary as Terraform does, and calls it.
//!
//! ```no_run
//! # async fn example() -> Result<(), provider_sdk_proto::client::Error> {
//! use provider_sdk_proto::client::Launcher;
//!
//! let plugin = Launcher::new(std::process::Command::new("./acme-go")).launch().await?;
//! println!("{} resources", plugin.schema().await?.resource_schemas.len());
//! plugin.shutdown().await;
//! # Ok(())
//! # }
//! ```
//!
//! Everything here needs a Tokio runtime with its I/O and time drivers.

mod connection;
mod error;
mod handshake;
mod launcher;
mod outline;
mod output;
mod plugin;
mod process;
pub mod protocol5;
mod tether;

pub use error::Error;
pub use launcher::Launcher;
pub use outline::Outline;
pub use output::Output;
pub use plugin::{Events, Plugin};
