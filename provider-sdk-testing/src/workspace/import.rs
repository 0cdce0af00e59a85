//! Importing, in each of Terraform's ways.

use std::fs;

use provider_sdk::value::Path;
use serde::Serialize;

use super::state_file::{COPY, ON_COPY};
use super::steps::{CHECK_PLAN, GENERATED};
use super::{Result, Workspace};
use crate::failure::{Failure, OrPanic};
use crate::hcl::quote;
use crate::json::{Action, Change, Difference, Plan, ResourceChange, ResourceState, State};

/// How to import an object. Text converts into [`Import::id`].
#[derive(Clone, Debug)]
pub struct Import {
    by: By,
    ignored: Vec<Path>,
}

#[derive(Clone, Debug)]
enum By {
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

    pub(super) fn is_by_identity(&self) -> bool {
        matches!(self.by, By::Identity(_) | By::StoredIdentity)
    }

    pub(super) fn by_stored_identity(self) -> Self {
        Self { by: By::StoredIdentity, ..self }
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

/// Importing.
impl Workspace {
    /// Imports an object into the configured resource instance at `address`, then checks that the
    /// plan is empty. With a block, the plan that imports must not change the object either.
    #[track_caller]
    pub fn import(&mut self, address: &str, import: impl Into<Import>) -> State {
        self.try_import(address, import).or_panic()
    }

    /// [`import`](Self::import), which may fail.
    pub fn try_import(&mut self, address: &str, import: impl Into<Import>) -> Result<State> {
        let import = import.into();
        self.step("import", |tf| {
            if let Some(id) = tf.id_for_command(&import) {
                tf.main_command(&["import", "-no-color"], &[address, id])?.succeeded()?;
            } else {
                let plan = tf.plan_import(address, &import, &[])?;
                if !tf.options.unchecked {
                    tf.expect_unchanged(imported(&plan, address)?)?;
                }
                let args = ["apply", tf.format_flag(), CHECK_PLAN];
                tf.execute(&args)?.succeeded()?;
                tf.options.addition = None;
            }
            tf.after_apply()
        })
    }

    /// Checks that importing the applied resource instance at `address` into a copy of the state
    /// gives values and an identity that mean the same to its provider.
    #[track_caller]
    pub fn check_import(&mut self, address: &str, import: impl Into<Import>) {
        self.try_check_import(address, import).or_panic();
    }

    /// [`check_import`](Self::check_import), which may fail.
    pub fn try_check_import(&mut self, address: &str, import: impl Into<Import>) -> Result<()> {
        let import = import.into();
        self.step("check_import", |tf| {
            let stored = tf.stored_resource(address)?;
            tf.expect_same_import(&stored, &import)
        })
    }

    /// The configuration that `-generate-config-out` writes for an import to `address`, which the
    /// current configuration must not declare. Checks that it plans no change. The state stays.
    #[track_caller]
    pub fn generate_config(&mut self, address: &str, import: impl Into<Import>) -> String {
        self.try_generate_config(address, import).or_panic()
    }

    /// [`generate_config`](Self::generate_config), which may fail.
    pub fn try_generate_config(
        &mut self,
        address: &str,
        import: impl Into<Import>,
    ) -> Result<String> {
        let import = import.into();
        self.step("generate_config", |tf| {
            tf.copy_state(Some(address))?;
            let plan =
                tf.plan_import(address, &import, &[ON_COPY, "-generate-config-out", GENERATED]);
            let file = tf.dir().join(GENERATED);
            let text = fs::read_to_string(&file).unwrap_or_default();
            let _ = fs::remove_file(file);
            let plan = plan?;
            if text.is_empty() {
                let problem =
                    format!("nothing was generated; take {address} out of the configuration");
                return Err(Failure::new(problem));
            }
            if !tf.options.unchecked {
                tf.expect_unchanged(imported(&plan, address)?)?;
            }
            Ok(text)
        })
    }

    pub(super) fn stored_resource(&mut self, address: &str) -> Result<ResourceState> {
        let found = self.show_state()?.find(address).cloned();
        found.ok_or_else(|| Failure::new(format_args!("the state has no `{address}`; apply first")))
    }

    pub(super) fn expect_same_import(
        &mut self,
        stored: &ResourceState,
        import: &Import,
    ) -> Result<()> {
        let way = if import.is_by_identity() { "by identity" } else { "by ID" };
        let result = self.compare_import(stored, import);
        self.options.addition = None;
        result.map_err(|failure| failure.during(format_args!("importing {} {way}", stored.address)))
    }

    fn compare_import(&mut self, stored: &ResourceState, import: &Import) -> Result<()> {
        let address = &stored.address;
        self.copy_state(Some(address))?;
        let (values, identity, change) = if let Some(id) = self.id_for_command(import) {
            self.main_command(&["import", "-no-color", ON_COPY], &[address, id])?.succeeded()?;
            let found = self.show::<State>(COPY)?.find(address).cloned();
            let found = found.ok_or_else(|| Failure::new("nothing was imported"))?;
            (found.values, found.identity, None)
        } else {
            self.options.addition = Some(import_block(address, import, Some(stored))?);
            let plan = self.make_plan(CHECK_PLAN, &[ON_COPY])?;
            let change = imported(&plan, address)?.clone();
            (change.change.before.clone(), change.change.before_identity.clone(), Some(change))
        };

        let ignored = |path: &Path| {
            let resolve =
                |path| stored.values.value().resolve(path).unwrap_or_else(|_| path.clone());
            import.ignored.iter().any(|ignored| resolve(path).starts_with(&resolve(ignored)))
        };
        let respelt = self.plugins.respell(&stored.type_name, "state", &values, &stored.values);
        let differences = stored.values.differences(&respelt).into_iter();
        let differences = differences.filter(|difference| !ignored(&difference.path));
        // Older CLIs do not mark in a state what the schema makes sensitive.
        let marked = self.current_cli().is_at_least(1, 5);
        let line = |each: Difference| if marked { each.to_string() } else { each.path.to_string() };
        let mut lines: Vec<String> = differences.map(line).collect();
        let identity =
            self.plugins.respell(&stored.type_name, "identity", &identity, &stored.identity);
        if !stored.identity.is_null() && stored.identity != identity {
            lines.push(format!("identity: {} -> {identity}", stored.identity));
        }
        if !lines.is_empty() {
            let lines = lines.join("\n  ");
            return Err(Failure::new(format!(
                "the state differs (applied -> imported)\n  {lines}"
            )));
        }
        let is_respelt = !values.differences(&respelt).is_empty();
        match change {
            // What the API never returns is sent again by an update, as it should be.
            Some(change) if is_respelt && change.action() == Action::Update => Ok(()),
            Some(change) if import.ignored.is_empty() => self.expect_unchanged(&change),
            _ => Ok(()),
        }
    }

    /// Terraform must show some respellings as an update, such as `{}` for a null map.
    fn expect_unchanged(&self, change: &ResourceChange) -> Result<()> {
        let Change { before, after, .. } = &change.change;
        let only_respells = || {
            let respelt = self.plugins.respell(&change.type_name, "state", before, after);
            !before.differences(after).is_empty() && respelt.differences(after).is_empty()
        };
        match change.action() {
            Action::NoOp => Ok(()),
            Action::Update if only_respells() => Ok(()),
            _ => Err(Failure::new(format_args!("the plan changes the imported object\n{change}"))),
        }
    }

    fn id_for_command<'a>(&mut self, import: &'a Import) -> Option<&'a str> {
        match &import.by {
            By::Command(id) => Some(id),
            By::Id(id) if !self.current_cli().is_at_least(1, 5) => Some(id),
            _ => None,
        }
    }

    fn plan_import(&mut self, address: &str, import: &Import, flags: &[&str]) -> Result<Plan> {
        let stored = match import.by {
            By::StoredIdentity => Some(self.stored_resource(address)?),
            _ => None,
        };
        self.options.addition = Some(import_block(address, import, stored.as_ref())?);
        self.make_plan(CHECK_PLAN, flags)
    }
}

fn import_block(address: &str, import: &Import, stored: Option<&ResourceState>) -> Result<String> {
    let identity = |json: &str| format!("identity = jsondecode({})", quote(json));
    let argument = match (&import.by, stored.filter(|stored| !stored.identity.is_null())) {
        (By::Id(id) | By::Command(id), _) => format!("id = {}", quote(id)),
        (By::Identity(json), _) => identity(json),
        (By::StoredIdentity, Some(stored)) => {
            identity(&stored.identity.value().to_plain_json().map_err(Failure::new)?)
        }
        (By::StoredIdentity, None) => {
            return Err(Failure::new(format_args!("the state holds no identity for {address}")));
        }
    };
    Ok(format!("import {{\n  to = {address}\n  {argument}\n}}\n"))
}

fn imported<'a>(plan: &'a Plan, address: &str) -> Result<&'a ResourceChange> {
    let mut imports = plan.resource_changes.iter().filter(|each| each.change.importing.is_some());
    let found = imports.find(|change| change.address == address);
    found.ok_or_else(|| Failure::new(format_args!("the plan does not import {address}\n{plan}")))
}
