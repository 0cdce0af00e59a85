//! Configurations that say which diagnostics they should get, and where.

use provider_sdk_testing::json::Diagnostic;

/// Checks that `found` is exactly what the comments of `config` announce: one diagnostic at that
/// line for each `#! text`, which contains the text.
#[track_caller]
pub fn assert_marked(config: &str, found: &[Diagnostic]) {
    compare(config, found, true);
}

/// The same at any line, for OpenTofu, which cannot point inside a nested attribute.
#[track_caller]
pub fn assert_marked_anywhere(config: &str, found: &[Diagnostic]) {
    compare(config, found, false);
}

#[track_caller]
fn compare(config: &str, found: &[Diagnostic], checks_lines: bool) {
    let mut unexpected: Vec<&Diagnostic> = found.iter().collect();
    let mut missing = Vec::new();
    for (number, line) in (1..).zip(config.lines()) {
        for text in line.split("#!").skip(1).map(str::trim) {
            let is_here = |found: &Diagnostic| !checks_lines || found.line() == Some(number);
            match unexpected.iter().position(|found| is_here(found) && found.contains(text)) {
                Some(position) => drop(unexpected.remove(position)),
                None => missing.push(format!("{number}: {text}")),
            }
        }
    }
    let unexpected: Vec<_> =
        unexpected.iter().map(|d| format!("{:?}: {}: {}", d.line(), d.summary, d.detail)).collect();
    assert!(
        missing.is_empty() && unexpected.is_empty(),
        "missing: {missing:#?}\nunexpected: {unexpected:#?}"
    );
}
