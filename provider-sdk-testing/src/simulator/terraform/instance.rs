//! What Terraform does with one resource instance: load, refresh, plan and apply.

use std::collections::BTreeSet;

use provider_sdk::value::{Path, Value};

use super::fault::{Outcome, expect, judge};
use super::ignore::IgnoreChanges;
use super::provider::Target;
use super::rules::{compatible, surely_equal, survives, valid_plan};
use super::values::{NULL, null_unknowns};
use super::walk::{ImportKey, Object, Walk, path_of};
use crate::json::Action;

/// A resource instance in state. Its value is null if there is none.
#[derive(Clone, Default)]
pub struct Instance {
    pub object: Object,
    pub is_tainted: bool,
    /// As in [`Lifecycle`], when the object was last written.
    pub sensitive: BTreeSet<String>,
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
    /// The attributes whose change forces the replacement.
    pub replace_paths: Vec<Path>,
    pub sensitive: BTreeSet<String>,
}

impl Change {
    pub fn changes_sensitivity(&self, prior: &Instance) -> bool {
        self.sensitive != prior.sensitive
    }

    pub fn is_replacement(&self) -> bool {
        matches!(self.action, Action::Replace | Action::CreateThenDelete)
    }

    /// The plan for the half of a replacement that deletes. It has no identity.
    pub fn deletion(&self) -> Object {
        Object { private: self.planned.private.clone(), ..Object::default() }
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
        let json = stored.object.value.to_json(&writer.ty).expect("a state is known");
        let object = Object {
            value: self.upgrade_state(json, writer.version)?,
            identity: self.upgrade_identity(&stored.object, writer)?,
            private: stored.object.private.clone(),
        };
        Ok(Instance { object, is_tainted: stored.is_tainted, sensitive: stored.sensitive.clone() })
    }

    /// The same for the attributes in a state file, which has no identity for them.
    pub fn load_json(&self, json: String, version: i64) -> Outcome<Instance> {
        Ok(Instance { object: self.upgrade_state(json, version)?.into(), ..Instance::default() })
    }

    /// Reads a data source.
    pub fn read_data(&self, config: &Value, sensitive: BTreeSet<String>) -> Outcome<Instance> {
        let object = self.read_data_source(config)?;
        let is_known = !object.value.is_null() && !object.value.has_unknown();
        expect("a data source is null or unknown", is_known, &[("state", &object.value)])?;
        Ok(Instance { object, is_tainted: false, sensitive })
    }

    /// An import reads the object even under `-refresh=false`.
    pub fn import(&self, key: ImportKey<'_>) -> Outcome<Instance> {
        self.refresh(&Instance { object: self.import_state(key)?, ..Instance::default() })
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
        let mut replace_paths = Vec::new();
        if old.value.is_null() {
            let action = if prior.is_tainted { replacement } else { Action::Create };
            return Ok(Change { action, planned, replace_paths, sensitive });
        }
        for path in &paths {
            match survives(block, path, &old.value, &planned.value) {
                Ok(true) => replace_paths.push(path_of(path)),
                verdict => judge("the plan is invalid", verdict.map(drop), &shown)?,
            }
        }
        if is_forced || !replace_paths.is_empty() {
            let (planned, _) =
                self.plan_change(&Object { value: Value::Null, ..planned }, config)?;
            return Ok(Change { action: replacement, planned, replace_paths, sensitive });
        }
        let ignores_all = lifecycle.ignore_changes == IgnoreChanges::All;
        let sensitive = if ignores_all { prior.sensitive.clone() } else { sensitive };
        let is_same = surely_equal(&old.value, &planned.value) && sensitive == prior.sensitive;
        Ok(Change {
            action: if is_same { Action::NoOp } else { Action::Update },
            planned,
            replace_paths,
            sensitive,
        })
    }

    /// Plans to delete an object that nothing replaces.
    pub fn plan_deletion(&self, prior: &Instance) -> Outcome<Object> {
        let (planned, _) = self.plan_change(&prior.object, &NULL)?;
        let shown = [("planned", &planned.value)];
        expect("a deletion plans an object", planned.value.is_null(), &shown)?;
        Ok(planned)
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
        let delete = || self.delete(prior, &saved.deletion());
        match saved.action {
            Action::NoOp => Ok(prior.clone()),
            Action::Replace => delete().and_then(|()| create()),
            Action::CreateThenDelete => create().and_then(|new| delete().map(|()| new)),
            _ => self.write(prior, saved, config, lifecycle),
        }
    }

    pub fn delete(&self, prior: &Instance, planned: &Object) -> Outcome<()> {
        let (object, outcome) = self.apply_change(&prior.object.value, planned, &NULL)?;
        let shown = [("state", &object.value)];
        let outcome =
            outcome.and_then(|()| expect("a deleted object stays", object.value.is_null(), &shown));
        outcome.map_err(|fault| fault.leaving(Instance { object, ..prior.clone() }))
    }

    /// Plans again, and then creates or updates.
    pub fn write(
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
        let (object, outcome) = self.apply_change(before, &last.planned, config)?;
        let outcome = outcome.and_then(|()| {
            let shown = [("planned", planned), ("state", &object.value)];
            let kind = "the result is inconsistent";
            expect(kind, !object.value.has_unknown(), &shown)?;
            judge(kind, compatible(planned, &object.value), &shown)
        });
        let mut written = Instance { object, is_tainted: false, sensitive: last.sensitive };
        let Err(fault) = outcome else { return Ok(written) };
        null_unknowns(&mut written.object.value);
        // An object that a failed create has left is replaced by the next apply.
        Err(fault.leaving(Instance { is_tainted: before.is_null(), ..written }))
    }
}
