//! Validators for `#[tf(validate(...))]`, `each(...)` and `keys(...)`.
//!
//! Inside those words, the functions of this module are in scope. Any function from a reference
//! to a `Result<()>` or to [`Diagnostics`](crate::Diagnostics) is a validator too. A validator
//! sees only values that are set and wholly known.
//!
#![doc = include_str!("../../doc/validators.md")]

mod across;
mod by_hand;
mod combinators;
mod config;
mod custom_text;
mod faults;
mod least_config;
mod siblings;
#[cfg(test)]
mod tests;
mod validator;
mod values;

pub use self::functions::*;
pub use across::Across;
pub use combinators::{All, Any};
pub(crate) use config::Validation;
pub(crate) use faults::validator_faults;
pub(crate) use least_config::reduce_to_config;
pub(crate) use siblings::{are_exclusive, is_set};
pub use validator::Validator;
#[cfg(feature = "regex")]
pub use values::Regex;
pub use values::{Choices, ChoicesIgnoringCase, InRange, Length, NoNulls, Unique};

/// What `validate(...)` has in scope.
pub(crate) mod functions {
    pub use super::across::{all_or_none_of, at_least_one_of, at_most_one_of, exactly_one_of};
    pub use super::combinators::{all, any};
    #[cfg(feature = "regex")]
    pub use super::values::regex;
    pub use super::values::{byte_length, length, no_nulls, none_of, one_of, range, unique};
}

/// What only generated code names.
pub(crate) mod support {
    pub use super::validator::{replace_if, visit_config, visit_value};
}
