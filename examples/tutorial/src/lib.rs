//! A provider for a small REST API of firewalls.

mod firewall;

use provider_sdk_rest::prelude::*;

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
    #[tf(flatten)]
    connection: Connection,
}

impl Configure for Settings {
    type Client = Client;

    async fn configure(req: Setup<Self>) -> Result<Client> {
        Client::builder(&req.input.endpoint)
            .user_agent(user_agent!(req))
            .auth(Auth::bearer(req.input.token))
            .settings(req.input.connection)
            .paging(Paging::cursor("cursor", "next"))
            .build()
    }
}

/// The provider, ready to serve or to test.
pub fn server() -> Server<Client> {
    Server::new::<Settings>()
        .address("registry.terraform.io/example/tutorial")
        .rest::<Firewall>()
        .rest_list::<Firewall>()
        .data_source_of::<Firewall>()
}
