//! The settings of `api`.

use std::collections::HashMap;

use crate::errors::Errors;
use crate::names::{CASES, closest};
use crate::parse::Setting::{self, *};
use crate::parse::{Body, Item, Mapping, Word};

/// Pairs of settings that contradict each other.
const EXCLUSIONS: [(Setting, Setting); 12] = [
    (Read, Place),
    (Write, Place),
    (Skip, Place),
    (Flatten, Place),
    (Flatten, Read),
    (Flatten, Write),
    (Flatten, Skip),
    (Flatten, AsString),
    (Whole, Always),
    (Whole, ChangesWith),
    (Always, ChangesWith),
    (Untagged, Tag),
];

pub(super) fn check_mapping(item: &Item, errors: &Errors) {
    let before = errors.count();
    let (on_type, on_field): (&[Setting], &[Setting]) = match item.body {
        Body::Struct => (
            &[RenameAll, Envelope, BodyEnvelope],
            &[Place, Read, Write, Skip, Flatten, AsString, Whole, Always, ChangesWith],
        ),
        Body::Alternatives(_) => {
            (&[RenameAll, RenameAllFields, Tag, Content, Untagged], &[Place, AsString])
        }
        Body::Strings | Body::Custom => (&[RenameAll], &[Place, Read, Write]),
    };
    check_settings(&item.words.api, on_type, errors);
    for field in &item.fields {
        let api = &field.words.api;
        check_settings(api, on_field, errors);
        if let Some((span, sibling)) = api.span_of(ChangesWith).zip(api.text(ChangesWith))
            && item.position(&sibling).is_none()
        {
            errors.add(span, format!("there is no field `{sibling}`: name one of this struct"));
        }
    }
    let is_mapped =
        item.words.api.is_given() || item.fields.iter().any(|field| field.words.api.is_given());
    if is_mapped && errors.count() == before {
        check_distinct_places(item, errors);
    }
}

fn check_settings(word: &Word<Mapping>, allowed: &[Setting], errors: &Errors) {
    let mut seen = Vec::new();
    for (name, text) in word.settings() {
        let Some(setting) = allowed.iter().copied().find(|setting| name == setting.name()) else {
            errors.add(name.span(), unknown(&name.to_string(), allowed));
            continue;
        };
        let problem = match text {
            _ if seen.contains(&setting) => Some(format!("`{name}` is given twice: remove one")),
            Some(_) if setting.is_flag() => Some(format!("write `{name}`, without a value")),
            None if !setting.is_flag() => Some(format!("write `{name} = \"...\"`")),
            Some(text) => text_problem(setting, &text.value()),
            None => None,
        };
        if let Some(problem) = problem {
            errors.add(name.span(), problem);
        }
        seen.push(setting);
    }
    for (first, second) in EXCLUSIONS {
        if let Some(span) = word.span_of(first)
            && seen.contains(&first)
            && seen.contains(&second)
        {
            let [first, second] = [first, second].map(spelling);
            errors.add(span, format!("`{first}` and `{second}` exclude each other: keep one"));
        }
    }
    if let Some(span) = word.span_of(Content).filter(|_| seen.contains(&Content) && !word.has(Tag))
    {
        errors.add(span, "`content` needs `tag`: add the key that names the variant");
    }
}

fn spelling(setting: Setting) -> &'static str {
    if setting == Place { "api = \"...\"" } else { setting.name() }
}

fn unknown(name: &str, allowed: &[Setting]) -> String {
    if let Some(guess) = closest(name, allowed.iter().map(|setting| setting.name())) {
        return format!("`api` has no `{name}`: did you mean `{guess}`?");
    }
    let name = if name == Place.name() { spelling(Place) } else { name };
    let allowed: Vec<_> = allowed.iter().copied().map(spelling).collect();
    format!("`{name}` has no meaning here: use one of {}", allowed.join(", "))
}

fn text_problem(setting: Setting, text: &str) -> Option<String> {
    if matches!(setting, RenameAll | RenameAllFields) {
        return (!CASES.contains(&text))
            .then(|| format!("unknown case: use one of {}", CASES.join(", ")));
    }
    let has_empty_key = text.replace("\\.", "_").split('.').any(str::is_empty);
    has_empty_key.then(|| {
        "a place is keys with one dot between them, such as \"config.url\"; write `\\.` for a dot \
         in a key"
            .to_owned()
    })
}

/// One field would overwrite the other in a request, and one variant hide the other in an answer.
fn check_distinct_places(item: &Item, errors: &Errors) {
    let mut owners = HashMap::new();
    for field in item.fields.iter().filter(|field| !field.words.is_computed_only()) {
        let Some(place) = item.api_place(field, Write) else { continue };
        if place.is_empty() || field.words.flatten.is_given() {
            continue;
        }
        if let Some(first) = owners.insert(place.clone(), &field.ident) {
            let problem = format!("`{first}` is sent as `{place}` too: give each its own `api`");
            errors.add(field.ident.span(), problem);
        }
    }
}
