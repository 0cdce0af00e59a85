//! Values that state has not learnt yet.
//!
//! When a release adds a field, stored objects have null there until they are refreshed, though
//! the field's type has no null. That says nothing about the object, so it is no change to it.

use std::borrow::Cow;

use super::compare::{Scope, equivalent_objects, is_absent};
use crate::schema::{Contents, Field, Kind, Schema, Shape};
use crate::value::Value;

/// `desired` without the fields that `prior` has not learnt, so that the two compare as they would
/// have before those fields existed.
pub(super) fn without_unlearnt<'a>(
    schema: &Schema,
    desired: &'a Value,
    prior: &Value,
) -> Cow<'a, Value> {
    without(Which::All, schema, desired, prior)
}

/// Whether getting from `prior` to `planned` takes a call to `update`.
///
/// It does not if only spellings or timeouts differ. Nor can `update` do anything about a value
/// that was not learnt and cannot change in place: that is stored, for the next refresh to check.
pub(crate) fn needs_call(schema: &Schema, planned: &Value, prior: &Value) -> bool {
    let is_same = |planned: &Value| equivalent_objects(schema, planned, prior, Scope::Whole);
    !is_same(planned)
        && match without(Which::Fixed, schema, planned, prior) {
            Cow::Borrowed(_) => true,
            Cow::Owned(planned) => !is_same(&planned),
        }
}

/// Whether `stored` can only mean that state is older than the field.
pub(super) fn lacks_value(field: &Field, stored: &Value) -> bool {
    if field.shape.single {
        return field.min_blocks() > 0 && is_absent(field, stored);
    }
    let has_fixed_default =
        || field.extras.default.and_then(|default| default.fixed()).is_some_and(|v| !v.is_null());
    stored.is_null()
        && !field.shape.write_only
        && !field.is_null_when_empty()
        && (!field.shape.nullable || has_fixed_default())
}

/// The unlearnt values to take out.
#[derive(Clone, Copy, PartialEq)]
enum Which {
    All,
    /// The known ones that cannot change in place.
    Fixed,
    /// The known ones, below a field that cannot change in place.
    Known,
}

fn without<'a>(which: Which, schema: &Schema, value: &'a Value, prior: &Value) -> Cow<'a, Value> {
    let mut value = Cow::Borrowed(value);
    if has_unlearnt(schema, prior) {
        clear_fields(which, schema, vec![value.to_mut()], vec![prior]);
    }
    value
}

fn has_unlearnt(schema: &Schema, object: &Value) -> bool {
    fn inside(shape: &Shape, value: &Value) -> bool {
        match shape.kind {
            _ if !shape.has(Contents::OBJECT) => false,
            Kind::Object(schema) => has_unlearnt(schema, value),
            _ => shape.zip(value).any(|(shape, item)| inside(shape, item)),
        }
    }
    !object.is_null()
        && schema.fields.iter().filter(|field| !field.is_computed_only()).any(|field| {
            let value = object.attr(field.name);
            lacks_value(field, value) || inside(field.shape, value)
        })
}

/// Takes all objects at one place of the schema together, such as all elements of a list. A new
/// field is missing from each of `priors`, so no element has to be paired first.
fn clear_fields(
    which: Which,
    schema: &Schema,
    mut objects: Vec<&mut Value>,
    mut priors: Vec<&Value>,
) {
    priors.retain(|prior| !prior.is_null());
    if priors.is_empty() {
        return;
    }
    for field in schema.fields.iter().filter(|field| !field.is_computed_only()) {
        let which =
            if which == Which::Fixed && !field.changes_in_place() { Which::Known } else { which };
        let stored: Vec<&Value> = priors.iter().map(|prior| prior.attr(field.name)).collect();
        let values = objects.iter_mut().filter_map(|object| object.attr_mut(field.name));
        if !stored.iter().all(|stored| lacks_value(field, stored)) {
            clear_inside(which, field.shape, values.collect(), stored);
        } else if which != Which::Fixed {
            let values = values.filter(|value| which == Which::All || !value.has_unknown());
            values.for_each(|value| *value = stored[0].clone());
        }
    }
}

fn clear_inside(which: Which, shape: &Shape, mut values: Vec<&mut Value>, priors: Vec<&Value>) {
    match shape.kind {
        _ if !shape.has(Contents::OBJECT) => {}
        Kind::Object(schema) => clear_fields(which, schema, values, priors),
        Kind::List(element) | Kind::Set(element) | Kind::Map(element) => {
            let items = values.into_iter().flat_map(Value::children_mut).collect();
            clear_inside(
                which,
                element,
                items,
                priors.into_iter().flat_map(Value::children).collect(),
            );
        }
        _ => {
            for (at, element) in shape.element_shapes().enumerate() {
                let items = values.iter_mut().filter_map(|tuple| tuple.children_mut().nth(at));
                let priors = priors.iter().filter_map(|tuple| tuple.items().get(at));
                clear_inside(which, element, items.collect(), priors.collect());
            }
        }
    }
}
