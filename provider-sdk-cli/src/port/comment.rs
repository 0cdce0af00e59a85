//! Descriptions as doc comments, from which the derives get the same text back.

pub const WIDTH: usize = 100;

pub struct Comment {
    /// Each line with its indentation and its line break.
    pub code: String,
    /// Whether the derives must be told not to join its lines.
    pub is_verbatim: bool,
}

pub fn comment(text: &str, indent: &str) -> Comment {
    let width = WIDTH - indent.len() - "/// ".len();
    let (lines, is_verbatim) = match text {
        "" => (Vec::new(), false),
        _ if text.split("\n\n").all(is_prose) => {
            let paragraphs: Vec<_> = text.split("\n\n").map(|text| wrap(text, width)).collect();
            (paragraphs.join(&""), false)
        }
        _ => (text.split('\n').collect(), true),
    };
    let line = |line: &str| match line {
        "" => format!("{indent}///\n"),
        _ if is_visible(line) => format!("{indent}/// {line}\n"),
        _ => format!("{indent}#[doc = {:?}]\n", format!(" {line}")),
    };
    Comment { code: lines.into_iter().map(line).collect(), is_verbatim }
}

/// Whether the compiler, editors and rustfmt all leave this line alone in a comment.
fn is_visible(line: &str) -> bool {
    line.trim_end() == line
        && line.chars().all(|c| matches!(c, '"' | '\'' | '\\') || c.escape_debug().len() == 1)
}

fn is_prose(paragraph: &str) -> bool {
    starts_prose(paragraph) && is_visible(paragraph)
}

/// Whether a line that starts so is no heading, list item, table, quotation or code.
fn starts_prose(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || "`[(\"'".contains(c))
        && !text.starts_with("```")
        || text.starts_with("**")
}

fn wrap(mut text: &str, width: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    while text.len() > width {
        let is_break =
            |at: &usize| !text[..*at].ends_with([' ', '\\']) && starts_prose(&text[at + 1..]);
        let mut breaks = text.match_indices(' ').map(|(at, _)| at).filter(is_break);
        let Some(first) = breaks.next() else { break };
        let at = breaks.take_while(|at| *at <= width).last().unwrap_or(first);
        lines.push(&text[..at]);
        text = &text[at + 1..];
    }
    lines.push(text);
    lines
}

#[cfg(test)]
mod tests {
    use super::{comment, wrap};

    #[test]
    fn a_wrapped_line_never_looks_like_a_list() {
        assert_eq!(
            wrap("from one - to 2. Then  more", 8),
            ["from", "one -", "to 2.", "Then  more"]
        );
    }

    #[test]
    fn line_breaks_and_invisible_characters_are_kept() {
        let written = comment("\na \r\n\u{202e}*/", "");
        assert_eq!(written.code, "///\n#[doc = \" a \\r\"]\n#[doc = \" \\u{202e}*/\"]\n");
        assert!(written.is_verbatim);
        assert!(!comment("One.\n\nTwo.", "").is_verbatim);
    }
}
