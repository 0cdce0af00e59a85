//! The `%{name}` in a recording: filling them into an answer, and learning them from a request.
//!
//! | Placeholder | Stands for |
//! |---|---|
//! | `%{endpoint}`, `%{origin}` | where the client's API is |
//! | `%{name:LABEL}` | a `unique_name` |
//! | `%{ACME_TOKEN}` | a value that the test has hidden under that name |
//! | `%{secret-1}`, `%{secret-url-2}`, .. | any other secret |
//! | `%{percent}` | the `%` of a `%{` that was really there |
//!
//! A JSON number becomes a string that ends in `:number}`.

use std::collections::BTreeMap;

use provider_sdk::api::Document;

use super::message::Place;
use super::tape::{Body, Edit, Exchange};

pub(super) const PERCENT: &str = "percent";
pub(super) const SECRET: &str = "secret-";
pub(super) const NUMBER_SUFFIX: &str = ":number";

/// What placeholders stand for, by name.
#[derive(Clone, Default)]
pub(super) struct Bindings(pub(super) BTreeMap<String, String>);

/// Splits a text at its first placeholder: what comes before, the name, and what comes after.
fn split(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("%{")?;
    let (name, after) = rest.split_once('}')?;
    Some((before, name, after))
}

/// The name in a string that stands for a JSON number.
fn number_name(text: &str) -> Option<&str> {
    let ("", name, "") = split(text)? else { return None };
    name.strip_suffix(NUMBER_SUFFIX)
}

/// The name for the `number`th secret. It says what the stand-in must look like to be parsed.
pub(super) fn secret_name(secret: &str, number: usize) -> String {
    let is_uuid = secret.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    let kind = if secret.parse::<provider_sdk::Number>().is_ok() {
        "number-"
    } else if secret.contains("://") {
        "url-"
    } else if is_uuid {
        "uuid-"
    } else {
        ""
    };
    format!("{SECRET}{kind}{number}")
}

/// What a replay answers for a secret that no request has revealed.
fn stand_in(name: &str) -> String {
    match name.strip_prefix(SECRET).and_then(|rest| rest.split_once('-')) {
        Some(("number", number)) => number.to_owned(),
        Some(("url", number)) => format!("https://secret-{number}.invalid/"),
        Some(("uuid", number)) => format!("00000000-0000-4000-8000-{number:0>12}"),
        _ => format!("replayed-{name}"),
    }
}

impl Bindings {
    pub(super) fn new(
        place: &Place,
        names: &BTreeMap<String, String>,
        variables: &BTreeMap<String, String>,
    ) -> Self {
        let mut all = variables.clone();
        all.extend(names.iter().map(|(label, name)| (format!("name:{label}"), name.clone())));
        all.insert("endpoint".to_owned(), place.endpoint.clone());
        all.insert("origin".to_owned(), place.origin.clone());
        Self(all)
    }

    fn get(&self, name: &str) -> Option<&str> {
        if name == PERCENT { Some("%") } else { self.0.get(name).map(String::as_str) }
    }

    /// These bindings with those that make the `recorded` request the `live` one, if any do.
    pub(super) fn matching(&self, recorded: &Exchange, live: &Exchange) -> Option<Self> {
        let mut found = self.clone();
        let is_match = found.match_text(&recorded.request, &live.request)
            && match (&recorded.sent, &live.sent) {
                (Some(Body::Json(recorded)), Some(Body::Json(live))) => {
                    found.match_json(recorded, live)
                }
                (Some(Body::Text(recorded)), Some(Body::Text(live))) => {
                    found.match_text(recorded, live)
                }
                (recorded, live) => recorded == live,
            };
        is_match.then_some(found)
    }

    fn match_json(&mut self, recorded: &Document, live: &Document) -> bool {
        match (recorded, live) {
            (Document::String(recorded), Document::String(live)) => self.match_text(recorded, live),
            (Document::String(recorded), Document::Number(live)) => number_name(recorded)
                .is_some_and(|name| self.match_text(&format!("%{{{name}}}"), &live.to_string())),
            (Document::Array(recorded), Document::Array(live)) => {
                recorded.len() == live.len()
                    && recorded.iter().zip(live).all(|(a, b)| self.match_json(a, b))
            }
            (Document::Object(recorded), Document::Object(live)) => {
                recorded.len() == live.len()
                    && recorded.iter().all(|(key, item)| self.match_member(key, item, live))
            }
            _ => recorded == live,
        }
    }

    fn match_member(
        &mut self,
        key: &str,
        item: &Document,
        live: &BTreeMap<String, Document>,
    ) -> bool {
        if split(key).is_none() {
            return live.get(key).is_some_and(|live| self.match_json(item, live));
        }
        live.iter().any(|(live_key, live)| {
            self.attempt(|trial| trial.match_text(key, live_key) && trial.match_json(item, live))
        })
    }

    fn match_text(&mut self, recorded: &str, live: &str) -> bool {
        let Some((before, name, after)) = split(recorded) else { return recorded == live };
        let Some(live) = live.strip_prefix(before) else { return false };
        if let Some(value) = self.get(name) {
            return live.strip_prefix(value).is_some_and(|live| self.match_text(after, live));
        }
        // The secret ends at one of the places where the text after it starts.
        let following = split(after).map_or(after, |(text, ..)| text);
        let mut ends = (1..=live.len()).filter(|end| match live.get(*end..) {
            Some(rest) if after.is_empty() => rest.is_empty(),
            Some(rest) => rest.starts_with(following),
            None => false,
        });
        ends.any(|end| {
            self.attempt(|trial| {
                trial.0.insert(name.to_owned(), live[..end].to_owned());
                trial.match_text(after, &live[end..])
            })
        })
    }

    /// Keeps what `matches` binds only if it succeeds.
    fn attempt(&mut self, matches: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut trial = self.clone();
        let is_match = matches(&mut trial);
        if is_match {
            *self = trial;
        }
        is_match
    }

    pub(super) fn fill(&self, mut text: &str) -> String {
        let mut filled = String::new();
        while let Some((before, name, after)) = split(text) {
            filled += before;
            filled += &self.get(name).map_or_else(|| stand_in(name), str::to_owned);
            text = after;
        }
        filled + text
    }
}

impl Edit for Bindings {
    fn text(&mut self, text: &str) -> String {
        self.fill(text)
    }

    fn scalar(&mut self, value: &Document) -> Document {
        let Some(text) = value.as_str() else { return value.clone() };
        let Some(name) = number_name(text) else { return self.fill(text).into() };
        let filled = self.fill(&format!("%{{{name}}}"));
        filled.parse().map_or_else(|_| filled.into(), Document::Number)
    }
}
