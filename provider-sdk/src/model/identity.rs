//! The type of an identity that lies partly in flattened structs.
//!
//! A derive sees one struct, so only constants can tell whether a flattened one has `identity`
//! fields. [`Has`] turns their answer into a choice of type.

#![allow(missing_docs, reason = "these items are public only for generated code")]

use super::Model;
use super::custom_text::Has;
use crate::value::{Result, Value};

/// An identity, or a flattened struct's part of one.
pub trait IdentityValue: Sized + 'static {
    fn read(value: &Value) -> Result<Self>;
    fn write(&self) -> Value;
}

impl IdentityValue for () {
    fn read(_: &Value) -> Result<Self> {
        Ok(())
    }

    fn write(&self) -> Value {
        Value::Null
    }
}

impl<T: Model> IdentityValue for T {
    fn read(value: &Value) -> Result<Self> {
        T::from_value(value)
    }

    fn write(&self) -> Value {
        self.to_tree()
    }
}

/// A struct that may have `identity` fields.
pub trait Identified {
    type Part: IdentityValue;
}

impl<T: Identified> Identified for Box<T> {
    type Part = T::Part;
}

/// What a flattened `T` adds to an identity, by whether it has `identity` fields.
pub trait PartOf<T> {
    /// Under `flatten`.
    type Unmarked;
    /// Under `flatten, identity`.
    type Marked;
}

impl<T: Identified> PartOf<T> for Has<true> {
    type Unmarked = T::Part;
    type Marked = T::Part;
}

impl<T> PartOf<T> for Has<false> {
    type Unmarked = ();
    type Marked = T;
}

pub trait Choose<IfTrue, IfFalse> {
    type Chosen;
}

impl<IfTrue, IfFalse> Choose<IfTrue, IfFalse> for Has<true> {
    type Chosen = IfTrue;
}

impl<IfTrue, IfFalse> Choose<IfTrue, IfFalse> for Has<false> {
    type Chosen = IfFalse;
}
