//! Rustdoc's links to items, such as ``[`Disk`]``, which lead nowhere on the registry.

use super::markdown::code_span_length;

/// The link definitions of one description, as label and target.
pub struct Links<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Links<'a> {
    pub fn of(description: &'a str) -> Self {
        Self(description.lines().filter_map(definition).collect())
    }

    /// `prose` with each link to an item reduced to its text. Other links stay.
    pub fn strip(&self, mut prose: &str) -> String {
        let mut stripped = String::new();
        while let Some(at) = prose.find(['[', '`', '\\']) {
            stripped.push_str(&prose[..at]);
            prose = &prose[at..];
            let length = match prose.as_bytes()[0] {
                b'`' => code_span_length(prose),
                b'\\' => prose.chars().take(2).map(char::len_utf8).sum(),
                _ => 1,
            };
            // In `rules[0][Name]` and `![alt](Logo)`, the bracket starts no link.
            let follows_word =
                stripped.ends_with(|c: char| c.is_alphanumeric() || "]!".contains(c));
            let link = self.item_link(prose).filter(|_| !follows_word);
            let (text, rest) = link.unwrap_or_else(|| prose.split_at(length));
            stripped.push_str(text);
            prose = rest;
        }
        stripped + prose
    }

    /// The text of the link that `prose` starts with and what follows it, if it leads to an item.
    fn item_link<'p>(&self, prose: &'p str) -> Option<(&'p str, &'p str)> {
        let (text, rest) = prose.strip_prefix('[')?.split_once(']')?;
        if let Some(inline) = rest.strip_prefix('(') {
            let mut end = inline.find(')')?;
            if inline[..end].ends_with('(') && inline[end + 1..].starts_with(')') {
                end += 1;
            }
            return is_item(&inline[..end]).then(|| (text, &inline[end + 1..]));
        }
        let reference = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let (label, rest) = reference.unwrap_or(("", rest));
        let label = if label.is_empty() { text } else { label };
        let leads_to_item = match self.0.iter().find(|(defined, _)| *defined == label) {
            Some((_, target)) => is_item(target),
            // A bare `[Beta]` is more likely a remark than a link.
            None if reference.is_none() && !label.contains(['`', ':']) => false,
            None => is_item(label),
        };
        leads_to_item.then_some((text, rest))
    }
}

/// Whether the line is a definition such as `[disks]: crate::Disk`.
pub fn defines_item_link(line: &str) -> bool {
    definition(line).is_some_and(|(_, target)| is_item(target))
}

fn definition(line: &str) -> Option<(&str, &str)> {
    let (label, target) = line.trim().strip_prefix('[')?.split_once("]:")?;
    Some((label, target.trim()))
}

/// Whether a link's target is a Rust path, such as `Disk`, `Self::size` or `fn@resize()`.
fn is_item(target: &str) -> bool {
    let is_quoted = target.starts_with('`');
    let path = target.trim_matches('`');
    let path = path.split_once('@').map_or(path, |(_kind, path)| path);
    let path = path.split('<').next().unwrap_or(path).trim_end_matches("()").trim_end_matches('!');
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    // A lone word in lower case may be another page, and `fe80::abcd` is an address.
    let looks_like_rust = is_quoted || path.contains("::") || path.starts_with(char::is_uppercase);
    looks_like_rust && path.split("::").all(is_name) && path.parse::<std::net::Ipv6Addr>().is_err()
}

#[cfg(test)]
mod tests {
    use crate::docs::markdown::prose;

    #[test]
    fn a_link_to_an_item_becomes_its_text() {
        for (written, shown) in [
            ("See [`Disk`] and [`Self::size`].", "See `Disk` and `Self::size`."),
            ("[its size](Disk::size), [`f`](fn@io::f()) (b())", "its size, `f` (b())"),
            (
                "[a disk][Disk], [Disk::size], [`Vec<T>`], [`a`][]",
                "a disk, Disk::size, `Vec<T>`, `a`",
            ),
            ("All [disks].\n\n[disks]: crate::Disk", "All disks.\n"),
        ] {
            assert_eq!(prose(written), shown);
        }
    }

    #[test]
    fn other_links_and_brackets_stay() {
        for text in [
            "[`a`](https://example.com) [b](../guides/b) [c](#c) [d](setup) ![e](Logo)",
            "[Beta] rules[0][Name] [fe80::abcd] [::1] `[`a`]` \\[`a`] [a, b] [",
            "[`a`] and [b][`a`]\n\n[`a`]: https://example.com",
        ] {
            assert_eq!(prose(text), text);
        }
    }
}
