//! The two kinds of expression in a configuration, each a JSON object with one reserved key.

use std::collections::BTreeMap;

use provider_sdk::value::{Error, Path, Value};
use serde::Serialize;
use serde_json::{Value as Json, json};
use unicode_normalization::UnicodeNormalization;

use super::terraform::values::{children, children_mut};
use crate::json::Observed;

const REFERENCE: &str = "${reference}";
const UNKNOWN: &str = "${unknown}";

/// Stands for the value of another block or a part of one, such as `acme_bucket.a.id` or
/// `data.acme_zone.b.servers[0]`. As in Terraform, it makes its block depend on that one.
pub fn reference(to: &str) -> Json {
    json!({ REFERENCE: to })
}

/// Stands for a value that is unknown in the plan, and turns out to be `value` in the apply.
/// Once an apply has succeeded, it stays known.
///
/// # Panics
/// If `value` has no JSON form.
pub fn unknown(value: impl Serialize) -> Json {
    json!({ UNKNOWN: value })
}

/// When an expression is evaluated.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Plan,
    Apply,
}

/// What expressions can see. A block that it lacks is unknown.
pub(super) struct Scope {
    pub(super) phase: Phase,
    pub(super) blocks: BTreeMap<String, Observed>,
}

enum Expression<'a> {
    Reference(&'a str),
    Unknown(&'a Value),
}

fn expression(value: &Value) -> Option<Expression<'_>> {
    let map = value.as_map().filter(|map| map.len() == 1)?;
    let reference = map.get(REFERENCE).and_then(Value::as_str).map(Expression::Reference);
    reference.or_else(|| map.get(UNKNOWN).map(Expression::Unknown))
}

/// Splits `data.acme_zone.b.servers[0]` into `data.acme_zone.b` and `servers[0]`.
fn split(reference: &str) -> (&str, &str) {
    let parts = if reference.starts_with("data.") { 3 } else { 2 };
    let end = reference.match_indices(['.', '[']).nth(parts - 1);
    let (address, rest) = reference.split_at(end.map_or(reference.len(), |(at, _)| at));
    (address, rest.strip_prefix('.').unwrap_or(rest))
}

/// The addresses that the references in `value` name.
pub(super) fn referenced(value: &Value) -> Vec<&str> {
    match expression(value) {
        Some(Expression::Reference(reference)) => vec![split(reference).0],
        _ => children(value).flat_map(referenced).collect(),
    }
}

/// Replaces each `unknown(..)` in `value` by what it turns out to be.
pub(super) fn settle(value: &mut Value) {
    while let Some(Expression::Unknown(known)) = expression(value) {
        *value = known.clone();
    }
    children_mut(value).into_iter().for_each(settle);
}

impl Scope {
    pub(super) fn new(phase: Phase) -> Self {
        Self { phase, blocks: BTreeMap::new() }
    }

    /// Replaces the expressions in `value`. Returns whether any of them was sensitive.
    pub(super) fn evaluate(&self, value: &mut Value) -> Result<bool, Error> {
        match expression(value) {
            Some(Expression::Reference(reference)) => {
                let found = self.look_up(reference)?;
                *value = found.value().clone();
                Ok(found.has_sensitive_part())
            }
            Some(Expression::Unknown(later)) => {
                let mut later = later.clone();
                let is_sensitive = self.evaluate(&mut later)?;
                *value = if self.phase == Phase::Apply { later } else { Value::UNKNOWN };
                Ok(is_sensitive)
            }
            None => children_mut(value)
                .into_iter()
                .try_fold(false, |is_sensitive, child| Ok(self.evaluate(child)? || is_sensitive)),
        }
    }

    fn look_up(&self, reference: &str) -> Result<Observed, Error> {
        let (address, path) = split(reference);
        let path = if path.is_empty() { Ok(Path::root()) } else { path.parse() };
        let found = path.and_then(|path| match self.blocks.get(address) {
            Some(block) => block.try_get(&path),
            None => Ok(Observed::new(Value::UNKNOWN, Value::Null)),
        });
        found.map_err(|error| Error::new(format!("cannot get `{reference}`: {}", error.message())))
    }
}

/// Plain JSON with its text and keys in Unicode's NFC, as Terraform reads a configuration.
pub(super) fn composed(json: Value) -> Value {
    match json {
        Value::String(text) if !text.is_ascii() => text.nfc().collect::<String>().into(),
        Value::Tuple(items) => Value::Tuple(items.into_iter().map(composed).collect()),
        Value::Object(map) => Value::Object(
            map.into_iter()
                .map(|(key, item)| (key.nfc().collect::<String>(), composed(item)))
                .collect(),
        ),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_splits_after_the_address() {
        assert_eq!(split("a.b"), ("a.b", ""));
        assert_eq!(split("a.b.c[0].d"), ("a.b", "c[0].d"));
        assert_eq!(split(r#"data.a.b["c.d"]"#), ("data.a.b", r#"["c.d"]"#));
        assert_eq!(split("a"), ("a", ""));
    }
}
