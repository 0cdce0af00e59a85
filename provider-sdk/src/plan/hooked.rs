//! What a hook gives an omitted field replaces the object as if the user had written it.

use std::collections::HashMap;

use super::compare::{Scope, equivalent};
use super::draft::Draft;
use super::propose::{DraftObject, Proposal};
use super::replace::replaces;
use super::unlearnt::lacks_value;
use crate::schema::tables::Words;
use crate::schema::{Contents, Field, Kind, Shape};
use crate::value::{NULL, Path, Value};

/// The paths of the values that hooks have set, and that replace the object.
pub(super) fn causes(proposal: &Proposal<'_>, draft: &Draft, has_client: bool) -> Vec<Path> {
    let mut paths = Vec::new();
    let mut shared_priors = HashMap::new();
    for object in &proposal.objects {
        for field in object.schema.fields.iter().filter(|field| is_set(object, field, draft)) {
            let planned = draft.planned.get(&object.path).unwrap_or(&NULL).attr(field.name);
            // Without a client, a hook leaves unknown what it cannot look up, and mostly that has
            // not changed. If it has, Terraform refuses the apply, which is the smaller harm.
            if !has_client && planned.has_unknown() {
                continue;
            }
            let is_cause = if !object.prior.is_null() {
                is_change(object, field, planned, object.prior.attr(field.name))
            } else if object.may_have_prior {
                let shared = shared_priors.entry(std::ptr::from_ref(field));
                match *shared.or_insert_with(|| shared_prior(proposal, field)) {
                    Some(prior) => is_change(object, field, planned, prior),
                    None => object.is_in_replace || field.contents().has(Contents::MAY_REPLACE),
                }
            } else {
                false
            };
            paths.extend(is_cause.then(|| object.path.clone().attribute(field.name)));
        }
    }
    paths
}

fn is_set(object: &DraftObject<'_>, field: &Field, draft: &Draft) -> bool {
    field.is_optional_computed()
        && object.desired.attr(field.name).is_null()
        && (draft.hooked.covers(&object.path, field) || draft.hooked.is_inside(&object.path, field))
}

/// Whether going from `prior` to `planned` replaces the object.
fn is_change(object: &DraftObject<'_>, field: &Field, planned: &Value, prior: &Value) -> bool {
    if lacks_value(field, prior) || equivalent(field.shape, planned, prior, Scope::Configured) {
        return false;
    }
    object.is_in_replace
        || field.is(Words::REPLACE)
        || (field.extras.replace_if)
            .is_some_and(|replace_if| planned.has_unknown() || replace_if(prior, planned))
        || replaces(field.shape, planned, prior)
}

/// The value of `field` in the prior state, if that is the same in every element. It is then the
/// prior value of an element, whichever that element proves to be.
fn shared_prior<'a>(proposal: &Proposal<'a>, field: &Field) -> Option<&'a Value> {
    fn collect<'a>(shape: &Shape, value: &'a Value, wanted: &Field, found: &mut Vec<&'a Value>) {
        let Kind::Object(schema) = shape.kind else {
            return shape.zip(value).for_each(|(shape, item)| collect(shape, item, wanted, found));
        };
        for field in schema.fields.iter().filter(|_| !value.is_null()) {
            found.extend(std::ptr::eq(field, wanted).then(|| value.attr(field.name)));
            collect(field.shape, value.attr(field.name), wanted, found);
        }
    }
    let mut found = Vec::new();
    for outer in proposal.schema.fields {
        collect(outer.shape, proposal.prior.attr(outer.name), field, &mut found);
    }
    let first = *found.first()?;
    found.iter().all(|value| *value == first).then_some(first)
}
