//! Checks a plan against Terraform's rules, to name the field and the fix before Terraform reports
//! a bug in the provider.

use super::compare::same_outline;
use super::draft::Draft;
use super::propose::child;
use crate::schema::{Field, Schema};
use crate::value::{Error, Path, Result, Value};

/// One place in each of the values that the rules compare. They all have sets in the same order.
#[derive(Clone, Copy)]
struct Place<'a> {
    desired: &'a Value,
    prior: &'a Value,
    /// The draft before the hooks ran.
    proposed: &'a Value,
    planned: &'a Value,
}

/// Checks that hooks changed only what the user left to the server.
pub(super) fn check_hooks(
    schema: &Schema,
    desired: &Value,
    prior: &Value,
    draft: &Draft,
) -> Result<()> {
    let root = Place { desired, prior, proposed: &draft.hooked.proposed, planned: &draft.planned };
    check_object(schema, root).map_err(|path| {
        let message = "A plan hook changed this value, but a hook may only set what the user left \
            to the server. Mark the field `computed` or `optional, computed`, and set it only \
            while its configuration is null; for a default, use `default_with`.";
        Error::new(message).at(path)
    })
}

fn check_object(schema: &Schema, object: Place<'_>) -> Result<(), Path> {
    let Place { desired, prior, proposed, planned } = object;
    if planned.as_map().is_none() || desired.as_map().is_none() {
        return if planned == proposed { Ok(()) } else { Err(Path::root()) };
    }
    schema.fields.iter().try_for_each(|field| {
        let [desired, prior, proposed, planned] =
            [desired, prior, proposed, planned].map(|object| object.attr(field.name));
        check_field(field, Place { desired, prior, proposed, planned })
            .map_err(|path| Path::from(field.name).join(&path))
    })
}

fn check_field(field: &Field, place: Place<'_>) -> Result<(), Path> {
    let Place { desired, prior, proposed, planned } = place;
    let is_free = field.is_computed() && desired.is_null();
    let may_keep_prior = !field.is_block() && !desired.is_null() && !prior.is_null();
    if is_free || planned == proposed {
        return Ok(());
    }
    if field.shape.write_only {
        return Err(Path::root());
    }
    if planned == desired || (may_keep_prior && planned == prior) {
        return Ok(());
    }
    let Some(schema) = field.nested() else { return Err(Path::root()) };
    if matches!(desired, Value::Object(_)) {
        return check_object(schema, place);
    }
    if !same_outline(desired, planned) {
        return Err(Path::root());
    }
    let elements = desired.children().zip(proposed.children()).zip(planned.children());
    elements.enumerate().try_for_each(|(position, ((wanted, proposed), planned))| {
        let step = desired.step(position);
        let element = Place { desired: wanted, prior: child(prior, &step), proposed, planned };
        check_object(schema, element).map_err(|path| Path::from(step).join(&path))
    })
}
