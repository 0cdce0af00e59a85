//! Paths that the compiler checks.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use std::fmt;
use std::marker::PhantomData;

use super::Model;
use super::collections::{Elements, Keyed};
use crate::schema::{Kind, Shape};
use crate::value::{Path, Step};

/// The path from a struct `M` to a value of type `T` inside it.
///
/// Each derive gives a struct one constant per field, in upper case. Longer paths are joined
/// from those: `Firewall::RULES.index(0).then(Rule::PORT)`.
pub struct Attr<M, T> {
    /// Empty for a flattened struct.
    name: &'static str,
    /// Whether the field is a lone struct that Terraform sees as a list.
    is_lone_block: bool,
    rest: Path,
    types: PhantomData<fn(M) -> T>,
}

pub const fn attr<M, T>(name: &'static str) -> Attr<M, T> {
    Attr { name, is_lone_block: false, rest: Path::root(), types: PhantomData }
}

pub const fn attr_of_one<M, T>(name: &'static str, is_lone_block: bool) -> Attr<M, T> {
    Attr { name, is_lone_block, rest: Path::root(), types: PhantomData }
}

impl Shape {
    #[doc(hidden)]
    pub const fn is_object(&self) -> bool {
        matches!(self.kind, Kind::Object(_))
    }
}

impl<M, T> Attr<M, T> {
    fn extend<U>(self, steps: &Path) -> Attr<M, U> {
        let Self { name, is_lone_block, rest, .. } = self;
        Attr { name, is_lone_block, rest: rest.join(steps), types: PhantomData }
    }
}

impl<M, T: Model> Attr<M, T> {
    /// A field of this nested struct.
    pub fn then<U>(self, field: Attr<T::Present, U>) -> Attr<M, U> {
        self.extend(&field.into())
    }

    /// An element of this list. In a set, it is the element at that position in this request.
    pub fn index(self, index: usize) -> Attr<M, <T::Present as Elements>::Element>
    where
        T::Present: Elements,
    {
        let is_set = matches!(T::SHAPE.kind, Kind::Set(_));
        self.extend(&if is_set { Step::Element(index) } else { Step::Index(index) }.into())
    }

    /// An entry of this map.
    pub fn key(self, key: impl Into<String>) -> Attr<M, <T::Present as Elements>::Element>
    where
        T::Present: Elements + Keyed,
    {
        self.extend(&Step::Key(key.into()).into())
    }
}

impl<M, T> From<Attr<M, T>> for Path {
    fn from(attr: Attr<M, T>) -> Self {
        let head = if attr.name.is_empty() { Self::root() } else { Self::from(attr.name) };
        if attr.is_lone_block { head.index(0) } else { head }.join(&attr.rest)
    }
}

impl<M, T> Clone for Attr<M, T> {
    fn clone(&self) -> Self {
        Self { rest: self.rest.clone(), ..*self }
    }
}

impl<M, T> fmt::Display for Attr<M, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&Path::from(self.clone()), f)
    }
}

impl<M, T> fmt::Debug for Attr<M, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
