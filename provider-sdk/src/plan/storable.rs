//! Turns what an author returned into something that state can hold.

use std::collections::HashSet;

use crate::schema::{Contents, Kind, Schema, Shape};
use crate::value::{Error, Path, Value};

/// Makes `object` storable: normalised as Terraform would, without write-only values, and with
/// null for each unknown part. Returns an error for each of those.
pub(crate) fn make_storable(schema: &Schema, object: &mut Value) -> Vec<Error> {
    let mut errors = Vec::new();
    report_unknowns(object, &mut errors);
    object.normalize();
    tidy_object(schema, object);
    errors
}

fn report_unknowns(value: &mut Value, errors: &mut Vec<Error>) {
    fn list(value: &Value, path: &mut Path, errors: &mut Vec<Error>) {
        if let Value::Unknown(unknown) = value.concrete() {
            let reason = unknown.refinements().and_then(|r| r.unrepresentable.as_deref());
            let reason = reason.unwrap_or("it is still unknown");
            errors.push(Error::new(format!("The value cannot be stored: {reason}.")).at(&*path));
        }
        for (position, child) in value.children().enumerate().filter(|(_, c)| c.has_unknown()) {
            path.push(value.step(position));
            list(child, path, errors);
            path.pop();
        }
    }
    if value.has_unknown() {
        list(value, &mut Path::root(), errors);
        value.clear_unknowns();
    }
}

fn tidy_object(schema: &Schema, object: &mut Value) {
    for field in schema.fields {
        let Some(value) = object.attr_mut(field.name) else { continue };
        match value {
            _ if field.shape.write_only => *value = Value::Null,
            Value::Null if field.is_block() => *value = field.shape.empty().unwrap_or_default(),
            Value::List(blocks) if field.is_block() => blocks.retain(|block| !block.is_null()),
            _ => {}
        }
        tidy(field.shape, value);
    }
}

fn tidy(shape: &Shape, value: &mut Value) {
    if !shape.has(Contents::OBJECT.union(Contents::SET)) {
        return;
    }
    if let Kind::Object(schema) = shape.kind {
        return tidy_object(schema, value);
    }
    shape.element_shapes().zip(value.children_mut()).for_each(|(shape, item)| tidy(shape, item));
    if let Value::Set(items) = value
        && items.len() > 1
    {
        let mut seen = HashSet::with_capacity(items.len());
        let is_first: Vec<bool> = items.iter().map(|item| seen.insert(item)).collect();
        let mut is_first = is_first.into_iter();
        items.retain(|_| is_first.next().unwrap_or(true));
    }
}
