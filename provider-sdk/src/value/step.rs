//! One step of a path, and what it means in a list and in a map.

use std::borrow::Cow;

use super::limits::{MAX_QUOTED_KEY_BYTES, abridged};
use super::{Error, Number, Result};

/// One step of a [`Path`](super::Path).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// An attribute of an object, or a block.
    Attribute(Cow<'static, str>),
    /// An entry of a map.
    Key(String),
    /// An element of a list or a tuple.
    Index(usize),
    /// The element at this position of a set. Terraform has no name for it, so it prints as `[*]`.
    Element(usize),
}

impl Step {
    /// This step as a diagnostic has it. A key may be as long as a request, and is cut short.
    pub(crate) fn quoted(self) -> Self {
        match self {
            Self::Key(key) if key.len() > MAX_QUOTED_KEY_BYTES => Self::quoted_key(&key),
            Self::Attribute(name) if name.len() > MAX_QUOTED_KEY_BYTES => {
                Self::quoted_attribute(&name)
            }
            short => short,
        }
    }

    pub(super) fn quoted_key(key: &str) -> Self {
        Self::Key(abridged(key, MAX_QUOTED_KEY_BYTES))
    }

    pub(super) fn quoted_attribute(name: &str) -> Self {
        Self::Attribute(abridged(name, MAX_QUOTED_KEY_BYTES).into())
    }

    /// What this step means in a list: Terraform reads `["0"]` and `["0.0"]` as `[0]`.
    pub(crate) fn as_index(&self) -> Result<usize> {
        match self {
            Self::Index(index) | Self::Element(index) => Ok(*index),
            Self::Attribute(_) | Self::Key(_) => parse_index(&self.as_key()),
        }
    }

    /// What this step means in a map or an object: Terraform reads `[0]` as `["0"]`.
    pub(crate) fn as_key(&self) -> Cow<'_, str> {
        match self {
            Self::Attribute(name) => Cow::Borrowed(name),
            Self::Key(key) => Cow::Borrowed(key),
            Self::Index(index) | Self::Element(index) => Cow::Owned(index.to_string()),
        }
    }
}

pub(super) fn parse_index(text: &str) -> Result<usize> {
    let fault = match text.parse::<Number>() {
        Err(_) => "is not a number",
        Ok(number) if number < Number::default() => "is negative",
        Ok(number) if !number.is_integer() => "has a fraction",
        Ok(number) => match number.to_u128().and_then(|index| index.try_into().ok()) {
            Some(index) => return Ok(index),
            None => "is too large",
        },
    };
    Err(Error::new(format_args!("an index must be a whole number from 0 up, but this one {fault}")))
}
