//! Values as they travel to and from Terraform.

use bytes::Bytes;

use crate::value::{Budget, Result, ResultExt, Type, Value};

/// A value as Terraform sent it.
#[derive(Clone, Default)]
pub(crate) struct Encoded {
    pub(crate) msgpack: Bytes,
    pub(crate) json: Bytes,
}

impl Encoded {
    /// Whether this is null, without decoding it.
    pub(super) fn is_null(&self) -> bool {
        const NIL: &[u8] = &[0xc0];
        *self.msgpack == *NIL || (self.msgpack.is_empty() && matches!(&*self.json, b"" | b"null"))
    }

    pub(super) fn decode(&self, ty: &Type, budget: &mut Budget) -> Result<Value> {
        let decoded = match self {
            Self { msgpack, .. } if !msgpack.is_empty() => {
                Value::from_msgpack_within(msgpack, ty, budget)
            }
            Self { json, .. } if !json.is_empty() => Value::from_json_within(json, ty, budget),
            _ => Ok(Value::Null),
        };
        decoded.context("Terraform sent a value that the provider cannot read")
    }
}

/// An object as Terraform is to store it, in msgpack.
#[derive(Default)]
pub(crate) struct Stored {
    /// Empty means null.
    pub(crate) state: Bytes,
    pub(crate) identity: Option<Bytes>,
    pub(crate) private: Bytes,
}
