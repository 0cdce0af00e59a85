//! Places inside a value.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::de::{self, Deserialize, Deserializer};

use super::step::parse_index;
use super::{Error, Result, Step, syntax};

/// A place inside a value, written as in Terraform: `rule[0].port`, `tags["a.b"]`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Path(Vec<Step>);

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
