//! Checks a plan against Terraform's rules, to name the field and the fix before Terraform reports
//! a bug in the provider.

use super::compare::same_outline;
use super::propose::child;
use crate::schema::{Field, Schema};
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
