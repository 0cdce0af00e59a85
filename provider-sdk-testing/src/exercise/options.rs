//! What the author says about an exercise.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use provider_sdk::value::Value;
use serde::Serialize;

use crate::failure::OrPanic;

/// The settings of an exercise.
///
/// A *path* is a resource's type or address, and then the names down to an argument, without
/// indexes: `acme_firewall`, `acme_firewall.web.name` or `acme_firewall.rules.port`. One that
/// leads nowhere is an error.
#[must_use = "pass it to `exercise`"]
pub struct Exercise {
    pub(super) budget: usize,
    pub(super) combinations: usize,
    pub(super) seed: u64,
    pub(super) hints: Vec<(String, Hint)>,
    pub(super) on_step: Box<dyn FnMut(&Progress<'_>) + Send>,
    pub(crate) interrupt: Option<Arc<AtomicBool>>,
}

/// What the author says about one path.
pub(super) enum Hint {
    Skip,
    Values(Vec<Value>),
    ImportId(String),
    IgnoreInImport,
    SkipDeletion,
}

/// A step that is about to start.
#[derive(Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// Counts from 1.
    pub step: usize,
    /// The most steps that there may be.
    pub budget: usize,
    /// Such as `acme_firewall.web.name: change`.
    pub doing: &'a str,
}

impl Exercise {
    /// The number of steps that [`budget`](Self::budget) changes.
    pub const DEFAULT_BUDGET: usize = 500;

    /// The number that [`combinations`](Self::combinations) changes.
    pub const DEFAULT_COMBINATIONS: usize = 20;

    /// Tries everything, within the default budget.
    pub fn new() -> Self {
        Self {
            budget: Self::DEFAULT_BUDGET,
            combinations: Self::DEFAULT_COMBINATIONS,
            seed: 0,
            hints: Vec::new(),
            on_step: Box::new(|_| {}),
            interrupt: None,
        }
    }

    /// The most steps to take. Each apply is one, also those that cut a fault down.
    pub fn budget(self, steps: usize) -> Self {
        Self { budget: steps, ..self }
    }

    /// How many random combinations to try for each resource.
    pub fn combinations(self, count: usize) -> Self {
        Self { combinations: count, ..self }
    }

    /// Chooses other combinations. The same seed, 0 at first, gives the same steps.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Neither changes nor compares the resource or the attribute at `path`.
    pub fn skip(self, path: &str) -> Self {
        self.hint(path, Hint::Skip)
    }

    /// Gives the argument at `path` these values, and no generated one. For a collection, they may
    /// be whole collections or its elements.
    #[track_caller]
    pub fn values(self, path: &str, values: impl IntoIterator<Item: Serialize>) -> Self {
        let values: Vec<_> = values.into_iter().collect();
        let json = serde_json::to_string(&values).or_panic();
        let values = Value::from_plain_json(&json).or_panic();
        self.hint(path, Hint::Values(values.as_slice().unwrap_or_default().to_vec()))
    }

    /// Imports the resource at `path` by an ID of this form, in which `{name}` stands for the
    /// attribute `name`. A resource that is written with the SDK and has an identity needs none.
    pub fn import_id(self, path: &str, form: &str) -> Self {
        self.hint(path, Hint::ImportId(form.to_owned()))
    }

    /// Lets an import differ at `path`. The path of a resource leaves its imports out.
    pub fn ignore_in_import(self, path: &str) -> Self {
        self.hint(path, Hint::IgnoreInImport)
    }

    /// Does not expect the resource at `path` to be gone once it is deleted, as for an account's
    /// settings.
    pub fn skip_deletion(self, path: &str) -> Self {
        self.hint(path, Hint::SkipDeletion)
    }

    /// Calls `show` before each step.
    pub fn on_step(self, show: impl FnMut(&Progress<'_>) + Send + 'static) -> Self {
        Self { on_step: Box::new(show), ..self }
    }

    /// Takes no further step once `flag` is set, and destroys everything. This is for a signal
    /// handler: Terraform then runs in a process group of its own, so that Ctrl-C cuts no call short.
    pub fn stop_when(self, flag: Arc<AtomicBool>) -> Self {
        Self { interrupt: Some(flag), ..self }
    }

    fn hint(mut self, path: &str, hint: Hint) -> Self {
        self.hints.push((path.to_owned(), hint));
        self
    }
}

impl Default for Exercise {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Exercise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Exercise");
        fields.field("budget", &self.budget).field("seed", &self.seed).finish_non_exhaustive()
    }
}
