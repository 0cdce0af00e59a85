//! The files provider against real Terraform and OpenTofu.

mod clients;
mod configuration;
mod exercise;
mod import;
mod lifecycle;

use provider_sdk_testing::{Cli, Plugin, Workspace};

/// A workspace whose scratch directory is the provider's root.
fn workspace(cli: Cli) -> Workspace {
    let mut tf = Workspace::on(cli, terraform_provider_files::server());
    tf.env("FILES_ROOT", tf.scratch());
    tf
}

fn binary() -> Plugin {
    Plugin::binary(env!("CARGO_BIN_EXE_terraform-provider-files"))
}

/// The resource `files_file.a`, with more arguments in `rest`.
fn file(path: &str, content: &str, rest: &str) -> String {
    format!(
        r#"resource "files_file" "a" {{
             path    = "{path}"
             content = "{content}"
             {rest}
           }}"#
    )
}

/// What is on disk at `path`.
fn read(tf: &Workspace, path: &str) -> Option<String> {
    std::fs::read_to_string(tf.scratch().join(path)).ok()
}
