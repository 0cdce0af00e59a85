//! The rules about a word's argument: the fields that it names, a default, an import pattern.

use super::Problem;
use super::names::{all_exist, contains};
use crate::schema::field::Words;
use crate::schema::{Field, Kind, ResourceSchema, Schema};

/// What a word needs of a field that it names or stands on.
#[derive(Clone, Copy, Debug)]
pub enum Need {
    /// Only that the user can set it.
    Argument,
    Omittable,
    Number,
    WriteOnly,
}

pub const fn sibling_problem(field: &Field, need: Need) -> Problem {
    first! {
        matches!(need, Need::Omittable) && field.is_required() =>
            "this rule is about fields that may be omitted, but this one is required: make it an `Option`",
        matches!(need, Need::Number) && !matches!(field.shape.kind, Kind::Number) =>
            "this rule adds or multiplies numbers, but this field is no number",
        matches!(need, Need::WriteOnly) && !field.shape.write_only =>
            "`prefer_write_only` must name a `WriteOnly` field",
    }
    None
}

/// The same for a name that only a flattened struct can have. `unknown` is the message if none has.
pub const fn flattened_sibling_problem(
    schema: &Schema,
    name: &str,
    need: Option<Need>,
    unknown: &'static str,
) -> Problem {
    let mut rest = schema.fields;
    while let [field, tail @ ..] = rest {
        if contains(&[name], field.name) {
            let Some(need) = need else { return None };
            first! {
                field.is_computed_only() =>
                    "the user cannot set this field, which is only `computed`: name another",
            }
            return sibling_problem(field, need);
        }
        rest = tail;
    }
    Some(unknown)
}

/// What is wrong with a string literal as the default of this field.
pub const fn text_default_problem(field: &Field, text: &str) -> Problem {
    let shape = field.shape;
    first! {
        !matches!(shape.kind, Kind::String) =>
            "this default is a string, but the field is not: write a value of the field's type",
    }
    if let Some(meaning) = shape.meaning {
        first! {
            !meaning.allowed.is_empty() && !contains(meaning.allowed, text) =>
                "this default is not one of the enum's values: name the variant, as in `default = Kind::First`",
        }
    }
    None
}

/// What is wrong with an `import_id` that has these parts.
pub const fn import_id_problem(resource: &ResourceSchema, names: &[&str]) -> Problem {
    let own = resource.parts.own_identity;
    let fields = if let Some(identity) = own { identity.fields } else { resource.schema.fields };
    let mut rest = fields;
    while let [field, tail @ ..] = rest {
        let is_named = contains(names, field.name);
        first! {
            is_named && own.is_none() && !field.is(Words::IDENTITY) =>
                "this pattern names a field that is no part of the identity: mark it `#[tf(identity)]`",
            is_named && !field.shape.is_scalar() =>
                "an import ID cannot spell a list: write `import` for this resource instead",
            !is_named && (own.is_some() || field.is(Words::IDENTITY)) && !field.is_optional_for_import()
                && (own.is_none() || all_exist(fields, names)) =>
                "this pattern leaves out a required part of the identity: add it, or make that part an `Option`",
        }
        rest = tail;
    }
    first! {
        !all_exist(fields, names) =>
            "this pattern names a part that the identity's struct lacks: use the Terraform names of its fields",
    }
    None
}
