//! Types whose parsing is their validation, and whose equality is their meaning.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use std::fmt::Display;
use std::str::FromStr;

use super::Model;
use super::traits::text;
use crate::schema::listing;
use crate::schema::tables::Meaning;
use crate::value::{Error, Result, Value};

fn check<T: Model>(value: &Value) -> Result<()> {
    T::from_value(value).map(drop)
}

/// The value as `T` writes it, and as Terraform would then keep it.
fn canonical<T: Model>(value: &Value) -> Option<Value> {
    let mut written = T::from_value(value).ok()?.to_tree();
    written.normalize();
    Some(written)
}

fn same<T: Model + Comparable>(a: &Value, b: &Value) -> bool {
    let are_equal = |a: &Value, b: &Value| matches!((T::from_value(a), T::from_value(b)), (Ok(a), Ok(b)) if a.means(&b));
    if are_equal(a, b) {
        return true;
    }
    // Terraform normalizes what a type writes. One that decodes `e%CC%81` writes `e` and an accent,
    // and gets back `é`.
    if is_ascii(a) && is_ascii(b) {
        return false;
    }
    canonical::<T>(a).zip(canonical::<T>(b)).is_some_and(|(a, b)| are_equal(&a, &b))
}

fn is_ascii(value: &Value) -> bool {
    value.as_str().map_or_else(|| value.children().all(is_ascii), str::is_ascii)
}

/// Of a type that has one spelling for each value.
pub(super) const fn checked_meaning<T: Model>() -> Meaning {
    Meaning {
        check: check::<T>,
        printed: canonical::<T>,
        canonical: None,
        same: None,
        allowed: &[],
    }
}

/// Of a type that writes equal values alike.
pub(super) const fn respelled_meaning<T: Model>() -> Meaning {
    Meaning { canonical: Some(canonical::<T>), ..checked_meaning::<T>() }
}

/// Of an author's type, whose equal values may still be written differently.
pub const fn custom_meaning<T: Model + Comparable>() -> Meaning {
    Meaning { same: Some(same::<T>), ..respelled_meaning::<T>() }
}

/// The same for a type that is stored as a `Repr`, whose own check comes first.
pub const fn via_meaning<T: Model + Comparable, Repr: Model>() -> Meaning {
    let check = |value: &Value| {
        Repr::SHAPE.meaning.map_or(Ok(()), |meaning| (meaning.check)(value))?;
        check::<T>(value)
    };
    Meaning { check, ..custom_meaning::<T>() }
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

pub fn parse_text<T: Parsed>(value: &Value) -> Result<T> {
    T::parse(text(value)?)
}

pub fn display_text<T: Printed>(value: &T) -> Value {
    value.print().into()
}

pub fn convert_from<Repr, T: ReadVia<Repr>>(repr: Result<Repr>) -> Result<T> {
    T::read(repr?)
}

pub fn convert_into<Repr, T: WrittenVia<Repr>>(value: &T) -> Repr {
    value.write()
}

// These only stand for traits of std, so that the error for a missing one says the fix.

#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say which values mean the same",
    note = "derive or implement `PartialEq`"
)]
pub trait Comparable {
    fn means(&self, other: &Self) -> bool;
}

#[diagnostic::do_not_recommend]
impl<T: PartialEq> Comparable for T {
    fn means(&self, other: &Self) -> bool {
        self == other
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from a string",
    note = "implement `FromStr` with an error that has `Display`, or name another representation with `#[tf(via = T)]`"
)]
pub trait Parsed: Sized {
    fn parse(text: &str) -> Result<Self>;
}

#[diagnostic::do_not_recommend]
impl<T: FromStr<Err: Display>> Parsed for T {
    fn parse(text: &str) -> Result<Self> {
        text.parse().map_err(Error::new)
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written as a string",
    note = "implement `Display`"
)]
pub trait Printed {
    fn print(&self) -> String;
}

#[diagnostic::do_not_recommend]
impl<T: Display> Printed for T {
    fn print(&self) -> String {
        self.to_string()
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from a `{Repr}`",
    note = "implement `TryFrom<{Repr}>` with an error that has `Display`"
)]
pub trait ReadVia<Repr>: Sized {
    fn read(repr: Repr) -> Result<Self>;
}

#[diagnostic::do_not_recommend]
impl<Repr, T: TryFrom<Repr, Error: Display>> ReadVia<Repr> for T {
    fn read(repr: Repr) -> Result<Self> {
        T::try_from(repr).map_err(Error::new)
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written as a `{Repr}`",
    note = "derive `Clone`, and write `impl From<{Self}> for {Repr}`"
)]
pub trait WrittenVia<Repr> {
    fn write(&self) -> Repr;
}

#[diagnostic::do_not_recommend]
impl<Repr, T: Clone + Into<Repr>> WrittenVia<Repr> for T {
    fn write(&self) -> Repr {
        self.clone().into()
    }
}
