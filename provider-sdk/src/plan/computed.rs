//! Makes unknown the computed values that a change may alter.

use super::compare::{Scope, equivalent_field};
use super::draft::{Draft, Hooked};
use super::propose::{DraftObject, unknown};
use super::unlearnt::lacks_value;
use crate::schema::tables::Words;
use crate::schema::{Contents, Field, Kind, Schema, Shape};
use crate::value::{NULL, Path, Value};

/// An object whose computed values are in question.
struct Holder<'a> {
    path: &'a Path,
    schema: &'a Schema,
    desired: &'a Value,
    prior: &'a Value,
    /// Whether it is itself computed, so that the server decides all of its fields.
    is_computed: bool,
}

pub(super) fn mark_unknown(object: &DraftObject<'_>, draft: &mut Draft) {
    // Those of a new object are unknown already, except beside a part that a hook has set.
    if object.prior.is_null() && draft.hooked.is_empty() {
        return;
    }
    let DraftObject { ref path, schema, desired, prior, .. } = *object;
    if let Some(planned) = draft.planned.get_mut(path) {
        Holder { path, schema, desired, prior, is_computed: false }.mark(planned, &draft.hooked);
    }
}

impl Holder<'_> {
    fn mark(&self, planned: &mut Value, hooked: &Hooked) {
        let is_free = |field: &&Field| self.is_servers(field) && !hooked.covers(self.path, field);
        let mut free: Vec<&Field> = self.schema.fields.iter().filter(is_free).collect();
        for field in &free {
            if let Some(kept) = planned.attr_mut(field.name) {
                mark_missing(field.shape, kept);
            }
        }
        // One value turning unknown may do the same to those that depend on it.
        while let Some(position) = free.iter().position(|field| self.may_change(field, planned)) {
            let field = free.swap_remove(position);
            if let Some(value) = planned.attr_mut(field.name) {
                self.mark_field(field, value, hooked);
            }
        }
    }

    /// An object stays known as far as its `stable` parts, and those that a hook has set.
    fn mark_field(&self, field: &Field, value: &mut Value, hooked: &Hooked) {
        let is_partly_set = hooked.is_inside(self.path, field);
        match field.shape.kind {
            Kind::Object(schema)
                if value.as_map().is_some() && (is_partly_set || has_stable(schema)) =>
            {
                let inner = Holder {
                    path: &self.path.clone().attribute(field.name),
                    schema,
                    desired: &NULL,
                    prior: self.prior.attr(field.name),
                    // If a hook set part of an omitted struct, the rest counts as the user's.
                    is_computed: self.is_computed || field.is_computed_only() || !is_partly_set,
                };
                inner.mark(value, hooked);
            }
            _ if is_partly_set => {}
            // The plan at apply may find nothing to do, and then keeps this null.
            _ if value.is_null() => *value = Value::UNKNOWN,
            _ if value.is_unknown() => {}
            _ => *value = unknown(field),
        }
    }

    fn is_servers(&self, field: &Field) -> bool {
        self.is_computed || (field.is_computed() && self.desired.attr(field.name).is_null())
    }

    fn may_change(&self, field: &Field, planned: &Value) -> bool {
        if self.prior.is_null() || is_missing(field, self.prior.attr(field.name)) {
            return true;
        }
        match field.extras.depends_on {
            [] if self.is_computed => !field.is(Words::STABLE | Words::UNRETURNED),
            [] => !field.is_stable(),
            names => (names.iter().filter_map(|name| self.schema.field(name)))
                .any(|sibling| self.has_changed(sibling, planned)),
        }
    }

    fn has_changed(&self, field: &Field, planned: &Value) -> bool {
        let desired = self.desired.attr(field.name);
        let prior = self.prior.attr(field.name);
        if self.is_servers(field) {
            !equivalent_field(field, planned.attr(field.name), prior, Scope::Whole)
        } else if field.shape.write_only {
            // Nobody can tell whether a write-only value changed. `ignore_changes` makes it null here.
            !desired.is_null() || !field.shape.nullable
        } else {
            !equivalent_field(field, desired, prior, Scope::Configured)
        }
    }
}

/// Whether an answer will have a value where state, which is older than the field, has none.
fn is_missing(field: &Field, stored: &Value) -> bool {
    lacks_value(field, stored) && !field.is(Words::UNRETURNED)
}

/// Makes the missing parts of a kept value unknown.
fn mark_missing(shape: &Shape, kept: &mut Value) {
    match shape.kind {
        _ if !shape.has(Contents::OBJECT) => {}
        Kind::Object(schema) => {
            for field in schema.fields {
                match kept.attr_mut(field.name) {
                    Some(value) if is_missing(field, value) => *value = Value::UNKNOWN,
                    Some(value) => mark_missing(field.shape, value),
                    None => {}
                }
            }
        }
        _ => {
            (shape.element_shapes().zip(kept.children_mut()))
                .for_each(|(shape, item)| mark_missing(shape, item));
            // Such elements could not be found again in the answer.
            if shape.is_in_any_order() && kept.has_unknown() {
                *kept = Value::UNKNOWN;
            }
        }
    }
}

/// Whether there is a `stable` field outside any collection. A computed collection may gain and
/// lose elements, so nothing in it can stay known.
fn has_stable(schema: &Schema) -> bool {
    schema.has(Contents::COMPUTED.union(Contents::UNRETURNED))
        && schema.fields.iter().any(|field| {
            field.is(Words::STABLE | Words::UNRETURNED)
                || matches!(field.shape.kind, Kind::Object(inner) if has_stable(inner))
        })
}
