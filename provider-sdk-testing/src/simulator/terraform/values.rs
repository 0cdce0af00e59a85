//! Small tools for value trees.

use std::hash::{DefaultHasher, Hash, Hasher};

use provider_sdk::value::Value;
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub static NULL: Value = Value::Null;

/// An attribute or an entry; null if there is none.
pub fn get<'a>(value: &'a Value, name: &str) -> &'a Value {
    value.as_map().and_then(|map| map.get(name)).unwrap_or(&NULL)
}

pub fn get_mut<'a>(value: &'a mut Value, name: &str) -> &'a mut Value {
    let Value::Object(map) = value else { panic!("{value} is no object") };
    map.get_mut(name).unwrap()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_slice().unwrap_or_default()
}

pub fn keys(value: &Value) -> impl Iterator<Item = &str> {
    value.as_map().into_iter().flat_map(|map| map.iter().map(|(key, _)| key))
}

pub fn children(value: &Value) -> impl Iterator<Item = &Value> {
    let entries = value.as_map().into_iter().flat_map(|map| map.iter().map(|(_, value)| value));
    items(value).iter().chain(entries)
}

pub fn children_mut(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::List(items) | Value::Set(items) | Value::Tuple(items) => items.iter_mut().collect(),
        Value::Map(map) | Value::Object(map) => map.iter_mut().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    }
}

pub fn is_empty(value: &Value) -> bool {
    matches!(value, Value::List(_) | Value::Set(_) | Value::Map(_))
        && children(value).next().is_none()
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Holds a value as Terraform does. Text is composed, as in Unicode's NFC. A set has
/// an order that follows from its content, and equal elements merge unless a part is unknown.
pub fn coalesced(mut value: Value) -> Value {
    fn visit(value: &mut Value) {
        match value {
            Value::String(text) if !text.is_ascii() && !is_nfc(text) => {
                *value = text.nfc().collect::<String>().into();
            }
            Value::Set(items) => {
                items.iter_mut().for_each(visit);
                if items.len() > 1 {
                    items.sort_by_cached_key(|item| hash(item));
                    items.dedup_by(|a, b| a == b && !a.has_unknown());
                }
            }
            Value::List(items) | Value::Tuple(items) => items.iter_mut().for_each(visit),
            Value::Map(map) | Value::Object(map) => {
                map.iter_mut().for_each(|(_, item)| visit(item))
            }
            _ => {}
        }
    }
    visit(&mut value);
    value
}

/// What Terraform stores in the place of an unknown value that an apply has left.
pub(super) fn null_unknowns(value: &mut Value) {
    if value.is_unknown() {
        *value = Value::Null;
    }
    children_mut(value).into_iter().for_each(null_unknowns);
}
