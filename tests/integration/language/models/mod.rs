//! The structs of the test provider.

pub mod concepts;
pub mod nesting;
pub mod rules;
pub mod types;
pub mod words;

use super::provider::{Lang, echo};
