//! What logs and errors may show of the traffic.
//!
//! The client masks its own credentials, the places of sensitive fields, and whatever has a name
//! like a secret's. The SDK then masks sensitive values by their text, wherever else the API repeats
//! them. So nothing here cuts a text short or leaves it escaped: the SDK would no longer know it.

use std::collections::VecDeque;
use std::sync::Mutex;

use http::HeaderMap;
use percent_encoding::percent_decode_str;
use provider_sdk::Context;
use provider_sdk::api::Document;
use url::Url;

use super::template::escape;
use super::{Request, Response, lock};

const MASK: &str = "(sensitive value)";

/// Masking shorter texts would garble messages.
const SHORTEST_SECRET: usize = 4;

/// Renewed tokens and signatures keep coming, so only this many are remembered.
const MOST_SECRETS: usize = 256;

/// Terraform breaks up a log line of over 64 KiB, and escaping can double a body.
const LONGEST_LOGGED_BODY: usize = 30 << 10;

/// How many keys the place of a sensitive field may have within its object.
const LONGEST_PLACE: usize = 8;

/// A header, a parameter or a key is masked if its name has one of these in it.
const SECRET_WORDS: [&str; 10] = [
    "authorization",
    "cookie",
    "credential",
    "password",
    "passphrase",
    "secret",
    "signature",
    "token",
    "apikey",
    "privatekey",
];

/// The texts of a client's credentials, the latest used last.
#[derive(Default)]
pub(super) struct Secrets(Mutex<VecDeque<String>>);

impl Secrets {
    pub(super) fn add(&self, secret: &str) {
        if secret.len() < SHORTEST_SECRET {
            return;
        }
        let mut all = lock(&self.0);
        for spelling in [secret.to_owned(), escape(secret)] {
            all.retain(|known| *known != spelling);
            all.push_back(spelling);
        }
        let excess = all.len().saturating_sub(MOST_SECRETS);
        all.drain(..excess);
    }

    /// Of `Bearer abc`, it is `abc` that an API may quote.
    pub(super) fn add_header(&self, value: &str) {
        self.add(value.split_once(' ').map_or(value, |(_scheme, secret)| secret));
    }

    pub(super) fn all(&self) -> Vec<String> {
        lock(&self.0).iter().cloned().collect()
    }

    pub(super) fn mask(&self, text: &str) -> String {
        let all = lock(&self.0);
        let mut found: Vec<_> = all.iter().filter(|secret| text.contains(*secret)).collect();
        // One secret may be a part of another.
        found.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        found.iter().fold(text.to_owned(), |text, secret| text.replace(*secret, MASK))
    }
}

fn is_secret_name(name: &str) -> bool {
    let name = name.replace(['_', '-'], "").to_ascii_lowercase();
    SECRET_WORDS.iter().any(|word| name.contains(word))
}

/// A part of a URL without its escapes.
fn readable(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// The same for the path, with quotes around a segment that holds a slash: `/queues/"/"/jobs`.
pub(super) fn readable_path(url: &Url) -> String {
    let shown =
        |segment: String| if segment.contains('/') { format!("\"{segment}\"") } else { segment };
    url.path().split('/').map(readable).map(shown).collect::<Vec<_>>().join("/")
}

impl Request {
    /// Tells the SDK of the sensitive values in `document`. An object may lie at any depth, in a
    /// page or in an operation, so each is tried.
    pub(super) fn hide_secrets(&self, document: &Document) {
        fn visit(part: &Document, hide: &impl Fn(&Document)) {
            if let Document::Object(members) = part {
                hide(part);
                members.values().for_each(|member| visit(member, hide));
            }
            part.items().iter().for_each(|item| visit(item, hide));
        }
        if let Some(subject) = self.subject
            && let Some(context) = Context::current()
        {
            visit(document, &|object| match subject.items_into {
                None => (subject.hide_secrets)(object, &context),
                Some(place) => {
                    let mut holder = Document::Null;
                    holder.set(place, vec![object.clone()]);
                    (subject.hide_secrets)(&holder, &context);
                }
            });
        }
    }

    /// A copy of `document` that may be shown.
    pub(super) fn masked(&self, document: &Document) -> Document {
        self.masked_at(&[], document)
    }

    fn masked_at(&self, keys: &[&str], part: &Document) -> Document {
        let below = |key: &str, child| self.masked_at(&[keys, &[key]].concat(), child);
        match part {
            Document::Null => Document::Null,
            _ if self.is_sensitive_field(keys) => MASK.into(),
            Document::String(_) if keys.iter().any(|key| is_secret_name(key)) => MASK.into(),
            Document::String(text) => self.client.secrets.mask(text).into(),
            Document::Array(items) => {
                let items = items.iter().enumerate();
                Document::Array(items.map(|(at, item)| below(&at.to_string(), item)).collect())
            }
            Document::Object(members) => Document::Object(
                members.iter().map(|(key, member)| (key.clone(), below(key, member))).collect(),
            ),
            other => other.clone(),
        }
    }

    /// The object may start anywhere, so for `data.0.pin` this tries `0.pin` and `pin` too.
    fn is_sensitive_field(&self, keys: &[&str]) -> bool {
        let Some(subject) = self.subject else { return false };
        let holder = subject.items_into.map(|place| format!("{place}.0.")).unwrap_or_default();
        let mut starts = keys.len().saturating_sub(LONGEST_PLACE)..keys.len();
        starts.any(|start| (subject.is_secret_at)(&format!("{holder}{}", keys[start..].join("."))))
    }

    /// `url` is the one from before the credentials were added.
    pub(super) fn log_sent(&self, url: &Url, sent: &http::Request<Vec<u8>>) {
        tracing::debug!(
            http_method = %sent.method(),
            http_url = self.shown_url(url),
            http_headers = self.shown_headers(sent.headers()),
            http_body = self.shown_body(sent.body(), Document::parse(sent.body()).ok().as_ref()),
            "Sending HTTP request"
        );
    }

    pub(super) fn log_received(&self, response: &Response) {
        tracing::debug!(
            http_method = %response.method,
            http_url = self.shown_url(&response.url),
            http_status = response.status(),
            http_headers = self.shown_headers(response.headers()),
            http_body = self.shown_body(response.bytes(), response.json.as_ref().ok()),
            "Received HTTP response"
        );
    }

    fn shown_url(&self, url: &Url) -> String {
        let mut text = url.origin().ascii_serialization() + &readable_path(url);
        for (index, (name, value)) in url.query_pairs().enumerate() {
            let separator = if index == 0 { '?' } else { '&' };
            let value = if is_secret_name(&name) { MASK } else { &value };
            text += &format!("{separator}{name}={value}");
        }
        self.client.secrets.mask(&text)
    }

    fn shown_headers(&self, headers: &HeaderMap) -> String {
        let lines = headers.iter().map(|(name, value)| {
            if value.is_sensitive() || is_secret_name(name.as_str()) {
                return format!("{name}: {MASK}");
            }
            format!("{name}: {}", readable(&String::from_utf8_lossy(value.as_bytes())))
        });
        self.client.secrets.mask(&lines.collect::<Vec<_>>().join("\n"))
    }

    /// Only in JSON can secrets be found, so of anything else just the size is shown.
    fn shown_body(&self, bytes: &[u8], json: Option<&Document>) -> String {
        match json {
            _ if bytes.is_empty() => String::new(),
            Some(json) if bytes.len() <= LONGEST_LOGGED_BODY => {
                self.hide_secrets(json);
                self.masked(json).to_string()
            }
            _ => format!("({} bytes)", bytes.len()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slash_in_a_value_is_told_from_one_between_segments() {
        let url = Url::parse("http://localhost/queues/%2F/a%20b/").unwrap();
        assert_eq!(readable_path(&url), r#"/queues/"/"/a b/"#);
    }
}
