//! Checks an author's answers against Terraform's rules, to name the field and the fix before
//! Terraform reports a bug in the provider.

use super::compare::{is_empty, same_keys};
use super::pairing::Pairing;
use super::propose::child;
use crate::schema::tables::Words;
use crate::schema::{Field, Kind, Schema, Shape};
use crate::value::{Error, Path, Result, Value};

/// Checks that hooks changed only what the user left to the server.
pub(super) fn check_hooks(
    schema: &Schema,
    desired: &Value,
    prior: &Value,
    planned: &Value,
) -> Result<()> {
    let rules = PlanRules { is_draft: true };
    rules.object(schema, desired, prior, planned).map_err(|path| {
        let message = "A plan hook changed this value, but a hook may only set what the user left \
            to the server. Mark the field `computed` or `optional, computed`, and set it only \
            while its configuration is null; for a default, use `default_with`.";
        Error::new(message).at(path)
    })
}

/// Whether Terraform accepts the prior state as the plan for `config`.
pub(super) fn may_keep_prior(schema: &Schema, config: &Value, prior: &Value) -> bool {
    schema.timeouts().is_none_or(|field| config.attr(field.name) == prior.attr(field.name))
        && PlanRules { is_draft: false }.object(schema, config, prior, prior).is_ok()
}

#[derive(Clone, Copy)]
struct PlanRules {
    /// A draft is held to the configuration with its defaults, and has its sets in that order.
    is_draft: bool,
}

impl PlanRules {
    fn object(
        self,
        schema: &Schema,
        config: &Value,
        prior: &Value,
        planned: &Value,
    ) -> Result<(), Path> {
        if planned.as_map().is_none() || config.as_map().is_none() {
            return if planned == config { Ok(()) } else { Err(Path::root()) };
        }
        schema.fields.iter().try_for_each(|field| {
            let [config, prior, planned] = [config, prior, planned].map(|v| v.attr(field.name));
            self.field(field, config, prior, planned).map_err(|p| Path::from(field.name).join(&p))
        })
    }

    fn field(
        self,
        field: &Field,
        config: &Value,
        prior: &Value,
        planned: &Value,
    ) -> Result<(), Path> {
        let is_free = field.is_computed() || !self.is_draft && field.extras.default.is_some();
        let keeps_prior = !field.is_block() && !config.is_null() && !prior.is_null();
        if field.shape.write_only {
            return if planned.is_null() { Ok(()) } else { Err(Path::root()) };
        }
        if planned == config || is_free && config.is_null() || keeps_prior && planned == prior {
            return Ok(());
        }
        let Some(schema) = field.nested() else { return Err(Path::root()) };
        match (config, planned) {
            (Value::Object(_), _) => self.object(schema, config, prior, planned),
            (Value::Set(_), Value::Set(_)) if !self.is_draft => Ok(()),
            _ if same_outline(config, planned) => {
                let mut pairs = config.children().zip(planned.children()).enumerate();
                pairs.try_for_each(|(position, (wanted, planned))| {
                    let step = config.step(position);
                    (self.object(schema, wanted, child(prior, &step), planned))
                        .map_err(|path| Path::from(step).join(&path))
                })
            }
            _ => Err(Path::root()),
        }
    }
}

/// Whether two collections have the same length, or the same keys.
fn same_outline(a: &Value, b: &Value) -> bool {
    same_keys(a, b) || a.as_slice().zip(b.as_slice()).is_some_and(|(a, b)| a.len() == b.len())
}

/// The most differences that one answer reports.
const MOST_ERRORS: usize = 10;

/// The largest set whose elements are each compared with all others before it is refused.
const LARGEST_SEARCH: usize = 1_000;

/// An error for each place where `actual` breaks the promise that `planned` made.
pub(crate) fn check_result(schema: &Schema, planned: &Value, actual: &Value) -> Vec<Error> {
    let mut errors = in_object(schema, planned, actual);
    errors.truncate(MOST_ERRORS);
    errors
}

fn in_object(schema: &Schema, planned: &Value, actual: &Value) -> Vec<Error> {
    let errors = schema.fields.iter().flat_map(|field| {
        let errors =
            in_value(field, field.shape, planned.attr(field.name), actual.attr(field.name));
        errors.into_iter().map(|error| error.at(field.name))
    });
    errors.collect()
}

fn in_value(field: &Field, shape: &Shape, planned: &Value, actual: &Value) -> Vec<Error> {
    let differs = || vec![Error::new(advice(field, planned, actual))];
    if let Value::Unknown(unknown) = planned.concrete() {
        let is_broken = unknown.will_be_null() == Some(false) && actual.is_null();
        return if is_broken { differs() } else { Vec::new() };
    }
    if planned == actual || planned.is_null() && actual.is_null() {
        return Vec::new();
    }
    let below = |shape, position, planned, actual_item| {
        let errors = in_value(field, shape, planned, actual_item).into_iter();
        errors.map(move |error| error.at(Path::from(actual.step(position))))
    };
    match shape.kind {
        _ if planned.is_null() || actual.is_null() => differs(),
        Kind::Dynamic if planned.has_unknown() => Vec::new(),
        Kind::Object(schema) if !field.is_computed_only() => in_object(schema, planned, actual),
        Kind::Object(_) if planned.has_unknown() => Vec::new(),
        Kind::Set(element) => {
            let (planned, actual) = (planned.items(), actual.items());
            let pairing = Pairing::with_result(element, planned, actual);
            let mut spare = pairing.unpaired_candidates();
            let mut errors = if planned.len() == actual.len() { Vec::new() } else { differs() };
            for (position, item) in planned.iter().enumerate() {
                if let Some(at) = pairing.partner(position).or_else(|| spare.next()) {
                    errors.extend(below(element, at, item, &actual[at]));
                }
            }
            // The pairs above only serve to name a field. Terraform's own rule is laxer.
            let fits = |planned, actual| in_value(field, element, planned, actual).is_empty();
            let is_valid = errors.is_empty()
                || actual.len() <= planned.len()
                    && planned.len() <= LARGEST_SEARCH
                    && planned.iter().all(|p| actual.iter().any(|a| fits(p, a)))
                    && actual.iter().all(|a| planned.iter().any(|p| fits(p, a)));
            if is_valid { Vec::new() } else { errors }
        }
        Kind::List(_) if is_reordered(planned, actual) => differs(),
        Kind::List(_) | Kind::Map(_) | Kind::Tuple(_) if same_outline(planned, actual) => {
            let pairs = shape.zip(planned).zip(actual.children()).enumerate();
            pairs
                .flat_map(|(at, ((shape, planned), item))| below(shape, at, planned, item))
                .collect()
        }
        _ => differs(),
    }
}

fn is_reordered(planned: &Value, actual: &Value) -> bool {
    let as_set = |list: &Value| Value::Set(list.items().to_vec());
    matches!(planned, Value::List(_))
        && same_outline(planned, actual)
        && as_set(planned) == as_set(actual)
}

/// Never quotes a value: Terraform does not say which ones the user marked sensitive.
fn advice(field: &Field, planned: &Value, actual: &Value) -> String {
    let fix = if planned.is_unknown() {
        "is null, though its type says that it never is. Make the field an `Option`"
    } else if !field.extras.depends_on.is_empty() {
        "changed, though nothing in its `depends_on` did. Add what changed it to `depends_on`"
    } else if field.is_computed_only() && field.is(Words::IDENTITY) && field.is(Words::STABLE) {
        "changed, though it is part of the identity. If it may, add `mutable_identity` to the struct"
    } else if field.is(Words::STABLE) {
        "differs from the plan, which kept its prior value or took the user's. If an update may change it, remove `stable`"
    } else if field.is_computed_only() {
        "differs from what a plan hook set. Have the hook leave it unknown"
    } else if planned.is_null() && is_empty(actual) || is_empty(planned) && actual.is_null() {
        "mixes up null and empty. If they mean the same, drop the `Option` and mark the field `optional`"
    } else if planned.is_null() {
        "has a value, though the user set none. If the server picks one, mark the field `optional, computed`, or give it a `default`"
    } else if actual.is_null() {
        "is null, though the plan has a value. If the API does not return it, copy it from the input, or make it `WriteOnly`"
    } else if is_reordered(planned, actual) {
        "has its elements in another order than planned. If their order has no meaning, make it a `Set`"
    } else if planned.as_slice().is_some() || planned.as_map().is_some() {
        "has other elements than planned. Return those of the input, and put any that the server adds in a `computed` field"
    } else {
        "differs from the plan. Return the input's value; if the API only respells it, use a `CustomType` whose `PartialEq` accepts both"
    };
    format!("In the provider's answer, `{}` {fix}. This is a bug in the provider.", field.name)
}
