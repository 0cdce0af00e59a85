//! What makes a Rust type usable in a schema.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use crate::schema::{Schema, Shape};
use crate::value::{Error, Path, Result, Type, Unknown, Value};

/// A Rust type that Terraform can see: a field's type, or a whole struct.
///
/// Implement it through a derive, never by hand: `Object` for a struct or an enum, `CustomType`
/// for a type that is parsed from a string or converted from another representation.
///
#[doc = include_str!("../../doc/types.md")]
///
#[doc = include_str!("../../doc/model.md")]
#[doc(alias("ValueAs", "ValueFrom"))]
#[diagnostic::on_unimplemented(
    message = "Terraform cannot hold a `{Self}`",
    label = "not a schema type",
    note = "use bool, String, a number or `Json<T>`, or an `Option`, list, set or `String`-keyed map of these; for a type of your own, add `#[derive(Object)]` or `#[derive(CustomType)]`"
)]
pub trait Model: Sized + 'static {
    /// What the user sets of it. That is the type itself, unless it holds something computed or
    /// write-only.
    type Input: 'static;

    /// The type without its `Option` and `WriteOnly`.
    type Present: Model;

    #[doc(hidden)]
    const SHAPE: &'static Shape;

    #[doc(hidden)]
    const IS_MODEL: bool = true;

    /// Reads a value.
    ///
    /// # Errors
    /// If any part is unknown or does not fit; the error has that part's path. A null collection
    /// reads as an empty one.
    fn from_value(value: &Value) -> Result<Self>;

    #[doc(hidden)]
    fn input_from_value(value: &Value) -> Result<Self::Input>;

    /// Never fails, so that the rest of an object that exists can still be saved: a part with no
    /// Terraform form becomes [`unrepresentable`].
    #[doc(hidden)]
    fn to_tree(&self) -> Value;

    /// Writes a value.
    ///
    /// # Errors
    /// If a part has no Terraform form, such as NaN; the error has that part's path.
    fn to_value(&self) -> Result<Value> {
        checked(self.to_tree())
    }

    /// The type of the values.
    fn value_type() -> Type {
        Self::SHAPE.value_type()
    }
}

/// A [`Model`] with named fields. Every derive but `CustomType` implements it for a struct;
/// [`#[derive(Object)]`](macro@crate::Object) has an example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a struct with a schema",
    note = "add `#[derive(Object)]` to it"
)]
pub trait Object: Model {
    #[doc(hidden)]
    const SCHEMA: &'static Schema;
}

/// A type whose input holds all of it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has computed fields, which `with` cannot fill",
    note = "build the struct by hand, and call `with` on each nested input"
)]
pub trait FromInput: Model {
    fn from_input(input: Self::Input) -> Self;
}

/// Stands in for a Rust value that has no Terraform form.
pub(super) fn unrepresentable(reason: impl Into<String>) -> Value {
    let refinements =
        crate::value::Refinements { unrepresentable: Some(reason.into()), ..Default::default() };
    Value::Unknown(Unknown::default().refine(refinements))
}

fn checked(mut value: Value) -> Result<Value> {
    fn find(value: &Value) -> Result<()> {
        if let Value::Unknown(unknown) = value {
            let reason = unknown.refinements().and_then(|r| r.unrepresentable.as_ref());
            return reason.map_or(Ok(()), |reason| Err(Error::new(reason)));
        }
        let mut children = value.concrete().children().enumerate();
        children.try_for_each(|(index, child)| {
            find(child).map_err(|error| error.at(Path::from(value.step(index))))
        })
    }
    find(&value)?;
    value.normalize();
    Ok(value)
}

pub(super) fn mismatch(expected: &str, found: &Value) -> Error {
    Error::new(format!("expected {expected}, but found {}", found.kind_name()))
}

/// The items of [`Model`] for a type that is its own input.
macro_rules! own_input {
    () => {
        type Input = Self;
        type Present = Self;

        fn input_from_value(value: &$crate::value::Value) -> $crate::value::Result<Self> {
            Self::from_value(value)
        }
    };
    ($($ty:ty),+) => {$(
        impl $crate::model::traits::FromInput for $ty {
            fn from_input(input: Self) -> Self {
                input
            }
        }
    )+};
}
pub(super) use own_input;

pub(super) fn text(value: &Value) -> Result<&str> {
    value.as_str().ok_or_else(|| mismatch("a string", value))
}
