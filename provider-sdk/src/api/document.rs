//! JSON that keeps every digit.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use super::place::keys;
use crate::value::{Dynamic, Error, Number, Result, ResultExt, Value};

/// The JSON of a request or an answer. Unlike `serde_json::Value`, it rounds no number.
///
/// A *place* in it is a list of keys with dots between them, such as `config.url`. A number picks
/// an element of an array, `\.` is a dot inside a key, and the empty place is the whole document.
///
/// ```
/// use provider_sdk::api::Document;
///
/// let mut hook = Document::parse(r#"{"id": 18446744073709551617, "events": ["push"]}"#)?;
/// assert_eq!(hook.get("events.0").and_then(Document::as_str), Some("push"));
/// hook.remove("events");
/// hook.set("config.active", true);
/// assert_eq!(hook.to_string(), r#"{"config":{"active":true},"id":18446744073709551617}"#);
/// # Ok::<(), provider_sdk::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum Document {
    /// `null`, which also stands for an answer without a body.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number. An infinite one is written as `null`.
    Number(Number),
    /// A string.
    String(String),
    /// An array.
    Array(Vec<Document>),
    /// An object.
    Object(BTreeMap<String, Document>),
}

impl Document {
    /// Reads JSON text.
    ///
    /// # Errors
    /// If it is invalid or past the [limits](crate::value::limits). The error quotes none of it.
    pub fn parse(json: impl AsRef<[u8]>) -> Result<Self> {
        let text = str::from_utf8(json.as_ref()).context("invalid JSON")?;
        Value::from_plain_json(text).map(|value| Self::from_value(&value))
    }

    /// The JSON of any serde type, such as what `serde_json::json!` makes.
    ///
    /// # Errors
    /// If `value` has no JSON form, or is past the [limits](crate::value::limits).
    pub fn from_serde(value: &(impl Serialize + ?Sized)) -> Result<Self> {
        Self::parse(serde_json::to_string(value)?)
    }

    /// Reads the document into a serde type.
    ///
    /// # Errors
    /// If it does not fit `T`. The error names the place, and quotes no value.
    pub fn to_serde<T: DeserializeOwned>(&self) -> Result<T> {
        // The error's path is a place in the JSON, which Terraform must not take for an attribute.
        Dynamic::new(self.to_value()).to_serde().map_err(Error::new)
    }

    /// What is at `place`, if anything is.
    pub fn get(&self, place: &str) -> Option<&Self> {
        keys(place).try_fold(self, |parent, key| parent.child(&key))
    }

    /// What is at `place`, to change it.
    pub fn get_mut(&mut self, place: &str) -> Option<&mut Self> {
        keys(place).try_fold(self, |parent, key| parent.child_mut(&key))
    }

    /// Puts `value` at `place`. A parent that is missing, or cannot hold the next key, becomes an
    /// object.
    pub fn set(&mut self, place: &str, value: impl Into<Self>) {
        *self.entry(place) = value.into();
    }

    /// Takes out what is at `place`.
    pub fn remove(&mut self, place: &str) -> Option<Self> {
        let mut keys: Vec<_> = keys(place).collect();
        let Some(last) = keys.pop() else { return Some(std::mem::take(self)) };
        match keys.iter().try_fold(self, |parent, key| parent.child_mut(key))? {
            Self::Object(members) => members.remove(&*last),
            Self::Array(items) => index_in(items, &last).map(|index| items.remove(index)),
            _ => None,
        }
    }

    /// Applies a JSON Merge Patch (RFC 7396): objects merge, `null` removes a member, and anything
    /// else replaces what was there.
    pub fn merge(&mut self, patch: Self) {
        let Self::Object(changes) = patch else {
            *self = patch;
            return;
        };
        let members = self.make_object();
        for (key, change) in changes {
            if change.is_null() {
                members.remove(&key);
            } else {
                members.entry(key).or_default().merge(change);
            }
        }
    }

    /// The elements of an array, and none of anything else.
    pub fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    /// Whether this is `null`.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The bool, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    /// The number, if this is one.
    pub fn as_number(&self) -> Option<&Number> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub(super) fn child(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Object(members) => members.get(key),
            Self::Array(items) => items.get(index_in(items, key)?),
            _ => None,
        }
    }

    fn child_mut(&mut self, key: &str) -> Option<&mut Self> {
        match self {
            Self::Object(members) => members.get_mut(key),
            Self::Array(items) => index_in(items, key).map(|index| &mut items[index]),
            _ => None,
        }
    }

    /// What is at `place`, which is made if it is missing.
    pub(super) fn entry(&mut self, place: &str) -> &mut Self {
        keys(place).fold(self, |parent, key| match (index_in(parent.items(), &key), parent) {
            (Some(index), Self::Array(items)) => &mut items[index],
            (_, parent) => parent.make_object().entry(key.into_owned()).or_default(),
        })
    }

    /// The members of this object. Anything else becomes an empty object first.
    pub(super) fn make_object(&mut self) -> &mut BTreeMap<String, Self> {
        match self {
            Self::Object(members) => members,
            other => {
                *other = Self::Object(BTreeMap::new());
                other.make_object()
            }
        }
    }

    /// What is unknown becomes null.
    pub(super) fn from_value(value: &Value) -> Self {
        match value.concrete() {
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Number(number.clone()),
            Value::String(text) => Self::String(text.to_string()),
            Value::List(items) | Value::Set(items) | Value::Tuple(items) => {
                Self::Array(items.iter().map(Self::from_value).collect())
            }
            Value::Map(map) | Value::Object(map) => Self::Object(
                map.iter().map(|(key, value)| (key.to_owned(), Self::from_value(value))).collect(),
            ),
            _ => Self::Null,
        }
    }

    /// Arrays become tuples, as in `jsondecode`.
    pub(super) fn to_value(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => Value::Bool(*value),
            Self::Number(number) => Value::Number(number.clone()),
            Self::String(text) => Value::from(text.as_str()),
            Self::Array(items) => Value::Tuple(items.iter().map(Self::to_value).collect()),
            Self::Object(members) => Value::Object(
                members.iter().map(|(key, member)| (key.clone(), member.to_value())).collect(),
            ),
        }
    }
}

fn index_in(items: &[Document], key: &str) -> Option<usize> {
    key.parse().ok().filter(|index| *index < items.len())
}

impl FromStr for Document {
    type Err = Error;

    fn from_str(json: &str) -> Result<Self> {
        Self::parse(json)
    }
}

/// Compact JSON, or indented with `{:#}`.
impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write =
            if f.alternate() { serde_json::to_string_pretty } else { serde_json::to_string };
        f.write_str(&write(self).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Only serde_json can write a number that is no `i64`.
impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(value) => value.serialize(serializer),
            Self::Number(number) if number.is_finite() => {
                if let Some(small) = number.to_i128().and_then(|wide| i64::try_from(wide).ok()) {
                    return small.serialize(serializer);
                }
                let digits = RawValue::from_string(number.to_string());
                digits.map_err(serde::ser::Error::custom)?.serialize(serializer)
            }
            Self::Null | Self::Number(_) => serializer.serialize_unit(),
            Self::String(text) => text.serialize(serializer),
            Self::Array(items) => items.serialize(serializer),
            Self::Object(members) => members.serialize(serializer),
        }
    }
}

/// This works only straight from serde_json: not below `#[serde(flatten)]`, nor in an untagged or
/// internally tagged enum, where serde has already rounded the numbers.
impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Value::deserialize(deserializer).map(|value| Self::from_value(&value))
    }
}

macro_rules! conversions {
    ($($variant:ident: $($ty:ty),+;)+) => {$($(
        impl From<$ty> for Document {
            fn from(value: $ty) -> Self {
                Self::$variant(value.into())
            }
        }
    )+)+};
}

conversions! {
    Bool: bool;
    Number: Number, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize;
    String: &str, &String, String;
    Array: Vec<Document>;
}
