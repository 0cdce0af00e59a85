//! A field's words against each other, and against the fields that they name.

use syn::ext::IdentExt;

use crate::errors::Errors;
use crate::names::closest;
use crate::parse::{Field, Item, Word};

/// A word, those that cannot stand beside it, and what to do about that.
const EXCLUSIONS: &[(&str, &[&str], &str)] = &[
    (
        "default",
        &["computed", "default_with"],
        "a field has one source for an omitted value, so keep one of them",
    ),
    (
        "default_with",
        &["computed"],
        "a field has one source for an omitted value, so keep one of them",
    ),
    (
        "optional",
        &["default", "default_with"],
        "a default makes the field optional already, so remove `optional`",
    ),
    (
        "replace_if",
        &["replace", "identity"],
        "every change replaces the object already, so keep one of them",
    ),
    (
        "stable",
        &["depends_on"],
        "the value either never changes or follows those fields, so keep one of them",
    ),
    ("exact_name", &["rename"], "a field has one name, so keep one of them"),
    ("sensitive", &["identity"], "an identity is shown in plans, so remove `sensitive`"),
    (
        "key",
        &["computed"],
        "elements are paired before the server computes anything, so choose a field that the user sets",
    ),
    ("env", &["computed"], "a provider computes nothing, so remove `computed`"),
    (
        "default_with",
        &["identity"],
        "an import has no configuration to derive it from, so use `default` or an `Option`",
    ),
    (
        "block",
        &["computed", "optional", "default", "default_with", "object_type", "identity", "env"],
        "a block is exactly what the user wrote, so remove one of them; `Option` or a collection makes a block optional",
    ),
];

/// A word, and the one that it needs.
const REQUIREMENTS: &[(&str, &str)] = &[
    ("stable", "computed"),
    ("keep_flags", "computed"),
    ("depends_on", "computed"),
    ("min_items", "block"),
    ("max_items", "block"),
];

/// The words that are about what the user writes.
const ABOUT_CONFIGURATION: &[&str] = &[
    "replace",
    "replace_if",
    "validate",
    "each",
    "keys",
    "conflicts_with",
    "requires",
    "prefer_write_only",
    "at_least_sum_of",
    "at_most_sum_of",
    "equals_sum_of",
    "equals_product_of",
];

pub(super) fn check_words(item: &Item, index: usize, errors: &Errors) {
    let field = &item.fields[index];
    let words = &field.words;
    let may_change = |other: &str| other == "identity" && item.words.has("mutable_identity");
    for word in words.iter() {
        let name = word.name;
        let exclusion = EXCLUSIONS.iter().filter(|(first, ..)| *first == name).find_map(
            |(_, others, advice)| {
                let excludes = |other: &&&str| {
                    words.has(other) && !(name == "replace_if" && may_change(other))
                };
                Some((others.iter().find(excludes)?, advice))
            },
        );
        let missing =
            REQUIREMENTS.iter().find(|(first, needed)| *first == name && !words.has(needed));
        let problem = if words.has("flatten") && name != "flatten" {
            format!(
                "a flattened struct is no attribute, so `{name}` has no meaning on it: move it to the fields inside"
            )
        } else if let Some((other, advice)) = exclusion {
            format!("`{name}` and `{other}` exclude each other: {advice}")
        } else if let Some((_, needed)) = missing.filter(|_| !field.is_faulty) {
            format!("`{name}` needs `{needed}`: add that, or remove `{name}`")
        } else if field.is_computed_only()
            && ABOUT_CONFIGURATION.contains(&name)
            && !field.is_faulty
        {
            format!(
                "`{name}` is about what the user sets, but this field is only `computed`: add `optional`, or remove `{name}`"
            )
        } else if name == "max_items"
            && words.count(name) < Some(words.count("min_items").unwrap_or(0).max(1))
        {
            "`max_items` must be at least 1, and at least `min_items`".into()
        } else if name == "variadic" && index + 1 < item.fields.len() {
            "only the last parameter can be `variadic`: move it there".into()
        } else if name == "env"
            && word.text().is_some_and(|v| v.value().is_empty() || v.value().contains(['=', '\0']))
        {
            "`env` needs the name of a variable, such as \"API_TOKEN\"".into()
        } else {
            check_siblings(item, word, Some(index), errors);
            continue;
        };
        errors.add(word.span, problem);
    }
}

pub(super) fn no_such_field<'a>(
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

pub(super) fn check_siblings(item: &Item, word: &Word, own: Option<usize>, errors: &Errors) {
    for (place, ident) in word.names().iter().enumerate() {
        let name = ident.unraw().to_string();
        let problem = match item.position(&name).map(|index| (index, &item.fields[index])) {
            None => no_such_field(&name, "field", item.fields.iter()),
            Some((index, _)) if Some(index) == own => {
                format!("`{}` cannot name its own field: name another", word.name)
            }
            Some(_) if word.names()[..place].contains(ident) => {
                format!("`{name}` is named twice: remove one")
            }
            Some((_, field)) if field.words.has("flatten") => {
                format!("`{name}` is flattened, so it is no attribute: put this rule in its struct")
            }
            Some((_, field)) if field.is_computed_only() && word.name != "depends_on" => {
                format!(
                    "the user cannot set `{name}`, which is only `computed`: add `optional` to it, or name another field"
                )
            }
            Some(_) => continue,
        };
        errors.add(ident.span(), problem);
    }
}
