//! Keeps the text of sensitive values out of diagnostics and logs.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::Value;

const MASK: &str = "(sensitive value)";

/// Masking shorter texts everywhere would garble messages, and so give the secret away.
const SHORTEST: usize = 4;

/// Every set of secrets in use, since a log record may come from any task.
static LIVE: Mutex<Vec<Weak<[String]>>> = Mutex::new(Vec::new());

/// The texts that one call, or one configured provider, must not reveal.
#[derive(Clone, Default)]
pub(crate) struct Secrets(Vec<Arc<[String]>>);

impl Secrets {
    /// Adds the strings and numbers anywhere inside `values`.
    pub(crate) fn add(&mut self, values: &[&Value]) {
        let mut texts = Vec::new();
        values.iter().for_each(|value| collect(value, &mut texts));
        texts.retain(|text| text.len() >= SHORTEST);
        if texts.is_empty() {
            return;
        }
        let texts: Arc<[String]> = texts.into();
        let mut live = LIVE.lock().unwrap_or_else(PoisonError::into_inner);
        live.retain(|set| set.strong_count() > 0);
        live.push(Arc::downgrade(&texts));
        self.0.push(texts);
    }

    /// Masks these secrets in `text`.
    pub(crate) fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        mask(occurrences(self.0.iter().flat_map(|set| set.iter()), text).collect(), text)
    }

    /// Masks every secret that the process holds now.
    pub(crate) fn mask_all(text: &str) -> Cow<'_, str> {
        let live = LIVE.lock().unwrap_or_else(PoisonError::into_inner);
        let all = Self(live.iter().filter_map(Weak::upgrade).collect());
        drop(live);
        all.mask(text)
    }

    /// Masks what a message about the secret `value` repeats of it: the whole as a word, however
    /// short, or any part in quotes.
    pub(crate) fn mask_quotations(value: &Value, text: &str) -> String {
        let mut secrets = Vec::new();
        collect(value, &mut secrets);
        let keys = value.as_map().filter(|_| matches!(value, Value::Map(_)));
        secrets.extend(keys.into_iter().flat_map(|map| map.iter()).map(|(key, _)| key.to_owned()));
        secrets.retain(|secret| !secret.is_empty());
        let is_word = |(start, end): &(usize, usize)| {
            end - start >= SHORTEST
                || !text[..*start].ends_with(char::is_alphanumeric)
                    && !text[*end..].starts_with(char::is_alphanumeric)
        };
        let mut spans: Vec<_> = occurrences(secrets.iter(), text).filter(is_word).collect();
        for quote in ['"', '`', '\''] {
            let marks: Vec<usize> = text.match_indices(quote).map(|(at, _)| at).collect();
            let quoted = marks.windows(2).map(|pair| (pair[0] + 1, pair[1]));
            spans.extend(quoted.filter(|(start, end)| {
                start < end && secrets.iter().any(|secret| secret.contains(&text[*start..*end]))
            }));
        }
        mask(spans, text).into_owned()
    }
}

fn collect(value: &Value, texts: &mut Vec<String>) {
    match value.concrete() {
        Value::String(text) => {
            // `{:?}` and JSON respell quotes and line breaks.
            for quoted in [format!("{text:?}"), serde_json::Value::from(&**text).to_string()] {
                if quoted.len() != text.len() + 2 {
                    texts.push(quoted[1..quoted.len() - 1].to_owned());
                }
            }
            texts.push(text.clone());
        }
        Value::Number(number) => texts.push(number.to_string()),
        other => other.children().for_each(|child| collect(child, texts)),
    }
}

fn occurrences<'s>(
    secrets: impl Iterator<Item = &'s String>,
    text: &str,
) -> impl Iterator<Item = (usize, usize)> {
    let found = secrets.flat_map(|secret| text.match_indices(secret.as_str()));
    found.map(|(start, found)| (start, start + found.len()))
}

fn mask(mut spans: Vec<(usize, usize)>, text: &str) -> Cow<'_, str> {
    if spans.is_empty() {
        return Cow::Borrowed(text);
    }
    spans.sort_unstable();
    let (mut masked, mut done) = (String::new(), 0);
    for (start, end) in spans {
        if start >= done {
            masked.push_str(&text[done..start]);
            masked.push_str(MASK);
        }
        done = done.max(end);
    }
    Cow::Owned(masked + &text[done..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_overlapping_and_escaped_secrets() {
        let mut secrets = Secrets::default();
        let texts = ["hunter", "hunter2x", "a\"quote", "ab"].map(|text| Value::String(text.into()));
        secrets.add(&texts.each_ref());
        assert_eq!(
            secrets.mask(r#"ab hunter2x "a\"quote""#),
            r#"ab (sensitive value) "(sensitive value)""#
        );
    }

    #[test]
    fn the_process_forgets_a_secret_with_its_last_holder() {
        let mut secrets = Secrets::default();
        secrets.add(&[&Value::String("short-lived".into())]);
        assert_eq!(Secrets::mask_all("short-lived"), MASK);
        drop(secrets);
        assert_eq!(Secrets::mask_all("short-lived"), "short-lived");
    }
}
