//! Blocks, plain object types and flattened structs.

use provider_sdk::prelude::*;
use provider_sdk_ui::{HoldsBlock, HoldsComputed, HoldsCount, Plain};

#[derive(Resource)]
struct Blocks {
    #[tf(block)]
    no_struct: Vec<String>, //~
    #[tf(block)]
    write_only: WriteOnly<Plain>, //~
    #[tf(block)]
    nullable: Option<Vec<Plain>>, //~
    #[tf(block)]
    sparse: Vec<Option<Plain>>, //~
    #[tf(block, min_items = 1)]
    map: std::collections::BTreeMap<String, Plain>, //~
    #[tf(block, max_items = 2)]
    lone: Plain, //~
    #[tf(block, min_items = 1)]
    required: Option<Plain>, //~
    attribute: HoldsBlock, //~
    #[tf(object_type)]
    text: String, //~
    #[tf(object_type)]
    plain: HoldsComputed, //~
    grid: Vec<Vec<HoldsComputed>>, //~
}

#[derive(Resource)]
struct Flattened {
    name: String,
    #[tf(flatten)]
    clash: Plain, //~
    #[tf(flatten)]
    reserved: HoldsCount, //~
    #[tf(flatten)]
    nullable: Option<HoldsComputed>, //~
}

#[derive(Object)]
enum Variants {
    Computed(HoldsComputed), //~
    Nullable(Option<String>), //~
}

fn main() {}
