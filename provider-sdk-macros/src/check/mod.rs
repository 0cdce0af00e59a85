//! The rules that words alone can break.

mod identity;
mod timeouts;
mod words;

use self::identity::check_identity;
use self::timeouts::check_timeouts;
use self::words::{check_siblings, check_words};
use crate::errors::Errors;
use crate::names::CASES;
use crate::parse::{Body, Field, Item, Role};

pub(crate) fn item(item: &mut Item, errors: &Errors) {
    for index in 0..item.fields.len() {
        let before = errors.count();
        check_name(item, index, errors);
        match item.body {
            Body::Strings => check_string_variant(&item.fields[index], errors),
            _ => check_words(item, index, errors),
        }
        item.fields[index].is_faulty |= errors.count() > before;
    }
    if let Body::Alternatives(stand_ins) = &mut item.body {
        stand_ins.iter_mut().flatten().for_each(|stand_in| self::item(stand_in, errors));
    }
    check_type_words(item, errors);
    check_docs(item, errors);
    check_identity(item, errors);
    let before = errors.count();
    check_timeouts(item, errors);
    if errors.count() > before {
        item.words.remove("timeouts");
    }
}

fn check_docs(item: &Item, errors: &Errors) {
    let all = item.fields.iter().map(|field| &field.words).chain([&item.words]);
    for kind in all.filter_map(|words| words.text("docs")) {
        if !["plain", "markdown"].contains(&kind.value().as_str()) {
            errors.add(kind.span(), "a description is \"plain\" or \"markdown\": use one of them");
        }
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'))
}

fn check_name(item: &Item, index: usize, errors: &Errors) {
    let field = &item.fields[index];
    let name = field.name.as_str();
    let span = field.words.text("rename").map_or(field.ident.span(), |name| name.span());
    let is_meta = ["count", "depends_on", "for_each", "lifecycle"].contains(&name)
        || field.words.has("block") && ["locals", "_"].contains(&name);
    let is_reserved = match item.role {
        Role::Object | Role::Function | Role::CustomType => false,
        Role::Provider => is_meta || ["alias", "source", "version"].contains(&name),
        _ => is_meta || ["connection", "provider", "provisioner"].contains(&name),
    };
    let is_taken =
        item.fields[..index].iter().any(|other| other.name == name && !other.words.has("flatten"));
    let problem = match name {
        _ if field.words.has("flatten") => return,
        _ if is_taken => format!("the name `{name}` is used twice"),
        _ if matches!(item.body, Body::Strings) => return,
        _ if field.words.has("exact_name") && !name.is_empty() => return,
        _ if !is_identifier(name) => format!(
            "`{name}` is no attribute name: it may have only a-z, 0-9 and `_`, and no digit first"
        ),
        _ if is_reserved => format!("Terraform reserves the name `{name}` here"),
        "timeouts" if item.words.has("timeouts") => {
            "the struct's `timeouts(...)` adds a block of this name".into()
        }
        _ => return,
    };
    errors.add(span, format!("{problem}; choose another with `#[tf(rename = \"...\")]`"));
}

fn check_string_variant(variant: &Field, errors: &Errors) {
    for word in variant.words.iter().filter(|word| word.name != "rename") {
        errors.add(
            word.span,
            format!(
                "this variant is just a string, so `{}` has no meaning on it: move it to the field",
                word.name
            ),
        );
    }
}

fn check_type_words(item: &Item, errors: &Errors) {
    let is_enum = matches!(item.body, Body::Strings | Body::Alternatives(_));
    for word in item.words.iter() {
        let text = word.text().map(|text| text.value()).unwrap_or_default();
        let is_provider_name =
            !text.is_empty() && text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'));
        let problem = match word.name {
            "name" if item.role == Role::Provider && !is_provider_name => {
                "a provider's name may have only a-z, 0-9 and `-`".into()
            }
            "name" if item.role == Role::Function && !is_identifier(&text) => {
                "a function's name may have only a-z, 0-9 and `_`, and no digit first".into()
            }
            "name" if item.role != Role::Provider && !is_identifier(&format!("_{text}")) => {
                "a type's name may have only a-z, 0-9 and `_`".into()
            }
            "exact_name" if item.words.has("name") => {
                "`exact_name` and `name` exclude each other: keep one of them".into()
            }
            "rename_all" if !is_enum => {
                "`rename_all` is for the variants of an enum: use `rename` on single fields".into()
            }
            "rename_all" if !CASES.contains(&text.as_str()) => {
                format!("unknown case: use one of {}", CASES.join(", "))
            }
            "crate" | "sensitive" | "rename_all" => continue,
            "deprecated" if !matches!(item.body, Body::Strings) => continue,
            name if is_enum => format!(
                "`{name}` has no meaning on an enum: move it to the field or the struct that holds it"
            ),
            name if word.names().len() == 1 => format!("`{name}` needs at least two fields"),
            _ => {
                check_siblings(item, word, None, errors);
                continue;
            }
        };
        errors.add(word.text().map_or(word.span, |text| text.span()), problem);
    }
}
