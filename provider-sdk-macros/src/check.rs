//! The rules that words alone can break.

use proc_macro2::Span;
use syn::ext::IdentExt;

use crate::errors::Errors;
use crate::names::{CASES, closest};
use crate::parse::{Body, Field, Item, Role, Word};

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

fn check_words(item: &Item, index: usize, errors: &Errors) {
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

fn no_such_field<'a>(name: &str, kind: &str, fields: impl Iterator<Item = &'a Field>) -> String {
    let names: Vec<String> = fields.map(|field| field.ident.unraw().to_string()).collect();
    match closest(name, names.iter().map(String::as_str)) {
        Some(guess) => format!("there is no {kind} `{name}`: did you mean `{guess}`?"),
        None => format!("there is no {kind} `{name}`: use one of {}", names.join(", ")),
    }
}

fn check_siblings(item: &Item, word: &Word, own: Option<usize>, errors: &Errors) {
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

fn check_identity(item: &Item, errors: &Errors) {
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

fn check_timeouts(item: &Item, errors: &Errors) {
    let allowed: &[&str] = match item.role {
        Role::Resource => &["create", "read", "update", "delete"],
        Role::DataSource => &["read"],
        Role::Ephemeral => &["open"],
        Role::Action => &["invoke"],
        _ => &["list"],
    };
    let operations = item.words.timeouts();
    for (place, (operation, default)) in operations.iter().enumerate() {
        if (operation == "attribute" || operation == "undescribed") && default.is_none() {
            continue;
        }
        if !allowed.iter().any(|allowed| operation == allowed) {
            errors.add(
                operation.span(),
                format!("there is no operation `{operation}` here: use {}", allowed.join(", ")),
            );
        } else if operations[..place].iter().any(|(earlier, _)| earlier == operation) {
            errors.add(operation.span(), format!("`{operation}` is given twice: remove one"));
        } else if let Some(default) =
            default.as_ref().filter(|default| !is_duration(&default.value()))
        {
            errors.add(
                default.span(),
                "write a duration such as \"30s\" or \"2h45m\", in h, m, s or ms",
            );
        }
    }
}

fn is_duration(text: &str) -> bool {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    text.starts_with(is_numeric)
        && !text.ends_with(is_numeric)
        && text.split(is_numeric).all(|unit| ["", "h", "m", "s", "ms"].contains(&unit))
        && text
            .split(char::is_alphabetic)
            .all(|number| number.is_empty() || number.parse::<f64>().is_ok())
}
