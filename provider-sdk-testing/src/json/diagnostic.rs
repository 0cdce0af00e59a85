//! Errors and warnings, from JSON or from the text that some commands print instead.

use std::fmt;

use provider_sdk::value::Path;
use serde::Deserialize;

/// An error or a warning of the CLI or of a provider.
#[derive(Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// The headline.
    pub summary: String,
    /// The message.
    pub detail: String,
    /// The resource instance that it is about.
    pub address: Option<String>,
    /// The attribute that it is about. Only the simulator sets this: a CLI gives a `range`.
    #[serde(skip)]
    pub attribute: Option<Path>,
    /// The part of the configuration that it is about.
    pub range: Option<SourceRange>,
    /// The source of that part.
    pub snippet: Option<Snippet>,
}

/// How bad a diagnostic is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// The command goes on.
    Warning,
    /// The command fails.
    #[default]
    #[serde(other)]
    Error,
}

/// A part of a configuration file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SourceRange {
    /// The file, relative to the root module.
    pub filename: String,
    /// The first character.
    pub start: Position,
    /// Just past the last character.
    pub end: Position,
}

/// A place in a file. Where the CLI printed text instead of JSON, only the line is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Position {
    /// Counts from 1.
    pub line: usize,
    /// Counts from 1.
    pub column: usize,
    /// Counts from 0.
    pub byte: usize,
}

/// The lines of configuration that a diagnostic is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Snippet {
    /// The header of the block around them.
    pub context: Option<String>,
    /// The lines.
    pub code: String,
    /// The number of the first.
    pub start_line: usize,
    /// The byte in `code` where the fault starts.
    pub highlight_start_offset: usize,
    /// The byte in `code` just past the fault.
    pub highlight_end_offset: usize,
}

/// What `validate -json` prints.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Validation {
    /// Whether there is no error.
    pub valid: bool,
    /// The errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Diagnostic {
    /// Whether the summary or the detail contains `text`, wherever lines were wrapped.
    pub fn contains(&self, text: &str) -> bool {
        let unwrapped = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        unwrapped(&format!("{}: {}", self.summary, self.detail)).contains(&unwrapped(text))
    }

    /// The number of the line that it points at, from 1.
    pub fn line(&self) -> Option<usize> {
        self.range.as_ref().map(|range| range.start.line)
    }

    /// The line that it points at, trimmed; empty if it points at none.
    pub fn source_line(&self) -> &str {
        let line = self.snippet.as_ref().and_then(|snippet| {
            snippet.code.lines().nth(self.line()?.saturating_sub(snippet.start_line))
        });
        line.unwrap_or_default().trim()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.severity, self.summary)?;
        if let Some(address) = &self.address {
            write!(f, "\n  with {address}")?;
        }
        if let Some(attribute) = &self.attribute {
            write!(f, "\n  at {attribute}")?;
        }
        if let Some(SourceRange { filename, start, .. }) = &self.range {
            write!(f, "\n  on {filename} line {}: {}", start.line, self.source_line())?;
        }
        self.detail.lines().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(crate) fn find_diagnostic<'a>(all: &'a [Diagnostic], text: &str) -> Option<&'a Diagnostic> {
    all.iter().find(|diagnostic| diagnostic.contains(text))
}

/// Reads the `-no-color` text of commands and CLIs that have no `-json`.
pub(crate) fn parse_text_diagnostics(text: &str) -> Vec<Diagnostic> {
    let mut found: Vec<Diagnostic> = Vec::new();
    for line in text.lines() {
        let headline = match line.split_once(": ") {
            Some(("Error", summary)) => Some((Severity::Error, summary)),
            Some(("Warning", summary)) => Some((Severity::Warning, summary)),
            _ => None,
        };
        if let Some((severity, summary)) = headline {
            found.push(Diagnostic { severity, summary: summary.into(), ..Diagnostic::default() });
        } else if let Some(last) = found.last_mut()
            && (!last.detail.is_empty() || read_location(last, line).is_none())
            && (!last.detail.is_empty() || !line.trim().is_empty())
        {
            last.detail.extend([line, "\n"]);
        }
    }
    for diagnostic in &mut found {
        diagnostic.detail.truncate(diagnostic.detail.trim_end().len());
    }
    found
}

/// Takes in one of the lines between the headline and the detail.
fn read_location(diagnostic: &mut Diagnostic, line: &str) -> Option<()> {
    if let Some(address) = line.strip_prefix("  with ") {
        diagnostic.address = Some(address.trim_end_matches(',').to_owned());
    } else if let Some(place) = line.strip_prefix("  on ") {
        let (filename, rest) = place.split_once(" line ")?;
        let line = rest.split([',', ':']).next()?.parse().ok()?;
        let start = Position { line, ..Position::default() };
        diagnostic.range = Some(SourceRange { filename: filename.to_owned(), start, end: start });
    } else {
        let (number, code) = line.split_once(':').filter(|_| diagnostic.range.is_some())?;
        let start_line = number.trim().parse().ok()?;
        let snippet =
            diagnostic.snippet.get_or_insert(Snippet { start_line, ..Snippet::default() });
        snippet.code.extend([code.strip_prefix(' ').unwrap_or(code), "\n"]);
    }
    Some(())
}
