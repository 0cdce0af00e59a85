//! What the code generated for a struct calls.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use super::Model;
use super::traits::mismatch;
use crate::schema::tables::{Extras, Group, field};
use crate::schema::{Contents, Field, Schema, Shape};
use crate::value::{Error, NULL, Result, Value};

pub fn expect_object(value: &Value) -> Result<()> {
    value.as_map().map(drop).ok_or_else(|| mismatch("an object", value))
}

pub fn attribute<T>(
    object: &Value,
    name: &'static str,
    read: fn(&Value) -> Result<T>,
) -> Result<T> {
    match read(object.attr(name)) {
        Err(error) => Err(error.at(name)),
        value => value,
    }
}

/// `""`, `0`, `false` or empty in place of null, unless the type has a null of its own.
pub fn or_zero<'a>(value: &'a Value, shape: &Shape) -> Cow<'a, Value> {
    if value.is_null() && !shape.nullable {
        shape.zero().map_or(Cow::Borrowed(value), Cow::Owned)
    } else {
        Cow::Borrowed(value)
    }
}

/// Reads a field that is `optional` or `unreturned`, and so may be null whatever its type.
pub fn attribute_or_zero<T>(
    object: &Value,
    name: &'static str,
    shape: &Shape,
    read: fn(&Value) -> Result<T>,
) -> Result<T> {
    match or_zero(object.attr(name), shape) {
        Cow::Owned(zero) => read(&zero).map_err(|error| error.at(name)),
        Cow::Borrowed(_) => attribute(object, name, read),
    }
}

/// Reads a block with `max_items = 1`, whose field may be a single struct.
pub fn attribute_of_one<T>(
    object: &Value,
    name: &'static str,
    is_single: bool,
    read: fn(&Value) -> Result<T>,
) -> Result<T> {
    match object.attr(name).as_slice() {
        Some(items) if is_single => read(items.first().unwrap_or(&NULL))
            .map_err(|error| error.at(crate::value::Path::from(name).index(0))),
        _ => attribute(object, name, read),
    }
}

/// The counterpart of [`attribute_of_one`].
pub fn list_of_one(value: Value) -> Value {
    match value {
        Value::Null => Value::List(Vec::new()),
        Value::Object(_) => Value::List(vec![value]),
        collection => collection,
    }
}

pub fn object_value(names: &[&'static str], values: &mut [Value]) -> Value {
    Value::Object(names.iter().copied().zip(values.iter_mut().map(std::mem::take)).collect())
}

/// One object with the attributes of all: a struct's own, and those of each that it flattens.
/// Of two with one name, the last wins.
pub fn merge_objects(objects: &mut [Value]) -> Value {
    let attributes = objects.iter_mut().filter_map(|object| match std::mem::take(object) {
        Value::Object(attributes) => Some(attributes),
        _ => None,
    });
    Value::Object(attributes.flatten().collect())
}

/// `object` without what `flatten, computed` left out of `schema`.
pub fn trimmed(schema: &Schema, object: Value) -> Value {
    schema.trimmed(object)
}

/// The position of the one attribute that is set.
pub fn chosen_variant(object: &Value, names: &[&str]) -> Result<usize> {
    expect_object(object)?;
    let mut set = (0..names.len()).filter(|index| !object.attr(names[*index]).is_null());
    set.next()
        .filter(|_| set.next().is_none())
        .ok_or_else(|| Error::new(Group::ExactlyOne.rule(names)))
}

pub fn variant_value(names: &[&'static str], chosen: usize, payload: Value) -> Value {
    let mut values = vec![Value::Null; names.len()];
    values[chosen] = payload;
    object_value(names, &mut values)
}

/// One operation's attribute in `timeouts`.
pub const fn timeout_field(name: &'static str, description: &'static str) -> Field {
    field(name, description, <Option<Duration>>::SHAPE, 0, &Extras::NONE)
}

/// Formats an input, without what is or holds a secret.
pub fn debug_fields(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    declared: &[Field],
    fields: &[(usize, &str, &dyn fmt::Debug)],
) -> fmt::Result {
    let mut output = f.debug_struct(name);
    for (index, name, value) in fields {
        if declared[*index].contents().has(Contents::SECRET) {
            output.field(name, &format_args!("(sensitive)"));
        } else {
            output.field(name, value);
        }
    }
    output.finish()
}

/// Chooses a struct's input type once its fields' types are known: the struct itself if `OWN`,
/// and otherwise its generated input struct.
pub struct Either<const OWN: bool>;

pub trait Pick<M, Generated> {
    type Input;
    fn read(value: &Value, generated: fn(&Value) -> Result<Generated>) -> Result<Self::Input>;
    fn complete(input: Self::Input, generated: fn(Generated) -> M) -> M;
}

impl<M: Model, Generated> Pick<M, Generated> for Either<true> {
    type Input = M;

    fn read(value: &Value, _: fn(&Value) -> Result<Generated>) -> Result<M> {
        M::from_value(value)
    }

    fn complete(input: M, _: fn(Generated) -> M) -> M {
        input
    }
}

impl<M, Generated> Pick<M, Generated> for Either<false> {
    type Input = Generated;

    fn read(value: &Value, generated: fn(&Value) -> Result<Generated>) -> Result<Generated> {
        generated(value)
    }

    fn complete(input: Generated, generated: fn(Generated) -> M) -> M {
        generated(input)
    }
}
