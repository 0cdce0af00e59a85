//! Keeps the text of sensitive values out of diagnostics and logs.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::Value;

const MASK: &str = "(sensitive value)";

/// Masking shorter texts everywhere would garble messages, and so give the secret away.
const SHORTEST: usize = 4;

/// Past this many secrets, looking up each place in a text beats searching it for each secret.
const FEW: usize = 64;

/// Every set of secrets in use, since a log record may come from any task.
static LIVE: Mutex<Vec<Weak<Texts>>> = Mutex::new(Vec::new());

/// How many bytes of secrets stay masked in logs, at least, after their calls have ended.
const REMEMBERED_BYTES: usize = 1 << 20;

/// What a remembered secret costs besides its text.
const BYTES_PER_SECRET: usize = 32;

/// The latest secrets, since a task may log one after its call has ended.
static RECENT: Mutex<Recent> = Mutex::new(Recent::EMPTY);

/// The texts that one call, or one configured provider, must not reveal.
#[derive(Clone, Default)]
pub(crate) struct Secrets(Vec<Arc<Texts>>);

/// Where a secret starts and ends in a message.
type Span = (usize, usize);

impl Secrets {
    /// Adds the strings and numbers anywhere inside `values`.
    pub(crate) fn add(&mut self, values: &[&Value]) {
        let mut texts = Vec::new();
        values.iter().for_each(|value| collect(value, &mut texts));
        // A short secret may have a long enough spelling with escapes.
        texts.retain(|text| text.len() >= SHORTEST || text.contains(is_escaped));
        if texts.is_empty() {
            return;
        }
        let texts = Arc::new(Texts::new(texts));
        RECENT.lock().unwrap_or_else(PoisonError::into_inner).remember(&texts);
        let mut live = LIVE.lock().unwrap_or_else(PoisonError::into_inner);
        live.retain(|set| set.strong_count() > 0);
        live.push(Arc::downgrade(&texts));
        self.0.push(texts);
    }

    pub(crate) fn merge(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|texts| &texts.0).map(|text| &**text)
    }

    /// Masks these secrets in `text`.
    pub(crate) fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        mask_sets(self.0.iter().map(Arc::as_ref), text)
    }

    /// Masks every secret that the process holds now, or remembers.
    pub(crate) fn mask_all(text: &str) -> Cow<'_, str> {
        let live = LIVE.lock().unwrap_or_else(PoisonError::into_inner);
        let in_use: Vec<_> = live.iter().filter_map(Weak::upgrade).collect();
        drop(live);
        let recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        mask_sets(in_use.iter().map(Arc::as_ref).chain([&recent.newer, &recent.older]), text)
    }

    /// The function that masks what a message about the secret `value` repeats of it: the whole
    /// as a word, however short, or any part in quotes.
    pub(crate) fn quotation_mask(value: &Value) -> impl Fn(&str) -> String + use<> {
        let mut secrets = Vec::new();
        collect(value, &mut secrets);
        let keys = value.as_map().filter(|_| matches!(value, Value::Map(_)));
        secrets.extend(keys.into_iter().flat_map(|map| map.iter()).map(|(key, _)| key.into()));
        secrets.retain(|secret| !secret.is_empty());
        let secrets = Texts::new(secrets);
        move |text| {
            let is_word = |(start, end): &Span| {
                let is_inside_word = text[..*start].ends_with(char::is_alphanumeric)
                    || text[*end..].starts_with(char::is_alphanumeric);
                end - start >= SHORTEST || !is_inside_word
            };
            let mut spans = secrets.occurrences(text);
            spans.retain(is_word);
            for quote in ['"', '`', '\''] {
                let marks: Vec<usize> = text.match_indices(quote).map(|(at, _)| at).collect();
                let quoted = marks.windows(2).map(|pair| (pair[0] + 1, pair[1]));
                spans.extend(
                    quoted.filter(|(start, end)| {
                        start < end && secrets.have_part(&text[*start..*end])
                    }),
                );
            }
            mask(spans, text).into_owned()
        }
    }
}

/// The strings and numbers anywhere inside `value`.
pub(crate) fn scalar_texts(value: &Value) -> Vec<Box<str>> {
    let mut texts = Vec::new();
    collect(value, &mut texts);
    texts
}

fn collect(value: &Value, texts: &mut Vec<Box<str>>) {
    match value.concrete() {
        Value::String(text) => {
            texts.push((**text).into());
            texts.extend(password_in_url(text).map(Into::into));
        }
        Value::Number(number) => texts.push(number.to_string().into()),
        other => other.children().for_each(|child| collect(child, texts)),
    }
}

/// The `pw` of `postgres://user:pw@host/db`, which a client's error may quote alone.
fn password_in_url(text: &str) -> Option<&str> {
    let authority = text.split_once("://")?.1.split(['/', '?', '#']).next()?;
    Some(authority.rsplit_once('@')?.0.split_once(':')?.1)
}

/// Two generations of secrets. When the newer is full, it takes the place of the older.
struct Recent {
    newer: Texts,
    newer_bytes: usize,
    older: Texts,
}

impl Recent {
    const EMPTY: Self = Self { newer: Texts(Vec::new()), newer_bytes: 0, older: Texts(Vec::new()) };

    fn remember(&mut self, texts: &Texts) {
        let mut unseen = Vec::new();
        for text in texts.0.iter().filter(|text| text.len() <= REMEMBERED_BYTES) {
            if self.newer_bytes >= REMEMBERED_BYTES {
                self.newer.add(std::mem::take(&mut unseen));
                self.older = std::mem::replace(&mut self.newer, Texts(Vec::new()));
                self.newer_bytes = 0;
            }
            if self.newer.0.binary_search(text).is_err() {
                self.newer_bytes += text.len() + BYTES_PER_SECRET;
                unseen.push(text.clone());
            }
        }
        self.newer.add(unseen);
    }
}

/// Sorted, and none of them empty.
struct Texts(Vec<Box<str>>);

impl Texts {
    fn new(mut texts: Vec<Box<str>>) -> Self {
        texts.sort_unstable();
        texts.dedup();
        Self(texts)
    }

    /// `others` are sorted, and not yet among these.
    fn add(&mut self, others: Vec<Box<str>>) {
        if !others.is_empty() {
            self.0.extend(others);
            // Unlike the unstable sort, this merges two sorted runs in linear time.
            self.0.sort();
        }
    }

    fn occurrences(&self, text: &str) -> Vec<Span> {
        let mut spans = Vec::new();
        let mut search = |secret: &str| {
            spans.extend(text.match_indices(secret).map(|(at, found)| (at, at + found.len())));
        };
        let fitting = || self.0.iter().filter(|secret| secret.len() <= text.len());
        if text.contains('\\') {
            fitting().flat_map(|secret| respellings(secret)).for_each(|secret| search(&secret));
        }
        if self.0.len() <= FEW {
            fitting().for_each(|secret| search(secret));
        } else {
            let span = |(at, _)| Some((at, at + self.longest_start_of(&text.as_bytes()[at..])?));
            spans.extend(text.char_indices().filter_map(span));
        }
        spans
    }

    /// The length of the longest secret that `text` starts with.
    fn longest_start_of(&self, mut text: &[u8]) -> Option<usize> {
        loop {
            // Any secret that starts `text` also starts the last one that sorts before it.
            let last =
                self.0[..self.0.partition_point(|secret| secret.as_bytes() <= text)].last()?;
            let common = last.bytes().zip(text).take_while(|(a, b)| a == *b).count();
            if common == last.len() {
                return Some(common);
            }
            text = &text[..common];
        }
    }

    fn have_part(&self, part: &str) -> bool {
        let may_be_respelled = part.contains('\\');
        self.0.iter().any(|secret| {
            secret.contains(part)
                || (may_be_respelled && respellings(secret).any(|secret| secret.contains(part)))
        })
    }
}

/// Whether `{:?}` or JSON may write this with a backslash.
fn is_escaped(c: char) -> bool {
    !matches!(c, ' '..='~') || matches!(c, '"' | '\\')
}

/// Made only when needed, since they can be many times as long as the secret.
fn respellings(secret: &str) -> impl Iterator<Item = String> {
    let quoted = || [format!("{secret:?}"), serde_json::Value::from(secret).to_string()];
    let quoted = secret.contains(is_escaped).then(quoted).into_iter().flatten();
    quoted.map(|quoted| quoted[1..quoted.len() - 1].to_owned())
}

fn mask_sets<'a, 's>(sets: impl Iterator<Item = &'s Texts>, text: &'a str) -> Cow<'a, str> {
    let spans = sets.flat_map(|set| set.occurrences(text));
    mask(spans.filter(|(start, end)| end - start >= SHORTEST).collect(), text)
}

fn mask(mut spans: Vec<Span>, text: &str) -> Cow<'_, str> {
    if spans.is_empty() {
        return Cow::Borrowed(text);
    }
    spans.sort_unstable();
    let mut masked = String::new();
    let mut done = 0;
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
    fn many_secrets_are_masked_as_each_would_be() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut word = |length| -> String {
            (0..rng.usize(4..length)).map(|_| ['p', 'q', 'é', 'è'][rng.usize(..4)]).collect()
        };
        let texts: Vec<String> = (0..4 * FEW).map(|_| word(9)).collect();
        let many = Texts::new(texts.iter().map(|text| text.as_str().into()).collect());
        for _ in 0..200 {
            let message = word(30);
            let each = message.char_indices().flat_map(|(at, _)| {
                let rest = &message[at..];
                texts.iter().filter(|t| rest.starts_with(*t)).map(move |t| (at, at + t.len()))
            });
            assert_eq!(mask(many.occurrences(&message), &message), mask(each.collect(), &message));
        }
    }

    #[test]
    fn the_process_remembers_a_secret_after_its_last_holder() {
        let mut secrets = Secrets::default();
        secrets.add(&[&Value::String("short-lived".into())]);
        drop(secrets);
        assert_eq!(Secrets::mask_all("short-lived"), MASK);
    }

    #[test]
    fn the_latest_secrets_are_remembered_within_a_bound() {
        let secret = |number: usize| format!("{number:0>968}");
        let mut recent = Recent::EMPTY;
        for batch in 0..500 {
            let texts = (0..10).map(|at| secret(batch * 10 + at).into());
            recent.remember(&Texts::new(texts.collect()));
            assert!(recent.newer.0.len() + recent.older.0.len() <= 2 * 1049);
        }
        let is_masked =
            |number| mask_sets([&recent.newer, &recent.older].into_iter(), &secret(number)) == MASK;
        assert!([3952, 4500, 4999].into_iter().all(is_masked));
        assert!(!is_masked(0));
    }

    #[test]
    fn the_password_in_a_secret_url_is_a_secret_too() {
        let mut secrets = Secrets::default();
        secrets.add(&[&Value::String("postgres://admin:p@ss:word@db:5432/a@b".into())]);
        assert_eq!(secrets.mask("admin gave p@ss:word"), "admin gave (sensitive value)");
        assert_eq!(password_in_url("https://host:8080/a:b@c"), None);
    }
}
