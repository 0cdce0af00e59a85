//! Importing, in each of Terraform's ways.

use std::fs;

use super::state_file::{COPY, ON_COPY};
use super::steps::{CHECK_PLAN, GENERATED};
use super::{Result, Workspace};
use crate::failure::{Failure, OrPanic};
use crate::hcl::quote;
use crate::import::{By, Comparison, Import, Imported};
use crate::json::{Difference, Plan, ResourceChange, ResourceState, State};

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
                    let change = imported(&plan, address)?;
                    tf.compare(|comparison| comparison.expect_unchanged(change))?;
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

    /// Imports as [`check_import`](Self::check_import) does, and returns each attribute whose
    /// meaning differs: applied before, imported after.
    pub fn import_differences(
        &mut self,
        address: &str,
        import: impl Into<Import>,
    ) -> Result<Vec<Difference>> {
        let import = import.into();
        self.step("import_differences", |tf| {
            let stored = tf.stored_resource(address)?;
            let imported = tf.import_into_copy(&stored, &import)?;
            Ok(tf.compare(|comparison| comparison.differences(&stored, &imported.values, &import)))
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
                let change = imported(&plan, address)?;
                tf.compare(|comparison| comparison.expect_unchanged(change))?;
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
        let result = self.import_into_copy(stored, import).and_then(|imported| {
            self.compare(|comparison| comparison.expect_same(stored, &imported, import))
        });
        self.options.addition = None;
        result.map_err(|failure| import.failed(failure, &stored.address))
    }

    fn import_into_copy(&mut self, stored: &ResourceState, import: &Import) -> Result<Imported> {
        let address = &stored.address;
        self.copy_state(Some(address))?;
        if let Some(id) = self.id_for_command(import) {
            self.main_command(&["import", "-no-color", ON_COPY], &[address, id])?.succeeded()?;
            let found = self.show::<State>(COPY)?.find(address).cloned();
            let found = found.ok_or_else(|| Failure::new("nothing was imported"))?;
            return Ok(Imported { values: found.values, identity: found.identity, change: None });
        }
        self.options.addition = Some(import_block(address, import, Some(stored))?);
        let plan = self.make_plan(CHECK_PLAN, &[ON_COPY])?;
        Ok(Imported::planned(imported(&plan, address)?.clone()))
    }

    pub(super) fn compare<T>(&mut self, judge: impl FnOnce(&Comparison<'_>) -> T) -> T {
        let marks_secrets = self.current_cli().is_at_least(1, 5);
        judge(&Comparison { ask: &|question| self.plugins.respell(question), marks_secrets })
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

pub(super) fn import_block(
    address: &str,
    import: &Import,
    stored: Option<&ResourceState>,
) -> Result<String> {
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
