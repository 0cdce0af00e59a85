//! One object's life, step by step, and what the SDK promises of each apply.

use fastrand::Rng;
use provider_sdk::__private::Words;
use provider_sdk::value::Value;
use provider_sdk_testing::Action;

use super::api::{Api, Remote};
use super::edits::Author;
use super::laws::{Planning, Wish, has_secrets};
use super::meaning::{Ignore, has_twins, is_input, same, with_defaults};
use super::provider::{Installed, Model, Served, provider_config};
use super::quirks::{with_create_only_compared, without_kept};
use super::releases::{History, Release, migrated};
use super::spec::Node;
use super::steps::{Refresh, Run, Step};
use super::terraform::values::coalesced;
use super::terraform::{
    Change, IgnoreChanges, ImportKey, Instance, Lifecycle, Outcome, Walk, expect,
};

/// A resource type, ready for Terraform's calls in each of its releases.
pub struct Subject {
    pub api: Api,
    new: (Served, Installed),
    old: Option<(Served, Installed)>,
}

impl Subject {
    pub fn new(model: &Model) -> Self {
        let api = Api::default();
        let start = |release| {
            let served = model.serve(0, release, &api);
            let installed = served.install();
            (served, installed)
        };
        let new = start(Release::New);
        let old = model.node.has_history().then(|| start(Release::Old));
        Self { api, new, old }
    }

    fn release(&self, release: Release) -> (&Node, &Installed) {
        let old = self.old.as_ref().filter(|_| release == Release::Old);
        let (served, installed) = old.unwrap_or(&self.new);
        (&served.node, installed)
    }
}

/// Why a sequence cannot go on, though nothing is at fault.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// The API or a hook made one element of two, so the API does not store what it was given.
    Merged,
    /// `ignore_changes` made a configuration that no `update` could take, and the plan said so.
    Refused,
    /// The provider was unknown at plan, so a replacement had to wait for the next one.
    Postponed,
}

pub struct Sequence<'a> {
    subject: &'a Subject,
    name: String,
    state: Instance,
    /// Whether the API has fields that state has not been refreshed with.
    is_stale: bool,
    /// Whether the object was imported, and has not been updated since.
    is_imported: bool,
    /// Whether `ignore_changes` gives cause to change what the last step stored.
    is_unsettled: bool,
    pub steps: Vec<Step>,
    /// Of the steps that passed.
    pub actions: Vec<Action>,
    /// How many unsound configurations validation refused.
    pub refusals: u64,
    /// If there is one, the last step was cut short.
    pub ending: Option<Ending>,
}

impl Step {
    /// Does to the API what happens there before this step. `node` is the step's schema.
    pub fn prepare(&self, node: &Node, last: Option<&Step>, remote: &mut Remote) {
        if last.is_some_and(|last| last.release != self.release) {
            let object = remote.object.as_ref().map(|old| migrated(node, old, Author::Server));
            remote.has_merged = object.as_ref().is_some_and(|object| has_twins(node, object));
            remote.object = object.map(coalesced);
        }
        if let Some(drift) = &self.drift {
            remote.object = Some(drift.clone()).filter(|object| !object.is_null());
        }
    }
}

impl<'a> Sequence<'a> {
    pub fn new(subject: &'a Subject, name: String) -> Self {
        Self {
            subject,
            name,
            state: Instance::default(),
            is_stale: false,
            is_imported: false,
            is_unsettled: false,
            steps: Vec::new(),
            actions: Vec::new(),
            refusals: 0,
            ending: None,
        }
    }

    pub fn run_random(&mut self, rng: &mut Rng, runs: &[Run]) -> Outcome<()> {
        while self.steps.len() < runs.len() && self.ending.is_none() {
            let step = self.random_step(rng, runs[self.steps.len()]);
            let (node, installed) = self.subject.release(step.release);
            if let Some(config) = step.unsound_config(node) {
                let walk = installed.walk(&provider_config(step.run.region()));
                let is_refused = walk.validate(&config).is_err();
                expect("twins pass validation", is_refused, &[("config", &config)])?;
                self.refusals += 1;
            } else {
                self.run(step)?;
            }
        }
        Ok(())
    }

    fn random_step(&self, rng: &mut Rng, run: Run) -> Step {
        let Some(last) = self.steps.last() else {
            let release = if self.subject.old.is_some() { Release::Old } else { Release::New };
            return Step::first(rng, self.subject.release(release).0, &self.name, release, run);
        };
        let release = if rng.bool() { Release::New } else { last.release };
        let (node, _) = self.subject.release(release);
        let mut remote = self.with_remote(|remote| remote.object.clone().unwrap());
        let mut config = last.config.clone();
        let mut lifecycle = last.lifecycle.clone();
        if release != last.release {
            remote = migrated(node, &remote, Author::Server);
            config = migrated(node, &config, Author::User);
            lifecycle.ignore_changes = IgnoreChanges::Nothing;
        }
        Step { config, lifecycle, release, run, ..Step::default() }.vary(rng, node, remote)
    }

    fn with_remote<T>(&self, work: impl FnOnce(&mut Remote) -> T) -> T {
        self.subject.api.with(&self.name, work)
    }

    pub fn run(&mut self, step: Step) -> Outcome<()> {
        let outcome = self.try_step(&step);
        self.steps.push(step);
        if self.with_remote(|remote| remote.has_merged) {
            self.ending = Some(Ending::Merged);
            return Ok(());
        }
        outcome
    }

    fn try_step(&mut self, step: &Step) -> Outcome<()> {
        let (node, installed) = self.subject.release(step.release);
        self.with_remote(|remote| step.prepare(node, self.steps.last(), remote));
        if self.with_remote(|remote| remote.has_merged) {
            return Ok(());
        }
        let walk = installed.walk(&provider_config(step.run.early_region()));
        let prior = self.prior_state(step, &walk)?;
        let early = coalesced(step.early.clone());
        let config = coalesced(step.config.clone());
        let wish = |config, region| {
            Wish::new(
                node,
                &installed.target.planned_config(&prior, config, &step.lifecycle),
                &region,
            )
        };
        let early_wish = wish(&early, step.run.early_region());
        let last_wish = wish(&config, step.run.region());
        let whole_wish = Wish::new(node, &config, &step.run.region());
        // Validation sees neither what hooks set nor the provider's defaults.
        let is_merged = |wish: &Wish| has_twins(node, &wish.hooked) && is_input(node, &wish.plain);
        if [&early_wish, &last_wish, &whole_wish].into_iter().any(is_merged) {
            self.ending = Some(Ending::Merged);
            return Ok(());
        }
        let may_refuse = !is_input(node, &last_wish.plain);

        walk.validate(&early)?;
        let change = match walk.plan(&prior, &early, &step.lifecycle, step.replace) {
            Err(fault) if may_refuse && fault.detail.contains("`ignore_changes`") => {
                self.ending = Some(Ending::Refused);
                return Ok(());
            }
            outcome => outcome?,
        };
        let planning = Planning {
            node,
            step,
            prior: &prior.object.value,
            is_tainted: prior.is_tainted,
            is_imported: self.is_imported,
            changes_sensitivity: change.changes_sensitivity(&prior),
            early: early_wish,
            last: last_wish,
            change: &change,
        };
        planning.check()?;
        if change.action == Action::NoOp && planning.may_find_cause_late() {
            self.ending = Some(Ending::Postponed);
            return Ok(());
        }

        let writes = self.with_remote(|remote| remote.writes);
        let walk = installed.walk(&provider_config(step.run.region()));
        if early.has_unknown() {
            walk.validate(&config)?;
        }
        self.state = match walk.apply(&prior, &change, &config, &step.lifecycle) {
            // An unknown value can hide the trouble until the final plan, but no longer.
            Err(fault) if may_refuse && early.has_unknown() && fault.kind == "the plan fails" => {
                self.ending = Some(Ending::Refused);
                return Ok(());
            }
            Err(fault)
                if fault.kind.starts_with("the final plan") && planning.may_find_cause_late() =>
            {
                self.ending = Some(Ending::Postponed);
                return Ok(());
            }
            outcome => outcome?,
        };
        self.is_stale &= !change.is_replacement();
        self.is_imported &= change.action != Action::Create
            && !change.is_replacement()
            && self.state.object.value == prior.object.value
            && self.with_remote(|remote| remote.writes) == writes;
        let stored = if change.is_replacement() { &whole_wish } else { &planning.last };
        self.check_remote(&planning, &stored.hooked, writes)?;
        // Ignoring a value that was omitted makes it the user's, which can ask for something new:
        // hooks then run inside it, and a map of which one key is ignored has only that key.
        let next_config = || installed.target.planned_config(&self.state, &config, &step.lifecycle);
        self.is_unsettled = step.lifecycle.ignore_changes != IgnoreChanges::Nothing
            && !same(
                &with_create_only_compared(node),
                &Wish::new(node, &next_config(), &step.run.region()).hooked,
                &self.state.object.value,
                Ignore::Omitted,
            );
        if !self.is_unsettled {
            self.check_next_plans(&walk, &change, &config, &step.lifecycle)?;
        }
        self.actions.push(change.action);
        Ok(())
    }

    /// The state that the step's plan starts from.
    fn prior_state(&mut self, step: &Step, walk: &Walk<'_>) -> Outcome<Instance> {
        let (node, installed) = self.subject.release(step.release);
        let last_release = self.steps.last().map_or(step.release, |last| last.release);
        let writer = &self.subject.release(last_release).1.target;
        self.is_stale |=
            last_release != step.release && node.any(&|attr| attr.history == History::Added);
        self.is_stale &= !step.import && !step.run.reads();
        // An import is remembered only by a release that has something to adopt.
        if last_release != step.release {
            let (old, _) = self.subject.release(last_release);
            self.is_imported &= old.any(&|attr| attr.is(Words::UNRETURNED | Words::EXTENDABLE));
        }
        if step.import {
            self.is_imported = true;
            return walk.import(ImportKey::Id(&self.name));
        }
        self.state.is_tainted = step.taint;
        match step.run.refresh {
            Refresh::InPlan => walk.refresh(&walk.load(&self.state, writer)?),
            Refresh::Never => walk.load(&self.state, writer),
            Refresh::Beforehand => {
                let own_walk = installed.walk(&provider_config(step.run.region()));
                walk.load(&own_walk.refresh(&own_walk.load(&self.state, writer)?)?, walk.target)
            }
        }
    }

    fn check_remote(&self, planning: &Planning<'_>, asked: &Value, writes: u64) -> Outcome<()> {
        let node = planning.node;
        self.with_remote(|remote| {
            expect("the object is lost", remote.object.is_some(), &[])?;
            expect("a replaced object stays", remote.deposed.is_none(), &[])?;
            let object = remote.object.as_ref().unwrap();
            let is_written = remote.writes > writes;
            let shown = [("prior", planning.prior), ("asked", asked), ("remote", object)];
            expect("a needless call to the API", !(is_written && planning.is_met()), &shown)?;
            let is_stored = if is_written {
                same(node, asked, object, Ignore::Omitted)
            } else {
                let [asked, object] = [asked, object].map(|value| without_kept(node, value));
                self.is_stale || same(node, &asked, &object, Ignore::Omitted)
            };
            expect("the API lacks what was configured", is_stored, &shown)?;
            let is_sent = is_written || planning.may_store_without_call();
            expect("a change is not sent", is_sent, &shown)?;
            let written = with_defaults(
                node,
                &coalesced(planning.step.config.clone()),
                &planning.step.run.region(),
            );
            let has_secrets = !is_written || has_secrets(node, &written, object);
            expect("the API lacks a write-only value", has_secrets, &shown)
        })
    }

    fn check_next_plans(
        &self,
        walk: &Walk<'_>,
        change: &Change,
        config: &Value,
        lifecycle: &Lifecycle,
    ) -> Outcome<()> {
        let stored = &self.state.object.value;
        if change.action != Action::NoOp {
            let next = walk.plan(&self.state, config, lifecycle, false)?;
            let shown = [("state", stored), ("config", config), ("planned", &next.planned.value)];
            expect("the next plan is not empty", next.action == Action::NoOp, &shown)?;
        }
        if self.is_stale {
            return Ok(());
        }
        let refreshed = walk.refresh(&self.state)?;
        let shown = [("stored", stored), ("read", &refreshed.object.value)];
        expect("a refresh shows false drift", refreshed.object.value == *stored, &shown)?;
        let next = walk.plan(&refreshed, config, lifecycle, false)?;
        let shown = [("state", stored), ("config", config), ("planned", &next.planned.value)];
        expect("after a refresh, the next plan is not empty", next.action == Action::NoOp, &shown)
    }

    /// Whether the next plan, which refreshes, may rightly show a change.
    pub fn may_change_again(&self) -> bool {
        self.is_stale || self.is_unsettled
    }
}
