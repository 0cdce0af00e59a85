//! Terraform's values without Rust types: the tree, its types, numbers, paths and codecs.

mod access;
mod codec;
mod convert;
mod diagnostic;
mod display;
mod dynamic;
mod error;
mod infer;
pub mod limits;
mod map;
mod normalize;
mod number;
mod path;
mod pattern;
mod secrets;
mod step;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod types;

pub(crate) use codec::Budget;
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub(crate) use error::ErrorKind;
pub use error::{Error, Result, ResultExt};
pub use map::Map;
pub use number::Number;
pub use path::Path;
pub use pattern::PathPattern;
pub(crate) use secrets::{Secrets, scalar_texts};
pub use step::Step;
pub use text::Text;
pub use tree::{Dynamic, Refinements, Unknown, Value};
pub(crate) use tree::{NULL, UNKNOWN};
pub use types::{ObjectType, Type};
