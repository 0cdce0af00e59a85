//! A request that failed.

use std::fmt;

use http::{HeaderMap, Method, StatusCode};
use provider_sdk::api::Document;
use provider_sdk::{Error, Result};

use super::Problem;

/// Why a request failed. It is the source of the [`Error`] that the client returns:
/// `error.downcast_ref::<ApiError>()` finds it.
#[derive(Clone)]
pub struct ApiError {
    pub(super) method: Method,
    pub(super) path: String,
    pub(super) status: Option<StatusCode>,
    pub(super) headers: HeaderMap,
    pub(super) body: Document,
    pub(super) problems: Vec<Problem>,
    /// The API's own words, or what went wrong on the way. Credentials in it are masked.
    pub(super) reason: String,
    /// Sentences that follow the reason.
    pub(super) notes: Vec<String>,
    pub(super) is_gone: bool,
    pub(super) is_transient: bool,
    pub(super) may_have_succeeded: bool,
}

impl ApiError {
    pub(super) fn new(method: Method, path: String, reason: String) -> Self {
        Self {
            method,
            path,
            status: None,
            headers: HeaderMap::new(),
            body: Document::Null,
            problems: Vec::new(),
            reason,
            notes: Vec::new(),
            is_gone: false,
            is_transient: false,
            may_have_succeeded: false,
        }
    }

    /// The HTTP status, if an answer came.
    pub fn status(&self) -> Option<u16> {
        self.status.map(|status| status.as_u16())
    }

    /// A header of the answer, if it is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The answer's JSON, or [`Document::Null`].
    pub fn body(&self) -> &Document {
        &self.body
    }

    /// Whether the API itself said that the object is [gone](super::Request::gone).
    pub fn is_gone(&self) -> bool {
        self.is_gone
    }

    /// Whether the API may have carried the request out all the same, as after a timeout or a 502.
    pub fn may_have_succeeded(&self) -> bool {
        self.may_have_succeeded
    }

    pub(crate) fn unless_gone<T>(outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Err(error) if Self::of(&error).is_some_and(Self::is_gone) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    pub(crate) fn of(error: &Error) -> Option<&Self> {
        error.downcast_ref()
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.status {
            Some(status) => write!(f, "{} {} answered {status}", self.method, self.path)?,
            None => write!(f, "{} {} failed", self.method, self.path)?,
        }
        if !self.reason.is_empty() {
            write!(f, ": {}", self.reason)?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n\n{note}"))
    }
}

/// It leaves out the body and the headers, in which nothing is masked.
impl fmt::Debug for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ApiError {}
