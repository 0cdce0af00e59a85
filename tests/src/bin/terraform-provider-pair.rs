//! A Rust front for any provider's binary.
//!
//! `PAIR_NAME` is the provider's name and `PAIR_CHILD` the binary. `PAIR_RUST` chooses what Rust
//! serves: `note`, which no child has, `uuid`, which replaces `random_uuid`, or nothing.

use std::collections::BTreeMap;
use std::env;

use provider_sdk::Fallback;
use provider_sdk::prelude::*;
use provider_sdk::schema::Schema;

#[derive(Resource)]
struct Note {
    #[tf(replace)]
    text: String,
    /// The process that created it.
    #[tf(computed, stable)]
    process: u32,
}

impl Logical for Note {
    type Client = ();

    async fn create((): &(), req: Create<Self>) -> Result<Self> {
        Ok(req.input.with(NoteComputed { process: std::process::id() }))
    }
}

/// A random UUID.
#[derive(Resource)]
struct Uuid {
    /// Any values. Changing one draws a new result.
    #[tf(replace)]
    keepers: Option<BTreeMap<String, String>>,
    #[tf(computed, stable)]
    id: String,
    #[tf(computed, stable)]
    result: String,
}

impl Logical for Uuid {
    type Client = ();

    async fn create((): &(), req: Create<Self>) -> Result<Self> {
        let id = uuid::Builder::from_random_bytes(fastrand::u128(..).to_be_bytes()).into_uuid();
        Ok(req.input.with(UuidComputed { id: id.to_string(), result: id.to_string() }))
    }
}

fn main() -> ExitCode {
    let variable = |name| env::var(name).unwrap_or_default();
    let server = Server::untyped(variable("PAIR_NAME"), Schema::new([]), async |_| Ok(()))
        .fallback(Fallback::at(variable("PAIR_CHILD")));
    match &*variable("PAIR_RUST") {
        "note" => server.resource::<Note>(),
        "uuid" => server.resource::<Uuid>(),
        _ => server,
    }
    .serve()
}
