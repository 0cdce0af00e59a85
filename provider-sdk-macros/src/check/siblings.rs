//! The fields that a word names.

use syn::Ident;
use syn::ext::IdentExt;

use crate::errors::Errors;
use crate::names::closest;
use crate::parse::{Field, Item, Word};

pub(crate) fn no_such_field<'a>(
    name: &str,
    kind: &str,
    fields: impl Iterator<Item = &'a Field>,
) -> String {
    let names: Vec<String> = fields.map(|field| field.ident.unraw().to_string()).collect();
    match closest(name, names.iter().map(String::as_str)) {
        Some(guess) => format!("there is no {kind} `{name}`: did you mean `{guess}`?"),
        None => format!("there is no {kind} `{name}`: use one of {}", names.join(", ")),
    }
}

/// What a word may name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nameable {
    AnyField,
    SetByUser,
}

/// `own` is the position of the field that has the word, if a field has it.
pub(super) fn check_siblings(
    item: &Item,
    word: &Word<Vec<Ident>>,
    own: Option<usize>,
    nameable: Nameable,
    errors: &Errors,
) {
    for names in word.values() {
        for (place, ident) in names.iter().enumerate() {
            let name = ident.unraw().to_string();
            let problem = match item.position(&name).map(|index| (index, &item.fields[index])) {
                // A constant assertion looks for it among the flattened fields.
                None if item.has_flattened() => continue,
                None => no_such_field(&name, "field", item.fields.iter()),
                Some((index, _)) if Some(index) == own => {
                    format!("`{}` cannot name its own field: name another", word.name)
                }
                Some(_) if names[..place].contains(ident) => {
                    format!("`{name}` is named twice: remove one")
                }
                Some((_, Field { words, .. }))
                    if words.flatten.is_given()
                        && (nameable == Nameable::SetByUser || words.computed.is_given()) =>
                {
                    format!("`{name}` is flattened, so it is no attribute: name a field inside it")
                }
                Some((_, field))
                    if field.words.is_computed_only() && nameable == Nameable::SetByUser =>
                {
                    format!(
                        "the user cannot set `{name}`, which is only `computed`: add `optional` to it, or name another field"
                    )
                }
                Some(_) => continue,
            };
            errors.add(ident.span(), problem);
        }
    }
}
