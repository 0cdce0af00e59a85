//! What a schema demands of a value besides its type.

use regex::{Regex, RegexBuilder};
use serde_json::Value;

use super::files::scalar_text;
use super::{Kind, Node};

/// A larger minimum is taken for a mistake. No example could show it.
const LARGEST_LEAST_LENGTH: u64 = 4096;
const LARGEST_PATTERN_BYTES: usize = 1 << 20;

#[derive(Clone, Default)]
pub struct Rules {
    /// Empty if any value will do.
    pub allowed: Vec<Value>,
    pub minimum: Option<Bound>,
    pub maximum: Option<Bound>,
    /// Of a string or an array.
    pub least_length: Option<u64>,
    pub most_length: Option<u64>,
    /// The place of `pattern`, which is compiled only when it is needed.
    pattern: Option<Node>,
    pub is_unique: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Bound {
    pub value: f64,
    pub is_exclusive: bool,
}

impl Rules {
    /// The rules of all `parts` together. `parts` is not empty.
    pub(super) fn read(parts: &[Node], kind: &Kind) -> Self {
        let mut rules = Self::default();
        let (least, most) = match kind {
            Kind::Array(_) => ("minItems", "maxItems"),
            Kind::Map(_) => ("minProperties", "maxProperties"),
            _ => ("minLength", "maxLength"),
        };
        for part in parts {
            rules.narrow_allowed(part, kind);
            rules.minimum = rules.minimum.or(bound(part, "minimum", "exclusiveMinimum"));
            rules.maximum = rules.maximum.or(bound(part, "maximum", "exclusiveMaximum"));
            rules.least_length = rules.least_length.or(count(part, least));
            rules.most_length = rules.most_length.or(count(part, most));
            rules.pattern = rules.pattern.take().or(part.get("pattern"));
            rules.is_unique |= part.is_true("uniqueItems");
        }
        if rules.is_unique && !matches!(kind, Kind::Array(_)) {
            parts[0].warn("`uniqueItems` is ignored, since this is no array");
        }
        let (low, high) = rules.whole_range();
        let is_empty = match kind {
            Kind::Integer => low.zip(high).is_some_and(|(low, high)| low > high),
            _ => rules.minimum.zip(rules.maximum).is_some_and(|(a, b)| a.value > b.value),
        };
        if is_empty {
            parts[0].warn("no number is within these bounds, so they are ignored");
            (rules.minimum, rules.maximum) = (None, None);
        }
        let longest = rules.most_length.unwrap_or(u64::MAX).min(LARGEST_LEAST_LENGTH);
        if rules.least_length.is_some_and(|least| least > longest) {
            parts[0].warn("the least length is too large, so it is ignored");
            rules.least_length = None;
        }
        rules.least_length.take_if(|least| *least == 0);
        rules.most_length.take_if(|most| *most >= i32::MAX as u64);
        rules
    }

    fn narrow_allowed(&mut self, part: &Node, kind: &Kind) {
        let listed = part.list("enum").into_iter().chain(part.get("const"));
        let mut values: Vec<Value> = Vec::new();
        let mut seen = std::collections::HashSet::new();
        for value in listed.filter_map(|node| kind.convert(node.value)) {
            if seen.insert(value.to_string()) {
                values.push(value);
            }
        }
        if self.allowed.is_empty() {
            self.allowed = values;
        } else if self.allowed.iter().any(|value| seen.contains(&value.to_string())) {
            self.allowed.retain(|value| seen.contains(&value.to_string()));
        }
    }

    /// The rules of a value that may follow either.
    pub(super) fn either(&self, other: &Self) -> Self {
        let mut allowed = Vec::new();
        if !self.allowed.is_empty() && !other.allowed.is_empty() {
            allowed = self.allowed.clone();
            allowed.extend(other.allowed.iter().filter(|it| !self.allowed.contains(it)).cloned());
        }
        let pattern = |rules: &Self| rules.pattern.as_ref().map(Node::as_text);
        Self {
            allowed,
            minimum: self.minimum.filter(|_| self.minimum == other.minimum),
            maximum: self.maximum.filter(|_| self.maximum == other.maximum),
            least_length: self.least_length.min(other.least_length),
            most_length: self.most_length.zip(other.most_length).map(|(a, b)| a.max(b)),
            pattern: self.pattern.clone().filter(|_| pattern(self) == pattern(other)),
            is_unique: self.is_unique && other.is_unique,
        }
    }

    /// The least and the greatest whole number. A bound near the end of `i64` is none.
    pub fn whole_range(&self) -> (Option<i64>, Option<i64>) {
        let is_exact = |bound: &Bound| bound.value.abs() < 2f64.powi(53);
        let low = self.minimum.filter(is_exact).map(|Bound { value, is_exclusive }| {
            if is_exclusive { value.floor() as i64 + 1 } else { value.ceil() as i64 }
        });
        let high = self.maximum.filter(is_exact).map(|Bound { value, is_exclusive }| {
            if is_exclusive { value.ceil() as i64 - 1 } else { value.floor() as i64 }
        });
        (low, high)
    }

    /// `pattern`, unless it needs what Rust's regexes lack, such as a lookahead.
    pub fn regex(&self) -> Option<Regex> {
        let node = self.pattern.as_ref()?;
        let text = node.as_text();
        // Some are written as JavaScript's literals, which as they stand could match nothing.
        let bare = text.strip_prefix("/^").and_then(|rest| rest.strip_suffix('/'));
        let text = bare.map_or(text.clone(), |bare| format!("^{bare}"));
        let regex = RegexBuilder::new(&text).size_limit(LARGEST_PATTERN_BYTES).build();
        regex.map_err(|_| node.warn("Rust's regexes cannot check this pattern; the API will")).ok()
    }

    pub fn ignore_pattern(&mut self) {
        if let Some(node) = self.pattern.take() {
            node.warn(
                "no text of the right length was found to match, so only the API checks this",
            );
        }
    }

    /// Whether `value`, which has the schema's type, keeps the rules. `regex` is [`Self::regex`].
    pub fn admit(&self, value: &Value, regex: Option<&Regex>) -> bool {
        let has_length = |length: usize| {
            (self.least_length.unwrap_or(0)..=self.most_length.unwrap_or(u64::MAX))
                .contains(&(length as u64))
        };
        if !self.allowed.is_empty() {
            return self.allowed.contains(value);
        }
        match value {
            Value::String(text) => {
                has_length(text.chars().count()) && regex.is_none_or(|it| it.is_match(text))
            }
            Value::Array(elements) => has_length(elements.len()),
            Value::Number(number) => {
                let number = number.as_f64().unwrap_or_default();
                let is_on = |bound: Bound| number == bound.value && !bound.is_exclusive;
                self.minimum.is_none_or(|low| number > low.value || is_on(low))
                    && self.maximum.is_none_or(|high| number < high.value || is_on(high))
            }
            _ => true,
        }
    }
}

/// Some programs write each number with a point.
fn count(part: &Node, key: &str) -> Option<u64> {
    let node = part.get(key)?;
    let count = node.as_text().trim_end_matches(".0").parse().ok();
    if count.is_none() {
        node.warn("this is no count, so it is ignored");
    }
    count
}

/// In 3.1 `exclusive` is the bound itself, and before that a flag on `inclusive`.
fn bound(part: &Node, inclusive: &str, exclusive: &str) -> Option<Bound> {
    let number = |key| part.text(key).parse().ok().filter(|number: &f64| number.is_finite());
    match number(exclusive) {
        Some(value) => Some(Bound { value, is_exclusive: true }),
        None => Some(Bound { value: number(inclusive)?, is_exclusive: part.is_true(exclusive) }),
    }
}

impl Kind {
    /// A scalar as a value of this kind, whether or not it was quoted.
    pub fn convert(&self, value: &Value) -> Option<Value> {
        let text = scalar_text(value)?;
        match self {
            Self::String => Some(text.into()),
            Self::Bool => text.parse::<bool>().ok().map(Value::from),
            Self::Integer => text.trim_end_matches(".0").parse::<i64>().ok().map(Value::from),
            Self::Number => text.parse().ok().filter(|it: &f64| it.is_finite()).map(Value::from),
            _ => None,
        }
    }
}
