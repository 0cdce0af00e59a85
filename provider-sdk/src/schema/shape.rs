//! What a Rust type looks like to Terraform.

use super::mapping::TypeMapping;
use super::{Contents, Schema};
use crate::value::{Result, Type, Value};

/// A Terraform type, with whether it may be null and what its values mean.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub(crate) kind: Kind,
    pub(crate) nullable: bool,
    pub(crate) write_only: bool,
    /// Whether the type, or its elements' type, is marked `sensitive`.
    pub(crate) sensitive: bool,
    /// A list that stands for one object or none.
    pub(crate) single: bool,
    /// A list whose order means nothing to the API.
    pub(crate) unordered: bool,
    /// Whether the provider can be configured while the value is unknown.
    pub(crate) may_be_unknown: bool,
    pub(crate) meaning: Option<&'static Meaning>,
    pub(crate) mapping: &'static TypeMapping,
    pub(crate) contents: Contents,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Bool,
    Number,
    String,
    Dynamic,
    List(&'static Shape),
    Set(&'static Shape),
    Map(&'static Shape),
    Tuple(&'static [&'static Shape]),
    Object(&'static Schema),
}

/// What a Rust type adds to its representation. Each function takes wholly known values.
#[derive(Clone, Copy, Debug)]
pub struct Meaning {
    pub(crate) check: fn(&Value) -> Result<()>,
    /// The value as its Rust type writes it back.
    pub(crate) printed: fn(&Value) -> Option<Value>,
    /// One spelling for values that mean the same; absent if each has only one.
    pub(crate) canonical: Option<fn(&Value) -> Option<Value>>,
    /// Equality, if it may hold between values whose canonical forms differ.
    pub(crate) same: Option<fn(&Value, &Value) -> bool>,
    /// An enum's values.
    pub(crate) allowed: &'static [&'static str],
}

impl Shape {
    /// `bool`.
    pub const BOOL: Self = Self::of(Kind::Bool, Contents::NONE);
    /// `number`.
    pub const NUMBER: Self = Self::of(Kind::Number, Contents::NONE);
    /// `string`.
    pub const STRING: Self = Self::of(Kind::String, Contents::NONE);
    /// A value of any type.
    pub const DYNAMIC: Self = Self::of(Kind::Dynamic, Contents::DYNAMIC.union(Contents::SPELLINGS));

    const fn of(kind: Kind, contents: Contents) -> Self {
        let sensitive = matches!(kind, Kind::List(e) | Kind::Set(e) | Kind::Map(e) if e.sensitive);
        Self {
            kind,
            nullable: false,
            write_only: false,
            sensitive,
            single: false,
            unordered: false,
            may_be_unknown: false,
            meaning: None,
            mapping: &TypeMapping::PLAIN,
            contents,
        }
    }

    /// Allows null, as `Option` does.
    #[must_use]
    pub const fn or_null(mut self) -> Self {
        self.contents = self.contents.union_if(self.nullable, Contents::NESTED_OPTION);
        self.nullable = true;
        self
    }

    /// Allows null, and lets the provider be configured while the value is unknown, as
    /// [`Maybe`](crate::Maybe) does.
    #[must_use]
    pub const fn or_unknown(self) -> Self {
        let mut shape = self.or_null();
        shape.may_be_unknown = true;
        shape.contents = shape.contents.union(Contents::MAYBE_UNKNOWN);
        shape
    }

    /// Keeps the value out of plans and state, as [`WriteOnly`](crate::WriteOnly) does.
    #[must_use]
    pub const fn write_only(mut self) -> Self {
        self.write_only = true;
        self.contents = self.contents.union(Contents::WRITE_ONLY);
        self
    }

    pub(crate) const fn list_of(element: &'static Self) -> Self {
        Self::of(Kind::List(element), element.in_sequence())
    }

    pub(crate) const fn set_of(element: &'static Self) -> Self {
        let write_only = element.contents.has(Contents::WRITE_ONLY);
        let contents = element.in_sequence().union_if(write_only, Contents::WRITE_ONLY_IN_SET);
        let contents = contents.union(element.without_position());
        Self::of(Kind::Set(element), contents.union(Contents::SET))
    }

    pub(crate) const fn map_of(element: &'static Self) -> Self {
        Self::of(Kind::Map(element), element.in_collection())
    }

    pub(crate) const fn tuple_of(elements: &'static [&'static Self]) -> Self {
        let mut contents = Contents::NONE;
        let mut index = 0;
        while index < elements.len() {
            let element = elements[index];
            contents = contents
                .union(element.contents)
                .union_if(element.write_only, Contents::WRITE_ONLY_ELEMENT);
            index += 1;
        }
        Self::of(Kind::Tuple(elements), contents)
    }

    const fn in_collection(&self) -> Contents {
        self.contents
            .union_if(self.contents.has(Contents::DYNAMIC), Contents::DYNAMIC_IN_COLLECTION)
            .union_if(self.write_only, Contents::WRITE_ONLY_ELEMENT)
    }

    const fn in_sequence(&self) -> Contents {
        let unpaired = self.contents.has(Contents::REPLACE_IF) && !self.has_key();
        self.in_collection().union_if(unpaired, Contents::REPLACE_IF_WITHOUT_KEY)
    }

    /// The fault of an element that only a `key` could find in the API's answer.
    const fn without_position(&self) -> Contents {
        let is_unpaired = self.has(Contents::KEPT) && !self.has_key();
        Contents::NONE.union_if(is_unpaired, Contents::KEPT_WITHOUT_KEY)
    }

    pub(crate) const fn has(&self, contents: Contents) -> bool {
        self.contents.has(contents)
    }

    /// Whether this is an object with `key` fields.
    pub(crate) const fn has_key(&self) -> bool {
        matches!(self.kind, Kind::Object(schema) if schema.has_key)
    }

    pub(crate) const fn is_scalar(&self) -> bool {
        matches!(self.kind, Kind::Bool | Kind::Number | Kind::String)
    }

    /// The elements of a list, set or map.
    pub(crate) const fn element(&self) -> Option<&'static Self> {
        match self.kind {
            Kind::List(element) | Kind::Set(element) | Kind::Map(element) => Some(element),
            _ => None,
        }
    }

    /// The object that this is, or is a collection of.
    pub(crate) const fn nested(&self) -> Option<&'static Schema> {
        let inner = if let Some(element) = self.element() { element } else { self };
        if let Kind::Object(schema) = inner.kind { Some(schema) } else { None }
    }

    /// The outermost objects in this shape.
    pub(crate) fn objects(&self) -> Vec<&'static Schema> {
        match self.kind {
            Kind::Object(schema) => vec![schema],
            Kind::Tuple(elements) => elements.iter().flat_map(|shape| shape.objects()).collect(),
            _ => self.element().map(Self::objects).unwrap_or_default(),
        }
    }

    /// The empty collection, if this is a collection.
    pub(crate) fn empty(&self) -> Option<Value> {
        match self.kind {
            Kind::List(_) => Some(Value::List(Vec::new())),
            Kind::Set(_) => Some(Value::Set(Vec::new())),
            Kind::Map(_) => Some(Value::Map(crate::value::Map::new())),
            _ => None,
        }
    }

    /// What an API may not tell from null: the empty collection, `""`, `0` or `false`.
    pub(crate) fn zero(&self) -> Option<Value> {
        match self.kind {
            Kind::Bool => Some(Value::Bool(false)),
            Kind::Number => Some(Value::from(0)),
            Kind::String => Some(Value::from("")),
            _ => self.empty(),
        }
    }

    /// Whether the Rust type surely holds [`Self::zero`]. An enum or a parsed type may not.
    pub(crate) const fn has_zero(&self) -> bool {
        match self.meaning {
            Some(meaning) if self.is_scalar() => {
                matches!(self.kind, Kind::Number) && meaning.same.is_none()
            }
            _ => self.is_scalar() || self.element().is_some(),
        }
    }

    /// Whether the order of the elements has no meaning.
    pub(crate) const fn is_in_any_order(&self) -> bool {
        self.unordered || matches!(self.kind, Kind::Set(_))
    }

    /// Whether a part of a provider's setting is unknown, other than inside a `Maybe`.
    pub(crate) fn needs_unknown_part(&self, value: &Value) -> bool {
        match self.kind {
            _ if self.may_be_unknown => false,
            _ if value.is_unknown() || !self.has(Contents::MAYBE_UNKNOWN) => value.has_unknown(),
            Kind::Object(schema) => {
                let mut fields = schema.fields.iter();
                fields.any(|field| field.shape.needs_unknown_part(value.attr(field.name)))
            }
            _ => self.zip(value).any(|(element, item)| element.needs_unknown_part(item)),
        }
    }

    /// The type of the values.
    pub fn value_type(&self) -> Type {
        match self.kind {
            Kind::Bool => Type::Bool,
            Kind::Number => Type::Number,
            Kind::String => Type::String,
            Kind::Dynamic => Type::Dynamic,
            Kind::List(element) => Type::List(Box::new(element.value_type())),
            Kind::Set(element) => Type::Set(Box::new(element.value_type())),
            Kind::Map(element) => Type::Map(Box::new(element.value_type())),
            Kind::Tuple(elements) => Type::Tuple(elements.iter().map(|e| e.value_type()).collect()),
            Kind::Object(schema) => schema.value_type(),
        }
    }
}

/// The shape of a struct.
pub const fn object_shape(schema: &'static Schema) -> Shape {
    Shape::of(Kind::Object(schema), schema.contents.union(Contents::OBJECT))
}

/// The shape of a block with `max_items = 1`: a single struct becomes a list of it.
pub const fn at_most_one(shape: &'static Shape) -> Shape {
    match shape.kind {
        Kind::Object(_) => {
            Shape { single: true, ..Shape::of(Kind::List(shape), shape.in_collection()) }
        }
        _ => *shape,
    }
}

/// The shape of a list that is marked `unordered`.
pub const fn unordered(list: &Shape) -> Shape {
    let mut contents = list.contents.union(Contents::SPELLINGS);
    if let Some(element) = list.element() {
        contents = contents.union(element.without_position());
    }
    Shape { unordered: true, contents, ..*list }
}

/// The shape of an enum's variant, which is null while another is chosen.
pub const fn variant_shape(payload: &Shape) -> Shape {
    payload.or_null()
}

/// The shape of a type that is marked `sensitive`.
pub const fn sensitive(shape: Shape) -> Shape {
    Shape { sensitive: true, contents: shape.contents.union(Contents::SENSITIVE), ..shape }
}

/// The shape of a type that is stored as `repr`.
pub const fn with_meaning(repr: &Shape, meaning: &'static Meaning) -> Shape {
    let contents = repr
        .contents
        .union_if(meaning.canonical.is_some(), Contents::SPELLINGS)
        .union_if(meaning.same.is_some(), Contents::LOOSE_EQUALITY);
    Shape { meaning: Some(meaning), contents, ..*repr }
}
