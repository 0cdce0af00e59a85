//! Whether two values mean the same.
//!
//! A comparison is one-sided. The *template* is usually the configuration, and a field that it
//! leaves to the server is a *wildcard*: `{ port = 80 }` fits `{ port = 80, zone = "a" }` if `zone`
//! is `optional, computed`.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::pairing::Pairing;
use crate::schema::tables::Words;
use crate::schema::{Contents, Field, Kind, Schema, Shape};
use crate::value::Value;

/// Which fields of an object a comparison looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Whole,
    /// All, of a plan: what the template has as unknown may be anything.
    Planned,
    /// Those that the user sets. An optional, computed field counts if the template has it.
    Configured,
    /// The same, and in the same spelling.
    Verbatim,
    /// Those that only the user sets.
    Explicit,
    /// The `key` fields.
    Key,
    /// The fields whose change replaces the object.
    Replace,
}

impl Scope {
    /// Whether a template of this shape may have wildcards, and so fit candidates that differ.
    pub(super) fn has_wildcards(self, shape: &Shape) -> bool {
        match self {
            Self::Planned => shape.has(Contents::COMPUTED),
            Self::Configured | Self::Verbatim => shape.has(Contents::OPTIONAL_COMPUTED),
            _ => false,
        }
    }

    fn may_be_wildcard(self, field: &Field) -> bool {
        match self {
            Self::Whole => false,
            Self::Planned => field.is_computed(),
            _ => field.is_optional_computed(),
        }
    }

    /// The scope inside `field`, unless this scope passes it over.
    fn enter(self, field: &Field) -> Option<Self> {
        match self {
            _ if field.shape.write_only || field.is(Words::TIMEOUTS | Words::CREATE_ONLY) => None,
            Self::Whole | Self::Planned => Some(self),
            _ if field.is_computed_only() => None,
            Self::Configured | Self::Verbatim => Some(self),
            Self::Explicit => (!field.is_computed()).then_some(self),
            Self::Key => field.is(Words::KEY).then_some(Self::Explicit),
            Self::Replace => field.is(Words::REPLACE).then_some(Self::Configured),
        }
    }
}

/// Whether `value` means what `template` does. An unknown value differs from every value, itself
/// included, except as a wildcard in [`Scope::Planned`].
pub(crate) fn equivalent(shape: &Shape, template: &Value, value: &Value, scope: Scope) -> bool {
    if template.is_unknown() || value.is_unknown() {
        return scope == Scope::Planned && template.is_unknown();
    }
    if template.is_null() || value.is_null() {
        return template.is_null() && value.is_null();
    }
    if scope == Scope::Verbatim && (shape.meaning.is_some() || matches!(shape.kind, Kind::Dynamic))
    {
        return !template.has_unknown() && template == value;
    }
    if let Some(meaning) = shape.meaning
        && let Some(canonical) = meaning.canonical
    {
        return !template.has_unknown()
            && (template == value
                || match meaning.same {
                    Some(same) => same(template, value),
                    None => canonical(template).is_some_and(|a| Some(a) == canonical(value)),
                });
    }
    let in_order = || {
        let mut pairs = shape.zip(template).zip(value.children());
        pairs.all(|((shape, template), value)| equivalent(shape, template, value, scope))
    };
    let in_any_order = |element| {
        Pairing::new(element, template.items(), value.items()).in_any_order(scope).is_complete()
    };
    match shape.kind {
        Kind::Bool | Kind::Number | Kind::String => template == value,
        Kind::Dynamic => same_content(template, value),
        Kind::Object(schema) => equivalent_objects(schema, template, value, scope),
        Kind::Map(_) => same_keys(template, value) && in_order(),
        _ if template.items().len() != value.items().len() => false,
        Kind::Set(element) if template.items().len() > 1 => in_any_order(element),
        Kind::List(element) if shape.unordered && scope != Scope::Verbatim => {
            in_order() || in_any_order(element)
        }
        _ => in_order(),
    }
}

pub(crate) fn equivalent_objects(
    schema: &Schema,
    template: &Value,
    value: &Value,
    scope: Scope,
) -> bool {
    let mut fields = schema.fields.iter();
    fields.all(|f| equivalent_field(f, template.attr(f.name), value.attr(f.name), scope))
}

pub(crate) fn equivalent_field(
    field: &Field,
    template: &Value,
    value: &Value,
    scope: Scope,
) -> bool {
    let Some(scope) = scope.enter(field) else { return true };
    let compares_computed = matches!(scope, Scope::Whole | Scope::Planned);
    let is_wildcard = !compares_computed && field.is_computed() && template.is_null();
    let are_both_absent =
        || scope != Scope::Verbatim && is_absent(field, template) && is_absent(field, value);
    is_wildcard || are_both_absent() || equivalent(field.shape, template, value, scope)
}

/// Whether `value` has an unknown part that comparisons see. They pass over write-only and
/// `create_only` values.
pub(super) fn is_undecided(shape: &Shape, value: &Value) -> bool {
    let passed_over = Contents::WRITE_ONLY.union(Contents::CREATE_ONLY);
    match shape.kind {
        _ if shape.write_only => false,
        _ if value.is_unknown() || !shape.has(passed_over) => value.has_unknown(),
        Kind::Object(schema) => {
            let mut compared = schema.fields.iter().filter(|field| !field.is(Words::CREATE_ONLY));
            compared.any(|field| is_undecided(field.shape, value.attr(field.name)))
        }
        _ => shape.zip(value).any(|(shape, item)| is_undecided(shape, item)),
    }
}

/// Whether a `key` field of `item` has an unknown part, so that it cannot be paired yet.
pub(super) fn has_unknown_key(element: &Shape, item: &Value) -> bool {
    !equivalent(element, item, item, Scope::Key)
}

/// Whether the field is null, or empty where that means the same.
pub(super) fn is_absent(field: &Field, value: &Value) -> bool {
    value.is_null() || ((field.is_null_when_empty() || field.is_block()) && is_zero(value))
}

/// Whether this is an empty collection, `""`, `0` or `false`.
pub(crate) fn is_zero(value: &Value) -> bool {
    match value {
        Value::List(items) | Value::Set(items) => items.is_empty(),
        Value::Map(map) => map.is_empty(),
        Value::String(text) => text.is_empty(),
        Value::Number(_) => *value == Value::from(0),
        Value::Bool(is_true) => !is_true,
        _ => false,
    }
}

/// Whether two collections have the same length, or the same keys.
pub(super) fn same_outline(a: &Value, b: &Value) -> bool {
    same_keys(a, b) || a.as_slice().zip(b.as_slice()).is_some_and(|(a, b)| a.len() == b.len())
}

pub(super) fn same_keys(a: &Value, b: &Value) -> bool {
    let (Some(a), Some(b)) = (a.as_map(), b.as_map()) else { return false };
    a.iter().map(|(key, _)| key).eq(b.iter().map(|(key, _)| key))
}

/// Compares dynamic values as JSON would: an API cannot tell a list from a tuple, or a map from
/// an object.
fn same_content(a: &Value, b: &Value) -> bool {
    let in_order = || a.children().zip(b.children()).all(|(a, b)| same_content(a, b));
    match (a.concrete(), b.concrete()) {
        (Value::Set(items), other) | (other, Value::Set(items)) => {
            let sorted = |items: &[Value]| {
                let mut texts: Vec<_> = items.iter().map(|v| v.to_plain_json().ok()).collect();
                texts.sort_unstable();
                texts.into_iter().collect::<Option<Vec<_>>>()
            };
            other.as_slice().and_then(sorted).is_some_and(|other| Some(other) == sorted(items))
        }
        (Value::List(items) | Value::Tuple(items), other) => {
            other.as_slice().is_some_and(|other| other.len() == items.len()) && in_order()
        }
        (Value::Map(_) | Value::Object(_), _) => same_keys(a, b) && in_order(),
        (Value::Number(a), Value::Number(b)) => a == b || a.is_same_large_float(b),
        (a, b) => !a.is_unknown() && a == b,
    }
}

/// A hash that equivalent values share.
#[derive(Clone, Copy)]
pub(super) struct Fingerprint {
    pub(super) scope: Scope,
    /// Whether to leave out custom types, whose equal values may hash apart.
    pub(super) loose: bool,
    /// Which of the outermost object's possible wildcards count, as [`set_fields`] gives.
    pub(super) set_fields: u64,
}

/// A bit for each field of `object` that could be a wildcard and is not, of the first 64.
pub(super) fn set_fields(shape: &Shape, object: &Value, scope: Scope) -> u64 {
    let Kind::Object(schema) = shape.kind else { return 0 };
    let fields = schema.fields.iter().filter(|field| scope.may_be_wildcard(field)).take(64);
    let is_set = |value: &Value| match scope {
        Scope::Planned => !value.has_unknown(),
        _ => !value.is_null(),
    };
    fields.enumerate().map(|(bit, f)| u64::from(is_set(object.attr(f.name))) << bit).sum()
}

impl Fingerprint {
    pub(super) fn of(self, shape: &Shape, value: &Value) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.write(shape, value, &mut hasher);
        hasher.finish()
    }

    fn write(self, shape: &Shape, value: &Value, hasher: &mut DefaultHasher) {
        let inner = Self { set_fields: 0, ..self };
        let is_out_of_scope = self.scope == Scope::Replace && !shape.has(Contents::REPLACE);
        if value.is_null() || value.is_unknown() || is_out_of_scope {
            return;
        }
        if let Some(meaning) = shape.meaning
            && let Some(canonical) = meaning.canonical
        {
            if self.loose && meaning.same.is_some() {
                return;
            }
            match canonical(value).as_ref().unwrap_or(value) {
                // Most types that keep their spelling ignore just this much, and so need no search.
                Value::String(text) if meaning.same.is_some() => {
                    text.trim().trim_end_matches(['.', '/']).to_lowercase().hash(hasher);
                }
                other => other.hash(hasher),
            }
            return;
        }
        match shape.kind {
            Kind::Bool | Kind::Number | Kind::String => value.hash(hasher),
            Kind::Dynamic => {}
            // Their elements can move, come and go without a replacement.
            Kind::List(_) | Kind::Set(_) | Kind::Map(_) if self.scope == Scope::Replace => {}
            Kind::Set(element) | Kind::List(element) if shape.is_in_any_order() => {
                let hashes = value.children().map(|item| inner.of(element, item));
                hashes.fold(0, u64::wrapping_add).hash(hasher);
            }
            Kind::Object(schema) => {
                let mut set_fields = self.set_fields;
                for field in schema.fields {
                    let mut counts = true;
                    if self.scope.may_be_wildcard(field) {
                        counts = set_fields & 1 == 1;
                        set_fields >>= 1;
                    }
                    let value = value.attr(field.name);
                    if let Some(scope) = self.scope.enter(field)
                        && counts
                        && !is_absent(field, value)
                    {
                        field.name.hash(hasher);
                        Self { scope, ..inner }.write(field.shape, value, hasher);
                    }
                }
            }
            Kind::List(_) | Kind::Set(_) | Kind::Map(_) | Kind::Tuple(_) => {
                value.as_map().into_iter().flat_map(|m| m.iter()).for_each(|e| e.0.hash(hasher));
                shape.zip(value).for_each(|(shape, item)| inner.write(shape, item, hasher));
            }
        }
    }
}
