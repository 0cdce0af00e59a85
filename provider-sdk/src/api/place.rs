//! Places in JSON, such as `config.url`.

use std::borrow::Cow;

/// The keys of a place: `a.b\.c` has `a` and `b.c`, and the empty place has none.
pub(super) fn keys(place: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let mut previous = '.';
    let is_separator = move |c| std::mem::replace(&mut previous, c) != '\\' && c == '.';
    place
        .split(is_separator)
        .filter(|_| !place.is_empty())
        .map(|key| if key.contains("\\.") { key.replace("\\.", ".").into() } else { key.into() })
}
