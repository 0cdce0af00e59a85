//! An API that stores what it is given, but reorders sets and respells values. It keeps its
//! schema's promises and no more.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use provider_sdk::__private::Words;
use provider_sdk::value::Value;
use provider_sdk::{Error, Result};

use super::edits::{Author, Editor};
use super::meaning::{Ignore, has_twins, is_input, needs_update, same_field, same_key};
use super::quirks::as_answered;
use super::spec::{Attr, Kind, Node, Source};
use super::terraform::values::{
    NULL, children, children_mut, coalesced, get, get_mut, hash, items, keys,
};

#[derive(Default)]
pub struct Remote {
    pub object: Option<Value>,
    /// The object that a create has found under its name. The next delete is meant for this one.
    pub deposed: Option<Value>,
    /// How many creates and updates it has had.
    pub writes: u64,
    /// Whether the values that the API had to choose made two elements of a set one.
    pub has_merged: bool,
}

/// The objects of one resource type, by name.
#[derive(Clone, Default)]
pub struct Api(Arc<Mutex<HashMap<String, Remote>>>);

fn name(object: &Value) -> &str {
    get(object, "name").as_str().unwrap()
}

impl Api {
    pub fn clear(&self) {
        self.0.lock().unwrap().clear();
    }

    pub fn with<T>(&self, name: &str, work: impl FnOnce(&mut Remote) -> T) -> T {
        work(self.0.lock().unwrap().entry(name.into()).or_default())
    }

    pub fn create(&self, node: &Node, input: &Value, planned: &Value) -> Result<Value> {
        self.with(name(input), |remote| remote.deposed = remote.object.take());
        self.write(node, input, planned)
    }

    pub fn read(&self, node: &Node, name: &str) -> Option<Value> {
        self.with(name, |remote| {
            Some(show(node, remote.object.as_ref()?, &NULL, remote.writes + 1))
        })
    }

    pub fn update(&self, node: &Node, input: &Value, planned: &Value) -> Result<Value> {
        if !needs_update(node) && !node.any(&Attr::is_set_by_hook) {
            return Err(Error::new("This resource has no `update`."));
        }
        self.write(node, input, planned)
    }

    pub fn delete(&self, name: &str) {
        self.with(name, |remote| remote.deposed.take().or_else(|| remote.object.take()));
    }

    fn write(&self, node: &Node, input: &Value, planned: &Value) -> Result<Value> {
        if !is_input(node, input) {
            return Err(Error::new("The input does not fit the struct, or repeats a key."));
        }
        self.with(name(input), |remote| {
            remote.writes += 1;
            let before = Before::Known(remote.object.as_ref().unwrap_or(&NULL));
            let mut attempts = (0..20).map(|attempt| {
                let mut object = input.clone();
                let seed = hash((name(input), remote.writes, attempt));
                decide(node, &mut object, planned, before, seed);
                object
            });
            let first = attempts.next().unwrap();
            let is_sound = |object: &Value| !has_twins(node, object);
            let other = if is_sound(&first) { None } else { attempts.find(is_sound) };
            let mut object = other.unwrap_or(first);
            remote.has_merged = !is_sound(&object);
            if node.attrs().iter().any(|attr| attr.is(Words::TIMEOUTS)) {
                *get_mut(&mut object, "timeouts") = Value::Null;
            }
            let object = remote.object.insert(coalesced(object));
            Ok(show(node, object, planned, remote.writes))
        })
    }
}

fn show(node: &Node, object: &Value, planned: &Value, salt: u64) -> Value {
    let mut answer = as_answered(node, object, planned);
    let rng = &mut Rng::with_seed(hash((name(object), salt)));
    Editor { rng, author: Author::Server }.respell(node, &mut answer);
    answer
}

/// What the API held in the place of a value.
#[derive(Clone, Copy)]
enum Before<'a> {
    /// Null if the value is new.
    Known(&'a Value),
    /// Without a key, only the plan says which element is which.
    AsPlanned,
}

impl<'a> Before<'a> {
    fn map(self, step: impl FnOnce(&'a Value) -> &'a Value) -> Self {
        if let Self::Known(value) = self { Self::Known(step(value)) } else { self }
    }
}

/// Fills in the computed values of `value`, which has the layout of `planned`.
fn decide(node: &Node, value: &mut Value, planned: &Value, before: Before<'_>, seed: u64) {
    if value.is_null() || !node.any(&|attr| attr.is_computed() || attr.is(Words::CREATE_ONLY)) {
        return;
    }
    if node.attrs().is_empty() {
        let mut keys = keys(planned);
        let pairs = children_mut(value).into_iter().zip(children(planned));
        for (at, (item, planned)) in pairs.enumerate() {
            let key = keys.next();
            let before = match &node.kind {
                Kind::Map(_) => before.map(|map| get(map, key.unwrap())),
                Kind::One(_) => before.map(|list| items(list).first().unwrap_or(&NULL)),
                _ if node.is_keyed() => before.map(|all| {
                    let mut all = items(all).iter();
                    all.find(|old| same_key(node.child(at), item, old)).unwrap_or(&NULL)
                }),
                _ => Before::AsPlanned,
            };
            decide(node.child(at), item, planned, before, seed);
        }
        return;
    }
    // The seed ignores the order of sets, so that a run through Terraform gets the same values.
    let seed = hash((seed, planned));
    for attr in node.attrs() {
        let planned = get(planned, attr.name);
        let own_seed = hash((seed, attr.name));
        let old = before.map(|old| get(old, attr.name));
        let decided = match (&attr.source, before) {
            _ if attr.is_set_by_hook() => continue,
            (_, Before::Known(object)) if attr.is(Words::CREATE_ONLY) && !object.is_null() => {
                get(object, attr.name).clone()
            }
            (Source::Computed, Before::Known(object)) if is_kept(node, attr, value, object) => {
                get(object, attr.name).clone()
            }
            (Source::Computed, Before::Known(object)) => {
                renew(&attr.node, get(object, attr.name), own_seed)
            }
            (Source::Computed, _) => fill(&attr.node, planned, own_seed),
            _ if attr.is_computed() && !planned.has_unknown() => continue,
            _ if attr.is_computed() && is_omitted(&attr.node, planned) => {
                fill(&attr.node, planned, own_seed)
            }
            // An omitted value that is kept whole, but for a field that state has not learnt.
            _ if attr.is_computed()
                && attr.node.has_history()
                && keeps_unstable(&attr.node, planned) =>
            {
                fill(&attr.node, planned, own_seed)
            }
            _ => {
                decide(&attr.node, get_mut(value, attr.name), planned, old, seed);
                continue;
            }
        };
        *get_mut(value, attr.name) = decided;
    }
}

/// Whether the plan leaves open a value, or a part that the user would have had to set.
fn is_omitted(node: &Node, planned: &Value) -> bool {
    let mut own = node.attrs().iter().filter(|attr| !attr.is_computed() || attr.is_set_by_hook());
    match node.kind {
        _ if planned.is_unknown() => true,
        Kind::Leaf(_) => false,
        Kind::Object(_) => own.any(|attr| is_omitted(&attr.node, get(planned, attr.name))),
        _ => children(planned).enumerate().any(|(at, item)| is_omitted(node.child(at), item)),
    }
}

/// Whether the plan keeps a computed field that an update would change in a value of the user's.
fn keeps_unstable(node: &Node, planned: &Value) -> bool {
    match &node.kind {
        _ if planned.is_unknown() || planned.is_null() => false,
        Kind::Leaf(_) => false,
        Kind::Object(attrs) => attrs.iter().any(|attr| {
            let part = get(planned, attr.name);
            if attr.source == Source::Computed {
                !attr.is(Words::STABLE) && !attr.is_set_by_hook() && !part.is_unknown()
            } else {
                keeps_unstable(&attr.node, part)
            }
        }),
        _ => children(planned).enumerate().any(|(at, item)| keeps_unstable(node.child(at), item)),
    }
}

/// Chooses the unknown parts of a computed value.
fn fill(node: &Node, planned: &Value, seed: u64) -> Value {
    if planned.is_unknown() {
        return choose(node, seed);
    }
    let mut value = planned.clone();
    match &node.kind {
        _ if !planned.has_unknown() => {}
        Kind::Object(attrs) => {
            for attr in attrs {
                *get_mut(&mut value, attr.name) =
                    fill(&attr.node, get(planned, attr.name), hash((seed, attr.name)));
            }
        }
        _ => {
            for (at, item) in children_mut(&mut value).into_iter().enumerate() {
                *item = fill(node.child(at), item, hash((seed, &*item)));
            }
        }
    }
    value
}

/// Changes all of a computed value that the words inside it allow.
fn renew(node: &Node, old: &Value, seed: u64) -> Value {
    fn holds_stable(node: &Node) -> bool {
        node.attrs().iter().any(|attr| attr.is(Words::STABLE) || holds_stable(&attr.node))
    }
    if old.is_null() || !holds_stable(node) {
        return choose(node, seed);
    }
    let mut new = old.clone();
    for attr in node.attrs() {
        if !is_kept(node, attr, &new, old) {
            *get_mut(&mut new, attr.name) =
                renew(&attr.node, get(old, attr.name), hash((seed, attr.name)));
        }
    }
    new
}

fn choose(node: &Node, seed: u64) -> Value {
    let mut editor = Editor { rng: &mut Rng::with_seed(seed), author: Author::Server };
    let mut choices = std::iter::repeat_with(|| coalesced(editor.fresh(node)));
    choices.find(|value| !has_twins(node, value)).unwrap()
}

fn is_kept(parent: &Node, attr: &Attr, new: &Value, old: &Value) -> bool {
    let mut dependencies = parent.attrs().iter().filter(|a| attr.depends_on.contains(&a.name));
    let is_unchanged = |sibling: &Attr| match sibling.source {
        Source::WriteOnly => get(new, sibling.name).is_null(),
        // Whether the user or the API chose an optional, computed value is not the API's to know.
        Source::OptionalComputed if sibling.node.any(&Attr::is_computed) => true,
        _ if sibling.is_computed() => same_field(sibling, new, old, Ignore::Nothing),
        _ => same_field(sibling, new, old, Ignore::Computed),
    };
    !old.is_null()
        && (attr.is(Words::STABLE | Words::UNRETURNED)
            || !attr.depends_on.is_empty() && dependencies.all(is_unchanged))
}
