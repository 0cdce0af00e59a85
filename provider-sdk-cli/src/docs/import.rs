//! The ways to import a resource.

use std::path::Path;

use anyhow::Result;
use provider_sdk::value::Type;
use provider_sdk_testing::json::IdentitySchema;
use provider_sdk_testing::quote;

use super::markdown::{code_block, code_span, paragraphs, section};
use super::{examples, schema};
use crate::description::{Field, Fields, TypeBehavior};

/// The section on import. Each form is the author's example, or else follows from the identity.
pub fn describe(
    name: &str,
    identity: Option<&IdentitySchema>,
    behavior: &TypeBehavior,
    directory: &Path,
) -> Result<String> {
    let example = |stem, extension, fallback: Option<String>| -> Result<String> {
        let written = examples::matching(directory, stem, extension)?;
        Ok(if written.is_empty() { fallback.unwrap_or_default() } else { written })
    };
    let id = behavior.import_ids.first().map(|form| form.replace('{', "<").replace('}', ">"));
    let block = |argument: String| {
        code_block("terraform", &format!("import {{\n  to = {name}.example\n  {argument}\n}}"))
    };
    let command = |id: &String| {
        let id = id.replace('\'', r"'\''");
        code_block("shell", &format!("terraform import {name}.example '{id}'"))
    };

    let by_identity = identity.map(|identity| block(identity_argument(identity)));
    let by_identity = paragraphs([
        example("import-by-identity", ".tf", by_identity)?,
        identity.map(|all| schema::list(&identity_fields(all, behavior))).unwrap_or_default(),
    ]);
    let by_id = id.as_ref().map(|id| block(format!("id = {}", quote(id))));
    let by_id = example("import-by-string-id", ".tf", by_id)?;
    let by_command = example("import", ".sh", id.as_ref().map(command))?;

    let forms: Vec<String> = behavior.import_ids.iter().map(|form| code_span(form)).collect();
    let by_id_intro = match forms.is_empty() {
        true => "By ID, in Terraform 1.5 and later:".into(),
        false => {
            format!("By an ID of the form {}, in Terraform 1.5 and later:", forms.join(" or "))
        }
    };
    let ways = paragraphs([
        section("By identity, in Terraform 1.12 and later:", &by_identity),
        section(&by_id_intro, &by_id),
        section("On the command line:", &by_command),
    ]);
    Ok(section("## Import", &ways))
}

fn identity_argument(identity: &IdentitySchema) -> String {
    let all = || identity.attributes.iter();
    let has_required = all().any(|(_, attribute)| attribute.required_for_import);
    let shown = || all().filter(|(_, attribute)| attribute.required_for_import || !has_required);
    let width = shown().map(|(name, _)| name.len()).max().unwrap_or(0);
    let lines = shown().map(|(name, attribute)| {
        let value = match attribute.ty {
            Type::Number => "1".into(),
            Type::Bool => "true".into(),
            Type::List(_) => "[]".into(),
            _ => quote(format_args!("<{name}>")),
        };
        format!("    {name:width$} = {value}\n")
    });
    format!("identity = {{\n{}  }}", lines.collect::<String>())
}

fn identity_fields(identity: &IdentitySchema, behavior: &TypeBehavior) -> Fields {
    let fields = identity.attributes.iter().map(|(name, attribute)| {
        let known = behavior.identity_fields.get(name).or(behavior.fields.get(name));
        let mut description = attribute.description.clone();
        if !attribute.required_for_import {
            description.insert_str(0, "Optional. ");
        }
        if let Some(default) = known.and_then(|known| known.default.as_ref()) {
            let sentence = match default.as_str() {
                "(from the provider)" => "Its default follows the provider's configuration.".into(),
                "(derived)" => "Its default follows from the other parts.".into(),
                value => format!("Defaults to {}.", code_span(value)),
            };
            description = format!("{} {sentence}", description.trim_end());
        }
        (name.clone(), Field { description, ..Field::of_type(&attribute.ty, None) })
    });
    fields.collect()
}
