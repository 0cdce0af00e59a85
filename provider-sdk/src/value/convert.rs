//! Converts values between types, as Terraform does.

use std::collections::HashSet;
use std::mem::take;

use super::{Dynamic, Error, Map, Number, ObjectType, Result, Step, Type, Value};

impl Value {
    /// Converts the value to `ty`, as Terraform would.
    ///
    /// Tuples, lists and sets convert to each other, as do objects and maps; strings convert to
    /// and from numbers and bools. Missing attributes become null. A set keeps its order, and
    /// the first of equal known elements. Null and unknown values fit any type.
    ///
    /// # Errors
    /// If some part does not convert, or is an attribute that `ty` lacks.
    pub fn convert(mut self, ty: &Type) -> Result<Self> {
        convert(&mut self, ty)?;
        Ok(self)
    }
}

fn convert(value: &mut Value, ty: &Type) -> Result<()> {
    *value = match (&mut *value, ty) {
        (Value::Null | Value::Unknown(_), _)
        | (Value::Bool(_), Type::Bool)
        | (Value::Number(_), Type::Number)
        | (Value::String(_), Type::String) => return Ok(()),
        (Value::Dynamic(dynamic), Type::Dynamic) if dynamic.ty != Type::Dynamic => return Ok(()),
        (Value::Dynamic(dynamic), _) => take(&mut dynamic.value).convert(ty)?,
        (other, Type::Dynamic) => Dynamic::new(take(other)).into(),
        (Value::Bool(value), Type::String) => value.to_string().into(),
        (Value::Number(number), Type::String) => number.to_string().into(),
        (Value::String(text), Type::Bool) => Value::Bool(parse_bool(text)?),
        (Value::String(text), Type::Number) => Value::Number(text.parse()?),
        (
            Value::List(items) | Value::Set(items) | Value::Tuple(items),
            Type::List(_) | Type::Set(_) | Type::Tuple(_),
        ) => convert_items(take(items), ty)?,
        (Value::Map(map) | Value::Object(map), Type::Map(element)) => {
            for (key, value) in map.iter_mut() {
                convert(value, element).map_err(|error| error.at(Step::Key(key.to_owned())))?;
            }
            Value::Map(take(map))
        }
        (Value::Map(map) | Value::Object(map), Type::Object(object)) => {
            convert_attributes(take(map), object)?
        }
        (other, _) => return Err(ty.mismatch(other.kind_name())),
    };
    Ok(())
}

fn convert_items(mut items: Vec<Value>, ty: &Type) -> Result<Value> {
    ty.check_length(items.len())?;
    for (index, (item, item_type)) in items.iter_mut().zip(ty.items()).enumerate() {
        convert(item, item_type).map_err(|error| error.at(ty.item_step(index)))?;
    }
    if let Type::Set(_) = ty {
        merge_equal(&mut items);
    }
    Ok(ty.sequence(items))
}

fn convert_attributes(mut map: Map, object: &ObjectType) -> Result<Value> {
    if !map.iter().map(|(name, _)| name).eq(object.iter().map(|(name, _)| name)) {
        for (name, value) in std::mem::replace(&mut map, object.null_attributes()) {
            *map.get_mut(&name).ok_or_else(|| ObjectType::no_attribute(&name))? = value;
        }
    }
    for ((_, value), (name, ty)) in map.iter_mut().zip(&object.attributes) {
        convert(value, ty).map_err(|error| error.at(Step::Attribute(name.clone())))?;
    }
    Ok(Value::Object(map))
}

/// Elements with anything unknown may yet turn out different, so they all stay.
pub(super) fn merge_equal(items: &mut Vec<Value>) {
    if items.len() < 2 {
        return;
    }
    let mut seen = HashSet::with_capacity(items.len());
    let keep: Vec<bool> =
        items.iter().map(|item| item.has_unknown() || seen.insert(item)).collect();
    let mut keep = keep.into_iter();
    items.retain(|_| keep.next() == Some(true));
}

pub(super) fn parse_bool(text: &str) -> Result<bool> {
    match text {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(Error::new(r#"expected a bool, found a string other than "true" or "false""#)),
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}
