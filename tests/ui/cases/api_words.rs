//! The words about what an API does with a field, where they have no meaning.

use std::collections::BTreeMap;
use std::net::IpAddr;

use provider_sdk::prelude::*;
use provider_sdk_ui::*;

struct Api;

fn region(_: &Api) -> String {
    String::new()
}

#[derive(Object, Clone, PartialEq)]
struct Login {
    user: String,
    #[tf(unreturned)]
    password: String,
}

#[derive(Object)]
struct Placed {
    #[tf(default_from = region, replace)]
    region: String,
}

#[derive(Resource)]
struct WordsAgainstWords {
    #[tf(create_only, replace)] //~
    replaced: String,
    #[tf(identity, unreturned)] //~
    name: String,
    #[tf(computed, create_only)] //~
    id: String,
    #[tf(computed, extendable)] //~
    labels: Vec<String>,
    #[tf(default_from = region, computed)] //~
    zone: String,
    #[tf(default_from = |api| region(api))] //~
    untyped: String,
}

#[derive(Object)]
struct Element {
    #[tf(key, default_from = region)] //~
    region: String,
}

#[derive(Resource)]
struct WordsAgainstTypes {
    #[tf(optional)]
    nullable: Option<String>, //~
    #[tf(optional)]
    no_zero: IpAddr, //~
    #[tf(optional, identity)]
    name: String, //~
    #[tf(unordered)]
    map: BTreeMap<String, String>, //~
    #[tf(extendable)]
    scalar: String, //~
    #[tf(unreturned)]
    secret: WriteOnly<String>, //~
    #[tf(create_only)]
    holds_computed: HoldsComputed, //~
    #[tf(create_only)]
    holds_replace: Placed, //~
    #[tf(unreturned)]
    half_computed: HoldsComputed, //~
    #[tf(unreturned)]
    half_stored: HoldsWriteOnly, //~
    maybe: Maybe<String>, //~
    set: Set<Login>, //~
    #[tf(unordered)]
    list: Vec<Login>, //~
}

#[derive(Resource)]
struct WrongFunction {
    #[tf(default_from = region)] //~
    size: u32,
}

#[derive(DataSource)]
struct NeverCreated {
    #[tf(create_only)] //~
    seed: String,
}

#[derive(Provider)]
struct NoClientYet {
    #[tf(unreturned)] //~
    token: String,
    placed: Placed, //~
}

#[derive(Resource)]
#[tf(fields(optional, computed, flatten))] //~
struct Shared {
    #[tf(except(replace))] //~
    size: u32,
}

#[derive(Resource)]
#[tf(fields(replace, create_only))] //~
struct SharedContradiction {
    size: u32,
}

fn main() {}
