//! Schemas as Rust types.

use std::collections::HashSet;

use serde_json::Value;

use super::fields::{Mode, Place, Views};
use super::{Lowering, MOST_FIELDS, checks, example};
use crate::openapi::find::pages::place;
use crate::openapi::naming::{self, snake};
use crate::openapi::read::{Kind, Schema, Union};
use crate::port::model::{Body, Description, Field, Nested, Type, Wrapper};

/// More values than this are a list for a validator.
const MOST_VARIANTS: usize = 64;

pub struct Lowered {
    pub ty: Type,
    /// The words that validate it.
    pub checks: Vec<String>,
    pub example: String,
    pub may_answer_null: bool,
}

impl Lowered {
    fn plain(ty: Type, example: String) -> Self {
        Self { ty, checks: Vec::new(), example, may_answer_null: false }
    }
}

/// The type of a string, a number or a bool that needs no check.
pub fn scalar(schema: &Schema) -> Type {
    match schema.kind {
        Kind::Bool => Type::Bool,
        Kind::Integer if schema.format == "uint64" => Type::Named("u64".into()),
        Kind::Integer => Type::Named("i64".into()),
        Kind::Number => Type::Named("f64".into()),
        _ => Type::String,
    }
}

/// The type that gives a `format` its meaning, and a value of it. No host in one exists.
pub fn custom(format: &str) -> Option<(&'static str, &'static str)> {
    Some(match format {
        "date-time" => ("time::OffsetDateTime", "2040-01-01T00:00:00Z"),
        "uuid" => ("uuid::Uuid", "00000000-0000-4000-8000-000000000001"),
        "uri" | "url" => ("Url", "https://example.invalid/path"),
        "ipv4" => ("std::net::Ipv4Addr", "192.0.2.1"),
        "ipv6" => ("std::net::Ipv6Addr", "2001:db8::1"),
        _ => return None,
    })
}

fn variant(name: String, words: Vec<String>, ty: Type) -> Field {
    Field { name, is_exact: false, description: Description::default(), words, ty }
}

impl Lowering<'_> {
    /// `noun` names any struct or enum that the value needs.
    pub(super) fn value(&mut self, views: &Views, at: &Place, noun: &str) -> Lowered {
        let mut views = views.clone();
        if at.mode == Mode::Result {
            (views.create, views.update) = (None, None);
        }
        let schema = views.sent().or(views.answer.as_ref()).cloned().unwrap_or_default();
        self.broken = self.broken.take().or(schema.broken.clone());
        // Whatever has no shape may hold what is sent.
        for view in [&mut views.update, &mut views.answer] {
            let is_vague = |it: &Schema| match it.kind {
                Kind::Map(_) => schema.object().is_some(),
                _ => matches!(it.kind, Kind::Any),
            };
            if view.as_ref().is_some_and(is_vague) {
                *view = Some(schema.clone());
            }
        }
        let may_answer_null = views.answer.as_ref().is_some_and(|it| it.is_nullable);
        if schema.kind.is_scalar() {
            return Lowered { may_answer_null, ..self.scalar(schema, &views, at, noun) };
        }
        if let Some(reason) = self.reason_for_json(&schema, at) {
            self.notes.as_json.insert((at.path.clone(), reason));
            return Lowered::plain(Type::Named("Json<Document>".into()), "jsonencode({})".into());
        }

        self.open.push(schema.origin.clone());
        let lowered = match &schema.kind {
            Kind::Array(_) | Kind::Map(_) => self.collection(&schema, &views, at, noun),
            Kind::Union(union) if has_data(union) => self.union(union, &views, at, noun),
            _ => self.object(&views, at, noun, None),
        };
        self.open.pop();
        lowered
    }

    fn reason_for_json(&self, schema: &Schema, at: &Place) -> Option<&'static str> {
        let deepest =
            if at.mode == Mode::Result { self.depths.results } else { self.depths.arguments };
        let is_flat = match &schema.kind {
            Kind::Array(element) | Kind::Map(element) => element.read().kind.is_scalar(),
            _ => false,
        };
        // An array and its objects are one level to a user.
        let level = at.path.split('.').count();
        if matches!(schema.kind, Kind::Any) {
            Some("it has no shape")
        } else if self.open.contains(&schema.origin) && !schema.origin.is_empty() {
            Some("it contains itself")
        } else if !is_flat && (level > deepest || at.depth > 40 || self.field_count > MOST_FIELDS) {
            Some("it would nest too deep, or unfold into too many fields")
        } else {
            None
        }
    }

    fn scalar(&mut self, mut schema: Schema, views: &Views, at: &Place, noun: &str) -> Lowered {
        // A result is not checked, so that a value which the API gains later fails no read.
        if at.mode == Mode::Result {
            return Lowered::plain(scalar(&schema), String::new());
        }
        if let Some(update) = views.update.as_ref().filter(|it| !it.rules.allowed.is_empty()) {
            let mut more = update
                .rules
                .allowed
                .iter()
                .filter_map(|it| schema.kind.convert(it))
                .collect::<Vec<_>>();
            more.retain(|value| !schema.rules.allowed.contains(value));
            schema.rules.allowed.extend(more);
        }
        let example = example::scalar(&mut schema, noun);
        let allowed = &schema.rules.allowed;
        let texts: Vec<_> =
            allowed.iter().filter_map(Value::as_str).filter(|it| !it.is_empty()).collect();
        let answered = views.answer.iter().flat_map(|answer| &answer.rules.allowed);
        let is_enum = (1..=MOST_VARIANTS).contains(&texts.len())
            && texts.len() == allowed.len()
            && answered.into_iter().all(|value| allowed.contains(value));
        if is_enum {
            let fields = texts.iter().map(|it| variant((*it).to_owned(), Vec::new(), Type::Unit));
            let body = Body { fields: fields.collect(), ..Body::default() };
            let ty = self.structs.add(Nested { noun: noun.to_owned(), is_enum: true, body });
            return Lowered::plain(ty, example);
        }
        let checks = checks::of(&schema);
        let is_text = matches!(schema.kind, Kind::String);
        match custom(&schema.format)
            .filter(|_| is_text && checks.is_empty() && schema.default.is_none())
        {
            Some((name, sample)) => Lowered::plain(Type::Named(name.into()), format!("{sample:?}")),
            None => Lowered { checks, ..Lowered::plain(scalar(&schema), example) },
        }
    }

    fn collection(&mut self, schema: &Schema, views: &Views, at: &Place, noun: &str) -> Lowered {
        let mut elements = views.map(|view| match &view.kind {
            Kind::Array(element) | Kind::Map(element) => Some(element.read()),
            _ => Some(Schema::default()),
        });
        let element = elements.sent().or(elements.answer.as_ref()).cloned().unwrap_or_default();
        // Terraform has no nested attributes within two collections.
        let is_plain = at.is_element && at.mode != Mode::Result;
        let mode = if is_plain { Mode::Written } else { at.mode };
        elements.answer.take_if(|_| is_plain && !element.kind.is_scalar());
        let inner = Place {
            mode,
            depth: at.depth + 1,
            is_element: true,
            is_in_collection: true,
            is_plain: is_plain || at.is_plain,
            ..at.clone()
        };
        let notes_before = self.notes.guesses.len();
        let lowered = self.value(&elements, &inner, &naming::singular(noun));

        let least = schema.rules.least_length.unwrap_or(1).min(example::MOST_ELEMENTS) as usize;
        let mut examples = vec![lowered.example; least];
        // A set's elements pair by their values, which an `unreturned` part would spoil.
        let is_whole =
            !self.notes.guesses[notes_before..].iter().any(|it| it.contains("unreturned"));
        let mut is_set = schema.rules.is_unique && is_whole;
        if is_set && least > 1 {
            let distinct = example::distinct(&element, least);
            is_set = distinct.is_some();
            examples = distinct.unwrap_or(examples);
        }
        let (wrapper, example) = match schema.kind {
            Kind::Map(_) => {
                let entries = examples.into_iter().zip(1..).map(|(it, n)| (format!("key{n}"), it));
                (Wrapper::Map, example::object(&Vec::from_iter(entries)))
            }
            _ => (
                if is_set { Wrapper::Set } else { Wrapper::Vec },
                format!("[{}]", examples.join(", ")),
            ),
        };
        let ty = if element.is_nullable { lowered.ty.inside(Wrapper::Option) } else { lowered.ty };
        let mut checks = Vec::new();
        if at.mode != Mode::Result {
            checks = checks::of(schema);
            let of_each = lowered.checks.iter().map(|word| checks::for_each(word));
            checks.extend(of_each.filter(|_| !element.is_nullable));
        }
        Lowered { checks, ..Lowered::plain(ty.inside(wrapper), example) }
    }

    /// `tag` is the property that the enum around this object writes.
    fn object(&mut self, views: &Views, at: &Place, noun: &str, tag: Option<&str>) -> Lowered {
        let drafts = self.drafts(views, at, tag.as_slice(), &mut HashSet::new());
        let members = self.finish(drafts, at);
        let example = example::object(&members.example);
        if members.fields.is_empty() && tag.is_some() {
            return Lowered::plain(Type::Unit, example);
        }
        let body = Body { fields: members.fields, ..Body::default() };
        Lowered::plain(
            self.structs.add(Nested { noun: noun.to_owned(), is_enum: false, body }),
            example,
        )
    }

    fn union(&mut self, union: &Union, views: &Views, at: &Place, noun: &str) -> Lowered {
        let mode = if at.mode == Mode::Managed { Mode::Variant } else { at.mode };
        let mut taken = HashSet::new();
        let mut body = Body::default();
        let mut examples = Vec::new();
        for (value, schema) in &union.variants {
            let name = naming::numbered(&snake(value), &mut taken);
            let own = views.map(|view| match &view.kind {
                Kind::Union(other) => {
                    let same = other
                        .variants
                        .iter()
                        .find(|(name, _)| name == value && union.tag.is_some());
                    Some(same.map_or(schema, |(_, it)| it).clone())
                }
                _ => Some(schema.clone()),
            });
            let inner = Place {
                path: at.path_of(&name),
                mode,
                depth: at.depth + 1,
                is_element: false,
                ..*at
            };
            let inner_noun = snake(&format!("{name}_{noun}"));
            self.field_count += 1;
            let lowered = match &union.tag {
                Some(tag) => self.object(&own, &inner, &inner_noun, Some(tag)),
                None => self.value(&own, &inner, &inner_noun),
            };
            let mut words = lowered.checks;
            words.extend(
                (union.tag.is_some() && name != *value).then(|| format!("api = {value:?}")),
            );
            examples.push((name.clone(), lowered.example));
            body.fields.push(variant(name, words, self.structs.lone(lowered.ty)));
        }
        if body.fields.iter().all(|variant| variant.ty == Type::Unit) {
            return self.object(views, at, noun, None);
        }
        body.words.push(match &union.tag {
            Some(tag) => format!("api(tag = {:?})", place(tag)),
            None => "api(untagged)".into(),
        });
        let ty = self.structs.add(Nested { noun: noun.to_owned(), is_enum: true, body });
        if at.is_plain {
            examples[1..].iter_mut().for_each(|(_, value)| *value = "null".into());
        } else {
            examples.truncate(1);
        }
        Lowered::plain(ty, example::object(&examples))
    }
}

/// Whether the variants differ in more than their tags. If not, one struct serves all.
fn has_data(union: &Union) -> bool {
    let size = |variant: &Schema| variant.object().map_or(0, |object| object.properties.len());
    union.tag.is_none() || union.variants.iter().any(|(_, variant)| size(variant) > 1)
}
