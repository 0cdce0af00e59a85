//! The provider against real Terraform and a real server.

mod accounts;
mod exercise;
mod import;
mod repositories;
mod server;
mod settings;

use provider_sdk_testing::{Plugin, Workspace};

impl server::Gitea {
    /// A workspace whose provider finds this server through the environment.
    fn workspace(&self) -> Workspace {
        let mut tf = Workspace::new(Plugin::binary(env!("CARGO_BIN_EXE_terraform-provider-gitea")));
        tf.env("GITEA_URL", &self.url).env("GITEA_TOKEN", &self.token).env("NO_PROXY", "127.0.0.1");
        tf
    }
}

#[test]
fn a_server_whose_port_is_taken_says_so() {
    let first = server::Gitea::start();
    let port = first.url.rsplit(':').next().unwrap().parse().unwrap();
    assert!(server::Gitea::start_at(port).is_none());
}
