//! Taking one step, and getting back to a known configuration.

use std::sync::atomic::Ordering;

use provider_sdk::value::Value;

use super::{Flow, Session, Stop, past_fault};
use crate::exercise::subject::{Actions, FailedApply, Instance, Result, Subject, is_instance_of};
use crate::exercise::symptom::{Symptom, message};
use crate::exercise::{Check, Progress};
use crate::failure::Failure;
use crate::json::Action;

pub(super) enum Outcome {
    Passed,
    Refused(String),
    Faulty(Symptom),
}

/// An apply that succeeded, with the state on both sides of it.
pub(super) struct Applied {
    pub(super) actions: Actions,
    pub(super) before: Vec<Instance>,
    pub(super) after: Vec<Instance>,
}

impl<S: Subject> Session<'_, S> {
    /// Applies the starting configuration, and checks each of its resources.
    pub(super) fn start(&mut self) -> Flow<()> {
        self.spend("the starting configuration")?;
        let before = self.subject.stored();
        let applied = self.subject.apply();
        for resource in &mut self.resources {
            resource.history.push(resource.base.clone());
        }
        let actions = applied.map_err(|FailedApply { failure, .. }| {
            let culprit = self.culprit(&failure).unwrap_or(0);
            match Symptom::of_failed_apply(&failure, self.resources[culprit].shape) {
                Some(symptom) => self.fail_at_start(culprit, symptom),
                None => Stop::NotStarted(failure),
            }
        })?;
        let applied = Applied { actions, before, after: self.subject.stored() };
        let inspection = self.subject.inspect(None).map_err(|failure| {
            let culprit = self.culprit(&failure).unwrap_or(0);
            self.fail_at_start(culprit, Symptom::of_failed_plan(&failure))
        })?;
        for index in 0..self.resources.len() {
            let first = self.instances(index, &applied.after).next().cloned();
            if first.is_none() {
                self.note(index, "it has no instance, so nothing of it is exercised.");
                let trials = self.resources[index].trials.iter_mut();
                trials.for_each(|trial| trial.argument.left_alone = Some("there is no instance"));
            }
            self.resources[index].first_instance = first;
            if let Some(symptom) = self.judge(index, &applied, &inspection) {
                past_fault(self.report_fault(index, symptom))?;
            }
        }
        Ok(())
    }

    /// Applies `config` and makes every check. Reports a fault, and returns any refusal.
    pub(super) fn step(
        &mut self,
        index: usize,
        config: &Value,
        doing: &str,
    ) -> Flow<Option<String>> {
        match self.attempt(index, config, doing)? {
            Outcome::Passed => {
                self.resources[index].last_good = config.clone();
                Ok(None)
            }
            Outcome::Refused(refusal) => Ok(Some(self.resources[index].masked_text(&refusal))),
            Outcome::Faulty(symptom) => self.report_fault(index, symptom).map(|()| None),
        }
    }

    /// Applies `config` and makes every check.
    pub(super) fn attempt(&mut self, index: usize, config: &Value, doing: &str) -> Flow<Outcome> {
        Ok(match self.apply(index, config, doing)? {
            Ok(applied) => self.check(index, &applied).map_or(Outcome::Passed, Outcome::Faulty),
            Err(outcome) => outcome,
        })
    }

    /// Applies `config` to the object, or to a new one if that has no history.
    pub(super) fn apply(
        &mut self,
        index: usize,
        config: &Value,
        doing: &str,
    ) -> Flow<std::result::Result<Applied, Outcome>> {
        self.spend(&format!("{}{doing}", self.resources[index].address))?;
        if self.resources[index].history.is_empty() {
            self.destroy(index)?;
        }
        let before = self.subject.stored();
        self.set(index, config);
        match self.subject.apply() {
            Ok(actions) => {
                self.resources[index].history.push(config.clone());
                Ok(Ok(Applied { actions, before, after: self.subject.stored() }))
            }
            Err(failed) => {
                let outcome = self.judge_failed_apply(index, &before, &failed);
                if matches!(outcome, Outcome::Faulty(_)) {
                    self.resources[index].history.push(config.clone());
                }
                Ok(Err(outcome))
            }
        }
    }

    /// Brings the resource to `config`, anew if it must. Returns whether it got there.
    pub(super) fn go_to(&mut self, index: usize, config: &Value) -> Flow<bool> {
        // In place, then anew, and once more if that shows a fault which can be muted.
        for _ in 0..3 {
            let resource = &self.resources[index];
            if resource.is_at(config) || resource.dead_ends.contains(config) {
                break;
            }
            let is_new = resource.history.is_empty();
            match self.step(index, config, ": to the next starting point") {
                Ok(Some(refusal)) if is_new && config == self.resources[index].base => {
                    let address = self.resources[index].address;
                    return Err(Stop::Failed(format!(
                        "{address} cannot be created again: {refusal}"
                    )));
                }
                Ok(Some(_)) if is_new => break,
                Ok(Some(_)) => self.resources[index].history.clear(),
                outcome => past_fault(outcome.map(drop))?,
            }
        }
        let resource = &mut self.resources[index];
        if !resource.is_at(config) && config == resource.base {
            let problem = format!("the starting configuration of {} has a fault", resource.address);
            return Err(Stop::Failed(problem));
        }
        if !resource.is_at(config) {
            resource.dead_ends.push(config.clone());
        }
        Ok(resource.is_at(config))
    }

    /// Brings every other resource to its starting configuration.
    pub(super) fn reset_all_but(&mut self, spared: usize) -> Flow<()> {
        for index in (0..self.resources.len()).filter(|index| *index != spared) {
            self.go_to(index, self.resources[index].base)?;
        }
        Ok(())
    }

    /// Destroys the resource, with whatever depends on it.
    pub(super) fn destroy(&mut self, index: usize) -> Flow<()> {
        let (address, base) = (self.resources[index].address, self.resources[index].base);
        let stored = self.subject.stored();
        if self.instances(index, &stored).next().is_none() {
            return Ok(());
        }
        self.set(index, base);
        let Err(failure) = self.destroy_by_any_means(Some(address)) else { return Ok(()) };
        let fix = "Have `delete` succeed, and wait until the object is gone.";
        let symptom =
            Symptom::new(Check::Deletion, "no error from `delete`", &message(&failure), fix);
        let configs = [self.resources[index].last_good.clone()];
        self.record_fault(index, symptom, &configs, configs[0] == *base);
        Err(Stop::Failed(format!("{address} cannot be deleted")))
    }

    pub(super) fn destroy_everything(&mut self) -> Result<()> {
        for index in 0..self.resources.len() {
            self.set(index, self.resources[index].base);
        }
        if self.subject.stored().is_empty() { Ok(()) } else { self.destroy_by_any_means(None) }
    }

    pub(super) fn instances<'i>(
        &self,
        index: usize,
        all: &'i [Instance],
    ) -> impl Iterator<Item = &'i Instance> + use<'i, S> {
        let address = self.resources[index].address.to_owned();
        all.iter().filter(move |instance| is_instance_of(&instance.address, &address))
    }

    /// The resource that an error of `failure` names.
    pub(super) fn culprit(&self, failure: &Failure) -> Option<usize> {
        let addresses = failure.errors().iter().filter_map(|error| error.address.as_deref());
        let position =
            |address| self.resources.iter().position(|r| is_instance_of(address, r.address));
        addresses.filter_map(position).next()
    }

    /// Fails unless `count` more steps may be taken.
    pub(super) fn afford(&self, count: usize) -> Flow<()> {
        if self.options.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Stop::Interrupted);
        }
        if self.report.steps + count > self.options.budget {
            return Err(Stop::OutOfBudget);
        }
        Ok(())
    }

    fn fail_at_start(&mut self, index: usize, symptom: Symptom) -> Stop {
        self.record_fault(index, symptom, std::slice::from_ref(self.resources[index].base), true);
        Stop::Failed("the starting configuration has a fault".into())
    }

    fn spend(&mut self, doing: &str) -> Flow<()> {
        self.afford(1)?;
        self.report.steps += 1;
        (self.options.on_step)(&Progress {
            step: self.report.steps,
            budget: self.report.budget,
            doing,
        });
        Ok(())
    }

    fn set(&mut self, index: usize, config: &Value) {
        let resource = &self.resources[index];
        self.subject.set(resource.address, resource.shape, config);
    }

    /// The fault may be in `read`, or a value that was tried may protect the object from deletion.
    fn destroy_by_any_means(&mut self, address: Option<&str>) -> Result<()> {
        let Err(failure) = self.subject.destroy(address, true) else { return Ok(()) };
        if self.subject.destroy(address, false).is_ok() {
            return Ok(());
        }
        let is_changed = self.resources.iter().any(|resource| resource.last_good != *resource.base);
        if !is_changed && self.report.faults.is_empty() {
            return Err(failure);
        }
        // Even an apply that fails may have lifted the protection.
        let _ = self.subject.apply();
        self.subject.destroy(address, true)
    }

    fn judge_failed_apply(
        &mut self,
        index: usize,
        before: &[Instance],
        failed: &FailedApply,
    ) -> Outcome {
        let FailedApply { failure, actions } = failed;
        let resource = &self.resources[index];
        if let Some(symptom) = Symptom::of_failed_apply(failure, resource.shape) {
            return Outcome::Faulty(symptom);
        }
        let address = resource.address;
        let former = resource.history.last().cloned();
        self.set(index, former.as_ref().unwrap_or(resource.base));
        let refusal = message(failure);
        if former.is_none() || actions.is_empty() {
            return Outcome::Refused(refusal);
        }

        let inspection = match self.subject.inspect(None) {
            Ok(inspection) => inspection,
            Err(failure) => return Outcome::Faulty(Symptom::of_failed_plan(&failure)),
        };
        let is_updated = |(instance, action): &(String, Action)| {
            *action == Action::Update && is_instance_of(instance, address)
        };
        let update_failed = actions.iter().any(is_updated) && self.culprit(failure) == Some(index);
        if update_failed
            && !self.is_combining
            && let Some(symptom) = self.harm_done(index, before, &inspection, &refusal)
        {
            return Outcome::Faulty(symptom);
        }
        // A replacement deletes the old object before the new one is refused.
        if inspection.pending.iter().any(|pending| is_instance_of(&pending.address, address)) {
            self.resources[index].history.clear();
        }
        Outcome::Refused(refusal)
    }
}
