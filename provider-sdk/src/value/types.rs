//! Terraform's type system.

use std::borrow::Cow;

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
}

impl<K: Into<Cow<'static, str>>> FromIterator<(K, Type)> for ObjectType {
    fn from_iter<I: IntoIterator<Item = (K, Type)>>(attributes: I) -> Self {
        let attributes = attributes.into_iter().map(|(name, ty)| (name.into(), ty));
        Self { attributes: super::map::sorted_by_key(attributes.collect()), optional: Vec::new() }
    }
}
