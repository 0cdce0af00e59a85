//! From the JSON of an answer to values.

use std::collections::HashMap;

use super::Document;
use super::place::keys;
use super::write::only;
use crate::plan::with_zero_values;
use crate::schema::tables::{Form, Tagging, Words};
use crate::schema::{Contents, Field, Kind, Schema, Shape, listing};
use crate::value::limits::abridged;
use crate::value::{Dynamic, Error, Map, NULL, Path, Step, Value};

/// The most bytes of a value that an error quotes.
const MAX_QUOTED_BYTES: usize = 60;

/// What it means if an answer lacks a key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Missing {
    /// The API does not repeat what it was just sent.
    AsKnown,
    /// The API leaves out what is empty, so a value that can be null now is.
    Cleared,
}

/// What an answer says.
pub(super) struct Reading {
    /// The object. Where the answer does not fit, it has what was known.
    pub(super) value: Value,
    /// About the first place that does not fit.
    pub(super) error: Option<Error>,
    /// What lies at the places of sensitive and write-only fields, whether or not it fits.
    pub(super) secrets: Vec<Value>,
}

/// Reads a whole answer, in its envelope or bare. `known` fills in what it does not say.
pub(super) fn read(shape: &Shape, answer: &Document, known: &Value, missing: Missing) -> Reading {
    let mut reader = Reader::new(if answer.is_null() { Missing::AsKnown } else { missing });
    let mut body = answer;
    if let Some(inner @ Document::Object(_)) = answer.get(shape.mapping.envelope) {
        reader.place = keys(shape.mapping.envelope).map(Step::Attribute).collect();
        body = inner;
    }
    let value = match shape.as_struct() {
        Some(schema) if body.is_null() => reader.object(schema, None, known),
        _ => reader.value(shape, body, known),
    };
    if reader.matches == 0 && reader.lacks_required && reader.missing == Missing::Cleared {
        // Otherwise a forgotten envelope would clear every optional value in state.
        reader.error = Some(Error::new(
            "The API's answer has none of the attributes. If it wraps the object, the provider \
             must name the key with `api(envelope = \"...\")`.",
        ));
    }
    Reading { value, error: reader.error, secrets: reader.secrets }
}

struct Reader {
    missing: Missing,
    /// Where the reader is, for Terraform.
    attribute: Path,
    /// Where it is in the JSON.
    place: Path,
    is_in_secret: bool,
    /// Whether the innermost field has `api(string)`.
    is_string: bool,
    /// How well the JSON fits so far: one for each key that was looked for and found, and one for
    /// each scalar that needed no conversion.
    matches: usize,
    /// Whether a key was missing whose field cannot be null.
    lacks_required: bool,
    error: Option<Error>,
    secrets: Vec<Value>,
}

impl Reader {
    fn new(missing: Missing) -> Self {
        Self {
            missing,
            attribute: Path::root(),
            place: Path::root(),
            is_in_secret: false,
            is_string: false,
            matches: 0,
            lacks_required: false,
            error: None,
            secrets: Vec::new(),
        }
    }

    fn object(&mut self, schema: &Schema, json: Option<&Document>, known: &Value) -> Value {
        let mut attributes = Vec::with_capacity(schema.fields.len());
        self.members(schema, json, known, &mut attributes);
        Value::Object(attributes.into_iter().collect())
    }

    fn members(
        &mut self,
        schema: &Schema,
        json: Option<&Document>,
        known: &Value,
        attributes: &mut Vec<(&'static str, Value)>,
    ) {
        for field in schema.declared() {
            let place = field.read_place();
            let found = json.zip(place).and_then(|(json, place)| json.get(place));
            self.at_place(place.unwrap_or_default(), |reader| {
                if let Some(inner) = field.flattened() {
                    let missing = reader.missing;
                    reader.missing = if place.is_some() { missing } else { Missing::AsKnown };
                    reader.members(inner, found, known, attributes);
                    reader.missing = missing;
                } else {
                    let known = known.attr(field.name);
                    let value = reader
                        .in_field(field, found, |reader| reader.field(schema, field, found, known));
                    attributes.push((field.name, value));
                }
            });
        }
    }

    fn field(
        &mut self,
        schema: &Schema,
        field: &Field,
        found: Option<&Document>,
        known: &Value,
    ) -> Value {
        if field.shape.write_only || field.is(Words::TIMEOUTS) {
            return Value::Null;
        }
        // What an API shows once, such as a new token, is taken. Later it may show only asterisks.
        let is_news = |json: &Document| {
            let may_be_new = self.missing == Missing::AsKnown || known.is_null();
            field.is_computed() && may_be_new && !json.is_null()
        };
        let Some(json) = found.filter(|json| !field.is(Words::UNRETURNED) || is_news(json)) else {
            return self.absent(schema, field, known);
        };
        if field.read_place() != Some("") {
            self.matches += 1;
        } else if can_be_null(field.shape) {
            // Its members lie among those of its siblings, so it is there if any of them is.
            let (trial, _) = self.trial(|reader| reader.value(field.shape, json, &NULL));
            if trial.matches == 0 {
                return self.absent(schema, field, known);
            }
        }
        if field.is_null_when_empty() && (json.is_null() || json.as_str() == Some("")) {
            return Value::Null;
        }
        self.value(field.shape, json, known)
    }

    /// The value of a field about which the answer says nothing.
    fn absent(&mut self, schema: &Schema, field: &Field, known: &Value) -> Value {
        let is_kept = field.is(Words::UNRETURNED | Words::CREATE_ONLY);
        let is_expected = field.read_place().is_some()
            && !is_kept
            && !field.is(Words::IDENTITY)
            && !field.is_sensitive();
        if can_be_null(field.shape) || field.is_null_when_empty() {
            // The user may have asked for just the `""`, `0` or `false` that the API leaves out.
            let is_zero = field.is_computed() && field.shape.zero().as_ref() == Some(known);
            let is_cleared = is_expected && self.missing == Missing::Cleared && !is_zero;
            return if is_cleared { null_like(known) } else { known.clone() };
        }
        self.lacks_required |= field.read_place().is_some() && !is_kept;
        if !known.is_null() {
            return known.clone();
        }
        let has_default = field.extras.default.is_some_and(|default| default.fixed().is_some());
        if is_kept || has_default {
            return with_zero_values(schema, &NULL).attr(field.name).clone();
        }
        match field.read_place() {
            Some(_) => self.fail(|place| format!("{place} is missing, but cannot be null")),
            None => self.fail(|_| "it is not read from JSON, and nothing else gives it".into()),
        }
        Value::Null
    }

    fn value(&mut self, shape: &Shape, json: &Document, known: &Value) -> Value {
        let value = match (shape.kind, shape.mapping.form, json) {
            (_, _, Document::Null) if can_be_null(shape) => return null_like(known),
            (Kind::Dynamic, ..) => Dynamic::new(json.to_value()).into(),
            (_, Form::Json, Document::String(text)) if self.is_string => text.as_str().into(),
            (_, Form::Json, _) => json.to_string().into(),
            (Kind::List(object), ..) if shape.single => {
                self.attribute.push(Step::Index(0));
                let object = self.value(object, json, only(known));
                self.attribute.pop();
                Value::List(Vec::from_iter(Some(object).filter(|object| !object.is_null())))
            }
            (Kind::Object(schema), Form::Union(tagging), _) => {
                match self.variant(schema, tagging, json, known) {
                    Ok((chosen, payload)) => {
                        let others = schema.fields.iter().map(|other| (other.name, Value::Null));
                        Value::Object(others.chain([(chosen.name, payload)]).collect())
                    }
                    Err(rule) => return self.mismatch(shape, json, &rule, known),
                }
            }
            (Kind::Object(schema), _, Document::Object(_)) => {
                self.object(schema, Some(json), known)
            }
            (Kind::Map(element), _, Document::Object(members)) => {
                let entries = members.iter().map(|(key, member)| {
                    let step = Step::Key(key.clone());
                    (key.clone(), self.element(step, element, member, known.attr(key)))
                });
                Value::Map(entries.collect::<Map>())
            }
            (Kind::List(_), _, Document::Array(items)) => {
                Value::List(self.items(shape, items, known))
            }
            (Kind::Set(_), _, Document::Array(items)) => {
                Value::Set(self.items(shape, items, known))
            }
            (Kind::Tuple(shapes), _, Document::Array(items)) if shapes.len() == items.len() => {
                Value::Tuple(self.items(shape, items, known))
            }
            _ => match self.scalar(shape, json) {
                Ok(value) => value,
                Err(rule) => return self.mismatch(shape, json, &rule, known),
            },
        };
        self.checked(shape, json, value, known)
    }

    /// Holds `value` to its Rust type.
    fn checked(&mut self, shape: &Shape, json: &Document, value: Value, known: &Value) -> Value {
        match shape.meaning.map(|meaning| (meaning.check)(&value)) {
            // A parser may repeat what it was given.
            Some(Err(_)) if self.is_in_secret => self.mismatch(shape, json, "is not valid", known),
            Some(Err(error)) => self.mismatch(shape, json, error.message(), known),
            _ => value,
        }
    }

    /// Strings convert to and from numbers and bools. The error says what the value must be.
    fn scalar(&mut self, shape: &Shape, json: &Document) -> Result<Value, String> {
        let wanted = match shape.kind {
            Kind::Bool => "a bool",
            Kind::Number => "a number",
            Kind::String => "a string",
            Kind::List(_) | Kind::Set(_) => "an array",
            Kind::Tuple(shapes) => &format!("an array of {} elements", shapes.len()),
            _ => "an object",
        };
        let converted = Some(json.to_value())
            .filter(|value| shape.is_scalar() && !value.is_null())
            .and_then(|value| value.convert(&shape.value_type()).ok())
            .ok_or_else(|| format!("must be {wanted}"))?;
        self.matches += usize::from(kind_name(json) == wanted);
        let Form::Renamed(names) = shape.mapping.form else { return Ok(converted) };
        let found = names.iter().find(|[.., theirs]| converted.as_str() == Some(theirs));
        found.map(|[ours, ..]| Value::from(*ours)).ok_or_else(|| {
            let allowed: Vec<_> = names.iter().map(|[.., theirs]| *theirs).collect();
            format!("must be {}", listing(&allowed, "or"))
        })
    }

    /// An element takes what it lacks from its known self: that of its `key`, or else its index.
    fn items(&mut self, shape: &Shape, items: &[Document], known: &Value) -> Vec<Value> {
        let keyed = shape.nested().filter(|schema| schema.has_key && !shape.single);
        let by_key: HashMap<Vec<Value>, &Value> = keyed.map_or_else(HashMap::new, |schema| {
            known.items().iter().map(|item| (key_of(schema, item), item)).collect()
        });
        let is_set = matches!(shape.kind, Kind::Set(_));
        let is_ordered = !is_set && !shape.unordered;
        let mut values = Vec::with_capacity(items.len());
        for (index, (element, json)) in shape.element_shapes().zip(items).enumerate() {
            let partner = match keyed {
                Some(schema) if !by_key.is_empty() => {
                    let (_, alone) = self.trial(|reader| reader.value(element, json, &NULL));
                    by_key.get(&key_of(schema, &alone)).copied()
                }
                _ => known.items().get(index).filter(|_| is_ordered),
            };
            let step = if is_set { Step::Element(index) } else { Step::Index(index) };
            values.push(self.element(step, element, json, partner.unwrap_or(&NULL)));
        }
        values
    }

    fn element(&mut self, step: Step, shape: &Shape, json: &Document, known: &Value) -> Value {
        self.place.push(match &step {
            Step::Element(index) => Step::Index(*index),
            other => other.clone(),
        });
        self.attribute.push(step);
        let value = self.value(shape, json, known);
        self.attribute.pop();
        self.place.pop();
        value
    }

    /// The variant that `json` is, with its payload. The error says what `json` must be.
    fn variant(
        &mut self,
        schema: &Schema,
        tagging: Tagging,
        json: &Document,
        known: &Value,
    ) -> Result<(&'static Field, Value), String> {
        let is_named = |variant: &Field| {
            variant.shape.is_unit() && json.as_str() == Some(variant.variant_name())
        };
        let names = || {
            let names: Vec<_> = schema.fields.iter().map(Field::variant_name).collect();
            listing(&names, "or")
        };
        let mut variants = schema.fields.iter();
        if let Some(unit) = variants.clone().find(|variant| is_named(variant)) {
            return Ok((unit, Value::Object(Map::new())));
        }
        let (variant, place, payload) = match tagging {
            Tagging::External => variants
                .find_map(|variant| {
                    let name = variant.variant_name();
                    Some((variant, name, Some(json.child(name).filter(|p| !p.is_null())?)))
                })
                .ok_or_else(|| format!("must have the key {}", names()))?,
            Tagging::Tagged { tag, content } => {
                let name = json.get(tag).filter(|name| !name.is_null());
                self.matches += usize::from(name.is_some());
                let variant = variants
                    .find(|variant| name.and_then(Document::as_str) == Some(variant.variant_name()))
                    .ok_or_else(|| format!("must have `{tag}` set to {}", names()))?;
                (variant, content, json.get(content))
            }
            Tagging::Untagged => {
                let best = self.best_variant(schema, json, known);
                (best.ok_or_else(|| format!("must have the form of {}", names()))?, "", Some(json))
            }
        };
        self.matches += usize::from(matches!(tagging, Tagging::External));
        let known = known.attr(variant.name);
        let payload = self.at_place(place, |reader| {
            reader.in_field(variant, payload, |reader| match payload {
                _ if variant.shape.is_unit() => Value::Object(Map::new()),
                None if !known.is_null() => known.clone(),
                payload => reader.payload(variant, payload.unwrap_or(&Document::Null), known),
            })
        });
        Ok((variant, payload))
    }

    /// Of the variants that fit, the one with the most matches. A tie goes to one that lacks no
    /// key, then to the known one, and then to the first.
    fn best_variant(
        &mut self,
        schema: &Schema,
        json: &Document,
        known: &Value,
    ) -> Option<&'static Field> {
        let with_data = schema.fields.iter().rev().filter(|variant| !variant.shape.is_unit());
        let scored = with_data.filter_map(|variant| {
            let known = known.attr(variant.name);
            let (trial, _) = self.trial(|reader| reader.payload(variant, json, known));
            let score = (trial.matches, !trial.lacks_required, !known.is_null());
            trial.error.is_none().then_some((variant, score))
        });
        scored.max_by_key(|(_, score)| *score).map(|(variant, _)| variant)
    }

    /// A variant's field is null while another is chosen, but its payload never is.
    fn payload(&mut self, variant: &Field, json: &Document, known: &Value) -> Value {
        let shape = Shape { nullable: false, ..*variant.shape };
        self.is_string = variant.extras.mapping.is_string;
        match self.value(&shape, json, known) {
            Value::Null => shape.empty().unwrap_or_default(),
            payload => payload,
        }
    }

    /// Reads on the side, to see how well something fits.
    fn trial(&self, read: impl FnOnce(&mut Self) -> Value) -> (Self, Value) {
        let mut trial = Self::new(self.missing);
        let value = read(&mut trial);
        (trial, value)
    }

    fn at_place<T>(&mut self, place: &'static str, read: impl FnOnce(&mut Self) -> T) -> T {
        keys(place).for_each(|key| self.place.push(Step::Attribute(key)));
        let value = read(self);
        keys(place).for_each(|_| drop(self.place.pop()));
        value
    }

    fn in_field(
        &mut self,
        field: &Field,
        found: Option<&Document>,
        read: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let was_in_secret = self.is_in_secret;
        let is_unread = field.is(Words::UNRETURNED) && field.shape.has(Contents::SECRET);
        if !was_in_secret && (field.is_secret() || is_unread) {
            self.is_in_secret = true;
            self.secrets.extend(found.map(Document::to_value));
        }
        self.is_string = field.extras.mapping.is_string;
        self.attribute.push(Step::Attribute(field.name.into()));
        let value = read(self);
        self.attribute.pop();
        self.is_in_secret = was_in_secret;
        value
    }

    /// Notes that `json` breaks `rule`, and gives the value that stands in for it.
    fn mismatch(&mut self, shape: &Shape, json: &Document, rule: &str, known: &Value) -> Value {
        // Go writes "" for a string that is not set, whatever the string should be.
        if shape.nullable && json.as_str() == Some("") {
            return Value::Null;
        }
        let is_secret = self.is_in_secret || shape.has(Contents::SECRET);
        if is_secret {
            self.secrets.push(json.to_value());
        }
        self.fail(|place| match json {
            Document::Bool(_) | Document::Number(_) | Document::String(_) if !is_secret => {
                format!("{place} is {}: {rule}", abridged(&json.to_string(), MAX_QUOTED_BYTES))
            }
            _ => format!("{place} is {}: {rule}", kind_name(json)),
        });
        known.clone()
    }

    /// `fault` takes the name of the place in the JSON.
    fn fail(&mut self, fault: impl FnOnce(&str) -> String) {
        if self.error.is_some() {
            return;
        }
        let name = |path: &Path, root: &str| {
            if path.is_root() { root.to_owned() } else { format!("`{path}`") }
        };
        let attribute = name(&self.attribute, "the object");
        let fault = fault(&name(&self.place, "the JSON"));
        let message = format!("The API's answer does not fit {attribute}: {fault}.");
        self.error = Some(Error::new(message).at(&self.attribute));
    }
}

/// True of a collection too, since many APIs write null for an empty one.
fn can_be_null(shape: &Shape) -> bool {
    match shape.element() {
        Some(object) if shape.single => object.nullable,
        element => element.is_some() || shape.nullable || matches!(shape.kind, Kind::Dynamic),
    }
}

/// Null, or the empty collection if that is what was known.
fn null_like(known: &Value) -> Value {
    let is_collection = matches!(known, Value::List(_) | Value::Set(_) | Value::Map(_));
    if is_collection && known.children().next().is_none() { known.clone() } else { Value::Null }
}

fn key_of(schema: &Schema, object: &Value) -> Vec<Value> {
    let part = |field: &Field| {
        let value = object.attr(field.name);
        let canonical = field.shape.meaning.and_then(|meaning| meaning.canonical?(value));
        canonical.unwrap_or_else(|| value.clone())
    };
    schema.fields.iter().filter(|field| field.is(Words::KEY)).map(part).collect()
}

fn kind_name(json: &Document) -> &'static str {
    match json {
        Document::Null => "null",
        Document::Bool(_) => "a bool",
        Document::Number(_) => "a number",
        Document::String(_) => "a string",
        Document::Array(_) => "an array",
        Document::Object(_) => "an object",
    }
}
