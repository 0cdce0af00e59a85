//! Attributes, blocks and parameters as Markdown lists.

use provider_sdk::value::Type;

use super::markdown::{code_span, item, paragraphs, prose, section};
use crate::description::{Field, Fields, Form, Layer};

/// The Schema section, and then one for each nested object.
pub fn describe(fields: &Fields) -> String {
    let headings = ["### Required", "### Optional", "### Read-Only"];
    let body = paragraphs([grouped(fields, "", headings), nested(fields, "")]);
    section("## Schema", &body)
}

/// One list of all `fields`.
pub fn list(fields: &Fields) -> String {
    let items: Vec<_> = fields.iter().map(|(name, field)| entry("-", "", name, field)).collect();
    items.join("\n")
}

fn grouped(fields: &Fields, prefix: &str, headings: [&str; 3]) -> String {
    let group = |field: &Field| if field.required { 0 } else { 2 - usize::from(field.optional) };
    paragraphs(headings.iter().enumerate().map(|(position, heading)| {
        let members = fields.iter().filter(|(_, field)| group(field) == position);
        let items: Vec<_> = members.map(|(name, field)| entry("-", prefix, name, field)).collect();
        section(heading, &items.join("\n"))
    }))
}

/// A section for each object in `fields`, at any depth.
pub fn nested<'a>(
    fields: impl IntoIterator<Item = (&'a String, &'a Field)>,
    prefix: &str,
) -> String {
    let objects = fields.into_iter().filter(|(_, field)| !field.fields.is_empty());
    paragraphs(objects.map(|(name, field)| {
        let path = format!("{prefix}{name}");
        let inside = format!("{path}.");
        paragraphs([
            format!("<a id=\"{}\"></a>", anchor(&path)),
            format!("### Nested Schema for {}", code_span(&path)),
            grouped(&field.fields, &inside, ["Required:", "Optional:", "Read-Only:"]),
            nested(&field.fields, &inside),
        ])
    }))
}

fn anchor(path: &str) -> String {
    let plain = path.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c), "_");
    format!("nested--{}", plain.replace('.', "--"))
}

pub fn entry(marker: &str, prefix: &str, name: &str, field: &Field) -> String {
    let mut traits = vec![type_name(field)];
    if !field.layers.is_empty() {
        traits.extend((field.min_items > 0).then(|| format!("Min: {}", field.min_items)));
        traits.extend(field.max_items.map(|max| format!("Max: {max}")));
    }
    let flags = [
        ("Sensitive", field.sensitive),
        ("Write-only", field.write_only),
        ("Deprecated", field.deprecation.is_some()),
    ];
    traits.extend(flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| (*flag).into()));
    if !field.fields.is_empty() {
        traits.push(format!("[see below](#{})", anchor(&format!("{prefix}{name}"))));
    }
    let label = format!("{} ({})", code_span(name), traits.join(", "));
    let deprecation = field.deprecation.as_ref().filter(|message| !message.is_empty());
    let text = paragraphs([
        prose(&description(field)),
        deprecation.map(|text| prose(&format!("**Deprecated:** {text}"))).unwrap_or_default(),
    ]);
    item(marker, &label, &text)
}

/// Inside a plain type, Terraform's schema has no description. The provider's snapshot has one,
/// unless it is of the first release, which gives only the rules.
fn description(field: &Field) -> String {
    let written = [&field.description, &field.behavior.description];
    if let Some(description) = written.into_iter().find(|text| !text.is_empty()) {
        return description.clone();
    }
    if !field.is_configurable() {
        return String::new();
    }
    let allowed: Vec<_> = field.behavior.allowed.iter().map(|value| code_span(value)).collect();
    let allowed = (!allowed.is_empty()).then(|| format!("One of {}.", allowed.join(", ")));
    let rules = field.behavior.rules.iter().chain(&field.behavior.remarks).cloned();
    allowed.into_iter().chain(rules).collect::<Vec<_>>().join(" ")
}

/// The type as the registry's pages name it: `List of String`, `Block Set`.
pub fn type_name(field: &Field) -> String {
    let layers = field.layers.iter().map(|layer| match layer {
        Layer::List => "List",
        Layer::Set => "Set",
        Layer::Map => "Map",
    });
    let leaf = match &field.leaf {
        None => "Object".into(),
        Some(Type::String) => "String".into(),
        Some(Type::Number) => "Number".into(),
        Some(Type::Bool) => "Boolean".into(),
        Some(Type::Dynamic) => "Dynamic".into(),
        Some(other) => code_span(&other.to_string()),
    };
    match field.form {
        Form::Plain => layers.chain([&*leaf]).collect::<Vec<_>>().join(" of "),
        Form::Nested => layers.fold("Attributes".into(), |name: String, layer| name + " " + layer),
        Form::Block => layers.fold("Block".into(), |name: String, layer| name + " " + layer),
    }
}
