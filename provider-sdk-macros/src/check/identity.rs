//! The words about identity and import.

use proc_macro2::Span;

use super::words::no_such_field;
use crate::errors::Errors;
use crate::parse::{Item, Role, Word};

pub(super) fn check_identity(item: &Item, errors: &Errors) {
    let parts = || item.fields.iter().filter(|field| field.words.has("identity"));
    let is_own = item.words.has("identity");
    if item.role == Role::Identity && item.fields.is_empty() {
        errors.add(item.ident.span(), "an identity needs at least one field");
    }
    for word in parts().filter_map(|field| field.words.get("identity")).filter(|_| is_own) {
        errors.add(word.span, "the struct's `identity = ...` is the whole identity: remove this word, and write `replace` or `stable` if you mean that");
    }
    for word in item.words.iter().filter(|_| !is_own) {
        let is_about_identity =
            matches!(word.name, "import_id" | "identity_version" | "mutable_identity");
        if is_about_identity && parts().next().is_none() {
            errors.add(
                word.span,
                format!("`{}` needs an identity: mark a field `#[tf(identity)]`", word.name),
            );
        } else if let Some(pattern) = word.text().filter(|_| word.name == "import_id") {
            check_pattern(item, &pattern.value(), pattern.span(), errors);
        }
    }
    for pattern in item.words.all("import_id").filter_map(Word::text).filter(|_| is_own) {
        check_pattern(item, &pattern.value(), pattern.span(), errors);
    }
}

fn check_pattern(item: &Item, pattern: &str, span: Span, errors: &Errors) {
    let Some(parts) = crate::names::pattern_parts(pattern).filter(|parts| !parts.is_empty()) else {
        return errors
            .add(span, "write each part of the identity in braces, as in \"{region}/{name}\"");
    };
    for (place, (name, after)) in parts.iter().enumerate() {
        let is_part =
            item.position(name).is_some_and(|index| item.fields[index].words.has("identity"));
        if !is_part && !item.words.has("identity") {
            errors.add(
                span,
                no_such_field(
                    name,
                    "identity field",
                    item.fields.iter().filter(|f| f.words.has("identity")),
                ),
            );
        } else if parts[..place].iter().any(|(earlier, _)| earlier == name) {
            errors.add(span, format!("`{name}` is named twice: remove one"));
        } else if after.is_empty() && place + 1 < parts.len() {
            errors.add(span, format!("nothing says where `{name}` ends: put a separator after it"));
        }
    }
}
