//! A value as a plan or a state shows it.

use std::fmt;

use provider_sdk::Model;
use provider_sdk::value::{Error, Map, Number, Path, Step, Type, Value};
use serde::de::DeserializeOwned;

use crate::failure::OrPanic;

/// A value from a plan or a state, which knows where it is unknown or sensitive.
///
/// It compares with text, numbers, bools, arrays of them and `serde_json::json!`, and prints with
/// its sensitive parts masked. JSON has no sets or maps, so they appear as sequences and objects.
#[derive(Clone, Default)]
pub struct Observed {
    value: Value,
    /// Has the value's shape down to each `true`, which marks what is sensitive.
    marks: Value,
}

/// One place where two values differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The place.
    pub path: Path,
    /// What the first value has there.
    pub before: Observed,
    /// What the second value has there.
    pub after: Observed,
}

impl Observed {
    pub(crate) fn new(value: Value, marks: Value) -> Self {
        Self { value, marks }
    }

    /// Another value, with the same parts marked sensitive.
    pub(crate) fn with_value(&self, value: Value) -> Self {
        Self::new(value, self.marks.clone())
    }

    pub(crate) fn has_sensitive_part(&self) -> bool {
        has_mark(&self.marks)
    }

    /// Puts back the unknown values that a plan's JSON lists apart.
    pub(crate) fn with_unknown(mut self, unknown: &Value) -> Self {
        self.value = merge_unknown(&self.value, unknown);
        self
    }

    /// What lies at `path`, such as `rule[0].port` or `tags["a.b"]`.
    ///
    /// # Panics
    /// If the path is malformed or leads nowhere.
    #[track_caller]
    pub fn get(&self, path: &str) -> Observed {
        let parsed = if path.is_empty() { Ok(Path::root()) } else { path.parse() };
        let found = parsed.and_then(|path| self.try_get(&path));
        found.map_err(|error| format!("cannot get `{path}` of {self}: {error}")).or_panic()
    }

    /// What lies at `path`.
    ///
    /// # Errors
    /// If the path leads nowhere.
    pub fn try_get(&self, path: &Path) -> Result<Observed, Error> {
        let resolved = self.value.resolve(path)?;
        let marks = resolved.steps().iter().fold(&self.marks, |marks, step| match step {
            Step::Index(index) | Step::Element(index) => element(marks, *index),
            Step::Attribute(name) => entry(marks, name),
            Step::Key(key) => entry(marks, key),
            _ => marks,
        });
        Ok(Self::new(self.value.get(path)?.clone(), marks.clone()))
    }

    /// The value itself, secrets included.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Whether this is null.
    pub fn is_null(&self) -> bool {
        self.value.is_null()
    }

    /// Whether this is unknown until apply, as a whole.
    pub fn is_unknown(&self) -> bool {
        self.value.is_unknown()
    }

    /// Whether this is sensitive as a whole, or lies inside something that is.
    pub fn is_sensitive(&self) -> bool {
        is_marked(&self.marks)
    }

    /// The text.
    ///
    /// # Panics
    /// If this is no string.
    #[track_caller]
    pub fn as_str(&self) -> &str {
        self.value.as_str().ok_or_else(|| format!("{self} is not a string")).or_panic()
    }

    /// The elements of a list, a set or a tuple.
    ///
    /// # Panics
    /// If this is none of them.
    #[track_caller]
    pub fn elements(&self) -> Vec<Observed> {
        let items = self.value.as_slice().ok_or_else(|| format!("{self} is not a list or a set"));
        (0..items.or_panic().len()).map(|index| self.element(index)).collect()
    }

    /// Reads the value into one of the provider's own types. Attributes that it lacks are dropped.
    ///
    /// # Panics
    /// If it does not fit, or a part that it has is unknown.
    #[track_caller]
    pub fn read<M: Model>(&self) -> M {
        let (mut value, ty) = (self.value.clone(), M::value_type());
        drop_extra(&mut value, &ty);
        let read = value.convert(&ty).and_then(|value| M::from_value(&value));
        read.map_err(|error| self.unfit::<M>(&error)).or_panic()
    }

    /// Reads the value into any type that serde can read from JSON.
    ///
    /// # Panics
    /// If it does not fit, or any part is unknown.
    #[track_caller]
    pub fn deserialize<T: DeserializeOwned>(&self) -> T {
        let read = self.value.to_plain_json().and_then(|json| Ok(serde_json::from_str(&json)?));
        read.map_err(|error| self.unfit::<T>(&error)).or_panic()
    }

    /// Each place where `other` differs. What either side marks as sensitive is masked on both.
    pub fn differences(&self, other: &Observed) -> Vec<Difference> {
        let mut found = Vec::new();
        self.collect_differences(other, Path::root(), &mut found);
        found
    }

    fn collect_differences(&self, other: &Observed, path: Path, found: &mut Vec<Difference>) {
        if same(&self.value, &other.value) {
            return;
        }
        let (a, b) = (&self.value, &other.value);
        let open = !self.is_sensitive() && !other.is_sensitive();
        if let (true, Some(a), Some(b)) = (open, a.as_map(), b.as_map()) {
            let before = found.len();
            let added = b.iter().filter(|(key, _)| a.get(key).is_none());
            for (key, _) in a.iter().chain(added) {
                let path = path.clone().attribute(key.to_owned());
                self.entry(key).collect_differences(&other.entry(key), path, found);
            }
            // Otherwise they differ only in keys whose values are null.
            if found.len() > before {
                return;
            }
        } else if let (true, Some(a), Some(b)) = (open, a.as_slice(), b.as_slice())
            && a.len() == b.len()
        {
            for index in 0..a.len() {
                let path = path.clone().index(index);
                self.element(index).collect_differences(&other.element(index), path, found);
            }
            return;
        }
        let masked = Value::Bool(has_mark(&self.marks) || has_mark(&other.marks));
        let (before, after) = (Self::new(a.clone(), masked.clone()), Self::new(b.clone(), masked));
        found.push(Difference { path, before, after });
    }

    fn entry(&self, key: &str) -> Observed {
        let value = self.value.as_map().and_then(|map| map.get(key));
        Self::new(value.cloned().unwrap_or_default(), entry(&self.marks, key).clone())
    }

    fn element(&self, index: usize) -> Observed {
        let value = self.value.as_slice().and_then(|items| items.get(index));
        Self::new(value.cloned().unwrap_or_default(), element(&self.marks, index).clone())
    }

    fn unfit<T>(&self, error: &Error) -> String {
        let name = std::any::type_name::<T>();
        if has_mark(&self.marks) {
            // A parser's message may quote the secret.
            return format!("{self} does not fit {name}, at `{}`", error.path());
        }
        format!("{self} does not fit {name}: {error}")
    }
}

static UNMARKED: Value = Value::Null;

fn is_marked(marks: &Value) -> bool {
    marks.as_bool() == Some(true)
}

fn has_mark(marks: &Value) -> bool {
    is_marked(marks)
        || marks.as_slice().is_some_and(|items| items.iter().any(has_mark))
        || marks.as_map().is_some_and(|map| map.iter().any(|(_, marks)| has_mark(marks)))
}

fn entry<'a>(marks: &'a Value, key: &str) -> &'a Value {
    marks.as_map().map_or(marks, |map| map.get(key).unwrap_or(&UNMARKED))
}

fn element(marks: &Value, index: usize) -> &Value {
    marks.as_slice().map_or(marks, |items| items.get(index).unwrap_or(&UNMARKED))
}

fn merge_unknown(value: &Value, unknown: &Value) -> Value {
    if is_marked(unknown) {
        return Value::UNKNOWN;
    }
    let mut merged = value.clone();
    match &mut merged {
        Value::Map(map) | Value::Object(map) => {
            let flags = unknown.as_map().into_iter().flat_map(Map::iter);
            for (key, unknown) in flags.filter(|(_, unknown)| has_mark(unknown)) {
                let known = map.get(key).unwrap_or(&UNMARKED);
                map.insert(key.to_owned(), merge_unknown(known, unknown));
            }
        }
        Value::List(items) | Value::Set(items) | Value::Tuple(items) => {
            for (item, unknown) in items.iter_mut().zip(unknown.as_slice().unwrap_or_default()) {
                *item = merge_unknown(item, unknown);
            }
        }
        _ => {}
    }
    merged
}

fn drop_extra(value: &mut Value, ty: &Type) {
    match (value, ty) {
        (Value::Object(map), Type::Object(object)) => {
            let kept = std::mem::take(map).into_iter().filter_map(|(name, mut value)| {
                drop_extra(&mut value, object.get(&name)?);
                Some((name, value))
            });
            *map = kept.collect();
        }
        (Value::Object(map), Type::Map(ty)) => map.iter_mut().for_each(|(_, v)| drop_extra(v, ty)),
        (Value::Tuple(items), Type::List(ty) | Type::Set(ty)) => {
            items.iter_mut().for_each(|item| drop_extra(item, ty));
        }
        (Value::Tuple(items), Type::Tuple(types)) => {
            items.iter_mut().zip(types).for_each(|(item, ty)| drop_extra(item, ty));
        }
        _ => {}
    }
}

/// Equality as far as JSON can tell: a list equals a tuple, and a map an object.
fn same(a: &Value, b: &Value) -> bool {
    if let (Some(a), Some(b)) = (a.as_slice(), b.as_slice()) {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
    } else if let (Some(a), Some(b)) = (a.as_map(), b.as_map()) {
        a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.0 == b.0 && same(a.1, b.1))
    } else {
        a == b
    }
}

fn write_masked(f: &mut fmt::Formatter<'_>, value: &Value, marks: &Value) -> fmt::Result {
    let separator = |index| if index == 0 { "" } else { ", " };
    if value.is_unknown() {
        f.write_str("(known after apply)")
    } else if is_marked(marks) && !value.is_null() {
        f.write_str("(sensitive value)")
    } else if let Some(items) = value.as_slice() {
        f.write_str("[")?;
        for (index, item) in items.iter().enumerate() {
            f.write_str(separator(index))?;
            write_masked(f, item, element(marks, index))?;
        }
        f.write_str("]")
    } else if let Some(map) = value.as_map() {
        f.write_str("{")?;
        for (index, (key, item)) in map.iter().enumerate() {
            write!(f, "{}{key} = ", separator(index))?;
            write_masked(f, item, entry(marks, key))?;
        }
        f.write_str("}")
    } else {
        write!(f, "{value}")
    }
}

impl fmt::Display for Observed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_masked(f, &self.value, &self.marks)
    }
}

impl fmt::Debug for Observed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_root() {
            write!(f, "{}: ", self.path)?;
        }
        write!(f, "{} -> {}", self.before, self.after)
    }
}

impl<'de> serde::Deserialize<'de> for Observed {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::new(Value::deserialize(deserializer)?, Value::Null))
    }
}

impl PartialEq for Observed {
    fn eq(&self, other: &Self) -> bool {
        same(&self.value, &other.value)
    }
}

impl PartialEq<Value> for Observed {
    fn eq(&self, other: &Value) -> bool {
        same(&self.value, other)
    }
}

impl PartialEq<serde_json::Value> for Observed {
    fn eq(&self, other: &serde_json::Value) -> bool {
        serde_json::from_str::<Value>(&other.to_string()).is_ok_and(|other| *self == other)
    }
}

impl PartialEq<bool> for Observed {
    fn eq(&self, other: &bool) -> bool {
        self.value.as_bool() == Some(*other)
    }
}

impl<T, const N: usize> PartialEq<[T; N]> for Observed
where
    Observed: PartialEq<T>,
{
    fn eq(&self, other: &[T; N]) -> bool {
        self.value.as_slice().is_some_and(|items| items.len() == N)
            && other.iter().enumerate().all(|(index, item)| self.element(index) == *item)
    }
}

macro_rules! compare_with {
    (text: $($text:ty),*; numbers: $($number:ty),*) => {
        $(impl PartialEq<$text> for Observed {
            fn eq(&self, other: &$text) -> bool {
                self.value.as_str() == Some(&other[..])
            }
        })*
        $(impl PartialEq<$number> for Observed {
            fn eq(&self, other: &$number) -> bool {
                let other = other.to_string().parse::<Number>();
                other.is_ok_and(|other| self.value.as_number() == Some(&other))
            }
        })*
    };
}

compare_with!(text: str, &str, String; numbers: i32, i64, i128, u16, u32, u64, u128, usize, f64, Number);
