//! Path expressions: paths with wildcards, which may start from another path.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use super::{Error, Path, Result, Step, Value, syntax};

/// Any number of places inside a value.
///
/// It is written like a [`Path`], with `[*]` for any index, key or element: `rule[*].port`.
/// A relative pattern starts like a file name: `.` is the place that it is
/// [resolved](Self::resolve) against, `./port` lies below that place, and `../name` beside it.
#[doc(alias("MatchRoot", "PathMatches"))]
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct PathPattern {
    /// How far above its base a relative pattern starts.
    up: Option<usize>,
    /// `None` is `[*]`.
    steps: Vec<Option<Step>>,
}

impl PathPattern {
    /// The whole value.
    pub const fn root() -> Self {
        Self { up: None, steps: Vec::new() }
    }

    /// The place that the pattern is [resolved](Self::resolve) against.
    pub const fn relative() -> Self {
        Self { up: Some(0), steps: Vec::new() }
    }

    /// Goes on to an attribute.
    #[must_use]
    pub fn attribute(self, name: impl Into<Cow<'static, str>>) -> Self {
        self.then(Some(Step::Attribute(name.into())))
    }

    /// Goes on to an element of a list or a tuple.
    #[must_use]
    pub fn index(self, index: usize) -> Self {
        self.then(Some(Step::Index(index)))
    }

    /// Goes on to an entry of a map.
    #[must_use]
    pub fn key(self, key: impl Into<String>) -> Self {
        self.then(Some(Step::Key(key.into())))
    }

    /// Goes on to every element, entry or attribute.
    #[must_use]
    pub fn any(self) -> Self {
        self.then(None)
    }

    /// Goes back one step. Above the root, a pattern matches nothing.
    #[must_use]
    pub fn parent(mut self) -> Self {
        if self.steps.pop().is_none() {
            self.up = Some(self.up.unwrap_or(0) + 1);
        }
        self
    }

    /// Starts a relative pattern from `base`. Any other stays as it is.
    #[must_use]
    pub fn resolve(&self, base: &Path) -> Self {
        let Some(up) = self.up else { return self.clone() };
        let mut resolved = (0..up).fold(Self::from(base), |pattern, _| pattern.parent());
        resolved.steps.extend_from_slice(&self.steps);
        resolved
    }

    /// Whether `path` is one of the places. A relative pattern starts from the root.
    pub fn matches(&self, path: &Path) -> bool {
        let mut pairs = self.steps.iter().zip(path.steps());
        !self.leaves_root()
            && self.steps.len() == path.steps().len()
            && pairs.all(|(wanted, step)| wanted.as_ref().is_none_or(|wanted| same(wanted, step)))
    }

    /// The places that exist in `value`. A relative pattern starts from the root.
    ///
    /// Where a null or unknown value keeps the search from going deeper, its own path is listed.
    ///
    /// # Errors
    /// If the pattern goes above the root, names an attribute that an object lacks, or has a step
    /// that does not suit the value that it is applied to.
    pub fn find(&self, value: &Value) -> Result<Vec<Path>> {
        if self.leaves_root() {
            return Err(Error::new(format_args!("the pattern `{self}` goes above the root")));
        }
        let mut found = Vec::new();
        search(value, &self.steps, &mut Path::root(), &mut found)?;
        Ok(found)
    }

    fn then(mut self, step: Option<Step>) -> Self {
        self.steps.push(step);
        self
    }

    fn leaves_root(&self) -> bool {
        self.up.is_some_and(|up| up > 0)
    }
}

fn same(wanted: &Step, step: &Step) -> bool {
    match (wanted, step) {
        (Step::Element(_), _) | (_, Step::Element(_)) => wanted == step,
        (_, Step::Index(index)) => wanted.as_index() == Ok(*index),
        _ => wanted.as_key() == step.as_key(),
    }
}

fn search(
    value: &Value,
    steps: &[Option<Step>],
    path: &mut Path,
    found: &mut Vec<Path>,
) -> Result<()> {
    let Some((step, rest)) =
        steps.split_first().filter(|_| !value.is_null() && !value.is_unknown())
    else {
        found.push(path.clone());
        return Ok(());
    };
    let positions = match (step, value.as_slice(), value.as_map()) {
        (Some(step), ..) => {
            let position = value.position(step).map_err(|error| error.at(&*path))?;
            position.map_or(0..0, |position| position..position + 1)
        }
        (None, Some(items), _) => 0..items.len(),
        (None, _, Some(map)) => 0..map.len(),
        (None, None, None) => {
            return Err(
                Error::new(format_args!("{} has no elements", value.kind_name())).at(&*path)
            );
        }
    };
    for position in positions {
        path.push(value.step_to(position));
        search(value.child(position), rest, path, found)?;
        path.pop();
    }
    Ok(())
}

impl From<&Path> for PathPattern {
    fn from(path: &Path) -> Self {
        Self { up: None, steps: path.steps().iter().cloned().map(Some).collect() }
    }
}

impl From<Path> for PathPattern {
    fn from(path: Path) -> Self {
        Self::from(&path)
    }
}

impl FromStr for PathPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut up = None;
        let mut rest = text;
        loop {
            let (first, after) = rest.split_once('/').unwrap_or((rest, ""));
            match first {
                "." | ".." => up = Some(up.unwrap_or(0) + usize::from(first == "..")),
                _ => break,
            }
            rest = after;
        }
        Ok(Self { up, steps: syntax::parse_steps(text, text.len() - rest.len())? })
    }
}

impl fmt::Display for PathPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(up) = self.up {
            let start = if up == 0 { ".".to_owned() } else { vec![".."; up].join("/") };
            write!(f, "{start}{}", if self.steps.is_empty() { "" } else { "/" })?;
        }
        self.steps.iter().enumerate().try_for_each(|(index, step)| match step {
            Some(step) => step.write(f, index == 0),
            None => f.write_str("[*]"),
        })
    }
}

impl fmt::Debug for PathPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{self}`")
    }
}
