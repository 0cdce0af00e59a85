//! Paths that the compiler checks.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use std::fmt;
use std::marker::PhantomData;

use super::collections::{Elements, Keyed};
use super::object::list_of_one;
use super::{Maybe, Model};
use crate::schema::{Kind, Shape};
use crate::value::{Path, Result, Step, Value};

/// The path from a struct `M` to a value of type `T` inside it.
///
/// Each derive gives a struct one constant per field, in upper case. Longer paths are joined
/// from those: `Firewall::RULES.index(0).then(Rule::PORT)`.
#[doc(alias("AtName", "AtListIndex", "AtMapKey"))]
pub struct Attr<M, T> {
    start: Start,
    rest: Path,
    end: End,
    types: PhantomData<fn(M) -> T>,
}

/// How the value at the end of a path lies in the tree.
#[derive(Clone, Copy)]
enum End {
    Plain,
    /// The only element of a list, which is empty without it.
    SingleBlock,
    /// Some attributes of an object.
    Flattened,
}

/// The field of `M` at which a path starts.
#[derive(Clone, Copy)]
enum Start {
    Attribute(&'static str),
    /// A single struct that Terraform sees as a list.
    SingleBlock(&'static str),
    /// A flattened struct, which adds no step.
    Flattened,
}

pub const fn attr<M, T>(name: &'static str) -> Attr<M, T> {
    Attr::new(Start::Attribute(name), End::Plain)
}

pub const fn attr_of_one<M, T>(name: &'static str, is_single_block: bool) -> Attr<M, T> {
    if is_single_block { Attr::new(Start::SingleBlock(name), End::SingleBlock) } else { attr(name) }
}

pub const fn flattened_attr<M, T>() -> Attr<M, T> {
    Attr::new(Start::Flattened, End::Flattened)
}

impl Shape {
    #[doc(hidden)]
    pub const fn is_object(&self) -> bool {
        matches!(self.kind, Kind::Object(_))
    }
}

impl<M, T> Attr<M, T> {
    const fn new(start: Start, end: End) -> Self {
        Self { start, rest: Path::root(), end, types: PhantomData }
    }

    fn extend<U>(self, steps: &Path, end: End) -> Attr<M, U> {
        Attr { start: self.start, rest: self.rest.join(steps), end, types: PhantomData }
    }
}

impl<M, T: Model> Attr<M, T> {
    /// A field of this nested struct.
    pub fn then<U>(self, field: Attr<T::Present, U>) -> Attr<M, U> {
        let end = field.end;
        self.extend(&field.into(), end)
    }

    /// An element of this list. In a set, it is the element at that position in this request.
    pub fn index(self, index: usize) -> Attr<M, <T::Present as Elements>::Element>
    where
        T::Present: Elements,
    {
        let is_set = matches!(T::SHAPE.kind, Kind::Set(_));
        let step = if is_set { Step::Element(index) } else { Step::Index(index) };
        self.extend(&step.into(), End::Plain)
    }

    /// An entry of this map.
    pub fn key(self, key: impl Into<String>) -> Attr<M, <T::Present as Elements>::Element>
    where
        T::Present: Elements + Keyed,
    {
        self.extend(&Step::Key(key.into()).into(), End::Plain)
    }

    /// Reads what is at this path below `root`.
    pub(crate) fn read<U>(self, root: &Value, read: fn(&Value) -> Result<U>) -> Result<Maybe<U>> {
        let end = self.end;
        let path = Path::from(self);
        match (end, T::SHAPE.kind, root.get(&path)?) {
            // Its siblings may be unknown while it is not.
            (End::Flattened, Kind::Object(schema), object @ Value::Object(_)) => {
                let own = schema.object(|field| object.attr(field.name).clone());
                Maybe::read(&own, &Path::root(), read).map_err(|error| error.at(&path))
            }
            _ => Maybe::read(root, &path, read),
        }
    }

    /// The attributes that this stands for: itself, or the fields of a flattened struct.
    pub(crate) fn paths(self) -> Vec<Path> {
        match (self.end, T::SHAPE.kind, Path::from(self)) {
            (End::Flattened, Kind::Object(schema), path) => {
                schema.fields.iter().map(|field| path.clone().attribute(field.name)).collect()
            }
            (.., path) => vec![path],
        }
    }

    /// What to put where, so that this path has `value`.
    pub(crate) fn assignments(self, value: &T) -> Result<Vec<(Path, Value)>> {
        let end = self.end;
        let path = Path::from(self);
        Ok(match (end, value.to_value().map_err(|error| error.at(&path))?) {
            (End::SingleBlock, value) => vec![(path.parent().unwrap_or(path), list_of_one(value))],
            (End::Flattened, Value::Object(own)) => {
                own.into_iter().map(|(name, value)| (path.clone().attribute(name), value)).collect()
            }
            (_, value) => vec![(path, value)],
        })
    }
}

impl<M, T> From<Attr<M, T>> for Path {
    fn from(attr: Attr<M, T>) -> Self {
        let start = match attr.start {
            Start::Attribute(name) => Self::from(name),
            Start::SingleBlock(name) => Self::from(name).index(0),
            Start::Flattened => Self::root(),
        };
        start.join(&attr.rest)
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
