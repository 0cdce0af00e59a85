//! Running the exerciser on a simulator.

use provider_sdk::value::Value;

use super::plan::Refresh;
use super::run::Stored;
use super::{Result, Simulator, view};
use crate::exercise::config::member;
use crate::exercise::shape::{Description, ResourceType, Shape};
use crate::exercise::subject::{
    Actions, Declared, FailedApply, Imported, Inspection, Instance, Pending, Subject,
};
use crate::exercise::{self, Exercise, Report};
use crate::failure::OrPanic;
use crate::import::Import;
use crate::json::{Action, Mode, State};

/// Exercising.
impl Simulator {
    /// Applies the configuration, tries each argument of each of its resources, and destroys
    /// everything. The report goes to the test's output.
    ///
    /// # Panics
    /// If the provider has a fault, or the exercise cannot go on.
    #[track_caller]
    pub fn exercise(&mut self, exercise: Exercise) -> Report {
        self.try_exercise(exercise).or_panic().asserted()
    }

    /// [`exercise`](Self::exercise), which leaves the report for the caller to judge.
    ///
    /// # Errors
    /// If the configuration does not apply as it is, or a path in `exercise` leads nowhere.
    pub fn try_exercise(&mut self, exercise: Exercise) -> Result<Report> {
        let blocks = self.config.blocks.clone();
        let report = exercise::run(&mut Exercised(self), exercise);
        self.config.blocks = blocks;
        report.map_err(|failure| failure.in_step("the exercise".into(), &self.last.log))
    }
}

struct Exercised<'a>(&'a mut Simulator);

impl Subject for Exercised<'_> {
    type State = Stored;

    fn declared(&mut self, _: &mut Vec<String>) -> Result<Vec<Declared>> {
        let schema = self.0.schema();
        let description = Description::parse(&self.0.describe());
        let declared = self.0.config.blocks.iter().filter_map(|(address, config)| {
            let ignored = member(member(config, "lifecycle"), "ignore_changes");
            let ignored = ignored.as_slice().unwrap_or(std::slice::from_ref(ignored));
            Some(Declared {
                address: address.clone(),
                resource_type: ResourceType::find(
                    address.split('.').next()?,
                    &schema,
                    &description,
                )?,
                config: config.clone(),
                ignored: ignored.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
            })
        });
        Ok(declared.collect())
    }

    fn set(&mut self, address: &str, _: &Shape, config: &Value) {
        self.0.config.blocks.insert(address.to_owned(), config.clone());
    }

    fn print(&self, address: &str, _: &Shape, config: &Value) -> String {
        let json = config.to_plain_json().unwrap_or_default();
        format!("sim.set({address:?}, json!({json})).apply();")
    }

    fn apply(&mut self) -> std::result::Result<Actions, FailedApply> {
        let outcome = self.0.step("apply", |run, state| {
            let saved = run.main_plan(state, Refresh::All)?;
            run.apply(saved, state)
        });
        let actions = self.0.last.actions.clone().into_iter();
        let actions = actions.filter(|(_, action)| *action != Action::NoOp).collect();
        match outcome {
            Ok(()) => Ok(actions),
            Err(failure) => Err(FailedApply { failure, actions }),
        }
    }

    fn stored(&self) -> Vec<Instance> {
        instances(&self.0.state())
    }

    fn inspect(&mut self, import: Option<(&Instance, &Import)>) -> Result<Inspection> {
        self.0.step("plan", |run, state| {
            let saved = run.check_plan(state, Refresh::All)?;
            let plan = run.view().plan(&saved);
            let changes = plan.resource_changes.iter().filter(|each| each.action() != Action::NoOp);
            let pending = changes.map(|each| Pending {
                address: each.address.clone(),
                before: each.change.before.value().clone(),
                after: each.change.after.value().clone(),
            });
            let imported = import.map(|(Instance { address, .. }, import)| {
                let values = view::values(run.imported(state, address, import)?.entry(address)?);
                let like = run.view().resource(saved.prior.entry(address)?);
                let values =
                    run.compare(|c| c.respell(&like.type_name, "state", &values, &like.values));
                Ok(Imported { values: values.value().clone(), fits_config: false })
            });
            Ok(Inspection {
                refreshed: instances(&plan.prior_state),
                pending: pending.collect(),
                imported,
            })
        })
    }

    fn destroy(&mut self, address: Option<&str>, refreshes: bool) -> Result<()> {
        self.0.options.skips_refresh = !refreshes;
        self.0.step("destroy", |run, state| match address {
            Some(address) => run.destroy_target(state, address),
            None => run.destroy(state),
        })
    }

    fn state(&self) -> Stored {
        self.0.state.clone()
    }

    fn set_state(&mut self, state: Stored) -> Result<()> {
        self.0.state = state;
        Ok(())
    }
}

fn instances(state: &State) -> Vec<Instance> {
    let managed = state.resources.iter().filter(|resource| resource.mode == Mode::Managed);
    let instances = managed.map(|resource| {
        let values = resource.values.value();
        let names = values.as_map().into_iter().flat_map(|map| map.iter().map(|(name, _)| name));
        Instance {
            address: resource.address.clone(),
            values: values.clone(),
            identity: resource.identity.value().clone(),
            secrets: names
                .filter(|name| resource.values.get(name).is_sensitive())
                .map(str::to_owned)
                .collect(),
        }
    });
    instances.collect()
}
