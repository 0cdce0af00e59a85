//! The words that a struct gives to all its fields, with `fields(...)`.

use syn::Ident;

use super::words::problems;
use crate::errors::Errors;
use crate::parse::{AnyWord, Body, FieldWords, Item, TypeWords, is_field_word};

/// Gives each field those of the struct's words that fit it.
pub(super) fn share_words(item: &mut Item, errors: &Errors) {
    let shared = shared_words(item, errors);
    for field in &mut item.fields {
        let excepted: Vec<Ident> = field.words.except.values().flatten().cloned().collect();
        for name in excepted.iter().filter(|name| !shared.contains(name)) {
            let message = format!(
                "the struct's `fields(...)` does not give `{name}`: remove it from `except`"
            );
            errors.add(name.span(), message);
        }
        let own = field.words.clone();
        for name in shared.iter().filter(|name| !excepted.contains(name)) {
            let is_about_who_sets = name == own.optional.name || name == own.computed.name;
            if !(is_about_who_sets && says_who_sets(&own)) {
                give_if_it_fits(name, &mut field.words, &item.words);
            }
        }
    }
}

/// The names in `fields(...)` that may stand there, in the order of [`FieldWords::shareable`].
fn shared_words(item: &Item, errors: &Errors) -> Vec<Ident> {
    if !matches!(item.body, Body::Struct) {
        return Vec::new();
    }
    let mut words = FieldWords::default();
    let allowed = words.shareable().into_iter().filter(|word| is_field_word(*word, item.role));
    let allowed: Vec<&str> = allowed.map(|word| word.name).collect();
    let names = || item.words.fields.values().flatten();
    for name in names().filter(|name| !allowed.iter().any(|word| name == word)) {
        let message =
            format!("`{name}` cannot be given to all fields here: use {}", allowed.join(", "));
        errors.add(name.span(), message);
    }
    let shared: Vec<Ident> =
        allowed.iter().filter_map(|word| names().find(|name| name == word)).cloned().collect();
    let mut together = FieldWords::default();
    shared.iter().for_each(|name| give(name, &mut together));
    // A word that needs another may find it on some of the fields.
    for (span, problem) in problems(&together, &item.words, true) {
        errors.add(span, problem);
    }
    shared
}

/// Whether a field's own words say if the user or the server sets it.
fn says_who_sets(w: &FieldWords) -> bool {
    let words: [&dyn AnyWord; 10] = [
        &w.flatten,
        &w.optional,
        &w.computed,
        &w.default,
        &w.default_with,
        &w.default_from,
        &w.env,
        &w.block,
        &w.identity,
        &w.key,
    ];
    words.iter().any(|word| word.is_given())
}

/// For example, `replace` passes over a field that is only `computed`.
fn give_if_it_fits(name: &Ident, words: &mut FieldWords, on_type: &TypeWords) {
    let mut with_word = words.clone();
    give(name, &mut with_word);
    let count = |words| problems(words, on_type, false).len();
    if count(&with_word) <= count(words) {
        *words = with_word;
    }
}

fn give(name: &Ident, words: &mut FieldWords) {
    for word in words.shareable() {
        if name == word.name && !word.is_given() {
            word.give(name.span());
        }
    }
}
