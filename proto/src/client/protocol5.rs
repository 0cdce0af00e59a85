//! Where protocol 5 differs from 6: the names of six RPCs, and the numbering of a schema.

use std::ops::Range;

use bytes::{Bytes, BytesMut};
use prost::DecodeError;
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

/// Each RPC's name in protocol 6, and in 5.
const RENAMED: [(&str, &str); 6] = [
    ("GetProviderSchema", "GetSchema"),
    ("ValidateProviderConfig", "PrepareProviderConfig"),
    ("ValidateResourceConfig", "ValidateResourceTypeConfig"),
    ("ValidateDataResourceConfig", "ValidateDataSourceConfig"),
    ("ConfigureProvider", "Configure"),
    ("StopProvider", "Stop"),
];

/// Protocol 5's name for an RPC of protocol 6.
pub fn method(in_6: &str) -> &str {
    RENAMED.iter().find(|(new, _)| *new == in_6).map_or(in_6, |(_, old)| old)
}

/// Protocol 6's name for an RPC of either protocol.
pub fn method_in_6(method: &str) -> &str {
    RENAMED.iter().find(|(_, old)| *old == method).map_or(method, |(new, _)| new)
}

/// The messages on the way from the answer to GetProviderSchema down to an attribute.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Answer,
    ActionEntry,
    Action,
    SchemaEntry,
    Schema,
    Block,
    NestedBlock,
    Attribute,
}

impl Part {
    /// What its field `number` holds.
    fn field(self, number: u32) -> Option<Self> {
        Some(match (self, number) {
            (Self::Answer, 2 | 3 | 8 | 9) => Self::SchemaEntry,
            (Self::Answer, 11) => Self::ActionEntry,
            (Self::ActionEntry, 2) => Self::Action,
            (Self::Answer, 1 | 5) | (Self::Action, 1) | (Self::SchemaEntry, 2) => Self::Schema,
            (Self::Schema | Self::NestedBlock, 2) => Self::Block,
            (Self::Block, 2) => Self::Attribute,
            (Self::Block, 3) => Self::NestedBlock,
            _ => return None,
        })
    }
}

/// Turns protocol 5's answer to GetSchema into protocol 6's, without decoding it.
///
/// Only an attribute's fields 10 and 11 differ. They become 11 and 12, whose keys are as long.
pub fn upgrade(answer: Bytes) -> Result<Bytes, DecodeError> {
    /// The lowest three bits of a key hold the wire type.
    const NEXT_FIELD: u8 = 1 << 3;

    let mut bytes = BytesMut::from(answer);
    let mut pending: Vec<(Part, Range<usize>)> = vec![(Part::Answer, 0..bytes.len())];
    while let Some((part, Range { mut start, end })) = pending.pop() {
        while start < end {
            let mut rest = &bytes[start..end];
            let (number, wire_type) = decode_key(&mut rest)?;
            let mut value = rest;
            skip_field(wire_type, number, &mut rest, DecodeContext::default())?;
            let field_end = end - rest.len();
            if let (Some(inner), WireType::LengthDelimited) = (part.field(number), wire_type) {
                let length = decode_varint(&mut value)? as usize;
                pending.push((inner, field_end - length..field_end));
            } else if part == Part::Attribute && matches!(number, 10 | 11) {
                bytes[start] += NEXT_FIELD;
            }
            start = field_end;
        }
    }
    Ok(bytes.freeze())
}

#[cfg(test)]
mod tests {
    use prost::Message;

    use super::*;
    use crate::{tfplugin5 as v5, tfplugin6 as v6};

    /// An answer with one schema in each of its places, in the protocol of the module `$v`.
    macro_rules! answer {
        ($v:ident) => {{
            let attribute = $v::schema::Attribute {
                name: "password".into(),
                write_only: true,
                deprecation_message: "Use a key.".repeat(20),
                ..Default::default()
            };
            let inner = $v::schema::Block { attributes: vec![attribute], ..Default::default() };
            let nested =
                $v::schema::NestedBlock { block: Some(inner.clone()), ..Default::default() };
            let block = $v::schema::Block { block_types: vec![nested], ..inner };
            let schema = $v::Schema { version: 10, block: Some(block) };
            let named = || [("a".to_owned(), schema.clone())].into();
            let action = $v::ActionSchema { schema: Some(schema.clone()) };
            $v::get_provider_schema::Response {
                provider: Some(schema.clone()),
                provider_meta: Some(schema.clone()),
                resource_schemas: named(),
                data_source_schemas: named(),
                ephemeral_resource_schemas: named(),
                list_resource_schemas: named(),
                action_schemas: [("a".to_owned(), action)].into(),
                ..Default::default()
            }
            .encode_to_vec()
        }};
    }

    #[test]
    fn every_attribute_is_renumbered() {
        let upgraded = upgrade(answer!(v5).into()).unwrap();
        let decode = v6::get_provider_schema::Response::decode;
        assert_eq!(decode(upgraded).unwrap(), decode(Bytes::from(answer!(v6))).unwrap());
    }

    #[test]
    fn a_damaged_answer_causes_no_panic() {
        let whole = answer!(v5);
        assert!(upgrade(Bytes::copy_from_slice(&whole[..whole.len() - 1])).is_err());
        for position in 0..whole.len() {
            let mut damaged = whole.clone();
            damaged[position] = 0xff;
            if let Ok(upgraded) = upgrade(damaged.into()) {
                assert_eq!(upgraded.len(), whole.len());
            }
        }
    }
}
