//! One object's life, step by step, and the SDK's promises beyond Terraform's rules.

use std::fmt;

use fastrand::Rng;
use provider_sdk::value::Value;
use provider_sdk_testing::Action;

use super::api::{Api, Remote};
use super::edits::{Author, Editor};
use super::meaning::{Cause, Ignore, cause, has_twins, needs_update, same, with_defaults};
use super::rules::valid_plan;
use super::spec::{Kind, Node, Source};
use super::values::{children, coalesced, get, get_mut};
use super::walk::{Object, Outcome, Target, expect};

pub const STEPS: usize = 4;

/// One `terraform apply`, and what happens before it.
#[derive(Clone, Default)]
pub struct Step {
    /// As the user wrote it, so a set may repeat an element.
    pub config: Value,
    /// The same, with the parts that are unknown until apply.
    pub early: Value,
    /// What the remote object becomes behind Terraform's back; null deletes it.
    pub drift: Option<Value>,
    /// Whether the state is lost, and the object imported.
    pub import: bool,
}

impl Step {
    /// The configuration, early or final, that validation has to refuse.
    pub fn unsound_config(&self, node: &Node) -> Option<Value> {
        let mut configs = [&self.config, &self.early].into_iter().map(|v| coalesced(v.clone()));
        configs.find(|config| has_twins(node, &with_defaults(node, config)))
    }

    pub fn drift_in(&self, remote: &mut Remote) {
        if let Some(drift) = &self.drift {
            remote.object = Some(drift.clone()).filter(|object| !object.is_null());
        }
    }
}

pub struct Sequence<'a> {
    target: &'a Target<'a>,
    api: &'a Api,
    pub name: String,
    state: Object,
    pub steps: Vec<Step>,
    /// Of the steps that passed.
    pub actions: Vec<Action>,
    /// How many unsound configurations validation refused.
    pub refusals: u64,
    /// Whether the API had to make one element of two. It then does not store what it was given,
    /// and the sequence ends.
    pub has_merged: bool,
}

impl<'a> Sequence<'a> {
    pub fn new(target: &'a Target<'a>, api: &'a Api, name: String) -> Self {
        let (state, steps, actions, refusals, has_merged) = Default::default();
        Self { target, api, name, state, steps, actions, refusals, has_merged }
    }

    pub fn run_random(&mut self, seed: u64) -> Outcome<()> {
        let rng = &mut Rng::with_seed(seed);
        while self.steps.len() < STEPS && !self.has_merged {
            let step = self.random_step(rng);
            if let Some(config) = step.unsound_config(self.target.node) {
                let is_refused = self.target.walk().validate(&config).is_err();
                expect("twins pass validation", is_refused, &[("config", &config)])?;
                self.refusals += 1;
            } else {
                self.run(step)?;
            }
        }
        Ok(())
    }

    fn random_step(&self, rng: &mut Rng) -> Step {
        let node = self.target.node;
        let mut step = Step::default();
        let mut remote = self.api.with(&self.name, |remote| remote.object.clone());
        if let Some(last) = self.steps.last() {
            step.config = last.config.clone();
            step.import = rng.u8(..8) == 0;
            if !step.import && rng.u8(..40) == 0 {
                (step.drift, remote) = (Some(Value::Null), None);
            } else if let Some(remote) = remote.as_mut().filter(|_| rng.u8(..5) == 0) {
                let mut drifted = remote.clone();
                Editor { rng, author: Author::Server }.edit(node, &mut drifted);
                if !has_twins(node, &drifted) {
                    *remote = coalesced(drifted);
                    step.drift = Some(remote.clone());
                }
            }
        }
        let [adopts, respells, hides] = [8, 3, 3].map(|rarity| rng.u8(..rarity) == 0);
        let edits = [0, 1, 1, 1, 2, 3][rng.usize(..6)];
        let mut user = Editor { rng, author: Author::User };
        if step.config.is_null() {
            step.config = user.fresh(node);
            *get_mut(&mut step.config, "name") = self.name.as_str().into();
        } else if let Some(remote) = remote.filter(|_| adopts) {
            step.config = remote;
            user.adopt(node, &mut step.config);
        }
        (0..edits).for_each(|_| user.edit(node, &mut step.config));
        if respells {
            user.respell(node, &mut step.config);
        }
        step.early = step.config.clone();
        if hides {
            user.hide(node, &mut step.early, false);
        }
        step
    }

    pub fn run(&mut self, step: Step) -> Outcome<()> {
        let (early, config) = (coalesced(step.early.clone()), coalesced(step.config.clone()));
        let (target, node, import) = (self.target, self.target.node, step.import);
        let writes = self.api.with(&self.name, |remote| {
            step.drift_in(remote);
            remote.writes
        });
        self.steps.push(step);

        let walk = target.walk();
        if import {
            self.state = walk.import(&self.name)?;
        }
        let prior = walk.refresh(&self.state)?;
        walk.validate(&early)?;
        let change = walk.plan(&prior, &early)?;
        let planned = &change.planned.value;
        let shown = [("prior", &prior.value), ("config", &early), ("planned", planned)];
        expect("the plan has twins", !has_twins(node, planned), &shown)?;
        let desired = with_defaults(node, &config);
        let is_met = same(node, &desired, &prior.value, Ignore::Omitted);
        let shown = [("prior", &prior.value), ("early", &early), ("config", &config)];
        let is_known = !early.has_unknown();
        if change.action == Action::Replace {
            let early = with_defaults(node, &early);
            let has_cause = cause(node, &early, &prior.value) != Cause::No
                || !needs_update(node) && !same(node, &early, &prior.value, Ignore::Omitted);
            expect("replaced without cause", has_cause, &shown)?;
        } else if change.action != Action::Create {
            expect("not replaced", cause(node, &desired, &prior.value) != Cause::Yes, &shown)?;
            let may_stay =
                is_met && is_known && valid_plan(node, &prior.value, &config, &prior.value).is_ok();
            expect("a needless update", !may_stay || change.action == Action::NoOp, &shown)?;
        }

        let walk = target.walk();
        if !is_known {
            walk.validate(&config)?;
        }
        let applied = walk.apply(&prior, &change, &config);
        self.has_merged = self.api.with(&self.name, |remote| remote.has_merged);
        if self.has_merged {
            return Ok(());
        }
        self.state = applied?;
        self.actions.push(change.action);
        self.api.with(&self.name, |remote| {
            let (object, is_written) = (remote.object.as_ref().unwrap(), remote.writes > writes);
            let shown = [("prior", &prior.value), ("config", &config), ("remote", object)];
            let is_needless = is_written && is_met && is_known;
            expect("a needless call to the API", !is_needless, &shown)?;
            let is_stored = same(node, &desired, object, Ignore::Omitted)
                && (!is_written || has_secrets(node, &config, object));
            expect("the API lacks what was configured", is_stored, &shown)
        })?;

        // An empty plan may rest on a refresh; what an apply stored may not.
        if change.action != Action::NoOp {
            self.expect_empty("without refresh, the next plan is not empty", &walk, &config)?;
        }
        let refreshed = walk.refresh(&self.state)?;
        let shown = [("stored", &self.state.value), ("read", &refreshed.value)];
        expect("a refresh shows false drift", refreshed.value == self.state.value, &shown)?;
        self.expect_empty("the next plan is not empty", &walk, &config)
    }

    fn expect_empty(
        &self,
        kind: &'static str,
        walk: &super::walk::Walk<'_>,
        config: &Value,
    ) -> Outcome<()> {
        let next = walk.plan(&self.state, config)?;
        let shown =
            [("state", &self.state.value), ("config", config), ("planned", &next.planned.value)];
        expect(kind, next.action == Action::NoOp, &shown)
    }
}

/// Whether `remote` has the write-only values of `config`.
fn has_secrets(node: &Node, config: &Value, remote: &Value) -> bool {
    match &node.kind {
        Kind::Leaf(_) | Kind::Set(_) => true,
        Kind::Object(attrs) => attrs.iter().all(|attr| {
            let (config, remote) = (get(config, attr.name), get(remote, attr.name));
            match attr.source {
                Source::WriteOnly => same(&attr.node, config, remote, Ignore::Nothing),
                _ => config.is_null() || has_secrets(&attr.node, config, remote),
            }
        }),
        _ => (children(config).zip(children(remote)).enumerate())
            .all(|(at, (config, remote))| has_secrets(node.child(at), config, remote)),
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(drift) = &self.drift {
            write!(f, "drift to {drift}; ")?;
        }
        if self.import {
            write!(f, "import; ")?;
        }
        if self.early.has_unknown() {
            write!(f, "plan {}; ", self.early)?;
        }
        write!(f, "apply {}", self.config)
    }
}
