//! GenerateResourceConfig: the least configuration that plans no change.

use std::sync::Arc;

use bytes::Bytes;

use super::call::Answer;
use super::instance::Instance;
use super::registry::Encoded;
use crate::plan::{Scope, equivalent_field};
use crate::schema::tables::{Group, Relation};
use crate::schema::{Field, Kind, Schema, Shape};
use crate::validate::{Validation, are_exclusive, is_set};
use crate::value::{Error, Value};

impl Instance {
    pub(crate) async fn generate_config(
        self: Arc<Self>,
        name: String,
        state: Encoded,
    ) -> Answer<Bytes> {
        self.answer("generate the configuration of", name, move |call, name| {
            let entry = call.instance.registry.resources.get(name)?;
            let mut config = entry.decode(&state, &call.context)?;
            if config.is_null() {
                return Err(Error::new(
                    "Terraform sent no state, as version 1.14.0 does. Use 1.14.1 or later.",
                ));
            }
            prune(entry.schema, &mut config);
            entry.encode(&config)
        })
        .await
    }
}

fn prune(schema: &Schema, object: &mut Value) {
    if object.is_null() {
        return;
    }
    let state = object.clone();
    for field in schema.fields {
        let Some(value) = object.attr_mut(field.name) else { continue };
        prune_inside(field.shape, value);
        if is_needless(field, state.attr(field.name), value) {
            *value = omitted(field);
        }
    }
    // Of fields that exclude each other, the API often returns all. The later ones give way.
    for field in schema.fields.iter().rev().filter(|field| field.is_computed()) {
        if is_excluded(schema, field, object)
            && let Some(value) = object.attr_mut(field.name)
        {
            *value = omitted(field);
        }
    }
    // So does one that needs a field which the object lacks. Each may leave another without.
    while let Some(field) = schema.fields.iter().find(|field| {
        field.is_computed()
            && is_set(field, object) == Some(true)
            && !can_stand(schema, field, &state, object)
    }) && let Some(value) = object.attr_mut(field.name)
    {
        *value = omitted(field);
    }
    // A rule may demand a field that is otherwise needless, and that field another.
    let mut spare: Vec<_> = schema.fields.iter().filter(|f| is_spare(f, &state, object)).collect();
    while let Some(at) = spare.iter().position(|field| is_demanded(schema, field, object)) {
        let field = spare.remove(at);
        if let Some(value) = object.attr_mut(field.name) {
            *value = state.attr(field.name).clone();
            prune_inside(field.shape, value);
        }
    }
}

/// What Terraform makes of a field that the configuration leaves out.
fn omitted(field: &Field) -> Value {
    field.shape.empty().filter(|_| field.is_block()).unwrap_or_default()
}

/// Whether the field has been left out, but could be written.
fn is_spare(field: &Field, state: &Value, object: &Value) -> bool {
    !field.is_computed_only()
        && is_set(field, object) == Some(false)
        && is_set(field, state) == Some(true)
}

/// Whether each field that must go with this one is written, or could be.
fn can_stand(schema: &Schema, field: &Field, state: &Value, object: &Value) -> bool {
    let is_available = |name: &&str| {
        schema.field(name).is_some_and(|other| {
            is_set(other, object) == Some(true)
                || is_spare(other, state, object) && !is_excluded(schema, other, object)
        })
    };
    let mut relations = field.extras.relations.iter();
    let mut can_stand = relations
        .all(|(relation, names)| *relation != Relation::Requires || names.iter().all(is_available));
    schema.for_each_parts(&mut |parts| {
        can_stand &= parts.groups.iter().all(|(group, names)| {
            !matches!(group, Group::AllOrNone)
                || !names.contains(&field.name)
                || names.iter().all(is_available)
        });
    });
    can_stand
}

fn is_excluded(schema: &Schema, field: &Field, object: &Value) -> bool {
    let mut others = schema.fields.iter();
    others.any(|other| is_set(other, object) == Some(true) && are_exclusive(schema, field, other))
}

fn prune_inside(shape: &Shape, value: &mut Value) {
    match shape.kind {
        Kind::Object(schema) => prune(schema, value),
        _ => (shape.element_shapes().zip(value.children_mut()))
            .for_each(|(s, item)| prune_inside(s, item)),
    }
}

/// Whether omitting the field plans the same.
fn is_needless(field: &Field, stored: &Value, pruned: &Value) -> bool {
    let default = field.extras.default.and_then(|default| default.fixed());
    field.is_computed_only()
        || field.is_null_when_empty() && stored.children().next().is_none()
        || default.is_some_and(|default| equivalent_field(field, &default, stored, Scope::Whole))
        || field.is_computed()
            && (field.deprecation().is_some()
                || field.name == "id"
                // Terraform would write null in its place.
                || field.is_sensitive()
                || Validation::of_field(field, pruned).has_errors())
}

fn is_demanded(schema: &Schema, field: &Field, object: &Value) -> bool {
    let has = |name: &&str| schema.field(name).and_then(|f| is_set(f, object)) == Some(true);
    let mut is_demanded = schema.fields.iter().filter(|other| has(&other.name)).any(|other| {
        let mut relations = other.extras.relations.iter();
        relations
            .any(|(relation, names)| *relation == Relation::Requires && names.contains(&field.name))
    });
    schema.for_each_parts(&mut |parts| {
        let mut groups = parts.groups.iter().filter(|(_, names)| names.contains(&field.name));
        is_demanded |= groups.any(|(group, names)| match group {
            Group::ExactlyOne | Group::AtLeastOne => !names.iter().any(has),
            Group::AllOrNone => names.iter().any(has),
            Group::AtMostOne => false,
        });
    });
    is_demanded
}
