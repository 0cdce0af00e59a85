//! Properties as fields: who sets each, and what the API does with it.

use std::collections::{BTreeSet, HashSet};

use super::types::Lowered;
use super::{Lowering, checks, description};
use crate::openapi::corrections::{FieldEdit, head, key, list, quote, type_text};
use crate::openapi::find::pages::place;
use crate::openapi::naming::{self, snake};
use crate::openapi::read::{Kind, Schema};
use crate::port::model::{Description, Field, Type, Wrapper};

/// One value as each request and the answer describe it. One that lacks the value has `None`.
#[derive(Clone, Default)]
pub struct Views {
    pub create: Option<Schema>,
    pub update: Option<Schema>,
    pub answer: Option<Schema>,
}

/// What the fields of a struct can be.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Anything.
    Managed,
    /// In an enum's variant, nothing can be computed.
    Variant,
    /// Just what the user wrote: in an `unreturned` value, or in a plain object type.
    Written,
    /// Only computed, which the derives imply.
    Result,
}

#[derive(Clone)]
pub struct Place {
    /// The guessed names that lead here, with dots between them. Corrections use them.
    pub path: String,
    pub mode: Mode,
    /// How many structs and collections are around it.
    pub depth: usize,
    /// Whether the value is directly in a collection.
    pub is_element: bool,
    pub is_in_collection: bool,
    /// Whether it is in a plain object type, of which users must write every attribute.
    pub is_plain: bool,
}

/// A field before its corrections.
pub struct Draft {
    pub path: String,
    /// Its key in the JSON, if it has one.
    pub key: Option<String>,
    pub name: String,
    pub description: Description,
    pub words: Vec<String>,
    pub ty: Type,
    /// A value for it, in Terraform's language.
    pub example: String,
}

/// A struct's fields, and the arguments that an example gives it.
pub struct Members {
    pub fields: Vec<Field>,
    pub example: Vec<(String, String)>,
}

impl Place {
    pub fn top(mode: Mode) -> Self {
        Self {
            path: String::new(),
            mode,
            depth: 0,
            is_element: false,
            is_in_collection: false,
            is_plain: false,
        }
    }

    pub fn path_of(&self, name: &str) -> String {
        if self.path.is_empty() { name.to_owned() } else { format!("{}.{name}", self.path) }
    }
}

impl Views {
    pub fn sent(&self) -> Option<&Schema> {
        self.create.as_ref().or(self.update.as_ref())
    }

    pub fn map(&self, part: impl Fn(&Schema) -> Option<Schema>) -> Self {
        let of = |view: &Option<Schema>| view.as_ref().and_then(&part);
        Self { create: of(&self.create), update: of(&self.update), answer: of(&self.answer) }
    }

    /// Where a property really travels, since one schema often describes both directions.
    fn travelling(mut self) -> Self {
        let all = || [&self.create, &self.update, &self.answer].into_iter().flatten();
        let is_write_only = all().any(|it| it.is_write_only);
        let read_only = self.sent().filter(|it| it.is_read_only).cloned();
        self.create.take_if(|it| it.is_read_only);
        self.update.take_if(|it| it.is_read_only);
        self.answer = self.answer.or(read_only).filter(|_| !is_write_only);
        if let Some((create, update)) = self.create.as_ref().zip(self.update.as_ref()) {
            self.update = Some(update.clone()).filter(|update| is_alike(create, update, 0));
        }
        self
    }
}

impl Draft {
    /// Takes `Option` off the type, and any word that lets the user omit the field.
    pub fn require(&mut self) {
        self.words.retain(|word| !matches!(head(word), "optional" | "computed" | "default"));
        self.ty = without_option(self.ty.clone());
    }
}

fn without_option(ty: Type) -> Type {
    match ty {
        Type::Wrapped(Wrapper::Option, inner) => *inner,
        other => other,
    }
}

/// Whether one Rust type can hold the values of both.
fn is_alike(a: &Schema, b: &Schema, depth: usize) -> bool {
    let is_keyed = |it: &Schema| it.object().is_some() || matches!(it.kind, Kind::Map(_));
    match (&a.kind, &b.kind) {
        _ if depth > 4 => true,
        (Kind::Any, _) | (_, Kind::Any) => true,
        (Kind::Array(a), Kind::Array(b)) | (Kind::Map(a), Kind::Map(b)) => {
            is_alike(&a.read(), &b.read(), depth + 1)
        }
        _ if is_keyed(a) && is_keyed(b) => true,
        (Kind::Union(union), _) => union.variants.iter().any(|(_, it)| is_alike(it, b, depth + 1)),
        (_, Kind::Union(_)) => is_alike(b, a, depth + 1),
        (a, b) => a.is_scalar() && b.is_scalar(),
    }
}

/// Where an answer has a reference that was sent as a name or an ID, and came back as an object.
fn reference_in(answer: &Schema, sent: &Schema) -> Option<(&'static str, Schema)> {
    let keys: &[&str] = match sent.kind {
        Kind::String => &["slug", "name", "login", "id"],
        Kind::Integer => &["id"],
        _ => &[],
    };
    keys.iter().find_map(|key| Some((*key, answer.property(key).filter(|it| it.kind.is_scalar())?)))
}

/// Whether null may stand for this type's `""`, `0`, `false` or empty collection.
fn has_zero(ty: &Type) -> bool {
    match ty {
        Type::Named(name) => name.starts_with(['i', 'u', 'f']) && name[1..].parse::<u8>().is_ok(),
        Type::Wrapped(wrapper, _) => matches!(wrapper, Wrapper::Vec | Wrapper::Set | Wrapper::Map),
        other => matches!(other, Type::String | Type::Bool),
    }
}

impl Lowering<'_> {
    /// A draft for each property of an object, but for those in `skipped`. Their names join `taken`.
    pub(super) fn drafts(
        &mut self,
        views: &Views,
        at: &Place,
        skipped: &[&str],
        taken: &mut HashSet<String>,
    ) -> Vec<Draft> {
        let object = |view: &Option<Schema>| view.as_ref().and_then(Schema::object);
        let create = object(&views.create);
        let update = object(&views.update);
        let answer = object(&views.answer);
        let all = [&create, &update, &answer].into_iter().flatten();
        let keys: BTreeSet<_> = all.flat_map(|object| object.properties.keys()).collect();
        let mut keys: Vec<_> =
            keys.into_iter().filter(|key| !skipped.contains(&key.as_str())).collect();
        // A key that is a name already keeps it.
        keys.sort_by_key(|key| snake(key) != **key);

        let mut drafts = Vec::new();
        for key in keys {
            let mut name = snake(key);
            if at.depth == 0 {
                name = naming::unreserved(&name, self.name);
            }
            let name = naming::numbered(&name, taken);
            let property = Views {
                create: create.as_ref().and_then(|object| object.property(key)),
                update: update.as_ref().and_then(|object| object.property(key)),
                answer: answer.as_ref().and_then(|object| object.property(key)),
            };
            let sent = create.as_ref().or(update.as_ref());
            let is_required = sent.is_some_and(|object| object.required.contains(key));
            // Without an update at all, the outermost field replaces the object.
            let can_replace = at.depth == 0 || (update.is_some() && !at.is_in_collection);
            let facts = Facts { key, name, is_required, can_replace };
            drafts.extend(self.draft(facts, property.travelling(), at));
        }
        drafts
    }

    fn draft(&mut self, facts: Facts<'_>, mut views: Views, at: &Place) -> Option<Draft> {
        let Facts { key, .. } = facts;
        let path = at.path_of(&facts.name);
        let edits = self.edits(&path);
        let is_sent = views.sent().is_some() && at.mode != Mode::Result;
        let reason = if edits.iter().any(|edit| edit.leave_out) {
            Some("openapi.toml leaves it out")
        } else if key.is_empty() || key.ends_with('\\') || key.contains("\\.") {
            Some("the SDK cannot name its key")
        } else if !is_sent && views.answer.is_none() {
            Some("it is in no request and in no answer")
        } else if !is_sent && matches!(at.mode, Mode::Variant | Mode::Written) {
            Some("only the API sets it, and nothing can be computed in a union or a plain value")
        } else {
            None
        };
        if let Some(reason) = reason {
            self.notes.left_out.insert((path, reason));
            return None;
        }
        self.field_count += 1;
        let name =
            edits.iter().rev().find_map(|edit| edit.name.clone()).unwrap_or(facts.name.clone());

        let mut words = Vec::from_iter((name != key).then(|| format!("api = {:?}", place(key))));
        if let Some((sent, answer)) = views.sent().zip(views.answer.as_ref())
            && !is_alike(sent, answer, 0)
        {
            let reference = reference_in(answer, sent);
            if let Some((inner, _)) = &reference {
                words =
                    Vec::from_iter((name != key).then(|| format!("api(write = {:?})", place(key))));
                words.push(format!("api(read = \"{}.{inner}\")", place(key).escape_default()));
            }
            views.answer = reference.map(|(_, schema)| schema);
            self.notes
                .left_out
                .insert((format!("{path} as it is answered"), "it is sent in another form"));
        }
        if is_sent && edits.iter().any(|edit| edit.words_edit().states("unreturned")) {
            views.answer = None;
        }
        let mode = match (is_sent, &views.answer) {
            (false, _) => Mode::Result,
            (true, None) => Mode::Written,
            (true, Some(_)) => at.mode,
        };
        let inner =
            Place { path: path.clone(), mode, depth: at.depth + 1, is_element: false, ..*at };
        let schema = views.sent().filter(|_| is_sent).or(views.answer.as_ref())?;
        let lowered = self.value(&views, &inner, &snake(key));

        let (mut ty, mut source) = source(&facts, schema, &lowered, mode, at.mode);
        if is_sent && views.answer.is_none() && at.mode != Mode::Written {
            source.push("unreturned".into());
        }
        if is_sent && views.update.is_none() && facts.can_replace && at.mode == Mode::Managed {
            source.push("replace".into());
        }
        if !is_sent && at.depth == 0 && is_constant(&name) && schema.kind.is_scalar() {
            source.push("stable".into());
        }
        let is_text = !matches!(schema.kind, Kind::Bool | Kind::Integer | Kind::Number);
        if schema.format == "password" || (is_text && naming::is_secret(key)) {
            source.push("sensitive".into());
        }
        if schema.is_deprecated && is_sent && !facts.is_required {
            source.push("deprecated".into());
        }
        if let Type::Wrapped(Wrapper::Option, inner) = &mut ty {
            **inner = self.structs.lone((**inner).clone());
        } else {
            ty = self.structs.lone(ty);
        }
        let texts = [&views.create, &views.update, &views.answer].into_iter().flatten();
        let text = texts.map(|it| it.description.as_str()).find(|text| !text.is_empty());
        Some(Draft {
            path,
            key: Some(key.to_owned()),
            name,
            description: description(text.unwrap_or_default()),
            words: [source, lowered.checks, words].concat(),
            ty,
            example: lowered.example,
        })
    }

    /// Corrects the drafts, and puts them in a reader's order.
    pub(super) fn finish(&mut self, drafts: Vec<Draft>, at: &Place) -> Members {
        let mut ranked = Vec::new();
        let mut names = HashSet::new();
        for mut draft in drafts {
            if at.mode != Mode::Result || at.depth == 0 {
                let (ty, words) = (quote(&type_text(&draft.ty)), list(&draft.words));
                let guess =
                    format!("fields.{} = {{ type = {ty}, words = {words} }}", key(&draft.path));
                self.notes.guesses.push(guess);
            }
            let edits = self.edits(&draft.path);
            edits.iter().for_each(|edit| correct(&mut draft, edit));
            if !names.insert(draft.name.clone()) {
                self.broken =
                    Some(format!("openapi.toml gives two fields the name {:?}", draft.name));
            }
            let has = |name: &str| draft.words.iter().any(|word| head(word) == name);
            let has_default = has("default") || has("default_with") || has("default_from");
            let is_computed_only = at.mode == Mode::Result || (has("computed") && !has("optional"));
            let is_optional =
                type_text(&draft.ty).trim_start_matches("WriteOnly<").starts_with("Option<");
            let is_required = !(is_computed_only || is_optional || has_default || has("optional"));
            let stated = edits.iter().rev().find_map(|edit| edit.example.clone());
            let example = stated.or((is_required || (has("identity") && has("optional")))
                .then(|| draft.example.clone()));
            let example = example.or(at.is_plain.then(|| "null".to_owned()));
            // An identity's parts stay in the order of its import ID.
            let rank =
                (!has("identity")).then(|| (is_computed_only, !is_required, draft.name.clone()));
            ranked.push((rank, example, draft));
        }
        ranked.sort_by(|a, b| a.0.cmp(&b.0));

        let mut members = Members { fields: Vec::new(), example: Vec::new() };
        for (_, example, Draft { name, description, words, ty, .. }) in ranked {
            members.example.extend(example.map(|value| (name.clone(), value)));
            members.fields.push(Field { name, is_exact: false, description, words, ty });
        }
        members
    }
}

/// What the object around a property says about it.
struct Facts<'a> {
    key: &'a str,
    name: String,
    is_required: bool,
    can_replace: bool,
}

/// The type and the words that say who sets a field. `own` is its mode, and `around` its struct's.
fn source(
    facts: &Facts<'_>,
    schema: &Schema,
    lowered: &Lowered,
    own: Mode,
    around: Mode,
) -> (Type, Vec<String>) {
    let bare = lowered.ty.clone();
    let optional = bare.clone().inside(Wrapper::Option);
    let default = checks::default(schema, lowered);
    let (ty, words): (Type, &[&str]) = match (own, default) {
        (Mode::Result, _) if around == Mode::Result => (optional, &[]),
        (Mode::Result, _) => (optional, &["computed"]),
        _ if facts.is_required && schema.is_nullable => (optional, &["api(always)"]),
        _ if facts.is_required => (bare, &[]),
        (Mode::Written, _) => (optional, &[]),
        (_, Some(default)) => {
            let ty = if lowered.may_answer_null { optional } else { bare };
            return (ty, vec![format!("default = {default}")]);
        }
        (Mode::Managed, None) => (optional, &["optional", "computed"]),
        // The API may well answer `false` or `[]` for what was omitted.
        (Mode::Variant, None) if has_zero(&bare) => (bare, &["optional"]),
        (Mode::Variant, None) => (optional, &[]),
    };
    (ty, words.iter().map(|word| (*word).to_owned()).collect())
}

/// Whether a computed value of this name outlasts every update.
fn is_constant(name: &str) -> bool {
    matches!(name, "id" | "uuid" | "created" | "created_at" | "create_time" | "creation_date")
}

fn correct(draft: &mut Draft, edit: &FieldEdit) {
    let words = edit.words_edit();
    let before = draft.words.clone();
    words.apply(&mut draft.words);
    if let Some(ty) = edit.corrected_type(&draft.ty) {
        draft.ty = ty;
        return;
    }
    if draft.words == before {
        return;
    }
    // These words tell an omitted value in their own way, so `Option` has to go.
    let has = |name: &str| draft.words.iter().any(|word| head(word) == name);
    let has_default = ["default", "default_with", "default_from"].iter().any(|it| words.states(it));
    let bare = without_option(draft.ty.clone());
    if has("optional") && !has("computed") && !has_zero(&bare) {
        draft.words.retain(|word| word != "optional");
        draft.ty = bare.inside(Wrapper::Option);
    } else if has_default || has("identity") || has("key") || (has("optional") && !has("computed"))
    {
        draft.ty = bare;
    }
}
