//! Words that are unknown, misplaced or malformed.

use provider_sdk::prelude::*;

#[derive(Resource)]
#[tf(computed)] //~
#[tf(version = "1")] //~
#[tf(identity)] //~
#[tf(timeouts())] //~
struct Words {
    #[tf(immutable)] //~
    unknown: String,
    #[tf(required)] //~
    required: String,
    #[tf(write_only)] //~
    write_only: String,
    #[tf(description = "Text.")] //~
    description: String,
    #[tf(force_new)] //~
    force_new: String,
    #[tf(requires_replace)] //~
    requires_replace: String,
    #[tf(computed, use_state_for_unknown)] //~
    use_state: String,
    #[tf(version = 1)] //~
    misplaced: String,
    #[tf(env = "TOKEN")] //~
    for_another_derive: String,
    #[tf(sensitive, sensitive)] //~
    twice: String,
    #[tf = "computed"] //~
    no_parentheses: String,
    #[tf("computed")] //~
    quoted: String,
    #[tf(sensitive = true)] //~
    flag: String,
    #[tf(rename = other)] //~
    text: String,
    #[tf(default)] //~
    value: String,
    #[tf(replace_if)] //~
    function: String,
    #[tf(conflicts_with = "value")] //~
    names: Option<String>,
    #[tf(validate = length)] //~
    validators: String,
}

fn main() {}
