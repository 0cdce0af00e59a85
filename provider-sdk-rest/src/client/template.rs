//! Paths with placeholders, such as `repos/{owner}/{name}?ref={branch}`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use provider_sdk::api::Document;
use provider_sdk::value::Value;
use provider_sdk::{Error, Partial, Result};

/// All but the unreserved characters of RFC 3986.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn escape(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

/// A template, split at its first placeholder.
pub(crate) struct Split<'a> {
    pub(crate) before: &'a str,
    pub(crate) name: &'a str,
    pub(crate) after: &'a str,
}

pub(crate) const fn split(template: &str) -> Option<Split<'_>> {
    let Some((before, rest)) = split_once(template, b'{') else { return None };
    let Some((name, after)) = split_once(rest, b'}') else { return None };
    Some(Split { before, name, after })
}

/// `str::split_once`, for constants.
pub(crate) const fn split_once(text: &str, separator: u8) -> Option<(&str, &str)> {
    let mut at = 0;
    while at < text.len() {
        if text.as_bytes()[at] == separator {
            return Some((text.split_at(at).0, text.split_at(at + 1).1));
        }
        at += 1;
    }
    None
}

/// The names of the placeholders, in order.
pub(crate) fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(split(template), |last| split(last.after)).map(|split| split.name)
}

/// The same, without those in the query, which may be left out.
pub(crate) fn path_placeholders(template: &str) -> impl Iterator<Item = &str> {
    placeholders(template.split_once('?').map_or(template, |(path, _)| path))
}

/// The text of a string, a number or a bool.
pub(crate) fn text_of(document: &Document) -> Option<String> {
    match document {
        Document::String(text) => Some(text.clone()),
        Document::Number(_) | Document::Bool(_) => Some(document.to_string()),
        _ => None,
    }
}

/// The same for an attribute.
pub(crate) fn attribute_text<M>(object: &Partial<M>, name: &str) -> Option<String> {
    match object.value().as_map()?.get(name)? {
        Value::String(text) => Some(text.to_string()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

/// Puts each placeholder's value in, escaped. A query parameter that lacks one is left out.
pub(super) fn expand<'a>(
    template: &str,
    value_of: impl Fn(&str) -> Option<&'a str> + Copy,
) -> Result<String> {
    let (path, query) = template.split_once('?').unwrap_or((template, ""));
    let mut segments = Vec::new();
    for segment in path.trim_start_matches('/').split('/') {
        let expanded = substitute(segment, value_of).map_err(|name| {
            Error::new(format!("The path `{template}` has no value for `{name}`."))
        })?;
        if let Some(name) = placeholders(segment).next() {
            check_segment(&expanded, name, template)?;
        }
        segments.push(expanded);
    }
    let parameters = query.split('&').filter(|parameter| !parameter.is_empty());
    let parameters: Vec<_> = parameters.filter_map(|it| substitute(it, value_of).ok()).collect();
    let separator = if parameters.is_empty() { "" } else { "?" };
    Ok(format!("{}{separator}{}", segments.join("/"), parameters.join("&")))
}

/// No escape hides these: servers and proxies read `%2E%2E` as `..` too. And with an empty value,
/// a request for one object would go to its whole collection.
fn check_segment(segment: &str, name: &str, template: &str) -> Result<()> {
    if matches!(segment, "" | "." | "..") {
        return Err(Error::new(format!(
            "`{name}` cannot be {segment:?}: in the path `{template}`, that names something else."
        )));
    }
    Ok(())
}

/// Refuses the values of `object` that no request to `template` could carry.
pub(crate) fn check_segments<M>(template: &'static str, object: &Partial<M>) -> Result<()> {
    path_placeholders(template).try_for_each(|name| match attribute_text(object, name) {
        Some(text) => check_segment(&text, name, template).map_err(|error| error.at(name)),
        None => Ok(()),
    })
}

/// Fails with the name of a placeholder that has no value.
fn substitute<'t, 'v>(
    mut template: &'t str,
    value_of: impl Fn(&str) -> Option<&'v str>,
) -> Result<String, &'t str> {
    let mut text = String::new();
    while let Some(Split { before, name, after }) = split(template) {
        text += before;
        text += &escape(value_of(name).ok_or(name)?);
        template = after;
    }
    Ok(text + template)
}

#[cfg(test)]
mod tests {
    use percent_encoding::percent_decode_str;
    use url::Url;

    use super::*;

    #[test]
    fn a_parameter_without_a_value_is_left_out() {
        let value_of = |name: &str| (name != "b").then_some("x y");
        assert_eq!(
            expand("/t/{a}.json?b={b}&c={c}&d", value_of).unwrap(),
            "t/x%20y.json?c=x%20y&d"
        );
        assert_eq!(expand("t/?b={b}", value_of).unwrap(), "t/");
        let error = expand("t/{b}", value_of).unwrap_err();
        assert_eq!(error.message(), "The path `t/{b}` has no value for `b`.");
    }

    #[test]
    fn any_text_arrives_as_it_is_or_is_refused() {
        let pieces =
            [".", "/", "\\", "%", "2e", "?", "#", "&", "=", "+", " ", "\n", "é", "{a}", ";"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let value: String =
                (0..random.usize(..5)).map(|_| random.choice(pieces).unwrap()).collect();
            let Ok(path) = expand("things/{a}/parts?q={a}", |_| Some(&value)) else {
                assert!(matches!(&*value, "" | "." | ".."), "{value:?}");
                continue;
            };
            let url = Url::parse(&format!("http://localhost/v1/{path}")).unwrap();
            let decode = |segment| percent_decode_str(segment).decode_utf8().unwrap();
            let segments: Vec<_> = url.path_segments().unwrap().map(decode).collect();
            assert_eq!(segments, ["v1", "things", &value, "parts"]);
            assert_eq!(url.query_pairs().collect::<Vec<_>>(), [("q".into(), (&value).into())]);
        }
    }
}
