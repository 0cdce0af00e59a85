//! The fields of a struct, and the rules among them.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use std::fmt;

use super::field::{Check, Words};
use super::{Contents, Field, Kind, Shape};
use crate::value::{Path, Type, Value};

/// The attributes and blocks of a provider, a resource, a data source or a nested object.
#[derive(Clone, Copy)]
pub struct Schema {
    /// In the order of declaration, with flattened structs spread out.
    pub(crate) fields: &'static [Field],
    pub(crate) parts: Parts,
    pub(crate) contents: Contents,
    pub(crate) has_key: bool,
    pub(crate) has_block: bool,
    pub(crate) changes_in_place: bool,
}

/// What a schema has besides fields.
#[derive(Clone, Copy)]
pub struct Parts {
    pub description: &'static str,
    /// Whether the description is not Markdown.
    pub is_plain: bool,
    /// A function's, if it is not the description's first paragraph.
    pub summary: Option<&'static str>,
    /// What a data source reports. Nothing stored depends on it.
    pub version: u32,
    pub deprecated: Option<&'static str>,
    pub groups: &'static [(Group, &'static [&'static str])],
    /// Validators of the whole object.
    pub checks: &'static [Check],
    /// The fields as declared, if any is flattened: its struct's rules hold here too.
    pub unflattened: &'static [Field],
    /// Each operation's timeout where the user sets none.
    pub default_timeouts: &'static [(&'static str, &'static str)],
}

impl Parts {
    pub const NONE: Self = Self {
        description: "",
        is_plain: false,
        summary: None,
        version: 0,
        deprecated: None,
        groups: &[],
        checks: &[],
        unflattened: &[],
        default_timeouts: &[],
    };
}

/// How many of a group of fields may be set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    ExactlyOne,
    AtLeastOne,
    AtMostOne,
    AllOrNone,
}

pub const fn schema(fields: &'static [Field], parts: Parts) -> Schema {
    let mut contents = Contents::NONE;
    let mut words = 0;
    let mut changes_in_place = false;
    let mut rest = fields;
    while let [field, tail @ ..] = rest {
        contents = contents.union(field.contents());
        words |= field.words;
        changes_in_place = changes_in_place || field.changes_in_place();
        rest = tail;
    }
    Schema {
        fields,
        parts,
        contents: contents.without_faults(),
        has_key: words & Words::KEY != 0,
        has_block: words & Words::BLOCK != 0,
        changes_in_place,
    }
}

impl Schema {
    /// The object type of the values.
    pub fn value_type(&self) -> Type {
        Type::Object(self.fields.iter().map(|f| (f.name, f.shape.value_type())).collect())
    }

    pub(crate) const fn has(&self, contents: Contents) -> bool {
        self.contents.has(contents)
    }

    #[doc(hidden)]
    pub const fn is_own_input(&self) -> bool {
        self.contents.is_own_input()
    }

    pub(crate) fn field(&self, name: &str) -> Option<&'static Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// An object with a value for each field.
    pub(crate) fn object(&self, mut value: impl FnMut(&'static Field) -> Value) -> Value {
        Value::Object(self.fields.iter().map(|field| (field.name, value(field))).collect())
    }

    /// Visits this schema's parts, and those of each struct that it flattens and the user sets.
    pub(crate) fn for_each_parts(&self, visit: &mut dyn FnMut(&Parts)) {
        visit(&self.parts);
        for field in self.parts.unflattened.iter().filter(|field| !field.is_computed()) {
            if let Some(schema) = field.flattened() {
                schema.for_each_parts(visit);
            }
        }
    }

    /// The innermost field on `path`, and the shape at its end.
    pub(crate) fn locate(&self, path: &Path) -> Option<(&'static Field, &'static Shape)> {
        let (first, rest) = path.steps().split_first()?;
        let field = self.field(&first.as_key())?;
        rest.iter().try_fold((field, field.shape), |(field, shape), step| match shape.kind {
            Kind::Object(schema) => schema.field(&step.as_key()).map(|field| (field, field.shape)),
            Kind::Tuple(elements) => Some((field, *elements.get(step.as_index().ok()?)?)),
            _ => Some((field, shape.element()?)),
        })
    }
}

impl Shape {
    /// The elements of a collection or a tuple, each with its shape.
    pub(crate) fn zip<'v>(
        &self,
        value: &'v Value,
    ) -> impl Iterator<Item = (&'static Shape, &'v Value)> + use<'v> {
        self.element_shapes().zip(value.children())
    }

    /// The shape of each element in turn: endless for a collection, empty for a scalar or object.
    pub(crate) fn element_shapes(&self) -> impl Iterator<Item = &'static Shape> + use<> {
        let tuple = if let Kind::Tuple(elements) = self.kind { elements } else { &[] };
        tuple.iter().copied().chain(self.element().into_iter().cycle())
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Schema").field("fields", &self.fields).finish_non_exhaustive()
    }
}
