//! The error of every fallible function in a provider.

use std::error::Error as StdError;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use super::{Diagnostic, Diagnostics, Path};

/// A result whose error reaches the user as a diagnostic.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error for the user, optionally about one attribute.
///
/// `?` turns any [`std::error::Error`], with its chain of causes, or any text into one. The
/// original stays within reach of [`downcast_ref`](Self::downcast_ref). Two errors are equal if
/// they read the same, whatever they were made from.
///
#[doc = include_str!("../../doc/error.md")]
#[doc(alias("AddError", "AddAttributeError"))]
#[derive(Clone)]
pub struct Error(Box<Details>);

struct Details {
    diagnostic: Diagnostic,
    kind: ErrorKind,
    /// It is only ever read, so a panic cannot leave it half changed.
    source: AssertUnwindSafe<Option<Arc<dyn StdError + Send + Sync>>>,
}

impl Clone for Details {
    fn clone(&self) -> Self {
        let source = AssertUnwindSafe(self.source.0.clone());
        Self { diagnostic: self.diagnostic.clone(), kind: self.kind, source }
    }
}

/// What the runtime does about an error, besides reporting it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    Failure,
    /// Terraform may try again in a later round.
    Deferrable,
    /// Stored state does not fit the struct.
    UnfitState,
}

impl Error {
    /// An error with this message. The runtime adds a summary that names the operation.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            diagnostic: Diagnostic::error("", message.to_string()),
            kind: ErrorKind::Failure,
            source: AssertUnwindSafe(None),
        }))
    }

    /// Points at an attribute. A path that was already there is taken to lie below it.
    #[must_use]
    pub fn at(mut self, path: impl Into<Path>) -> Self {
        self.0.diagnostic.path.prepend(path.into());
        self
    }

    /// Replaces the headline that Terraform shows above the message.
    #[must_use]
    pub fn with_summary(mut self, summary: impl Into<String>) -> Self {
        self.0.diagnostic.summary = summary.into();
        self
    }

    /// Says that something this call needs does not exist yet. A client that allows deferral
    /// then puts the read, plan, import or open off to a later round; others report the error.
    #[must_use]
    pub fn deferrable(self) -> Self {
        self.with_kind(ErrorKind::Deferrable)
    }

    /// The message, without path or summary.
    pub fn message(&self) -> &str {
        &self.0.diagnostic.detail
    }

    /// The attribute at fault; empty if the error is about no single one.
    pub fn path(&self) -> &Path {
        &self.0.diagnostic.path
    }

    /// The error that `?` made this one from; `None` for one from [`new`](Self::new).
    pub fn source(&self) -> Option<&(dyn StdError + Send + Sync + 'static)> {
        self.0.source.as_deref()
    }

    /// The first `E` among the [`source`](Self::source) and its causes.
    ///
    /// ```
    /// use std::io;
    /// use provider_sdk::ResultExt;
    ///
    /// let error = std::fs::read("no such file").context("reading the key").unwrap_err();
    /// let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    /// assert_eq!(kind, Some(io::ErrorKind::NotFound));
    /// ```
    pub fn downcast_ref<E: StdError + 'static>(&self) -> Option<&E> {
        chain(self.source()?).find_map(|cause| cause.downcast_ref())
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }
}

// This is why `Error` cannot implement `std::error::Error` itself.
impl<E: Into<Box<dyn StdError + Send + Sync>>> From<E> for Error {
    fn from(error: E) -> Self {
        let source = error.into();
        let mut error = Self::new(message_with_causes(&*source));
        error.0.source.0 = Some(source.into());
        error
    }
}

/// `error`, its cause, the cause of that, and so on.
fn chain<'a>(
    error: &'a (dyn StdError + 'static),
) -> impl Iterator<Item = &'a (dyn StdError + 'static)> {
    std::iter::successors(Some(error), |&cause| cause.source())
}

fn message_with_causes(error: &(dyn StdError + 'static)) -> String {
    let mut message = error.to_string();
    for cause in chain(error).skip(1) {
        let cause = cause.to_string();
        // Many errors print their cause as well as returning it.
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    message
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.0.diagnostic == other.0.diagnostic && self.0.kind == other.0.kind
    }
}

impl Eq for Error {}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        error.0.diagnostic
    }
}

impl From<Error> for Diagnostics {
    fn from(error: Error) -> Self {
        error.0.diagnostic.into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.diagnostic.fmt(f)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Says what was being done when a result failed.
///
#[doc = include_str!("../../doc/error.md")]
pub trait ResultExt<T>: sealed::Sealed {
    /// Puts `doing` in front of the error's message, as in "reading a.txt: permission denied".
    ///
    /// # Errors
    /// If `self` is one.
    fn context(self, doing: impl fmt::Display) -> Result<T>;
}

impl<T, E: Into<Error>> ResultExt<T> for Result<T, E> {
    fn context(self, doing: impl fmt::Display) -> Result<T> {
        self.map_err(|error| {
            let mut error = error.into();
            error.0.diagnostic.detail = format!("{doing}: {}", error.message());
            error
        })
    }
}

mod sealed {
    pub trait Sealed {}
    impl<T, E> Sealed for Result<T, E> {}
}

#[cfg(test)]
mod tests {
    use std::io;
    use std::num::ParseIntError;

    use super::*;

    #[derive(Debug)]
    struct Throttled(io::Error);

    impl fmt::Display for Throttled {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("status 429")
        }
    }

    impl StdError for Throttled {
        fn source(&self) -> Option<&(dyn StdError + 'static)> {
            Some(&self.0)
        }
    }

    #[test]
    fn the_source_and_its_causes_survive_context_paths_and_clones() {
        let failed: Result<(), _> = Err(Throttled(io::Error::other("slow down")));
        let error = failed.context("listing").unwrap_err().at("name").deferrable().clone();
        assert_eq!(error.message(), "listing: status 429: slow down");
        assert!(error.downcast_ref::<Throttled>().is_some());
        assert_eq!(error.downcast_ref::<io::Error>().unwrap().to_string(), "slow down");
        assert!(error.downcast_ref::<ParseIntError>().is_none());
    }

    #[test]
    fn errors_that_read_the_same_are_equal() {
        assert_eq!(Error::from(io::Error::other("gone")), Error::new("gone"));
        assert!(Error::new("gone").source().is_none());
    }
}
