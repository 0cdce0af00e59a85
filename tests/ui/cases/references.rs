//! Words that name fields.

use provider_sdk::prelude::*;
use provider_sdk_ui::Plain;

#[derive(Resource)]
#[tf(exactly_one_of(left))] //~
#[tf(at_least_one_of(left, size))] //~
struct Thing {
    size: u8,
    left: Option<u8>,
    text: Option<String>,
    #[tf(flatten)]
    plain: Plain,
    #[tf(computed, depends_on(szie))] //~
    a: u8,
    #[tf(conflicts_with(nowhere))] //~
    b: Option<u8>,
    #[tf(conflicts_with(c))] //~
    c: Option<u8>,
    #[tf(requires(left, left))] //~
    d: Option<u8>,
    #[tf(requires(plain))] //~
    e: Option<u8>,
    #[tf(requires(a))] //~
    f: Option<u8>,
    #[tf(conflicts_with(left))] //~
    g: u8,
    #[tf(equals_sum_of(left, text))] //~
    h: u8,
    #[tf(prefer_write_only(text))] //~
    i: Option<String>,
}

#[derive(Resource)]
#[tf(import_id = "{region}/{nmae}")] //~
#[tf(import_id = "region/name")] //~
#[tf(import_id = "{region}/{name}/{name}")] //~
#[tf(import_id = "{region}{name}")] //~
#[tf(import_id = "{name}")] //~
#[tf(import_id = "{region}/{name}/{path}")] //~
struct Imported {
    #[tf(identity)]
    region: String,
    #[tf(identity)]
    name: String,
    #[tf(identity)]
    path: Option<Vec<String>>,
}

#[derive(Identity)]
struct Key {
    account: String,
}

#[derive(Resource)]
#[tf(identity = Key, import_id = "{acount}")] //~
struct Own {
    #[tf(identity)] //~
    name: String,
}

#[derive(Object)]
struct Labelled {
    labels: std::collections::BTreeMap<String, String>,
    #[tf(computed)]
    serial: u8,
}

#[derive(Resource)]
struct WithFlattened {
    #[tf(flatten, identity)]
    labelled: Labelled, //~
}

#[derive(Resource)]
struct RequiresFlattened {
    #[tf(flatten)]
    labelled: Labelled,
    #[tf(requires(serial))] //~
    a: Option<u8>,
}

#[derive(Resource)]
#[tf(import_id = "{serial}")] //~
struct WithoutIdentity {
    #[tf(flatten)]
    labelled: Labelled,
}

fn main() {}
