//! Why a plugin gave no answer.

use std::fmt;

/// Why a plugin gave no answer. Its text completes a sentence that starts with the plugin's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The plugin is older than the RPC.
    Unimplemented,
    /// The call failed, and the process lives on.
    Failed(String),
    /// The process never came up, or is gone.
    Ended {
        /// Such as "ended during a call (exit status: 2)".
        reason: String,
        /// The last lines that it printed, without its routine log. May be empty.
        last_words: String,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unimplemented => write!(f, "does not know this call."),
            Self::Failed(reason) => write!(f, "failed the call: {reason}"),
            Self::Ended { reason, last_words } if last_words.is_empty() => write!(f, "{reason}."),
            Self::Ended { reason, last_words } => {
                writeln!(f, "{reason}. Its last words:")?;
                // Terraform wraps the lines of a diagnostic, unless they are indented.
                last_words.lines().try_for_each(|line| write!(f, "\n  {line}"))
            }
        }
    }
}

impl std::error::Error for Error {}

impl From<prost::DecodeError> for Error {
    fn from(error: prost::DecodeError) -> Self {
        Self::Failed(error.to_string())
    }
}
