//! The types of an input struct's fields.
//!
//! They could be plain `<T as Model>::Input`, but then each use of the struct would report an
//! unsupported `T` again. So they are named through a constant that fails for such a `T`, after
//! which the compiler is silent about them.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use super::Model;
use crate::value::{Result, Value};

/// The input of `M`'s field of type `T`.
pub type InputOf<M, T> = <<M as TypeChecked>::Check as Inputs<T>>::Input;

/// The same for an optional, computed field.
pub type OmittableOf<M, T> = <<M as TypeChecked>::Check as Inputs<T>>::Omittable;

pub trait TypeChecked {
    type Check;
}

pub struct TypeCheck<const ALL_ARE_MODELS: bool>;

pub trait Inputs<T> {
    type Input;
    type Omittable;
    /// What defaults and validators are about.
    type Present;
    const WRITE: fn(&Self::Present) -> Value;
    const READ: fn(&Value) -> Result<Self::Input>;
    const READ_OMITTABLE: fn(&Value) -> Result<Self::Omittable>;
}

impl<T: Model, const ALL_ARE_MODELS: bool> Inputs<T> for TypeCheck<ALL_ARE_MODELS> {
    type Input = T::Input;
    type Omittable = Option<<T::Present as Model>::Input>;
    type Present = T::Present;
    const WRITE: fn(&Self::Present) -> Value = T::Present::to_tree;
    const READ: fn(&Value) -> Result<Self::Input> = T::input_from_value;
    const READ_OMITTABLE: fn(&Value) -> Result<Self::Omittable> = omittable::<T::Present>;
}

/// An omitted value is unknown in a plan.
fn omittable<T: Model>(value: &Value) -> Result<Option<T::Input>> {
    if value.is_null() || value.is_unknown() {
        return Ok(None);
    }
    T::input_from_value(value).map(Some)
}
