//! What a comparison found.

use std::fmt::Display;

#[derive(Default)]
pub struct Report {
    /// Each change that breaks users, and its fix.
    pub breaks: Vec<(String, String)>,
    /// Changes that may, which only the author can judge.
    pub warnings: Vec<String>,
}

impl Report {
    pub fn breaks(&mut self, subject: &str, change: impl Display, fix: impl Display) {
        self.breaks.push((format!("{subject} {change}"), fix.to_string()));
    }

    pub fn warn(&mut self, subject: &str, change: impl Display) {
        self.warnings.push(format!("{subject} {change}"));
    }

    pub fn removed(&mut self, subject: &str) {
        let fix =
            "restore it, and mark it `#[tf(deprecated = \"...\")]` until the next major version";
        self.breaks(subject, "was removed", fix);
    }
}
