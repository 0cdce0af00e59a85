//! The `Link` header (RFC 8288).

/// The target of the link with `rel="next"` in one header's value.
pub(super) fn next(header: &str) -> Option<&str> {
    let mut rest = header;
    loop {
        let (target, after) = rest.split_once('<')?.1.split_once('>')?;
        let parameters = split_unquoted(after, ',').next()?;
        if split_unquoted(parameters, ';').any(is_rel_next) {
            return Some(target.trim());
        }
        rest = &after[parameters.len()..];
    }
}

fn is_rel_next(parameter: &str) -> bool {
    parameter.split_once('=').is_some_and(|(name, value)| {
        let mut relations = value.trim().trim_matches('"').split_whitespace();
        name.trim().eq_ignore_ascii_case("rel")
            && relations.any(|it| it.eq_ignore_ascii_case("next"))
    })
}

fn split_unquoted(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    text.split(move |c| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    })
}

#[cfg(test)]
mod tests {
    use super::next;

    #[test]
    fn the_next_link_is_found_among_others() {
        assert_eq!(
            next(r#"<a>; rel="prev",<b?x=1,2;3>; rel="next", <c>; rel="last""#),
            Some("b?x=1,2;3")
        );
        assert_eq!(next("<a>;REL=Next"), Some("a"));
        assert_eq!(next(r#"<a>; title="x, <y>; rel=next", <b>; rel="last next""#), Some("b"));
        assert_eq!([r#"<a>; rel="next-archive""#, "<a", "", "rel=next"].map(next), [None; 4]);
    }
}
