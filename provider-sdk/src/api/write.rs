//! From values to the JSON of a request.

use std::collections::BTreeMap;

use super::Document;
use super::place::join;
use crate::plan::{Scope, equivalent, equivalent_field};
use crate::schema::tables::{Form, Sending, Tagging, Words};
use crate::schema::{Contents, Field, Kind, Schema, Shape};
use crate::value::{NULL, Value};

/// What goes into a request. Each method takes the `new` value, in which what is unknown is null,
/// and the `old` one that the API has, which is null in a create.
#[derive(Clone, Copy)]
pub(super) struct Writer {
    only_changes: bool,
    /// Fields with any of these words are not sent to an object that exists.
    left_out: u32,
}

impl Writer {
    pub(super) const WHOLE: Self = Self { only_changes: false, left_out: Words::CREATE_ONLY };
    pub(super) const PATCH: Self =
        Self { only_changes: true, left_out: Words::CREATE_ONLY | Words::REPLACE };
    pub(super) const AFTER_CREATE: Self = Self { only_changes: false, ..Self::PATCH };

    /// A whole request, in its envelope.
    pub(super) fn request(self, shape: &Shape, new: &Value, old: &Value) -> Document {
        let mut request = Document::Null;
        let body = match shape.as_struct() {
            Some(schema) => self.members(schema, new, old),
            None => self.value(shape, false, new, old),
        };
        request.set(shape.mapping.body_envelope, body);
        request
    }

    fn members(self, schema: &Schema, new: &Value, old: &Value) -> Document {
        let mut object = empty_object();
        for field in schema.declared() {
            if let Some(place) = field.write_place()
                && let Some(member) = self.member(schema, field, new, old)
            {
                combine(object.entry(place), member);
            }
        }
        object
    }

    /// The JSON of one field of `schema`, if it is sent. `new` and `old` are the objects around it.
    fn member(self, schema: &Schema, field: &Field, new: &Value, old: &Value) -> Option<Document> {
        let sending = field.extras.mapping.sending;
        let is_unchanged = || {
            self.only_changes && sending != Sending::Always && !is_changed(schema, field, new, old)
        };
        if (!old.is_null() && field.is(self.left_out)) || is_unchanged() {
            return None;
        }
        let writer =
            Self { only_changes: self.only_changes && sending == Sending::Changes, ..self };
        match field.flattened() {
            Some(inner) => Some(writer.members(inner, new, old)).filter(|m| *m != empty_object()),
            None => writer.field(field, new.attr(field.name), old.attr(field.name)),
        }
    }

    fn field(self, field: &Field, new: &Value, old: &Value) -> Option<Document> {
        let write = |new: &Value| self.value(field.shape, field.extras.mapping.is_string, new, old);
        if !is_omitted(field, new) {
            let member = write(new);
            // All that changed in this struct may be what does not travel.
            let is_needless = self.only_changes
                && field.shape.as_struct().is_some()
                && !is_omitted(field, old)
                && member == empty_object();
            return (!is_needless).then_some(member);
        }
        let is_always_sent = field.extras.mapping.sending == Sending::Always;
        if field.is_computed() || (is_omitted(field, old) && !is_always_sent) {
            return None;
        }
        // The user has cleared it.
        if field.write_place() == Some("") {
            let sent = Self::WHOLE.value(field.shape, false, old, &NULL);
            return Some(with_removals(empty_object(), &sent));
        }
        let is_emptied = field.is_null_when_empty() || field.is_block();
        Some(field.shape.zero().filter(|_| is_emptied).map_or(Document::Null, |zero| write(&zero)))
    }

    fn value(self, shape: &Shape, is_string: bool, new: &Value, old: &Value) -> Document {
        let whole =
            |shape: &Shape, value: &Value| Self::WHOLE.value(shape, is_string, value, &NULL);
        match (shape.kind, shape.mapping.form) {
            _ if new.is_null() => Document::Null,
            (Kind::List(object), _) if shape.single => {
                self.value(object, is_string, only(new), only(old))
            }
            (Kind::Object(schema), Form::Plain) => self.members(schema, new, old),
            (Kind::Map(element), _) => self.entries(element, is_string, new, old),
            // A patch replaces an array as a whole.
            (Kind::List(_) | Kind::Set(_) | Kind::Tuple(_), _) => {
                Document::Array(shape.zip(new).map(|(shape, item)| whole(shape, item)).collect())
            }
            _ if self.only_changes => with_removals(whole(shape, new), &whole(shape, old)),
            (Kind::Object(schema), Form::Union(tagging)) => variant(schema, tagging, new),
            _ => leaf(shape, is_string, new),
        }
    }

    fn entries(self, element: &Shape, is_string: bool, new: &Value, old: &Value) -> Document {
        let mut entries = BTreeMap::new();
        if self.only_changes {
            let is_removed = |key: &str| new.as_map().is_none_or(|map| map.get(key).is_none());
            let removed = entries_of(old).filter(|(key, _)| is_removed(key));
            entries.extend(removed.map(|(key, _)| (key.to_owned(), Document::Null)));
        }
        for (key, entry) in entries_of(new) {
            let before = old.attr(key);
            if !self.only_changes
                || !equivalent(element, entry, before, Scope::Configured)
                || sets_write_only(element, entry)
            {
                entries.insert(key.to_owned(), self.value(element, is_string, entry, before));
            }
        }
        Document::Object(entries)
    }
}

/// The places of the fields that a patch holds. It descends into structs, as an update mask does.
pub(super) fn changed_places(schema: &Schema, new: &Value, old: &Value) -> Vec<String> {
    let mut places = Vec::new();
    for field in schema.declared().iter().filter(|field| is_changed(schema, field, new, old)) {
        let Some(place) = field.write_place() else { continue };
        let Some(member) = Writer::PATCH.member(schema, field, new, old) else { continue };
        let is_partial = field.extras.mapping.sending == Sending::Changes;
        let [own_new, own_old] = [new, old].map(|object| only(object.attr(field.name)));
        let below = match (field.shape.as_struct().filter(|_| is_partial), member) {
            (Some(inner), _) if field.is(Words::FLATTEN) => changed_places(inner, new, old),
            (Some(inner), _) if !own_new.is_null() && !own_old.is_null() => {
                changed_places(inner, own_new, own_old)
            }
            (_, Document::Object(members)) if place.is_empty() => {
                members.keys().map(|key| key.replace('.', "\\.")).collect()
            }
            _ => vec![String::new()],
        };
        places.extend(below.iter().map(|below| join(place, below)));
    }
    places
}

fn variant(schema: &Schema, tagging: Tagging, value: &Value) -> Document {
    let Some(variant) = schema.fields.iter().find(|field| !value.attr(field.name).is_null()) else {
        return Document::Null;
    };
    let name = variant.variant_name();
    let is_string = variant.extras.mapping.is_string;
    let payload = Writer::WHOLE.value(variant.shape, is_string, value.attr(variant.name), &NULL);
    match tagging {
        Tagging::External => Document::Object([(name.to_owned(), payload)].into()),
        Tagging::Tagged { tag, content } => {
            let mut object = Document::Null;
            if !variant.shape.is_unit() {
                object.set(content, payload);
            }
            object.set(tag, name);
            object
        }
        Tagging::Untagged if variant.shape.is_unit() => name.into(),
        Tagging::Untagged => payload,
    }
}

fn leaf(shape: &Shape, is_string: bool, value: &Value) -> Document {
    let Some(text) = value.as_str().filter(|_| matches!(shape.kind, Kind::String)) else {
        return match Document::from_value(value) {
            scalar @ (Document::Bool(_) | Document::Number(_)) if is_string => {
                scalar.to_string().into()
            }
            other => other,
        };
    };
    match shape.mapping.form {
        Form::Json if is_string => text.into(),
        Form::Json => Document::parse(text).unwrap_or_else(|_| text.into()),
        Form::Renamed(names) => {
            names.iter().find(|[ours, ..]| *ours == text).map_or(text, |[_, sent, _]| sent).into()
        }
        // The API gets what the Rust type would print, whichever spelling the user chose.
        _ => {
            let has_spellings = shape.meaning.filter(|meaning| meaning.canonical.is_some());
            let printed = has_spellings.and_then(|meaning| (meaning.printed)(value));
            Document::from_value(printed.as_ref().unwrap_or(value))
        }
    }
}

/// Whether a field of `schema` differs between two objects.
fn is_changed(schema: &Schema, field: &Field, new: &Value, old: &Value) -> bool {
    if let Some(inner) = field.flattened() {
        return inner.declared().iter().any(|field| is_changed(inner, field, new, old));
    }
    let differs = |field: &Field| {
        !equivalent_field(field, new.attr(field.name), old.attr(field.name), Scope::Configured)
    };
    differs(field)
        || match field.extras.mapping.sending {
            Sending::With(sibling) => schema.field(sibling).is_some_and(differs),
            _ => sets_write_only(field.shape, new.attr(field.name)),
        }
}

/// Nobody knows what a write-only value was before, so it changes whenever it is set.
fn sets_write_only(shape: &Shape, value: &Value) -> bool {
    match shape.kind {
        _ if value.is_null() || !shape.has(Contents::WRITE_ONLY) => false,
        _ if shape.write_only => true,
        Kind::Object(schema) => {
            schema.fields.iter().any(|field| sets_write_only(field.shape, value.attr(field.name)))
        }
        _ => shape.zip(value).any(|(shape, item)| sets_write_only(shape, item)),
    }
}

/// Terraform gives an empty collection for blocks that the user did not write.
fn is_omitted(field: &Field, value: &Value) -> bool {
    value.is_null() || (field.is_block() && field.shape.empty().as_ref() == Some(value))
}

/// The object of a block with `max_items = 1`. Anything but a list is its own.
pub(super) fn only(value: &Value) -> &Value {
    value.as_slice().map_or(value, |items| items.first().unwrap_or(&NULL))
}

fn entries_of(map: &Value) -> impl Iterator<Item = (&str, &Value)> {
    map.as_map().into_iter().flat_map(|map| map.iter())
}

fn empty_object() -> Document {
    Document::Object(BTreeMap::new())
}

/// Adds `member` to what other fields have put at its place. Unlike a merge, this keeps nulls.
fn combine(target: &mut Document, member: Document) {
    match (target, member) {
        (Document::Object(members), Document::Object(more)) => {
            for (key, member) in more {
                combine(members.entry(key).or_default(), member);
            }
        }
        (_, Document::Null) => {}
        (target, member) => *target = member,
    }
}

/// The patch that turns `old` into `new`: all of `new`, and null for each member that it lacks.
fn with_removals(mut new: Document, old: &Document) -> Document {
    if let (Document::Object(members), Document::Object(before)) = (&mut new, old) {
        for (key, before) in before {
            let member = members.entry(key.clone()).or_default();
            *member = with_removals(std::mem::take(member), before);
        }
    }
    new
}
