//! A provider's next release, whose schema gains, loses and renames fields.

use fastrand::Rng;
use provider_sdk::__private::Words;
use provider_sdk::value::Value;

use super::edits::{Author, Editor, empty};
use super::spec::{Attr, Kind, Node, Source};
use super::terraform::values::{children, children_mut, get, get_mut, hash, is_empty};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Release {
    Old,
    #[default]
    New,
}

/// What the new release did to a field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum History {
    Kept,
    Added,
    Removed,
    /// From [`OLD_NAME`], with a higher version and an upgrade. Only one root field can be.
    Renamed,
}

const OLD_NAME: &str = "old";

/// The author's step from version 0, on state as plain JSON.
pub fn upgrade(state: Value) -> Value {
    let mut fields = state.as_map().unwrap().clone();
    let value = fields.remove(OLD_NAME).unwrap();
    fields.insert(RENAMED, value);
    Value::Object(fields)
}

/// The only field that is ever renamed.
const RENAMED: &str = "b";

impl Node {
    pub fn has_history(&self) -> bool {
        self.any(&|attr| attr.history != History::Kept)
    }

    pub fn has_renamed_field(&self) -> bool {
        self.attrs().iter().any(|attr| attr.history == History::Renamed)
    }

    pub fn in_release(&self, release: Release) -> Self {
        let absent = if release == Release::Old { History::Added } else { History::Removed };
        let mut node = self.clone();
        node.for_each_object(&mut |attrs| {
            attrs.retain(|attr| attr.history != absent);
            for attr in attrs {
                if attr.history == History::Renamed && release == Release::Old {
                    attr.name = OLD_NAME;
                }
            }
        });
        node
    }
}

/// Gives a history to some fields that no other field refers to.
pub fn add_history(rng: &mut Rng, node: &mut Node, is_root: bool) {
    let attrs = match &mut node.kind {
        Kind::Object(attrs) if !node.is_enum => attrs,
        Kind::List(inner) | Kind::Set(inner) | Kind::Map(inner) | Kind::One(inner) => {
            return add_history(rng, inner, false);
        }
        _ => return,
    };
    let referred: Vec<&str> = attrs.iter().flat_map(|attr| attr.depends_on.clone()).collect();
    // Terraform shows the marks of a new sensitive field as an update.
    let is_sensitive = |attr: &Attr| attr.is(Words::SENSITIVE);
    for attr in
        attrs.iter_mut().filter(|attr| !attr.is(Words::KEY | Words::IDENTITY | Words::TIMEOUTS))
    {
        let is_free = attr.name != "a"
            && !referred.contains(&attr.name)
            && !is_sensitive(attr)
            && !attr.node.any(&is_sensitive);
        match rng.u8(..6) {
            0..3 if is_free => attr.history = History::Added,
            3 if is_free => attr.history = History::Removed,
            4 if is_free && is_root && attr.name == RENAMED && attr.hook.is_none() => {
                attr.history = History::Renamed;
            }
            _ if attr.has_default() => {}
            _ => add_history(rng, &mut attr.node, false),
        }
    }
}

/// Brings a configuration or a remote object to `new`, the schema of the new release.
pub fn migrated(new: &Node, value: &Value, author: Author) -> Value {
    let mut value = value.clone();
    migrate(new, &mut value, author);
    value
}

fn migrate(node: &Node, value: &mut Value, author: Author) {
    match &node.kind {
        _ if value.is_null() => {}
        Kind::Leaf(_) => {}
        Kind::Object(attrs) => {
            // The seed ignores the order of sets, so that a run through Terraform gets the same.
            let rng = &mut Rng::with_seed(hash(&*value));
            let fields = attrs.iter().map(|attr| {
                let field = match attr.history {
                    History::Added => first_value(attr, Editor { rng, author }),
                    History::Renamed => migrated(&attr.node, get(value, OLD_NAME), author),
                    _ => migrated(&attr.node, get(value, attr.name), author),
                };
                (attr.name, field)
            });
            *value = Value::Object(fields.collect());
        }
        _ => (children_mut(value).into_iter().enumerate())
            .for_each(|(at, item)| migrate(node.child(at), item, author)),
    }
}

/// An existing object has nothing in a new field that may be absent.
fn first_value(attr: &Attr, mut editor: Editor<'_>) -> Value {
    match &attr.source {
        _ if editor.author == Author::User => editor.fresh_field(attr),
        Source::Default(default) if editor.rng.bool() => default.clone(),
        _ if attr.is_always_stored() => editor.fresh(&attr.node),
        _ if attr.is(Words::BLOCK) && attr.node.element().is_some() => empty(&attr.node),
        _ => Value::Null,
    }
}

impl Attr {
    /// Whether state that lacks a value here must be from before the field existed.
    fn is_always_stored(&self) -> bool {
        match &self.node.kind {
            _ if matches!(self.source, Source::Optional | Source::WriteOnly) => false,
            Kind::One(block) => !block.nullable,
            Kind::List(_) | Kind::Set(_) | Kind::Map(_) if self.is(Words::BLOCK) => false,
            _ => !self.node.nullable,
        }
    }
}

/// `config` without the new or unreturned fields that `prior` has not learnt yet.
pub fn without_unlearnt(node: &Node, config: &Value, prior: &Value) -> Value {
    let mut config = config.clone();
    clear_unlearnt(node, &mut config, &[prior]);
    config
}

/// `priors` are all the values that state holds for this place of the schema.
fn clear_unlearnt(node: &Node, value: &mut Value, priors: &[&Value]) {
    let priors: Vec<&Value> = priors.iter().copied().filter(|prior| !prior.is_null()).collect();
    match &node.kind {
        _ if priors.is_empty()
            || value.is_null()
            || value.is_unknown()
            || !node.any(&|attr| attr.history == History::Added || attr.is(Words::UNRETURNED)) => {}
        Kind::Object(attrs) => {
            for attr in attrs {
                let stored: Vec<&Value> =
                    priors.iter().map(|prior| get(prior, attr.name)).collect();
                let is_missing =
                    |old: &&Value| old.is_null() || attr.is(Words::BLOCK) && is_empty(old);
                let field = get_mut(value, attr.name);
                if (attr.history == History::Added || attr.is(Words::UNRETURNED))
                    && attr.is_always_stored()
                    && stored.iter().all(is_missing)
                {
                    *field = stored[0].clone();
                } else {
                    clear_unlearnt(&attr.node, field, &stored);
                }
            }
        }
        _ => {
            let elements: Vec<&Value> = priors.into_iter().flat_map(children).collect();
            for item in children_mut(value) {
                clear_unlearnt(node.child(0), item, &elements);
            }
        }
    }
}
