//! The lines that `plan`, `apply` and `query` print under `-json`.

use serde::Deserialize;

use super::{Action, Diagnostic, Observed};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Event {
    r#type: String,
    pub(crate) diagnostic: Option<Diagnostic>,
    pub(crate) list_resource_found: Option<Found>,
    hook: Hook,
    change: PlannedChange,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Hook {
    message: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PlannedChange {
    resource: Address,
    action: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Address {
    addr: String,
}

impl Event {
    /// The message, if this is an action's progress.
    pub(crate) fn progress(&self) -> Option<&str> {
        (self.r#type == "action_progress").then_some(&self.hook.message)
    }

    /// The action, if this plans one for the resource at `address`.
    pub(crate) fn planned_action(&self, address: &str) -> Option<Action> {
        let plans = self.r#type == "planned_change" && self.change.resource.addr == address;
        plans.then(|| Action::from_keywords(&self.change.action))
    }
}

/// One result of `terraform query`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Found {
    /// The `list` block that found it, such as `list.files_file.all`.
    pub address: String,
    /// Such as `files_file`.
    pub resource_type: String,
    /// Its name for people.
    pub display_name: String,
    /// Its identity.
    pub identity: Observed,
    /// Its attributes; null without `include_resource = true`. The CLI marks none as sensitive.
    #[serde(rename = "resource_object")]
    pub object: Observed,
    /// Its generated `resource` block; empty unless asked for.
    pub config: String,
    /// Its generated `import` block; empty unless asked for.
    pub import_config: String,
}
