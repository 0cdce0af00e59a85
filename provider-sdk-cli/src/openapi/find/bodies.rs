//! The object as each request and answer has it, without its envelope.

use super::{Routes, pages};
use crate::openapi::corrections::Table;
use crate::openapi::naming;
use crate::openapi::read::{Kind, Object, Operation, Schema};

/// Each schema is that of an object.
pub struct Bodies {
    pub create: Option<Schema>,
    pub update: Option<Schema>,
    /// What a read answers. Without it, a read says only that the object exists.
    pub answer: Option<Schema>,
    /// What the create answers.
    pub created: Option<Schema>,
    /// The key that holds the object in answers, if one does.
    pub envelope: String,
    pub body_envelope: String,
}

impl Bodies {
    /// The error says why they make no resource.
    pub(super) fn of(routes: &Routes<'_>, table: &Table) -> Result<Self, String> {
        let create = routes.create.operation;
        let read = routes.read.as_ref().map(|read| read.operation);
        let is_shapeless = |schema: &Schema| matches!(schema.kind, Kind::Any);
        if create.body.as_ref().is_some_and(|it| it.object().is_none() && !is_shapeless(it)) {
            return Err("the body of the create is no object".into());
        }
        if create.answer.as_ref().is_some_and(|it| matches!(it.kind, Kind::Array(_))) {
            return Err("the create answers a list, not one object".into());
        }

        let wrapped = read.and_then(|read| read.answer.as_ref());
        let mut answers = wrapped.into_iter().chain(&create.answer);
        let guessed = || answers.find_map(|answer| envelope(answer, create.body.as_ref()));
        let envelope = table.envelope.clone().or_else(guessed).unwrap_or_default();
        let bare =
            |schema: &Schema| Some(inside(schema, &envelope)).filter(|it| it.object().is_some());
        let created = create.answer.as_ref().and_then(bare);
        let listed = || pages::page(routes.list.as_ref()?.operation).map(|page| page.item);
        let mut answer = match read {
            Some(_) => wrapped.and_then(bare),
            None => listed().as_ref().and_then(bare),
        };

        let guessed = || body_envelope(create.body.as_ref()?, &envelope, answer.as_ref());
        let body_envelope = table.body_envelope.clone().or_else(guessed).unwrap_or_default();
        let sent = create.body.as_ref().map(|body| inside(body, &body_envelope));
        if answer.is_none() && read.is_some_and(has_undescribed_answer) {
            answer = created.clone().or(sent.clone().filter(|sent| !is_shapeless(sent)));
        }
        let sent = sent.and_then(|it| if is_shapeless(&it) { answer.clone() } else { Some(it) });
        if create.body.is_some() && sent.is_none() {
            return Err("neither the create nor the read describes the object".into());
        }
        let update = routes.update.as_ref().and_then(|update| update.operation.body.as_ref());
        let update = update.and_then(|body| match body.object() {
            None if is_shapeless(body) => sent.clone(),
            Some(object) if body_envelope.is_empty() || object.has(&body_envelope) => {
                Some(inside(body, &body_envelope))
            }
            _ => None,
        });
        Ok(Self { create: sent, update, answer, created, envelope, body_envelope })
    }
}

fn has_undescribed_answer(read: &Operation) -> bool {
    !read.answers("204") && read.answer.as_ref().is_none_or(|it| matches!(it.kind, Kind::Any))
}

/// What `schema` has at `key`, if that is an object, and otherwise itself.
pub fn inside(schema: &Schema, key: &str) -> Schema {
    let inner = schema.property(key).filter(|inner| inner.object().is_some() && !key.is_empty());
    inner.unwrap_or_else(|| schema.clone())
}

/// What tells the type of the object in an answer from other types.
pub(super) fn object_origin(answer: &Schema) -> Vec<usize> {
    inside(answer, &envelope(answer, None).unwrap_or_default()).origin
}

/// The key under which `answer` has the object. `request` is what made the object.
pub fn envelope(answer: &Schema, request: Option<&Schema>) -> Option<String> {
    let outer = answer.object()?;
    let request = request.and_then(Schema::object).unwrap_or_default();
    let is_telling = |key: &&String| request.has(key) || matches!(key.as_str(), "id" | "name");
    let likeness = |object: &Object| object.properties.keys().filter(is_telling).count();
    if outer.has("id") {
        return None;
    }
    let content: Vec<_> =
        outer.properties.keys().filter(|key| !pages::is_about_answer(key)).collect();
    if let [only] = content[..] {
        let inner = outer.property(only)?.object()?;
        let is_argument =
            request.has(only) && request.properties.len() > 1 && likeness(&inner) == 0;
        return (!is_argument).then(|| only.clone());
    }
    if request.properties.is_empty() {
        let is_usual = |key: &&&String| matches!(naming::snake(key).as_str(), "data" | "result");
        let key = content.iter().find(is_usual).filter(|_| !outer.has("name"))?;
        return outer.property(key)?.object().map(|_| (*key).clone());
    }
    let inner = content.iter().filter_map(|key| Some((outer.property(key)?.object()?, *key)));
    let (best, key) = inner.map(|(object, key)| (likeness(&object), key)).max()?;
    (best > likeness(&outer)).then(|| key.clone())
}

/// The key under which `request` has the object that `answer` describes.
fn body_envelope(request: &Schema, envelope: &str, answer: Option<&Schema>) -> Option<String> {
    let outer = request.object()?;
    let answer = answer?.object()?;
    let key = outer.properties.keys().next().filter(|_| outer.properties.len() == 1)?;
    let inner = outer.property(key)?.object()?;
    let is_alike = inner.properties.keys().any(|key| answer.has(key));
    (key == envelope || (is_alike && !answer.has(key))).then(|| key.clone())
}
