//! Terraform's values without Rust types: the tree, its types, numbers, paths and codecs.

mod diagnostic;
mod error;
pub mod limits;
mod map;
mod number;
mod path;
mod secrets;
mod syntax;
mod tree;
mod types;

pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub(crate) use error::ErrorKind;
pub use error::{Error, Result, ResultExt};
pub use map::Map;
pub use number::Number;
pub use path::{Path, Step};
pub(crate) use secrets::Secrets;
pub use tree::{Dynamic, Refinements, Unknown, Value};
pub(crate) use tree::{NULL, UNKNOWN};
pub use types::{ObjectType, Type};
