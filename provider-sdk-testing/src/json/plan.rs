//! A plan, as `show -json PLAN` prints it.

use std::collections::BTreeMap;
use std::fmt;

use provider_sdk::value::{Error, Path, Value};
use serde::{Deserialize, Deserializer};

use super::state::Values;
use super::{Action, Change, Observed, ResourceChange, State, missing, split_reference};

/// A plan, as `show -json PLAN` prints it. It displays as a list of what changes.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Plan {
    /// The version of the JSON format.
    pub format_version: String,
    /// The version of the CLI.
    pub terraform_version: String,
    /// What happens to each resource instance, including those to which nothing does.
    pub resource_changes: Vec<ResourceChange>,
    /// What refreshing found changed outside Terraform.
    pub resource_drift: Vec<ResourceChange>,
    /// What happens to each output of the root module.
    pub output_changes: BTreeMap<String, Change>,
    /// The values that feed the planned changes.
    pub relevant_attributes: Vec<RelevantAttribute>,
    /// The changes that are put off to a later plan.
    pub deferred_changes: Vec<DeferredChange>,
    /// The actions that applying invokes.
    pub action_invocations: Vec<ActionInvocation>,
    /// The state after refreshing, with the data sources that were read.
    pub prior_state: State,
    /// The state after applying, without its unknown values.
    #[serde(deserialize_with = "planned_values")]
    pub planned_values: State,
    /// Whether there is anything to apply. Older CLIs do not say.
    pub applyable: Option<bool>,
    /// Whether applying leaves nothing to do. Older CLIs do not say.
    pub complete: Option<bool>,
    /// Whether planning failed part of the way.
    pub errored: bool,
}

fn planned_values<'de, D: Deserializer<'de>>(json: D) -> Result<State, D::Error> {
    Values::deserialize(json).map(State::from)
}

/// A value that feeds a planned change.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct RelevantAttribute {
    /// The address of the resource.
    pub resource: String,
    /// The path as the user typed it; [`Plan::resolve`] gives its one true form.
    #[serde(default, deserialize_with = "path_or_root")]
    pub attribute: Path,
}

fn path_or_root<'de, D: Deserializer<'de>>(json: D) -> Result<Path, D::Error> {
    Ok(Option::deserialize(json)?.unwrap_or_default())
}

/// A change that is put off to a later plan.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct DeferredChange {
    /// Such as `provider_config_unknown`.
    pub reason: String,
    /// The change, as far as it is known.
    pub resource_change: ResourceChange,
}

/// An action that applying invokes.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "RawInvocation")]
#[non_exhaustive]
pub struct ActionInvocation {
    /// Such as `action.files_touch.all`.
    pub address: String,
    /// Such as `files_touch`.
    pub type_name: String,
    /// Its configuration.
    pub config: Observed,
    /// The address of the resource that triggers it; `None` under `-invoke`.
    pub triggered_by: Option<String>,
    /// The event that triggers it, such as `AfterCreate`.
    pub event: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawInvocation {
    address: String,
    r#type: String,
    config_values: Value,
    config_sensitive: Value,
    config_unknown: Value,
    lifecycle_action_trigger: RawTrigger,
}

#[derive(Default, Deserialize)]
struct RawTrigger {
    triggering_resource_address: Option<String>,
    action_trigger_event: Option<String>,
}

impl From<RawInvocation> for ActionInvocation {
    fn from(raw: RawInvocation) -> Self {
        let config = Observed::new(raw.config_values, raw.config_sensitive);
        Self {
            address: raw.address,
            type_name: raw.r#type,
            config: config.with_unknown(&raw.config_unknown),
            triggered_by: raw.lifecycle_action_trigger.triggering_resource_address,
            event: raw.lifecycle_action_trigger.action_trigger_event,
        }
    }
}

impl Plan {
    /// Whether nothing changes, moves, is imported, is deferred or is invoked.
    pub fn is_empty(&self) -> bool {
        self.resource_changes.iter().all(ResourceChange::does_nothing)
            && self.output_changes.values().all(|change| change.action == Action::NoOp)
            && self.deferred_changes.is_empty()
            && self.action_invocations.is_empty()
    }

    /// The change to the resource instance at `address`.
    ///
    /// # Panics
    /// If the plan does not have it. So do the other methods that take an address or a name.
    #[track_caller]
    pub fn change(&self, address: &str) -> &ResourceChange {
        match self.current().find(|change| change.address == address) {
            Some(change) => change,
            None => self.no_resource(address),
        }
    }

    /// What happens to the resource instance at `address`.
    #[track_caller]
    pub fn action(&self, address: &str) -> Action {
        self.change(address).action()
    }

    /// The value so far of a resource or a part of one, such as `files_file.a.mode`.
    #[track_caller]
    pub fn before(&self, reference: &str) -> Observed {
        let (resource, path) = self.split(reference);
        resource.change.before.get(path)
    }

    /// The planned value of a resource or a part of one, such as `files_file.a.mode`.
    #[track_caller]
    pub fn after(&self, reference: &str) -> Observed {
        let (resource, path) = self.split(reference);
        resource.change.after.get(path)
    }

    /// The planned value of an output.
    #[track_caller]
    pub fn output(&self, name: &str) -> Observed {
        match self.output_changes.get(name) {
            Some(change) => change.after.clone(),
            None => missing("the plan has no output", name, self.output_changes.keys()),
        }
    }

    /// What changed outside Terraform in the resource instance at `address`.
    #[track_caller]
    pub fn drift(&self, address: &str) -> &ResourceChange {
        let drift = self.resource_drift.iter();
        match drift.clone().find(|change| change.address == address) {
            Some(change) => change,
            None => missing("the plan has no drift in", address, drift.map(|drift| &drift.address)),
        }
    }

    /// The one form of a relevant attribute's path: `[0]` for `["0"]` and `["0.0"]` in a list.
    ///
    /// # Errors
    /// If the path leads nowhere in the resource, before or after the plan.
    pub fn resolve(&self, relevant: &RelevantAttribute) -> Result<Path, Error> {
        let RelevantAttribute { resource, attribute } = relevant;
        let prior = self.prior_state.resources.iter().filter(|prior| prior.address == *resource);
        let changes = self.resource_changes.iter().chain(&self.resource_drift);
        let changes = changes.filter(|change| change.address == *resource);
        let values = changes.flat_map(|each| [&each.change.before, &each.change.after]);
        let values = prior.map(|prior| &prior.values).chain(values).filter(|each| !each.is_null());
        values
            .map(|values| values.value().resolve(attribute))
            .reduce(|first, next| if first.is_err() && next.is_ok() { next } else { first })
            .unwrap_or_else(|| Err(Error::new(format_args!("the plan has no `{resource}`"))))
    }

    fn current(&self) -> impl Iterator<Item = &ResourceChange> {
        self.resource_changes.iter().filter(|change| change.deposed.is_none())
    }

    #[track_caller]
    fn split<'r>(&self, reference: &'r str) -> (&ResourceChange, &'r str) {
        match split_reference(self.current(), |change| &change.address, reference) {
            Some(found) => found,
            None => self.no_resource(reference),
        }
    }

    #[track_caller]
    fn no_resource(&self, wanted: &str) -> ! {
        missing("the plan has no resource", wanted, self.current().map(|change| &change.address))
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changes = self.resource_changes.iter().filter(|change| !change.does_nothing());
        let mut lines: Vec<String> = changes.map(ToString::to_string).collect();
        for (name, change) in self.output_changes.iter().filter(|(_, c)| c.action != Action::NoOp) {
            lines.push(format!("output.{name}: {:?}", change.action));
            lines.extend(change.differences().iter().map(|difference| format!("  {difference}")));
        }
        for DeferredChange { reason, resource_change } in &self.deferred_changes {
            lines.push(format!("{}: deferred ({reason})", resource_change.address));
        }
        lines.extend(
            self.action_invocations.iter().map(|each| format!("{}: invoked", each.address)),
        );
        f.write_str(&if lines.is_empty() { "no changes".to_owned() } else { lines.join("\n") })
    }
}
