//! What the tables know and Terraform's schema has no place for.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use ring::digest::{SHA256, digest};
use serde_json::Value as Json;

use super::sparse;
use crate::dispatch::{Concept, Registry};
use crate::schema::tables::Words;
use crate::schema::{Contents, Field, Schema, Shape, Usage};

/// What a field takes over from those around it.
#[derive(Clone, Copy)]
struct Place {
    usage: Usage,
    is_secret: bool,
    /// Terraform's schema has no descriptions inside a plain object type, so they go here.
    is_in_plain_type: bool,
}

impl Place {
    const OTHER: Self = Self { usage: Usage::OTHER, is_secret: false, is_in_plain_type: false };
}

pub(super) fn provider(registry: &Registry) -> Json {
    fn each<H>(concept: &Concept<H>) -> Json {
        sparse(concept.entries.iter().map(|entry| (&*entry.name, stateless(entry.schema))))
    }
    fn stateless(schema: &Schema) -> Json {
        sparse([("fields", fields(schema, Place::OTHER))])
    }
    let resources = registry.resources.entries.iter().map(|entry| {
        let (state, identity) = entry.upgradable_versions();
        let own_identity = entry.resource().parts.own_identity;
        let written = sparse([
            ("fields", fields(entry.schema, Place { usage: Usage::RESOURCE, ..Place::OTHER })),
            ("identity_fields", own_identity.map(|schema| fields(schema, Place::OTHER)).into()),
            ("import_ids", entry.resource().import_forms().into()),
            ("upgrades_from", state.into()),
            ("identity_upgrades_from", identity.into()),
        ]);
        (&*entry.name, written)
    });
    let functions = registry.functions.entries.iter().map(|entry| {
        let plain = Place { is_in_plain_type: true, ..Place::OTHER };
        let read_only = Place { usage: Usage { is_read_only: true, ..plain.usage }, ..plain };
        let result = innermost(entry.signature().result).nested();
        let written = sparse([
            ("fields", fields(entry.schema, plain)),
            ("result_fields", result.map(|schema| fields(schema, read_only)).into()),
        ]);
        (&*entry.name, written)
    });
    sparse([
        ("provider", stateless(registry.provider.schema)),
        ("resources", sparse(resources)),
        ("data_sources", each(&registry.data_sources)),
        ("ephemeral_resources", each(&registry.ephemerals)),
        ("list_resources", each(&registry.lists)),
        ("actions", each(&registry.actions)),
        ("functions", sparse(functions)),
    ])
}

fn fields(schema: &Schema, place: Place) -> Json {
    sparse(schema.fields.iter().map(|each| (each.name, field(schema, each, place))))
}

fn field(parent: &Schema, field: &Field, place: Place) -> Json {
    let inside = Place {
        usage: place.usage.inside(field),
        is_secret: place.is_secret || field.is_secret(),
        is_in_plain_type: place.is_in_plain_type || field.nested().is_none(),
    };
    let replace = if field.is(Words::REPLACE) {
        Some("always")
    } else {
        field.extras.replace_if.map(|_| "sometimes")
    };
    let description = place.is_in_plain_type.then(|| field.full_description(parent, place.usage));
    let innermost = innermost(field.shape);
    sparse([
        ("description", description.into()),
        ("default", default(field, inside.is_secret).into()),
        ("env", field.extras.env.into()),
        ("replace", replace.into()),
        ("allowed", innermost.meaning.map(|meaning| meaning.allowed).into()),
        ("rules", field.constraints(parent).into()),
        ("words", api_words(field).into()),
        ("remarks", field.api_remarks(place.usage).into()),
        ("fields", innermost.nested().map(|inner| fields(inner, inside)).into()),
    ])
}

/// The words about what the API does with the field.
fn api_words(field: &Field) -> Vec<&'static str> {
    let words = [
        ("unreturned", field.is(Words::UNRETURNED)),
        ("create_only", field.is(Words::CREATE_ONLY)),
        ("optional", field.is_null_when_empty() && field.shape.is_scalar()),
        ("unordered", field.shape.unordered),
        ("extendable", field.is(Words::EXTENDABLE)),
    ];
    words.iter().filter(|(_, is_given)| *is_given).map(|(word, _)| *word).collect()
}

fn default(field: &Field, is_secret: bool) -> Option<String> {
    if field.has_client_default() {
        return Some("(from the provider)".into());
    }
    let Some(value) = field.extras.default?.fixed() else { return Some("(derived)".into()) };
    let text = value.to_string();
    if !is_secret && !field.shape.has(Contents::SECRET) {
        return Some(text);
    }
    // Enough to notice a change, too little to confirm a guess.
    let checksum = STANDARD_NO_PAD.encode(&digest(&SHA256, text.as_bytes()).as_ref()[..2]);
    Some(format!("(sensitive, checksum {checksum})"))
}

fn innermost(shape: &Shape) -> &Shape {
    shape.element().map_or(shape, innermost)
}
