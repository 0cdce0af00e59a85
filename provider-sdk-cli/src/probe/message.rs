//! Reading the errors of validators, whose wording no protocol fixes.

/// What comes just before a list of allowed values, in lower case.
const LIST_MARKERS: [&str; 5] =
    ["one of", "valid values are", "valid values", "allowed values", "must be"];

/// Whether the error is about which arguments are set, as opposed to their values.
pub fn is_about_presence(error: &str) -> bool {
    const PHRASES: [&str; 12] = [
        "be specified",
        "conflict",
        "be configured",
        "be set",
        "is required",
        "are required",
        "requires",
        "a configuration value",
        "set exactly",
        "set at ",
        "set either",
        "attribute combination",
    ];
    let error = error.to_ascii_lowercase();
    PHRASES.iter().any(|phrase| error.contains(phrase))
}

/// Every run of the characters that an attribute's name has.
pub fn words(error: &str) -> impl Iterator<Item = &str> {
    error.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The whole numbers that stand alone, so not the index in `rule.0.port`.
pub fn numbers(error: &str) -> impl Iterator<Item = i128> {
    let pieces = error.split(|c: char| c.is_whitespace() || "(),:".contains(c));
    pieces.filter_map(|piece| piece.trim_end_matches('.').split(".000").next()?.parse().ok())
}

/// The values that the error lists as the only ones allowed.
pub fn choices(error: &str) -> Option<Vec<String>> {
    if is_about_presence(error) {
        return None;
    }
    let lowered = error.to_ascii_lowercase();
    let mut places = LIST_MARKERS.iter().flat_map(|marker| lowered.match_indices(marker));
    places.find_map(|(at, marker)| {
        let before = &lowered[..at];
        let is_negated = before.ends_with("not be ") || before.ends_with("in");
        let list = error[at + marker.len()..].trim_start_matches([':', ' ']);
        let is_delimited = list.starts_with(['[', '`', '"', '\'']);
        if is_negated || (marker == "must be" && !is_delimited) {
            return None;
        }
        items(list.lines().next()?).filter(|items| !items.is_empty())
    })
}

/// Reads `["a" "b"]`, `[a b]`, `"a", "b" or "c"` and `a, b`. Any other words make the list doubtful,
/// as in `"all" or an ARN`.
fn items(text: &str) -> Option<Vec<String>> {
    const ENDINGS: [&str; 5] = [", got", "; got", ". Got", " (got", ", in any case"];
    let end = ENDINGS.iter().filter_map(|ending| text.find(ending)).min();
    let text = text[..end.unwrap_or(text.len())].trim_end().trim_end_matches('.');
    let (list, is_bracketed) = match text.strip_prefix('[') {
        Some(inner) => (inner.strip_suffix(']')?, true),
        None => (text, false),
    };
    if list.starts_with(['`', '"', '\'']) {
        return quoted_items(list);
    }
    let list = list.replace(", or ", ", ").replace(" or ", ", ");
    let separator = if is_bracketed && !list.contains(", ") { " " } else { ", " };
    let items: Vec<String> = list.split(separator).map(String::from).collect();
    let is_word = |item: &String| !item.is_empty() && !item.contains(' ');
    items.iter().all(is_word).then_some(items)
}

fn quoted_items(mut rest: &str) -> Option<Vec<String>> {
    let mut items = Vec::new();
    while !rest.is_empty() {
        let (item, after) = unquote(rest)?;
        // Some validators quote each value twice.
        items.push(match unquote(&item) {
            Some((inner, "")) if item.starts_with('"') => inner,
            _ => item,
        });
        rest = after.trim_start_matches([',', ' ']);
        rest = rest.strip_prefix("or ").unwrap_or(rest);
    }
    Some(items)
}

/// The quoted text at the start, and what follows it.
fn unquote(text: &str) -> Option<(String, &str)> {
    if let Some(quote) = text.chars().next().filter(|c| "`'".contains(*c)) {
        let (item, rest) = text[1..].split_once(quote)?;
        return Some((item.to_owned(), rest));
    }
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let item = strings.next()?.ok()?;
    Some((item, &text[strings.byte_offset()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_read_in_the_wording_of_each_sdk() {
        for error in [
            r#"expected mode to be one of ["a" "b-c"], got probe1"#,
            "expected mode to be one of [a b-c], got probe1",
            r#"Attribute mode value must be one of: ["a" "b-c"], got: "probe1""#,
            r#"Value must be one of: ["\"a\"" "\"b-c\""], got: "probe1""#,
            "It does not match any valid values.\n\nGiven Value: probe1\nValid Values: [a b-c]",
            "`mode` must be `a` or `b-c`.",
            r#"`mode` must be `"a"` or `"b-c"`."#,
            "mode must be one of a, b-c",
            "Allowed values: 'a', 'b-c'",
        ] {
            assert_eq!(choices(error), Some(vec!["a".into(), "b-c".into()]), "{error}");
        }
        assert_eq!(choices(r#"one of ["" "a b" "]"], got x"#).unwrap(), ["", "a b", "]"]);
    }

    #[test]
    fn a_list_that_may_not_be_whole_is_not_read() {
        for error in [
            r#"mode must be "all" or an ARN"#,
            "mode must be one of [a b] or an ARN",
            "mode must be one of the regions",
            "mode must be lowercase",
            r#"mode must not be one of ["a"]"#,
            "invalid values: [a b]",
            r#""a": one of `a,b` must be specified"#,
            "one of [], got x",
            "one of",
        ] {
            assert_eq!(choices(error), None, "{error}");
        }
    }

    #[test]
    fn no_text_makes_the_readers_panic() {
        let pieces = ["one of", "must be", " ", "[", "]", "\"", "`", "'", "\\", "é", "İ", ", got"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let error: String = (0..8).filter_map(|_| random.choice(pieces)).collect();
            assert!(choices(&error).is_none_or(|choices| !choices.is_empty()), "{error}");
        }
    }

    #[test]
    fn limits_are_read_without_indexes() {
        let error = "expected rule.0.port to be in the range (-1 - 9.000000), got 37";
        assert_eq!(Vec::from_iter(numbers(error)), [-1, 9, 37]);
    }
}
