//! The words on a struct, an enum or a function.

use super::names::is_identifier;
use super::siblings::{Nameable, check_siblings};
use crate::errors::Errors;
use crate::names::CASES;
use crate::parse::{AnyWord, Body, Item, Role};

pub(super) fn check_type_words(item: &Item, errors: &Errors) {
    if matches!(item.body, Body::Strings | Body::Alternatives(_)) {
        return check_enum_words(item, errors);
    }
    let words = &item.words;
    if let Some(name) = words.name.value() {
        if let Some(problem) = name_problem(&name.value(), item.role) {
            errors.add(name.span(), problem);
        }
        if let Some(exact) = words.exact_name.value() {
            errors
                .add(exact.span(), "`exact_name` and `name` exclude each other: keep one of them");
        }
    }
    if let Some(case) = words.rename_all.value() {
        let problem = "`rename_all` is for the variants of an enum: use `rename` on single fields";
        errors.add(case.span(), problem);
    }
    for (group, _) in words.groups() {
        for given in group.uses.iter().filter(|given| given.value.len() == 1) {
            errors.add(given.span, format!("`{}` needs at least two fields", group.name));
        }
        check_siblings(item, group, None, Nameable::SetByUser, errors);
    }
}

fn name_problem(name: &str, role: Role) -> Option<&'static str> {
    match role {
        Role::Provider => {
            let is_allowed = |c| matches!(c, 'a'..='z' | '0'..='9' | '-');
            (name.is_empty() || !name.chars().all(is_allowed))
                .then_some("a provider's name may have only a-z, 0-9 and `-`")
        }
        Role::Function => (!is_identifier(name))
            .then_some("a function's name may have only a-z, 0-9 and `_`, and no digit first"),
        _ => (!is_identifier(&format!("_{name}")))
            .then_some("a type's name may have only a-z, 0-9 and `_`"),
    }
}

fn check_enum_words(item: &Item, errors: &Errors) {
    let words = &item.words;
    if let Some(case) = words.rename_all.value()
        && !CASES.contains(&case.value().as_str())
    {
        errors.add(case.span(), format!("unknown case: use one of {}", CASES.join(", ")));
    }
    let mut allowed: Vec<&dyn AnyWord> =
        vec![&words.crate_, &words.sensitive, &words.rename_all, &words.api];
    if !matches!(item.body, Body::Strings) {
        allowed.push(&words.deprecated);
    }
    for word in words.given().filter(|word| !word.is_among(&allowed)) {
        errors.add_at(
            word,
            format!(
                "`{}` has no meaning on an enum: move it to the field or the struct that holds it",
                word.name()
            ),
        );
    }
}
