//! The validations and plans of one resource, within a budget and never the same one twice.

use std::collections::HashMap;
use std::rc::Rc;

use provider_sdk::value::Value;

use super::binary::{Binary, Plan, Refusal};
use super::findings::{FieldPath, Seen, abridge};
use super::message;
use super::outline::{Config, FieldId, Outline, ROOT, value_at};
use super::state::{self, Filling};

/// A call takes time in proportion to the size of the schema, so a resource gets this many calls
/// divided by its number of fields.
const WORK: usize = 1_000_000;

/// After so many crashes a resource is left alone, since each costs a launch.
const MOST_CRASHES: usize = 5;

pub struct Questions<'a> {
    binary: &'a mut Binary,
    name: &'a str,
    pub outline: &'a Outline,
    calls_left: usize,
    crashes_before: usize,
    filling: Filling,
    /// Why no plan of this resource can be had. Validation still shows allowed values.
    pub plan_failure: Option<String>,
    validations: HashMap<Config, Vec<Fault>>,
    plans: HashMap<Config, Result<Rc<Plan>, Vec<Fault>>>,
    /// Every create that was planned, in order.
    pub creates: Vec<(Config, Rc<Plan>)>,
}

/// An error of the provider's.
#[derive(Clone, PartialEq)]
pub struct Fault {
    /// The field that it is about, or `ROOT`.
    pub field: FieldId,
    pub text: String,
}

pub struct Update {
    pub prior: Value,
    pub plan: Plan,
}

impl Fault {
    pub fn reason(&self) -> String {
        format!("the provider said: {}", abridge(&self.text, 200))
    }
}

impl Update {
    pub fn changes(&self, path: &[String]) -> bool {
        value_at(&self.prior, path) != value_at(&self.plan.state, path)
    }

    /// Terraform ignores a provider's wish to replace for a value that stays as it is.
    pub fn causes_of_replacement(&self) -> impl Iterator<Item = &FieldPath> {
        self.plan.replaces.iter().filter(|path| self.changes(path))
    }
}

impl<'a> Questions<'a> {
    pub fn new(binary: &'a mut Binary, name: &'a str, outline: &'a Outline) -> Self {
        Self {
            crashes_before: binary.crashes(),
            binary,
            name,
            outline,
            calls_left: (WORK / outline.field_count()).max(20),
            filling: Filling::Samples,
            plan_failure: None,
            validations: HashMap::new(),
            plans: HashMap::new(),
            creates: Vec::new(),
        }
    }

    pub fn crashes(&self) -> usize {
        self.binary.crashes() - self.crashes_before
    }

    pub fn validate(&mut self, config: &Config) -> Seen<Vec<Fault>> {
        if let Some(faults) = self.validations.get(config) {
            return Ok(faults.clone());
        }
        self.spend()?;
        let value = self.outline.value(config);
        let refusals = self.binary.validate(self.name, &self.outline[ROOT].ty, &value)?;
        let faults = self.blame(refusals, config);
        self.validations.insert(config.clone(), faults.clone());
        Ok(faults)
    }

    pub fn create(&mut self, config: &Config) -> Seen<Result<Rc<Plan>, Vec<Fault>>> {
        if let Some(answer) = self.plans.get(config) {
            return Ok(answer.clone());
        }
        let answer = self.plan(&Value::Null, config)?.map(Rc::new);
        if let Ok(plan) = &answer {
            self.creates.push((config.clone(), Rc::clone(plan)));
        }
        self.plans.insert(config.clone(), answer.clone());
        Ok(answer)
    }

    /// The state of an object that was made from `config`.
    pub fn state(&mut self, config: &Config) -> Seen<Value> {
        let created = self.create(config)?.map_err(|faults| faults[0].reason())?;
        Ok(state::applied(self.outline, &created.state, self.filling))
    }

    /// Plans the configuration `to` for an object that was made from `from`.
    pub fn update(&mut self, from: &Config, to: &Config) -> Seen<Update> {
        let prior = self.state(from)?;
        match self.plan(&prior, to)? {
            Ok(plan) => Ok(Update { prior, plan }),
            // An edit may be refused for itself. If no edit at all is too, the samples are at fault.
            Err(_) if self.filling == Filling::Samples && self.plan(&prior, from)?.is_err() => {
                self.filling = Filling::OnlyId;
                self.update(from, to)
            }
            Err(faults) => Err(faults[0].reason()),
        }
    }

    fn plan(&mut self, prior: &Value, config: &Config) -> Seen<Result<Plan, Vec<Fault>>> {
        if let Some(reason) = &self.plan_failure {
            return Err(reason.clone());
        }
        self.spend()?;
        let value = self.outline.value(config);
        let proposed = state::proposed(self.outline, prior, &value);
        let answer =
            self.binary.plan(self.name, &self.outline[ROOT].ty, prior, &proposed, &value)?;
        Ok(answer.map_err(|refusals| self.blame(refusals, config)))
    }

    fn spend(&mut self) -> Seen<()> {
        if self.crashes() >= MOST_CRASHES {
            return Err("the provider had crashed too often on this resource".into());
        }
        let left = self.calls_left.checked_sub(1);
        self.calls_left = left.ok_or("the resource is too large to probe all of it")?;
        Ok(())
    }

    /// The Go SDKs report errors in no fixed order, so these are sorted.
    fn blame(&self, refusals: Vec<Refusal>, config: &Config) -> Vec<Fault> {
        let fault = |Refusal { path, text }| {
            let deepest = |id, name: &String| self.outline.child(id, name).unwrap_or(id);
            let outer = path.iter().fold(ROOT, deepest);
            Fault { field: self.named_inside(outer, &text, config).unwrap_or(outer), text }
        };
        let mut faults: Vec<Fault> = refusals.into_iter().map(fault).collect();
        faults.sort_by(|a, b| (a.field, &a.text).cmp(&(b.field, &b.text)));
        faults
    }

    /// The first value below `outer` that `text` names. SDKv2's paths end at a set, and an error of
    /// plan code has none.
    fn named_inside(&self, outer: FieldId, text: &str, config: &Config) -> Option<FieldId> {
        let is_inner_value = |id: &FieldId| {
            self.outline[*id].nesting.is_none() && self.outline.is_within(*id, outer)
        };
        let values: Vec<FieldId> = config.keys().copied().filter(is_inner_value).collect();
        let called = |word| values.iter().copied().rfind(|id| self.outline[*id].name() == word);
        message::words(text).find_map(called)
    }
}
