//! A resource's arguments as plain JSON, in which an object such as `{"${reference}": "a.b.id"}`
//! stands for an expression.

use provider_sdk::value::{Map, Value};

use super::shape::{Kind, Shape};

/// Refers to something else in the configuration, so it stays as it is.
pub(super) const REFERENCE: &str = "${reference}";
/// Refers to variables at most, so another value may take its place.
pub(super) const FORMULA: &str = "${formula}";

pub(super) const MASK: &str = "(sensitive value)";

pub(super) fn expression(kind: &'static str, text: &str) -> Value {
    Value::Object([(kind, text.into())].into_iter().collect())
}

/// The kind of expression that `value` stands for, and what it holds.
pub(super) fn as_expression(value: &Value) -> Option<(&str, &Value)> {
    let map = value.as_map().filter(|map| map.len() == 1)?;
    map.iter().next().filter(|(key, _)| key.starts_with("${"))
}

pub(super) fn has_reference(value: &Value) -> bool {
    match as_expression(value) {
        Some((kind, inner)) => kind == REFERENCE || has_reference(inner),
        None => children(value).into_iter().any(has_reference),
    }
}

/// Null if there is no such member.
pub(crate) fn member<'a>(object: &'a Value, name: &str) -> &'a Value {
    static ABSENT: Value = Value::Null;
    object.as_map().and_then(|map| map.get(name)).unwrap_or(&ABSENT)
}

/// The members of an object that is written out.
pub(super) fn members_mut(value: &mut Value) -> Option<&mut Map> {
    if as_expression(value).is_some() {
        return None;
    }
    match value {
        Value::Object(map) | Value::Map(map) => Some(map),
        _ => None,
    }
}

/// The elements or members of a value that is written out.
pub(super) fn children(value: &Value) -> Vec<&Value> {
    match value.as_map() {
        _ if as_expression(value).is_some() => Vec::new(),
        Some(map) => map.iter().map(|(_, child)| child).collect(),
        None => value.as_slice().unwrap_or_default().iter().collect(),
    }
}

pub(super) fn children_mut(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Tuple(items) | Value::List(items) | Value::Set(items) => items.iter_mut().collect(),
        _ => members_mut(value).into_iter().flat_map(Map::iter_mut).map(|(_, v)| v).collect(),
    }
}

/// Whether this is null, `false`, `0`, `""` or without elements, which many APIs mix up.
pub(super) fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::Number(number) => number.to_i128() == Some(0),
        Value::String(text) => text.is_empty(),
        _ => {
            value.as_slice().is_some_and(<[_]>::is_empty)
                || value.as_map().is_some_and(Map::is_empty)
        }
    }
}

/// Calls `visit` with each scalar in `value` that the schema makes sensitive or write-only.
pub(super) fn for_each_secret(
    shape: &Shape,
    value: &mut Value,
    visit: &mut impl FnMut(&mut Value),
) {
    match &shape.kind {
        _ if shape.is_secret => for_each_scalar(value, visit),
        Kind::Object(fields) => {
            for (name, member) in members_mut(value).into_iter().flat_map(Map::iter_mut) {
                if let Some(field) = fields.get(name) {
                    for_each_secret(&field.shape, member, visit);
                }
            }
        }
        Kind::Collection(_, element) => {
            children_mut(value).into_iter().for_each(|item| for_each_secret(element, item, visit));
        }
        _ => {}
    }
}

fn for_each_scalar(value: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    let is_scalar = matches!(value, Value::String(_) | Value::Number(_));
    if is_scalar || as_expression(value).is_some() {
        visit(value);
    } else {
        children_mut(value).into_iter().for_each(|child| for_each_scalar(child, visit));
    }
}

/// Turns a lone object into a list of one, wherever the schema has a list or a set of blocks.
pub(super) fn wrap_lone_blocks(shape: &Shape, value: &mut Value) {
    match &shape.kind {
        Kind::Object(fields) => {
            for (name, member) in members_mut(value).into_iter().flat_map(Map::iter_mut) {
                if let Some(field) = fields.get(name) {
                    wrap_lone_blocks(&field.shape, member);
                }
            }
        }
        Kind::Collection(collection, element) => {
            if !collection.has_keys() && members_mut(value).is_some() {
                *value = Value::Tuple(vec![std::mem::take(value)]);
            }
            children_mut(value).into_iter().for_each(|item| wrap_lone_blocks(element, item));
        }
        _ => {}
    }
}
