//! Putting text into Markdown so that it cannot disturb the page around it.

use super::links::{Links, defines_item_link};

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

pub fn code_span(text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text) + 1);
    let pad = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{fence}{pad}{}{pad}{fence}", text.replace('\n', " "))
}

pub fn code_block(language: &str, code: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(code).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.trim_end())
}

/// The parts that are not empty, as paragraphs.
pub fn paragraphs(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let parts = parts.into_iter().map(|part| part.as_ref().trim_end().to_owned());
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// A heading and its body, or nothing without a body.
pub fn section(heading: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("{heading}\n\n{body}") }
}

/// A description, with an open code fence closed, `<name>` kept from becoming HTML, and links to
/// Rust items reduced to their text.
pub fn prose(description: &str) -> String {
    let description = description.trim_start_matches('\n').trim_end();
    let links = Links::of(description);
    let mut lines = Vec::new();
    let mut open: Option<(&str, &str)> = None;
    let mut indented = IndentedCode::default();
    for line in description.lines() {
        let text = line.trim_start();
        let marker = text.chars().next().filter(|c| matches!(c, '`' | '~'));
        let rest = marker.map_or(text, |marker| text.trim_start_matches(marker));
        let fence = &text[..text.len() - rest.len()];
        match open {
            Some((_, opening)) if fence.starts_with(opening) && rest.trim().is_empty() => {
                open = None
            }
            Some(_) => {}
            None if indented.holds(line) => {}
            None if fence.len() >= 3 && !rest.contains('`') => {
                open = Some((&line[..line.len() - text.len()], fence));
            }
            None if defines_item_link(line) => continue,
            None => {
                lines.push(escape_tags(&links.strip(line)));
                continue;
            }
        }
        lines.push(line.to_owned());
    }
    lines.extend(open.map(|(indent, fence)| format!("{indent}{fence}")));
    lines.join("\n")
}

/// Follows the lines of a text, to tell code that is indented by four spaces from prose.
#[derive(Default)]
struct IndentedCode {
    /// The column at which the text of the current list item starts.
    margin: usize,
    /// Indented code cannot interrupt a paragraph.
    is_in_paragraph: bool,
}

impl IndentedCode {
    fn holds(&mut self, line: &str) -> bool {
        let text = line.trim_start();
        let indent = line[..line.len() - text.len()].replace('\t', "    ").len();
        if text.is_empty() {
            self.is_in_paragraph = false;
            return false;
        }
        if !self.is_in_paragraph && indent >= self.margin + 4 {
            return true;
        }
        let marker = text.split(' ').next().unwrap_or_default();
        let number = marker.strip_suffix(['.', ')']).and_then(|digits| digits.parse::<u32>().ok());
        if matches!(marker, "-" | "*" | "+") || number.is_some() {
            self.margin = indent + marker.len() + 1;
        } else if !self.is_in_paragraph {
            self.margin = self.margin.min(indent);
        }
        self.is_in_paragraph = !text.starts_with('#');
        false
    }
}

fn escape_tags(mut line: &str) -> String {
    let mut escaped = String::new();
    while let Some(at) = line.find(['<', '`', '\\']) {
        escaped.push_str(&line[..at]);
        line = &line[at..];
        let kept = if line.starts_with('`') {
            code_span_length(line)
        } else if line.starts_with('\\') {
            line.chars().take(2).map(char::len_utf8).sum()
        } else {
            let is_link = ["<http://", "<https://"].iter().any(|start| line.starts_with(start));
            escaped.push_str(if is_link { "" } else { "\\" });
            1
        };
        escaped.push_str(&line[..kept]);
        line = &line[kept..];
    }
    escaped + line
}

/// The length of the span that `text` starts with, or of its backticks if none close it.
pub fn code_span_length(text: &str) -> usize {
    let run = |at: usize| text[at..].bytes().take_while(|byte| *byte == b'`').count();
    let opening = run(0);
    let mut at = opening;
    while let Some(gap) = text[at..].find('`') {
        let closing = run(at + gap);
        at += gap + closing;
        if closing == opening {
            return at;
        }
    }
    opening
}

/// An item of a list: `label`, then `text` indented so that it stays inside.
pub fn item(marker: &str, label: &str, text: &str) -> String {
    let indent = " ".repeat(marker.len() + 1);
    let is_block = ["```", "~~~", "    ", "- ", "* "].iter().any(|start| text.starts_with(start));
    let separator = if is_block { "\n\n" } else { " " };
    let whole = format!("{label}{separator}{text}");
    let mut lines = whole.trim_end().lines();
    let first = format!("{marker} {}", lines.next().unwrap_or_default());
    lines.fold(first, |item, line| match line {
        "" => item + "\n",
        _ => format!("{item}\n{indent}{line}"),
    })
}

/// The YAML between the dashes at the top of a page, and the rest.
pub fn split_front_matter(page: &str) -> (&str, &str) {
    page.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n")).unwrap_or(("", page))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_keeps_code_and_escapes_tags() {
        assert_eq!(prose("a <b> `<c>` ``d`<e>`` \\<f"), "a \\<b> `<c>` ``d`<e>`` \\<f");
        assert_eq!(prose("<!-- ` <https://example.com>"), "\\<!-- ` <https://example.com>");
        assert_eq!(prose("```\n<a>\n```\n<b>"), "```\n<a>\n```\n\\<b>");
    }

    #[test]
    fn indented_code_is_left_alone() {
        for code in ["    a <b> [`c`]", "A:\n\n    <b>\n    <c>", "- a\n\n      <b>", "\t<b>"] {
            assert_eq!(prose(code), code);
        }
        assert_eq!(prose("a\n    <b>"), "a\n    \\<b>");
        assert_eq!(prose("1. a\n\n    <b>\n\nc\n\n    <d>"), "1. a\n\n    \\<b>\n\nc\n\n    <d>");
    }

    #[test]
    fn an_open_fence_is_closed() {
        assert_eq!(prose("a\n````hcl\n```\nb"), "a\n````hcl\n```\nb\n````");
    }

    #[test]
    fn code_cannot_end_its_fence() {
        assert_eq!(code_block("", "```\n"), "````\n```\n````");
        assert_eq!(code_span("`a"), "`` `a ``");
    }

    #[test]
    fn an_item_keeps_its_lines_inside() {
        assert_eq!(item("-", "a", "b\n\n# c"), "- a b\n\n  # c");
        assert_eq!(item("1.", "a", "```\nb\n```"), "1. a\n\n   ```\n   b\n   ```");
    }

    #[test]
    fn prose_is_stable() {
        let pieces = ["`", "```", "~~~", "<", "\\", "\n", " ", "é", "a"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..12).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert_eq!(prose(&prose(&text)), prose(&text), "{text:?}");
        }
    }
}
