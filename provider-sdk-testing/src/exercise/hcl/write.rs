//! From a resource's arguments to its block.

use provider_sdk::value::Value;

use super::VERBATIM;
use crate::exercise::config::{as_expression, member};
use crate::exercise::shape::{Kind, Shape};
use crate::exercise::values::elements_of;
use crate::hcl::quote;

/// The block from its opening brace to the end of its last line.
pub(crate) fn resource_body(shape: &Shape, config: &Value) -> String {
    body(shape, config, "")
}

fn body(shape: &Shape, config: &Value, outer: &str) -> String {
    let indent = format!("{outer}  ");
    let mut text = String::from("{\n");
    for part in member(config, VERBATIM).as_slice().unwrap_or_default() {
        text += &format!("{indent}{}\n", part.as_str().unwrap_or_default());
    }
    let mut blocks = String::new();
    for (name, field) in shape.fields().into_iter().flatten() {
        let value = member(config, name);
        let is_verbatim = as_expression(value).is_some_and(|(_, text)| text.as_str() == Some(""));
        match &field.shape.kind {
            _ if value.is_null() || is_verbatim => {}
            _ if !field.is_block => text += &format!("{indent}{name} = {}\n", expression(value)),
            Kind::Collection(collection, _) => {
                for element in elements_of(value) {
                    let label = if collection.has_keys() {
                        quote(&element.key) + " "
                    } else {
                        String::new()
                    };
                    blocks += &format!(
                        "{indent}{name} {label}{}",
                        body(&field.shape, &element.value, &indent)
                    );
                }
            }
            _ => blocks += &format!("{indent}{name} {}", body(&field.shape, value, &indent)),
        }
    }
    format!("{text}{blocks}{outer}}}\n")
}

fn expression(value: &Value) -> String {
    if let Some((_, text)) = as_expression(value) {
        return text.as_str().unwrap_or_default().to_owned();
    }
    if let Some(items) = value.as_slice() {
        return format!("[{}]", items.iter().map(expression).collect::<Vec<_>>().join(", "));
    }
    match value.as_map() {
        Some(map) if !map.is_empty() => {
            let member = |(name, value)| format!("{} = {}", key(name), expression(value));
            format!("{{ {} }}", map.iter().map(member).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

fn key(name: &str) -> String {
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_name && name != "for" { name.to_owned() } else { quote(name) }
}
