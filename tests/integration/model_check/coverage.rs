//! What a run of the check has tried. A check that tries too little fails.

use std::collections::BTreeMap;
use std::fmt;

use provider_sdk::__private::Words;
use provider_sdk::value::Value;
use provider_sdk_testing::Action;

use super::hooks::Hook;
use super::provider::Model;
use super::releases::History;
use super::sequence::{Ending, Sequence};
use super::spec::{Attr, Source};
use super::steps::{Refresh, Step};
use super::terraform::IgnoreChanges;
use super::terraform::values::{children, items};

/// For each thing, how often it was tried, and its floor in a thousand sequences.
#[derive(Default)]
pub struct Coverage(BTreeMap<&'static str, (u64, u64)>);

impl Coverage {
    fn count(&mut self, label: &'static str, floor: u64, times: impl Into<u64>) {
        self.0.entry(label).or_insert((0, floor)).0 += times.into();
    }

    /// Counts only the steps that passed every law.
    pub fn add(&mut self, model: &Model, sequence: &Sequence<'_>) {
        self.count("sequences", 1000, true);
        self.count("sequences that run to their end", 850, sequence.ending.is_none());
        self.count(
            "sequences ended by a refused plan",
            1,
            sequence.ending == Some(Ending::Refused),
        );
        self.count(
            "sequences ended by a late replacement",
            0,
            sequence.ending == Some(Ending::Postponed),
        );
        self.count("configurations refused by validation", 20, sequence.refusals);
        self.add_schema(model);
        for (at, (step, action)) in sequence.steps.iter().zip(&sequence.actions).enumerate() {
            self.add_step(step, &sequence.steps[at.saturating_sub(1)], *action);
        }
    }

    fn add_schema(&mut self, model: &Model) {
        self.count("sequences of a derived struct", 50, model.derived.is_some());
        let mut count = |label, test: &dyn Fn(&Attr) -> bool| {
            self.count(label, 3, model.node.any(test));
        };
        count("sequences with a hook that sets", &Attr::is_set_by_hook);
        count("sequences with a hook that replaces", &|attr| attr.hook == Some(Hook::ReplaceWithA));
        count("sequences with an enum", &|attr| attr.node.is_enum);
        count("sequences with timeouts", &|attr| attr.is(Words::TIMEOUTS));
        count("sequences with a write-only field", &|attr| attr.source == Source::WriteOnly);
        count("sequences with `unreturned`", &|attr| attr.is(Words::UNRETURNED));
        count("sequences with `create_only`", &|attr| attr.is(Words::CREATE_ONLY));
        count("sequences with `extendable`", &|attr| attr.is(Words::EXTENDABLE));
        count("sequences with `unordered`", &|attr| attr.node.is_unordered);
        count("sequences with `default_from`", &|attr| attr.source == Source::DefaultFrom);
        count("sequences with an `optional` scalar", &|attr| {
            attr.source == Source::Optional && attr.node.element().is_none()
        });
        count("sequences with an added field", &|attr| attr.history == History::Added);
        count("sequences with a removed field", &|attr| attr.history == History::Removed);
        count("sequences with a renamed field", &|attr| attr.history == History::Renamed);
        count("sequences with `stable` in a computed object", &|attr| {
            attr.is_computed() && attr.node.attrs().iter().any(|inner| inner.is(Words::STABLE))
        });
    }

    fn add_step(&mut self, step: &Step, last: &Step, action: Action) {
        let ignored = &step.lifecycle.ignore_changes;
        let is_upgrade = step.release != last.release;
        let rows = [
            ("steps", 3500, true),
            ("steps that change nothing", 300, action == Action::NoOp),
            ("steps that update", 1000, action == Action::Update),
            ("steps that replace", 200, action == Action::Replace),
            ("steps that create before they destroy", 60, action == Action::CreateThenDelete),
            ("steps with unknown values", 400, step.early.has_unknown()),
            (
                "steps with an element unknown as a whole",
                20,
                has_unknown_object(&step.early, &step.config),
            ),
            ("steps with an unknown provider", 200, step.run.is_provider_unknown),
            ("steps with drift", 300, step.drift.is_some()),
            ("steps with an import", 150, step.import),
            ("steps with a tainted object", 40, step.taint),
            ("steps with -replace", 40, step.replace),
            ("steps with -refresh=false", 400, step.run.refresh == Refresh::Never),
            ("steps after -refresh-only", 200, step.run.refresh == Refresh::Beforehand),
            ("steps that ignore paths", 700, matches!(ignored, IgnoreChanges::Paths(_))),
            ("steps that ignore all", 80, *ignored == IgnoreChanges::All),
            (
                "steps that change sensitivity",
                300,
                step.lifecycle.sensitive != last.lifecycle.sensitive,
            ),
            ("steps to a new release", 80, is_upgrade),
            ("steps to a new release without a refresh", 20, is_upgrade && !step.run.reads()),
        ];
        rows.into_iter().for_each(|(label, floor, holds)| self.count(label, floor, holds));
    }

    /// The things that were tried less often than their floors ask.
    pub fn gaps(&self) -> Vec<&'static str> {
        let sequences = self.0["sequences"].0;
        let gaps = self.0.iter().filter(|(_, (count, floor))| count * 1000 < floor * sequences);
        gaps.map(|(label, _)| *label).collect()
    }
}

fn has_unknown_object(early: &Value, config: &Value) -> bool {
    let mut elements = items(early).iter().zip(items(config));
    elements.any(|(early, known)| early.is_unknown() && matches!(known, Value::Object(_)))
        || children(early)
            .zip(children(config))
            .any(|(early, known)| has_unknown_object(early, known))
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(label, (count, _))| writeln!(f, "{count:>9}  {label}"))
    }
}
