//! A provider for a small REST API of firewalls.

mod client;
mod firewall;

use provider_sdk::prelude::*;
use reqwest::Url;

pub use crate::client::Client;
use crate::firewall::Firewall;

/// Manages firewalls through a REST API.
#[derive(Provider)]
#[tf(name = "tutorial")]
struct Settings {
    /// The API's base URL.
    #[tf(env = "TUTORIAL_ENDPOINT")]
    endpoint: Url,
    /// The API's bearer token.
    #[tf(env = "TUTORIAL_TOKEN", sensitive)]
    token: String,
}

impl Configure for Settings {
    type Client = Client;

    async fn configure(req: Setup<Self>) -> Result<Client> {
        Client::new(req.input.endpoint, req.input.token)
    }
}

/// The provider, ready to serve or to test.
pub fn server() -> Server<Client> {
    Server::new::<Settings>()
        .address("registry.terraform.io/example/tutorial")
        .resource::<Firewall>()
        .list::<Firewall>()
}
