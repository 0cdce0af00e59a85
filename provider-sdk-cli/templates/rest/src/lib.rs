//! The @NAME@ provider for Terraform and OpenTofu.

mod note;

use provider_sdk_rest::prelude::*;

/// Manages notes.
#[derive(Provider)]
#[tf(name = "@NAME@")]
struct Settings {
    /// The API's base URL.
    #[tf(env = "@UPPER@_ENDPOINT")]
    endpoint: Url,
    /// The API's bearer token.
    #[tf(env = "@UPPER@_TOKEN", sensitive)]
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
            .build()
    }
}

/// The provider, ready to serve or to test.
pub fn server() -> Server<Client> {
    Server::new::<Settings>()
        .address("registry.terraform.io/@NAMESPACE@/@NAME@")
        .rest::<note::Note>()
}
