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
