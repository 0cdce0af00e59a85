//! Rules among attributes at any depth, named by path patterns.

use super::Validator;
use super::siblings::Tally;
use crate::model::Config;
use crate::schema::tables::Group;
use crate::value::{Diagnostics, Error, PathPattern, Result, ResultExt, Value};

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

impl Across {
    fn check(&self, config: &Value) -> Result<()> {
        let mut tally = Tally::default();
        let mut last_set = None;
        for pattern in &self.patterns {
            let paths = pattern.parse::<PathPattern>().and_then(|pattern| pattern.find(config));
            for path in paths.context(format_args!("the provider's pattern `{pattern}`"))? {
                let value = config.get(&path)?;
                let is_set = (!value.is_unknown()).then(|| !value.is_null());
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
impl<M> Validator<Config<M>> for Across {
    fn validate(&self, config: &Config<M>) -> Diagnostics {
        self.check(config.value()).err().map(Diagnostics::from).unwrap_or_default()
    }

    fn describe(&self) -> Option<String> {
        Some(self.group.rule(&self.patterns).replacen("Set", "set", 1).trim_end_matches('.').into())
    }
}
