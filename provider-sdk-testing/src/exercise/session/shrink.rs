//! Cutting a fault down to the fewest steps and arguments, and reporting it.

use provider_sdk::value::Value;

use super::step::Outcome;
use super::{Flow, Session, Stop};
use crate::exercise::argument::Argument;
use crate::exercise::compare::is_within;
use crate::exercise::config::members_mut;
use crate::exercise::subject::Subject;
use crate::exercise::symptom::Symptom;
use crate::exercise::{Check, Fault};

/// The shortest way to a symptom so far.
struct Case {
    configs: Vec<Value>,
    symptom: Symptom,
    /// Whether the symptom has shown a second time.
    is_repeated: bool,
}

impl<S: Subject> Session<'_, S> {
    /// Reports a symptom that the resource's history has led to. It never returns `Ok`.
    pub(super) fn report_fault(&mut self, index: usize, symptom: Symptom) -> Flow<()> {
        let resource = &mut self.resources[index];
        let configs = std::mem::take(&mut resource.history);
        let is_base = configs == [resource.base.clone()];
        if !symptom.attribute.is_empty() && self.is_known(index, &symptom) {
            return Err(Stop::Fault);
        }
        let mut case = Case { configs, symptom, is_repeated: is_base };
        let outcome = if is_base { Ok(()) } else { self.shrink(index, &mut case) };
        let resource = &mut self.resources[index];
        resource.history.clear();
        if is_base && matches!(case.symptom.check, Check::Import | Check::Plan) {
            // The object itself is sound, and can be used further.
            resource.history.push(resource.base.clone());
        }
        self.record_fault(index, case.symptom, &case.configs, outcome.is_ok() && case.is_repeated);
        outcome.and(Err(Stop::Fault))
    }

    pub(super) fn record_fault(
        &mut self,
        index: usize,
        mut symptom: Symptom,
        configs: &[Value],
        is_minimal: bool,
    ) {
        let resource = &mut self.resources[index];
        let path = symptom.attribute.clone();
        match symptom.check {
            Check::Import if path.is_empty() => {
                resource.settings.skips_import |= configs.last() == Some(resource.base);
            }
            Check::Import => resource.muted_in_import.push(path),
            Check::Refresh | Check::Plan if !path.is_empty() => resource.muted.push(path),
            _ => {}
        }
        if symptom.attribute.is_empty() {
            let edited = self.last_edited(index, configs);
            symptom.attribute = edited.last().map(|last| last.path.clone()).unwrap_or_default();
        }
        if symptom.check != Check::Import {
            let trials = self.resources[index].trials.iter_mut();
            trials.for_each(|trial| trial.is_faulty |= trial.argument.path == symptom.attribute);
        }
        if self.is_known(index, &symptom) {
            return;
        }
        let resource = &self.resources[index];
        let print =
            |config| self.subject.print(resource.address, resource.shape, &resource.masked(config));
        self.report.faults.push(Fault {
            resource: resource.address.to_owned(),
            attribute: symptom.attribute,
            check: symptom.check,
            expected: resource.masked_text(&symptom.expected),
            actual: resource.masked_text(&symptom.actual),
            fix: resource.masked_text(&symptom.fix),
            configurations: configs.iter().map(print).collect(),
            is_minimal,
        });
    }

    fn is_known(&self, index: usize, symptom: &Symptom) -> bool {
        self.report.faults.iter().any(|fault| {
            fault.resource == self.resources[index].address
                && fault.check == symptom.check
                && fault.attribute == symptom.attribute
        })
    }

    fn shrink(&mut self, index: usize, case: &mut Case) -> Flow<()> {
        self.keep_last_steps(index, case)?;
        if case.is_repeated {
            self.drop_steps(index, case)?;
            self.drop_arguments(index, case)?;
        }
        Ok(())
    }

    /// Finds the fewest last steps that show the symptom, trying 1, 2, 4 and so on.
    fn keep_last_steps(&mut self, index: usize, case: &mut Case) -> Flow<()> {
        let all = case.configs.clone();
        let mut count = 1;
        while !self.replay(index, all[all.len().saturating_sub(count)..].to_vec(), case)? {
            if count >= all.len() {
                break;
            }
            count *= 2;
        }
        Ok(())
    }

    fn drop_steps(&mut self, index: usize, case: &mut Case) -> Flow<()> {
        let mut position = 0;
        // The last step alone has been tried.
        while position + 1 < case.configs.len() && case.configs.len() > 2 {
            let mut fewer = case.configs.clone();
            fewer.remove(position);
            if !self.replay(index, fewer, case)? {
                position += 1;
            }
        }
        Ok(())
    }

    /// Gives arguments their starting values: first all that seem to play no part, then each in turn.
    fn drop_arguments(&mut self, index: usize, case: &mut Case) -> Flow<()> {
        let base = self.resources[index].base;
        let arguments: Vec<_> =
            self.resources[index].trials.iter().map(|t| t.argument.clone()).collect();
        let mut names: Vec<&str> = arguments.iter().map(Argument::outermost).collect();
        names.dedup();
        let reset = |configs: &[Value], names: &[&str]| -> Vec<Value> {
            configs.iter().map(|config| with_members_of(base, names, config)).collect()
        };

        let edited = self.last_edited(index, &case.configs);
        let plays_part = |name: &str| {
            is_within(&case.symptom.attribute, name)
                || (case.configs.len() > 1 && edited.iter().any(|edit| edit.outermost() == name))
        };
        let idle: Vec<&str> = names.iter().copied().filter(|name| !plays_part(name)).collect();
        self.replay_if_simpler(index, reset(&case.configs, &idle), case)?;
        for name in names {
            self.replay_if_simpler(index, reset(&case.configs, &[name]), case)?;
        }

        let nested =
            arguments.iter().filter(|each| each.path.contains('.') && each.field().is_optional);
        for argument in nested.filter(|argument| argument.value_in(base).is_null()) {
            let without = |config: &Value| match argument.value_in(config) {
                Value::Null => config.clone(),
                _ => argument.assigned(config, &Value::Null, 0),
            };
            self.replay_if_simpler(index, case.configs.iter().map(without).collect(), case)?;
        }
        Ok(())
    }

    fn replay_if_simpler(
        &mut self,
        index: usize,
        mut configs: Vec<Value>,
        case: &mut Case,
    ) -> Flow<()> {
        configs.dedup();
        // The starting configuration is known to pass.
        if configs != case.configs && configs != [self.resources[index].base.clone()] {
            self.replay(index, configs, case)?;
        }
        Ok(())
    }

    /// Takes a new object through `configs`. If the symptom shows, they become the case.
    fn replay(&mut self, index: usize, configs: Vec<Value>, case: &mut Case) -> Flow<bool> {
        const DOING: &str = ": cut a fault down";
        let Some((last, earlier)) = configs.split_last() else { return Ok(false) };
        self.afford(configs.len())?;
        self.resources[index].history.clear();
        for config in earlier {
            if self.apply(index, config, DOING)?.is_err() {
                return Ok(false);
            }
        }
        match self.attempt(index, last, DOING)? {
            Outcome::Faulty(symptom) if symptom.is_like(&case.symptom) => {
                *case = Case { configs, symptom, is_repeated: true };
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}

impl<'a, S> Session<'a, S> {
    /// The arguments in which the last configuration differs from the one before, or from the start.
    fn last_edited(&self, index: usize, configs: &[Value]) -> Vec<Argument<'a>> {
        let resource = &self.resources[index];
        let mut latest = configs.iter().rev().chain([resource.base; 2]);
        let (Some(last), Some(before)) = (latest.next(), latest.next()) else { return Vec::new() };
        let arguments = resource.trials.iter().map(|trial| &trial.argument);
        arguments.filter(|each| each.value_in(last) != each.value_in(before)).cloned().collect()
    }
}

/// `config`, with the members `names` as `source` has them.
fn with_members_of(source: &Value, names: &[&str], config: &Value) -> Value {
    let mut config = config.clone();
    if let Some(members) = members_mut(&mut config) {
        for name in names {
            match source.as_map().and_then(|source| source.get(name)) {
                Some(value) => members.insert((*name).to_owned(), value.clone()),
                None => members.remove(name),
            };
        }
    }
    config
}
