//! Restores the user's spelling, their order and their choice of null or empty, in what an author
//! returned.

use super::compare::{Scope, equivalent, is_zero};
use super::pairing::Pairing;
use super::propose::child;
use crate::schema::{Contents, Kind, Schema, Shape};
use crate::value::{NULL, Value};

/// Makes `actual` equal to `expected` wherever the two mean the same. `expected` is a plan, a
/// prior state or a configuration.
pub(crate) fn reconcile(schema: &Schema, actual: &mut Value, expected: &Value) {
    if schema.has(Contents::SPELLINGS) {
        object(schema, actual, expected, true);
    }
}

/// `is_configured` is false below a value that the server alone decides.
fn object(schema: &Schema, actual: &mut Value, expected: &Value, is_configured: bool) {
    for field in schema.fields {
        let Some(actual) = actual.attr_mut(field.name) else { continue };
        let before = expected.attr(field.name);
        if field.is_null_when_empty() && (actual.is_null() || is_zero(actual)) {
            if is_zero(before) || (before.is_null() && !expected.is_null()) {
                *actual = before.clone();
            } else if is_configured {
                *actual = Value::Null;
            }
        } else {
            value(field.shape, actual, before, is_configured && !field.is_computed_only());
        }
    }
}

fn value(shape: &Shape, actual: &mut Value, expected: &Value, is_configured: bool) {
    if !shape.has(Contents::SPELLINGS) {
        return;
    }
    if matches!(shape.kind, Kind::Dynamic) || shape.meaning.is_some() {
        if actual != expected && equivalent(shape, expected, actual, Scope::Whole) {
            *actual = expected.clone();
        }
        return;
    }
    let partners: Vec<&Value> = match shape.kind {
        Kind::Object(schema) => return object(schema, actual, expected, is_configured),
        Kind::Set(element) => {
            let pairing = Pairing::with_result(element, expected.items(), actual.items());
            let partner = |at| pairing.owner(at).map_or(&NULL, |at| &expected.items()[at]);
            (0..actual.items().len()).map(partner).collect()
        }
        Kind::List(element) if shape.unordered => restore_order(element, actual, expected),
        _ => (0..actual.children().count()).map(|at| child(expected, &actual.step(at))).collect(),
    };
    for ((shape, actual), expected) in
        shape.element_shapes().zip(actual.children_mut()).zip(partners)
    {
        value(shape, actual, expected, is_configured);
    }
}

/// Puts a list in the order of `expected`, and returns each element's partner there.
///
/// An element without one takes the place of one that is missing, so that a plan shows an edit as
/// such: expecting `[a, b, c]`, the list `[c, a, x, y]` becomes `[a, x, c, y]`.
fn restore_order<'a>(element: &Shape, list: &mut Value, expected: &'a Value) -> Vec<&'a Value> {
    let Value::List(items) = list else { return Vec::new() };
    let pairing = Pairing::with_result(element, expected.items(), items);
    let mut strangers = pairing.unpaired_candidates().map(|at| (at, &NULL));
    let mut order: Vec<(usize, &Value)> = Vec::with_capacity(items.len());
    for (position, partner) in expected.items().iter().enumerate() {
        order
            .extend(pairing.partner(position).map(|at| (at, partner)).or_else(|| strangers.next()));
    }
    order.extend(strangers);
    *items = order.iter().map(|(at, _)| std::mem::take(&mut items[*at])).collect();
    order.into_iter().map(|(_, partner)| partner).collect()
}
