//! Bools, strings, numbers and dynamic values.

use super::Model;
use super::custom::{checked_meaning, respelled_meaning};
use super::traits::{mismatch, own_input, text, unrepresentable};
use crate::schema::Shape;
use crate::schema::tables::{Meaning, with_meaning};
use crate::value::{Dynamic, Error, Number, Result, Value};

own_input!(bool, String, Number, Dynamic);

#[diagnostic::do_not_recommend]
impl Model for bool {
    own_input!();
    const SHAPE: &'static Shape = &Shape::BOOL;

    fn from_value(value: &Value) -> Result<Self> {
        value.as_bool().ok_or_else(|| mismatch("a bool", value))
    }

    fn to_tree(&self) -> Value {
        Value::Bool(*self)
    }
}

#[diagnostic::do_not_recommend]
impl Model for String {
    own_input!();
    const SHAPE: &'static Shape = &Shape::STRING;

    fn from_value(value: &Value) -> Result<Self> {
        text(value).map(str::to_owned)
    }

    fn to_tree(&self) -> Value {
        self.as_str().into()
    }
}

const NOT_FINITE: &str = "state cannot hold NaN or an infinite number";

fn number(value: &Value) -> Result<&Number> {
    match value.as_number() {
        Some(number) if number.is_finite() => Ok(number),
        Some(_) => Err(Error::new("must be a finite number")),
        None => Err(mismatch("a number", value)),
    }
}

#[diagnostic::do_not_recommend]
impl Model for Number {
    own_input!();
    const SHAPE: &'static Shape = &with_meaning(&Shape::NUMBER, &checked_meaning::<Self>());

    fn from_value(value: &Value) -> Result<Self> {
        number(value).cloned()
    }

    fn to_tree(&self) -> Value {
        if self.is_finite() { Value::Number(self.clone()) } else { unrepresentable(NOT_FINITE) }
    }
}

macro_rules! integers {
    ($widen:ident: $($ty:ty),+) => {$(
        own_input!($ty);

        #[diagnostic::do_not_recommend]
        impl Model for $ty {
            own_input!();
            const SHAPE: &'static Shape = &with_meaning(&Shape::NUMBER, &checked_meaning::<Self>());

            fn from_value(value: &Value) -> Result<Self> {
                let fitted = number(value)?.$widen().and_then(|wide| Self::try_from(wide).ok());
                fitted.ok_or_else(|| {
                    Error::new(format!("must be a whole number from {} to {}", Self::MIN, Self::MAX))
                })
            }

            fn to_tree(&self) -> Value {
                Value::Number(Number::from(*self))
            }
        }
    )+};
}

integers!(to_i128: i8, i16, i32, i64, i128, isize);
integers!(to_u128: u8, u16, u32, u64, u128, usize);

macro_rules! floats {
    ($($ty:ty: $narrow:ident, $widen:ident;)+) => {$(
        own_input!($ty);

        /// Two numbers mean the same if they round to the same float.
        #[diagnostic::do_not_recommend]
        impl Model for $ty {
            own_input!();
            const SHAPE: &'static Shape = &with_meaning(
                &Shape::NUMBER,
                &Meaning {
                    // Not in `from_value`, which must still read such a number from state.
                    check: |value| {
                        if Self::from_value(value)? == 0.0 && *number(value)? != Number::default() {
                            let least = Self::from_bits(1);
                            return Err(Error::new(format!("must be 0, or at least {least:e} away from 0")));
                        }
                        Ok(())
                    },
                    ..respelled_meaning::<Self>()
                },
            );

            fn from_value(value: &Value) -> Result<Self> {
                Some(number(value)?.$narrow()).filter(|float| float.is_finite()).ok_or_else(|| {
                    Error::new(format!("must be a number from {:e} to {:e}", Self::MIN, Self::MAX))
                })
            }

            fn to_tree(&self) -> Value {
                Number::$widen(*self).map_or_else(|| unrepresentable(NOT_FINITE), Value::Number)
            }
        }
    )+};
}

floats! {
    f32: to_f32, from_f32;
    f64: to_f64, from_f64;
}

#[diagnostic::do_not_recommend]
impl Model for Dynamic {
    own_input!();
    const SHAPE: &'static Shape = &Shape::DYNAMIC;

    fn from_value(value: &Value) -> Result<Self> {
        match value {
            _ if value.has_unknown() => Err(Error::new("the value is not known yet")),
            Value::Dynamic(dynamic) => Ok((**dynamic).clone()),
            other => Ok(Self::new(other.clone())),
        }
    }

    fn to_tree(&self) -> Value {
        match self.value() {
            Value::Null => Value::Null,
            _ => Value::Dynamic(Box::new(self.clone())),
        }
    }
}
