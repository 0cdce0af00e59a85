//! How to import an object, and whether the import gave the object that was applied.

use provider_sdk::value::{Path, Value};
use serde::Serialize;

use crate::failure::{Failure, OrPanic};
use crate::json::{Action, Change, Difference, Observed, ResourceChange, ResourceState};

/// How to import an object. Text converts into [`Import::id`].
#[derive(Clone, Debug)]
pub struct Import {
    pub(crate) by: By,
    ignored: Vec<Path>,
}

#[derive(Clone, Debug)]
pub(crate) enum By {
    Id(String),
    Command(String),
    /// As JSON.
    Identity(String),
    StoredIdentity,
}

impl Import {
    /// By an `import` block with this ID; by the command before Terraform 1.5, which has no blocks.
    pub fn id(id: impl Into<String>) -> Self {
        Self::by(By::Id(id.into()))
    }

    /// By the `import` command with this ID.
    pub fn command(id: impl Into<String>) -> Self {
        Self::by(By::Command(id.into()))
    }

    /// By an `import` block with this identity, such as `json!({"path": "a.txt"})`.
    #[track_caller]
    pub fn identity(identity: impl Serialize) -> Self {
        Self::by(By::Identity(serde_json::to_string(&identity).or_panic()))
    }

    /// By an `import` block with the identity that the state holds for the resource.
    pub fn stored_identity() -> Self {
        Self::by(By::StoredIdentity)
    }

    /// Lets the imported state differ at and below `path`, for what the API never returns.
    #[must_use]
    #[track_caller]
    pub fn ignore(mut self, path: &str) -> Self {
        self.ignored.push(path.parse().or_panic());
        self
    }

    fn by(by: By) -> Self {
        Self { by, ignored: Vec::new() }
    }

    pub(crate) fn is_by_identity(&self) -> bool {
        matches!(self.by, By::Identity(_) | By::StoredIdentity)
    }

    pub(crate) fn by_stored_identity(self) -> Self {
        Self { by: By::StoredIdentity, ..self }
    }

    pub(crate) fn failed(&self, failure: Failure, address: &str) -> Failure {
        let way = if self.is_by_identity() { "by identity" } else { "by ID" };
        failure.during(format_args!("importing {address} {way}"))
    }
}

impl From<&str> for Import {
    fn from(id: &str) -> Self {
        Self::id(id)
    }
}

impl From<String> for Import {
    fn from(id: String) -> Self {
        Self::id(id)
    }
}

/// What an import gave.
pub(crate) struct Imported {
    pub(crate) values: Observed,
    pub(crate) identity: Observed,
    /// What a plan then does to it; `None` after the `import` command, which plans nothing.
    pub(crate) change: Option<ResourceChange>,
}

impl Imported {
    pub(crate) fn planned(change: ResourceChange) -> Self {
        let Change { before, before_identity, .. } = change.change.clone();
        Self { values: before, identity: before_identity, change: Some(change) }
    }
}

/// Compares states by what they mean to their provider.
pub(crate) struct Comparison<'a> {
    /// Puts a question to the provider, as `DebugServer::respell` does.
    pub(crate) ask: &'a dyn Fn(&str) -> Option<String>,
    /// Older CLIs do not mark in a state what the schema makes sensitive.
    pub(crate) marks_secrets: bool,
}

impl Comparison<'_> {
    /// Where the meaning of the `imported` values differs from that of the stored ones.
    pub(crate) fn differences(
        &self,
        stored: &ResourceState,
        imported: &Observed,
        import: &Import,
    ) -> Vec<Difference> {
        let respelt = self.respell(&stored.type_name, "state", imported, &stored.values);
        let resolve =
            |path: &Path| stored.values.value().resolve(path).unwrap_or_else(|_| path.clone());
        let is_ignored = |path: &Path| {
            import.ignored.iter().any(|ignored| resolve(path).starts_with(&resolve(ignored)))
        };
        let mut differences = stored.values.differences(&respelt);
        differences.retain(|difference| !is_ignored(&difference.path));
        differences
    }

    pub(crate) fn expect_same(
        &self,
        stored: &ResourceState,
        imported: &Imported,
        import: &Import,
    ) -> Result<(), Failure> {
        let line = |each: Difference| {
            if self.marks_secrets { each.to_string() } else { each.path.to_string() }
        };
        let differences = self.differences(stored, &imported.values, import);
        let mut lines: Vec<String> = differences.into_iter().map(line).collect();
        let identity =
            self.respell(&stored.type_name, "identity", &imported.identity, &stored.identity);
        if !stored.identity.is_null() && stored.identity != identity {
            lines.push(format!("identity: {} -> {identity}", stored.identity));
        }
        if !lines.is_empty() {
            let lines = lines.join("\n  ");
            return Err(Failure::new(format!(
                "the state differs (applied -> imported)\n  {lines}"
            )));
        }
        // The values mean the same, so all that still differs is a spelling, or is never returned.
        let is_respelt = imported.values != stored.values;
        match &imported.change {
            _ if !import.ignored.is_empty() => Ok(()),
            // What the API never returns is sent again by an update, as it should be.
            Some(change) if is_respelt && change.action() == Action::Update => Ok(()),
            Some(change) => self.expect_unchanged(change),
            None => Ok(()),
        }
    }

    /// Terraform must show some respellings as an update, such as `{}` for a null map.
    pub(crate) fn expect_unchanged(&self, change: &ResourceChange) -> Result<(), Failure> {
        let Change { before, after, .. } = &change.change;
        let only_respells = || {
            let respelt = self.respell(&change.type_name, "state", before, after);
            !before.differences(after).is_empty() && respelt.differences(after).is_empty()
        };
        match change.action() {
            Action::NoOp => Ok(()),
            Action::Update if only_respells() => Ok(()),
            _ => Err(Failure::new(format_args!("the plan changes the imported object\n{change}"))),
        }
    }

    /// `value`, a "state" or an "identity", in the spelling of `like` wherever the provider says
    /// that they mean the same.
    pub(crate) fn respell(
        &self,
        type_name: &str,
        part: &str,
        value: &Observed,
        like: &Observed,
    ) -> Observed {
        if value.differences(like).is_empty() {
            return value.clone();
        }
        let parts = [
            ("type", type_name.into()),
            ("part", part.into()),
            ("value", value.value().clone()),
            ("like", like.value().clone()),
        ];
        let Ok(question) = Value::Object(parts.into_iter().collect()).to_plain_json() else {
            // A plan with unknown values is a real change.
            return value.clone();
        };
        let respelt = (self.ask)(&question).and_then(|json| Value::from_plain_json(&json).ok());
        respelt.map_or_else(|| value.clone(), |respelt| value.with_value(respelt))
    }
}
