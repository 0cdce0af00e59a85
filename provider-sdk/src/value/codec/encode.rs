//! Walks a value along its type, for any format to write.

use std::borrow::Cow;
use std::cell::Cell;

use super::budget::deeper;
use crate::value::infer::{infer, narrow};
use crate::value::{Error, Map, NULL, Number, ObjectType, Result, Step, Type, Unknown, Value};

/// Each element of a collection is written with the type that they all share, which can make
/// a small value huge. Terraform would do the same, and twice this fills a request.
const MOST_SHARED_TYPE_BYTES: usize = 128 << 20;

pub(super) trait Format {
    fn null(&mut self);
    fn unknown(&mut self, unknown: &Unknown, ty: &Type) -> Result<()>;
    fn bool(&mut self, value: bool);
    fn number(&mut self, number: &Number) -> Result<()>;
    fn string(&mut self, text: &str);
    fn begin_array(&mut self, length: usize);
    fn item(&mut self, _index: usize) {}
    fn end_array(&mut self) {}
    fn begin_map(&mut self, length: usize);
    fn key(&mut self, index: usize, key: &str);
    fn end_map(&mut self) {}
    fn begin_dynamic(&mut self, ty: &Type);
    fn end_dynamic(&mut self, _ty: &Type) {}
}

pub(super) fn encode<F: Format>(mut out: F, value: &Value, ty: &Type) -> Result<F> {
    let has_dynamic = ty.has_dynamic();
    let shared_bytes = &Cell::new(0);
    let slot = Slot { ty, has_dynamic, shared: None, shared_bytes, depth: 0, inferred: false };
    write(&mut out, value, slot)?;
    Ok(out)
}

/// What a value is written as.
#[derive(Clone, Copy)]
struct Slot<'a> {
    ty: &'a Type,
    /// Whether `ty` has dynamic parts, which for a tuple takes a search.
    has_dynamic: bool,
    /// `ty` with its dynamic parts decided. Terraform crashes on a collection whose elements
    /// differ in type, so all of them are written with the type that they share.
    shared: Option<&'a Type>,
    /// How much the shared types have added to the output.
    shared_bytes: &'a Cell<usize>,
    depth: usize,
    /// Inference takes a list of mixed elements for a tuple, and such a map for an object.
    inferred: bool,
}

impl<'a> Slot<'a> {
    fn child(self, ty: &'a Type, select: impl FnOnce(&'a Type) -> Option<&'a Type>) -> Self {
        let has_dynamic = self.has_dynamic && ty.has_dynamic();
        Self {
            ty,
            has_dynamic,
            shared: self.shared.filter(|_| has_dynamic).and_then(select),
            ..self
        }
    }

    fn repeat(self, shared: &'a Type) -> Result<&'a Type> {
        self.shared_bytes.set(self.shared_bytes.get() + shared.json_size());
        if self.shared_bytes.get() > MOST_SHARED_TYPE_BYTES {
            return Err(Error::new(format_args!(
                "the types of dynamic elements may take at most {} MiB",
                MOST_SHARED_TYPE_BYTES >> 20
            )));
        }
        Ok(shared)
    }

    /// A value without contents has no dynamic part to carry the shared type.
    fn check_without_contents(self) -> Result<()> {
        match self.shared {
            Some(shared) if shared != self.ty => Err(Error::new(
                "Terraform cannot take a null, unknown or empty value here, because other \
                 elements of the collection hold a dynamic value in its place",
            )),
            _ => Ok(()),
        }
    }
}

fn write<F: Format>(out: &mut F, value: &Value, slot: Slot) -> Result<()> {
    match (value.concrete(), slot.ty) {
        (_, Type::Dynamic) => return write_dynamic(out, value, slot),
        (Value::Null, _) => slot.check_without_contents().map(|()| out.null())?,
        (Value::Unknown(unknown), ty) => {
            slot.check_without_contents()?;
            out.unknown(unknown, ty)?;
        }
        (Value::Bool(value), Type::Bool) => out.bool(*value),
        (Value::Number(number), Type::Number) => out.number(number)?,
        (Value::String(text), Type::String) => out.string(text),
        (value, _) => return write_container(out, value, slot),
    }
    Ok(())
}

fn write_container<F: Format>(out: &mut F, value: &Value, slot: Slot) -> Result<()> {
    let mut shared;
    let mut slot = Slot { depth: deeper(slot.depth)?, ..slot };
    if slot.has_dynamic && matches!(slot.ty, Type::List(_) | Type::Set(_) | Type::Map(_)) {
        if value.children().next().is_none() {
            slot.check_without_contents()?;
        } else if slot.shared.is_none() && value.children().nth(1).is_some() {
            shared = slot.ty.clone();
            narrow(&mut shared, slot.ty, value)?;
            slot.shared = Some(&shared);
        }
    }
    match (value, slot.ty, slot.inferred) {
        (Value::List(items), Type::List(_), _)
        | (Value::Set(items), Type::Set(_), _)
        | (Value::Tuple(items), Type::Tuple(_), _)
        | (Value::List(items) | Value::Set(items), Type::Tuple(_), true) => {
            write_items(out, items, slot)
        }
        (Value::Map(map), Type::Map(element), _) => write_map(out, map, element, slot),
        (Value::Object(map), Type::Object(object), _)
        | (Value::Map(map), Type::Object(object), true) => write_object(out, map, object, slot),
        _ => Err(slot.ty.mismatch(value.kind_name())),
    }
}

fn write_items<F: Format>(out: &mut F, items: &[Value], slot: Slot) -> Result<()> {
    slot.ty.check_length(items.len())?;
    out.begin_array(items.len());
    for (index, (item, ty)) in items.iter().zip(slot.ty.items()).enumerate() {
        out.item(index);
        write(out, item, slot.child(ty, |shared| shared.item(index)))
            .map_err(|error| error.at(slot.ty.item_step(index)))?;
    }
    out.end_array();
    Ok(())
}

fn write_map<F: Format>(out: &mut F, map: &Map, element: &Type, slot: Slot) -> Result<()> {
    out.begin_map(map.len());
    for (index, (key, value)) in map.iter().enumerate() {
        out.key(index, key);
        write(out, value, slot.child(element, |shared| shared.member(key)))
            .map_err(|error| error.at(Step::quoted_key(key)))?;
    }
    out.end_map();
    Ok(())
}

fn write_object<F: Format>(out: &mut F, map: &Map, object: &ObjectType, slot: Slot) -> Result<()> {
    out.begin_map(object.attributes.len());
    let mut entries = map.iter().peekable();
    for (index, (name, ty)) in object.attributes.iter().enumerate() {
        let value = entries.next_if(|(key, _)| key == name).map_or(&NULL, |(_, value)| value);
        out.key(index, name);
        write(out, value, slot.child(ty, |shared| shared.member(name)))
            .map_err(|error| error.at(Step::Attribute(name.clone())))?;
    }
    out.end_map();
    // Both sides are sorted, so only an extra attribute can hold the entries up.
    entries.next().map_or(Ok(()), |(extra, _)| Err(ObjectType::no_attribute(extra)))
}

fn write_dynamic<F: Format>(out: &mut F, value: &Value, slot: Slot) -> Result<()> {
    let ty = match (slot.shared, value) {
        (Some(shared), _) => Cow::Borrowed(slot.repeat(shared)?),
        (None, Value::Dynamic(dynamic)) if dynamic.ty != Type::Dynamic => {
            Cow::Borrowed(&dynamic.ty)
        }
        (None, _) => Cow::Owned(infer(value)),
    };
    match (value.concrete(), &*ty) {
        (Value::Unknown(unknown), Type::Dynamic) => out.unknown(unknown, &ty)?,
        (_, Type::Dynamic) => out.null(),
        (value, ty) => {
            let depth = deeper(slot.depth)?;
            out.begin_dynamic(ty);
            let has_dynamic = ty.has_dynamic();
            write(
                out,
                value,
                Slot { ty, has_dynamic, shared: None, depth, inferred: true, ..slot },
            )?;
            out.end_dynamic(ty);
        }
    }
    Ok(())
}
