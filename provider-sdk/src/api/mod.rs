//! The API's side: request bodies, patches and answers as JSON, from the schema tables.
//!
//! A request writes its own JSON, and makes the struct from the API's answer. `api` words say
//! where that JSON differs from what Terraform sees.
//!
//! ```
//! use provider_sdk::api::Document;
//! use provider_sdk::prelude::*;
//!
//! #[derive(Resource)]
//! #[tf(api(rename_all = "camelCase", envelope = "webhook"))]
//! struct Webhook {
//!     #[tf(identity, computed)]
//!     id: u64,
//!     #[tf(api = "config.url")]
//!     url: String,
//!     branch_filter: Option<String>,
//! }
//!
//! async fn send(method: &str, path: &str, body: Document) -> Result<Document> {
//!     Err(format!("your client sends {body} with {method} to {path}").into())
//! }
//!
//! async fn update(req: Update<Webhook>) -> Result<Webhook> {
//!     let path = format!("hooks/{}", req.prior.id);
//!     req.answer(&send("PATCH", &path, req.patch()).await?)
//! }
//! ```
//!
//! The functions here do the same apart from a request, for queries and for crates that build on
//! the SDK.

mod document;
mod place;
mod read;
mod requests;
#[cfg(test)]
mod tests;
mod write;

pub use self::document::Document;
use self::read::{Missing, Reading, read};
use self::write::Writer;
use crate::model::{Model, Partial};
use crate::plan::{Scope, equivalent_field};
use crate::provider::{Context, Resource};
use crate::schema::tables::Words;
use crate::schema::{Contents, Kind, has_name};
use crate::value::{NULL, Path, Result, Value};

/// The JSON of what users set of an object, as in the body of a create.
pub fn encode<M: Model>(object: &Partial<M>) -> Document {
    Writer::WHOLE.request(M::SHAPE, &object.value().without_unknowns(), &NULL)
}

/// Makes an object from JSON, as the answer to a read. `known` has what the JSON does not say,
/// such as the parent of a listed object.
///
/// # Errors
/// If the JSON does not fit. The error names the attribute and the place.
pub fn decode<M: Model>(json: &Document, known: &Partial<M>) -> Result<M> {
    read(M::SHAPE, json, &known.value().without_unknowns(), Missing::Cleared).into_model()
}

/// `known`, overlaid with each value of the JSON that fits.
pub fn reveal<M: Model>(json: &Document, known: &Partial<M>) -> Partial<M> {
    Partial::new(read(M::SHAPE, json, &known.value().without_unknowns(), Missing::AsKnown).value)
}

/// Masks the sensitive values of an answer in the call's logs and diagnostics, from now on.
/// `answer` is one object or an array of them, and need not fit.
pub fn hide_secrets<M: Model>(answer: &Document, context: &Context) {
    if !M::SHAPE.has(Contents::SECRET) {
        return;
    }
    let objects = match answer {
        Document::Array(items) => items,
        one => std::slice::from_ref(one),
    };
    let secrets =
        objects.iter().flat_map(|json| read(M::SHAPE, json, &NULL, Missing::AsKnown).secrets);
    hide(&secrets.collect::<Vec<_>>(), context);
}

/// The attribute that lies at a place in a request or an answer, for an error in which the API
/// names one. Case does not count, and `rules.0.port`, `rules[0].port` and `/rules/0/port` are
/// the same place.
pub fn attribute_at<M: Model>(place: &str) -> Option<Path> {
    place::attribute_at(M::SHAPE, place)
}

/// Whether a place, spelt as for [`attribute_at`], lies in a sensitive or write-only field. It does
/// not look inside sets.
pub fn is_secret_at<M: Model>(place: &str) -> bool {
    let Kind::Object(schema) = M::SHAPE.kind else { return false };
    let mut path_and_parents = std::iter::successors(attribute_at::<M>(place), Path::parent);
    path_and_parents.any(|path| schema.locate(&path).is_some_and(|(field, _)| field.is_secret()))
}

/// Whether `M` has an attribute or a block that Terraform calls `name`.
pub const fn has_field<M: Model>(name: &str) -> bool {
    matches!(M::SHAPE.kind, Kind::Object(schema) if has_name(schema.fields, name))
}

/// Whether a user can change any field of `R` and keep the object, so that it needs an update.
pub const fn changes_in_place<R: Resource>() -> bool {
    R::RESOURCE.schema.changes_in_place
}

/// The identity that the `identity` fields of `object` make.
///
/// # Errors
/// If one of them is missing or does not fit.
pub fn identity<R: Resource>(object: &Partial<R>) -> Result<R::Identity> {
    R::identity_from_value(object.value())
}

/// The ID that imports `object`, if its resource has an identity. A part that is not known stays
/// as its name in braces, as in `acme/{id}`.
pub fn import_id<R: Resource>(object: &Partial<R>) -> Option<String> {
    R::RESOURCE.import_id_of(object.value())
}

/// The Terraform names of the fields that are marked `identity`.
pub fn identity_fields<R: Resource>() -> Vec<&'static str> {
    let fields = R::RESOURCE.schema.fields.iter().filter(|field| field.is(Words::IDENTITY));
    fields.map(|field| field.name).collect()
}

/// Whether the `identity` fields of two objects mean the same. Never, if there are none.
pub fn same_identity<R: Resource>(a: &Partial<R>, b: &Partial<R>) -> bool {
    let fields = R::RESOURCE.schema.fields.iter();
    let mut fields = fields.filter(|field| field.is(Words::IDENTITY)).peekable();
    fields.peek().is_some()
        && fields.all(|field| {
            let [a, b] = [a, b].map(|object| object.value().attr(field.name));
            equivalent_field(field, a, b, Scope::Whole)
        })
}

fn hide(secrets: &[Value], context: &Context) {
    context.hide_values(&Vec::from_iter(secrets));
}

impl Reading {
    fn into_model<M: Model>(self) -> Result<M> {
        self.error.map_or_else(|| M::from_value(&self.value), Err)
    }
}
