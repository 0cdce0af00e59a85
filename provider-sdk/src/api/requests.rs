//! The JSON of each request, and its answer.

use super::read::{Missing, Reading, read};
use super::write::{Writer, changed_places};
use super::{Document, hide};
use crate::model::{Model, Object, Partial};
use crate::plan::plan_to_input;
use crate::provider::{Change, Create, Fetch, Read, Resource, Update};
use crate::schema::tables::{Words, object_shape, with_mapping};
use crate::schema::{Field, Schema, Shape};
use crate::value::{Error, NULL, Result, Value};

impl<R: Resource> Create<R> {
    /// The JSON of all that the user set, with defaults and write-only values.
    pub fn body(&self) -> Document {
        let change = &self.checkpoint.change;
        Writer::WHOLE.request(&shape_of::<R>(change.schema), &change.desired(), &NULL)
    }

    /// The same without `replace` and `create_only` fields, for an API that takes some settings
    /// only in an update after the create.
    pub fn update_body(&self) -> Document {
        let change = &self.checkpoint.change;
        let nothing_set = change.schema.object(|_| Value::Null);
        Writer::AFTER_CREATE.request(&shape_of::<R>(change.schema), &change.desired(), &nothing_set)
    }

    /// Makes the struct from the API's answer, which says that the object now exists. What the
    /// answer lacks comes from the plan or the checkpoint; pass [`Document::Null`] if it has no
    /// body. Once the identity is known, this is also a checkpoint.
    ///
    /// # Errors
    /// If the answer does not fit. The error names the attribute and the place in the JSON.
    pub fn answer(&self, answer: &Document) -> Result<R> {
        let change = &self.checkpoint.change;
        let reading = change.read::<R>(answer);
        if is_identified(change.schema, &reading.value) {
            change.save_answer(reading.value.clone());
        } else if let Some(error) = reading.error {
            let advice = "The object may exist without being in state: import it or delete it.";
            return Err(Error::new(format!("{} {advice}", error.message())).at(error.path()));
        }
        reading.into_model()
    }
}

impl<R: Resource> Update<R> {
    /// The JSON of all that the user wants now, for an API that replaces the whole object. A value
    /// that the user has cleared is there too, as in [`patch`](Self::patch).
    pub fn body(&self) -> Document {
        let change = &self.checkpoint.change;
        Writer::WHOLE.request(&shape_of::<R>(change.schema), &change.desired(), &change.prior)
    }

    /// What changes, as a JSON Merge Patch (RFC 7396). A cleared value is null, or else empty,
    /// zero or false if its field is `optional`. A write-only value is there whenever it is set.
    pub fn patch(&self) -> Document {
        let change = &self.checkpoint.change;
        Writer::PATCH.request(&shape_of::<R>(change.schema), &change.desired(), &change.prior)
    }

    /// The places of the fields in [`patch`](Self::patch), such as `config.url`, for an update
    /// mask. It is empty if nothing changes that the API is sent.
    pub fn changed_paths(&self) -> Vec<String> {
        let change = &self.checkpoint.change;
        changed_places(change.schema, &change.desired(), &change.prior)
    }

    /// Makes the struct from the API's answer. What the answer lacks comes from the plan or the
    /// prior state; pass [`Document::Null`] if it has no body.
    ///
    /// # Errors
    /// If the answer does not fit. State then keeps the parts of it that do, such as a new name.
    pub fn answer(&self, answer: &Document) -> Result<R> {
        let change = &self.checkpoint.change;
        let reading = change.read::<R>(answer);
        if reading.error.is_some() {
            let shape = shape_of::<R>(change.schema);
            change.save_answer(read(&shape, answer, &change.known(), Missing::AsKnown).value);
        }
        reading.into_model()
    }
}

impl<R: Resource> Read<R> {
    /// Makes the struct from the API's answer. A key that the answer lacks clears a field that can
    /// be null, and leaves any other as it is stored.
    ///
    /// # Errors
    /// If the answer does not fit. The error names the attribute and the place in the JSON.
    pub fn answer(&self, answer: &Document) -> Result<R> {
        let shape = shape_of::<R>(self.schema);
        let reading = read(&shape, answer, self.stored.value(), Missing::Cleared);
        hide(&reading.secrets, &self.context);
        reading.into_model()
    }
}

impl<D: Object> Fetch<D> {
    /// The input as an object, in which all that is computed is null.
    pub fn known(&self) -> Partial<D> {
        self.known.clone()
    }

    /// Makes the struct from the API's answer. What the answer lacks comes from the input.
    ///
    /// # Errors
    /// If the answer does not fit. The error names the attribute and the place in the JSON.
    pub fn answer(&self, answer: &Document) -> Result<D> {
        let reading = read(D::SHAPE, answer, self.known.value(), Missing::AsKnown);
        hide(&reading.secrets, &self.context);
        reading.into_model()
    }
}

impl Change {
    /// The plan with its write-only values, and null for what is unknown.
    fn desired(&self) -> Value {
        let mut desired = plan_to_input(self.schema, &self.planned, &self.config).into_owned();
        desired.clear_unknowns();
        desired
    }

    fn read<R: Model>(&self, answer: &Document) -> Reading {
        let mut known = (*self.planned).clone();
        fill_unknowns(&mut known, &self.known());
        let reading = read(&shape_of::<R>(self.schema), answer, &known, Missing::AsKnown);
        hide(&reading.secrets, &self.context);
        reading
    }
}

/// `R::SHAPE`, which lacks the fields if the schema was built at run time.
fn shape_of<R: Model>(schema: &'static Schema) -> Shape {
    with_mapping(&object_shape(schema), R::SHAPE.mapping)
}

/// Gives each unknown part of `planned` the value that `earlier` has there. The elements of a
/// list or a set may have moved, so what is unknown in them becomes null.
fn fill_unknowns(planned: &mut Value, earlier: &Value) {
    match planned {
        Value::Unknown(_) => *planned = earlier.clone(),
        Value::Object(map) | Value::Map(map) => {
            map.iter_mut().for_each(|(key, value)| fill_unknowns(value, earlier.attr(key)));
        }
        other => other.clear_unknowns(),
    }
}

/// Whether `read` and `delete` could find the object. Without `identity` fields, any value that
/// the server gives once and for all may be what names it.
fn is_identified(schema: &Schema, object: &Value) -> bool {
    let has_identity = schema.fields.iter().any(|field| field.is(Words::IDENTITY));
    let names_object = |field: &&Field| {
        if has_identity {
            field.is(Words::IDENTITY)
        } else {
            field.is(Words::STABLE) || field.name == "id"
        }
    };
    let mut naming = schema.fields.iter().filter(names_object);
    naming.all(|field| {
        (field.shape.nullable && !field.is_computed()) || !object.attr(field.name).is_null()
    })
}
