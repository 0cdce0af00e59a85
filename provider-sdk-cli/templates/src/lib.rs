//! The @NAME@ provider for Terraform and OpenTofu.

mod client;
mod note;

use std::path::PathBuf;

use provider_sdk::prelude::*;

pub use crate::client::Client;

/// Manages notes.
#[derive(Provider)]
#[tf(name = "@NAME@")]
struct Settings {
    /// The directory that holds the notes.
    #[tf(env = "@UPPER@_DIRECTORY")]
    directory: PathBuf,
}

impl Configure for Settings {
    type Client = Client;

    async fn configure(req: Setup<Self>) -> Result<Client> {
        Ok(Client::new(req.input.directory))
    }
}

/// The provider, ready to serve or to test.
pub fn server() -> Server<Client> {
    Server::new::<Settings>()
        .address("registry.terraform.io/@NAMESPACE@/@NAME@")
        .resource::<note::Note>()
}
