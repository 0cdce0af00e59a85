//! Putting text into a configuration.

use std::fmt::{self, Write};

/// `text` as a string literal of Terraform's language, with quotes, line ends and `${` escaped.
///
/// ```
/// assert_eq!(provider_sdk_testing::quote(r#"a "${b}""#), r#""a \"$${b}\"""#);
/// ```
pub fn quote(text: impl fmt::Display) -> String {
    let text = text.to_string();
    let mut literal = String::from('"');
    let mut previous = '"';
    for (at, c) in text.char_indices() {
        match c {
            '"' | '\\' => literal.extend(['\\', c]),
            '\n' => literal.push_str("\\n"),
            '$' | '%' if text[at + 1..].starts_with('{') && previous != c => literal.extend([c, c]),
            // Doubling is ambiguous in a run of these, so the brace is escaped instead.
            '{' if ["$$", "%%"].iter().any(|run| text[..at].ends_with(run)) => {
                literal.push_str("\\u007b");
            }
            _ if c.is_control() => {
                let _ = write!(literal, "\\u{:04x}", u32::from(c));
            }
            _ => literal.push(c),
        }
        previous = c;
    }
    literal + "\""
}
