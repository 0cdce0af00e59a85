//! What a call has reported, as the user is to read it.

use crate::provider::Context;
use crate::value::limits::{MAX_DIAGNOSTICS, MAX_MESSAGE_BYTES, abridged};
use crate::value::{Diagnostic, Diagnostics, Severity};

/// Takes the call's diagnostics, each with a headline and without secrets. `verb` and `name` head
/// those that have none, as in "Cannot create files_file".
pub(super) fn take_diagnostics(context: &Context, verb: &str, name: &str) -> Diagnostics {
    let secrets = context.secrets().clone();
    if let Some(Err(error)) = context.recorder().map(|recorder| recorder.end(&secrets, verb, name))
    {
        context.report(Diagnostic::error("The recording is incomplete", error.to_string()));
    }
    let diagnostics = first_of(std::mem::take(&mut context.diagnostics())).into_iter();
    let finish = |mut diagnostic: Diagnostic| {
        if diagnostic.summary.is_empty() {
            diagnostic.summary = format!("Cannot {verb} {name:.200}");
            // Terraform marks the line of a configured attribute, but computed ones have none.
            if !diagnostic.path.is_root() {
                diagnostic.detail = format!("{}: {}", diagnostic.path, diagnostic.detail);
            }
        }
        diagnostic.summary = abridged(&secrets.mask(&diagnostic.summary), MAX_MESSAGE_BYTES);
        diagnostic.detail = abridged(&secrets.mask(&diagnostic.detail), MAX_MESSAGE_BYTES);
        diagnostic
    };
    diagnostics.map(finish).collect()
}

/// As many errors and warnings as an answer shows, and a note if there are more.
fn first_of(diagnostics: Diagnostics) -> Vec<Diagnostic> {
    let mut errors = 0;
    let mut warnings = 0;
    let keep = |diagnostic: Diagnostic| {
        let (count, noun) = match diagnostic.severity {
            Severity::Error => (&mut errors, "errors"),
            Severity::Warning => (&mut warnings, "warnings"),
        };
        *count += 1;
        if *count == MAX_DIAGNOSTICS + 1 {
            let detail = format!("Only the first {MAX_DIAGNOSTICS} {noun} are shown.");
            let note = Diagnostic::error(format!("More {noun}"), detail);
            return Some(Diagnostic { severity: diagnostic.severity, ..note });
        }
        (*count <= MAX_DIAGNOSTICS).then_some(diagnostic)
    };
    diagnostics.into_iter().filter_map(keep).collect()
}
