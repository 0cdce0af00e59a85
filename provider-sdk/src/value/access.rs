//! Reads and changes one place inside a value.

use std::borrow::Cow;
use std::mem::take;

use super::{Dynamic, Error, Map, NULL, ObjectType, Path, Result, Step, Type, UNKNOWN, Value};

impl Value {
    /// The value at `path`.
    ///
    /// That is null below a null value, for a key that a map lacks and for an index past the end,
    /// and unknown below an unknown value. Steps go through dynamic values; one at the end of the
    /// path comes with its type.
    ///
    /// # Errors
    /// If an object lacks the attribute, or a step does not suit the value that it is applied to.
    pub fn get(&self, path: &Path) -> Result<&Value> {
        let mut value = self;
        for (index, step) in path.steps().iter().enumerate() {
            value = value.below(step).map_err(|error| error.at(prefix(path, index)))?;
        }
        Ok(value)
    }

    /// The value at `path`, if it exists.
    pub(crate) fn get_mut(&mut self, path: &Path) -> Option<&mut Value> {
        path.steps().iter().try_fold(self, |mut value, step| {
            let position = value.position(step).ok()??;
            while let Self::Dynamic(dynamic) = value {
                value = &mut dynamic.value;
            }
            match value {
                Self::List(items) | Self::Set(items) | Self::Tuple(items) => {
                    items.get_mut(position)
                }
                Self::Map(map) | Self::Object(map) => Some(&mut map.entries[position].1),
                _ => None,
            }
        })
    }

    /// Spells `path` as this value has it: `["0"]` becomes `[0]` on a list, and `.a` becomes
    /// `["a"]` on a map. Steps below what is null, unknown or missing stay as they are.
    ///
    /// # Errors
    /// As for [`get`](Self::get).
    pub fn resolve(&self, path: &Path) -> Result<Path> {
        let mut value = self;
        let mut resolved = Path::root();
        for step in path.steps() {
            let child = value.below(step).map_err(|error| error.at(&resolved))?;
            resolved.push(match value.concrete() {
                Self::List(_) | Self::Tuple(_) => Step::Index(step.as_index()?),
                Self::Map(_) => Step::Key(step.as_key().into_owned()),
                Self::Object(_) => Step::Attribute(step.as_key().into_owned().into()),
                _ => step.clone(),
            });
            value = child;
        }
        Ok(resolved)
    }

    /// Puts `value` at `path` inside this value, which has type `ty`.
    ///
    /// The value is [converted](Self::convert) to the type of that place; inside a dynamic value,
    /// its own type decides. Parents that are null, unknown or missing are created, with null
    /// attributes. The index after the last element appends.
    ///
    /// # Errors
    /// If there is no such place or the value does not convert. Then nothing has changed.
    pub fn set(&mut self, ty: &Type, path: &Path, value: Value) -> Result<()> {
        set(self, ty, path.steps(), value)
    }

    fn below(&self, step: &Step) -> Result<&Value> {
        if self.is_unknown() {
            return Ok(&UNKNOWN);
        }
        Ok(self.position(step)?.map_or(&NULL, |position| self.child(position)))
    }

    pub(super) fn child(&self, position: usize) -> &Value {
        self.as_map().map_or_else(|| &self.items()[position], |map| &map.entries[position].1)
    }

    /// Which of the children `step` leads to, if any. An error's path ends with the step.
    pub(super) fn position(&self, step: &Step) -> Result<Option<usize>> {
        match (self.concrete(), step) {
            (Self::Null | Self::Unknown(_), _) => Ok(None),
            (Self::Set(items), Step::Element(index)) => {
                Ok((*index < items.len()).then_some(*index))
            }
            (Self::Set(_), _) | (_, Step::Element(_)) => Err(wrong_step(self.kind_name(), step)),
            (Self::List(items) | Self::Tuple(items), _) => {
                Ok(Some(index_of(step)?).filter(|index| *index < items.len()))
            }
            (Self::Map(map), _) => Ok(map.position(&step.as_key())),
            (Self::Object(map), _) => match map.position(&step.as_key()) {
                Some(index) => Ok(Some(index)),
                None => Err(ObjectType::no_attribute(&step.as_key())),
            },
            _ => Err(wrong_step(self.kind_name(), step)),
        }
    }

    /// The step to the child at `position`.
    pub(super) fn step_to(&self, position: usize) -> Step {
        match self.concrete() {
            Self::Set(_) => Step::Element(position),
            Self::Map(map) => Step::Key(map.entries[position].0.to_string()),
            Self::Object(map) => Step::Attribute(map.key_at(position).to_owned().into()),
            _ => Step::Index(position),
        }
    }
}

fn prefix(path: &Path, length: usize) -> Path {
    path.steps()[..length].iter().cloned().collect()
}

fn index_of(step: &Step) -> Result<usize> {
    step.as_index().map_err(|error| error.at(step.clone()))
}

fn wrong_step(kind: &str, step: &Step) -> Error {
    let wanted = match step {
        Step::Attribute(_) => "attributes",
        Step::Key(_) => "keys",
        Step::Index(_) => "indexes",
        Step::Element(_) => "set elements",
    };
    Error::new(format_args!("{kind} has no {wanted}")).at(step.clone())
}

/// Each level changes its value only after the levels below it have succeeded.
fn set(slot: &mut Value, ty: &Type, steps: &[Step], new: Value) -> Result<()> {
    let Some((step, rest)) = steps.split_first() else {
        *slot = new.convert(ty)?;
        return Ok(());
    };
    match (&mut *slot, ty) {
        (Value::Dynamic(dynamic), _) => {
            set(&mut dynamic.value, &dynamic.ty, steps, new)?;
            // What was put in the place of a null without a type now has one.
            if dynamic.ty.has_dynamic() {
                *slot = Dynamic::new(take(slot)).into();
            }
        }
        (Value::Null | Value::Unknown(_), _) => {
            let mut parent = empty(ty, step)?;
            set(&mut parent, ty, steps, new)?;
            *slot = parent;
        }
        (_, Type::Dynamic) => {
            let mut typed = Dynamic::new(slot.clone()).into();
            set(&mut typed, ty, steps, new)?;
            *slot = typed;
        }
        (Value::Set(items), Type::Set(_)) if matches!(step, Step::Element(_)) => {
            set_item(items, ty, index_of(step)?, rest, new)?;
        }
        (Value::Set(_), _) => return Err(wrong_step(slot.kind_name(), step)),
        _ if matches!(step, Step::Element(_)) => return Err(wrong_step(slot.kind_name(), step)),
        (Value::List(items), Type::List(_)) | (Value::Tuple(items), Type::Tuple(_)) => {
            set_item(items, ty, index_of(step)?, rest, new)?;
        }
        (Value::Map(map), Type::Map(element)) => {
            let key = step.as_key().into_owned();
            set_entry(map, key.clone().into(), element, rest, new)
                .map_err(|error| error.at(Step::Key(key)))?;
        }
        (Value::Object(map), Type::Object(object)) => {
            let name = step.as_key();
            let index = object.position(name.as_bytes(), 0);
            let (name, ty) =
                &object.attributes[index.ok_or_else(|| ObjectType::no_attribute(&name))?];
            set_entry(map, name.clone(), ty, rest, new)
                .map_err(|error| error.at(Step::Attribute(name.clone())))?;
        }
        (_, Type::Bool | Type::Number | Type::String) => {
            return Err(wrong_step(ty.kind_name(), step));
        }
        _ => return Err(ty.mismatch(slot.kind_name())),
    }
    Ok(())
}

fn empty(ty: &Type, step: &Step) -> Result<Value> {
    match ty {
        Type::List(_) | Type::Set(_) => Ok(ty.sequence(Vec::new())),
        Type::Tuple(types) => Ok(Value::Tuple(vec![Value::Null; types.len()])),
        Type::Map(_) => Ok(Value::Map(Map::new())),
        Type::Object(object) => Ok(Value::Object(object.null_attributes())),
        Type::Dynamic => Err(Error::new("this dynamic value has no type yet; set it as a whole")),
        Type::Bool | Type::Number | Type::String => Err(wrong_step(ty.kind_name(), step)),
    }
}

fn set_item(
    items: &mut Vec<Value>,
    ty: &Type,
    index: usize,
    rest: &[Step],
    new: Value,
) -> Result<()> {
    let length = items.len();
    let result = match ty.item(index).filter(|_| index <= length) {
        Some(item) if index < length => set(&mut items[index], item, rest, new),
        Some(item) => created(item, rest, new).map(|value| items.push(value)),
        None => Err(Error::new(format_args!(
            "the index is past the end of {} of length {length}",
            ty.kind_name()
        ))),
    };
    result.map_err(|error| error.at(ty.item_step(index)))
}

fn set_entry(
    map: &mut Map,
    key: Cow<'static, str>,
    ty: &Type,
    rest: &[Step],
    new: Value,
) -> Result<()> {
    match map.get_mut(&key) {
        Some(slot) => set(slot, ty, rest, new),
        None => created(ty, rest, new).map(|value| _ = map.insert(key, value)),
    }
}

fn created(ty: &Type, steps: &[Step], new: Value) -> Result<Value> {
    let mut value = Value::Null;
    set(&mut value, ty, steps, new).map(|()| value)
}
