//! A misspelt word is the only error, even where other code relies on it.

use provider_sdk::prelude::*;

#[derive(Resource)]
struct File {
    content: String,
    #[tf(comptued, depends_on(content))] //~
    sha256: String,
}

fn _complete(input: FileInput) -> File {
    input.with(FileComputed { sha256: String::new() })
}

fn main() {}
