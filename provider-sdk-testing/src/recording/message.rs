//! What a provider and a recording tell each other. Bodies are in Base64.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use provider_sdk::api::Document;
use serde::{Deserialize, Serialize};

use super::tape::{Body, Broken, Exchange};

/// Headers that no provider reads, and that would differ in each recording. `*` ends a prefix.
const NOISY_HEADERS: [&str; 30] = [
    "access-control-*",
    "age",
    "alt-svc",
    "cache-control",
    "cf-*",
    "connection",
    "content-length",
    "content-security-policy*",
    "cross-origin-*",
    "date",
    "expires",
    "keep-alive",
    "nel",
    "pragma",
    "ratelimit*",
    "referrer-policy",
    "report-to",
    "request-id",
    "server*",
    "set-cookie*",
    "strict-transport-security",
    "traceparent",
    "transfer-encoding",
    "vary",
    "via",
    "x-content-type-options",
    "x-frame-options",
    "x-ratelimit-*",
    "x-request-id",
    "x-xss-protection",
];

/// The provider's call that speaks, with what it has learnt since it last did.
#[derive(Deserialize)]
pub(super) struct Caller {
    pub(super) key: String,
    pub(super) id: String,
    pub(super) about: BTreeSet<String>,
    pub(super) secrets: BTreeSet<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Message {
    Request(Box<Request>),
    /// The call has ended. This names it, as in `create acme_bucket`.
    End(String),
}

#[derive(Deserialize)]
pub(super) struct Request {
    method: String,
    /// Relative to the endpoint if it is below that, and else to the origin.
    url: String,
    body: String,
    #[serde(flatten)]
    pub(super) place: Place,
    pub(super) credentials: Vec<String>,
    /// What came of it; nothing in a replay.
    outcome: Option<Outcome>,
}

/// Where the client's API is.
#[derive(Clone, Deserialize)]
pub(super) struct Place {
    /// Without a final slash.
    pub(super) endpoint: String,
    pub(super) origin: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outcome {
    Answer { status: u16, headers: BTreeMap<String, String>, body: String },
    Broken(Broken),
}

#[derive(Default, Serialize)]
pub(super) struct Reply {
    outcome: Option<Outcome>,
    error: Option<String>,
}

impl Request {
    /// The exchange as a tape has it, but with its secrets. `ignored` are keys and parameters.
    pub(super) fn exchange(&self, ignored: &BTreeSet<String>) -> Exchange {
        let mut sent = Body::of(&self.body);
        if let Some(Body::Json(document)) = &mut sent {
            remove_keys(document, ignored);
        }
        let url = without_parameters(&self.url, ignored);
        let request = format!("{} {}", self.method, percent_decode_str(&url).decode_utf8_lossy());
        let mut exchange = Exchange { request, sent, times: 1, ..Exchange::default() };
        match &self.outcome {
            Some(Outcome::Answer { status, headers, body }) => {
                exchange.status = Some(*status);
                exchange.headers.clone_from(headers);
                exchange.headers.retain(|name, _| !is_noisy(name));
                exchange.received = Body::of(body);
            }
            Some(Outcome::Broken(broken)) => exchange.broken = Some(broken.clone()),
            None => {}
        }
        exchange
    }
}

impl Reply {
    pub(super) fn error(text: impl Into<String>) -> Self {
        Self { outcome: None, error: Some(text.into()) }
    }

    /// `exchange` has no placeholders left.
    pub(super) fn replaying(exchange: Exchange) -> Self {
        let body = match exchange.received {
            Some(Body::Json(document)) => STANDARD.encode(document.to_string()),
            Some(Body::Text(text)) => STANDARD.encode(text),
            Some(Body::Base64(text)) => text,
            None => String::new(),
        };
        let status = exchange.status.unwrap_or_default();
        let answer = Outcome::Answer { status, headers: exchange.headers, body };
        Self { outcome: Some(exchange.broken.map_or(answer, Outcome::Broken)), error: None }
    }
}

impl Body {
    fn of(base64: &str) -> Option<Self> {
        let bytes = STANDARD.decode(base64).ok().filter(|bytes| !bytes.is_empty())?;
        let Ok(text) = String::from_utf8(bytes) else { return Some(Self::Base64(base64.into())) };
        let document = Document::parse(text.trim_start_matches('\u{feff}'));
        Some(document.map_or(Self::Text(text), Self::Json))
    }
}

fn is_noisy(name: &str) -> bool {
    NOISY_HEADERS.iter().any(|noisy| match noisy.strip_suffix('*') {
        Some(prefix) => name.starts_with(prefix),
        None => name == *noisy,
    })
}

fn remove_keys(document: &mut Document, keys: &BTreeSet<String>) {
    match document {
        Document::Array(items) => items.iter_mut().for_each(|item| remove_keys(item, keys)),
        Document::Object(members) => {
            members.retain(|key, _| !keys.contains(key));
            members.values_mut().for_each(|member| remove_keys(member, keys));
        }
        _ => {}
    }
}

fn without_parameters(url: &str, names: &BTreeSet<String>) -> String {
    let Some((path, query)) = url.split_once('?') else { return url.to_owned() };
    let is_kept = |pair: &&str| !names.contains(pair.split('=').next().unwrap_or_default());
    match query.split('&').filter(is_kept).collect::<Vec<_>>().join("&") {
        query if query.is_empty() => path.to_owned(),
        query => format!("{path}?{query}"),
    }
}
