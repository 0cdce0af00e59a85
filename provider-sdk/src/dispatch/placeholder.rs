//! Before 1.0, Terraform shows a `dynamic` block of unknown count as one block of unknown values.
//! It lets the count change at apply only if the plan puts nothing known into that block.

use crate::schema::{Field, Kind, Schema};
use crate::value::Value;

/// Takes defaults and kept values out of each planned block that may be such a placeholder.
pub(super) fn keep_blank(schema: &Schema, config: &Value, planned: &mut Value) {
    blank_below(schema, config, planned, false);
}

fn blank_below(schema: &Schema, config: &Value, planned: &mut Value, is_blank: bool) {
    for field in schema.fields {
        let (config, Some(planned)) = (config.attr(field.name), planned.attr_mut(field.name))
        else {
            continue;
        };
        match field.nested().filter(|_| field.is_block()) {
            Some(inner) if is_single(field) => {
                blank_below(inner, config, planned, is_blank || is_placeholder(inner, config));
            }
            // A plan keeps the order of the configuration, even in sets.
            Some(inner) => {
                config.children().zip(planned.children_mut()).for_each(|(config, planned)| {
                    blank_below(inner, config, planned, is_blank || is_placeholder(inner, config));
                })
            }
            None if is_blank && config.is_null() && !planned.is_null() => *planned = Value::UNKNOWN,
            None => {}
        }
    }
}

fn is_single(block: &Field) -> bool {
    matches!(block.shape.kind, Kind::Object(_))
}

fn is_placeholder(schema: &Schema, block: &Value) -> bool {
    block.has_unknown() && has_nothing_known(schema, block)
}

fn has_nothing_known(schema: &Schema, block: &Value) -> bool {
    schema.fields.iter().all(|field| {
        let value = block.attr(field.name);
        match field.nested().filter(|_| field.is_block()) {
            Some(inner) if is_single(field) => has_nothing_known(inner, value),
            Some(inner) => value.children().all(|block| has_nothing_known(inner, block)),
            None => value.is_null() || value.is_unknown(),
        }
    })
}
