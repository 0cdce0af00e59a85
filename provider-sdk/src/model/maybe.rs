//! `Maybe` as the type of a provider's setting, and ways to combine two of them.

use super::traits::FromInput;
use super::{Maybe, Model};
use crate::schema::Shape;
use crate::value::{Result, Value};

/// A setting that the provider can connect without. It is optional, and may reach `configure`
/// while it is unknown.
#[diagnostic::do_not_recommend]
impl<T: Model> Model for Maybe<T> {
    type Input = Maybe<T::Input>;
    type Present = T::Present;
    const SHAPE: &'static Shape = &T::SHAPE.or_unknown();

    fn from_value(value: &Value) -> Result<Self> {
        read(value, T::from_value)
    }

    fn input_from_value(value: &Value) -> Result<Self::Input> {
        read(value, T::input_from_value)
    }

    fn to_tree(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Unknown => Value::UNKNOWN,
            Self::Known(value) => value.to_tree(),
        }
    }
}

fn read<T>(value: &Value, read_known: fn(&Value) -> Result<T>) -> Result<Maybe<T>> {
    Maybe::read(value, &crate::value::Path::root(), read_known)
}

impl<T: FromInput> FromInput for Maybe<T> {
    fn from_input(input: Self::Input) -> Self {
        input.map(T::from_input)
    }
}

impl<T> Maybe<T> {
    /// Takes null for the type's default, such as the empty map.
    #[must_use]
    pub fn or_default(self) -> Self
    where
        T: Default,
    {
        if self.is_null() { Self::Known(T::default()) } else { self }
    }

    /// Both values. The pair is null if either is, or else unknown if either is.
    pub fn zip<U>(self, other: Maybe<U>) -> Maybe<(T, U)> {
        match (self, other) {
            (Self::Known(first), Maybe::Known(second)) => Maybe::Known((first, second)),
            (Self::Null, _) | (_, Maybe::Null) => Maybe::Null,
            _ => Maybe::Unknown,
        }
    }
}
