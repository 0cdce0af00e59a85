//! What the `api` words say: where fields lie in an API's JSON, and the form that types have there.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use super::field::Words;
use super::{Field, Kind, Schema, Shape};

#[derive(Clone, Copy, Debug)]
pub struct FieldMapping {
    /// Where it lies in a request.
    pub write: Place,
    /// Where it lies in an answer.
    pub read: Place,
    /// Whether numbers, bools and `Json` are sent as strings.
    pub is_string: bool,
    pub sending: Sending,
}

impl FieldMapping {
    pub const PLAIN: Self =
        Self { write: Place::Name, read: Place::Name, is_string: false, sending: Sending::Changes };
}

/// What a patch holds of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sending {
    /// The parts that change.
    Changes,
    /// All of it, if any part changes.
    Whole,
    /// All of it, in every request, even if it is omitted.
    Always,
    /// All of it, if the sibling of this name changes.
    With(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// Under the field's Terraform name.
    Name,
    /// At keys such as `config.url`. With none, its members lie among its siblings.
    At(&'static str),
    Nowhere,
}

#[derive(Clone, Copy, Debug)]
pub struct TypeMapping {
    /// Where the object lies in a whole answer.
    pub envelope: &'static str,
    /// Where it lies in a whole request.
    pub body_envelope: &'static str,
    pub form: Form,
}

impl TypeMapping {
    pub const PLAIN: Self = Self { envelope: "", body_envelope: "", form: Form::Plain };
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// What Terraform's type suggests.
    Plain,
    /// A string that holds JSON, which the API takes in place.
    Json,
    /// An enum of strings: each value in Terraform, in a request and in an answer.
    Renamed(&'static [[&'static str; 3]]),
    /// An enum with data.
    Union(Tagging),
}

/// How JSON says which variant it holds.
#[derive(Clone, Copy, Debug)]
pub enum Tagging {
    /// `{"disk": {"size": 1}}`
    External,
    /// `{"type": "disk", "size": 1}`, or `{"type": "disk", "spec": {"size": 1}}` with `content`.
    Tagged { tag: &'static str, content: &'static str },
    /// `{"size": 1}`
    Untagged,
}

/// The shape of a type that has this mapping.
pub const fn with_mapping(shape: &Shape, mapping: &'static TypeMapping) -> Shape {
    Shape { mapping, ..*shape }
}

/// Whether the API sees an object with fixed keys, which can lie among other keys.
pub const fn has_members(field: &Field) -> bool {
    field.shape.single || matches!(field.shape.kind, Kind::Object(_))
}

impl Field {
    pub(crate) fn write_place(&self) -> Option<&'static str> {
        self.place(self.extras.mapping.write).filter(|_| !self.is_computed_only())
    }

    pub(crate) fn read_place(&self) -> Option<&'static str> {
        self.place(self.extras.mapping.read)
    }

    /// What the API calls this variant of an enum.
    pub(crate) fn variant_name(&self) -> &'static str {
        self.read_place().unwrap_or(self.name)
    }

    fn place(&self, place: Place) -> Option<&'static str> {
        match place {
            _ if self.is(Words::TIMEOUTS) => None,
            Place::Name if self.is(Words::FLATTEN) => Some(""),
            Place::Name => Some(self.name),
            Place::At(place) => Some(place),
            Place::Nowhere => None,
        }
    }

    /// The fields that this one spreads out among its siblings, if it is marked `flatten`.
    pub(crate) fn flattened(&self) -> Option<&'static Schema> {
        self.shape.nested().filter(|_| self.is(Words::FLATTEN))
    }
}

impl Schema {
    /// The fields as the struct has them, where a flattened struct is one.
    pub(crate) fn declared(&self) -> &'static [Field] {
        if self.parts.unflattened.is_empty() { self.fields } else { self.parts.unflattened }
    }
}

impl Shape {
    /// Whether this is a variant without data.
    pub(crate) fn is_unit(&self) -> bool {
        matches!(self.kind, Kind::Object(schema) if schema.fields.is_empty())
    }

    /// The fields, if this is a struct or a block of at most one.
    pub(crate) fn as_struct(&self) -> Option<&'static Schema> {
        let object = self.element().filter(|_| self.single).unwrap_or(self);
        match (object.kind, object.mapping.form) {
            (Kind::Object(schema), Form::Plain) => Some(schema),
            _ => None,
        }
    }
}
