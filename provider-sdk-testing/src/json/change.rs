//! What a plan does to one resource or output.

use std::fmt;

use provider_sdk::value::{Path, Value};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer};

use super::{Difference, Mode, Observed};

/// What a plan does to one instance of a resource.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct ResourceChange {
    /// Such as `module.site.files_file.page["index"]`.
    pub address: String,
    /// The address that it moves from.
    pub previous_address: Option<String>,
    /// Its module; `None` in the root.
    pub module_address: Option<String>,
    /// Whether it is a resource or a data source.
    pub mode: Mode,
    /// Such as `files_file`.
    #[serde(rename = "type")]
    pub type_name: String,
    /// The block's second label.
    pub name: String,
    /// Its `count` index or `for_each` key, or null.
    #[serde(default)]
    pub index: Observed,
    /// The provider's source address.
    #[serde(default)]
    pub provider_name: String,
    /// The key of the deposed object, if the change is to one.
    pub deposed: Option<String>,
    /// The action and the values.
    pub change: Change,
    /// Why this action was chosen. `None` if the CLI gives no reason, or one that is not listed.
    #[serde(default, deserialize_with = "known_reason")]
    pub action_reason: Option<ActionReason>,
}

/// An action with the values before and after it.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "RawChange")]
#[non_exhaustive]
pub struct Change {
    /// What happens.
    pub action: Action,
    /// The value so far; null for a create.
    pub before: Observed,
    /// The planned value, with its unknown parts; null for a delete.
    pub after: Observed,
    /// The attributes whose change forces the replacement.
    pub replace_paths: Vec<Path>,
    /// How the object is imported, if it is.
    pub importing: Option<Importing>,
    /// The configuration that `-generate-config-out` writes for it.
    pub generated_config: Option<String>,
    /// The identity so far, or null.
    pub before_identity: Observed,
    /// The planned identity, or null.
    pub after_identity: Observed,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawChange {
    actions: Vec<String>,
    before: Value,
    after: Value,
    after_unknown: Value,
    before_sensitive: Value,
    after_sensitive: Value,
    replace_paths: Vec<Path>,
    importing: Option<Importing>,
    generated_config: Option<String>,
    before_identity: Observed,
    after_identity: Observed,
}

impl From<RawChange> for Change {
    fn from(raw: RawChange) -> Self {
        Self {
            action: Action::from_keywords(&raw.actions.join(",")),
            before: Observed::new(raw.before, raw.before_sensitive),
            after: Observed::new(raw.after, raw.after_sensitive).with_unknown(&raw.after_unknown),
            replace_paths: raw.replace_paths,
            importing: raw.importing,
            generated_config: raw.generated_config,
            before_identity: raw.before_identity,
            after_identity: raw.after_identity,
        }
    }
}

/// What an `import` block gave.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Importing {
    /// The ID.
    pub id: Option<String>,
    /// The identity, or null.
    pub identity: Observed,
    /// Whether it is not known yet.
    pub unknown: bool,
}

/// What happens to a resource or an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Nothing.
    NoOp,
    /// It is created.
    Create,
    /// A data source is read during apply.
    Read,
    /// It is updated in place.
    Update,
    /// It is deleted.
    Delete,
    /// It leaves the state but is not deleted.
    Forget,
    /// It is deleted, then created.
    Replace,
    /// It is replaced under `create_before_destroy`.
    CreateThenDelete,
    /// It is replaced, and the old object is not deleted.
    CreateThenForget,
    /// An action that is newer than this crate.
    Other,
}

impl Action {
    /// Reads both a plan's keywords, joined by commas, and those of the `-json` stream.
    pub(super) fn from_keywords(keywords: &str) -> Self {
        match keywords {
            "no-op" | "noop" | "move" | "import" => Self::NoOp,
            "create" => Self::Create,
            "read" => Self::Read,
            "update" => Self::Update,
            "delete" => Self::Delete,
            "forget" | "remove" => Self::Forget,
            "delete,create" | "replace" => Self::Replace,
            "create,delete" => Self::CreateThenDelete,
            "create,forget" | "forget,create" => Self::CreateThenForget,
            _ => Self::Other,
        }
    }
}

/// Why a plan replaces, deletes or reads a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ActionReason {
    /// The provider cannot make the change in place.
    ReplaceBecauseCannotUpdate,
    /// The object is tainted.
    ReplaceBecauseTainted,
    /// The user gave `-replace`.
    ReplaceByRequest,
    /// Something in `replace_triggered_by` changes.
    ReplaceByTriggers,
    /// The configuration no longer has the resource.
    DeleteBecauseNoResourceConfig,
    /// The instance's key does not fit the resource's use of `count` or `for_each`.
    DeleteBecauseWrongRepetition,
    /// The index is past `count`.
    DeleteBecauseCountIndex,
    /// The key is not in `for_each`.
    DeleteBecauseEachKey,
    /// The instance of its module is gone.
    DeleteBecauseNoModule,
    /// It moved to an address that the configuration does not have.
    DeleteBecauseNoMoveTarget,
    /// The data source's configuration is not known until apply.
    ReadBecauseConfigUnknown,
    /// The data source depends on a resource that changes.
    ReadBecauseDependencyPending,
    /// The data source is inside a `check` block.
    ReadBecauseCheckNested,
}

fn known_reason<'de, D: Deserializer<'de>>(json: D) -> Result<Option<ActionReason>, D::Error> {
    let known = |keyword: String| -> Result<_, D::Error> {
        ActionReason::deserialize(keyword.into_deserializer())
    };
    Ok(Option::<String>::deserialize(json)?.and_then(|keyword| known(keyword).ok()))
}

impl Change {
    /// Each place where the value after differs from the value before.
    pub fn differences(&self) -> Vec<Difference> {
        self.before.differences(&self.after)
    }
}

impl ResourceChange {
    /// What happens.
    pub fn action(&self) -> Action {
        self.change.action
    }

    /// The attributes whose change forces the replacement, in Terraform's syntax and sorted.
    pub fn replace_paths(&self) -> Vec<String> {
        let mut paths: Vec<String> =
            self.change.replace_paths.iter().map(Path::to_string).collect();
        paths.sort();
        paths
    }

    pub(super) fn does_nothing(&self) -> bool {
        let moves = self.previous_address.as_ref().is_some_and(|from| *from != self.address);
        self.action() == Action::NoOp && self.change.importing.is_none() && !moves
    }
}

/// The address and the action, then a line for each difference.
impl fmt::Display for ResourceChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {:?}", self.address, self.action())?;
        if let Some(reason) = self.action_reason {
            write!(f, " ({reason:?})")?;
        }
        if let Some(from) = &self.previous_address {
            write!(f, ", moved from {from}")?;
        }
        if self.change.importing.is_some() {
            f.write_str(", imported")?;
        }
        if self.change.before.is_null() || self.change.after.is_null() {
            return Ok(());
        }
        self.change.differences().iter().try_for_each(|difference| {
            let forces = |path: &Path| difference.path.starts_with(path);
            let forces = self.change.replace_paths.iter().any(forces);
            write!(f, "\n  {difference}{}", if forces { " (forces replacement)" } else { "" })
        })
    }
}
