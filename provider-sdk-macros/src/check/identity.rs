//! The words about identity and import.

use proc_macro2::Span;

use super::siblings::no_such_field;
use crate::errors::Errors;
use crate::parse::{AnyWord, Item, Role};

pub(super) fn check_identity(item: &Item, errors: &Errors) {
    let words = &item.words;
    if item.role == Role::Identity && item.fields.is_empty() {
        errors.add(item.ident.span(), "an identity needs at least one field");
    }
    if words.identity.is_given() {
        for field in &item.fields {
            errors.add_at(&field.words.identity, "the struct's `identity = ...` is the whole identity: remove this word, and write `replace` or `stable` if you mean that");
        }
    } else if !item.has_flattened() && !item.fields.iter().any(|f| f.words.identity.is_given()) {
        let about_identity: [&dyn AnyWord; 3] =
            [&words.import_id, &words.identity_version, &words.mutable_identity];
        for word in about_identity {
            let name = word.name();
            errors.add_at(
                word,
                format!("`{name}` needs an identity: mark a field `#[tf(identity)]`"),
            );
        }
        return;
    }
    for pattern in words.import_id.values() {
        check_pattern(item, &pattern.value(), pattern.span(), errors);
    }
}

fn check_pattern(item: &Item, pattern: &str, span: Span, errors: &Errors) {
    let Some(parts) = crate::names::pattern_parts(pattern).filter(|parts| !parts.is_empty()) else {
        return errors
            .add(span, "write each part of the identity in braces, as in \"{region}/{name}\"");
    };
    for (place, (name, after)) in parts.iter().enumerate() {
        // A constant assertion looks for any other name among the flattened fields.
        let is_part = (item.position(name))
            .map_or(item.has_flattened(), |index| item.fields[index].words.identity.is_given());
        if !is_part && !item.words.identity.is_given() {
            errors.add(
                span,
                no_such_field(
                    name,
                    "identity field",
                    item.fields.iter().filter(|f| f.words.identity.is_given()),
                ),
            );
        } else if parts[..place].iter().any(|(earlier, _)| earlier == name) {
            errors.add(span, format!("`{name}` is named twice: remove one"));
        } else if after.is_empty() && place + 1 < parts.len() {
            errors.add(span, format!("nothing says where `{name}` ends: put a separator after it"));
        }
    }
}
