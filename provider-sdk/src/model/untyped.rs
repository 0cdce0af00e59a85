//! The model of a schema that is built at run time.

use super::Model;
use crate::schema::Shape;
use crate::value::{Result, Value};

/// Stands where a struct would, for a schema that is built at run time: the object as a value.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Untyped(pub Value);

/// Shows no value, since any may be secret.
impl std::fmt::Debug for Untyped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Untyped").finish_non_exhaustive()
    }
}

#[diagnostic::do_not_recommend]
impl Model for Untyped {
    type Input = Self;
    type Present = Self;
    const SHAPE: &'static Shape = &Shape::DYNAMIC;

    fn from_value(value: &Value) -> Result<Self> {
        Ok(Self(value.clone()))
    }

    /// What the server has yet to decide is null.
    fn input_from_value(value: &Value) -> Result<Self> {
        Ok(Self(value.without_unknowns().into_owned()))
    }

    fn to_tree(&self) -> Value {
        self.0.clone()
    }
}
