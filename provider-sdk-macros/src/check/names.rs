//! The names of attributes.
//!
//! The runtime checks the same for schemas that are built by hand, in `schema/rules/names.rs`.
//! `tests/ui/tests/ui/same_rules.rs` holds the two together.

use crate::errors::Errors;
use crate::parse::{Body, Field, Item, Role};

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'))
}

fn is_reserved(field: &Field, role: Role) -> bool {
    let name = field.name.as_str();
    let for_role = match role {
        Role::Object | Role::Function | Role::CustomType => return false,
        Role::Provider => ["alias", "source", "version"],
        _ => ["connection", "provider", "provisioner"],
    };
    ["count", "depends_on", "for_each", "lifecycle"].contains(&name)
        || for_role.contains(&name)
        || (field.words.block.is_given() && ["locals", "_"].contains(&name))
}

pub(super) fn check_name(item: &Item, index: usize, errors: &Errors) {
    let field = &item.fields[index];
    let name = field.name.as_str();
    let span = field.words.rename.value().map_or(field.ident.span(), |name| name.span());
    let is_namesake = |other: &Field| other.name == name && !other.words.flatten.is_given();
    let problem = match name {
        _ if field.words.flatten.is_given() => return,
        _ if item.fields[..index].iter().any(is_namesake) => {
            format!("the name `{name}` is used twice")
        }
        _ if matches!(item.body, Body::Strings) => return,
        _ if field.words.exact_name.is_given() && !name.is_empty() => return,
        _ if !is_identifier(name) => format!(
            "`{name}` is no attribute name: it may have only a-z, 0-9 and `_`, and no digit first"
        ),
        _ if is_reserved(field, item.role) => format!("Terraform reserves the name `{name}` here"),
        "timeouts" if item.words.timeouts.is_given() => {
            "the struct's `timeouts(...)` adds a block of this name".into()
        }
        _ => return,
    };
    errors.add(span, format!("{problem}; choose another with `#[tf(rename = \"...\")]`"));
}
