//! What a collection cannot hold, also through aliases, modules and another crate.

use provider_sdk::prelude::*;
use provider_sdk_ui::{HoldsDynamic, HoldsReplaceIf, HoldsWriteOnly};

type Anything = Dynamic;

mod inner {
    #[derive(provider_sdk::Object)]
    pub struct Deep {
        pub below: Option<Box<super::HoldsDynamic>>,
    }

    #[derive(provider_sdk::Object)]
    pub struct HoldsSet {
        pub names: provider_sdk::Set<String>,
    }

    pub type Many<T> = std::collections::BTreeMap<String, T>;
}

#[derive(Resource)]
struct Thing {
    aliased: Vec<Anything>, //~
    #[tf(block)]
    list_block: Vec<HoldsDynamic>, //~
    #[tf(block, max_items = 1)]
    lone_block: HoldsDynamic, //~
    deep: inner::Many<inner::Deep>, //~
    in_set: Set<HoldsWriteOnly>, //~
    element: Vec<WriteOnly<String>>, //~
    whole_set: WriteOnly<Set<String>>, //~
    holds_set: WriteOnly<inner::HoldsSet>, //~
    unpaired: Vec<HoldsReplaceIf>, //~
    twice: Option<Option<String>>, //~
}

// Only the guilty field is blamed, not those that hold its struct.
#[derive(Object)]
struct Guilty {
    values: Set<Dynamic>, //~
}

#[derive(Resource)]
struct Innocent {
    guilty: Option<Guilty>,
}

fn main() {}
