//! The schemas of data sources that show a resource's objects.

use super::field::{Extras, Words};
use super::object::{Parts, schema};
use super::{Contents, Field, Kind, ResourceSchema, Schema, Shape};
use crate::value::Value;

impl ResourceSchema {
    /// One object: the identity is the arguments, and all else is computed.
    pub(crate) fn lookup_schema(&self, type_name: &str) -> Schema {
        let arguments: Vec<Field> = self.identity_fields().map(argument).collect();
        let is_argument = |field: &Field| arguments.iter().any(|other| other.name == field.name);
        let results = shown_fields(self.schema).filter(|field| !is_argument(field));
        Schema::new(arguments.iter().copied().chain(results))
            .description(format!("Reads an existing `{type_name}`."))
    }

    /// Many objects: `filter` is the arguments, and `attribute` lists what it finds.
    pub(crate) fn listing_schema(
        &self,
        type_name: &str,
        filter: &Schema,
        attribute: &str,
    ) -> Schema {
        // Terraform allows no value of any type inside a list.
        let fields = shown_fields(self.schema).filter(|field| !field.shape.has(Contents::DYNAMIC));
        let objects = Field::new(attribute, Shape::list(Shape::object(Schema::new(fields))))
            .description("The objects that were found.")
            .computed();
        let fields: Vec<_> = [objects].into_iter().chain(filter.fields.iter().copied()).collect();
        schema(fields.leak(), Parts { is_plain: false, ..filter.parts })
            .description(format!("Lists each existing `{type_name}` that fits the arguments."))
    }
}

fn argument(part: &Field) -> Field {
    Field { words: part.words & Words::PLAIN, ..*part }.with_extras(|extras| {
        *extras = Extras { default: extras.default, checks: extras.checks, ..Extras::NONE };
    })
}

/// Each field that a read can fill, as a computed attribute.
fn shown_fields(schema: &Schema) -> impl Iterator<Item = Field> {
    let is_read =
        |field: &&Field| !field.shape.write_only && !field.is(Words::TIMEOUTS | Words::UNRETURNED);
    schema.fields.iter().filter(is_read).map(|field| {
        let kept_words = field.words & (Words::SENSITIVE | Words::OBJECT_TYPE | Words::PLAIN);
        let shape = Box::leak(Box::new(shown_shape(field.shape)));
        Field { shape, words: kept_words | Words::COMPUTED, extras: &Extras::NONE, ..*field }
    })
}

fn shown_shape(shape: &Shape) -> Shape {
    let shown = match shape.kind {
        _ if !shape.has(Contents::OBJECT) => return *shape,
        Kind::Object(schema) => {
            Shape::object(Schema::new(shown_fields(schema)).description(schema.parts.description))
        }
        Kind::List(element) => Shape::list(shown_shape(element)),
        Kind::Set(element) => Shape::set(shown_shape(element)),
        Kind::Map(element) => Shape::map(shown_shape(element)),
        _ => Shape::tuple(shape.element_shapes().map(shown_shape)),
    };
    if shape.sensitive { super::shape::sensitive(shown) } else { shown }
}

impl Shape {
    /// Drops each attribute in `value` that this shape lacks.
    fn trim(&self, value: &mut Value) {
        match self.kind {
            _ if value.is_null() || !self.has(Contents::OBJECT) => {}
            Kind::Object(schema) => *value = schema.trimmed(std::mem::take(value)),
            _ => self.element_shapes().zip(value.children_mut()).for_each(|(s, v)| s.trim(v)),
        }
    }
}

impl Schema {
    /// `object` with exactly this schema's attributes, at any depth.
    pub(crate) fn trimmed(&self, mut object: Value) -> Value {
        self.object(|field| {
            let mut value = object.attr_mut(field.name).map(std::mem::take).unwrap_or_default();
            field.shape.trim(&mut value);
            value
        })
    }
}
