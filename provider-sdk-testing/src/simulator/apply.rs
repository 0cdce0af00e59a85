//! Applying a plan, in Terraform's order: deletions with dependents first, then creations and
//! updates with dependencies first, and last what `create_before_destroy` has put off.

use std::cmp::Reverse;

use super::expressions::{Phase, Scope};
use super::plan::{Deletion, Planned, Saved};
use super::run::{Entry, Pass, Run, Stored, Trouble};
use super::terraform::{Instance, Lifecycle, Walk};
use super::{Result, view};
use crate::json::Action;

impl Run<'_> {
    /// `state` keeps what was done, also if something fails.
    pub(super) fn apply(&mut self, saved: Saved, state: &mut Stored) -> Result<()> {
        let Saved { prior, changes, mut deletions, .. } = saved;
        let mut pass = self.configured(Phase::Apply)?;
        *state = prior;

        let replaced = changes.iter().filter(|planned| planned.change.action == Action::Replace);
        deletions.extend(replaced.filter_map(|planned| planned.deletion(state)));
        let (mut late, early): (Vec<_>, Vec<_>) = deletions.into_iter().partition(|deletion| {
            let is_replaced = changes.iter().any(|c| c.block.address == deletion.entry.address);
            deletion.is_deposed || (deletion.entry.create_before_destroy && !is_replaced)
        });
        delete_all(&mut pass, early, state);

        let mut scope = Scope::new(Phase::Apply);
        let stored = state.current.values();
        scope.blocks.extend(stored.map(|entry| (entry.address.clone(), view::typed(entry))));
        for planned in &changes {
            let block = &planned.block;
            if pass.holds_back(block) {
                pass.failed.insert(block.address.clone());
                continue;
            }
            pass.visit(Some(&block.address), &block.target, |walk| {
                planned.carry_out(walk, &scope, state, &mut late)
            });
            if let Some(entry) = state.current.get(&block.address) {
                scope.blocks.insert(block.address.clone(), view::typed(entry));
            }
        }
        delete_all(&mut pass, late, state);
        pass.verdict()
    }
}

impl Planned {
    /// The half of a replacement that deletes.
    fn deletion(&self, state: &Stored) -> Option<Deletion> {
        Some(Deletion {
            entry: state.current.get(&self.block.address)?.clone(),
            is_deposed: self.change.action == Action::CreateThenDelete,
            planned: self.change.deletion(),
        })
    }

    /// Reads, creates or updates. An object that this deposes is added to `late`.
    fn carry_out(
        &self,
        walk: &Walk<'_>,
        scope: &Scope,
        state: &mut Stored,
        late: &mut Vec<Deletion>,
    ) -> std::result::Result<(), Trouble> {
        let Self { block, change, .. } = self;
        if change.action == Action::NoOp {
            state.put(Entry::of(block, state.instance(&block.address)));
            return Ok(());
        }
        let arguments = block.arguments(scope)?;
        walk.validate(&arguments.value)?;
        if change.action == Action::Read {
            state.put(Entry::of(block, walk.read_data(&arguments.value, arguments.sensitive)?));
            return Ok(());
        }

        let prior = match change.action {
            Action::Update => state.instance(&block.address),
            _ => Instance::default(),
        };
        let lifecycle = Lifecycle { sensitive: arguments.sensitive, ..block.lifecycle.clone() };
        let (written, outcome) = match walk.write(&prior, change, &arguments.value, &lifecycle) {
            Ok(instance) => (Some(instance), Ok(())),
            Err(mut fault) => (fault.left.take().map(|left| *left), Err(fault.into())),
        };
        if let Some(instance) = written {
            if let Some(old) = self.deletion(state).filter(|old| old.is_deposed) {
                state.deposed.push(old.entry.clone());
                late.push(old);
            }
            state.put(Entry::of(block, instance));
        }
        outcome
    }
}

fn delete_all(pass: &mut Pass<'_>, mut deletions: Vec<Deletion>, state: &mut Stored) {
    // An object has all the dependencies of those that it depends on, and so more than they have.
    deletions.sort_by_key(|deletion| Reverse(deletion.entry.dependencies.len()));
    for Deletion { entry, is_deposed, planned } in deletions {
        let address = &entry.address;
        let is_still_used = state.current.values().chain(&state.deposed).any(|other| {
            pass.failed.contains(&other.address) && other.dependencies.contains(address)
        });
        if is_still_used || pass.failed.contains(address) {
            pass.failed.insert(address.clone());
            continue;
        }
        let mut left = Instance::default();
        pass.visit(Some(address), &entry.target, |walk| {
            walk.delete(&entry.instance, &planned).map_err(|mut fault| {
                left = fault.left.take().map_or_else(|| entry.instance.clone(), |left| *left);
                fault.into()
            })
        });
        if is_deposed {
            state.replace_deposed(&entry, left);
        } else {
            state.put(Entry { instance: left, ..entry });
        }
    }
}

impl Stored {
    fn replace_deposed(&mut self, old: &Entry, left: Instance) {
        let is_old = |entry: &&mut Entry| {
            entry.address == old.address && entry.instance.object.value == old.instance.object.value
        };
        if let Some(entry) = self.deposed.iter_mut().find(is_old) {
            entry.instance = left;
        }
        self.deposed.retain(|entry| !entry.instance.object.value.is_null());
    }
}
