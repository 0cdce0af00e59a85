//! Words that need or exclude each other.

use provider_sdk::prelude::*;
use provider_sdk_ui::Plain;

#[derive(Resource)]
struct Thing {
    name: Option<String>,
    #[tf(default = 1, computed)] //~
    a: u8,
    #[tf(default_with = |_| Ok(Maybe::Null), computed)] //~
    b: u8,
    #[tf(optional, default = 1)] //~
    c: u8,
    #[tf(replace, replace_if = |_, _| true)] //~
    d: u8,
    #[tf(computed, stable, depends_on(name))] //~
    e: u8,
    #[tf(identity, sensitive)] //~
    f: u8,
    #[tf(identity, default_with = |_| Ok(Maybe::Null))] //~
    g: u8,
    #[tf(block, computed)] //~
    h: Plain,
    #[tf(stable)] //~
    i: u8,
    #[tf(depends_on(name))] //~
    j: u8,
    #[tf(min_items = 1)] //~
    k: Vec<Plain>,
    #[tf(block, min_items = 2, max_items = 1)] //~
    l: Vec<Plain>,
    #[tf(computed, validate(range(1..)))] //~
    m: u8,
    #[tf(flatten, sensitive)] //~
    n: Plain,
    #[tf(exact_name = "O", rename = "o")] //~
    o: u8,
    #[tf(keep_flags)] //~
    p: u8,
    #[tf(docs = "html")] //~
    q: u8,
}

#[derive(Object)]
struct Inner {
    #[tf(key, computed)] //~
    id: String,
    #[tf(env = "TOKEN", computed)] //~
    token: String,
    #[tf(env = "")] //~
    user: String,
}

#[derive(Object)]
#[tf(rename_all = "kebab-case")] //~
struct NoEnum {}

#[derive(Object)]
#[tf(rename_all = "Title Case")] //~
#[tf(deprecated)] //~
enum Size {
    #[tf(sensitive)] //~
    Small,
}

#[derive(Resource)]
#[tf(timeouts(create = "soon"))] //~
#[tf(mutable_identity)] //~
#[tf(exact_name = "a", name = "b")] //~
struct Slow {}

#[derive(DataSource)]
#[tf(timeouts(create, read, read))] //~ //~
struct Slower {}

fn main() {}
