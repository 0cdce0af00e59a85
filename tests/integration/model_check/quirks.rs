//! The words for what an API does with a field: where they are generated, how the API shows them,
//! and what an import may take the user's word for.

use fastrand::Rng;
use provider_sdk::__private::Words;
use provider_sdk::value::Value;

use super::edits::{Author, Editor, empty, zero};
use super::meaning::{Ignore, has_twins, partner_position, rewritten, same, same_key};
use super::spec::{Attr, Kind, Leaf, Node, Source};
use super::terraform::values::{
    NULL, children, children_mut, coalesced, get, get_mut, items, keys,
};

/// The map key and the text of the API's own elements. No user writes it unprompted.
const OWN: &str = "api";

impl Attr {
    /// Whether state differs from the API's answer on purpose.
    pub fn is_kept(&self) -> bool {
        self.is(Words::UNRETURNED | Words::CREATE_ONLY | Words::EXTENDABLE)
    }
}

/// Gives some fields these words. `is_paired` says whether an answer's objects can be told apart.
pub fn add_quirks(rng: &mut Rng, node: &mut Node, is_paired: bool) {
    let is_paired =
        is_paired && (node.is_keyed() || !node.is_unordered && !matches!(node.kind, Kind::Set(_)));
    let attrs = match &mut node.kind {
        Kind::Object(attrs) if !node.is_enum => attrs,
        Kind::List(inner) | Kind::Set(inner) | Kind::Map(inner) | Kind::One(inner) => {
            return add_quirks(rng, inner, is_paired);
        }
        _ => return,
    };
    let referred: Vec<&str> = attrs.iter().flat_map(|attr| attr.depends_on.clone()).collect();
    for attr in attrs.iter_mut().filter(|attr| !attr.is(Words::IDENTITY | Words::TIMEOUTS)) {
        if attr.source == Source::WriteOnly || attr.hook.is_some() {
            continue;
        }
        attr.node.is_unordered = matches!(attr.node.kind, Kind::List(_)) && rng.u8(..3) == 0;
        // The API could not keep a `depends_on` promise about what state does not see.
        let may_keep = is_paired && !attr.is(Words::KEY) && !referred.contains(&attr.name);
        if may_keep {
            attr.words |= kept_word(rng, attr);
        }
        let is_configured = matches!(attr.source, Source::User | Source::Optional);
        let is_paired = may_keep && is_configured && !attr.is_kept();
        add_quirks(rng, &mut attr.node, is_paired);
    }
}

fn kept_word(rng: &mut Rng, attr: &Attr) -> u32 {
    let is_plain =
        !attr.node.any(&|inner| inner.is_computed() || inner.source == Source::WriteOnly);
    let replaces = |attr: &Attr| attr.is(Words::REPLACE) || attr.replace_if;
    let is_token = attr.source == Source::Computed
        && attr.depends_on.is_empty()
        && matches!(attr.node.kind, Kind::Leaf(Leaf::Text));
    // The API does not keep its own element, and so no promise about the values in that.
    let is_promised = |inner: &Attr| inner.is(Words::STABLE) || !inner.depends_on.is_empty();
    match rng.u8(..5) {
        0 | 1 if is_token => Words::UNRETURNED,
        _ if attr.is_computed() => 0,
        0 if is_plain => Words::UNRETURNED,
        1 if is_plain && !replaces(attr) && !attr.node.any(&replaces) => Words::CREATE_ONLY,
        2 | 3 if !attr.node.any(&is_promised) && own_element(&attr.node).is_some() => {
            Words::EXTENDABLE
        }
        _ => 0,
    }
}

/// The element that the API adds to a collection, if it can make one that is unlike any user's.
fn own_element(collection: &Node) -> Option<Value> {
    let element = collection.element()?;
    let mut editor = Editor { rng: &mut Rng::with_seed(0), author: Author::Server };
    let mut values = std::iter::repeat_with(|| coalesced(editor.fresh(&element.present())));
    let mut value = values.find(|value| !has_twins(element, value))?;
    let is_text = |node: &Node| matches!(node.kind, Kind::Leaf(Leaf::Text));
    match &collection.kind {
        Kind::One(_) => return None,
        Kind::Map(_) => {}
        _ if is_text(element) => value = OWN.into(),
        _ => {
            let key =
                element.attrs().iter().find(|attr| attr.is(Words::KEY) && is_text(&attr.node))?;
            *get_mut(&mut value, key.name) = OWN.into();
        }
    }
    Some(value)
}

/// What an author makes of the API's answer. A computed value that the API does not return is in
/// it only where `planned` leaves that value open.
pub fn as_answered(node: &Node, object: &Value, planned: &Value) -> Value {
    let mut answer = object.clone();
    if node.any(&Attr::is_kept) {
        answer_in(node, &mut answer, planned);
    }
    answer
}

fn answer_in(node: &Node, value: &mut Value, planned: &Value) {
    match &node.kind {
        _ if value.is_null() => {}
        Kind::Leaf(_) => {}
        Kind::Object(attrs) => {
            for attr in attrs {
                let planned = get(planned, attr.name);
                let field = get_mut(value, attr.name);
                if attr.is(Words::UNRETURNED) && !planned.is_unknown() {
                    *field = made_up(attr);
                    continue;
                }
                if attr.is(Words::EXTENDABLE) {
                    extend(&attr.node, field);
                }
                answer_in(&attr.node, field, planned);
            }
        }
        _ => {
            let layout = value.clone();
            for (at, item) in children_mut(value).into_iter().enumerate() {
                let found = partner_position(node, &layout, at, planned);
                let found = found
                    .or(Some(at).filter(|_| !node.is_keyed() && keys(&layout).next().is_none()));
                answer_in(
                    node.child(at),
                    item,
                    found.and_then(|at| children(planned).nth(at)).unwrap_or(&NULL),
                );
            }
        }
    }
}

/// What fills the struct where the API says nothing.
fn made_up(attr: &Attr) -> Value {
    match &attr.node.kind {
        _ if attr.node.nullable => Value::Null,
        Kind::Leaf(Leaf::Bool | Leaf::Text | Leaf::Int)
        | Kind::List(_)
        | Kind::Set(_)
        | Kind::Map(_) => zero(&attr.node),
        _ => {
            let mut editor = Editor { rng: &mut Rng::with_seed(0), author: Author::Server };
            let mut values = std::iter::repeat_with(|| coalesced(editor.fresh(&attr.node)));
            values.find(|value| !has_twins(&attr.node, value)).unwrap()
        }
    }
}

fn extend(node: &Node, collection: &mut Value) {
    let Some(own) = own_element(node) else { return };
    if collection.is_null() {
        *collection = empty(node);
    }
    match collection {
        Value::Map(map) if map.get(OWN).is_none() => drop(map.insert(OWN, own)),
        Value::List(items) | Value::Set(items)
            if !items.iter().any(|item| is_same_element(node, item, &own)) =>
        {
            items.insert(items.len() / 2, own);
        }
        _ => {}
    }
}

fn is_same_element(collection: &Node, a: &Value, b: &Value) -> bool {
    let element = collection.child(0);
    if collection.is_keyed() {
        same_key(element, a, b)
    } else {
        same(element, a, b, Ignore::Omitted)
    }
}

/// `value` without the fields in which state need not follow the API.
pub fn without_kept(node: &Node, value: &Value) -> Value {
    rewritten(node, value, &|attr, _| attr.is_kept().then_some(Value::Null))
}

/// `node` without the word `create_only`, which comparisons pass over.
pub fn with_create_only_compared(node: &Node) -> Node {
    let mut node = node.clone();
    node.for_each_object(&mut |attrs| {
        attrs.iter_mut().for_each(|attr| attr.words &= !Words::CREATE_ONLY);
    });
    node
}

/// Takes out of both what an import cannot learn, in each object that surely is in both: the values
/// that the API does not return, and the elements that the API may have added.
pub fn set_aside_unlearnt(node: &Node, asked: &mut Value, imported: &mut Value) {
    match &node.kind {
        _ if asked.is_null() || asked.is_unknown() || imported.is_null() => {}
        Kind::Leaf(_) => {}
        Kind::Object(attrs) => {
            for attr in attrs {
                let asked = get_mut(asked, attr.name);
                let imported = get_mut(imported, attr.name);
                if attr.is(Words::UNRETURNED) {
                    *asked = Value::Null;
                    *imported = Value::Null;
                } else if attr.is(Words::EXTENDABLE) && !asked.has_unknown() {
                    keep_asked(&attr.node, asked, imported);
                }
                set_aside_unlearnt(&attr.node, asked, imported);
            }
        }
        _ => {
            let positions = 0..children(asked).count();
            let partners: Vec<_> =
                positions.map(|at| partner_position(node, asked, at, imported)).collect();
            let mut imported = children_mut(imported);
            for (at, (item, partner)) in children_mut(asked).into_iter().zip(partners).enumerate() {
                if let Some(partner) = partner {
                    set_aside_unlearnt(node.child(at), item, imported[partner]);
                }
            }
        }
    }
}

fn keep_asked(node: &Node, asked: &Value, imported: &mut Value) {
    match imported {
        _ if asked.is_null() => *imported = Value::Null,
        Value::Map(map) => {
            *map = map
                .clone()
                .into_iter()
                .filter(|(key, _)| keys(asked).any(|own| own == key))
                .collect();
        }
        Value::List(all) | Value::Set(all) => {
            all.retain(|item| items(asked).iter().any(|own| is_same_element(node, own, item)));
        }
        _ => {}
    }
}
