//! Text that matches a regular expression.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

/// The characters to choose from, the least surprising first.
const CHARACTERS: &str = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ_-./:@ ";

/// How often `+` and `*` repeat.
const REPEATS: u32 = 3;

/// A match of `pattern` that differs with `n` where it can. `None` if the pattern uses Unicode
/// classes, or matches nothing.
pub(super) fn matching(pattern: &str, n: usize) -> Option<String> {
    let hir = ParserBuilder::new().unicode(false).utf8(false).build().parse(pattern).ok()?;
    String::from_utf8(generate(&hir, n)?).ok()
}

fn generate(hir: &Hir, n: usize) -> Option<Vec<u8>> {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => Some(Vec::new()),
        HirKind::Literal(literal) => Some(literal.0.to_vec()),
        HirKind::Class(class) => {
            let class = match class {
                Class::Bytes(class) => class.clone(),
                Class::Unicode(class) => class.to_byte_class()?,
            };
            let has =
                |byte: &u8| class.iter().any(|range| (range.start()..=range.end()).contains(byte));
            let chosen = CHARACTERS.bytes().filter(has).cycle().nth(n);
            Some(vec![chosen.or_else(|| Some(class.iter().next()?.start()))?])
        }
        HirKind::Repetition(repetition) => {
            let count = REPEATS.clamp(repetition.min, repetition.max.unwrap_or(u32::MAX));
            Some(generate(&repetition.sub, n)?.repeat(count as usize))
        }
        HirKind::Capture(capture) => generate(&capture.sub, n),
        HirKind::Concat(parts) => {
            let parts: Option<Vec<_>> = parts.iter().map(|part| generate(part, n)).collect();
            Some(parts?.concat())
        }
        HirKind::Alternation(choices) => generate(&choices[n % choices.len()], n),
    }
}

#[cfg(test)]
mod tests {
    use super::matching;

    #[test]
    fn each_number_gives_another_match() {
        let pattern = r"^(eu|us)-[a-z]+-\d{2}#?$";
        assert_eq!(matching(pattern, 0).unwrap(), "eu-aaa-11#");
        assert_eq!(matching(pattern, 1).unwrap(), "us-bbb-22#");
        assert_eq!(matching(r"\p{Greek}", 0), None);
        assert_eq!(matching("(", 0), None);
    }
}
