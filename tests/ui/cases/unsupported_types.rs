//! Types that Terraform cannot hold.

use provider_sdk::prelude::*;

struct Foreign;

#[derive(Resource)]
struct Plain {
    name: String,
    foreign: Foreign, //~
}

#[derive(Resource)]
struct First {
    foreign: Foreign, //~
    name: String,
}

#[derive(Resource)]
struct Omittable {
    #[tf(optional, computed)]
    foreign: Foreign, //~
}

#[derive(Resource)]
struct Wrapped {
    #[tf(computed)]
    id: String,
    letters: Option<Vec<char>>, //~
}

#[derive(Resource)]
struct WithWords {
    #[tf(identity, validate(length(1..)), default = Foreign)]
    foreign: Foreign, //~
    #[tf(replace_if = |_, _| true)]
    letter: char, //~
}

#[derive(Object)]
struct Keys {
    by_number: std::collections::BTreeMap<u32, String>, //~
}

#[derive(DataSource)]
struct Computed {
    #[tf(computed)]
    foreign: Foreign, //~
}

#[derive(Object)]
enum Variants {
    Foreign(Foreign), //~
}

#[derive(Object)]
struct Nested {
    #[tf(block, max_items = 1)]
    lone: Foreign, //~
    #[tf(flatten)]
    flattened: Foreign, //~
    #[tf(each(length(1..)))]
    borrowed: Vec<&'static str>, //~
}

#[derive(Object)]
struct Innocent {
    guilty: Option<Keys>,
}

#[function]
fn parameter(_foreign: Foreign) -> bool { //~
    true
}

#[function]
fn result() -> Foreign { //~
    Foreign
}

fn main() {}
