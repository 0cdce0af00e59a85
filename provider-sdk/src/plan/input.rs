//! Turns a plan into the input of `create` or `update`.

use std::borrow::Cow;

use super::compare::has_unknown_key;
use super::defaults::defaulted;
use super::pairing::Pairing;
use super::propose::child;
use crate::schema::{Contents, Kind, Schema, Shape};
use crate::value::{NULL, Value};

/// The plan with the write-only values, which only the configuration holds. An object that the user
/// omitted is unknown in it as a whole, even if the plan knows its `stable` parts.
pub(crate) fn plan_to_input<'a>(
    schema: &Schema,
    planned: &'a Value,
    config: &Value,
) -> Cow<'a, Value> {
    let mut input = Cow::Borrowed(planned);
    if schema.has(Contents::WRITE_ONLY) || may_omit_object(schema) {
        complete_object(schema, input.to_mut(), config);
    }
    input
}

fn may_omit_object(schema: &Schema) -> bool {
    schema.has(Contents::OPTIONAL_COMPUTED)
        && schema.fields.iter().any(|field| {
            (field.is_optional_computed() && field.shape.has(Contents::OBJECT))
                || field.nested().is_some_and(may_omit_object)
        })
}

fn complete_object(schema: &Schema, input: &mut Value, config: &Value) {
    for field in schema.fields {
        match input.attr_mut(field.name) {
            Some(input) if field.is_optional_computed() && is_omitted(field.shape, input) => {
                *input = Value::UNKNOWN;
            }
            Some(input) => complete(field.shape, input, config.attr(field.name)),
            None => {}
        }
    }
}

/// At apply, all that the user wrote is known. So they wrote no object with an unknown argument.
fn is_omitted(shape: &Shape, planned: &Value) -> bool {
    let Kind::Object(schema) = shape.kind else {
        return shape.has(Contents::OBJECT)
            && shape.zip(planned).any(|(shape, item)| is_omitted(shape, item));
    };
    schema.fields.iter().filter(|field| !field.is_computed()).any(|field| {
        let value = planned.attr(field.name);
        value.is_unknown() || is_omitted(field.shape, value)
    })
}

fn complete(shape: &Shape, input: &mut Value, config: &Value) {
    match shape.kind {
        _ if shape.write_only => *input = config.clone(),
        _ if !shape.has(Contents::WRITE_ONLY.union(Contents::OPTIONAL_COMPUTED)) => {}
        Kind::Object(schema) => complete_object(schema, input, config),
        _ => {
            let sources = sources(shape, input, config);
            (shape.element_shapes().zip(input.children_mut()).zip(sources))
                .for_each(|((shape, input), config)| complete(shape, input, config));
        }
    }
}

/// The configured element for each planned one. Under `ignore_changes` the plan has the prior
/// elements, and one user's password must not go to another.
fn sources<'a>(shape: &Shape, planned: &Value, config: &'a Value) -> Vec<&'a Value> {
    let positions = 0..planned.children().count();
    match shape.kind {
        Kind::List(element) if element.has_key() && element.has(Contents::WRITE_ONLY) => {
            let desired = defaulted(shape, config).unwrap_or(Cow::Borrowed(config));
            let pairing = Pairing::with_prior(shape, &desired, planned);
            // A key whose default needs the client is unknown here.
            let is_unnamed = |at: &usize| {
                desired.items().get(*at).is_some_and(|item| has_unknown_key(element, item))
            };
            let source = |at| pairing.owner(at).or(Some(at).filter(is_unnamed));
            positions.map(|at| source(at).map_or(&NULL, |at| &config.items()[at])).collect()
        }
        _ => positions.map(|at| child(config, &planned.step(at))).collect(),
    }
}
