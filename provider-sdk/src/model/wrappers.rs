//! `Option`, `Box` and `WriteOnly`.

use std::fmt;
use std::marker::PhantomData;

use super::Model;
use super::traits::FromInput;
use crate::schema::Shape;
use crate::value::{Result, Value};

#[diagnostic::do_not_recommend]
impl<T: Model> Model for Option<T> {
    type Input = Option<T::Input>;
    type Present = T::Present;
    const SHAPE: &'static Shape = &T::SHAPE.or_null();

    fn from_value(value: &Value) -> Result<Self> {
        if value.is_null() { Ok(None) } else { T::from_value(value).map(Some) }
    }

    fn input_from_value(value: &Value) -> Result<Self::Input> {
        if value.is_null() { Ok(None) } else { T::input_from_value(value).map(Some) }
    }

    fn to_tree(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_tree)
    }
}

impl<T: FromInput> FromInput for Option<T> {
    fn from_input(input: Self::Input) -> Self {
        input.map(T::from_input)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Model> Model for Box<T> {
    type Input = Box<T::Input>;
    type Present = T::Present;
    const SHAPE: &'static Shape = T::SHAPE;

    fn from_value(value: &Value) -> Result<Self> {
        T::from_value(value).map(Box::new)
    }

    fn input_from_value(value: &Value) -> Result<Self::Input> {
        T::input_from_value(value).map(Box::new)
    }

    fn to_tree(&self) -> Value {
        T::to_tree(self)
    }
}

impl<T: FromInput> FromInput for Box<T> {
    fn from_input(input: Self::Input) -> Self {
        Box::new(T::from_input(*input))
    }
}

/// A field whose value reaches `create` and `update`, in their input, but never a plan or state.
///
/// The struct's field holds nothing, so it cannot leak. `WriteOnly<Option<T>>` is optional.
///
#[doc = include_str!("../../doc/write-only.md")]
pub struct WriteOnly<T>(PhantomData<fn() -> T>);

impl<T> WriteOnly<T> {
    /// The only value there is.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T> Default for WriteOnly<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Clone for WriteOnly<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for WriteOnly<T> {}

impl<T> PartialEq for WriteOnly<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for WriteOnly<T> {}

impl<T> fmt::Debug for WriteOnly<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(write-only)")
    }
}

#[diagnostic::do_not_recommend]
impl<T: Model> Model for WriteOnly<T> {
    type Input = T::Input;
    type Present = T::Present;
    const SHAPE: &'static Shape = &T::SHAPE.write_only();

    fn from_value(_: &Value) -> Result<Self> {
        Ok(Self::new())
    }

    fn input_from_value(value: &Value) -> Result<Self::Input> {
        T::input_from_value(value)
    }

    fn to_tree(&self) -> Value {
        Value::Null
    }
}

impl<T: Model> FromInput for WriteOnly<T> {
    fn from_input(_: Self::Input) -> Self {
        Self::new()
    }
}
