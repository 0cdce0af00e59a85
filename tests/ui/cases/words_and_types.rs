//! Words that do not fit the field's type, and types that do not fit the derive.

use provider_sdk::prelude::*;
use provider_sdk_ui::{Color, HoldsComputed, HoldsEnv, HoldsWriteOnly, Plain, Secret};

#[derive(Resource)]
struct Thing {
    #[tf(optional)]
    lone: Plain, //~
    #[tf(computed)]
    computed: HoldsWriteOnly, //~
    #[tf(default = "x")]
    defaulted: WriteOnly<String>, //~
    inside: WriteOnly<HoldsComputed>, //~
    #[tf(replace)]
    compared: WriteOnly<String>, //~
    #[tf(default = HoldsComputed { id: String::new() })]
    supplied: HoldsComputed, //~
    #[tf(identity)]
    object: Plain, //~
    #[tf(identity)]
    secret: Secret, //~
    env: HoldsEnv, //~
    #[tf(default = "1")] //~
    number: u8,
    #[tf(default = "blue")] //~
    color: Color,
}

#[derive(Provider)]
struct Cloud {
    #[tf(env = "HOSTS")]
    hosts: Vec<String>, //~
    computed: HoldsComputed, //~
}

#[derive(DataSource)]
struct Found {
    password: WriteOnly<String>, //~
}

#[derive(Identity)]
struct Key {
    parts: Set<String>, //~
    secret: Secret, //~
    #[tf(flatten)]
    inner: provider_sdk_ui::HoldsDynamic, //~
}

#[derive(Clone, PartialEq, CustomType)]
#[tf(via = Option<u8>)] //~
struct Level(Option<u8>);

impl From<Option<u8>> for Level {
    fn from(level: Option<u8>) -> Self {
        Self(level)
    }
}

impl From<Level> for Option<u8> {
    fn from(level: Level) -> Self {
        level.0
    }
}

#[function]
fn sum(#[tf(variadic)] terms: u8) -> u8 { //~
    terms
}

#[function]
fn hidden() -> WriteOnly<String> { //~
    WriteOnly::new()
}

#[function]
fn mixed() -> Vec<Dynamic> { //~
    Vec::new()
}

fn main() {}
