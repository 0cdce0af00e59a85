//! The error of every fallible function in a provider.

use std::error::Error as StdError;
use std::fmt;

use super::{Diagnostic, Diagnostics, Path};

/// A result whose error reaches the user as a diagnostic.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error for the user, optionally about one attribute.
///
/// `?` turns any [`std::error::Error`], with its chain of causes, or any text into one.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<(Diagnostic, ErrorKind)>);

/// What the runtime does about an error, besides reporting it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    Failure,
    /// Terraform may try again in a later round.
    Deferrable,
    /// The author left an optional method out.
    NotImplemented,
    /// Stored state does not fit the struct.
    UnfitState,
}

impl Error {
    /// An error with this message. The runtime adds a summary that names the operation.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(Box::new((Diagnostic::error("", message.to_string()), ErrorKind::Failure)))
    }

    /// Points at an attribute. A path that was already there is taken to lie below it.
    #[must_use]
    pub fn at(mut self, path: impl Into<Path>) -> Self {
        self.0.0.path.prepend(path.into());
        self
    }

    /// Replaces the headline that Terraform shows above the message.
    #[must_use]
    pub fn with_summary(mut self, summary: impl Into<String>) -> Self {
        self.0.0.summary = summary.into();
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
        &self.0.0.detail
    }

    /// The attribute at fault; empty if the error is about no single one.
    pub fn path(&self) -> &Path {
        &self.0.0.path
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.0.1
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.1 = kind;
        self
    }
}

// This is why `Error` cannot implement `std::error::Error` itself.
impl<E: Into<Box<dyn StdError + Send + Sync>>> From<E> for Error {
    fn from(error: E) -> Self {
        with_causes(&*error.into())
    }
}

fn with_causes(error: &dyn StdError) -> Error {
    let mut message = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| (*cause).source()) {
        let cause = cause.to_string();
        // Many errors print their cause as well as returning it.
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    Error::new(message)
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        error.0.0
    }
}

impl From<Error> for Diagnostics {
    fn from(error: Error) -> Self {
        error.0.0.into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.0.fmt(f)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Says what was being done when a result failed.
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
            error.0.0.detail = format!("{doing}: {}", error.message());
            error
        })
    }
}

mod sealed {
    pub trait Sealed {}
    impl<T, E> Sealed for Result<T, E> {}
}
