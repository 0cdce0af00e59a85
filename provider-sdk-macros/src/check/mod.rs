//! The rules that words alone can break.

mod identity;
mod mapping;
mod names;
mod shared;
mod siblings;
mod timeouts;
mod type_words;
mod words;

use self::identity::check_identity;
use self::mapping::check_mapping;
use self::names::check_name;
use self::shared::share_words;
pub(crate) use self::siblings::no_such_field;
use self::siblings::{Nameable, check_siblings};
use self::timeouts::check_timeouts;
use self::type_words::check_type_words;
use crate::errors::Errors;
use crate::parse::{Body, Field, Item};

pub(crate) fn item(item: &mut Item, errors: &Errors) {
    share_words(item, errors);
    for index in 0..item.fields.len() {
        let before = errors.count();
        check_name(item, index, errors);
        match item.body {
            Body::Strings => check_string_variant(&item.fields[index], errors),
            _ => check_field_words(item, index, errors),
        }
        item.fields[index].is_faulty |= errors.count() > before;
    }
    if let Body::Alternatives(stand_ins) = &mut item.body {
        stand_ins.iter_mut().flatten().for_each(|stand_in| self::item(stand_in, errors));
    }
    check_type_words(item, errors);
    check_docs(item, errors);
    check_mapping(item, errors);
    check_identity(item, errors);
    let before = errors.count();
    check_timeouts(item, errors);
    if errors.count() > before {
        item.words.timeouts.uses.clear();
    }
}

fn check_field_words(item: &Item, index: usize, errors: &Errors) {
    let field = &item.fields[index];
    let words = &field.words;
    for (span, problem) in words::problems(words, &item.words, field.is_faulty) {
        errors.add(span, problem);
    }
    if index + 1 < item.fields.len() {
        errors.add_at(&words.variadic, "only the last parameter can be `variadic`: move it there");
    }
    check_siblings(item, &words.depends_on, Some(index), Nameable::AnyField, errors);
    for (relation, _) in words.relations() {
        check_siblings(item, relation, Some(index), Nameable::SetByUser, errors);
    }
}

fn check_docs(item: &Item, errors: &Errors) {
    let all = item.fields.iter().map(|field| &field.words.docs).chain([&item.words.docs]);
    for kind in all.filter_map(|docs| docs.value()) {
        if !["plain", "markdown"].contains(&kind.value().as_str()) {
            errors.add(kind.span(), "a description is \"plain\" or \"markdown\": use one of them");
        }
    }
}

fn check_string_variant(variant: &Field, errors: &Errors) {
    let words = &variant.words;
    for word in words.given().filter(|word| !word.is_among(&[&words.rename, &words.api])) {
        errors.add_at(
            word,
            format!(
                "this variant is just a string, so `{}` has no meaning on it: move it to the field",
                word.name()
            ),
        );
    }
}
