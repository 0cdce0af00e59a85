//! What a validator is.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use std::borrow::Borrow;
use std::marker::PhantomData;

use crate::model::{Config, Model};
use crate::schema::tables::Visit;
use crate::value::{Diagnostics, Error, Value};

/// A rule for values of type `T`.
///
/// A plain function is one already. Implement this trait for a rule that has parameters or that
/// should appear in descriptions, and leave `Via` at its default.
///
#[doc = include_str!("../../doc/validator.md")]
#[doc(alias("ValidateFunc", "ConfigValidator"))]
#[diagnostic::on_unimplemented(
    message = "this validator cannot check a `{T}`",
    label = "not a validator of `{T}`",
    note = "use a validator that fits the type, or a function from a reference to it to `Result<()>`; `each(...)` checks the elements of a collection"
)]
pub trait Validator<T, Via = ()> {
    /// What is wrong with `value`. A diagnostic's path is relative to the value.
    fn validate(&self, value: &T) -> Diagnostics;

    /// What a value must do, to follow the word "must", as in "be even".
    fn describe(&self) -> Option<String> {
        None
    }

    /// What is wrong with the rule itself, such as a pattern that does not parse.
    /// [`Server::check`](crate::Server::check) reports it.
    fn faults(&self) -> Vec<String> {
        Vec::new()
    }
}

/// What a function may return to be a validator.
pub trait Verdict {
    fn into_diagnostics(self) -> Diagnostics;
}

impl Verdict for Diagnostics {
    fn into_diagnostics(self) -> Diagnostics {
        self
    }
}

impl<E: Into<Error>> Verdict for Result<(), E> {
    fn into_diagnostics(self) -> Diagnostics {
        self.err().map(|error| error.into().into()).unwrap_or_default()
    }
}

pub struct ViaFunction<U: ?Sized>(PhantomData<U>);

#[diagnostic::do_not_recommend]
impl<T: Borrow<U>, U: ?Sized, V: Verdict, F: Fn(&U) -> V> Validator<T, ViaFunction<U>> for F {
    fn validate(&self, value: &T) -> Diagnostics {
        self(value.borrow()).into_diagnostics()
    }
}

/// An error that repeats the rule, unless it `holds`.
pub(super) fn require<T, Via>(holds: bool, validator: &impl Validator<T, Via>) -> Diagnostics {
    if holds {
        return Diagnostics::new();
    }
    Error::new(format!("must {}", validator.describe().unwrap_or_default())).into()
}

pub fn visit_value<T: Model, Via>(visit: Visit<'_>, validator: impl Validator<T::Input, Via>) {
    match visit {
        Visit::Describe(rule) => *rule = validator.describe(),
        Visit::Inspect(faults) => faults.extend(validator.faults()),
        // A value that does not fit its type has been reported already.
        Visit::Run(value, found) => {
            found.extend(T::input_from_value(value).iter().flat_map(|v| validator.validate(v)));
        }
    }
}

pub fn visit_config<M, Via>(visit: Visit<'_>, validator: impl Validator<Config<M>, Via>) {
    match visit {
        Visit::Describe(rule) => *rule = validator.describe(),
        Visit::Inspect(faults) => faults.extend(validator.faults()),
        Visit::Run(value, found) => found.extend(validator.validate(&Config::new(value.clone()))),
    }
}

/// Runs a `replace_if` function. A prior value that no longer fits the type is replaced.
pub fn replace_if<T>(
    prior: &Value,
    desired: &Value,
    read: fn(&Value) -> Result<T, Error>,
    decide: impl FnOnce(&T, &T) -> bool,
) -> bool {
    match (read(prior), read(desired)) {
        (Ok(prior), Ok(desired)) => decide(&prior, &desired),
        _ => true,
    }
}
