//! Terraform's type system.

use std::borrow::Cow;

use super::{Error, Map, Result, Step, Value};

/// The type of a Terraform value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// `bool`.
    Bool,
    /// `number`.
    Number,
    /// `string`.
    String,
    /// `any`: the value carries its own type.
    Dynamic,
    /// `list(T)`.
    List(Box<Type>),
    /// `set(T)`.
    Set(Box<Type>),
    /// `map(T)`.
    Map(Box<Type>),
    /// `tuple([T, ...])`.
    Tuple(Vec<Type>),
    /// `object({name = T, ...})`.
    Object(ObjectType),
}

/// The attributes of an object type.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ObjectType {
    /// Sorted by name, without duplicates.
    pub(super) attributes: Vec<(Cow<'static, str>, Type)>,
    /// Sorted.
    pub(super) optional: Vec<String>,
    /// Kept by `edit`, so that encoding never searches a large schema for it.
    has_dynamic: bool,
}

impl ObjectType {
    /// Lets a configuration omit these attributes.
    #[must_use]
    pub fn with_optional(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.optional.extend(names.into_iter().map(Into::into));
        self.optional.sort();
        self.optional.dedup();
        self
    }

    /// The type of the attribute `name`.
    pub fn get(&self, name: &str) -> Option<&Type> {
        let found = self.attributes.binary_search_by(|(key, _)| (**key).cmp(name));
        found.ok().map(|index| &self.attributes[index].1)
    }

    /// Whether a configuration may omit the attribute `name`.
    pub fn is_optional(&self, name: &str) -> bool {
        self.optional.iter().any(|optional| optional == name)
    }

    /// The attributes, sorted by name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Type)> {
        self.attributes.iter().map(|(name, ty)| (&**name, ty))
    }

    /// Every attribute, as null.
    pub(crate) fn null_attributes(&self) -> Map {
        Map {
            entries: (self.attributes.iter())
                .map(|(name, _)| (super::map::key(name.clone()), Value::Null))
                .collect(),
        }
    }

    /// Terraform sends attributes in sorted order, so `name` is usually at `expected`.
    pub(super) fn position(&self, name: &[u8], expected: usize) -> Option<usize> {
        match self.attributes.get(expected) {
            Some((key, _)) if key.as_bytes() == name => Some(expected),
            _ => self.attributes.binary_search_by(|(key, _)| key.as_bytes().cmp(name)).ok(),
        }
    }

    /// Changes the attributes, which `edit` must leave sorted.
    pub(super) fn edit<T>(
        &mut self,
        edit: impl FnOnce(&mut Vec<(Cow<'static, str>, Type)>) -> T,
    ) -> T {
        let result = edit(&mut self.attributes);
        self.has_dynamic = self.attributes.iter().any(|(_, ty)| ty.has_dynamic());
        result
    }
}

impl<K: Into<Cow<'static, str>>> FromIterator<(K, Type)> for ObjectType {
    fn from_iter<I: IntoIterator<Item = (K, Type)>>(attributes: I) -> Self {
        let attributes = attributes.into_iter().map(|(name, ty)| (name.into(), ty));
        let mut object = Self::default();
        object.edit(|all| *all = super::map::sorted_by_key(attributes.collect()));
        object
    }
}

impl Type {
    /// Whether this or any type inside it is dynamic.
    pub(crate) fn has_dynamic(&self) -> bool {
        match self {
            Self::Bool | Self::Number | Self::String => false,
            Self::Dynamic => true,
            Self::List(element) | Self::Set(element) | Self::Map(element) => element.has_dynamic(),
            Self::Tuple(types) => types.iter().any(Self::has_dynamic),
            Self::Object(object) => object.has_dynamic,
        }
    }

    /// The type at `index` of a list, set or tuple.
    pub(super) fn item(&self, index: usize) -> Option<&Type> {
        match self {
            Self::List(element) | Self::Set(element) => Some(element),
            Self::Tuple(types) => types.get(index),
            _ => None,
        }
    }

    /// The type at each index, without end for a list or a set.
    pub(super) fn items(&self) -> impl Iterator<Item = &Type> {
        (0..).map_while(|index| self.item(index))
    }

    /// The type at `key` of a map or an object.
    pub(super) fn member(&self, key: &str) -> Option<&Type> {
        match self {
            Self::Map(element) => Some(element),
            Self::Object(object) => object.get(key),
            _ => None,
        }
    }

    pub(super) fn item_step(&self, index: usize) -> Step {
        if let Self::Set(_) = self { Step::Element(index) } else { Step::Index(index) }
    }

    pub(super) fn check_length(&self, length: usize) -> Result<()> {
        match self {
            Self::Tuple(types) if types.len() != length => Err(Error::new(format_args!(
                "expected a tuple of length {}, found one of length {length}",
                types.len()
            ))),
            _ => Ok(()),
        }
    }

    /// `items` as the list, set or tuple that this type is.
    pub(super) fn sequence(&self, items: Vec<Value>) -> Value {
        match self {
            Self::Set(_) => Value::Set(items),
            Self::Tuple(_) => Value::Tuple(items),
            _ => Value::List(items),
        }
    }

    pub(super) fn edit_children(&mut self, edit: fn(&mut Type)) {
        match self {
            Self::Bool | Self::Number | Self::String | Self::Dynamic => {}
            Self::List(element) | Self::Set(element) | Self::Map(element) => edit(element),
            Self::Tuple(types) => types.iter_mut().for_each(edit),
            Self::Object(object) => object.edit(|all| all.iter_mut().for_each(|(_, ty)| edit(ty))),
        }
    }
}
