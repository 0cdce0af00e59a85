//! Places in JSON, such as `config.url`.

use std::borrow::Cow;

use crate::schema::{Kind, Schema, Shape};
use crate::value::{Path, Step};

/// The keys of a place: `a.b\.c` has `a` and `b.c`, and the empty place has none.
pub(super) fn keys(place: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let mut previous = '.';
    let is_separator = move |c| std::mem::replace(&mut previous, c) != '\\' && c == '.';
    place
        .split(is_separator)
        .filter(|_| !place.is_empty())
        .map(|key| if key.contains("\\.") { key.replace("\\.", ".").into() } else { key.into() })
}

pub(super) fn join(above: &str, below: &str) -> String {
    let dot = if above.is_empty() || below.is_empty() { "" } else { "." };
    format!("{above}{dot}{below}")
}

/// The innermost attribute on the way to `place`, which may be spelt as APIs do in their errors.
pub(super) fn attribute_at(shape: &Shape, place: &str) -> Option<Path> {
    let steps: Vec<&str> = place
        .split(['.', '/', '[', ']', '"'])
        .filter(|step| !matches!(*step, "" | "$" | "#"))
        .collect();
    let envelopes = [shape.mapping.body_envelope, shape.mapping.envelope, ""];
    let mut candidates = envelopes.into_iter().filter_map(|envelope| after(envelope, &steps));
    candidates.find_map(|steps| Some(below(shape, steps)).filter(|path| !path.is_root()))
}

fn below(shape: &Shape, steps: &[&str]) -> Path {
    let within = |step: Step, shape, rest| Path::from(step).join(&below(shape, rest));
    match (shape.kind, steps) {
        (Kind::List(object), _) if shape.single => within(Step::Index(0), object, steps),
        (Kind::Object(schema), _) => member(schema, steps).unwrap_or_default(),
        (Kind::Map(element), [key, rest @ ..]) => within(Step::Key((*key).into()), element, rest),
        (Kind::List(element), [index, rest @ ..]) => {
            index.parse().map_or(Path::root(), |index| within(Step::Index(index), element, rest))
        }
        _ => Path::root(),
    }
}

fn member(schema: &Schema, steps: &[&str]) -> Option<Path> {
    let places = schema.declared().iter().flat_map(|field| {
        [field.write_place(), field.read_place()].into_iter().flatten().map(move |at| (field, at))
    });
    let found = places.filter_map(|(field, place)| {
        let rest = after(place, steps)?;
        let path = match field.flattened() {
            Some(inner) => member(inner, rest)?,
            None if place.is_empty() && below(field.shape, rest).is_root() => return None,
            None => Path::from(field.name).join(&below(field.shape, rest)),
        };
        Some((rest.len(), path))
    });
    // Of `config` and `config.url`, the longer place is meant.
    found.min_by_key(|(steps_left, _)| *steps_left).map(|(_, path)| path)
}

/// The steps that follow `place`, if `steps` start with it.
fn after<'a>(place: &str, steps: &'a [&'a str]) -> Option<&'a [&'a str]> {
    keys(place).try_fold(steps, |steps, key| {
        steps
            .split_first()
            .filter(|(step, _)| step.eq_ignore_ascii_case(&key))
            .map(|(_, rest)| rest)
    })
}
