//! Finds the secrets in traffic, and puts placeholders in their place.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use provider_sdk::api::Document;

use super::placeholders::{Bindings, NUMBER_SUFFIX, PERCENT, secret_name};
use super::tape::{Body, Edit, Exchange};

/// A shorter secret would be found all over, so it counts only as a whole word, and only in the
/// traffic of a call that holds it.
pub(super) const SHORTEST: usize = 4;

/// A key, a parameter or a header holds a secret if its name ends in one of these.
const SECRET_WORDS: [&str; 13] = [
    "accesskey",
    "apikey",
    "authorization",
    "cookie",
    "credential",
    "credentials",
    "passphrase",
    "password",
    "privatekey",
    "secret",
    "secretkey",
    "signature",
    "token",
];

const ESCAPED_IN_URL: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const ESCAPED_IN_FORM: &AsciiSet = &ESCAPED_IN_URL.add(b'~').remove(b'*');

/// Numbers the secrets in the order in which it meets them.
pub(super) struct Scrubber<'a> {
    /// These come first: the test has named them.
    pub(super) named: &'a Bindings,
    pub(super) secrets: &'a BTreeSet<String>,
    pub(super) numbered: &'a mut BTreeMap<String, String>,
}

impl Scrubber<'_> {
    fn name_of(&mut self, hidden: &str) -> String {
        if hidden == "%" {
            return PERCENT.to_owned();
        }
        if let Some((name, _)) = self.named.0.iter().find(|(_, value)| *value == hidden) {
            return name.clone();
        }
        let name = secret_name(hidden, self.numbered.len() + 1);
        self.numbered.entry(hidden.to_owned()).or_insert(name).clone()
    }

    fn hidden(&self) -> impl Iterator<Item = &String> {
        self.named.0.values().chain(self.secrets).filter(|text| !text.is_empty())
    }
}

impl Edit for Scrubber<'_> {
    fn text(&mut self, text: &str) -> String {
        let found = self.hidden().flat_map(|hidden| text.match_indices(hidden.as_str()));
        let mut spans: Vec<_> = found.map(|(at, found)| (at, at + found.len())).collect();
        spans.retain(|&(start, end)| {
            let is_in_word = text[..start].ends_with(char::is_alphanumeric)
                || text[end..].starts_with(char::is_alphanumeric);
            end - start >= SHORTEST || !is_in_word
        });
        spans.extend(text.match_indices("%{").map(|(at, _)| (at, at + 1)));
        spans.sort_unstable_by_key(|&(start, end)| (start, Reverse(end)));

        let mut scrubbed = String::new();
        let mut done = 0;
        for (start, end) in spans {
            if end <= done {
                continue;
            }
            // Of a secret that overlaps the one before it, the rest is a secret of its own.
            let start = start.max(done);
            let name = self.name_of(&text[start..end]);
            scrubbed += &format!("{}%{{{name}}}", &text[done..start]);
            done = end;
        }
        scrubbed + &text[done..]
    }

    fn scalar(&mut self, value: &Document) -> Document {
        if let Document::String(text) = value {
            return self.text(text).into();
        }
        let number = value.to_string();
        if !self.hidden().any(|hidden| *hidden == number) {
            return value.clone();
        }
        format!("%{{{}{NUMBER_SUFFIX}}}", self.name_of(&number)).into()
    }
}

/// `secret` in each form that it may take in traffic.
pub(super) fn spellings(secret: &str) -> Vec<String> {
    let mut all = vec![secret.to_owned()];
    if secret.len() < SHORTEST {
        return all;
    }
    let in_json = Document::from(secret).to_string();
    all.extend([
        secret.trim().to_owned(),
        in_json[1..in_json.len() - 1].to_owned(),
        utf8_percent_encode(secret, ESCAPED_IN_URL).to_string(),
        utf8_percent_encode(secret, ESCAPED_IN_FORM).to_string().replace("%20", "+"),
        STANDARD.encode(secret),
    ]);
    // A sensitive `Json` is sent as a part of the body, not as its text.
    if let Ok(document @ (Document::Array(_) | Document::Object(_))) = Document::parse(secret) {
        let mut finder = Finder { shown: &BTreeSet::new(), found: Vec::new() };
        finder.strings(&document);
        all.extend(finder.found);
    }
    all.retain(|spelling| spelling.len() >= SHORTEST);
    all
}

/// The values in `exchange` whose names are like a secret's, and are not among those `shown`.
pub(super) fn secrets_by_name(exchange: &Exchange, shown: &BTreeSet<String>) -> Vec<String> {
    let mut finder = Finder { shown, found: Vec::new() };
    finder.text(&exchange.request, false);
    for (name, value) in &exchange.headers {
        finder.text(value, finder.is_secret_name(name));
    }
    for body in exchange.sent.iter().chain(&exchange.received) {
        match body {
            Body::Json(document) => finder.json(document, false),
            Body::Text(text) => finder.text(text, false),
            Body::Base64(_) => {}
        }
    }
    finder.found
}

struct Finder<'a> {
    shown: &'a BTreeSet<String>,
    found: Vec<String>,
}

impl Finder<'_> {
    fn is_secret_name(&self, name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        let joined = name.replace(['_', '-'], "");
        !self.shown.contains(&name) && SECRET_WORDS.iter().any(|word| joined.ends_with(word))
    }

    fn json(&mut self, document: &Document, is_secret: bool) {
        match document {
            Document::String(text) => self.text(text, is_secret),
            Document::Array(items) => items.iter().for_each(|item| self.json(item, is_secret)),
            Document::Object(members) => {
                members.iter().for_each(|(key, item)| self.json(item, self.is_secret_name(key)));
            }
            _ => {}
        }
    }

    /// Takes every string, whatever its key.
    fn strings(&mut self, document: &Document) {
        match document {
            Document::String(text) => self.add(text),
            Document::Object(members) => members.values().for_each(|item| self.strings(item)),
            other => other.items().iter().for_each(|item| self.strings(item)),
        }
    }

    /// Takes the whole text if it `is_secret`, and otherwise looks for parameters as URLs and forms
    /// have them.
    fn text(&mut self, text: &str, is_secret: bool) {
        if is_secret {
            return self.add(text);
        }
        let pairs = text.split(['?', '&', ' ', '\n', '>', '"']).filter_map(|it| it.split_once('='));
        for (name, value) in pairs {
            if self.is_secret_name(name) {
                self.add(value);
                self.add(&percent_decode_str(value).decode_utf8_lossy());
            }
        }
    }

    /// A row of stars is what an API shows in the place of a secret.
    fn add(&mut self, secret: &str) {
        if secret.len() >= SHORTEST && secret.contains(char::is_alphanumeric) {
            self.found.push(secret.to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whatever the traffic, no secret is left, and the request teaches a replay all that it takes
    /// to give the answer back.
    #[test]
    fn scrubbing_hides_every_secret_and_a_replay_undoes_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        let pieces =
            ["%", "{", "}", "%{", " ", "é", "/", "s3cret", "cretin", "\"p w\"", "8080", "n1"];
        let secrets = ["s3cret", "cretin", "\"p w\"", "8080"].map(String::from).into();
        let named = Bindings([("name:a".to_owned(), "n1".to_owned())].into());
        for _ in 0..2000 {
            let text: String =
                (0..rng.usize(..6)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            let text = text.replace("cretcret", "cret");
            let json = serde_json::json!({"a": [text, 8080], format!("k{text}"): 1}).to_string();
            let body = Some(Body::Json(Document::parse(json).unwrap()));
            let live = Exchange { sent: body.clone(), received: body, ..Exchange::default() };

            let numbered = &mut BTreeMap::new();
            let recorded =
                live.edited(&mut Scrubber { named: &named, secrets: &secrets, numbered });
            let shown = recorded.whole_request().replace("secret-", "");
            assert!(!["cret", "p w", "8080"].iter().any(|part| shown.contains(part)), "{shown}");

            // Two secrets with nothing between them cannot be told apart.
            if !shown.contains("}%{") {
                let mut learnt = named.matching(&recorded, &live).expect(&shown);
                assert!(recorded.edited(&mut learnt) == live, "{shown}");
            }
        }
    }
}
