//! Reads the sentences in which `--describe` states a field's validators.

use std::ops::{Bound, RangeBounds};

use provider_sdk::value::{Number, Value};

/// What a value must be like, as far as the exerciser understands it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Rules {
    pub(super) allowed: Vec<Value>,
    pub(super) forbidden: Vec<Value>,
    pub(super) range: Limits,
    /// Of a string or a collection.
    pub(super) length: Limits,
    pub(super) pattern: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Limits {
    pub(super) low: Bound<Number>,
    pub(super) high: Bound<Number>,
}

/// What a field demands of the others in its object.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Relations {
    /// Those that must not be set beside it.
    pub(super) rivals: Vec<String>,
    /// Those that must be.
    pub(super) companions: Vec<String>,
    /// Those of which one must be set, itself included.
    pub(super) alternatives: Vec<String>,
}

impl Rules {
    /// Takes in a demand such as `have at most 9 characters`. Of `A, or B`, meeting `A` will do.
    pub(super) fn read(&mut self, demand: &str) {
        if let Some((_, pattern)) = demand.split_once("match `") {
            self.pattern = pattern.split('`').next().map(str::to_owned);
        }
        let demand = demand.split(", or ").next().unwrap_or_default();
        for part in split_before(demand, &[" and be ", " and not be ", " and have ", " and match "])
        {
            if part.starts_with("be `") {
                self.allowed = quoted(part).filter_map(literal).collect();
            } else if part.starts_with("not be `") {
                self.forbidden.extend(quoted(part).filter_map(literal));
            } else if let Some(limits) = part.strip_prefix("be ") {
                self.range.read(limits);
            } else if let Some(limits) = part.strip_prefix("have ") {
                self.length.read(limits);
            }
        }
    }

    /// Whether `value` keeps all rules but the pattern.
    pub(super) fn admit(&self, value: &Value) -> bool {
        let is_within_limits = match value {
            Value::Number(number) => self.range.contains(number),
            Value::String(text) => self.length.admit_count(text.chars().count()),
            _ => true,
        };
        is_within_limits && !self.forbidden.contains(value)
    }
}

impl Limits {
    fn read(&mut self, text: &str) {
        let after = |words: &str| -> Option<Number> {
            text.split_once(words)?.1.split(' ').next()?.parse().ok()
        };
        if let Some(low) = ["from ", "at least ", "exactly "].into_iter().find_map(after) {
            self.low = Bound::Included(low);
        } else if let Some(low) = after("more than ") {
            self.low = Bound::Excluded(low);
        }
        if let Some(high) = [" to ", "at most ", "exactly "].into_iter().find_map(after) {
            self.high = Bound::Included(high);
        } else if let Some(high) = after("less than ") {
            self.high = Bound::Excluded(high);
        }
    }

    fn contains(&self, number: &Number) -> bool {
        (self.low.as_ref(), self.high.as_ref()).contains(number)
    }

    pub(super) fn admit_count(&self, count: usize) -> bool {
        self.contains(&Number::from(count as u64))
    }

    /// The lowest number within the limits, in steps of one from a limit that is itself excluded.
    pub(super) fn lowest(&self) -> Option<Number> {
        self.nearest(&self.low, 1.0)
    }

    pub(super) fn highest(&self) -> Option<Number> {
        self.nearest(&self.high, -1.0)
    }

    pub(super) fn fewest(&self) -> Option<usize> {
        self.lowest()?.to_u128()?.try_into().ok()
    }

    pub(super) fn most(&self) -> Option<usize> {
        self.highest()?.to_u128()?.try_into().ok()
    }

    fn nearest(&self, limit: &Bound<Number>, inwards: f64) -> Option<Number> {
        match limit {
            Bound::Included(number) => Some(number.clone()),
            Bound::Excluded(number) => {
                Number::from_f64(number.to_f64() + inwards).filter(|next| self.contains(next))
            }
            Bound::Unbounded => None,
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { low: Bound::Unbounded, high: Bound::Unbounded }
    }
}

impl Relations {
    /// Takes in a sentence about the field `own`, such as ``Conflicts with `a` and `b`.``
    pub(super) fn read(&mut self, own: &str, sentence: &str) {
        let names = || quoted(sentence).map(str::to_owned);
        let others = || names().filter(|name| name != own);
        let says = |starts: &[&str]| starts.iter().any(|start| sentence.starts_with(start));
        if says(&["Conflicts with", "Set exactly one", "Set at most one"]) {
            self.rivals.extend(others());
        }
        if says(&["Requires", "Set either all or none"]) {
            self.companions.extend(others());
        }
        if says(&["Set exactly one", "Set at least one"]) {
            self.alternatives = names().collect();
        }
    }
}

/// Splits at each of `joints`, and drops the ` and ` that it starts with.
fn split_before<'a>(text: &'a str, joints: &[&str]) -> Vec<&'a str> {
    match joints.iter().filter_map(|joint| text.find(joint)).min() {
        Some(at) => [vec![&text[..at]], split_before(&text[at + " and ".len()..], joints)].concat(),
        None => vec![text],
    }
}

/// What stands between backticks.
fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

fn literal(text: &str) -> Option<Value> {
    Value::from_plain_json(text).ok()
}

#[cfg(test)]
mod tests {
    use provider_sdk::validate::{Validator, all, any, length, none_of, one_of, range};

    use super::*;

    /// The sentences come from the SDK, so that a change of its wording shows here.
    fn rules_of<T, Via>(validator: impl Validator<T, Via>) -> Rules {
        let mut rules = Rules::default();
        rules.read(&validator.describe().unwrap());
        rules
    }

    fn ends(limits: &Limits) -> [Option<f64>; 2] {
        [limits.lowest(), limits.highest()].map(|end| end.map(|number| number.to_f64()))
    }

    #[test]
    fn every_form_of_range_is_read() {
        assert_eq!(ends(&rules_of::<i32, _>(range(-3..=9)).range), [Some(-3.0), Some(9.0)]);
        assert_eq!(ends(&rules_of::<i32, _>(range(1..9)).range), [Some(1.0), Some(8.0)]);
        assert_eq!(ends(&rules_of::<i32, _>(range(4..=4)).range), [Some(4.0), Some(4.0)]);
        assert_eq!(ends(&rules_of::<f64, _>(range(0.5..)).range), [Some(0.5), None]);
        assert_eq!(ends(&rules_of::<f64, _>(range(0.5..1.0)).range), [Some(0.5), None]);
        assert_eq!(ends(&rules_of::<String, _>(length(..=1)).length), [None, Some(1.0)]);
    }

    #[test]
    fn choices_and_combinations_are_read() {
        let rules = rules_of::<String, _>(all((length(2..5), none_of(["a b", "c"]))));
        assert_eq!(ends(&rules.length), [Some(2.0), Some(4.0)]);
        assert_eq!(rules.forbidden, ["a b".into(), "c".into()]);

        let rules = rules_of::<u8, _>(any((one_of([1, 2, 3]), range(10..))));
        assert_eq!(Value::Tuple(rules.allowed).to_string(), "[1, 2, 3]");
        assert_eq!(rules.range, Limits::default());
    }
}
