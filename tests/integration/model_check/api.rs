//! An API that stores what it is given, but reorders sets and respells values. It keeps its
//! schema's promises and no more.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use fastrand::Rng;
use provider_sdk::__private::Words;
use provider_sdk::schema::Schema;
use provider_sdk::value::Value;
use provider_sdk::{Create, Delete, Read, Result, Server, Untyped, UntypedLifecycle, Update};

use super::edits::{Author, Editor};
use super::meaning::{Ignore, has_twins, same_field, same_key};
use super::spec::{Attr, Kind, Node, Source};
use super::values::{NULL, children_mut, coalesced, get, get_mut, hash, items, keys};

#[derive(Default)]
pub struct Remote {
    pub object: Option<Value>,
    /// How many creates and updates it has had.
    pub writes: u64,
    /// Whether the values that the API had to choose made two elements of a set one.
    pub has_merged: bool,
}

/// The objects of one resource type.
#[derive(Clone)]
pub struct Api {
    pub node: Arc<Node>,
    objects: Arc<Mutex<HashMap<String, Remote>>>,
}

/// The provider `model`, with the types `model_t0`, `model_t1` and so on.
pub fn server(apis: &[Api]) -> Server<()> {
    let server = Server::untyped("model", Schema::new([]), async |_| Ok(()));
    apis.iter().enumerate().fold(server, |server, (at, api)| {
        server.untyped_resource(api.node.resource(&format!("t{at}")), api.clone())
    })
}

fn name(object: &Value) -> &str {
    get(object, "name").as_str().unwrap()
}

impl Api {
    pub fn new(node: Node) -> Self {
        Self { node: Arc::new(node), objects: Arc::default() }
    }

    pub fn objects(&self) -> MutexGuard<'_, HashMap<String, Remote>> {
        self.objects.lock().unwrap()
    }

    pub fn with<T>(&self, name: &str, work: impl FnOnce(&mut Remote) -> T) -> T {
        work(self.objects().entry(name.into()).or_default())
    }

    fn write(&self, input: &Value, planned: &Value) -> Untyped {
        self.with(name(input), |remote| {
            remote.writes += 1;
            let before = Before::Known(remote.object.as_ref().unwrap_or(&NULL));
            let mut attempts = (0..20).map(|attempt| {
                let mut object = input.clone();
                let seed = hash((name(input), remote.writes, attempt));
                decide(&self.node, &mut object, planned, before, seed);
                object
            });
            let first = attempts.next().unwrap();
            let is_sound = |object: &Value| !has_twins(&self.node, object);
            remote.has_merged = false;
            let object = match is_sound(&first) {
                true => first,
                false => attempts.find(is_sound).unwrap_or_else(|| {
                    remote.has_merged = true;
                    first
                }),
            };
            remote.object = Some(coalesced(object));
            self.show(remote, 0).unwrap()
        })
    }

    fn show(&self, remote: &Remote, salt: u8) -> Option<Untyped> {
        let mut object = remote.object.clone()?;
        let rng = &mut Rng::with_seed(hash((name(&object), remote.writes, salt)));
        Editor { rng, author: Author::Server }.respell(&self.node, &mut object);
        Some(Untyped(object))
    }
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
    if value.is_null() || !node.any(&Attr::is_computed) {
        return;
    }
    if node.attrs().is_empty() {
        let mut keys = keys(planned);
        let children = children_mut(value).into_iter().zip(super::values::children(planned));
        for (at, (item, planned)) in children.enumerate() {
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
        let fresh = || choose(&attr.node, hash((seed, attr.name)));
        let decided = match (&attr.source, before) {
            (Source::Computed, Before::Known(old)) if is_kept(node, attr, value, old) => {
                get(old, attr.name).clone()
            }
            (Source::Computed, Before::Known(_)) => fresh(),
            _ if attr.is_computed() && planned.is_unknown() => fresh(),
            _ if attr.is_computed() && !planned.has_unknown() => continue,
            _ => {
                let before = before.map(|old| get(old, attr.name));
                decide(&attr.node, get_mut(value, attr.name), planned, before, seed);
                continue;
            }
        };
        *get_mut(value, attr.name) = decided;
    }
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
        && (attr.is(Words::STABLE) || !attr.depends_on.is_empty() && dependencies.all(is_unchanged))
}

impl UntypedLifecycle for Api {
    type Client = ();

    async fn create(&self, (): &(), req: Create<Untyped>) -> Result<Untyped> {
        Ok(self.write(&req.input.0, req.planned.value()))
    }

    async fn read(&self, (): &(), req: Read<Untyped>) -> Result<Option<Untyped>> {
        Ok(self.with(name(&req.identity.0), |remote| self.show(remote, 1)))
    }

    async fn update(&self, (): &(), req: Update<Untyped>) -> Result<Untyped> {
        if !super::meaning::needs_update(&self.node) {
            return Err(provider_sdk::Error::new("This resource has no `update`."));
        }
        Ok(self.write(&req.input.0, req.planned.value()))
    }

    async fn delete(&self, (): &(), req: Delete<Untyped>) -> Result<()> {
        self.with(name(&req.prior.0), |remote| remote.object = None);
        Ok(())
    }
}
