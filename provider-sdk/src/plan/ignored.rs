//! What `ignore_changes` does to a configuration. Terraform validates what the user wrote, and
//! only then copies the ignored values in from the prior state.

use super::compare::{Scope, equivalent, is_absent};
use super::kept::can_be_read_from_null;
use super::pairing::duplicates;
use super::propose::child;
use crate::schema::tables::{Group, Words};
use crate::schema::{Contents, Field, Kind, Schema, Shape};
use crate::value::{Error, Path, Result, Value};

/// Takes out the computed values that came along with an ignored one. They are not the user's.
pub(crate) fn clear_computed(schema: &Schema, config: &mut Value) {
    for field in schema.fields {
        if field.is_computed_only() || field.shape.has(Contents::COMPUTED) {
            match config.attr_mut(field.name) {
                Some(value) if field.is_computed_only() => *value = Value::Null,
                Some(value) => clear_inside(field.shape, value),
                None => {}
            }
        }
    }
}

fn clear_inside(shape: &Shape, value: &mut Value) {
    match shape.kind {
        Kind::Object(schema) => clear_computed(schema, value),
        _ => (shape.element_shapes().zip(value.children_mut()))
            .for_each(|(shape, item)| clear_inside(shape, item)),
    }
}

/// Refuses a mix of configured and ignored values that `update` could not take as its input.
///
/// With `ignore_changes = [source.git]`, a switch from `git` to `url` leaves both set. Validators
/// do not run again, since an ignored value is the API's and need not please them.
pub(super) fn check_mix(schema: &Schema, desired: &Value, prior: &Value) -> Result<()> {
    if desired.as_map().is_none() {
        return Ok(());
    }
    let mut broken_rule = None;
    schema.for_each_parts(&mut |parts| {
        let mut groups = parts.groups.iter();
        if let Some((group, names)) = groups.find(|rule| breaks(schema, rule, desired, prior)) {
            broken_rule = Some(group.rule(names));
        }
    });
    if let Some(rule) = broken_rule {
        return Err(refusal(&format!("breaks this rule: {rule}")));
    }
    schema.fields.iter().try_for_each(|field| {
        check_field(field, desired.attr(field.name), prior).map_err(|error| error.at(field.name))
    })
}

fn check_field(field: &Field, desired: &Value, prior_object: &Value) -> Result<()> {
    let is_required = if field.shape.single { field.min_blocks() > 0 } else { field.is_required() };
    // State never has a write-only value, and need not have one that the API does not return.
    let may_be_unreturned = field.is(Words::UNRETURNED) && can_be_read_from_null(field);
    let is_stored = !field.shape.write_only && !may_be_unreturned;
    if is_required && is_stored && is_absent(field, desired) {
        return Err(refusal(
            "lacks this value, which state does not have yet. Plan with a refresh.",
        ));
    }
    if !field.shape.has(Contents::OBJECT) || field.shape.write_only {
        return Ok(());
    }
    check_value(field.shape, desired, prior_object.attr(field.name))
}

fn check_value(shape: &Shape, desired: &Value, prior: &Value) -> Result<()> {
    match shape.kind {
        Kind::Object(schema) => return check_mix(schema, desired, prior),
        Kind::List(element) if element.has_key() && repeats_key(element, desired, prior) => {
            return Err(refusal("has two elements with the same key here."));
        }
        // No ignored path can enter a set, so it is no mix, unless state lacks a part of it.
        _ => {}
    }
    shape.zip(desired).enumerate().try_for_each(|(position, (element, item))| {
        let step = desired.step(position);
        let prior = if matches!(shape.kind, Kind::Set(_)) { item } else { child(prior, &step) };
        check_value(element, item, prior).map_err(|error| error.at(Path::from(step)))
    })
}

/// Whether a choice among fields is broken, and not just as the prior state has it.
fn breaks(schema: &Schema, rule: &(Group, &[&str]), desired: &Value, prior: &Value) -> bool {
    let (group, names) = *rule;
    let members = || names.iter().filter_map(|name| schema.field(name));
    let is_set = |field: &Field, object: &Value| !is_absent(field, object.attr(field.name));
    let is_plain = |field: &Field| {
        !field.is_computed() && field.extras.default.is_none() && !field.shape.write_only
    };
    let surely_set = members().filter(|f| is_set(f, desired) && !desired.attr(f.name).is_unknown());
    let has_too_many =
        matches!(group, Group::ExactlyOne | Group::AtMostOne) && surely_set.count() > 1;
    let has_none = group == Group::ExactlyOne && members().all(|f| desired.attr(f.name).is_null());
    (has_too_many || has_none)
        && members().all(is_plain)
        && members().any(|field| is_set(field, desired) != is_set(field, prior))
}

fn repeats_key(element: &Shape, desired: &Value, prior: &Value) -> bool {
    let has_repeats = |list: &Value| {
        let repeats = duplicates(element, list.items(), Scope::Key);
        repeats.into_iter().any(|at| !list.items()[at].is_null())
    };
    let mut pairs = desired.items().iter().zip(prior.items());
    let is_unmoved = desired.items().len() <= prior.items().len()
        && pairs.all(|(item, before)| equivalent(element, item, before, Scope::Key));
    !is_unmoved && has_repeats(desired) && !has_repeats(prior)
}

fn refusal(problem: &str) -> Error {
    Error::new(format!(
        "With the prior values that `ignore_changes` keeps, the configuration {problem} Ignore all \
         of this value or none of it."
    ))
}
