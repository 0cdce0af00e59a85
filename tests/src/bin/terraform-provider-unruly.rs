//! A provider whose `create` misbehaves, for tests that need a process of its own.

use std::fs;
use std::path::PathBuf;

use provider_sdk::prelude::*;

#[derive(Provider)]
#[tf(name = "unruly")]
struct Unruly {}

impl Configure for Unruly {
    type Client = ();

    async fn configure(_: Setup<Self>) -> Result<()> {
        Ok(())
    }
}

/// What `create` does once it has written the file.
#[derive(Object)]
enum Then {
    Finish,
    Hang,
    Block,
    Panic,
}

/// A file that holds the ID of the process that made it.
#[derive(Resource)]
struct File {
    #[tf(identity)]
    path: PathBuf,
    #[tf(replace)]
    then: Then,
}

impl Lifecycle for File {
    type Client = ();

    async fn create((): &(), req: Create<Self>) -> Result<Self> {
        // Tests interrupt as soon as they see the file, so the checkpoint comes first.
        req.checkpoint.save_known();
        fs::write(&req.input.path, std::process::id().to_string())?;
        match req.input.then {
            Then::Finish => Ok(req.input),
            Then::Hang => std::future::pending().await,
            Then::Block => loop {
                std::thread::park();
            },
            Then::Panic => panic!("as asked"),
        }
    }

    async fn read((): &(), req: Read<Self>) -> Result<Option<Self>> {
        req.identity.path.exists().then(|| req.prior()).transpose()
    }

    async fn delete((): &(), req: Delete<Self>) -> Result<()> {
        Ok(fs::remove_file(req.prior.path)?)
    }
}

fn main() -> ExitCode {
    Server::new::<Unruly>().resource::<File>().serve()
}
