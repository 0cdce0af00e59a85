//! Importing, and the checks that every well-behaved resource passes.

use std::sync::Arc;

use provider_sdk::value::{Error, Value};

use super::expressions::Phase;
use super::plan::{Refresh, Saved};
use super::run::{Entry, Run, Stored, Trouble};
use super::terraform::{ImportKey, Target};
use super::{Result, Simulator, view};
use crate::failure::{Failure, OrPanic};
use crate::import::{By, Comparison, Import, Imported};
use crate::json::{Difference, Mode, ResourceChange, State};
use crate::verdicts;

/// Checks.
impl Simulator {
    /// Checks that the plan is empty, with and without refresh, as [`apply`](Self::apply) does.
    #[track_caller]
    pub fn check_no_changes(&mut self) {
        self.try_check_no_changes().or_panic();
    }

    /// [`check_no_changes`](Self::check_no_changes), which may fail.
    pub fn try_check_no_changes(&mut self) -> Result<()> {
        self.step("check_no_changes", |run, state| run.expect_empty_plans(state))
    }

    /// Checks the whole contract of the applied resource at `address`.
    ///
    /// - Importing it by `import`, which may be just the ID, gives the state that it has.
    /// - So does importing it by its identity, if it has one.
    /// - Once it is deleted behind Terraform's back, the plan creates it again.
    ///
    /// The last plan is applied, so the test can go on.
    #[track_caller]
    pub fn check_contract(&mut self, address: &str, import: impl Into<Import>) {
        self.try_check_contract(address, import).or_panic();
    }

    /// [`check_contract`](Self::check_contract), which may fail.
    pub fn try_check_contract(&mut self, address: &str, import: impl Into<Import>) -> Result<()> {
        let import = import.into();
        self.step("check_contract", |run, state| {
            run.expect_same_import(state, address, &import)?;
            if !view::identity(state.entry(address)?).is_null() && !import.is_by_identity() {
                run.expect_same_import(state, address, &import.by_stored_identity())?;
            }
            run.expect_recreation(state, address)
        })
    }

    /// The last part of [`check_contract`](Self::check_contract), for a resource without import.
    #[track_caller]
    pub fn check_recreated(&mut self, address: &str) {
        self.try_check_recreated(address).or_panic();
    }

    /// [`check_recreated`](Self::check_recreated), which may fail.
    pub fn try_check_recreated(&mut self, address: &str) -> Result<()> {
        self.step("check_recreated", |run, state| run.expect_recreation(state, address))
    }

    /// Destroys everything, and checks that the provider's `read` then finds none of it.
    ///
    /// This does not suit resources that exist only in the state.
    #[track_caller]
    pub fn check_destroy(&mut self) {
        self.try_check_destroy().or_panic();
    }

    /// [`check_destroy`](Self::check_destroy), which may fail.
    pub fn try_check_destroy(&mut self) -> Result<()> {
        self.step("check_destroy", |run, state| {
            let before = state.clone();
            run.destroy(state)?;
            run.options.skips_refresh = false;
            let found = run.destroy_plan(&before, |_| false);
            let found = found.map_err(verdicts::while_reading_destroyed)?;
            verdicts::expect_destroyed(&run.view().state(&found.prior))
        })
    }
}

/// Importing.
impl Simulator {
    /// Imports an object into the configured resource at `address`, and applies. The plan must not
    /// change that object, and must be empty afterwards.
    #[track_caller]
    pub fn import(&mut self, address: &str, import: impl Into<Import>) -> State {
        self.try_import(address, import).or_panic()
    }

    /// [`import`](Self::import), which may fail.
    pub fn try_import(&mut self, address: &str, import: impl Into<Import>) -> Result<State> {
        let import = import.into();
        self.step("import", |run, state| {
            if state.current.contains_key(address) {
                return Err(Failure::new(format_args!("the state has `{address}` already")));
            }
            let with_import = run.imported(state, address, &import)?;
            let saved = run.main_plan(&with_import, Refresh::AllBut(address))?;
            let change = run.change_in(&saved, address)?;
            if !run.options.unchecked {
                run.compare(|comparison| comparison.expect_unchanged(&change))?;
            }
            run.apply(saved, state)?;
            run.after_apply(state)
        })
    }

    /// Checks that importing the applied resource at `address` into a copy of the state gives values
    /// and an identity that mean the same to the provider.
    #[track_caller]
    pub fn check_import(&mut self, address: &str, import: impl Into<Import>) {
        self.try_check_import(address, import).or_panic();
    }

    /// [`check_import`](Self::check_import), which may fail.
    pub fn try_check_import(&mut self, address: &str, import: impl Into<Import>) -> Result<()> {
        let import = import.into();
        self.step("check_import", |run, state| run.expect_same_import(state, address, &import))
    }

    /// Imports as [`check_import`](Self::check_import) does, and returns each attribute whose
    /// meaning differs: applied before, imported after.
    pub fn import_differences(
        &mut self,
        address: &str,
        import: impl Into<Import>,
    ) -> Result<Vec<Difference>> {
        let import = import.into();
        self.step("import_differences", |run, state| {
            let stored = run.view().resource(state.entry(address)?);
            let values = view::values(run.imported(state, address, &import)?.entry(address)?);
            Ok(run.compare(|comparison| comparison.differences(&stored, &values, &import)))
        })
    }
}

impl Run<'_> {
    pub(super) fn expect_empty_plans(&mut self, state: &Stored) -> Result<()> {
        let plans = [("the plan", Refresh::All), ("the plan without refresh", Refresh::Nothing)];
        for (name, refresh) in plans {
            let saved = self.check_plan(state, refresh).map_err(|failure| failure.during(name))?;
            if !saved.is_empty() {
                let plan = self.view().plan(&saved);
                return Err(Failure::new(format_args!("{name} is not empty\n{plan}")));
            }
        }
        Ok(())
    }

    fn expect_recreation(&mut self, state: &mut Stored, address: &str) -> Result<()> {
        state.entry(address)?;
        self.destroy_target(&mut state.clone(), address)
            .map_err(|failure| failure.during(format_args!("deleting {address}")))?;
        let saved = self.main_plan(state, Refresh::All);
        let saved = saved.map_err(|failure| verdicts::while_reading_deleted(failure, address))?;
        verdicts::expect_recreation(&self.view().plan(&saved), address)?;
        let applied = self.apply(saved, state);
        applied.map_err(|failure| failure.during(format_args!("recreating {address}")))
    }

    fn expect_same_import(&mut self, state: &Stored, address: &str, import: &Import) -> Result<()> {
        let stored = self.view().resource(state.entry(address)?);
        let mut check = || {
            let copy = self.imported(state, address, import)?;
            let saved = self.check_plan(&copy, Refresh::AllBut(address))?;
            let imported = Imported::planned(self.change_in(&saved, address)?);
            self.compare(|comparison| comparison.expect_same(&stored, &imported, import))
        };
        check().map_err(|failure| import.failed(failure, address))
    }

    /// A copy of `state` in which the imported object is at `address`.
    pub(super) fn imported(
        &mut self,
        state: &Stored,
        address: &str,
        import: &Import,
    ) -> Result<Stored> {
        let target = self.resource_target(address)?;
        let stored_identity = state.current.get(address).map(view::identity).unwrap_or_default();
        let instance = self.configured(Phase::Plan)?.require(address, &target, |walk| {
            let key = match &import.by {
                By::Id(id) | By::Command(id) => ImportKey::Id(id),
                By::Identity(json) => identity_key(&target, Value::from_plain_json(json)?)?,
                By::StoredIdentity => identity_key(&target, stored_identity.value().clone())?,
            };
            Ok(walk.import(key)?)
        })?;
        if instance.object.value.is_null() {
            return Err(Failure::new("cannot import: `read` finds no such object"));
        }
        let mut copy = state.clone();
        copy.put(Entry::new(address, target, instance));
        Ok(copy)
    }

    pub(super) fn resource_target(&self, address: &str) -> Result<Arc<Target>> {
        let target = self.target(address)?;
        if target.mode != Mode::Managed {
            return Err(Failure::new(format_args!("`{address}` is no resource")));
        }
        Ok(target)
    }

    fn change_in(&self, saved: &Saved, address: &str) -> Result<ResourceChange> {
        let planned = saved.changes.iter().find(|planned| planned.block.address == address);
        let missing = || Failure::new(format_args!("the configuration has no `{address}`"));
        Ok(self.view().planned(planned.ok_or_else(missing)?, &saved.prior))
    }

    pub(super) fn compare<T>(&self, judge: impl FnOnce(&Comparison<'_>) -> T) -> T {
        let ask = |question: &str| self.release.direct.respell(question);
        judge(&Comparison { ask: &ask, marks_secrets: true })
    }
}

fn identity_key(target: &Target, json: Value) -> std::result::Result<ImportKey<'static>, Trouble> {
    match &target.identity {
        Some(schema) if !json.is_null() => Ok(ImportKey::Identity(json.convert(&schema.ty)?)),
        Some(_) => Err(Error::new("the state holds no identity for it").into()),
        None => Err(Error::new("the resource has no identity").into()),
    }
}
