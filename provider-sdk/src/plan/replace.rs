//! Finds the changes that replace an object.

use std::collections::HashMap;

use super::compare::{Fingerprint, Scope, equivalent_field, has_unknown_key, is_undecided};
use super::draft::Draft;
use super::hooked;
use super::pairing::{Pairing, SEARCH_BUDGET};
use super::propose::{DraftObject, Proposal, child};
use crate::schema::tables::Words;
use crate::schema::{Contents, Field, Kind, Schema, Shape};
use crate::value::{NULL, Path, Step, Value};

/// The paths of the changes that replace the object. An unknown value counts as a change, since
/// an update cannot become a replacement at apply.
pub(super) fn causes(proposal: &Proposal<'_>, draft: &Draft, has_client: bool) -> Vec<Path> {
    let &Proposal { schema, prior, .. } = proposal;
    let desired = &*proposal.comparable;
    let mut paths = in_object(schema, desired, prior);
    if schema.has(Contents::REPLACE_IF) {
        paths.extend(proposal.objects.iter().flat_map(|object| conditional(object, desired)));
        paths.extend_from_slice(&proposal.hidden_conditions);
    }
    if !draft.hooked.is_empty() {
        paths.extend(hooked::causes(proposal, draft, has_client));
    }
    if paths.is_empty() && !schema.changes_in_place {
        // Such a resource has no `update`, so even a block that merely appears replaces it.
        let changed = schema.fields.iter().filter(|field| has_changed(field, desired, prior));
        paths.extend(changed.map(|field| Path::from(field.name)));
    }
    paths
}

fn has_changed(field: &Field, desired: &Value, prior: &Value) -> bool {
    !equivalent_field(field, desired.attr(field.name), prior.attr(field.name), Scope::Configured)
}

/// The `replace_if` fields of one object. `root` is the whole configuration to compare.
fn conditional(object: &DraftObject<'_>, root: &Value) -> impl Iterator<Item = Path> {
    let replaces = |field: &&Field| {
        let Some(replace_if) = field.extras.replace_if else { return false };
        if object.prior.is_null() {
            return object.may_have_prior;
        }
        let desired = object.desired.attr(field.name);
        root.get(&object.path).is_ok_and(|wanted| has_changed(field, wanted, object.prior))
            && (desired.has_unknown() || replace_if(object.prior.attr(field.name), desired))
    };
    object
        .schema
        .fields
        .iter()
        .filter(replaces)
        .map(|field| object.path.clone().attribute(field.name))
}

/// A null object counts as one whose fields are all null.
fn in_object(schema: &Schema, desired: &Value, prior: &Value) -> Vec<Path> {
    let mut paths = Vec::new();
    for field in schema.fields {
        let wanted = desired.attr(field.name);
        if field.is_computed() && wanted.is_null() {
            continue;
        }
        if !field.is(Words::REPLACE) {
            let inner = in_value(field.shape, wanted, prior.attr(field.name));
            paths.extend(inner.iter().map(|path| Path::from(field.name).join(path)));
        } else if has_changed(field, desired, prior) {
            paths.push(field.name.into());
        }
    }
    paths
}

fn in_value(shape: &Shape, desired: &Value, prior: &Value) -> Vec<Path> {
    let whole = |replaces: bool| if replaces { vec![Path::root()] } else { Vec::new() };
    match shape.kind {
        _ if !shape.has(Contents::REPLACE) => Vec::new(),
        _ if desired.is_unknown() => whole(true),
        Kind::Object(schema) => in_object(schema, desired, prior),
        Kind::Set(element) if !element.has_key() => whole(in_set(shape, element, desired, prior)),
        Kind::List(element) | Kind::Set(element) if element.has_key() && !shape.single => {
            in_pairs(shape, element, desired, prior)
        }
        Kind::List(element) => {
            let paths = in_place(shape, desired, prior);
            let is_reordered = !paths.is_empty()
                && !is_undecided(shape, desired)
                && in_pairs(shape, element, desired, prior).is_empty();
            if is_reordered { Vec::new() } else { paths }
        }
        _ => in_place(shape, desired, prior),
    }
}

/// Compares what stands at each index or key.
fn in_place(shape: &Shape, desired: &Value, prior: &Value) -> Vec<Path> {
    let mut paths = Vec::new();
    for (position, (element, item)) in shape.zip(desired).enumerate() {
        let step = desired.step(position);
        let inner = in_value(element, item, child(prior, &step));
        paths.extend(inner.iter().map(|path| Path::from(step.clone()).join(path)));
    }
    let mut before = shape.zip(prior).enumerate();
    if before.any(|(position, (element, item))| {
        child(desired, &prior.step(position)).is_null() && replaces(element, &NULL, item)
    }) {
        paths.push(Path::root());
    }
    paths
}

/// Compares each element with its prior self.
fn in_pairs(shape: &Shape, element: &Shape, desired: &Value, prior: &Value) -> Vec<Path> {
    let pairing = Pairing::with_prior(shape, desired, prior);
    let mut paths = Vec::new();
    for (position, item) in desired.items().iter().enumerate() {
        let partner = pairing.partner(position);
        let inner = in_value(element, item, partner.map_or(&NULL, |at| &prior.items()[at]));
        match desired.step(position) {
            step @ Step::Index(_) if partner == Some(position) => {
                paths.extend(inner.iter().map(|path| Path::from(step.clone()).join(path)));
            }
            _ if inner.is_empty() => {}
            _ => return vec![Path::root()],
        }
    }
    let added = pairing.unpaired_templates().map(|at| &desired.items()[at]);
    let removed: Vec<_> = pairing.unpaired_candidates().map(|at| &prior.items()[at]).collect();
    if removed.iter().any(|item| replaces(element, &NULL, item))
        || may_replace_once_paired(element, added, &removed)
    {
        return vec![Path::root()];
    }
    paths
}

/// An element whose key is unknown may prove to be any of the `removed`. It can then clear a
/// `replace` value inside an optional, computed field, which a removal leaves out of account.
/// Pairs past the budget count as harmless: a failed apply is safer than a needless replacement.
fn may_replace_once_paired<'a>(
    element: &Shape,
    added: impl Iterator<Item = &'a Value>,
    removed: &[&Value],
) -> bool {
    let undecided = added.filter(|item| has_unknown_key(element, item));
    let pairs = undecided.flat_map(|item| removed.iter().map(move |other| (item, other)));
    element.has(Contents::OPTIONAL_COMPUTED)
        && pairs.take(SEARCH_BUDGET).any(|(item, other)| replaces(element, item, other))
}

pub(super) fn replaces(shape: &Shape, desired: &Value, prior: &Value) -> bool {
    !in_value(shape, desired, prior).is_empty()
}

/// Without a key, an edited element looks like one removed and one added. That replaces nothing if
/// some element on the other side has the same `replace` fields: with `replace` on `disk` only,
/// `{ disk = "a", size = 1 }` may become `{ disk = "a", size = 2 }`.
fn in_set(shape: &Shape, element: &Shape, desired: &Value, prior: &Value) -> bool {
    let pairing = Pairing::with_prior(shape, desired, prior);
    let (desired, prior) = (desired.items(), prior.items());
    let added = pairing.unpaired_templates().map(|at| &desired[at]);
    let removed = pairing.unpaired_candidates().map(|at| &prior[at]);
    any_unmatched(element, added, prior, |item, other| replaces(element, item, other))
        || any_unmatched(element, removed, desired, |item, other| replaces(element, other, item))
}

fn any_unmatched<'a>(
    element: &Shape,
    items: impl Iterator<Item = &'a Value>,
    others: &[Value],
    differ: impl Fn(&Value, &Value) -> bool,
) -> bool {
    let mut unmatched: Vec<&Value> = items.filter(|item| differ(item, &NULL)).collect();
    for loose in [false, true] {
        if unmatched.is_empty() {
            return false;
        }
        let fingerprint = Fingerprint { scope: Scope::Replace, loose, set_fields: 0 };
        let mut buckets: HashMap<u64, Vec<&Value>> = HashMap::new();
        for other in others {
            buckets.entry(fingerprint.of(element, other)).or_default().push(other);
        }
        let is_unmatched = |item: &&Value| {
            let bucket = buckets.get(&fingerprint.of(element, item));
            bucket.is_none_or(|bucket| bucket.iter().all(|other| differ(item, other)))
        };
        if loose {
            return unmatched.iter().any(is_unmatched);
        }
        unmatched.retain(is_unmatched);
    }
    false
}
