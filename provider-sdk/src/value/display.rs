//! Values and types as text in Terraform's language.

use std::fmt::{self, Display, Formatter};

use super::syntax::{Quoted, is_name};
use super::{Dynamic, Error, ObjectType, Step, Type, Value};

impl Value {
    /// What kind of value this is, for a message that must not quote it.
    pub(crate) fn kind_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Unknown(_) => "an unknown value",
            Self::Bool(_) => "a bool",
            Self::Number(_) => "a number",
            Self::String(_) => "a string",
            Self::List(_) => "a list",
            Self::Set(_) => "a set",
            Self::Tuple(_) => "a tuple",
            Self::Map(_) => "a map",
            Self::Object(_) => "an object",
            Self::Dynamic(dynamic) => dynamic.value.kind_name(),
        }
    }
}

impl Type {
    /// What kind of value has this type.
    pub(crate) fn kind_name(&self) -> &'static str {
        match self {
            Self::Bool => "a bool",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Dynamic => "a dynamic value with its type",
            Self::List(_) => "a list",
            Self::Set(_) => "a set",
            Self::Map(_) => "a map",
            Self::Tuple(_) => "a tuple",
            Self::Object(_) => "an object",
        }
    }

    #[cold]
    pub(super) fn mismatch(&self, found: &str) -> Error {
        Error::new(format_args!("expected {}, found {found}", self.kind_name()))
    }
}

impl ObjectType {
    #[cold]
    pub(super) fn no_attribute(name: &str) -> Error {
        Error::new("there is no such attribute").at(Step::quoted_attribute(name))
    }
}

/// One line, such as `{ id = (known after apply), ports = [80, 443] }`. Nothing is masked.
impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Unknown(_) => f.write_str("(known after apply)"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::String(text) => Quoted(text).fmt(f),
            Self::List(items) | Self::Set(items) | Self::Tuple(items) => {
                join(f, ["[", "]"], items, |f, item| item.fmt(f))
            }
            Self::Map(map) | Self::Object(map) if map.is_empty() => f.write_str("{}"),
            Self::Map(map) | Self::Object(map) => {
                join(f, ["{ ", " }"], map.iter(), |f, (key, value)| assign(f, key, value))
            }
            Self::Dynamic(dynamic) => dynamic.fmt(f),
        }
    }
}

/// The value, without its type.
impl Display for Dynamic {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// As a type constraint, such as `list(string)`.
impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Number => f.write_str("number"),
            Self::String => f.write_str("string"),
            Self::Dynamic => f.write_str("any"),
            Self::List(element) => write!(f, "list({element})"),
            Self::Set(element) => write!(f, "set({element})"),
            Self::Map(element) => write!(f, "map({element})"),
            Self::Tuple(types) => join(f, ["tuple([", "])"], types, |f, ty| ty.fmt(f)),
            Self::Object(object) => join(f, ["object({", "})"], object.iter(), |f, (name, ty)| {
                if object.is_optional(name) {
                    assign(f, name, &format_args!("optional({ty})"))
                } else {
                    assign(f, name, ty)
                }
            }),
        }
    }
}

fn assign(f: &mut Formatter<'_>, key: &str, value: &dyn Display) -> fmt::Result {
    if is_name(key) { write!(f, "{key} = {value}") } else { write!(f, "{} = {value}", Quoted(key)) }
}

fn join<T>(
    f: &mut Formatter<'_>,
    [open, close]: [&str; 2],
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.into_iter().enumerate() {
        f.write_str(if index == 0 { "" } else { ", " })?;
        write(f, item)?;
    }
    f.write_str(close)
}
