//! Tests of the value layer, and what they share.

mod access;
mod conversion;
mod diagnostics;
mod json;
mod limits;
mod msgpack;
mod numbers;
mod paths;
mod properties;
mod random;

use std::fmt::Debug;

use super::*;

/// A type from its JSON, with single quotes for double ones.
fn ty(json: &str) -> Type {
    Type::from_json(json.replace('\'', "\"").as_bytes()).unwrap()
}

/// A value from plain JSON, with single quotes for double ones.
fn plain(json: &str) -> Value {
    Value::from_plain_json(&json.replace('\'', "\"")).unwrap()
}

fn typed(json: &str, ty: &Type) -> Value {
    plain(json).convert(ty).unwrap()
}

fn path(text: &str) -> Path {
    text.parse().unwrap()
}

fn number(text: &str) -> Number {
    text.parse().unwrap()
}

#[track_caller]
fn failure<T: Debug>(result: Result<T>) -> String {
    result.unwrap_err().to_string()
}
