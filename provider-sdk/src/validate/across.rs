//! Rules among attributes at any depth, named by path patterns.

use super::Validator;
use super::siblings::{Tally, is_set};
use crate::model::{Config, Model};
use crate::schema::tables::Group;
use crate::schema::{Kind, Shape};
use crate::value::{Diagnostics, Error, Path, PathPattern, Result, Step, Value};

/// Exactly one of the values that `patterns` match must be set.
pub fn exactly_one_of(patterns: impl IntoIterator<Item = &'static str>) -> Across {
    Across { group: Group::ExactlyOne, patterns: patterns.into_iter().collect() }
}

/// At least one of the values that `patterns` match must be set.
pub fn at_least_one_of(patterns: impl IntoIterator<Item = &'static str>) -> Across {
    Across { group: Group::AtLeastOne, ..exactly_one_of(patterns) }
}

/// At most one of the values that `patterns` match may be set.
pub fn at_most_one_of(patterns: impl IntoIterator<Item = &'static str>) -> Across {
    Across { group: Group::AtMostOne, ..exactly_one_of(patterns) }
}

/// All of the values that `patterns` match must be set, or none.
pub fn all_or_none_of(patterns: impl IntoIterator<Item = &'static str>) -> Across {
    Across { group: Group::AllOrNone, ..exactly_one_of(patterns) }
}

/// A validator of any struct's configuration, over [`PathPattern`]s such as `rule[*].port`.
///
/// Among siblings, prefer the words of the same names, which the compiler checks.
#[derive(Clone, Debug)]
pub struct Across {
    group: Group,
    patterns: Vec<&'static str>,
}

fn find(pattern: &str, value: &Value) -> Result<Vec<Path>> {
    let paths = pattern.parse::<PathPattern>().and_then(|pattern| pattern.find(value));
    paths.map_err(|error| Error::new(format!("the pattern `{pattern}`: {}", error.message())))
}

fn is_empty(value: &Value) -> bool {
    matches!(value, Value::List(_) | Value::Set(_) | Value::Map(_)) && value.children().count() == 0
}

/// A value with something in every place that a pattern can name.
fn sample(shape: &Shape) -> Value {
    match shape.kind {
        Kind::Object(schema) => schema.object(|field| sample(field.shape)),
        Kind::List(element) => Value::List(vec![sample(element)]),
        Kind::Set(element) => Value::Set(vec![sample(element)]),
        Kind::Map(element) => Value::Map([("", sample(element))].into_iter().collect()),
        Kind::Tuple(elements) => Value::Tuple(elements.iter().map(|e| sample(e)).collect()),
        Kind::Dynamic => Value::Null,
        Kind::Bool => Value::Bool(false),
        Kind::Number => Value::Number(0.into()),
        Kind::String => Value::from(""),
    }
}

impl Across {
    fn check(&self, shape: &Shape, config: &Value) -> Result<()> {
        let mut tally = Tally::default();
        let mut last_set = None;
        for pattern in &self.patterns {
            for path in find(pattern, config)? {
                let value = config.get(&path)?;
                let located = shape.nested().and_then(|schema| schema.locate(&path));
                let is_set = match (located, path.steps().last(), path.parent()) {
                    // A block that is not there is empty, not null.
                    (Some((field, _)), Some(Step::Attribute(_)), Some(parent)) => {
                        is_set(field, config.get(&parent)?)
                    }
                    // Without a schema, that cannot be told from an empty attribute.
                    _ if shape.nested().is_none() && is_empty(value) => Some(false),
                    _ => (!value.is_unknown()).then(|| !value.is_null()),
                };
                tally.add(is_set);
                last_set = if is_set == Some(true) { Some(path) } else { last_set };
            }
        }
        if tally.breaks(self.group) {
            return Err(
                Error::new(self.group.rule(&self.patterns)).at(last_set.unwrap_or_default())
            );
        }
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<M: Model> Validator<Config<M>> for Across {
    fn validate(&self, config: &Config<M>) -> Diagnostics {
        self.check(M::SHAPE, config.value()).err().map(Diagnostics::from).unwrap_or_default()
    }

    fn describe(&self) -> Option<String> {
        Some(self.group.rule(&self.patterns).replacen("Set", "set", 1).trim_end_matches('.').into())
    }

    fn faults(&self) -> Vec<String> {
        let sample = sample(M::SHAPE);
        let errors = self.patterns.iter().filter_map(|pattern| find(pattern, &sample).err());
        errors.map(|error| error.to_string()).collect()
    }
}
