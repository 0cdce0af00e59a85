//! Paths with placeholders, such as `/teams/{team_id}/alerts`.

/// The names of the placeholders, in order.
pub fn placeholders(path: &str) -> Vec<&str> {
    path.split('{').skip(1).filter_map(|piece| Some(piece.split_once('}')?.0)).collect()
}

/// `path` with each placeholder's name changed. `rename` takes its position and its name.
pub fn renamed(path: &str, rename: impl Fn(usize, &str) -> String) -> String {
    let mut pieces = path.split('{');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for (position, piece) in pieces.enumerate() {
        let (name, rest) = piece.split_once('}').unwrap_or((piece, ""));
        result += &format!("{{{}}}{rest}", rename(position, name));
    }
    result
}

/// The parts between the slashes, without a final `.json`.
pub fn segments(path: &str) -> Vec<&str> {
    path.trim_end_matches(".json").split('/').filter(|segment| !segment.is_empty()).collect()
}

/// What all spellings of a path have in common: `/teams/{id}/` and `/teams/{team}` have `teams/{}`.
pub fn shape(path: &str) -> String {
    renamed(&segments(path).join("/"), |_, _| String::new())
}

pub fn is_placeholder(segment: &str) -> bool {
    placeholders(segment).first().is_some_and(|name| name.len() + 2 == segment.len())
}

/// The segments without a placeholder, but for a prefix such as `/api/v1`.
pub fn literals(path: &str) -> Vec<&str> {
    let is_prefix = |segment: &&str| {
        let number = segment.strip_prefix('v').unwrap_or(segment);
        matches!(*segment, "api" | "apis" | "rest") || number.starts_with(char::is_numeric)
    };
    let segments = segments(path).into_iter().skip_while(is_prefix);
    segments.filter(|segment| !segment.contains('{')).collect()
}

/// Why no route can have this path.
pub fn fault(path: &str) -> Option<&'static str> {
    let names = placeholders(path);
    let literal = renamed(path, |_, _| String::new()).replace("{}", "");
    let has_lone_brace = literal.contains('}')
        || path.matches('{').count() != names.len()
        || names.iter().any(|name| name.is_empty() || name.contains('/'));
    let is_odd = |c: char| c.is_control() || "?#\\".contains(c);
    let is_dots = |segment: &str| {
        matches!(segment.to_ascii_lowercase().replace("%2e", ".").as_str(), "." | "..")
    };
    if has_lone_brace {
        Some("its path has a brace without its partner")
    } else if names.len() > 32 || path.len() > 1000 {
        Some("its path is too long")
    } else if (1..names.len()).any(|at| names[..at].contains(&names[at])) {
        Some("its path has two parameters of one name")
    } else if path.contains(is_odd) || path.contains("//") || path.split('/').any(is_dots) {
        Some("its path is not simply one below the server's")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_path_have_one_shape() {
        for path in ["/teams/{id}", "teams/{team_id}/", "/teams/{a}.json"] {
            assert_eq!(shape(path), "teams/{}");
        }
        assert_eq!(literals("/api/v2/teams/{id}/v6/rules"), ["teams", "v6", "rules"]);
    }

    #[test]
    fn a_path_that_could_leave_the_server_is_refused() {
        for path in ["/a/../b", "/%2E%2e", "//host/a", "/a?b", "/{a", "/a}", "/{a}/{a}", "/{{a}}"] {
            assert!(fault(path).is_some(), "{path}");
        }
        assert_eq!(fault("/a/{b}:run"), None);
    }
}
