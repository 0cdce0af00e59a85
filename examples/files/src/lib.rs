//! A Terraform provider for the text files under one directory.

mod file;
mod mode;
mod relative_path;

use std::path::PathBuf;

use provider_sdk::prelude::*;

/// Manages the files under one directory.
#[derive(Provider)]
#[tf(name = "files")]
struct Files {
    /// The directory that holds the files.
    #[tf(env = "FILES_ROOT")]
    root: PathBuf,
}

impl Configure for Files {
    type Client = PathBuf;

    async fn configure(req: Setup<Self>) -> Result<PathBuf> {
        Ok(req.input.root)
    }
}

/// The provider, ready to serve or to test.
pub fn server() -> Server<PathBuf> {
    Server::new::<Files>().resource::<file::File>()
}
