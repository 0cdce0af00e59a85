//! Finds where two values of a resource differ, by its schema.

use provider_sdk::value::Value;

use super::config::{MASK, children, is_blank, member};
use super::shape::{Collection, Field, Kind, Shape};

/// One attribute in which two values differ.
pub(super) struct Mismatch {
    /// Without indexes, such as `rules.port`.
    pub(super) path: String,
    pub(super) expected: Value,
    pub(super) actual: Value,
    /// Whether the provider may choose the value.
    pub(super) is_computed: bool,
    is_secret: bool,
}

pub(super) struct Comparison<'a> {
    /// Whether null is the same as `""`, `0`, `false` and the empty collection.
    pub(super) blanks_are_alike: bool,
    pub(super) ignores: &'a dyn Fn(&Field) -> bool,
}

impl Comparison<'_> {
    pub(super) fn mismatches(
        &self,
        shape: &Shape,
        expected: &Value,
        actual: &Value,
    ) -> Vec<Mismatch> {
        if expected == actual {
            return Vec::new();
        }
        let has_null = expected.is_null() || actual.is_null();
        let inner = match &shape.kind {
            _ if expected.is_unknown() || (has_null && !self.blanks_are_alike) => None,
            _ if self.blanks_are_alike && is_blank(expected) && is_blank(actual) => {
                Some(Vec::new())
            }
            Kind::Object(fields) => {
                let compared = fields.iter().filter(|(_, field)| !(self.ignores)(field));
                let found = compared.flat_map(|(name, field)| {
                    let found =
                        self.mismatches(&field.shape, member(expected, name), member(actual, name));
                    found.into_iter().map(move |mismatch| mismatch.below(name, field))
                });
                let found: Vec<_> = found.collect();
                (found.is_empty() || !has_null).then_some(found)
            }
            Kind::Collection(collection, element) => {
                self.among_elements(*collection, element, expected, actual)
            }
            _ => None,
        };
        inner.unwrap_or_else(|| {
            vec![Mismatch {
                path: String::new(),
                expected: expected.clone(),
                actual: actual.clone(),
                is_computed: false,
                is_secret: shape.holds_secret(),
            }]
        })
    }

    /// `None` if the collections are best shown whole.
    fn among_elements(
        &self,
        collection: Collection,
        element: &Shape,
        expected: &Value,
        actual: &Value,
    ) -> Option<Vec<Mismatch>> {
        let mut ours = children(expected);
        let mut theirs = children(actual);
        if ours.len() != theirs.len() || keys(expected) != keys(actual) {
            return None;
        }
        if collection == Collection::Set {
            ours.retain(|our| {
                let is_same = |their: &&Value| self.mismatches(element, our, their).is_empty();
                theirs.iter().position(is_same).map(|index| theirs.remove(index)).is_none()
            });
        }
        let pairs = ours.iter().zip(theirs);
        let found: Vec<_> =
            pairs.flat_map(|(our, their)| self.mismatches(element, our, their)).collect();
        (found.is_empty() || element.fields().is_some()).then_some(found)
    }
}

impl Mismatch {
    /// The expected and the actual value, masked if the schema or one of `secrets` says so.
    pub(super) fn shown(&self, secrets: &[String]) -> [String; 2] {
        let is_secret = self.is_secret || secrets.iter().any(|secret| self.overlaps(secret));
        [&self.expected, &self.actual].map(|value| {
            if is_secret && !value.is_null() { MASK.to_owned() } else { value.to_string() }
        })
    }

    pub(super) fn overlaps(&self, path: &str) -> bool {
        is_within(&self.path, path) || is_within(path, &self.path)
    }

    fn below(mut self, name: &str, field: &Field) -> Self {
        // Inside an object that users write, each field says for itself who sets it.
        let decides = self.path.is_empty() || !field.is_argument();
        self.is_computed |= decides && field.is_computed && !field.has_default;
        self.path =
            if self.path.is_empty() { name.to_owned() } else { format!("{name}.{}", self.path) };
        self
    }
}

/// Whether `path` is `outer` or lies below it.
pub(super) fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn keys(value: &Value) -> Vec<&str> {
    value.as_map().into_iter().flat_map(|map| map.iter().map(|(key, _)| key)).collect()
}
