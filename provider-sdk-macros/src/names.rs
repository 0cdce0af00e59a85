//! Spelling: cases, and guesses at what a misspelt name meant.

/// `HTTPServer2` becomes `http_server2`.
pub(crate) fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let starts_word = at > 0
            && letter.is_uppercase()
            && letters[at - 1] != '_'
            && (!letters[at - 1].is_uppercase()
                || letters.get(at + 1).is_some_and(|c| c.is_lowercase()));
        snake.extend(starts_word.then_some('_').into_iter().chain(letter.to_lowercase()));
    }
    snake
}

pub(crate) const CASES: [&str; 7] = [
    "snake_case",
    "SCREAMING_SNAKE_CASE",
    "kebab-case",
    "lowercase",
    "UPPERCASE",
    "camelCase",
    "PascalCase",
];

/// Writes a variant's name in one of [`CASES`].
pub(crate) fn in_case(variant: &str, case: &str) -> String {
    match case {
        "SCREAMING_SNAKE_CASE" => snake_case(variant).to_uppercase(),
        "kebab-case" => snake_case(variant).replace('_', "-"),
        "lowercase" => variant.to_lowercase(),
        "UPPERCASE" => variant.to_uppercase(),
        "camelCase" => variant
            .chars()
            .take(1)
            .flat_map(char::to_lowercase)
            .chain(variant.chars().skip(1))
            .collect(),
        "PascalCase" => variant.into(),
        _ => snake_case(variant),
    }
}

/// Writes a field's name, which is in snake case, in one of [`CASES`].
pub(crate) fn field_in_case(field: &str, case: &str) -> String {
    match case {
        "SCREAMING_SNAKE_CASE" => field.to_uppercase(),
        "kebab-case" => field.replace('_', "-"),
        "snake_case" => field.into(),
        _ => {
            let capitalized = |word: &str| {
                let mut letters = word.chars();
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
            };
            let words: Vec<String> = field.split('_').map(capitalized).collect();
            in_case(&words.concat(), case)
        }
    }
}

/// Each `{name}` of an `import_id`, with the text after it.
pub(crate) fn pattern_parts(pattern: &str) -> Option<Vec<(&str, &str)>> {
    pattern.split('{').skip(1).map(|piece| piece.split_once('}')).collect()
}

/// The candidate that `name` is most likely a misspelling of.
pub(crate) fn closest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let scored = candidates.into_iter().map(|candidate| (distance(name, candidate), candidate));
    scored.filter(|(distance, _)| *distance <= (name.len() / 3).max(1)).min().map(|(_, best)| best)
}

/// The fewest insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
fn distance(a: &str, b: &str) -> usize {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let mut costs = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            costs[i][j] = if i == 0 || j == 0 {
                i + j
            } else {
                let change = costs[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
                let is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
                let swap = if is_swap { costs[i - 2][j - 2] + 1 } else { change };
                change.min(swap).min(costs[i - 1][j] + 1).min(costs[i][j - 1] + 1)
            };
        }
    }
    costs[a.len()][b.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn acronyms_and_digits_stay_in_their_word() {
        let names = ["File", "HTTPServer", "S3Bucket", "Ipv6Cidr", "UserID"].map(snake_case);
        assert_eq!(names, ["file", "http_server", "s3_bucket", "ipv6_cidr", "user_id"]);
    }

    #[test]
    fn suggests_only_what_is_near() {
        let words = ["computed", "key", "keys", "stable"];
        assert_eq!(closest("comptued", words), Some("computed"));
        assert_eq!(closest("kye", words), Some("key"));
        assert_eq!(closest("immutable", words), None);
    }
}
