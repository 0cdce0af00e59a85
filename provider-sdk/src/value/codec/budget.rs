//! Holds a decoder to the limits.

use std::borrow::Cow;

use crate::value::limits::{MAX_DECODED_BYTES, MAX_DEPTH, MAX_VALUES};
use crate::value::{Error, Map, Number, ObjectType, Result, Value};

/// About what the allocator adds to each allocation.
const OVERHEAD: usize = 24;

/// What one message has decoded to so far.
#[derive(Default)]
pub(super) struct Budget {
    values: usize,
    bytes: usize,
}

impl Budget {
    pub(super) fn values(&mut self, count: usize) -> Result<()> {
        self.values = self.values.saturating_add(count);
        self.bytes(count.saturating_mul(size_of::<(Cow<str>, Value)>()))
    }

    pub(super) fn allocation(&mut self, size: usize) -> Result<()> {
        self.bytes(size + OVERHEAD)
    }

    pub(super) fn string(&mut self, text: impl AsRef<str> + Into<String>) -> Result<String> {
        self.allocation(text.as_ref().len())?;
        Ok(text.into())
    }

    pub(super) fn number(&mut self, number: Number) -> Result<Value> {
        if number.heap_size() > 0 {
            self.allocation(number.heap_size())?;
        }
        Ok(Value::Number(number))
    }

    /// Every attribute of `object`, as null.
    pub(super) fn null_attributes(&mut self, object: &ObjectType) -> Result<Map> {
        self.values(object.attributes.len())?;
        for (name, _) in &object.attributes {
            if let Cow::Owned(name) = name {
                self.allocation(name.len())?;
            }
        }
        Ok(object.null_attributes())
    }

    fn bytes(&mut self, count: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(count);
        if self.is_spent() { Err(self.refusal()) } else { Ok(()) }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.values > MAX_VALUES || self.bytes > MAX_DECODED_BYTES
    }

    #[cold]
    fn refusal(&self) -> Error {
        Error::new(if self.values > MAX_VALUES {
            format!("a message may hold at most {MAX_VALUES} values")
        } else {
            format!("a message may take at most {} MiB once decoded", MAX_DECODED_BYTES >> 20)
        })
    }
}

/// The depth inside a container that lies at `depth`.
pub(super) fn deeper(depth: usize) -> Result<usize> {
    if depth >= MAX_DEPTH {
        return Err(Error::new(format_args!("nesting may be at most {MAX_DEPTH} levels deep")));
    }
    Ok(depth + 1)
}
