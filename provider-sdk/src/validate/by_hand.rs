//! Validators on a schema that is built at run time.

use super::Validator;
use crate::model::{Config, Model, Untyped};
use crate::schema::tables::{Check, Visit};
use crate::schema::{Field, Schema};
use crate::value::{Diagnostics, Result, Value};

fn and_check<T: 'static, Via>(
    checks: &[Check],
    read: fn(&Value) -> Result<T>,
    validator: impl Validator<T, Via> + Sync + 'static,
) -> &'static [Check] {
    let visit = Box::leak(Box::new(move |visit: Visit<'_>| match visit {
        Visit::Describe(rule) => *rule = validator.describe(),
        Visit::Inspect(faults) => faults.extend(validator.faults()),
        Visit::Run(value, found) => {
            found.extend(read(value).map_or_else(Diagnostics::from, |v| validator.validate(&v)));
        }
    }));
    [checks, &[Check { descent: &[], visit }]].concat().leak()
}

impl Field {
    /// Adds a validator, which sees the value as a `T`. A value that is no `T` is refused.
    #[must_use]
    pub fn validate<T: Model, Via>(self, rule: impl Validator<T, Via> + Sync + 'static) -> Self {
        self.with_extras(|extras| extras.checks = and_check(extras.checks, T::from_value, rule))
    }
}

impl Schema {
    /// Adds a validator of the whole object.
    #[must_use]
    pub fn validate<Via>(
        mut self,
        rule: impl Validator<Config<Untyped>, Via> + Sync + 'static,
    ) -> Self {
        self.parts.checks = and_check(self.parts.checks, |v| Ok(Config::new(v.clone())), rule);
        self
    }
}
