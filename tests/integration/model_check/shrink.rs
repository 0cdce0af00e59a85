//! Cuts a failing case down to one that a person can read.

use std::fmt;

use provider_sdk::__private::Words;
use provider_sdk::value::{Path, Step as PathStep, Value};
use provider_sdk_testing::Action;

use super::meaning::{has_twins, is_input};
use super::provider::Model;
use super::releases::{History, Release};
use super::sequence::{Sequence, Subject};
use super::spec::{Attr, Kind, Node, Source};
use super::steps::{Refresh, Step};
use super::terraform::values::{children_mut, get};
use super::terraform::{Fault, IgnoreChanges, Outcome};

/// A schema, and the life of one object.
#[derive(Clone)]
pub struct Case {
    pub model: Model,
    pub steps: Vec<Step>,
}

/// What the checker saw in a step that passed.
pub struct Passed {
    pub action: Action,
    /// Whether the next plan, which refreshes, may rightly show a change.
    pub may_change_again: bool,
}

impl Case {
    pub fn name(&self) -> &str {
        get(&self.steps[0].config, "name").as_str().unwrap()
    }

    /// Stops short at a step that ends the sequence.
    pub fn run(&self) -> Outcome<Vec<Passed>> {
        let subject = Subject::new(&self.model);
        let mut sequence = Sequence::new(&subject, self.name().into());
        let mut passed = Vec::new();
        for step in &self.steps {
            sequence.run(step.clone())?;
            if sequence.ending.is_some() {
                break;
            }
            let action = *sequence.actions.last().unwrap();
            passed.push(Passed { action, may_change_again: sequence.may_change_again() });
        }
        Ok(passed)
    }

    /// Takes things away for as long as the same kind of fault shows.
    pub fn shrink(mut self, mut fault: Fault) -> (Self, Fault) {
        let mut at = 0;
        let mut has_shrunk = false;
        loop {
            let Some(smaller) = self.without(at) else {
                if !std::mem::take(&mut has_shrunk) {
                    return (self, fault);
                }
                at = 0;
                continue;
            };
            let is_smaller = smaller.to_string().len() < self.to_string().len();
            match (is_smaller && smaller.is_sound()).then(|| smaller.run()) {
                Some(Err(found)) if found.kind == fault.kind => {
                    (self, fault, has_shrunk) = (smaller, found, true);
                }
                _ => at += 1,
            }
        }
    }

    fn is_sound(&self) -> bool {
        let is_sound = |step: &Step| {
            let node = &self.model.node.in_release(step.release);
            let may_drift = step.run.reads() || step.import;
            let is_remote = |drift| may_drift && !has_twins(node, drift) && is_input(node, drift);
            step.unsound_config(node).is_none()
                && is_input(node, &step.config)
                && step.drift.iter().all(is_remote)
        };
        let is_first = |step: &Step| step.drift.is_none() && !step.import && !step.taint;
        self.steps.first().is_some_and(is_first)
            && self.steps.iter().all(is_sound)
            && self.model.is_accepted()
    }

    /// The case after the `choice`th of all possible cuts.
    fn without(&self, choice: usize) -> Option<Self> {
        let mut left = choice + 1;
        let is_chosen = &mut || {
            left = left.wrapping_sub(1);
            left == 0
        };
        let mut case = self.clone();
        case.steps.retain(|_| !is_chosen());
        if case.model.derived.is_none() {
            cut_schema(&mut case.model.node, is_chosen);
        }
        let has_history = case.model.node.has_history();
        for step in &mut case.steps {
            let node = &case.model.node.in_release(step.release);
            if !has_history {
                step.release = Release::New;
            }
            cut_events(node, step, is_chosen);
            cut_values(node, &mut step.config, &mut step.early, is_chosen);
            if let Some(drift) = &mut step.drift {
                cut_values(node, drift, &mut drift.clone(), is_chosen);
            }
        }
        (left == 0 || left > choice + 1).then_some(case)
    }
}

fn cut_events(node: &Node, step: &mut Step, is_chosen: &mut dyn FnMut() -> bool) {
    let flags = [
        &mut step.import,
        &mut step.taint,
        &mut step.replace,
        &mut step.run.is_in_other_region,
        &mut step.run.is_provider_unknown,
        &mut step.lifecycle.create_before_destroy,
    ];
    flags.into_iter().for_each(|flag| *flag &= !is_chosen());
    step.drift.take_if(|_| is_chosen());
    step.lifecycle.sensitive.retain(|_| !is_chosen());
    if is_chosen() {
        step.run.refresh = Refresh::InPlan;
    }
    if is_chosen() {
        step.lifecycle.ignore_changes = IgnoreChanges::Nothing;
    }
    if let IgnoreChanges::Paths(paths) = &mut step.lifecycle.ignore_changes {
        paths.retain(|path| !is_chosen() && has_path(node, path));
    }
}

fn has_path(root: &Node, path: &Path) -> bool {
    let end = path.steps().iter().try_fold(root, |node, step| match step {
        PathStep::Attribute(name) => Some(&node.attrs().iter().find(|a| a.name == name)?.node),
        PathStep::Index(index) => Some(node.child(*index)),
        _ => node.element(),
    });
    end.is_some()
}

fn cut_schema(node: &mut Node, is_chosen: &mut dyn FnMut() -> bool) {
    match &mut node.kind {
        Kind::Leaf(_) => {}
        Kind::Tuple(nodes) => nodes.iter_mut().for_each(|node| cut_schema(node, is_chosen)),
        Kind::List(n) | Kind::Set(n) | Kind::Map(n) | Kind::One(n) => cut_schema(n, is_chosen),
        Kind::Object(attrs) => {
            let is_own = |attr: &&Attr| attr.name != "name" && attr.history == History::Kept;
            let own_fields = attrs.iter().filter(is_own).count();
            let needs_a = attrs.iter().any(|a| a.source == Source::DefaultWith || a.hook.is_some());
            let stays = |attr: &Attr| {
                attr.name == "name"
                    || attr.name == "a" && needs_a
                    || own_fields == 1 && is_own(&attr)
            };
            attrs.retain(|attr| stays(attr) || !is_chosen());
            for attr in attrs.iter_mut().filter(|attr| attr.name != "name") {
                let kept = Words::UNRETURNED | Words::CREATE_ONLY | Words::EXTENDABLE;
                for word in [Words::REPLACE, Words::STABLE, Words::KEY, Words::SENSITIVE, kept] {
                    attr.words &= if is_chosen() { !word } else { u32::MAX };
                }
                attr.hook.take_if(|_| is_chosen());
                attr.node.is_unordered &= !is_chosen();
                attr.replace_if &= !is_chosen();
                attr.depends_on.retain(|_| !is_chosen());
                cut_schema(&mut attr.node, is_chosen);
                if let Source::Default(default) = &mut attr.source {
                    cut_values(&attr.node, default, &mut default.clone(), &mut || false);
                }
            }
        }
    }
}

/// Also drops the attributes that `node` no longer has.
fn cut_values(
    node: &Node,
    value: &mut Value,
    early: &mut Value,
    is_chosen: &mut dyn FnMut() -> bool,
) {
    if early.is_unknown() {
        let mut known = value.clone();
        cut_values(node, value, &mut known, is_chosen);
        if is_chosen() {
            *early = known;
        }
        return;
    }
    match (&node.kind, &mut *value, &mut *early) {
        (Kind::Leaf(_), ..) => return,
        (Kind::Object(attrs), Value::Object(fields), Value::Object(early)) => {
            let cut = attrs.iter().map(|attr| {
                let [mut value, mut early] =
                    [&mut *fields, &mut *early].map(|map| map.remove(attr.name).unwrap());
                cut_values(&attr.node, &mut value, &mut early, is_chosen);
                ((attr.name, value), (attr.name, early))
            });
            let (values, earlies): (Vec<_>, Vec<_>) = cut.unzip();
            (*fields, *early) = (values.into_iter().collect(), earlies.into_iter().collect());
            return;
        }
        (
            Kind::List(_) | Kind::Set(_),
            Value::List(items) | Value::Set(items),
            Value::List(early) | Value::Set(early),
        ) => {
            if let Some(at) = (0..items.len()).find(|_| is_chosen()) {
                items.remove(at);
                early.remove(at);
            }
        }
        (_, Value::Map(entries), Value::Map(early)) => {
            let key = entries.iter().map(|(key, _)| key.to_owned()).find(|_| is_chosen());
            key.iter().for_each(|key| drop((entries.remove(key), early.remove(key))));
        }
        _ => {}
    }
    for (at, (item, early)) in children_mut(value).into_iter().zip(children_mut(early)).enumerate()
    {
        cut_values(node.child(at), item, early, is_chosen);
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "  schema   {}", self.model.node)?;
        if let Some(derived) = self.model.derived {
            write!(f, ", derived as `{}`", derived.name)?;
        }
        self.steps.iter().try_for_each(|step| write!(f, "\n  step     {step}"))
    }
}
