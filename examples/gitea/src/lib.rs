//! A Terraform provider for the repositories, organizations, users and teams of a Gitea server.

mod account;
mod branch_protection;
mod deploy_key;
mod name;
mod repository;
mod team;
mod webhook;

use provider_sdk_rest::Problem;
use provider_sdk_rest::prelude::*;

use crate::repository::Repository;

/// Manages a Gitea server.
#[derive(Provider)]
struct Gitea {
    /// The server's address, such as `https://gitea.example.com`.
    #[tf(env = "GITEA_URL")]
    url: Url,
    /// An access token.
    #[tf(env = "GITEA_TOKEN", sensitive)]
    token: String,
    #[tf(flatten)]
    connection: Connection,
}

impl Configure for Gitea {
    type Client = Client;

    async fn configure(req: Setup<Self>) -> Result<Client> {
        Client::builder(format!("{}/api/v1", req.input.url.as_str().trim_end_matches('/')))
            .user_agent(user_agent!(req))
            .auth(Auth::header("Authorization", format!("token {}", req.input.token)))
            .settings(req.input.connection)
            .paging(Paging::link().size("limit", 50))
            .problems(|body| Vec::from_iter(problem(body)))
            .build()
    }
}

/// A message about one field reads `[Name]: Required`.
fn problem(body: &Document) -> Option<Problem> {
    let message = body.get("message")?.as_str()?;
    Some(match message.strip_prefix('[').and_then(|rest| rest.split_once("]: ")) {
        Some((field, rule)) => Problem::new(rule).at(field),
        None => Problem::new(message),
    })
}

/// The provider, ready to serve or to test.
pub fn server() -> Server<Client> {
    Server::new::<Gitea>()
        .rest::<Repository>()
        .rest_list::<Repository>()
        .data_source_of::<Repository>()
        .data_source_of_list::<Repository>("repositories")
        .rest::<account::Organization>()
        .rest::<account::User>()
        .rest::<team::Team>()
        .rest::<team::TeamMembership>()
        .rest::<branch_protection::BranchProtection>()
        .rest::<webhook::Webhook>()
        .rest::<deploy_key::DeployKey>()
}
