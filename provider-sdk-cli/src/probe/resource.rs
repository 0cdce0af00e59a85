//! The experiments on one resource: set each argument, change it, and leave it out.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use provider_sdk::value::{Type, Value};
use provider_sdk_testing::json::Nesting;

use super::conclusions::{Evidence, InPlace};
use super::findings::{Allowed, Edits, Facts, Resource, Seen, abridge};
use super::outline::{Config, FieldId, Outline, ROOT, Setting, elements, value_at, with};
use super::questions::Questions;
use super::samples;
use super::search::Search;

/// How many of an argument's allowed values take part in edits.
const MOST_CHOICES: usize = 4;

const NEEDS_CONFIGURATION: &str = "without it, plans need the provider's configuration";

/// Arguments that a provider may take from its own configuration, such as a region. Without that
/// configuration, a plan that omits one crashes.
#[derive(Default)]
pub struct ProviderArguments {
    /// Those that might be, the likeliest first. None is tried beside a proven one.
    pub suspected: Vec<String>,
    /// Those that have cured a crash. Later resources set them from the start.
    pub proven: BTreeSet<String>,
}

/// The facts, and for each default a configuration whose plan showed it.
pub struct Probed {
    pub facts: Resource,
    pub was_planned: bool,
    pub witnesses: Vec<(FieldId, Config)>,
}

pub fn probe(questions: Questions<'_>, arguments: &mut ProviderArguments) -> Seen<Probed> {
    let mut experiments = Experiments {
        outline: questions.outline,
        search: Search::new(questions),
        facts: BTreeMap::new(),
        contexts: BTreeMap::new(),
        evidence: Evidence::default(),
    };
    let smallest = experiments.smallest(arguments)?;
    experiments.contexts.insert(ROOT, smallest);
    experiments.try_each_argument(arguments);
    experiments.update_beside_blocks();
    Ok(experiments.conclude())
}

struct Experiments<'a> {
    outline: &'a Outline,
    search: Search<'a>,
    facts: BTreeMap<FieldId, Facts>,
    /// For the resource and each nested field, an accepted configuration that has it.
    contexts: BTreeMap<FieldId, Config>,
    evidence: Evidence,
}

impl Experiments<'_> {
    fn smallest(&mut self, arguments: &mut ProviderArguments) -> Seen<Config> {
        let outline = self.outline;
        let find = |name: &String| {
            outline.child(ROOT, name).filter(|id| outline[*id].optional && outline[*id].computed)
        };
        let mut start = Config::new();
        for id in arguments.proven.iter().filter_map(find) {
            start = self.search.adding(&start, id);
        }
        let crash = match self.search.including(&start, ROOT) {
            Err(reason) if self.search.questions.crashes() > 0 => reason,
            outcome => return outcome,
        };
        if start.is_empty()
            && let Some(id) = arguments.suspected.iter().find_map(find)
            && let Ok(cured) = self.search.including(&start, id)
        {
            arguments.proven.insert(outline[id].name().to_owned());
            return Ok(cured);
        }
        self.search.questions.plan_failure = Some(crash);
        self.search.including(&start, ROOT)
    }

    /// Goes from the top down, so that a large resource spends its calls on the outer fields.
    fn try_each_argument(&mut self, arguments: &ProviderArguments) {
        let outline = self.outline;
        let is_legacy = self.search.questions.creates.iter().any(|(_, plan)| plan.is_legacy);
        let mut queue = VecDeque::from(outline[ROOT].children.clone());
        while let Some(id) = queue.pop_front() {
            let field = &outline[id];
            // The SDK has its own `timeouts`, which replace nothing.
            if field.path == ["timeouts"] && field.nesting.is_some() {
                continue;
            }
            let mut facts = Facts {
                is_required: field.required,
                is_nested: field.nesting.is_some(),
                is_block: field.is_block,
                is_legacy,
                ..Facts::default()
            };
            // SDKv2 calls every `id` optional, but takes none from the user.
            let is_implied_id = is_legacy && field.path == ["id"] && field.computed;
            let is_providers =
                field.parent == ROOT && field.computed && arguments.proven.contains(field.name());
            if field.optional && is_providers {
                facts.edits = Some(Err(NEEDS_CONFIGURATION.into()));
                facts.omitted = Some(Err(NEEDS_CONFIGURATION.into()));
                facts.in_update = Some(Err(NEEDS_CONFIGURATION.into()));
            } else if field.is_configurable() && !is_implied_id {
                self.try_argument(id, &mut facts);
            }
            if self.contexts.contains_key(&id) {
                queue.extend(&field.children);
            }
            self.facts.insert(id, facts);
        }
    }

    fn try_argument(&mut self, id: FieldId, facts: &mut Facts) {
        let field = &self.outline[id];
        let context = &self.contexts[&field.parent];
        let config = self.search.including(context, id);
        if samples::odd(samples::scalar_type(&field.ty)).is_some() {
            let config = config.clone().unwrap_or_else(|_| self.search.adding(context, id));
            facts.allowed = Some(self.search.allowed(&config, id));
        }
        let edits = config.and_then(|config| {
            if field.nesting.is_some() {
                self.contexts.insert(id, config.clone());
                self.add_and_remove(&config, id)
            } else {
                self.change(&config, id, facts.allowed.as_ref()).map(Some)
            }
        });
        facts.edits = edits.transpose();
    }

    /// Edits a value from one sample to another, and to and from being omitted.
    fn change(
        &mut self,
        config: &Config,
        id: FieldId,
        allowed: Option<&Seen<Allowed>>,
    ) -> Seen<Edits> {
        let field = &self.outline[id];
        if field.write_only {
            return Err("a plan does not show the change of a write-only value".into());
        }
        if let Some(reason) = &self.search.questions.plan_failure {
            return Err(reason.clone());
        }
        let choices = match allowed {
            Some(Ok(Allowed::Only { values, .. })) => Some(values.len()),
            _ => None,
        };
        let wanted = choices.map_or(2, |count| count.clamp(2, MOST_CHOICES));
        let values = self.search.values(config, id, wanted)?;
        let setting = |value: &Value| with(config, id, Setting::Value(value.clone()));
        let mut variants: Vec<Config> = values.iter().map(setting).collect();
        if let Some(longer) = joined(&field.ty, &values).as_ref().map(setting)
            && self.search.accepts(&longer)?
        {
            variants.push(longer);
        }
        let mut edits = Edits::default();
        for pair in variants.windows(2) {
            self.there_and_back(&pair[0], &pair[1], id, &mut edits)?;
        }
        let has_changed_value = !edits.0.is_empty();

        let omitting = self.outline.without(config, id);
        if field.optional && self.search.accepts(&omitting)? {
            let state = self.search.questions.state(&omitting)?;
            let implied = value_at(&state, &field.path);
            if let Some(other) = values.iter().find(|value| Some(*value) != implied) {
                self.there_and_back(&omitting, &setting(other), id, &mut edits)?;
            }
        }
        let has_one_value = choices == Some(1) || field.ty == Type::Bool;
        if has_changed_value || (has_one_value && !edits.0.is_empty()) {
            Ok(edits)
        } else if values.len() < 2 {
            Err("only one value was found that the provider accepts".into())
        } else {
            Err("the provider planned no change from one sample to another".into())
        }
    }

    /// `None` for an object that is always there, once.
    fn add_and_remove(&mut self, config: &Config, id: FieldId) -> Seen<Option<Edits>> {
        let field = &self.outline[id];
        let mut edits = Edits::default();
        let omitting = self.outline.without(config, id);
        if field.optional && self.search.accepts(&omitting)? {
            self.there_and_back(&omitting, config, id, &mut edits)?;
        }
        let is_single = matches!(field.nesting, Some(Nesting::Single | Nesting::Group));
        let may_repeat = !is_single && field.max_items != Some(1);
        let doubled = with(config, id, Setting::Elements(2));
        // The copies of an element would be one element in a set.
        if may_repeat && field.nesting != Some(Nesting::Set) && self.search.accepts(&doubled)? {
            self.there_and_back(config, &doubled, id, &mut edits)?;
        }
        if !edits.0.is_empty() {
            Ok(Some(edits))
        } else if field.required && !may_repeat {
            Ok(None)
        } else {
            Err("no way was found to add or remove just one of these".into())
        }
    }

    fn there_and_back(
        &mut self,
        a: &Config,
        b: &Config,
        id: FieldId,
        edits: &mut Edits,
    ) -> Seen<()> {
        for (from, to) in [(a, b), (b, a)] {
            if let Some(replaces) = self.edit(from, to, id)? {
                edits.0.insert(format!("{} -> {}", shown(from, id), shown(to, id)), replaces);
            }
        }
        Ok(())
    }

    /// Whether the edit replaces the object. `None` if the plan ignores it.
    fn edit(&mut self, from: &Config, to: &Config, id: FieldId) -> Seen<Option<bool>> {
        let path = &self.outline[id].path;
        let update = self.search.questions.update(from, to)?;
        if !to.contains_key(&id) {
            let planned = value_at(&update.plan.state, path).cloned();
            self.evidence.after_removal.extend(planned.map(|planned| (id, planned)));
        }
        if !update.changes(path) {
            return Ok(None);
        }
        if update.causes_of_replacement().next().is_none() {
            self.evidence.note_update(self.outline, InPlace { id, from, to }, &update);
            return Ok(Some(false));
        }
        if update.causes_of_replacement().any(|cause| cause.starts_with(path)) {
            return Ok(Some(true));
        }
        // A made-up state may be replaced even without an edit, for some other field.
        let idle = self.search.questions.update(from, from)?;
        let usual: Vec<_> = idle.causes_of_replacement().collect();
        if usual.iter().any(|cause| path.starts_with(cause)) {
            return Err("the provider replaces the made-up state even without an edit".into());
        }
        Ok(Some(update.causes_of_replacement().any(|cause| !usual.contains(&cause))))
    }

    /// Shows what becomes of the computed values in a block whose own arguments all replace, or
    /// that is an element of a set, by repeating an update from outside it.
    fn update_beside_blocks(&mut self) {
        let outline = self.outline;
        let Some((edited, [before, after])) = self.evidence.top_level_update.clone() else {
            return;
        };
        for (block, context) in self.contexts.clone() {
            let is_open = |id: &FieldId| outline[*id].computed && !self.evidence.has_update_of(*id);
            if block == ROOT || !outline[block].children.iter().any(is_open) {
                continue;
            }
            let from = with(&context, edited, before.clone());
            let to = with(&context, edited, after.clone());
            if self.search.accepts(&from) == Ok(true) && self.search.accepts(&to) == Ok(true) {
                // A failure leaves those values not known, which is reported for each.
                let _ = self.edit(&from, &to, edited);
            }
        }
    }

    fn conclude(mut self) -> Probed {
        let Questions { creates, plan_failure, .. } = &self.search.questions;
        let mut edits = self.facts.values().filter_map(|facts| facts.edits.as_ref());
        let may_update = edits.any(|edits| !edits.as_ref().is_ok_and(Edits::all_replace));
        let mut witnesses = Vec::new();
        for (id, facts) in &mut self.facts {
            let field = &self.outline[*id];
            let may_be_omitted = field.optional && facts.edits.is_some();
            if let Some(reason) = plan_failure {
                facts.omitted = may_be_omitted.then(|| Err(reason.clone()));
                facts.in_update = field.computed.then(|| Err(reason.clone()));
                continue;
            }
            if may_be_omitted && facts.omitted.is_none() {
                let (omitted, witness) = self.evidence.omitted(self.outline, creates, *id);
                facts.omitted = Some(omitted);
                witnesses.extend(witness.map(|config| (*id, config.clone())));
            }
            if field.computed && may_update && facts.in_update.is_none() {
                facts.in_update = self.evidence.in_update(self.outline, creates, *id, facts);
            }
        }
        let facts =
            self.facts.into_iter().map(|(id, facts)| (self.outline[id].path.clone(), facts));
        Probed { facts: facts.collect(), was_planned: plan_failure.is_none(), witnesses }
    }
}

/// A collection with the elements of the first two `values`, to see it grow and shrink.
fn joined(ty: &Type, values: &[Value]) -> Option<Value> {
    let is_collection = samples::scalar_type(ty) != ty;
    let items: Vec<Value> = values.iter().take(2).flat_map(elements).cloned().collect();
    (is_collection && items.len() == 2 && values.len() >= 2).then(|| samples::wrap(ty, &items))
}

fn shown(config: &Config, id: FieldId) -> String {
    match config.get(&id) {
        Some(Setting::Value(value)) => abridge(&value.to_string(), 60),
        Some(Setting::Elements(count)) => crate::status::count(*count, "element"),
        None => "omitted".into(),
    }
}
