//! Structs that may be incomplete: read and written one attribute at a time.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::{Attr, Model, Object};
use crate::value::{Path, Result, Value};

/// A value as it is before apply.
#[doc(alias("IsUnknown", "IsNull"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Maybe<T> {
    /// Not set.
    Null,
    /// Not known yet, in whole or in part.
    Unknown,
    /// Set, and wholly known.
    Known(T),
}

impl<T> Maybe<T> {
    /// The value, if it is set and known.
    pub fn known(self) -> Option<T> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    /// Whether the value is not set.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Whether the value is not known yet.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    /// Changes a known value, and leaves null and unknown as they are.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Maybe<U> {
        match self {
            Self::Null => Maybe::Null,
            Self::Unknown => Maybe::Unknown,
            Self::Known(value) => Maybe::Known(change(value)),
        }
    }

    /// Reads what is at `path` below `root`.
    pub(crate) fn read(root: &Value, path: &Path, read: fn(&Value) -> Result<T>) -> Result<Self> {
        match root.get(path)? {
            value if value.is_null() => Ok(Self::Null),
            value if value.has_unknown() => Ok(Self::Unknown),
            value => read(value).map(Self::Known).map_err(|error| error.at(path)),
        }
    }
}

/// The configuration of an `M`, as the user wrote it: without defaults, and perhaps not yet known.
pub struct Config<M> {
    value: Value,
    model: PhantomData<fn() -> M>,
}

impl<M> Config<M> {
    /// Views an object as an `M`'s configuration, for example to test a validator.
    pub fn new(value: Value) -> Self {
        Self { value, model: PhantomData }
    }

    /// Reads one attribute. Below a null parent it is null, and below an unknown one unknown.
    ///
    /// # Errors
    /// If the value is not valid for its type.
    pub fn get<T: Model>(&self, attr: Attr<M, T>) -> Result<Maybe<<T::Present as Model>::Input>> {
        attr.read(&self.value, T::Present::input_from_value)
    }

    /// Reads one attribute by an untyped path.
    ///
    /// # Errors
    /// If there is no such attribute, or its value does not fit `T`.
    pub fn get_at<T: Model>(&self, path: &Path) -> Result<Maybe<T::Input>> {
        Maybe::read(&self.value, path, T::input_from_value)
    }

    /// The whole configuration.
    pub fn value(&self) -> &Value {
        &self.value
    }
}

/// A state or a plan of an `M`, in which any attribute may be null or unknown.
#[doc(alias("GetAttribute", "SetAttribute"))]
pub struct Partial<M> {
    value: Arc<Value>,
    model: PhantomData<fn() -> M>,
}

impl<M> Partial<M> {
    /// Views an object as an `M`. [`Value::Null`] is one with nothing set.
    pub fn new(value: Value) -> Self {
        Self::shared(Arc::new(value))
    }

    pub(crate) fn shared(value: Arc<Value>) -> Self {
        Self { value, model: PhantomData }
    }

    /// Reads one attribute. Below a null parent it is null, and below an unknown one unknown.
    ///
    /// # Errors
    /// If the value is not valid for its type.
    pub fn get<T: Model>(&self, attr: Attr<M, T>) -> Result<Maybe<T::Present>> {
        attr.read(&self.value, T::Present::from_value)
    }

    /// Reads one attribute by an untyped path.
    ///
    /// # Errors
    /// If there is no such attribute, or its value does not fit `T`.
    pub fn get_at<T: Model>(&self, path: &Path) -> Result<Maybe<T>> {
        Maybe::read(&self.value, path, T::from_value)
    }

    /// The whole object.
    pub fn value(&self) -> &Value {
        &self.value
    }
}

impl<M: Object> Partial<M> {
    /// Writes one attribute, and creates its missing parents.
    ///
    /// # Errors
    /// If the value has no Terraform form, or an index lies past the end of its list.
    pub fn set<T: Model>(&mut self, attr: Attr<M, T>, value: &T) -> Result<()> {
        attr.assignments(value)?.into_iter().try_for_each(|(path, value)| self.set_at(&path, value))
    }

    /// Writes one attribute by an untyped path, and creates its missing parents.
    ///
    /// # Errors
    /// If there is no such attribute, or the value does not convert to its type.
    pub fn set_at(&mut self, path: &Path, value: Value) -> Result<()> {
        Arc::make_mut(&mut self.value).set(&M::value_type(), path, value)
    }
}

impl<M> Clone for Partial<M> {
    fn clone(&self) -> Self {
        Self::shared(Arc::clone(&self.value))
    }
}

// Neither shows its value, which may hold secrets.
impl<M> fmt::Debug for Config<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Config").finish_non_exhaustive()
    }
}

impl<M> fmt::Debug for Partial<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Partial").finish_non_exhaustive()
    }
}
