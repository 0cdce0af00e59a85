//! Refreshing and planning a whole configuration.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::config::Declared;
use super::expressions::{Phase, Scope};
use super::run::{Entry, Pass, Run, Stored, Trouble};
use super::terraform::{Change, Instance, Lifecycle, Object, Provider, Walk};
use super::{Result, view};
use crate::failure::Failure;
use crate::json::{Action, ActionReason, Mode};

/// Which stored objects a plan reads first.
#[derive(Clone, Copy)]
pub(super) enum Refresh<'a> {
    All,
    /// The one at this address has just been imported.
    AllBut(&'a str),
    Nothing,
}

/// A plan, with all that applying it takes.
#[derive(Default)]
pub(super) struct Saved {
    /// The state after refreshing, with the data sources that were read.
    pub(super) prior: Stored,
    /// Each object that the refresh changed, as it was before.
    pub(super) drifted: Vec<Entry>,
    /// In the order of their dependencies. A data source is here if it is read during the apply.
    pub(super) changes: Vec<Planned>,
    pub(super) deletions: Vec<Deletion>,
}

pub(super) struct Planned {
    pub(super) block: Declared,
    pub(super) change: Change,
    pub(super) reason: Option<ActionReason>,
}

#[derive(Clone)]
pub(super) struct Deletion {
    pub(super) entry: Entry,
    pub(super) is_deposed: bool,
    /// A null value, with what the provider wants to see again.
    pub(super) planned: Object,
}

impl Run<'_> {
    /// The plan of the step itself, with the step's options.
    pub(super) fn main_plan(&mut self, state: &Stored, refresh: Refresh<'_>) -> Result<Saved> {
        let replaced = std::mem::take(&mut self.options.replaced);
        if let Some(address) = replaced.iter().find(|each| !self.config.blocks.contains_key(*each))
        {
            return Err(Failure::new(format_args!("there is no `{address}` to replace")));
        }
        let saved = self.plan_replacing(state, self.own_refresh(refresh), &replaced)?;
        self.record.actions = saved.actions();
        Ok(saved)
    }

    pub(super) fn own_refresh<'a>(&self, usual: Refresh<'a>) -> Refresh<'a> {
        if self.options.skips_refresh { Refresh::Nothing } else { usual }
    }

    /// A plan that a check makes. Its warnings are not the step's.
    pub(super) fn check_plan(&mut self, state: &Stored, refresh: Refresh<'_>) -> Result<Saved> {
        let warnings = self.record.warnings.len();
        let saved = self.plan_replacing(state, refresh, &BTreeSet::new());
        self.record.warnings.truncate(warnings);
        saved
    }

    fn plan_replacing(
        &mut self,
        state: &Stored,
        refresh: Refresh<'_>,
        replaced: &BTreeSet<String>,
    ) -> Result<Saved> {
        let (schemas, config) = (&self.release.schemas, self.config);
        let blocks = self.declared()?;
        self.validate(&blocks)?;
        let mut scope = self.scope(Phase::Plan);
        let mut pass = self.configured(Phase::Plan)?;
        let mut saved = Saved::refreshed(&mut pass, schemas, state, refresh)?;

        for block in blocks {
            if pass.holds_back(&block) {
                continue;
            }
            pass.visit(Some(&block.address), &block.target, |walk| match block.target.mode {
                Mode::Data => saved.plan_data_source(walk, &block, &mut scope),
                _ => saved.plan_resource(walk, &block, &mut scope, replaced),
            });
        }
        saved.plan_deletions(&mut pass, |entry| !config.blocks.contains_key(&entry.address));
        pass.verdict().map(|()| saved)
    }

    /// A plan that deletes the objects that `is_doomed` picks, whatever the configuration says.
    pub(super) fn destroy_plan(
        &mut self,
        state: &Stored,
        is_doomed: impl Fn(&Entry) -> bool,
    ) -> Result<Saved> {
        let schemas = &self.release.schemas;
        let refresh = self.own_refresh(Refresh::All);
        let mut pass = self.configured(Phase::Plan)?;
        let mut saved = Saved::refreshed(&mut pass, schemas, state, refresh)?;
        saved.plan_deletions(&mut pass, is_doomed);
        pass.verdict().map(|()| saved)
    }

    /// The state that `-refresh-only` stores.
    pub(super) fn refresh(&mut self, state: &Stored) -> Result<Stored> {
        let schemas = &self.release.schemas;
        let blocks = self.declared()?;
        self.validate(&blocks)?;
        let mut scope = self.scope(Phase::Plan);
        let mut pass = self.configured(Phase::Plan)?;
        let mut saved = Saved::refreshed(&mut pass, schemas, state, Refresh::All)?;
        for block in &blocks {
            if block.target.mode == Mode::Data && !pass.holds_back(block) {
                pass.visit(Some(&block.address), &block.target, |walk| {
                    saved.plan_data_source(walk, block, &mut scope)
                });
            } else if let Some(entry) = saved.prior.current.get(&block.address) {
                scope.blocks.insert(block.address.clone(), view::typed(entry));
            }
        }
        pass.verdict().map(|()| saved.prior)
    }
}

impl Saved {
    /// Upgrades each stored object, and reads it. Data sources are dropped, to be read anew.
    fn refreshed(
        pass: &mut Pass<'_>,
        schemas: &Provider,
        state: &Stored,
        refresh: Refresh<'_>,
    ) -> Result<Self> {
        let mut saved = Self::default();
        let current = state.current.values().filter(|entry| entry.target.mode == Mode::Managed);
        for entry in current {
            let Some((loaded, now)) = load_and_read(pass, schemas, entry, refresh) else {
                continue;
            };
            if loaded.instance.object.value != now.object.value {
                saved.drifted.push(loaded.clone());
            }
            saved.prior.put(Entry { instance: now, ..loaded });
        }
        for entry in &state.deposed {
            let found = load_and_read(pass, schemas, entry, refresh);
            let found = found.filter(|(_, now)| !now.object.value.is_null());
            saved
                .prior
                .deposed
                .extend(found.map(|(loaded, instance)| Entry { instance, ..loaded }));
        }
        pass.verdict().map(|()| saved)
    }

    fn plan_resource(
        &mut self,
        walk: &Walk<'_>,
        block: &Declared,
        scope: &mut Scope,
        replaced: &BTreeSet<String>,
    ) -> std::result::Result<(), Trouble> {
        let arguments = block.arguments(scope)?;
        walk.validate(&arguments.value)?;
        let prior = self.prior.instance(&block.address);
        let lifecycle = Lifecycle { sensitive: arguments.sensitive, ..block.lifecycle.clone() };
        let is_forced = replaced.contains(&block.address);
        let change = walk.plan(&prior, &arguments.value, &lifecycle, is_forced)?;
        let reason = change.is_replacement().then_some(if prior.is_tainted {
            ActionReason::ReplaceBecauseTainted
        } else if is_forced {
            ActionReason::ReplaceByRequest
        } else {
            ActionReason::ReplaceBecauseCannotUpdate
        });
        self.add(Planned { block: block.clone(), change, reason }, scope);
        Ok(())
    }

    fn plan_data_source(
        &mut self,
        walk: &Walk<'_>,
        block: &Declared,
        scope: &mut Scope,
    ) -> std::result::Result<(), Trouble> {
        let arguments = block.arguments(scope)?;
        walk.validate(&arguments.value)?;
        let is_pending = |planned: &Planned| {
            planned.block.target.mode == Mode::Managed
                && planned.change.action != Action::NoOp
                && block.named.contains(&planned.block.address)
        };
        let reason = if arguments.value.has_unknown() {
            ActionReason::ReadBecauseConfigUnknown
        } else if self.changes.iter().any(is_pending) {
            ActionReason::ReadBecauseDependencyPending
        } else {
            let entry = Entry::of(block, walk.read_data(&arguments.value, arguments.sensitive)?);
            scope.blocks.insert(block.address.clone(), view::typed(&entry));
            self.prior.put(entry);
            return Ok(());
        };
        let change = Change {
            action: Action::Read,
            planned: Object::from(block.target.with_computed_unknown(arguments.value)),
            replace_paths: Vec::new(),
            sensitive: arguments.sensitive,
        };
        self.add(Planned { block: block.clone(), change, reason: Some(reason) }, scope);
        Ok(())
    }

    fn add(&mut self, planned: Planned, scope: &mut Scope) {
        scope.blocks.insert(planned.block.address.clone(), view::typed(&planned.entry()));
        self.changes.push(planned);
    }

    /// Deposed objects are always deleted.
    fn plan_deletions(&mut self, pass: &mut Pass<'_>, is_doomed: impl Fn(&Entry) -> bool) {
        let current = self.prior.current.values();
        let current =
            current.filter(|entry| entry.target.mode == Mode::Managed && is_doomed(entry));
        let deposed = self.prior.deposed.iter().map(|entry| (entry, true));
        for (entry, is_deposed) in current.map(|entry| (entry, false)).chain(deposed) {
            let planned = pass.visit(Some(&entry.address), &entry.target, |walk| {
                Ok(walk.plan_deletion(&entry.instance)?)
            });
            let deletion = |planned| Deletion { entry: entry.clone(), is_deposed, planned };
            self.deletions.extend(planned.map(deletion));
        }
    }

    pub(super) fn actions(&self) -> BTreeMap<String, Action> {
        let changes = self.changes.iter().map(|each| (&each.block.address, each.change.action));
        let deletions = self.deletions.iter().filter(|deletion| !deletion.is_deposed);
        let deletions = deletions.map(|deletion| (&deletion.entry.address, Action::Delete));
        changes.chain(deletions).map(|(address, action)| (address.clone(), action)).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        let changes_nothing = |planned: &Planned| planned.change.action == Action::NoOp;
        self.deletions.is_empty() && self.changes.iter().all(changes_nothing)
    }
}

impl Planned {
    /// What the state is to hold, with its unknown values.
    pub(super) fn entry(&self) -> Entry {
        let instance = Instance {
            object: self.change.planned.clone(),
            is_tainted: false,
            sensitive: self.change.sensitive.clone(),
        };
        Entry::of(&self.block, instance)
    }
}

/// `stored` in the current release's schema, and what it is now.
fn load_and_read(
    pass: &mut Pass<'_>,
    schemas: &Provider,
    stored: &Entry,
    refresh: Refresh<'_>,
) -> Option<(Entry, Instance)> {
    let address = Some(&*stored.address);
    let target = schemas.target(&stored.address);
    let target = target.map_err(|error| pass.fail(address, error.into())).ok()?;
    pass.visit(address, &target, |walk| {
        let loaded = walk.load(&stored.instance, &stored.target)?;
        let now = match refresh {
            Refresh::Nothing => loaded.clone(),
            Refresh::AllBut(imported) if imported == stored.address => loaded.clone(),
            _ => walk.refresh(&loaded)?,
        };
        Ok((Entry { instance: loaded, target: Arc::clone(&target), ..stored.clone() }, now))
    })
}
