//! The rules for a schema that no derive has checked.
//!
//! The derives have their own copy, to point at the word. `tests/ui/tests/ui/same_rules.rs` holds the
//! two together.

use super::names::{has_name, is_reserved};
use super::{Problem, Root, field_problem};
use crate::schema::Schema;
use crate::schema::field::Words;

/// The rules that the derives check on the words alone, for a field built by hand.
fn declaration_problem(schema: &Schema, index: usize, root: Root) -> Problem {
    let field = &schema.fields[index];
    let name = field.name;
    let extras = field.extras;
    let is_name_byte = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_');
    let has_dependencies = !extras.depends_on.is_empty();
    first! {
        name.is_empty() || !name.bytes().all(is_name_byte) || name.as_bytes()[0].is_ascii_digit() =>
            "a name has only lower-case letters, digits and underscores, and starts with no digit",
        is_reserved(field, root) => "Terraform reserves this name: choose another",
        has_name(&schema.fields[..index], name) => "another field has this name: rename one",
        field.is_block() && (field.is(Words::COMPUTED | Words::OPTIONAL | Words::OBJECT_TYPE) || extras.default.is_some()) =>
            "a block cannot be computed, optional, defaulted or an object type: remove `block`",
        !field.is_block() && extras.min_items | extras.max_items != 0 =>
            "`min_items` and `max_items` need `block`",
        extras.max_items > 0 && extras.min_items > extras.max_items =>
            "`min_items` is above `max_items`",
        field.is_computed() && extras.default.is_some() =>
            "a field has either a default or `computed`: remove one",
        !field.is_computed() && (field.is(Words::STABLE) || has_dependencies) =>
            "`stable` and `depends_on` need `computed`",
        field.is(Words::STABLE) && has_dependencies =>
            "`stable` and `depends_on` exclude each other: keep one of them",
        (field.is_computed_only() && field.is(Words::REPLACE)) || (field.is_computed() && field.is(Words::KEY)) =>
            "`replace` and `key` need a field that the user sets: remove `computed`",
        field.is_computed_only() && field.is(Words::CREATE_ONLY | Words::EXTENDABLE) =>
            "`create_only` and `extendable` need a field that the user sets: remove `computed`, or add `optional`",
        field.is(Words::CREATE_ONLY) && field.is(Words::REPLACE) =>
            "`create_only` and `replace` exclude each other: keep one of them",
        field.is(Words::KEPT) && field.is(Words::IDENTITY | Words::KEY) =>
            "`identity` and `key` must be exactly what the API has: remove `unreturned`, `create_only` or `extendable`",
        field.has_client_default() && (field.is(Words::OPTIONAL) || extras.env.is_some()) =>
            "`default_from` supplies an omitted value: remove `optional` or `env`",
        field.has_client_default() && field.is(Words::KEY) =>
            "elements are paired even while the provider has no client: remove `key` or `default_from`",
        field.is(Words::CREATE_ONLY) && !matches!(root, Root::Resource | Root::Object) =>
            "only a resource is created: remove `create_only`",
        (field.is(Words::UNRETURNED | Words::EXTENDABLE) || field.shape.unordered) && matches!(root, Root::Provider | Root::Action) =>
            "nothing here is read back from the API: remove `unreturned`, `unordered` or `extendable`",
        extras.depends_on.iter().any(|sibling| *sibling == name || schema.field(sibling).is_none()) =>
            "`depends_on` must name other fields of the same schema",
        field.is(Words::IDENTITY) && root != Root::Resource =>
            "only a resource's own fields can be part of its identity",
        field.is(Words::IDENTITY) && field.is(Words::SENSITIVE) =>
            "an identity is shown in plans, so it cannot be sensitive",
        field.is_computed() && matches!(root, Root::Provider | Root::Action | Root::List) =>
            "nothing here computes values: remove `computed`",
        extras.env.is_some() && !matches!(root, Root::Provider | Root::Object) =>
            "only a provider's configuration can have `env`",
    }
    None
}

/// Every broken rule in `schema`, at any depth, each with its field's dotted name.
pub(crate) fn problems(schema: &Schema, root: Root) -> Vec<(String, &'static str)> {
    let mut found = Vec::new();
    for (index, field) in schema.fields.iter().enumerate() {
        let problem = declaration_problem(schema, index, root);
        let problem = problem.or_else(|| field_problem(schema.fields, index, root));
        found.extend(problem.map(|problem| (field.name.to_owned(), problem)));
        for inner in field.shape.objects() {
            let below = problems(inner, Root::Object).into_iter();
            found.extend(below.map(|(name, problem)| (format!("{}.{name}", field.name), problem)));
        }
    }
    found
}
