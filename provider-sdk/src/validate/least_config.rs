//! The least configuration that is valid and plans no change, for `-generate-config-out`.

use super::{Validation, are_exclusive, is_set};
use crate::plan::{Scope, equivalent_field, is_zero};
use crate::schema::tables::{Group, Relation};
use crate::schema::{Field, Kind, Schema, Shape};
use crate::value::Value;

/// Turns the state `object` into configuration, by taking out all that need not be written.
pub(crate) fn reduce_to_config(schema: &Schema, object: &mut Value) {
    if object.is_null() {
        return;
    }
    let state = object.clone();
    for field in schema.fields {
        let Some(value) = object.attr_mut(field.name) else { continue };
        reduce_inside(field.shape, value);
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
            reduce_inside(field.shape, value);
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
                || (is_spare(other, state, object) && !is_excluded(schema, other, object))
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

fn reduce_inside(shape: &Shape, value: &mut Value) {
    match shape.kind {
        Kind::Object(schema) => reduce_to_config(schema, value),
        _ => (shape.element_shapes().zip(value.children_mut()))
            .for_each(|(s, item)| reduce_inside(s, item)),
    }
}

/// Whether omitting the field plans the same.
fn is_needless(field: &Field, stored: &Value, reduced: &Value) -> bool {
    let default = field.extras.default.and_then(|default| default.fixed());
    let is_implied = (field.is_null_when_empty() && is_zero(stored))
        || default.is_some_and(|default| equivalent_field(field, &default, stored, Scope::Whole));
    // Terraform would write null in place of a sensitive value.
    let is_unwanted = field.deprecation().is_some() || field.name == "id" || field.is_sensitive();
    let is_invalid = || Validation::of_field(field, reduced).has_errors();
    field.is_computed_only() || is_implied || (field.is_computed() && (is_unwanted || is_invalid()))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn config_of(fields: impl IntoIterator<Item = Field>, state: &str) -> String {
        let schema = Schema::new(fields);
        let mut object = Value::from_json(state.as_bytes(), &schema.value_type()).unwrap();
        reduce_to_config(&schema, &mut object);
        object.to_plain_json().unwrap()
    }

    #[test]
    fn computed_values_defaults_and_empty_optional_collections_are_left_out() {
        let fields = [
            Field::new("arn", Shape::STRING).computed(),
            Field::new("name", Shape::STRING),
            Field::new("port", Shape::NUMBER).default(80),
            Field::new("size", Shape::NUMBER).default(1),
            Field::new("tags", Shape::map(Shape::STRING)).optional(),
        ];
        assert_eq!(
            config_of(fields, r#"{"arn":"a","name":"web","port":80,"size":2,"tags":{}}"#),
            r#"{"arn":null,"name":"web","port":null,"size":2,"tags":null}"#
        );
    }

    #[test]
    fn each_element_of_a_collection_is_reduced() {
        let rule = Schema::new([Field::new("port", Shape::NUMBER).default(80)]);
        let fields = [Field::new("rules", Shape::list(Shape::object(rule)))];
        assert_eq!(
            config_of(fields, r#"{"rules":[{"port":80},{"port":443}]}"#),
            r#"{"rules":[{"port":null},{"port":443}]}"#
        );
    }
}
