//! What a configuration asks for, decided by brute force.

use provider_sdk::__private::Words;
use provider_sdk::value::Value;

use super::edits::zero;
use super::hooks::Hook;
use super::spec::{Attr, Kind, Leaf, Node, Source, shrinks};
use super::terraform::values::{
    NULL, children, children_mut, coalesced, get, get_mut, is_empty, items, keys,
};

/// Which computed values a comparison passes over.
#[derive(Clone, Copy, PartialEq)]
pub enum Ignore {
    Nothing,
    /// Those that are null on the left, as they are in a configuration that omits them.
    Omitted,
    Computed,
}

/// Whether two values mean the same. An unknown value is like nothing.
pub fn same(node: &Node, a: &Value, b: &Value, ignore: Ignore) -> bool {
    if a.is_unknown() || b.is_unknown() || a.is_null() || b.is_null() {
        return a.is_null() && b.is_null();
    }
    match &node.kind {
        Kind::Leaf(leaf) => same_leaf(*leaf, a, b),
        Kind::Object(attrs) => attrs.iter().all(|attr| same_field(attr, a, b, ignore)),
        _ if items(a).len() != items(b).len() || !keys(a).eq(keys(b)) => false,
        Kind::Set(element) | Kind::List(element)
            if node.is_unordered || matches!(node.kind, Kind::Set(_)) =>
        {
            can_match(items(a).len(), &|i, j| same(element, &items(a)[i], &items(b)[j], ignore))
        }
        _ => (children(a).zip(children(b)).enumerate())
            .all(|(at, (a, b))| same(node.child(at), a, b, ignore)),
    }
}

/// Compares one field of the objects `a` and `b`.
pub fn same_field(attr: &Attr, a: &Value, b: &Value, ignore: Ignore) -> bool {
    let (a, b) = (get(a, attr.name), get(b, attr.name));
    let is_absent =
        |value: &Value| value.is_null() || is_empty(value) || *value == zero(&attr.node);
    attr.source == Source::WriteOnly
        || attr.is(Words::TIMEOUTS | Words::CREATE_ONLY)
        || attr.is_computed()
            && (ignore == Ignore::Computed || ignore == Ignore::Omitted && a.is_null())
        || (attr.source == Source::Optional || attr.is(Words::BLOCK))
            && is_absent(a)
            && is_absent(b)
        || same(&attr.node, a, b, ignore)
}

fn same_leaf(leaf: Leaf, a: &Value, b: &Value) -> bool {
    let [x, y] = [a, b].map(|value| value.as_str().unwrap_or_default());
    let [m, n] = [a, b].map(Value::as_number);
    match leaf {
        Leaf::Bool | Leaf::Int | Leaf::Duration => a == b,
        Leaf::Text => coalesced(a.clone()) == coalesced(b.clone()),
        Leaf::F32 => m.unwrap().to_f32() == n.unwrap().to_f32(),
        Leaf::F64 => m.unwrap().to_f64() == n.unwrap().to_f64(),
        Leaf::Octal => x.trim_start_matches('0') == y.trim_start_matches('0'),
        Leaf::Caseless => x.replace('-', "").eq_ignore_ascii_case(&y.replace('-', "")),
        Leaf::Json => {
            let parse = |text| serde_json::from_str::<serde_json::Value>(text).unwrap();
            parse(x) == parse(y)
        }
        Leaf::Dynamic => a.to_plain_json().unwrap() == b.to_plain_json().unwrap(),
    }
}

pub fn same_key(element: &Node, a: &Value, b: &Value) -> bool {
    let mut keys = element.attrs().iter().filter(|attr| attr.is(Words::KEY));
    !a.is_null() && !b.is_null() && keys.all(|attr| same_field(attr, a, b, Ignore::Computed))
}

/// The element of `other` that surely is the one at `position` of `collection`, or else null.
pub fn partner<'a>(
    node: &Node,
    collection: &Value,
    position: usize,
    other: &'a Value,
) -> &'a Value {
    let found = partner_position(node, collection, position, other);
    found.and_then(|at| children(other).nth(at)).unwrap_or(&NULL)
}

pub fn partner_position(
    node: &Node,
    collection: &Value,
    position: usize,
    other: &Value,
) -> Option<usize> {
    match &node.kind {
        Kind::Map(_) => keys(other).position(|key| Some(key) == keys(collection).nth(position)),
        Kind::One(_) | Kind::Tuple(_) => (position < items(other).len()).then_some(position),
        _ if node.is_keyed() => {
            let item = Some(&items(collection)[position]).filter(|item| !item.is_unknown())?;
            items(other)
                .iter()
                .position(|other| !other.is_unknown() && same_key(node.child(0), item, other))
        }
        _ => None,
    }
}

/// Replaces each field for which `rewrite`, given its object, has a value. Outer fields go first.
pub fn rewritten(
    node: &Node,
    value: &Value,
    rewrite: &dyn Fn(&Attr, &Value) -> Option<Value>,
) -> Value {
    fn visit(node: &Node, value: &mut Value, rewrite: &dyn Fn(&Attr, &Value) -> Option<Value>) {
        if let (Kind::Object(attrs), Value::Object(_)) = (&node.kind, &value) {
            for attr in attrs {
                if let Some(new) = rewrite(attr, value) {
                    *get_mut(value, attr.name) = new;
                }
                visit(&attr.node, get_mut(value, attr.name), rewrite);
            }
        } else if !matches!(node.kind, Kind::Leaf(_)) {
            let children = children_mut(value).into_iter().enumerate();
            children.for_each(|(at, item)| visit(node.child(at), item, rewrite));
        }
    }
    let mut value = value.clone();
    visit(node, &mut value, rewrite);
    value
}

pub fn with_defaults(node: &Node, config: &Value, region: &Value) -> Value {
    rewritten(node, config, &|attr, object| match &attr.source {
        _ if !get(object, attr.name).is_null() => None,
        Source::Default(default) => Some(default.clone()),
        Source::DefaultFrom => Some(region.clone()),
        Source::DefaultWith => Some(get(object, "a").clone()),
        _ => None,
    })
}

pub fn with_hooks(node: &Node, desired: &Value, region: &Value) -> Value {
    rewritten(node, desired, &|attr, object| match attr.hook {
        _ if !get(object, attr.name).is_null() => None,
        Some(Hook::CopyA) => Some(get(object, "a").clone()),
        Some(Hook::Region) => Some(region.clone()),
        _ => None,
    })
}

/// Takes out the computed values that `ignore_changes` has copied in.
pub fn without_computed(node: &Node, config: &Value) -> Value {
    rewritten(node, config, &|attr, _| (attr.source == Source::Computed).then_some(Value::Null))
}

/// Whether an author can take this as input: each enum has one variant, no key repeats, and
/// nothing that is required is missing.
pub fn is_input(node: &Node, value: &Value) -> bool {
    match &node.kind {
        _ if value.is_null() || value.is_unknown() => true,
        Kind::Leaf(_) => true,
        Kind::Object(attrs) => {
            let set = attrs.iter().filter(|attr| !get(value, attr.name).is_null());
            let fits = |attr: &Attr| {
                let field = get(value, attr.name);
                let reads_as_zero = attr.is(Words::UNRETURNED)
                    && match attr.node.kind {
                        Kind::Leaf(leaf) => !matches!(
                            leaf,
                            Leaf::Octal | Leaf::Json | Leaf::Duration | Leaf::Dynamic
                        ),
                        Kind::List(_) | Kind::Set(_) | Kind::Map(_) => true,
                        _ => false,
                    };
                let is_required = attr.source == Source::User && !reads_as_zero;
                let is_missing = match &attr.node.kind {
                    Kind::One(block) => !block.nullable && is_empty(field),
                    _ => !attr.node.nullable && field.is_null(),
                };
                !(is_required && is_missing)
                    && (attr.source == Source::Computed || is_input(&attr.node, field))
            };
            (!node.is_enum || set.count() == 1) && attrs.iter().all(fits)
        }
        _ => {
            let all = items(value);
            let repeats =
                |at: usize| all[..at].iter().any(|old| same_key(node.child(0), old, &all[at]));
            !(node.is_keyed() && (0..all.len()).any(repeats))
                && children(value).enumerate().all(|(at, item)| is_input(node.child(at), item))
        }
    }
}

/// Whether two elements anywhere have one key, or mean the same in a set.
pub fn has_twins(node: &Node, value: &Value) -> bool {
    match &node.kind {
        Kind::Leaf(_) => false,
        Kind::Object(attrs) => attrs.iter().any(|a| has_twins(&a.node, get(value, a.name))),
        kind => {
            let are_twins = |a: &Value, b: &Value| match kind {
                _ if node.is_keyed() => {
                    !a.is_unknown() && !b.is_unknown() && same_key(node.child(0), a, b)
                }
                Kind::Set(element) => same(element, a, b, Ignore::Nothing),
                _ => false,
            };
            let all = items(value);
            (0..all.len()).any(|at| all[..at].iter().any(|earlier| are_twins(earlier, &all[at])))
                || children(value).enumerate().any(|(at, item)| has_twins(node.child(at), item))
        }
    }
}

/// Whether a change calls for a replacement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    No,
    /// It hangs on an unknown value, or on which element of a list without a key is which.
    Maybe,
    Yes,
}

fn strongest(causes: impl Iterator<Item = Cause>) -> Cause {
    causes.max().unwrap_or(Cause::No)
}

/// What comes or goes is compared with null.
pub fn cause(node: &Node, desired: &Value, prior: &Value) -> Cause {
    if !node.any(&|attr| attr.is(Words::REPLACE) || attr.replace_if) {
        return Cause::No;
    }
    if desired.is_unknown() {
        return Cause::Maybe;
    }
    let (new, old) = (items(desired), items(prior));
    let at_index = |i: usize, j: usize| {
        cause(node.child(i), new.get(i).unwrap_or(&NULL), old.get(j).unwrap_or(&NULL))
    };
    let in_place = || strongest((0..new.len().max(old.len())).map(|at| at_index(at, at)));
    match &node.kind {
        Kind::Object(attrs) => strongest(attrs.iter().map(|a| field_cause(a, desired, prior))),
        Kind::Map(element) => strongest(
            (keys(desired).chain(keys(prior)))
                .map(|k| cause(element, get(desired, k), get(prior, k))),
        ),
        Kind::List(element) | Kind::Set(element) if node.is_keyed() => {
            if new.iter().any(|new| !new.is_null() && !same_key(element, new, new)) {
                return Cause::Maybe;
            }
            let kept_or_added = new.iter().map(|new| {
                let old = old.iter().find(|old| same_key(element, new, old));
                cause(element, new, old.unwrap_or(&NULL))
            });
            let removed =
                old.iter().filter(|old| !new.iter().any(|new| same_key(element, new, old)));
            strongest(kept_or_added.chain(removed.map(|old| cause(element, &NULL, old))))
        }
        // Elements may merge at apply, so it cannot count how many have the same `replace` fields.
        Kind::Set(_) => {
            let added =
                (0..new.len()).filter_map(|i| (0..=old.len()).map(|j| at_index(i, j)).min());
            let gone = (0..old.len()).filter_map(|j| (0..=new.len()).map(|i| at_index(i, j)).min());
            strongest(added.chain(gone))
        }
        Kind::List(element) => {
            // An element that omits a field could be any of several.
            let is_reordered = new.len() == old.len()
                && !element.any(&|attr| attr.source == Source::OptionalComputed)
                && can_match(new.len(), &|i, j| same(element, &new[i], &old[j], Ignore::Omitted));
            if is_reordered || in_place() == Cause::No {
                return Cause::No;
            }
            // Each element pairs with one on the other side, or with one of the nulls after them.
            let count = new.len() + old.len();
            let table: Vec<_> =
                (0..count * count).map(|n| at_index(n / count, n % count)).collect();
            let may_pair = can_match(count, &|i, j| table[i * count + j] != Cause::Yes);
            if may_pair { Cause::Maybe } else { Cause::Yes }
        }
        _ => in_place(),
    }
}

fn field_cause(attr: &Attr, desired: &Value, prior: &Value) -> Cause {
    let (new, old) = (get(desired, attr.name), get(prior, attr.name));
    let is_conditional = attr.replace_if && !desired.is_null() && !prior.is_null();
    if attr.is_computed() && new.is_null() {
        Cause::No
    } else if !attr.is(Words::REPLACE) && !is_conditional {
        cause(&attr.node, new, old)
    } else if same_field(attr, desired, prior, Ignore::Omitted) {
        Cause::No
    } else if new.has_unknown() {
        Cause::Maybe
    } else if !is_conditional || shrinks(old, new) {
        Cause::Yes
    } else {
        Cause::No
    }
}

/// Whether the author has to write `update`. Without it, any change replaces the object.
pub fn needs_update(node: &Node) -> bool {
    node.attrs().iter().any(|attr| {
        let inner = attr.node.element().unwrap_or(&attr.node);
        let is_inert = matches!(attr.source, Source::Computed | Source::WriteOnly)
            || attr.is(Words::TIMEOUTS | Words::CREATE_ONLY);
        let is_open = matches!(attr.node.kind, Kind::List(_))
            || inner.attrs().is_empty()
            || !inner.any(&|attr| attr.is(Words::REPLACE))
            || needs_update(inner);
        !is_inert && !attr.is(Words::REPLACE) && is_open
    })
}

/// Whether each of `0..count` can have a partner of its own in `0..count`. Tries every way.
pub fn can_match(count: usize, fits: &dyn Fn(usize, usize) -> bool) -> bool {
    fn from(next: usize, taken: u64, count: usize, fits: &dyn Fn(usize, usize) -> bool) -> bool {
        next == count
            || (0..count).any(|other| {
                taken & 1 << other == 0
                    && fits(next, other)
                    && from(next + 1, taken | 1 << other, count, fits)
            })
    }
    from(0, 0, count, fits)
}
