//! Before 1.0, Terraform shows a `dynamic` block of unknown count as one block of unknown values.
//! It lets the count change at apply only if the plan puts nothing known into that block.

use crate::schema::{Field, Kind, Schema};
use crate::value::Value;

/// Takes defaults and kept values out of each planned block that may be such a placeholder.
pub(crate) fn keep_placeholders_unknown(schema: &Schema, config: &Value, planned: &mut Value) {
    clear_below(schema, config, planned, false);
}

fn clear_below(schema: &Schema, config: &Value, planned: &mut Value, is_in_placeholder: bool) {
    for field in schema.fields {
        let config = config.attr(field.name);
        let Some(planned) = planned.attr_mut(field.name) else { continue };
        let clear_block = |inner: &Schema, config: &Value, planned: &mut Value| {
            clear_below(inner, config, planned, is_in_placeholder || is_placeholder(inner, config));
        };
        match field.nested().filter(|_| field.is_block()) {
            Some(inner) if is_single(field) => clear_block(inner, config, planned),
            // A plan keeps the order of the configuration, even in sets.
            Some(inner) => (config.children().zip(planned.children_mut()))
                .for_each(|(config, planned)| clear_block(inner, config, planned)),
            None if is_in_placeholder && config.is_null() && !planned.is_null() => {
                *planned = Value::UNKNOWN
            }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Shape;

    #[test]
    fn only_a_block_with_nothing_known_loses_its_default() {
        let rule = Schema::new([
            Field::new("port", Shape::NUMBER),
            Field::new("protocol", Shape::STRING).default("tcp"),
        ]);
        let schema = Schema::new([Field::new("rule", Shape::list(Shape::object(rule))).block()]);
        let resource = |protocols: [Value; 2]| {
            let rules =
                [Value::UNKNOWN, 80.into()].into_iter().zip(protocols).map(|(port, protocol)| {
                    Value::Object([("port", port), ("protocol", protocol)].into_iter().collect())
                });
            Value::Object([("rule", Value::List(rules.collect()))].into_iter().collect())
        };
        let mut planned = resource(["tcp".into(), "tcp".into()]);
        keep_placeholders_unknown(&schema, &resource([Value::Null, Value::Null]), &mut planned);
        assert_eq!(planned, resource([Value::UNKNOWN, "tcp".into()]));
    }
}
