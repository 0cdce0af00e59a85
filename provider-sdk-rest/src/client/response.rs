//! An answer that has been read whole.

use std::fmt;

use http::header::CONTENT_TYPE;
use http::{HeaderMap, Method};
use provider_sdk::api::Document;
use provider_sdk::{Error, Result};
use url::Url;

use super::log::readable_path;

/// The API's answer.
pub struct Response {
    pub(super) method: Method,
    /// Where it came from, after any redirects. It holds no credential.
    pub(super) url: Url,
    pub(super) answer: http::Response<Vec<u8>>,
    pub(super) json: Result<Document>,
    pub(super) was_redirected: bool,
}

impl Response {
    pub(super) fn new(method: Method, url: Url, answer: http::Response<Vec<u8>>) -> Self {
        let text = content(answer.body());
        let json = if text.is_empty() { Ok(Document::Null) } else { Document::parse(text) };
        Self { method, url, answer, json, was_redirected: false }
    }

    /// The HTTP status.
    pub fn status(&self) -> u16 {
        self.answer.status().as_u16()
    }

    /// A header's first value, if it is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers().get(name)?.to_str().ok()
    }

    /// All headers.
    pub fn headers(&self) -> &HeaderMap {
        self.answer.headers()
    }

    /// The body as it came.
    pub fn bytes(&self) -> &[u8] {
        self.answer.body()
    }

    /// The body as JSON. An empty one is [`Document::Null`].
    ///
    /// # Errors
    /// If it is no JSON.
    pub fn document(&self) -> Result<&Document> {
        self.json.as_ref().map_err(|error| self.unusable(error.message()))
    }

    /// The same, by value.
    ///
    /// # Errors
    /// If it is no JSON.
    pub fn into_document(self) -> Result<Document> {
        self.document()?;
        self.json
    }

    /// The URL in a header such as `Location`, which may be relative.
    pub(crate) fn url_in(&self, header: &str) -> Option<Url> {
        self.url.join(self.header(header)?).ok()
    }

    /// Where a redirect led, if there was one.
    pub(crate) fn redirected_to(&self) -> Option<Url> {
        self.was_redirected.then(|| self.url.clone())
    }

    /// The error for an answer that has a good status, but not what it should have.
    pub(crate) fn unusable(&self, fault: impl fmt::Display) -> Error {
        let path = readable_path(&self.url);
        Error::new(format!("{} {path} answered {}: {fault}", self.method, self.answer.status()))
    }

    /// Whether it is a page for people. Some frameworks call even JSON, or no body at all, HTML.
    pub(super) fn is_html(&self) -> bool {
        let text = content(self.bytes());
        let starts_with = |start: &[u8]| {
            text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
        };
        let content_type = self.header(CONTENT_TYPE.as_str()).unwrap_or_default();
        let says_html = content_type.to_ascii_lowercase().contains("html");
        (says_html && self.json.is_err() && text.contains(&b'<'))
            || starts_with(b"<!doctype html")
            || starts_with(b"<html")
    }
}

/// A body without a byte-order mark or white space around it.
fn content(body: &[u8]) -> &[u8] {
    body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body).trim_ascii()
}

impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Response").field("status", &self.status()).finish_non_exhaustive()
    }
}
