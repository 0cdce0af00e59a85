//! Why a step failed.

use std::{fmt, io};

use crate::json::{Diagnostic, find_diagnostic};

/// Only the end of a long log is likely to concern the failure.
const LOG_LINES: usize = 40;

/// A step that failed: Terraform reported errors, or one of the kit's checks did not hold.
///
/// It prints the step, Terraform's diagnostics and the end of the provider's log.
#[derive(Clone)]
pub struct Failure(Box<Details>);

#[derive(Clone, Default)]
struct Details {
    step: String,
    problem: String,
    errors: Vec<Diagnostic>,
    log: String,
}

impl Failure {
    pub(crate) fn new(problem: impl fmt::Display) -> Self {
        Self::with_errors(problem, Vec::new())
    }

    pub(crate) fn with_errors(problem: impl fmt::Display, errors: Vec<Diagnostic>) -> Self {
        Self(Box::new(Details { problem: problem.to_string(), errors, ..Details::default() }))
    }

    pub(crate) fn in_step(mut self, step: String, log: &str) -> Self {
        let lines = without_plumbing(log);
        self.0.log = lines[lines.len().saturating_sub(LOG_LINES)..].join("\n  ");
        self.0.step = step;
        self
    }

    /// Says which part of a step failed.
    pub(crate) fn during(mut self, part: impl fmt::Display) -> Self {
        self.0.problem = format!("{part}: {}", self.0.problem);
        self
    }

    /// What went wrong, without the errors and the log.
    pub(crate) fn problem(&self) -> &str {
        &self.0.problem
    }

    /// Terraform's errors; none if it was a check of the kit that failed.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.0.errors
    }

    /// The first error whose summary or detail contains `text`.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn error(&self, text: &str) -> &Diagnostic {
        match find_diagnostic(&self.0.errors, text) {
            Some(error) => error,
            None => panic!("expected an error that contains {text:?}, but {self}"),
        }
    }
}

/// The lines of `log`, without what the CLI notes each time that it starts or stops a provider.
fn without_plumbing(log: &str) -> Vec<&str> {
    let mut is_plumbing = false;
    let is_kept = |line: &&str| {
        // A record starts like `2026-01-02T03:04:05.678Z [DEBUG] provider: starting plugin`.
        let mut words = line.split_whitespace().skip(1);
        if let Some(level) = words.next().filter(|word| word.starts_with('[')) {
            // A provider in the test's own process is "unmanaged".
            let logger = words.next().map(|name| name.trim_start_matches("unmanaged."));
            is_plumbing = match logger {
                Some("provider.stdio:") => true,
                Some("provider:") => !["[WARN]", "[ERROR]"].contains(&level),
                _ => false,
            };
        }
        !is_plumbing
    };
    log.lines().filter(is_kept).collect()
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { step, problem, errors, log } = &*self.0;
        write!(f, "{step} failed: {problem}")?;
        errors.iter().try_for_each(|error| write!(f, "\n\n{error}"))?;
        if !log.is_empty() {
            write!(f, "\n\nThe log ends:\n  {log}")?;
        }
        Ok(())
    }
}

/// The same as `Display`, so that `unwrap` explains itself.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

/// `unwrap`, with nothing but the error's own message.
pub(crate) trait OrPanic<T> {
    #[track_caller]
    fn or_panic(self) -> T;
}

impl<T, E: fmt::Display> OrPanic<T> for Result<T, E> {
    fn or_panic(self) -> T {
        match self {
            Ok(value) => value,
            Err(error) => panic!("{error}"),
        }
    }
}

#[track_caller]
pub(crate) fn expect_error<T>(step: &str, result: Result<T, Failure>, text: &str) -> Diagnostic {
    match result {
        Ok(_) => panic!("expected an error that contains {text:?}, but {step} succeeded"),
        Err(failure) => failure.error(text).clone(),
    }
}
