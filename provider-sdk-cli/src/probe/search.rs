//! Finding configurations that the provider accepts, by mending what its errors point at.

use std::collections::{HashMap, HashSet};

use provider_sdk::value::{Type, Value};

use super::findings::{Allowed, Seen};
use super::outline::{Config, FieldId, Outline, Setting, with};
use super::questions::{Fault, Questions};
use super::{message, samples};

/// The most errors that are mended in one configuration.
const MOST_REPAIRS: usize = 16;

/// The most values that are tried for an argument at one time.
const MOST_CANDIDATES: usize = 16;

pub struct Search<'a> {
    pub questions: Questions<'a>,
    outline: &'a Outline,
    /// What the provider said of each argument's values.
    complaints: HashMap<FieldId, Vec<String>>,
    /// Arguments for which no value was found, but which others need beside them. They keep a
    /// refused value, since a plan does not validate.
    unsolved: HashMap<FieldId, String>,
}

impl<'a> Search<'a> {
    pub fn new(questions: Questions<'a>) -> Self {
        let outline = questions.outline;
        Self { questions, outline, complaints: HashMap::new(), unsolved: HashMap::new() }
    }

    /// `config` with the field `id`, whether or not the provider accepts that.
    pub fn adding(&self, config: &Config, id: FieldId) -> Config {
        let mut added = config.clone();
        self.outline.set(&mut added, id, &|id| self.candidates(id).swap_remove(0));
        added
    }

    /// An accepted configuration that is close to `config` and has the field `id`.
    pub fn including(&mut self, config: &Config, id: FieldId) -> Seen<Config> {
        if let Some(reason) = self.unsolved.get(&id) {
            return Err(reason.clone());
        }
        let mut config = self.adding(config, id);
        let mut visited = HashSet::new();
        // Counted by itself, since two errors may lead back and forth between the same values.
        let mut repairs = 0;
        loop {
            let faults = self.faults(&config)?;
            let Some(fault) = faults.first() else { return Ok(config) };
            if repairs == MOST_REPAIRS {
                return Err(fault.reason());
            }
            repairs += 1;
            visited.insert(config.clone());
            let is_about_value = matches!(config.get(&fault.field), Some(Setting::Value(_)))
                && !message::is_about_presence(&fault.text);
            match self.repair(&config, &faults, id, &visited)? {
                Some(better) => config = better,
                None if is_about_value
                    && fault.field != id
                    && !self.unsolved.contains_key(&fault.field) =>
                {
                    self.unsolved.insert(fault.field, fault.reason());
                }
                None => return Err(fault.reason()),
            }
        }
    }

    pub fn accepts(&mut self, config: &Config) -> Seen<bool> {
        Ok(self.faults(config)?.is_empty())
    }

    /// Up to `count` accepted values of `id`, starting with the one that `config` has.
    pub fn values(&mut self, config: &Config, id: FieldId, count: usize) -> Seen<Vec<Value>> {
        let mut values = Vec::new();
        if let Some(Setting::Value(value)) = config.get(&id) {
            values.push(value.clone());
        }
        let mut tried = values.clone();
        while values.len() < count {
            let Some(value) = self.next_candidate(id, &mut tried) else { break };
            if self.accepts(&with(config, id, Setting::Value(value.clone())))? {
                values.push(value);
            }
        }
        Ok(values)
    }

    /// Reads a list from the error about a made-up value, and then tries each entry.
    pub fn allowed(&mut self, config: &Config, id: FieldId) -> Seen<Allowed> {
        let scalar = samples::scalar_type(&self.outline[id].ty);
        let Some(odd) = samples::odd(scalar) else { return Ok(Allowed::Unlisted) };
        let faults = self.faults_of_value(config, id, &odd)?;
        let Some(fault) = faults.first() else { return Ok(Allowed::Unlisted) };
        // With a second error, the list may be one of several ways to pass.
        let listed = samples::listed(&fault.text, scalar).filter(|_| faults.len() == 1);
        let mut values = Vec::new();
        for value in listed.ok_or_else(|| fault.reason())? {
            if !self.faults_of_value(config, id, &value)?.is_empty() {
                return Err(fault.reason());
            }
            if !values.contains(&value) {
                values.push(value);
            }
        }
        let empty = Value::from("");
        if *scalar == Type::String
            && !values.contains(&empty)
            && self.faults_of_value(config, id, &empty)?.is_empty()
        {
            values.push(empty);
        }
        let mut respelt = values.iter().filter_map(Value::as_str).map(swap_case).map(Value::from);
        let ignores_case = match respelt.find(|value| !values.contains(value)) {
            Some(value) => self.faults_of_value(config, id, &value)?.is_empty(),
            None => false,
        };
        Ok(Allowed::Only { values, ignores_case })
    }

    fn faults_of_value(&mut self, config: &Config, id: FieldId, item: &Value) -> Seen<Vec<Fault>> {
        let value = samples::wrap(&self.outline[id].ty, std::slice::from_ref(item));
        let mut faults = self.questions.validate(&with(config, id, Setting::Value(value)))?;
        faults.retain(|fault| fault.field == id && !message::is_about_presence(&fault.text));
        Ok(faults)
    }

    /// The errors of validation, or else those of planning a create.
    fn faults(&mut self, config: &Config) -> Seen<Vec<Fault>> {
        let mut faults = self.questions.validate(config)?;
        faults.retain(|fault| !self.unsolved.contains_key(&fault.field));
        if faults.is_empty() && self.questions.plan_failure.is_none() {
            faults = self.questions.create(config)?.err().unwrap_or_default();
        }
        for fault in faults.iter().filter(|fault| !message::is_about_presence(&fault.text)) {
            let complaints = self.complaints.entry(fault.field).or_default();
            if !complaints.contains(&fault.text) {
                complaints.push(fault.text.clone());
            }
        }
        Ok(faults)
    }

    /// A configuration without the first of `faults`, which still has the field `keep`.
    fn repair(
        &mut self,
        config: &Config,
        faults: &[Fault],
        keep: FieldId,
        visited: &HashSet<Config>,
    ) -> Seen<Option<Config>> {
        let fault = &faults[0];
        if !message::is_about_presence(&fault.text)
            && let Some(Setting::Value(refused)) = config.get(&fault.field)
        {
            let mut tried = vec![refused.clone()];
            while let Some(value) = self.next_candidate(fault.field, &mut tried) {
                let changed = with(config, fault.field, Setting::Value(value));
                let is_about_value = |other: &Fault| {
                    other.field == fault.field && !message::is_about_presence(&other.text)
                };
                if !self.faults(&changed)?.iter().any(is_about_value) {
                    return Ok(Some(changed));
                }
            }
            return Ok(None);
        }
        // An edit that trades this error for others may lead on, but one that only mends is better.
        let mut trade = None;
        for changed in self.rearrangements(config, fault, keep) {
            if visited.contains(&changed) {
                continue;
            }
            let remaining = self.faults(&changed)?;
            if !remaining.contains(fault) {
                if remaining.len() < faults.len() {
                    return Ok(Some(changed));
                }
                trade.get_or_insert(changed);
            }
        }
        Ok(trade)
    }

    /// `config` with one of the fields that `fault` names added or removed.
    fn rearrangements(&self, config: &Config, fault: &Fault, keep: FieldId) -> Vec<Config> {
        let outline = self.outline;
        let words: HashSet<&str> = message::words(&fault.text).collect();
        let is_named = |id: &FieldId| *id == fault.field || words.contains(outline[*id].name());
        let mut named: Vec<FieldId> = outline.reachable(config).filter(is_named).collect();
        let absent = named.iter().filter(|id| !config.contains_key(id));
        let inner: Vec<_> = absent.flat_map(|id| &outline[*id].children).copied().collect();
        named.extend(inner.into_iter().filter(is_named));
        // Removing comes first, and so do the neighbours of the field at fault.
        let parent = outline[fault.field].parent;
        named.sort_by_key(|id| (!config.contains_key(id), outline[*id].parent != parent));

        let mut edits = Vec::new();
        for id in named.into_iter().filter(|id| outline[*id].optional).take(MOST_CANDIDATES) {
            if !config.contains_key(&id) {
                edits.push(self.adding(config, id));
            } else if !outline.is_within(keep, id) {
                edits.push(outline.without(config, id));
            }
        }
        edits
    }

    fn candidates(&self, id: FieldId) -> Vec<Value> {
        let field = &self.outline[id];
        let complaints = self.complaints.get(&id).map_or(&[][..], Vec::as_slice);
        samples::candidates(field.name(), &field.ty, complaints)
    }

    /// Each error may suggest new candidates, so they are taken one by one.
    fn next_candidate(&self, id: FieldId, tried: &mut Vec<Value>) -> Option<Value> {
        let next = self.candidates(id).into_iter().find(|value| !tried.contains(value))?;
        tried.push(next.clone());
        (tried.len() <= MOST_CANDIDATES).then_some(next)
    }
}

fn swap_case(text: &str) -> String {
    let swap =
        |c: char| if c.is_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
    text.chars().map(swap).collect()
}
