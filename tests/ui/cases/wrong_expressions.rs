//! Defaults, validators and hooks of the wrong type.

use provider_sdk::prelude::*;

fn even(_: &u32) -> Result<()> {
    Ok(())
}

#[derive(Resource)]
#[tf(validate(even))] //~
struct Thing {
    #[tf(default = true)] //~
    default: u8,
    #[tf(validate(length(1..)))] //~
    length: u8,
    #[tf(validate(range(1..5)))] //~
    range: String,
    #[tf(validate(one_of(["a"])))] //~
    choice: bool,
    #[tf(validate(even))] //~
    function: String,
    #[tf(validate(even))] //~
    whole: Vec<u32>,
    #[tf(each(even))] //~
    each: u32,
    #[tf(keys(length(1..)))] //~
    keys: Vec<String>,
    #[tf(validate(lenght(1..)))] //~
    misspelt: String,
    #[tf(replace_if = |_, _| 1)] //~
    replace_if: u8,
}

fn main() {}
