use provider_sdk::prelude::*;
use std::{fs, path::PathBuf};

#[derive(Provider)]
struct Local;

/// An empty directory.
#[derive(Resource)]
struct Directory {
    #[tf(identity)]
    path: PathBuf,
}

impl Lifecycle for Directory {
    type Client = ();
    async fn create(_: &(), req: Create<Self>) -> Result<Self> {
        fs::create_dir(&req.input.path)?;
        Ok(req.input)
    }
    async fn read(_: &(), req: Read<Self>) -> Result<Option<Self>> {
        let path = req.identity.path;
        Ok(path.try_exists()?.then_some(Self { path }))
    }
    async fn delete(_: &(), req: Delete<Self>) -> Result<()> {
        Ok(fs::remove_dir(req.prior.path)?)
    }
}

fn main() -> ExitCode {
    Server::without_client::<Local>().resource::<Directory>().serve()
}
