//! What Terraform would send with an update: a prior state, and the state that it proposes.

use provider_sdk::value::Value;
use provider_sdk_testing::json::Nesting;

use super::outline::{FieldId, Outline, ROOT, elements};
use super::samples;

/// What stands in a prior state for the values that an apply would have computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filling {
    Samples,
    /// For a provider whose plan code parses such values, and refuses the samples.
    OnlyId,
}

/// The state that applying the plan of a create might leave.
pub fn applied(outline: &Outline, planned: &Value, filling: Filling) -> Value {
    fill(outline, ROOT, planned, filling)
}

fn fill(outline: &Outline, id: FieldId, planned: &Value, filling: Filling) -> Value {
    let field = &outline[id];
    match elements(planned).first() {
        _ if !planned.has_unknown() => planned.clone(),
        Some(element) if field.nesting.is_some() => {
            let inner = |child| fill(outline, child, attribute(outline, element, child), filling);
            field.holding(elements(planned).len(), outline.object(id, inner))
        }
        _ if field.is_block => field.holding(0, Value::Null),
        _ if filling == Filling::OnlyId && field.path != ["id"] => Value::Null,
        _ => samples::computed(field.name(), &field.ty),
    }
}

/// The configuration, with each computed value that it omits taken from the prior state.
pub fn proposed(outline: &Outline, prior: &Value, config: &Value) -> Value {
    propose(outline, ROOT, prior, config)
}

fn propose(outline: &Outline, id: FieldId, prior: &Value, config: &Value) -> Value {
    let field = &outline[id];
    if field.computed && config.is_null() {
        return prior.clone();
    }
    let (before, after) = (elements(prior), elements(config));
    let (Some(nesting), Some(old), Some(new)) = (field.nesting, before.first(), after.first())
    else {
        return config.clone();
    };
    let merged = outline.object(id, |child| {
        propose(outline, child, attribute(outline, old, child), attribute(outline, new, child))
    });
    // An element of a set is its prior self only if nothing that the user wrote differs.
    if nesting == Nesting::Set && merged != **old {
        return config.clone();
    }
    let mut proposed = field.holding(after.len(), merged);
    if let Value::List(items) = &mut proposed {
        items.iter_mut().skip(before.len()).for_each(|added| *added = (*new).clone());
    }
    proposed
}

fn attribute<'a>(outline: &Outline, object: &'a Value, id: FieldId) -> &'a Value {
    static NULL: Value = Value::Null;
    object.as_map().and_then(|entries| entries.get(outline[id].name())).unwrap_or(&NULL)
}
