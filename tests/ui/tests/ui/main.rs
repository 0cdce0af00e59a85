mod compile_errors;
mod same_rules;

// A crate of macros exports nothing else, so its checks are compiled here a second time.
#[allow(dead_code, unused_imports)]
#[path = "../../../../provider-sdk-macros/src"]
mod macros {
    pub(crate) mod check;
    pub(crate) mod errors;
    pub(crate) mod names;
    pub(crate) mod parse;
}
use macros::{errors, names, parse};
