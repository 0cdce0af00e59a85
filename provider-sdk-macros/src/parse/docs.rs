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
    unwrap_lines(&lines.join("\n"))
}

fn unwrap_lines(text: &str) -> String {
    let mut joined = String::new();
    let (mut is_code, mut follows_prose) = (false, false);
    for line in text.lines() {
        let line = line.strip_prefix(' ').unwrap_or(line).trim_end();
        let start = line.trim_start();
        let is_fence = start.starts_with("```") || start.starts_with("~~~");
        is_code ^= is_fence;
        let is_item = start.starts_with("- ")
            || start.starts_with("* ")
            || start.split_once(". ").is_some_and(|(number, _)| number.parse::<u8>().is_ok());
        let is_verbatim =
            is_code || is_fence || start.starts_with(['#', '|', '>']) || line.starts_with("    ");
        let is_prose = !is_verbatim && !line.is_empty();
        if is_prose && follows_prose && !is_item {
            joined.extend([" ", start]);
        } else {
            joined.extend(["\n", line]);
        }
        follows_prose = is_prose;
    }
    joined.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::unwrap_lines;

    #[test]
    fn joins_prose_and_keeps_lists_and_code() {
        let text = " One\n line.\n\n - a\n   b\n - c\n ```hcl\n x = 1\n y = 2\n ```\n End.";
        assert_eq!(unwrap_lines(text), "One line.\n\n- a b\n- c\n```hcl\nx = 1\ny = 2\n```\nEnd.");
    }
}
