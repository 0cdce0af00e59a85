//! The steps that stand for one of Terraform's commands.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use provider_sdk::value::Value;
use serde::Serialize;

use super::expressions::Phase;
use super::plan::Refresh;
use super::run::{Entry, Run, Stored};
use super::terraform::values::get;
use super::view::View;
use super::{Result, Simulator, value_of};
use crate::failure::{OrPanic, expect_error};
use crate::json::{Diagnostic, Observed, Plan, State};

/// Steps.
impl Simulator {
    /// Validates the configuration. References are unknown here, as in `terraform validate`.
    #[track_caller]
    pub fn validate(&mut self) {
        self.try_validate().or_panic();
    }

    /// [`validate`](Self::validate), which may fail.
    pub fn try_validate(&mut self) -> Result<()> {
        self.step("validate", |run, _| run.validate(&run.declared()?))
    }

    /// Expects `validate` to fail, and returns the error that contains `text`.
    #[track_caller]
    pub fn validate_error(&mut self, text: &str) -> Diagnostic {
        expect_error("validate", self.try_validate(), text)
    }

    /// Validates, refreshes and plans. The state stays.
    #[track_caller]
    pub fn plan(&mut self) -> Plan {
        self.try_plan().or_panic()
    }

    /// [`plan`](Self::plan), which may fail.
    pub fn try_plan(&mut self) -> Result<Plan> {
        self.step("plan", |run, state| {
            let saved = run.main_plan(state, Refresh::All)?;
            Ok(run.view().plan(&saved))
        })
    }

    /// Expects `plan` to fail, and returns the error that contains `text`.
    #[track_caller]
    pub fn plan_error(&mut self, text: &str) -> Diagnostic {
        expect_error("plan", self.try_plan(), text)
    }

    /// Plans and applies, checks that the plan is then empty with and without refresh, and returns
    /// the state that the apply stored.
    #[track_caller]
    pub fn apply(&mut self) -> State {
        self.try_apply().or_panic()
    }

    /// [`apply`](Self::apply), which may fail.
    pub fn try_apply(&mut self) -> Result<State> {
        self.step("apply", |run, state| {
            let saved = run.main_plan(state, Refresh::All)?;
            run.apply(saved, state)?;
            run.after_apply(state)
        })
    }

    /// Expects `apply` to fail, and returns the error that contains `text`.
    #[track_caller]
    pub fn apply_error(&mut self, text: &str) -> Diagnostic {
        expect_error("apply", self.try_apply(), text)
    }

    /// Updates the state from the real objects, and changes none of them.
    #[track_caller]
    pub fn refresh(&mut self) -> State {
        self.try_refresh().or_panic()
    }

    /// [`refresh`](Self::refresh), which may fail.
    pub fn try_refresh(&mut self) -> Result<State> {
        self.step("refresh", |run, state| {
            *state = run.refresh(state)?;
            Ok(run.view().state(state))
        })
    }

    /// Deletes every object. [`check_destroy`](Self::check_destroy) also sees that they are gone.
    #[track_caller]
    pub fn destroy(&mut self) {
        self.try_destroy().or_panic();
    }

    /// [`destroy`](Self::destroy), which may fail.
    pub fn try_destroy(&mut self) -> Result<()> {
        self.step("destroy", |run, state| run.destroy(state))
    }

    /// Stores at `address` what an older release left in a state file: the `schema_version` and the
    /// `attributes` of an instance. Returns the state once the provider has upgraded that.
    #[track_caller]
    pub fn upgrade(&mut self, address: &str, version: u32, attributes: impl Serialize) -> State {
        self.try_upgrade(address, version, attributes).or_panic()
    }

    /// [`upgrade`](Self::upgrade), which may fail.
    #[track_caller]
    pub fn try_upgrade(
        &mut self,
        address: &str,
        version: u32,
        attributes: impl Serialize,
    ) -> Result<State> {
        let json = value_of(attributes).to_plain_json().or_panic();
        self.step("upgrade", |run, state| {
            let target = run.resource_target(address)?;
            let instance = run
                .configured(Phase::Plan)?
                .require(address, &target, |walk| Ok(walk.load_json(json, version.into())?))?;
            state.put(Entry::new(address, target, instance));
            Ok(run.view().state(state))
        })
    }

    /// Marks the resource at `address` for replacement.
    #[track_caller]
    pub fn taint(&mut self, address: &str) -> &mut Self {
        self.try_taint(address).or_panic()
    }

    /// [`taint`](Self::taint), which may fail.
    pub fn try_taint(&mut self, address: &str) -> Result<&mut Self> {
        self.step("taint", |_, state| {
            let mut entry = state.entry(address)?.clone();
            entry.instance.is_tainted = true;
            state.put(entry);
            Ok(())
        })?;
        Ok(self)
    }
}

/// The state.
impl Simulator {
    /// The state as it is stored now.
    pub fn state(&self) -> State {
        View { provider_name: self.release().direct.address() }.state(&self.state)
    }

    /// The private data that the resource at `address` keeps under `key`; null if there is none.
    ///
    /// # Panics
    /// If the state has no such resource.
    #[track_caller]
    pub fn private(&self, address: &str, key: &str) -> Observed {
        let entry = self.state.current.get(address);
        let entry = entry.ok_or_else(|| format!("the state has no `{address}`")).or_panic();
        // A JSON object, whose values are JSON in Base64.
        let all: Value = serde_json::from_slice(&entry.instance.object.private).unwrap_or_default();
        let json = get(&all, key).as_str().and_then(|text| STANDARD.decode(text).ok());
        json.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
    }

    /// Empties the state, and leaves the objects.
    pub fn forget(&mut self) -> &mut Self {
        self.state = Stored::default();
        self
    }
}

impl Run<'_> {
    pub(super) fn view(&self) -> View<'_> {
        View { provider_name: self.release.direct.address() }
    }

    pub(super) fn after_apply(&mut self, state: &Stored) -> Result<State> {
        self.record.has_applied = true;
        if !self.options.unchecked {
            self.expect_empty_plans(state).map_err(|failure| failure.during("after the apply"))?;
        }
        Ok(self.view().state(state))
    }

    /// What `destroy -target` does: it also deletes all that depends on `address`.
    pub(super) fn destroy_target(&mut self, state: &mut Stored, address: &str) -> Result<()> {
        let is_doomed =
            |entry: &Entry| entry.address == address || entry.dependencies.contains(address);
        let saved = self.destroy_plan(state, is_doomed)?;
        self.apply(saved, state)
    }

    pub(super) fn destroy(&mut self, state: &mut Stored) -> Result<()> {
        let saved = self.destroy_plan(state, |_| true)?;
        self.record.actions = saved.actions();
        self.apply(saved, state)
    }
}
