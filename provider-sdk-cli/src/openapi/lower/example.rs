//! Values for the examples, in Terraform's language. Each keeps its schema's rules.

use provider_sdk_testing::quote;
use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::Value;

use super::types::custom;
use crate::openapi::naming;
use crate::openapi::read::{Kind, Schema};

/// The most elements that an example gives a collection.
pub const MOST_ELEMENTS: u64 = 16;

/// How often a pattern's repetitions are tried.
const REPEATS: [u32; 12] = [1, 0, 2, 3, 4, 6, 8, 16, 32, 64, 256, 4096];
const LONGEST_MATCH: usize = 8192;

/// The arguments of one resource.
pub struct Example {
    pub arguments: Vec<(String, String)>,
    /// The path of the create, and the fields that fill it.
    pub create_path: String,
    pub create_fields: Vec<String>,
    /// The fields that fill the path of one object.
    pub path_fields: Vec<String>,
    /// Whether the object is gone after a destroy.
    pub is_deleted: bool,
}

/// Lines of `name = value`, indented and aligned as `terraform fmt` does.
pub fn arguments(arguments: &[(String, String)]) -> String {
    let is_one_line = |value: &String| !value.contains('\n');
    let mut text = String::new();
    for group in arguments.chunk_by(|a, b| is_one_line(&a.1) && is_one_line(&b.1)) {
        let width = group.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
        for (name, value) in group {
            text += &format!("  {name:width$} = {}\n", value.replace('\n', "\n  "));
        }
    }
    text
}

pub fn object(members: &[(String, String)]) -> String {
    // A bare `for` would start an expression.
    let key = |name: &String| if name == "for" { quote(name) } else { name.clone() };
    let members: Vec<_> = members.iter().map(|(name, value)| (key(name), value.clone())).collect();
    if members.is_empty() { "{}".into() } else { format!("{{\n{}}}", arguments(&members)) }
}

/// A value for the scalar called `name`. A pattern that no value can be found for is dropped, since
/// it is likely to be wrong.
pub fn scalar(schema: &mut Schema, name: &str) -> String {
    let mut found = values(schema, name).next();
    if found.is_none() {
        schema.rules.ignore_pattern();
        found = values(schema, name).next();
    }
    found.map_or("0".into(), |value| expression(&value))
}

/// `count` different values, if the schema is a scalar's and admits that many.
pub fn distinct(schema: &Schema, count: usize) -> Option<Vec<String>> {
    let mut found = Vec::new();
    for value in values(schema, "").map(|value| expression(&value)) {
        if !found.contains(&value) && found.len() < count && custom(&schema.format).is_none() {
            found.push(value);
        }
    }
    (found.len() == count).then_some(found)
}

fn expression(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), quote)
}

/// The values to try, the most telling first.
fn values(schema: &Schema, name: &str) -> impl Iterator<Item = Value> {
    let rules = &schema.rules;
    let regex = rules.regex().filter(|_| matches!(schema.kind, Kind::String));
    // The description's own example could point an API at a real host.
    let is_harmless =
        |value: &&Value| !value.as_str().is_some_and(|it| it.contains("://") || it.contains('@'));
    let is_secret = naming::is_secret(name) || schema.format == "password";
    let stated = schema.example.into_iter().chain(schema.default).filter(is_harmless);
    let mut candidates: Vec<Value> = stated.filter(|_| !is_secret).cloned().collect();
    candidates.extend(rules.allowed.iter().cloned());
    match schema.kind {
        Kind::Bool => candidates.extend([true, false].map(Value::from)),
        Kind::Integer | Kind::Number => {
            let (low, high) = rules.whole_range();
            let start = low.unwrap_or(1).max(1).min(high.map_or(i64::MAX, |high| high - 15));
            candidates.push(1.into());
            candidates
                .extend((0..16).map(|step| Value::from(start.max(low.unwrap_or(start)) + step)));
            let middle = rules.minimum.zip(rules.maximum).map(|(a, b)| a.value.midpoint(b.value));
            let rounded = middle.map(|middle| (middle * 100.0).round() / 100.0);
            candidates.extend(rounded.into_iter().chain(middle).map(Value::from));
        }
        _ => {
            let word = match naming::last_word(name).as_str() {
                last if last == "email" || schema.format == "email" => "user@example.invalid",
                "url" | "uri" => "https://example.invalid/path",
                _ if schema.format == "date" => "2040-01-01",
                _ => custom(&schema.format).map_or("example", |(_, sample)| sample),
            };
            let most = rules.most_length.map_or(usize::MAX, |most| most as usize);
            let least = rules.least_length.unwrap_or_default() as usize;
            let fitted =
                |text: String| format!("{text:x<least$}").chars().take(most).collect::<String>();
            candidates.push(fitted(word.to_owned()).into());
            let hir = regex.as_ref().and_then(|regex| regex_syntax::parse(regex.as_str()).ok());
            for (hir, repeats) in hir.iter().flat_map(|hir| REPEATS.map(|repeats| (hir, repeats))) {
                let mut text = String::new();
                write_match(hir, repeats, &mut text);
                candidates.extend([text.clone(), fitted(text)].map(Value::from));
            }
            candidates.extend(('a'..='p').map(|letter| Value::from(fitted(letter.to_string()))));
        }
    }
    let converted = candidates.into_iter().filter_map(|value| schema.kind.convert(&value));
    converted.filter(move |value| rules.admit(value, regex.as_ref()))
}

/// Appends a text that `hir` matches, in which each repetition is as near to `repeats` as it may be.
fn write_match(hir: &Hir, repeats: u32, text: &mut String) {
    match hir.kind() {
        HirKind::Literal(literal) => *text += &String::from_utf8_lossy(&literal.0),
        HirKind::Class(Class::Unicode(class)) => {
            let has =
                |c: &char| class.iter().any(|range| (range.start()..=range.end()).contains(c));
            let first = class.iter().next().map(|range| range.start());
            text.extend(['a', '1', 'A'].into_iter().chain('!'..='~').find(has).or(first));
        }
        HirKind::Repetition(repetition) => {
            let count = repeats.min(repetition.max.unwrap_or(u32::MAX)).max(repetition.min);
            let mut once = String::new();
            write_match(&repetition.sub, repeats, &mut once);
            *text += &once.repeat((count as usize).min(LONGEST_MATCH / once.len().max(1)));
        }
        HirKind::Capture(capture) => write_match(&capture.sub, repeats, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| write_match(part, repeats, text)),
        HirKind::Alternation(choices) => {
            let fullest = choices.iter().find(|it| it.properties().minimum_len() > Some(0));
            write_match(fullest.unwrap_or(&choices[0]), repeats, text);
        }
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::write_match;

    #[test]
    fn a_pattern_gives_a_text_that_matches_it() {
        for (pattern, expected) in [
            (r"^#[0-9A-F]{6}$", "#111111"),
            (r"^(|[a-z]+)(\.\w+)*$", "aa.aa.aa"),
            (r"^v\d+-(x|y)?$", "v11-x"),
        ] {
            let mut text = String::new();
            write_match(&regex_syntax::parse(pattern).unwrap(), 2, &mut text);
            assert_eq!(text, expected);
        }
    }
}
