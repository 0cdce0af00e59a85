//! A schema's rules as validators, and its default as a Rust expression.

use serde_json::Value;

use super::example::MOST_ELEMENTS;
use super::types::Lowered;
use crate::openapi::read::{Kind, Schema};
use crate::port::model::{Type, Wrapper};

/// The words that validate a value itself, and not its elements.
pub fn of(schema: &Schema) -> Vec<String> {
    let rules = &schema.rules;
    let mut validators = Vec::new();
    match schema.kind {
        _ if !rules.allowed.is_empty() => {
            let values: Vec<_> = rules.allowed.iter().map(literal).collect();
            validators.push(format!("one_of([{}])", values.join(", ")));
        }
        Kind::Integer => {
            let (mut low, high) = rules.whole_range();
            low.take_if(|low| *low <= 0 && schema.format == "uint64");
            validators.extend(range("range", low, high, "..="));
        }
        Kind::Number => {
            let is_open = rules.maximum.is_some_and(|high| high.is_exclusive);
            // Rust has no range that leaves out its start, so the API checks that one value.
            let low = rules.minimum.map(|low| format!("{:?}", low.value));
            let high = rules.maximum.map(|high| format!("{:?}", high.value));
            validators.extend(range("range", low, high, if is_open { ".." } else { "..=" }));
        }
        Kind::String => {
            validators.extend(range("length", rules.least_length, rules.most_length, "..="));
            validators.extend(rules.regex().map(|regex| format!("regex({:?})", regex.as_str())));
        }
        Kind::Array(_) | Kind::Map(_) => {
            let least = rules.least_length.filter(|least| *least <= MOST_ELEMENTS);
            validators.extend(range("length", least, rules.most_length, "..="));
        }
        _ => {}
    }
    validators.iter().map(|validator| format!("validate({validator})")).collect()
}

/// The word of a collection that does for each element what `word` does for one.
pub fn for_each(word: &str) -> String {
    match word.strip_prefix("validate") {
        Some(validators) => format!("each{validators}"),
        None => format!("each({word})"),
    }
}

fn range<T: ToString>(name: &str, low: Option<T>, high: Option<T>, dots: &str) -> Option<String> {
    let low = low.map(|low| low.to_string());
    match (low, high.map(|high| high.to_string())) {
        (None, None) => None,
        (Some(low), None) => Some(format!("{name}({low}..)")),
        (low, Some(high)) => Some(format!("{name}({}{dots}{high})", low.unwrap_or_default())),
    }
}

fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text:?}"),
        Value::Number(number) if number.is_f64() => {
            format!("{:?}", number.as_f64().unwrap_or_default())
        }
        other => other.to_string(),
    }
}

/// The default, if the schema has one that its own rules admit, and that is a scalar or a list of them.
pub fn default(schema: &Schema, lowered: &Lowered) -> Option<String> {
    let admitted = |schema: &Schema, value: &Value| {
        let value = schema.kind.convert(value)?;
        schema.rules.admit(&value, schema.rules.regex().as_ref()).then_some(value)
    };
    let stated = schema.default?;
    let (Kind::Array(element), Type::Wrapped(wrapper, inner)) = (&schema.kind, &lowered.ty) else {
        return admitted(schema, stated).map(|value| literal(&value));
    };
    let element = element.read();
    let suffix = match **inner {
        Type::String => ".to_owned()",
        _ if matches!(element.kind, Kind::Bool | Kind::Integer) && !element.is_nullable => "",
        _ => return None,
    };
    let values = stated.as_array().filter(|_| schema.rules.admit(stated, None))?;
    let values = values.iter().map(|value| Some(literal(&admitted(&element, value)?) + suffix));
    let values = values.collect::<Option<Vec<_>>>()?.join(", ");
    Some(match wrapper {
        Wrapper::Set => format!("Set::from_iter([{values}])"),
        _ => format!("vec![{values}]"),
    })
}
