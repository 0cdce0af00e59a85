//! Places inside a value.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::de::{self, Deserialize, Deserializer};

use super::limits::{MAX_QUOTED_KEY_BYTES, abridged};
use super::{Error, Number, Result, syntax};

/// A place inside a value, written as in Terraform: `rule[0].port`, `tags["a.b"]`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Path(Vec<Step>);

/// One step of a [`Path`].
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

impl Path {
    /// The whole value.
    pub const fn root() -> Self {
        Self(Vec::new())
    }

    /// The steps, outermost first.
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// Whether there are no steps.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds a step at the end.
    pub fn push(&mut self, step: Step) {
        self.0.push(step);
    }

    /// Takes the last step off.
    pub fn pop(&mut self) -> Option<Step> {
        self.0.pop()
    }

    /// Goes on to an attribute.
    #[must_use]
    pub fn attribute(mut self, name: impl Into<Cow<'static, str>>) -> Self {
        self.push(Step::Attribute(name.into()));
        self
    }

    /// Goes on to an element of a list or a tuple.
    #[must_use]
    pub fn index(mut self, index: usize) -> Self {
        self.push(Step::Index(index));
        self
    }

    /// Goes on to an entry of a map.
    #[must_use]
    pub fn key(mut self, key: impl Into<String>) -> Self {
        self.push(Step::Key(key.into()));
        self
    }

    /// Goes on along `below`.
    #[must_use]
    pub fn join(mut self, below: &Path) -> Self {
        self.0.extend_from_slice(&below.0);
        self
    }

    /// Moves a diagnostic's path below `above`, without copying its own keys.
    pub(super) fn prepend(&mut self, above: Path) {
        self.0.splice(..0, above.0.into_iter().map(Step::quoted));
    }

    /// The path without its last step; `None` for the root.
    pub fn parent(&self) -> Option<Self> {
        self.0.split_last().map(|(_, steps)| Self(steps.to_vec()))
    }

    /// Whether this is `prefix` or lies below it.
    pub fn starts_with(&self, prefix: &Path) -> bool {
        self.0.starts_with(&prefix.0)
    }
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

    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>, first: bool) -> fmt::Result {
        match self {
            Self::Attribute(name) if syntax::is_name(name) => {
                write!(f, "{}{name}", if first { "" } else { "." })
            }
            Self::Attribute(_) | Self::Key(_) => write!(f, "[{}]", syntax::Quoted(&self.as_key())),
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Element(_) => f.write_str("[*]"),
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

impl From<Step> for Path {
    fn from(step: Step) -> Self {
        Self(vec![step])
    }
}

impl From<&Path> for Path {
    fn from(path: &Path) -> Self {
        path.clone()
    }
}

/// One attribute name, taken as it is. Use [`str::parse`] for a longer path.
impl From<&'static str> for Path {
    fn from(name: &'static str) -> Self {
        Self::root().attribute(name)
    }
}

impl FromIterator<Step> for Path {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl FromStr for Path {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let steps: Option<Self> = syntax::parse_steps(text, 0)?.into_iter().collect();
        steps.ok_or_else(|| Error::new("a path names one place, so `[*]` needs a `PathPattern`"))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, step)| step.write(f, index == 0))
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{self}`")
    }
}

/// Reads the form in Terraform's JSON plans: an array of strings and numbers.
///
/// That form does not tell attributes from keys, so a string that can be a name becomes an
/// attribute. A number that is no index becomes a key, which fails when used on a list.
impl<'de> Deserialize<'de> for Path {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let steps = Vec::<serde_json::Value>::deserialize(deserializer)?;
        steps.into_iter().map(|step| plan_step(step).map_err(de::Error::custom)).collect()
    }
}

fn plan_step(step: serde_json::Value) -> Result<Step, &'static str> {
    use serde_json::Value as Json;
    match step {
        Json::String(name) if syntax::is_name(&name) => Ok(Step::Attribute(name.into())),
        Json::String(key) => Ok(Step::Key(key)),
        Json::Number(_) | Json::Bool(_) => {
            let text = step.to_string();
            Ok(parse_index(&text).map_or(Step::Key(text), Step::Index))
        }
        _ => Err("a step of a path must be a string or a number"),
    }
}
