//! Lists, sets, maps and tuples.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};

use super::traits::{FromInput, mismatch};
use super::{Model, Set};
use crate::schema::Shape;
use crate::value::{Error, Map, Path, Result, Value};

/// A list, a set or a map.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no elements",
    note = "`each` needs a list, a set or a map: use `validate` for a single value"
)]
pub trait Elements {
    type Element: Model;
}

/// A map.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no keys",
    note = "`keys` needs a map: use `each` for elements"
)]
pub trait Keyed {
    type Key: Model;
}

pub type ElementOf<T> = <<T as Elements>::Element as Model>::Present;
pub type KeyOf<T> = <T as Keyed>::Key;

fn below(parent: &Value, position: usize, error: Error) -> Error {
    error.at(Path::from(parent.step(position)))
}

fn read_items<T>(value: &Value, read: fn(&Value) -> Result<T>) -> Result<Vec<T>> {
    let items = match value.as_slice() {
        None if !value.is_null() => return Err(mismatch("a list or a set", value)),
        items => items.unwrap_or_default(),
    };
    let mut elements = Vec::with_capacity(items.len());
    for (position, item) in items.iter().enumerate() {
        elements.push(read(item).map_err(|error| below(value, position, error))?);
    }
    Ok(elements)
}

fn write_items<'a, T: Model>(elements: impl ExactSizeIterator<Item = &'a T>) -> Vec<Value> {
    let mut items = Vec::with_capacity(elements.len());
    for element in elements {
        items.push(element.to_tree());
    }
    items
}

fn read_entries<T, C: FromIterator<(String, T)>>(
    value: &Value,
    read: fn(&Value) -> Result<T>,
) -> Result<C> {
    match value.as_map() {
        Some(map) => (map.iter().enumerate())
            .map(|(position, (key, entry))| match read(entry) {
                Ok(element) => Ok((key.to_owned(), element)),
                Err(error) => Err(below(value, position, error)),
            })
            .collect(),
        None if value.is_null() => Ok(std::iter::empty().collect()),
        None => Err(mismatch("a map", value)),
    }
}

macro_rules! sequences {
    ($($name:ident<T $(, $hasher:ident)?>: $shape:ident, $variant:ident, $gather:expr, [$($bound:tt)*];)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Model<Input: $($bound)*> + $($bound)* $(, $hasher: BuildHasher + Default + 'static)?> Model for $name<T $(, $hasher)?> {
            type Input = $name<T::Input $(, $hasher)?>;
            type Present = Self;
            const SHAPE: &'static Shape = &Shape::$shape(T::SHAPE);

            fn from_value(value: &Value) -> Result<Self> {
                Ok($gather(read_items(value, T::from_value)?))
            }

            fn input_from_value(value: &Value) -> Result<Self::Input> {
                Ok($gather(read_items(value, T::input_from_value)?))
            }

            fn to_tree(&self) -> Value {
                Value::$variant(write_items(self.iter()))
            }
        }

        impl<T: FromInput<Input: $($bound)*> + $($bound)* $(, $hasher: BuildHasher + Default + 'static)?> FromInput for $name<T $(, $hasher)?> {
            fn from_input(input: Self::Input) -> Self {
                input.into_iter().map(T::from_input).collect()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Model $(, $hasher)?> Elements for $name<T $(, $hasher)?> {
            type Element = T;
        }
    )+};
}

sequences! {
    Vec<T>: list_of, List, std::convert::identity, [Sized];
    VecDeque<T>: list_of, List, VecDeque::from, [Sized];
    LinkedList<T>: list_of, List, LinkedList::from_iter, [Sized];
    Set<T>: set_of, Set, Set::from, [Sized];
    BTreeSet<T>: set_of, Set, BTreeSet::from_iter, [Ord];
    HashSet<T, S>: set_of, Set, HashSet::from_iter, [Eq + Hash];
}

macro_rules! maps {
    ($($name:ident<String, T $(, $hasher:ident)?>;)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Model $(, $hasher: BuildHasher + Default + 'static)?> Model for $name<String, T $(, $hasher)?> {
            type Input = $name<String, T::Input $(, $hasher)?>;
            type Present = Self;
            const SHAPE: &'static Shape = &Shape::map_of(T::SHAPE);

            fn from_value(value: &Value) -> Result<Self> {
                read_entries(value, T::from_value)
            }

            fn input_from_value(value: &Value) -> Result<Self::Input> {
                read_entries(value, T::input_from_value)
            }

            fn to_tree(&self) -> Value {
                Value::Map(Map::copying_keys(self.iter().map(|(k, v)| (&**k, v.to_tree()))))
            }
        }

        impl<T: FromInput $(, $hasher: BuildHasher + Default + 'static)?> FromInput for $name<String, T $(, $hasher)?> {
            fn from_input(input: Self::Input) -> Self {
                input.into_iter().map(|(key, element)| (key, T::from_input(element))).collect()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Model $(, $hasher)?> Elements for $name<String, T $(, $hasher)?> {
            type Element = T;
        }

        #[diagnostic::do_not_recommend]
        impl<T: Model $(, $hasher)?> Keyed for $name<String, T $(, $hasher)?> {
            type Key = String;
        }
    )+};
}

maps! {
    BTreeMap<String, T>;
    HashMap<String, T, S>;
}

fn tuple_items(value: &Value, len: usize) -> Result<&[Value]> {
    let items = value.as_slice().filter(|items| items.len() == len);
    items.ok_or_else(|| mismatch(&format!("a tuple of {len}"), value))
}

macro_rules! tuples {
    ($(($($name:ident $index:tt),+))+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($name: Model),+> Model for ($($name,)+) {
            type Input = ($($name::Input,)+);
            type Present = Self;
            const SHAPE: &'static Shape = &Shape::tuple_of(&[$($name::SHAPE),+]);

            fn from_value(value: &Value) -> Result<Self> {
                let items = tuple_items(value, [$($index),+].len())?;
                Ok(($($name::from_value(&items[$index]).map_err(|e| below(value, $index, e))?,)+))
            }

            fn input_from_value(value: &Value) -> Result<Self::Input> {
                let items = tuple_items(value, [$($index),+].len())?;
                Ok(($($name::input_from_value(&items[$index]).map_err(|e| below(value, $index, e))?,)+))
            }

            fn to_tree(&self) -> Value {
                Value::Tuple(vec![$(self.$index.to_tree()),+])
            }
        }

        impl<$($name: FromInput),+> FromInput for ($($name,)+) {
            fn from_input(input: Self::Input) -> Self {
                ($($name::from_input(input.$index),)+)
            }
        }
    )+};
}

tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
