//! What Terraform does with one resource instance: load, refresh, plan and apply.

use std::collections::BTreeSet;

use provider_sdk::value::Value;
use provider_sdk_testing::Action;

use super::fault::{Outcome, expect, judge};
use super::ignore::IgnoreChanges;
use super::rules::{compatible, surely_equal, survives, valid_plan};
use super::values::NULL;
use super::walk::{Object, Target, Walk};

/// A resource instance in state. Its value is null if there is none.
#[derive(Clone, Default)]
pub struct Instance {
    pub object: Object,
    pub is_tainted: bool,
    sensitive: BTreeSet<String>,
}

/// What a resource block says that its provider never sees.
#[derive(Clone, Default, PartialEq)]
pub struct Lifecycle {
    pub ignore_changes: IgnoreChanges,
    pub create_before_destroy: bool,
    /// The arguments whose value the user has made sensitive. No ignored path may name one.
    pub sensitive: BTreeSet<String>,
}

pub struct Change {
    pub action: Action,
    pub planned: Object,
    sensitive: BTreeSet<String>,
}

impl Change {
    pub fn changes_sensitivity(&self, prior: &Instance) -> bool {
        self.sensitive != prior.sensitive
    }

    pub fn is_replacement(&self) -> bool {
        matches!(self.action, Action::Replace | Action::CreateThenDelete)
    }
}

impl Target {
    /// `config` as a plan against `prior` gets it.
    pub fn planned_config(&self, prior: &Instance, config: &Value, lifecycle: &Lifecycle) -> Value {
        let prior = if prior.is_tainted { &NULL } else { &prior.object.value };
        lifecycle.ignore_changes.apply(&self.block, prior, config)
    }
}

impl Walk<'_> {
    /// Reads an instance from the state file, which the release `writer` wrote.
    pub fn load(&self, stored: &Instance, writer: &Target) -> Outcome<Instance> {
        if stored.object.value.is_null() {
            return Ok(Instance::default());
        }
        Ok(Instance { object: self.upgrade_state(&stored.object, writer)?, ..stored.clone() })
    }

    /// An import reads the object even under `-refresh=false`.
    pub fn import(&self, id: &str) -> Outcome<Instance> {
        self.refresh(&Instance { object: self.import_state(id)?, ..Instance::default() })
    }

    pub fn refresh(&self, stored: &Instance) -> Outcome<Instance> {
        if stored.object.value.is_null() {
            return Ok(Instance::default());
        }
        let object = self.read(&stored.object)?;
        expect("a refresh is unknown", !object.value.has_unknown(), &[("state", &object.value)])?;
        if object.value.is_null() {
            return Ok(Instance::default());
        }
        Ok(Instance { object, is_tainted: stored.is_tainted, sensitive: stored.sensitive.clone() })
    }

    /// `is_forced` stands for `-replace`.
    pub fn plan(
        &self,
        prior: &Instance,
        config: &Value,
        lifecycle: &Lifecycle,
        is_forced: bool,
    ) -> Outcome<Change> {
        let block = &self.target.block;
        let nothing = Object::default();
        let old = if prior.is_tainted { &nothing } else { &prior.object };
        let sent = self.target.planned_config(prior, config, lifecycle);
        let (planned, paths) = self.plan_change(old, &sent)?;
        let shown = [("prior", &old.value), ("config", &sent), ("planned", &planned.value)];
        judge("the plan is invalid", valid_plan(block, &old.value, &sent, &planned.value), &shown)?;

        let replacement = if lifecycle.create_before_destroy {
            Action::CreateThenDelete
        } else {
            Action::Replace
        };
        let sensitive = lifecycle.sensitive.clone();
        if old.value.is_null() {
            let action = if prior.is_tainted { replacement } else { Action::Create };
            return Ok(Change { action, planned, sensitive });
        }
        let survivors: Result<Vec<bool>, _> =
            paths.iter().map(|path| survives(block, path, &old.value, &planned.value)).collect();
        judge("the plan is invalid", survivors.clone().map(drop), &shown)?;
        if is_forced || survivors.is_ok_and(|survivors| survivors.contains(&true)) {
            let (planned, _) =
                self.plan_change(&Object { value: Value::Null, ..planned }, config)?;
            return Ok(Change { action: replacement, planned, sensitive });
        }
        let ignores_all = lifecycle.ignore_changes == IgnoreChanges::All;
        let sensitive = if ignores_all { prior.sensitive.clone() } else { sensitive };
        let is_same = surely_equal(&old.value, &planned.value) && sensitive == prior.sensitive;
        Ok(Change {
            action: if is_same { Action::NoOp } else { Action::Update },
            planned,
            sensitive,
        })
    }

    /// Carries out `saved`, now that the whole configuration is known.
    pub fn apply(
        &self,
        prior: &Instance,
        saved: &Change,
        config: &Value,
        lifecycle: &Lifecycle,
    ) -> Outcome<Instance> {
        let create = || self.write(&Instance::default(), saved, config, lifecycle);
        match saved.action {
            Action::NoOp => Ok(prior.clone()),
            Action::Replace => self.delete(prior, saved).and_then(|()| create()),
            Action::CreateThenDelete => {
                create().and_then(|new| self.delete(prior, saved).map(|()| new))
            }
            _ => self.write(prior, saved, config, lifecycle),
        }
    }

    /// Deletes the object that `saved` replaces.
    fn delete(&self, prior: &Instance, saved: &Change) -> Outcome<()> {
        let gone = Object { private: saved.planned.private.clone(), ..Object::default() };
        let left = self.apply_change(&prior.object.value, &gone, &NULL)?.value;
        expect("a deleted object stays", left.is_null(), &[("state", &left)])
    }

    /// Plans again, and then creates or updates.
    fn write(
        &self,
        prior: &Instance,
        saved: &Change,
        config: &Value,
        lifecycle: &Lifecycle,
    ) -> Outcome<Instance> {
        let last = self.plan(prior, config, lifecycle, false)?;
        let before = &prior.object.value;
        let planned = &last.planned.value;
        let shown = [
            ("prior", before),
            ("saved", &saved.planned.value),
            ("config", config),
            ("final", planned),
        ];
        judge("the final plan is inconsistent", compatible(&saved.planned.value, planned), &shown)?;
        if saved.action == Action::Update && last.action == Action::NoOp {
            return Ok(prior.clone());
        }
        let action = if saved.is_replacement() { Action::Create } else { saved.action };
        expect("the final plan has another action", last.action == action, &shown)?;
        if surely_equal(before, planned) {
            // Only sensitivity changes. Terraform makes no call, and drops the identity.
            let object = Object { identity: None, ..prior.object.clone() };
            return Ok(Instance { object, is_tainted: false, sensitive: last.sensitive });
        }
        // This configuration is the one that the user wrote, with nothing ignored.
        let object = self.apply_change(before, &last.planned, config)?;
        let shown = [("planned", planned), ("state", &object.value)];
        let kind = "the result is inconsistent";
        expect(kind, !object.value.has_unknown(), &shown)?;
        judge(kind, compatible(planned, &object.value), &shown)?;
        Ok(Instance { object, is_tainted: false, sensitive: last.sensitive })
    }
}
