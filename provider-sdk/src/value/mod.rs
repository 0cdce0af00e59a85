//! Terraform's values without Rust types: the tree, its types, numbers, paths and codecs.

mod map;
mod secrets;
mod tree;
mod types;

pub use map::Map;
pub(crate) use secrets::Secrets;
pub use tree::{Dynamic, Refinements, Unknown, Value};
pub use types::{ObjectType, Type};
