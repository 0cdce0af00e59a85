//! Types whose parsing is their validation, and whose equality is their meaning.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use std::fmt::Display;
use std::str::FromStr;

use super::Model;
use super::scalars::text;
use crate::schema::listing;
use crate::schema::tables::Meaning;
use crate::value::{Error, Result, Value};

fn check<T: Model>(value: &Value) -> Result<()> {
    T::from_value(value).map(drop)
}

fn canonical<T: Model>(value: &Value) -> Option<Value> {
    T::from_value(value).ok().map(|parsed| parsed.to_tree())
}

fn same<T: Model + PartialEq>(a: &Value, b: &Value) -> bool {
    matches!((T::from_value(a), T::from_value(b)), (Ok(a), Ok(b)) if a == b)
}

/// Of a type that has one spelling for each value.
pub(super) const fn checked_meaning<T: Model>() -> Meaning {
    Meaning { check: check::<T>, canonical: None, same: None, allowed: &[] }
}

/// Of a type that writes equal values alike.
pub(super) const fn respelled_meaning<T: Model>() -> Meaning {
    Meaning { canonical: Some(canonical::<T>), ..checked_meaning::<T>() }
}

/// Of an author's type, whose equal values may still be written differently.
pub const fn custom_meaning<T: Model + PartialEq>() -> Meaning {
    Meaning { same: Some(same::<T>), ..respelled_meaning::<T>() }
}

pub const fn enum_meaning<T: Model>(allowed: &'static [&'static str]) -> Meaning {
    Meaning { allowed, ..checked_meaning::<T>() }
}

/// The position of `value` among an enum's values.
pub fn read_enum(value: &Value, allowed: &[&str]) -> Result<usize> {
    let text = text(value)?;
    let found = allowed.iter().position(|allowed| *allowed == text);
    found.ok_or_else(|| Error::new(format!("must be {}", listing(allowed, "or"))))
}

pub fn parse_text<T: FromStr<Err: Display>>(value: &Value) -> Result<T> {
    text(value)?.parse().map_err(Error::new)
}

pub fn display_text<T: Display>(value: &T) -> Value {
    Value::String(value.to_string())
}

pub fn convert_from<Repr, T: TryFrom<Repr, Error: Display>>(repr: Result<Repr>) -> Result<T> {
    T::try_from(repr?).map_err(Error::new)
}

pub fn convert_into<Repr, T: Clone + Into<Repr>>(value: &T) -> Repr {
    value.clone().into()
}
