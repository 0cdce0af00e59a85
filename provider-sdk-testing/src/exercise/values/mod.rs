//! Values to try, from a field's type and rules.

mod pattern;
mod text;

use provider_sdk::value::{Map, Number, Value};

use super::Move;
use super::config::{as_expression, children, has_reference, is_blank, member};
use super::rules::Rules;
use super::shape::{Collection, Field, Fields, Kind, Shape};

/// A validator's upper limit is not tried beyond these. A huge number is often a size, which takes
/// time or costs money.
const LARGEST_NUMBER: f64 = 1e6;
const MOST_ELEMENTS: usize = 32;
const MOST_CHARACTERS: usize = 4096;

/// An element of a collection. Only a map uses the key.
#[derive(Clone, PartialEq)]
pub(super) struct Element {
    pub(super) key: String,
    pub(super) value: Value,
}

/// Different values of `shape`, the likeliest to be accepted first: about `count`, if there are
/// that many. `like` is a value that is known to work, or null.
pub(super) fn samples(shape: &Shape, like: &Value, count: usize) -> Vec<Value> {
    if !shape.supplied.is_empty() {
        return shape.supplied.clone();
    }
    if !shape.rules.allowed.is_empty() {
        return shape.rules.allowed.clone();
    }
    // A value that is derived from a secret would give it away in a report.
    let like = if shape.is_secret || as_expression(like).is_some() { &Value::Null } else { like };
    let candidates: Vec<Value> = match &shape.kind {
        Kind::Bool => vec![true.into(), false.into()],
        Kind::Number => numbers(&shape.rules, like, count),
        Kind::String => text::samples(shape, like.as_str(), count),
        Kind::Dynamic => {
            let object = [("key", "exercise2".into())].into_iter().collect();
            vec!["exercise1".into(), Value::Object(object), Value::Tuple(vec![true.into()])]
        }
        Kind::Tuple(shapes) => {
            let tuple = |n| shapes.iter().map(|shape| nth(shape, &Value::Null, n)).collect();
            (0..count).map(tuple).map(Value::Tuple).collect()
        }
        Kind::Object(fields) => (0..count).map(|n| object(fields, like, n)).collect(),
        Kind::Collection(collection, _) => {
            let size = shape.rules.length.fewest().unwrap_or(1).clamp(1, MOST_ELEMENTS);
            let pool = new_elements(shape, like, &[], count + size - 1);
            pool.windows(size).map(|elements| collect(*collection, elements)).collect()
        }
    };
    distinct(candidates.into_iter().filter(|value| shape.rules.admit(value)))
}

/// The values at the edges of what `shape` allows, each with the move that it stands for.
pub(super) fn extremes(shape: &Shape, like: &Value) -> Vec<(Move, Value)> {
    let changes = |values: &[Value]| values.iter().map(|v| (Move::Change, v.clone())).collect();
    if !shape.supplied.is_empty() {
        return changes(&shape.supplied);
    }
    if !shape.rules.allowed.is_empty() {
        return changes(&shape.rules.allowed);
    }
    let like = if shape.is_secret { &Value::Null } else { like };
    let Rules { range, length, .. } = &shape.rules;
    let lengths =
        [length.fewest(), length.most()].into_iter().flatten().filter(|length| *length > 0);
    let mut found = Vec::new();
    match &shape.kind {
        Kind::Number => {
            let limits = [range.lowest(), range.highest()].into_iter().flatten();
            let limits = limits.filter(|limit| limit.to_f64().abs() <= LARGEST_NUMBER);
            found.extend(limits.map(|limit| (Move::Bound, limit.into())));
        }
        Kind::String => {
            let lengths = lengths.filter(|length| *length <= MOST_CHARACTERS);
            let texts = lengths.filter_map(|length| text::of_length(shape, like.as_str(), length));
            found.extend(texts.map(|text| (Move::Bound, text)));
            found.extend(text::awkward(shape, like.as_str()).map(|text| (Move::Change, text)));
        }
        Kind::Collection(collection, element) => {
            for size in lengths.filter(|size| *size <= MOST_ELEMENTS) {
                if let Some(elements) = new_elements(shape, like, &[], size).get(..size) {
                    found.push((Move::Bound, collect(*collection, elements)));
                }
            }
            let size = length.fewest().unwrap_or(1).clamp(1, MOST_ELEMENTS);
            let mut elements = elements_of(like);
            elements.truncate(size);
            elements.extend(new_elements(shape, like, &elements, size - elements.len()));
            elements.truncate(size);
            let first = elements.first().map(|first| first.value.clone()).unwrap_or_default();
            for (step, value) in extremes(element, &first) {
                if let Some(first) = elements.first_mut() {
                    first.value = value;
                    found.push((step, collect(*collection, &elements)));
                }
            }
        }
        _ => {}
    }
    found.retain(|(_, value)| shape.rules.admit(value));
    found
}

/// What to try instead of `value`, going by the `error` that refused it.
pub(super) fn mended(shape: &Shape, value: &Value, error: &str) -> Vec<Value> {
    match &shape.kind {
        _ if !shape.supplied.is_empty() || !shape.rules.allowed.is_empty() => Vec::new(),
        Kind::Object(fields) => {
            let words: Vec<&str> =
                error.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
            let mut found = Vec::new();
            for (name, field) in fields.iter().filter(|(name, _)| words.contains(&name.as_str())) {
                let Some(members) = value.as_map().filter(|members| members.get(name).is_some())
                else {
                    continue;
                };
                for better in mended(&field.shape, member(value, name), error) {
                    let mut members = members.clone();
                    members.insert(name.clone(), better);
                    found.push(Value::Object(members));
                }
            }
            found
        }
        _ if is_numeric_id(shape, value) => Vec::new(),
        _ => text::suggested(shape, error),
    }
}

/// `""`, `0` or what has no elements, if the rules allow it.
pub(super) fn empty(field: &Field) -> Option<Value> {
    let Shape { kind, rules, supplied, .. } = &field.shape;
    if !supplied.is_empty() || !rules.allowed.is_empty() || rules.pattern.is_some() {
        return None;
    }
    let is_needed = |field: &Field| {
        field.is_required || field.is_always_written || !field.relations.alternatives.is_empty()
    };
    let value = match kind {
        Kind::String => "".into(),
        Kind::Number => Number::from(0).into(),
        // To have no blocks is to clear them.
        Kind::Collection(collection, _) if !field.is_block && rules.length.admit_count(0) => {
            collect(*collection, &[])
        }
        Kind::Object(fields) if !fields.values().any(is_needed) => Value::Object(Map::new()),
        _ => return None,
    };
    rules.admit(&value).then_some(value)
}

/// At least `count` elements that `present` lacks, if there are that many.
pub(super) fn new_elements(
    shape: &Shape,
    like: &Value,
    present: &[Element],
    count: usize,
) -> Vec<Element> {
    let Kind::Collection(collection, element) = &shape.kind else { return Vec::new() };
    let wanted = count + present.len();
    let mut values = samples(element, children(like).first().unwrap_or(&&Value::Null), wanted);
    if !collection.has_keys() {
        values.retain(|value| present.iter().all(|element| element.value != *value));
        return values.into_iter().map(|value| Element { key: String::new(), value }).collect();
    }
    let key_shape =
        Shape { kind: Kind::String, rules: shape.key_rules.clone(), ..Shape::default() };
    let keys = samples(&key_shape, &Value::Null, wanted);
    let keys = keys.iter().filter_map(Value::as_str);
    let keys = keys.filter(|key| present.iter().all(|element| element.key != *key));
    let elements = keys.zip(values.into_iter().cycle());
    elements.map(|(key, value)| Element { key: key.to_owned(), value }).collect()
}

pub(super) fn elements_of(collection: &Value) -> Vec<Element> {
    let element = |key: &str, value: &Value| Element { key: key.to_owned(), value: value.clone() };
    match collection.as_map() {
        _ if as_expression(collection).is_some() => Vec::new(),
        Some(map) => map.iter().map(|(key, value)| element(key, value)).collect(),
        None => children(collection).into_iter().map(|value| element("", value)).collect(),
    }
}

pub(super) fn collect(collection: Collection, elements: &[Element]) -> Value {
    let elements = elements.iter().cloned();
    if collection.has_keys() {
        Value::Object(elements.map(|element| (element.key, element.value)).collect())
    } else {
        Value::Tuple(elements.map(|element| element.value).collect())
    }
}

/// Sets the field `name`, takes out those that exclude it, and adds those that it requires.
pub(super) fn assign(object: &mut Map, fields: &Fields, name: &str, value: Value) {
    let field = &fields[name];
    if value.is_null() && !field.is_always_written {
        object.remove(name);
        return;
    }
    let is_set = !value.is_null();
    object.insert(name.to_owned(), value);
    if !is_set {
        return;
    }
    for (other, _) in fields.iter().filter(|(other, _)| are_rivals(fields, name, other)) {
        if !object.get(other).is_some_and(has_reference) {
            assign(object, fields, other, Value::Null);
        }
    }
    for companion in &field.relations.companions {
        if let Some(field) = fields.get(companion)
            && object.get(companion).is_none_or(Value::is_null)
        {
            assign(object, fields, companion, nth(&field.shape, &Value::Null, 0));
        }
    }
}

pub(super) fn are_rivals(fields: &Fields, one: &str, other: &str) -> bool {
    let excludes = |a: &str, b: &str| fields[a].relations.rivals.iter().any(|rival| rival == b);
    excludes(one, other) || excludes(other, one)
}

/// Whether the field seems to name another object by a number. The next number is then likely to
/// be a real object that belongs to someone else, so none is guessed.
pub(super) fn is_numeric_id(shape: &Shape, like: &Value) -> bool {
    let Shape { kind, name, rules, .. } = shape.innermost();
    let is_digits = |value: &Value| value.as_str().is_some_and(|text| text.parse::<u64>().is_ok());
    let is_numeric = matches!(kind, Kind::Number)
        || is_digits(like)
        || children(like).into_iter().any(is_digits);
    let is_id = matches!(name.rsplit('_').next(), Some("id" | "ids"));
    is_id && is_numeric && rules.allowed.is_empty() && !shape.has_supplied_values()
}

/// Sample number `n`, counting round if there are fewer; null if there is none.
pub(super) fn nth(shape: &Shape, like: &Value, n: usize) -> Value {
    if is_numeric_id(shape, like) {
        return like.clone();
    }
    samples(shape, like, n + 1).into_iter().cycle().nth(n).unwrap_or_default()
}

/// A small object that is not empty, and differs with `n`.
fn object(fields: &Fields, like: &Value, n: usize) -> Value {
    let mut object = Map::new();
    let set = |object: &mut Map, name: &str| {
        let (field, like) = (&fields[name], member(like, name));
        let is_kept = field.is_skipped && !like.is_null();
        assign(
            object,
            fields,
            name,
            if is_kept { like.clone() } else { nth(&field.shape, like, n) },
        );
    };
    for (name, field) in fields {
        let alternatives = &field.relations.alternatives;
        let is_chosen = alternatives.iter().cycle().nth(n) == Some(name);
        if field.is_required || is_chosen || (field.is_always_written && alternatives.is_empty()) {
            set(&mut object, name);
        } else if field.is_always_written && object.get(name).is_none() {
            object.insert(name.clone(), Value::Null);
        }
    }
    let mut free = fields.iter().filter(|(_, field)| field.is_optional && !field.is_skipped);
    while is_blank(&Value::Object(object.clone()))
        && let Some((name, _)) = free.next()
    {
        set(&mut object, name);
    }
    Value::Object(object)
}

fn numbers(rules: &Rules, like: &Value, count: usize) -> Vec<Value> {
    let lowest = rules.range.lowest().map(|number| number.to_f64());
    let highest = rules.range.highest().map(|number| number.to_f64());
    let start = match like.as_number() {
        Some(number) => number.to_f64(),
        None => 0.0_f64.max(lowest.unwrap_or(0.0)).min(highest.unwrap_or(f64::MAX)),
    };
    let steps = || (1..=count).map(|step| step as f64);
    let mut candidates = vec![start + 1.0, start + 2.0];
    // Doubling suits a size that must be a multiple of something.
    candidates.extend([start * 2.0, start * 4.0].into_iter().filter(|double| *double > start));
    candidates.extend(steps().map(|step| start + step));
    candidates
        .extend(steps().map(|step| start - step).filter(|number| *number > 0.0 || start <= 0.0));
    candidates.extend(lowest.into_iter().chain(highest));
    if let Some((lowest, highest)) = lowest.zip(highest) {
        candidates.push(f64::midpoint(lowest, highest));
    }
    let numbers = candidates.into_iter().filter_map(Number::from_f64).map(Value::from);
    let mut numbers = distinct(numbers.filter(|number| rules.admit(number)));
    numbers.truncate(count);
    numbers
}

fn distinct(values: impl Iterator<Item = Value>) -> Vec<Value> {
    let mut kept = Vec::new();
    for value in values {
        if !kept.contains(&value) {
            kept.push(value);
        }
    }
    kept
}
