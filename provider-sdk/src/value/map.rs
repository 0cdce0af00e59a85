//! The entries of a map or an object.

use std::borrow::Cow;

use smol_str::SmolStr;

use super::Value;

/// The most entries that a lookup goes through one by one.
const MOST_SCANNED: usize = 16;

/// Borrowed from the schema, or else inline if it is short, so that few keys cost an allocation.
pub(super) type Key = SmolStr;

pub(super) fn key(text: Cow<'static, str>) -> Key {
    match text {
        Cow::Borrowed(text) => Key::new_static(text),
        Cow::Owned(text) => Key::new(text),
    }
}

/// The entries of a map or the attributes of an object, sorted by key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Map {
    pub(super) entries: Vec<(Key, Value)>,
}

impl Map {
    pub(super) fn key_at(&self, position: usize) -> &str {
        &self.entries[position].0
    }

    /// An empty map.
    pub const fn new() -> Self {
        Self { entries: Vec::new() }
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The value at `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.position(key).map(|index| &self.entries[index].1)
    }

    /// The value at `key`, to change it.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.position(key).map(|index| &mut self.entries[index].1)
    }

    /// Sets the value at `key`, and returns the one that was there.
    pub fn insert(&mut self, key: impl Into<Cow<'static, str>>, value: Value) -> Option<Value> {
        let key = key.into();
        match self.find(&key) {
            Ok(index) => Some(std::mem::replace(&mut self.entries[index].1, value)),
            Err(index) => {
                self.entries.insert(index, (self::key(key), value));
                None
            }
        }
    }

    /// Takes the value at `key` out.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.position(key).map(|index| self.entries.remove(index).1)
    }

    /// The entries, sorted by key.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.entries.iter().map(|(key, value)| (&**key, value))
    }

    /// The entries, sorted by key, to change their values.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (&str, &mut Value)> {
        self.entries.iter_mut().map(|(key, value)| (&**key, value))
    }

    /// Takes over entries in any order. Of those with one key, the last wins.
    pub(super) fn from_entries(entries: Vec<(Key, Value)>) -> Self {
        let mut entries = sorted_by_key(entries);
        entries.shrink_to_fit();
        Self { entries }
    }

    /// Like `collect`, for keys that live no longer than the call.
    pub(crate) fn copying_keys<'a>(entries: impl Iterator<Item = (&'a str, Value)>) -> Self {
        Self::from_entries(entries.map(|(key, value)| (Key::new(key), value)).collect())
    }

    /// Most maps are an object's few attributes, of which a scan rules most out by their length.
    pub(super) fn position(&self, key: &str) -> Option<usize> {
        if self.entries.len() > MOST_SCANNED {
            return self.find(key).ok();
        }
        self.entries.iter().position(|(other, _)| other == key)
    }

    fn find(&self, key: &str) -> Result<usize, usize> {
        self.entries.binary_search_by(|(other, _)| (**other).cmp(key))
    }
}

/// Of entries with one key, the last wins.
impl<K: Into<Cow<'static, str>>> FromIterator<(K, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        let entries = entries.into_iter().map(|(text, value)| (key(text.into()), value));
        Self { entries: sorted_by_key(entries.collect()) }
    }
}

impl IntoIterator for Map {
    type Item = (Cow<'static, str>, Value);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        let entries = self.entries.into_iter().map(|(key, value)| (key.to_string().into(), value));
        entries.collect::<Vec<_>>().into_iter()
    }
}

pub(super) fn sorted_by_key<K: Ord, T>(mut entries: Vec<(K, T)>) -> Vec<(K, T)> {
    if !entries.is_sorted_by(|a, b| a.0 < b.0) {
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
    }
    entries
}
