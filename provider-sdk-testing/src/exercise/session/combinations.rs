//! Several arguments at once, each with a value that has passed by itself.

use provider_sdk::value::Value;

use super::{Flow, Session, Stop};
use crate::exercise::subject::Subject;

/// How often a set of arguments that is refused as a whole is split in two.
const MOST_SPLITS: u32 = 3;
const MOST_EDITS: usize = 3;
/// One combination in this many goes to a new object.
const CREATION_ODDS: u32 = 6;

impl<S: Subject> Session<'_, S> {
    /// So far each value has reached the API by an update, and `create` may forget it.
    pub(super) fn try_creation_with_everything(&mut self, index: usize) -> Flow<()> {
        self.create_with(index, &self.combinable(index), MOST_SPLITS)
    }

    /// A random walk from the fullest configuration, where an update has the most to lose.
    pub(super) fn try_random_combinations(&mut self, index: usize) -> Flow<()> {
        let mut current = self.resources[index].fullest.clone();
        if self.combinable(index).is_empty() || self.options.combinations == 0 {
            return Ok(());
        }
        if !self.go_to(index, &current)? {
            current = self.resources[index].base.clone();
        }
        for _ in 0..self.options.combinations {
            let config = self.randomly_edited(index, &current);
            if self.random.u32(..CREATION_ODDS) == 0 {
                self.resources[index].history.clear();
            }
            if !self.resources[index].is_at(&config) && self.combine(index, &config)? {
                current = config;
            }
        }
        Ok(())
    }

    fn create_with(&mut self, index: usize, trials: &[usize], splits: u32) -> Flow<()> {
        let resource = &mut self.resources[index];
        let mut config = resource.base.clone();
        for trial in trials.iter().map(|trial| &resource.trials[*trial]).filter(|t| !t.is_faulty) {
            if let Some(value) = trial.accepted.iter().find(|value| !value.is_null()) {
                config = trial.argument.assigned(&config, value, 0);
            }
        }
        if config == *resource.base {
            return Ok(());
        }
        resource.history.clear();
        if self.combine(index, &config)? {
            let resource = &mut self.resources[index];
            if resource.fullest == *resource.base {
                resource.fullest = config;
            }
        } else if trials.len() > 1 && splits > 0 {
            let (first, second) = trials.split_at(trials.len() / 2);
            self.create_with(index, first, splits - 1)?;
            self.create_with(index, second, splits - 1)?;
        }
        Ok(())
    }

    /// Returns whether `config` passed.
    fn combine(&mut self, index: usize, config: &Value) -> Flow<bool> {
        self.is_combining = true;
        let outcome = self.step(index, config, ": a combination");
        self.is_combining = false;
        let has_passed = match outcome {
            Err(Stop::Fault) => false,
            outcome => outcome?.is_none(),
        };
        self.report.combinations += usize::from(has_passed);
        Ok(has_passed)
    }

    fn randomly_edited(&mut self, index: usize, config: &Value) -> Value {
        let combinable = self.combinable(index);
        let resource = &self.resources[index];
        let mut config = config.clone();
        for _ in 0..self.random.usize(1..=MOST_EDITS) {
            if let Some(trial) =
                self.random.choice(&combinable).map(|trial| &resource.trials[*trial])
                && let Some(value) = self.random.choice(&trial.accepted)
            {
                config = trial.argument.assigned(&config, value, self.random.usize(..2));
            }
        }
        config
    }

    fn combinable(&self, index: usize) -> Vec<usize> {
        let trials = self.resources[index].trials.iter().enumerate();
        let sound = trials.filter(|(_, trial)| !trial.is_faulty && !trial.accepted.is_empty());
        sound.map(|(position, _)| position).collect()
    }
}
