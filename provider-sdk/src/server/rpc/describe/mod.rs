//! A provider's description of itself, from which `cargo provider` writes pages and finds breaking
//! changes.

mod behavior;
mod terraform;

use serde_json::{Value as Json, json};

pub(crate) use self::terraform::schemas_as_json;
use super::{RegistryBackend, schema};
use crate::server::Protocol;

/// Raised only for a change that an older reader would misread; new keys need none.
const FORMAT_VERSION: u32 = 1;

impl RegistryBackend {
    pub(in crate::server) fn describe(&self) -> String {
        format!("{:#}\n", self.description_json())
    }

    pub(in crate::server) fn description_json(&self) -> Json {
        let all = schema::all_schemas(&self.registry);
        let needs_v6 = terraform::has_nested_attribute(&all);
        let protocols = self.protocols.iter().filter(|each| **each == Protocol::V6 || !needs_v6);
        json!({
            "format_version": FORMAT_VERSION,
            "name": self.registry.name,
            "address": &*self.address,
            "protocols": protocols.map(|protocol| *protocol as u8).collect::<Vec<_>>(),
            "schema": schemas_as_json(&all, &schema::all_identities(&self.registry)),
            "behavior": behavior::provider(&self.registry),
        })
    }
}

/// An object without the entries that say nothing, which keeps a snapshot short.
fn sparse<'a>(entries: impl IntoIterator<Item = (&'a str, Json)>) -> Json {
    let says_something = |value: &Json| match value {
        Json::Null => false,
        Json::Bool(flag) => *flag,
        Json::Number(number) => number.as_u64() != Some(0),
        Json::String(text) => !text.is_empty(),
        Json::Array(items) => !items.is_empty(),
        Json::Object(entries) => !entries.is_empty(),
    };
    object(entries.into_iter().filter(|(_, value)| says_something(value)))
}

/// Spares each caller a sort, as [`schema::by_name`] does.
fn object<'a>(entries: impl Iterator<Item = (&'a str, Json)>) -> Json {
    let mut object = serde_json::Map::new();
    object.extend(entries.map(|(name, value)| (name.to_owned(), value)));
    object.into()
}
