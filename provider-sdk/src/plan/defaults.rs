//! Fills omitted fields with their defaults.

use std::any::Any;
use std::borrow::Cow;

use crate::schema::{Contents, Kind, Schema, Shape};
use crate::value::{Path, Result, Value};

/// The provider's client, for `default_from`. Without one, such a default is unknown.
type Client<'a> = Option<&'a dyn Any>;

/// The configuration with its defaults, where no client is at hand.
pub(crate) fn with_defaults<'a>(schema: &Schema, config: &'a Value) -> Result<Cow<'a, Value>> {
    with_client_defaults(schema, config, None)
}

/// What the user asks for: the configuration with its defaults.
pub(crate) fn with_client_defaults<'a>(
    schema: &Schema,
    config: &'a Value,
    client: Client<'_>,
) -> Result<Cow<'a, Value>> {
    let mut desired = Cow::Borrowed(config);
    if schema.has(Contents::DEFAULT) {
        fill_object(schema, desired.to_mut(), client)?;
    }
    Ok(desired)
}

/// The same for a value of any shape.
pub(crate) fn defaulted<'a>(shape: &Shape, config: &'a Value) -> Result<Cow<'a, Value>> {
    let mut desired = Cow::Borrowed(config);
    if shape.has(Contents::DEFAULT) {
        fill(shape, desired.to_mut(), None)?;
    }
    Ok(desired)
}

fn fill(shape: &Shape, value: &mut Value, client: Client<'_>) -> Result<()> {
    if !shape.has(Contents::DEFAULT) {
        return Ok(());
    }
    if let Kind::Object(schema) = shape.kind {
        return fill_object(schema, value, client);
    }
    let mut elements = shape.element_shapes().zip(value.children_mut()).enumerate();
    let failure =
        elements.find_map(|(at, (shape, item))| Some((at, fill(shape, item, client).err()?)));
    drop(elements);
    failure.map_or(Ok(()), |(at, error)| Err(error.at(Path::from(value.step(at)))))
}

/// Goes in the order of declaration, so a derived default sees the defaults before it.
fn fill_object(schema: &Schema, object: &mut Value, client: Client<'_>) -> Result<()> {
    if object.is_null() {
        return Ok(());
    }
    for field in schema.fields {
        let fallback = field.extras.default.filter(|_| object.attr(field.name).is_null());
        let default = fallback.map(|fallback| fallback.evaluate(object, client)).transpose();
        let default = default
            .map_err(|error| if error.path().is_root() { error.at(field.name) } else { error })?;
        if let Some(value) = object.attr_mut(field.name) {
            if let Some(default) = default {
                *value = default;
            }
            fill(field.shape, value, client).map_err(|error| error.at(field.name))?;
        }
    }
    Ok(())
}

/// Stored state with a stand-in for each value that it lacks and its struct needs: the default, or
/// else zero, false or empty.
pub(crate) fn with_zero_values(schema: &Schema, stored: &Value) -> Value {
    schema.object(|field| match stored.attr(field.name) {
        Value::Null if !field.shape.nullable => {
            let default = field.extras.default.and_then(|default| default.fixed());
            default.unwrap_or_else(|| or_zero_value(field.shape, &Value::Null))
        }
        value => or_zero_value(field.shape, value),
    })
}

fn or_zero_value(shape: &Shape, stored: &Value) -> Value {
    match (shape.kind, stored) {
        (_, Value::Null) if shape.nullable => Value::Null,
        (Kind::Object(schema), _) => with_zero_values(schema, stored),
        (Kind::Bool, Value::Null) => Value::Bool(false),
        (Kind::Number, Value::Null) => Value::from(0),
        (Kind::String, Value::Null) => {
            Value::from(*shape.meaning.and_then(|meaning| meaning.allowed.first()).unwrap_or(&""))
        }
        _ => {
            let mut value = stored.clone();
            for (shape, item) in shape.element_shapes().zip(value.children_mut()) {
                *item = or_zero_value(shape, item);
            }
            value
        }
    }
}
