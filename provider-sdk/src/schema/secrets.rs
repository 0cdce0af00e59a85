//! Finds the secrets in a value.

use super::{Contents, Kind, Schema, Shape};
use crate::value::Value;

impl Schema {
    /// The values of the sensitive and write-only fields in `object`, each with its shape.
    pub(crate) fn secrets<'v>(&self, object: &'v Value) -> Vec<(&'static Shape, &'v Value)> {
        let mut found = Vec::new();
        secrets_of_object(self, object, &mut found);
        found
    }
}

type Found<'v> = Vec<(&'static Shape, &'v Value)>;

fn secrets_of_object<'v>(schema: &Schema, object: &'v Value, found: &mut Found<'v>) {
    if !schema.has(Contents::SECRET) {
        return;
    }
    for field in schema.fields {
        let value = object.attr(field.name);
        if field.is_secret() {
            found.push((field.shape, value));
        } else {
            secrets_below(field.shape, value, found);
        }
    }
}

fn secrets_below<'v>(shape: &Shape, value: &'v Value, found: &mut Found<'v>) {
    match shape.kind {
        _ if !shape.has(Contents::SECRET) => {}
        Kind::Object(schema) => secrets_of_object(schema, value, found),
        _ => shape.zip(value).for_each(|(shape, child)| secrets_below(shape, child, found)),
    }
}

impl Shape {
    /// Adds the other ways in which the Rust types in `value` may print it. A `Uuid` that the user
    /// typed in upper case prints in lower case, for one. This runs the author's parsers.
    pub(crate) fn printed_forms(&self, value: &Value, forms: &mut Vec<Value>) {
        match (self.meaning, self.kind) {
            _ if value.is_null() || !self.has(Contents::SPELLINGS) => {}
            (Some(_), _) if value.has_unknown() => {}
            (Some(meaning), _) => {
                forms.extend((meaning.printed)(value));
                forms.extend(meaning.canonical.and_then(|canonical| canonical(value)));
            }
            (None, Kind::Object(schema)) => {
                for field in schema.fields {
                    field.shape.printed_forms(value.attr(field.name), forms);
                }
            }
            (None, _) => self.zip(value).for_each(|(shape, item)| shape.printed_forms(item, forms)),
        }
    }
}
