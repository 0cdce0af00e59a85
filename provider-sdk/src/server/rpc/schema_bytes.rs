//! The answer to GetProviderSchema, with the blocks of resources and data sources encoded once each.
//!
//! In a large provider, a few structs recur thousands of times, deep inside each other. Prost would
//! build each anew, and measure it again at every level above it, which takes five times as long
//! on the schema of the AWS provider.

use std::collections::HashMap;

use ::bytes::Bytes;
use prost::Message;
use prost::encoding::{bytes, message, string};
use provider_sdk_proto::tfplugin6::get_provider_schema;

use super::incoming::Rpc;
use super::schema::{self, Flags};
use crate::dispatch::Registry;
use crate::schema::Schema;

const RESOURCE_SCHEMAS: u32 = 2;
const DATA_SOURCE_SCHEMAS: u32 = 3;
const ENTRY_KEY: u32 = 1;
const ENTRY_VALUE: u32 = 2;
/// Of a schema, and of a nested block.
const BLOCK: u32 = 2;
const ATTRIBUTES: u32 = 2;
const BLOCK_TYPES: u32 = 3;

pub(super) async fn provider_schema(rpc: Rpc, _: get_provider_schema::Request) -> Bytes {
    let (mut schemas, diagnostics) = rpc.finish(rpc.instance().describe(all_schemas).await);
    let rest = get_provider_schema::Response { diagnostics, ..Default::default() };
    schemas.extend(rest.encode_to_vec());
    schemas.into()
}

/// Decodes to [`schema::all_schemas`].
fn all_schemas(registry: &Registry) -> Vec<u8> {
    let (mut out, mut blocks) =
        (schema::small_schemas(registry).encode_to_vec(), Blocks::default());
    let mut add = |tag, name: &String, schema, version, flags| {
        let head = schema::schema_head(schema, version);
        let value = blocks.complete(&head, schema, flags);
        let mut entry = Vec::new();
        string::encode(ENTRY_KEY, name, &mut entry);
        bytes::encode(ENTRY_VALUE, &value, &mut entry);
        bytes::encode(tag, &entry, &mut out);
    };
    for entry in &registry.resources.entries {
        let version = entry.resource().parts.version;
        add(RESOURCE_SCHEMAS, &entry.name, entry.schema, version, Flags::RESOURCE);
    }
    for entry in &registry.data_sources.entries {
        let version = entry.schema.parts.version;
        add(DATA_SOURCE_SCHEMAS, &entry.name, entry.schema, version, Flags::STATEFUL);
    }
    out
}

/// The encoded members of each block.
#[derive(Default)]
struct Blocks(HashMap<(*const Schema, Flags), Vec<u8>>);

impl Blocks {
    /// `head` with its block's members. Protobuf merges two occurrences of a message field.
    fn complete(&mut self, head: &impl Message, schema: &'static Schema, flags: Flags) -> Vec<u8> {
        let key = (std::ptr::from_ref(schema), flags);
        if !self.0.contains_key(&key) {
            let members = self.members(schema, flags);
            self.0.insert(key, members);
        }
        let mut out = head.encode_to_vec();
        bytes::encode(BLOCK, &self.0[&key], &mut out);
        out
    }

    fn members(&mut self, schema: &'static Schema, flags: Flags) -> Vec<u8> {
        let mut out = Vec::new();
        for field in schema.fields {
            match field.nested().filter(|_| field.is_block()) {
                Some(inner) => {
                    let head = schema::nested_head(schema, field, flags);
                    let block = self.complete(&head, inner, flags.inside_block(field));
                    bytes::encode(BLOCK_TYPES, &block, &mut out);
                }
                None => {
                    message::encode(ATTRIBUTES, &schema::attribute(schema, field, flags), &mut out)
                }
            }
        }
        out
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{Field, Shape};

    #[test]
    fn a_block_that_recurs_keeps_what_differs_between_its_places() {
        let leaf = Shape::object(Schema::new([Field::new("size", Shape::NUMBER).default(1)]));
        let rule = Shape::object(Schema::new([
            Field::new("leaves", Shape::list(leaf)).block(),
            Field::new("name", Shape::STRING),
        ]));
        let root = Box::leak(Box::new(Schema::new([
            Field::new("open", Shape::list(rule)).block().description("One."),
            Field::new("secret", Shape::set(rule)).block().sensitive().description("Two."),
            Field::new("again", Shape::list(rule)).block().deprecated("Use `open`."),
            Field::new("nested", leaf),
        ])));
        let mut blocks = Blocks::default();
        let bytes = blocks.complete(&schema::schema_head(root, 3), root, Flags::STATEFUL);
        assert_eq!(Message::decode(&*bytes), Ok(schema::schema(root, 3, Flags::STATEFUL)));
        assert_eq!(blocks.0.len(), 5);
    }
}
