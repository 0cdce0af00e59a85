//! Doc comments as descriptions.

use syn::{Attribute, Expr, ExprLit, Lit, Meta};

/// The doc comment, with wrapped lines of prose joined unless it is `verbatim`.
pub(super) fn description(attributes: &[Attribute], is_verbatim: bool) -> String {
    let mut lines = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("doc")) {
        if let Meta::NameValue(doc) = &attribute.meta
            && let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = &doc.value
        {
            lines.push(text.value());
        }
    }
    if is_verbatim {
        let lines = lines.iter().map(|line| line.strip_prefix(' ').unwrap_or(line));
        return lines.collect::<Vec<_>>().join("\n");
    }
    let lines: Vec<_> = lines.iter().map(|text| without_stars(text)).collect();
    unwrap_lines(&lines.join("\n"))
}

/// The text of a block comment without the column of stars at its left, if it has one.
fn without_stars(text: &str) -> String {
    let Some((first, rest)) = text.split_once('\n') else { return text.to_owned() };
    let lines = rest.trim_end().lines();
    let starred: Option<Vec<_>> = lines.clone().map(|l| l.trim_start().strip_prefix('*')).collect();
    let lines = starred.unwrap_or_else(|| lines.collect());
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = lines.iter().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let lines = lines.iter().map(|line| line.get(margin..).unwrap_or_default());
    let lines = [first.trim_start()].into_iter().chain(lines);
    lines.map(|line| format!(" {line}")).collect::<Vec<_>>().join("\n")
}

fn unwrap_lines(text: &str) -> String {
    let mut joined = String::new();
    let mut is_code = false;
    let mut follows_prose = false;
    for line in text.lines() {
        let line = line.strip_prefix(' ').unwrap_or(line).trim_end();
        let start = line.trim_start();
        let is_fence = start.starts_with("```") || start.starts_with("~~~");
        is_code ^= is_fence;
        let marker = start.split_once(' ').map_or("", |(marker, _)| marker);
        let is_item = matches!(marker, "-" | "*" | "+")
            || marker.strip_suffix('.').is_some_and(|number| number.parse::<u8>().is_ok());
        let target = start.strip_prefix('[').and_then(|rest| rest.split_once("]: "));
        let is_link_target = !follows_prose && target.is_some_and(|(_, to)| !to.contains(' '));
        let is_block = start.starts_with(['#', '|', '>']) || line.starts_with("    ");
        let is_prose = !(is_code || is_fence || is_block || is_link_target || line.is_empty());
        if is_prose && follows_prose && !is_item {
            joined.extend([" ", start]);
        } else {
            joined.extend(["\n", line]);
        }
        // In Markdown, a backslash at the end of a line keeps the line break.
        follows_prose = is_prose && !line.ends_with('\\');
    }
    let joined = joined.trim_start_matches('\n').trim_end();
    if joined.starts_with("    ") { joined } else { joined.trim_start() }.to_owned()
}

#[cfg(test)]
mod tests {
    use super::{unwrap_lines, without_stars};

    #[test]
    fn joins_prose_and_keeps_lists_and_code() {
        let text = " One\n line.\n\n - a\n   b\n - c\n ```hcl\n x = 1\n y = 2\n ```\n End.";
        assert_eq!(unwrap_lines(text), "One line.\n\n- a b\n- c\n```hcl\nx = 1\ny = 2\n```\nEnd.");
    }

    #[test]
    fn keeps_indented_code_line_breaks_and_link_targets() {
        for text in ["    x = 1\n    y = 2\n\nA.", "A\\\nb.", "A.\n\n[a]: A\n[b]: B"] {
            assert_eq!(unwrap_lines(&format!(" {}", text.replace('\n', "\n "))), text);
        }
        assert_eq!(unwrap_lines("No\n space."), "No space.");
    }

    #[test]
    fn a_block_comment_loses_its_stars_and_its_indentation() {
        for comment in [
            "\n     * One\n     * line.\n     *\n     * * a\n     ",
            " One\n     * line.\n     *\n     * * a ",
            "\n        One\n        line.\n\n        * a\n    ",
            " One\r\n        line.\r\n\r\n        * a\r\n    ",
        ] {
            assert_eq!(unwrap_lines(&without_stars(comment)), "One line.\n\n* a", "{comment:?}");
        }
    }
}
