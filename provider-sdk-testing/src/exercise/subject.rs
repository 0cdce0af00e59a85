//! What the exerciser needs from a workspace or a simulator.

use provider_sdk::value::Value;

use super::shape::{ResourceType, Shape};
use crate::failure::Failure;
use crate::import::Import;
use crate::json::Action;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// What an apply set out to do with each instance that it did not leave alone.
pub(crate) type Actions = Vec<(String, Action)>;

/// A configuration with its state, and something that plays Terraform on them.
pub(crate) trait Subject {
    type State: Clone;

    /// The resources to exercise. `notes` gets a sentence for each that must be left out.
    fn declared(&mut self, notes: &mut Vec<String>) -> Result<Vec<Declared>>;

    /// Replaces the arguments of the resource at `address`.
    fn set(&mut self, address: &str, shape: &Shape, config: &Value);

    /// Those arguments as an author would write them in a test.
    fn print(&self, address: &str, shape: &Shape, config: &Value) -> String;

    fn apply(&mut self) -> std::result::Result<Actions, FailedApply>;

    /// The instances of all resources in the state.
    fn stored(&self) -> Vec<Instance>;

    /// Refreshes and plans, and imports an instance a second time. The state stays as it is.
    fn inspect(&mut self, import: Option<(&Instance, &Import)>) -> Result<Inspection>;

    /// Destroys a resource and what depends on it, or everything.
    fn destroy(&mut self, address: Option<&str>, refreshes: bool) -> Result<()>;

    fn state(&self) -> Self::State;

    fn set_state(&mut self, state: Self::State) -> Result<()>;
}

/// A `resource` block.
pub(crate) struct Declared {
    pub(crate) address: String,
    pub(crate) resource_type: ResourceType,
    pub(crate) config: Value,
    /// What its `ignore_changes` lists, or `all`.
    pub(crate) ignored: Vec<String>,
}

/// One object in a state.
#[derive(Clone)]
pub(crate) struct Instance {
    /// With any `count` index or `for_each` key.
    pub(crate) address: String,
    pub(crate) values: Value,
    pub(crate) identity: Value,
    /// The paths, without indexes, that the configuration has made sensitive.
    pub(crate) secrets: Vec<String>,
}

pub(crate) struct FailedApply {
    pub(crate) failure: Failure,
    /// Empty if the plan failed, so that nothing ran.
    pub(crate) actions: Actions,
}

pub(crate) struct Inspection {
    pub(crate) refreshed: Vec<Instance>,
    pub(crate) pending: Vec<Pending>,
    pub(crate) imported: Option<Result<Imported>>,
}

/// A change that a plan still has. Its values are null for a create.
pub(crate) struct Pending {
    pub(crate) address: String,
    pub(crate) before: Value,
    pub(crate) after: Value,
}

pub(crate) struct Imported {
    /// Spelt like the refreshed instance, wherever the provider says that the two mean the same.
    pub(crate) values: Value,
    /// Whether the plan would leave the imported object as it is.
    pub(crate) fits_config: bool,
}

/// Whether `instance` is the address of `resource`, or of one of its `count` or `for_each`.
pub(crate) fn is_instance_of(instance: &str, resource: &str) -> bool {
    instance.strip_prefix(resource).is_some_and(|key| key.is_empty() || key.starts_with('['))
}
