//! Holds a decoder to the limits.

use std::borrow::Cow;

use crate::value::limits::{MAX_DECODED_BYTES, MAX_DEPTH, MAX_VALUES};
use crate::value::{Error, Map, Number, ObjectType, Result, Type, Value};

/// About what the allocator adds to each allocation.
const OVERHEAD: usize = 24;

/// What one request has decoded to so far.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    values: usize,
    bytes: usize,
    most_bytes: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self::of(MAX_DECODED_BYTES)
    }
}

impl Budget {
    pub(crate) fn of(most_bytes: usize) -> Self {
        Self { values: 0, bytes: 0, most_bytes }
    }

    /// What is left for the request's next value.
    pub(super) fn rest(self) -> Self {
        Self { values: 0, ..self }
    }

    /// Where a dynamic value's type has a dynamic part, writing the value goes through an
    /// element's type once for each element, even a null. So each counts as if it had a copy.
    pub(super) fn count_element_types(&mut self, ty: &Type, value: &Value) -> Result<()> {
        let mut children = value.children();
        match ty {
            Type::Dynamic => Ok(()),
            _ if !ty.has_dynamic() => Ok(()),
            Type::List(element) | Type::Set(element) | Type::Map(element) => {
                let count = value.children().count().max(1);
                self.bytes(element.json_size().saturating_mul(count))?;
                children.try_for_each(|child| self.count_element_types(element, child))
            }
            Type::Object(object) => (children.zip(&object.attributes))
                .try_for_each(|(child, (_, ty))| self.count_element_types(ty, child)),
            _ => children
                .zip(ty.items())
                .try_for_each(|(child, ty)| self.count_element_types(ty, child)),
        }
    }

    pub(super) fn values(&mut self, count: usize) -> Result<()> {
        self.values = self.values.saturating_add(count);
        self.bytes(count.saturating_mul(size_of::<(Cow<str>, Value)>()))
    }

    pub(super) fn allocation(&mut self, size: usize) -> Result<()> {
        self.bytes(size + OVERHEAD)
    }

    pub(super) fn string<T: From<S>, S: AsRef<str>>(&mut self, text: S) -> Result<T> {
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
        self.values > MAX_VALUES || self.bytes > self.most_bytes
    }

    #[cold]
    fn refusal(&self) -> Error {
        Error::new(if self.values > MAX_VALUES {
            format!("it may hold at most {MAX_VALUES} values")
        } else {
            format!("the values may take at most {} MiB once decoded", self.most_bytes >> 20)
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
