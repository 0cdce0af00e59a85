//! What must hold after each apply.

use provider_sdk::value::Value;

use super::Session;
use super::step::Applied;
use crate::exercise::Check;
use crate::exercise::compare::{Comparison, Mismatch};
use crate::exercise::config::member;
use crate::exercise::report::one_line;
use crate::exercise::shape::Field;
use crate::exercise::subject::{Imported, Inspection, Instance, Result, Subject, is_instance_of};
use crate::exercise::symptom::{Edit, Symptom, message};

impl<S: Subject> Session<'_, S> {
    /// Refreshes, plans and imports, and returns the first thing that is wrong with the resource.
    pub(super) fn check(&mut self, index: usize, applied: &Applied) -> Option<Symptom> {
        let skips_import = self.resources[index].settings.skips_import;
        let instance = self.instances(index, &applied.after).next().filter(|_| !skips_import);
        let import = instance.and_then(|instance| self.resources[index].import_of(instance));
        if instance.is_some() && import.is_none() {
            let note = match self.resources[index]
                .resource_type
                .left_out_of_import_id
                .join("` or `")
            {
                parts if parts.is_empty() => {
                    "imports are not checked, since its import ID is not known. Supply one.".into()
                }
                parts => format!(
                    "imports are not checked while `{parts}` is set, since the import ID has no \
                     place for it. Give the resource an `import_id` that has."
                ),
            };
            self.note(index, &note);
        }
        let inspection = match self.subject.inspect(instance.zip(import.as_ref().map(|i| &i.0))) {
            Ok(inspection) => inspection,
            Err(failure) => return Some(Symptom::of_failed_plan(&failure)),
        };
        self.judge(index, applied, &inspection).or_else(|| {
            let refreshed = find(&inspection.refreshed, &instance?.address)?;
            self.judge_import(index, refreshed, inspection.imported.as_ref()?, import?.1)
        })
    }

    pub(super) fn judge(
        &mut self,
        index: usize,
        applied: &Applied,
        seen: &Inspection,
    ) -> Option<Symptom> {
        let mut instances = self.instances(index, &applied.after);
        let drift = instances.find_map(|stored| self.judge_refresh(index, applied, stored, seen));
        drift.or_else(|| self.judge_plan(index, seen))
    }

    /// What an update changed although it failed.
    pub(super) fn harm_done(
        &self,
        index: usize,
        before: &[Instance],
        seen: &Inspection,
        error: &str,
    ) -> Option<Symptom> {
        self.instances(index, before).find_map(|before| {
            let now = find(&seen.refreshed, &before.address)?;
            let mismatches = self.mismatches(index, &before.values, &now.values);
            let mismatch = mismatches.iter().find(|mismatch| !mismatch.is_computed)?;
            let fix = format!(
                "The update changed it and then failed. Refuse the value in a validator, or make \
                 the call that may fail first. The error was: {}",
                one_line(error)
            );
            Some(Symptom::at(Check::Apply, mismatch, &before.secrets, &fix))
        })
    }

    fn judge_refresh(
        &mut self,
        index: usize,
        applied: &Applied,
        stored: &Instance,
        seen: &Inspection,
    ) -> Option<Symptom> {
        let Some(refreshed) = find(&seen.refreshed, &stored.address) else {
            let fix = "Have `read` look for the object by the ID that `create` or `update` returns. \
                       If the API shows it only after a while, have those wait for it.";
            return Some(Symptom::new(Check::Refresh, "the object", "it is gone", fix));
        };
        let mut mismatches = self.mismatches(index, &stored.values, &refreshed.values);
        // A count of children, say, changes when another resource is applied after this one.
        let address = self.resources[index].address;
        if applied.actions.iter().any(|(other, _)| !is_instance_of(other, address)) {
            mismatches.retain(|mismatch| !mismatch.is_computed);
        }
        let mismatch = self.first_steady(index, refreshed, mismatches)?;
        let edit = match find(&applied.before, &stored.address) {
            None => Edit::Created,
            Some(before) => {
                let changes = self.mismatches(index, &before.values, &stored.values);
                let is_changed = changes.iter().any(|change| change.overlaps(&mismatch.path));
                if is_changed { Edit::Changed } else { Edit::Untouched }
            }
        };
        Some(Symptom::of_drift(&mismatch, edit, &stored.secrets))
    }

    fn judge_plan(&self, index: usize, seen: &Inspection) -> Option<Symptom> {
        let resource = &self.resources[index];
        let pending =
            seen.pending.iter().find(|each| is_instance_of(&each.address, resource.address))?;
        let comparison = Comparison { blanks_are_alike: false, ignores: &|_| false };
        let mut changes = comparison.mismatches(resource.shape, &pending.after, &pending.before);
        // A value that becomes unknown is usually the effect of a change, not its cause.
        if changes.iter().any(|change| !change.expected.is_unknown()) {
            changes.retain(|change| !change.expected.is_unknown());
        }
        let fix = "Each plan changes it again. Have `read` return it as the user wrote it: mark the \
                   field `optional` if null and empty mean the same, or use a `CustomType`. A \
                   default or a plan hook must give the same value each time.";
        let is_heeded = |change: &&Mismatch| {
            !resource.muted.iter().any(|path| change.overlaps(path))
                && !resource.trials.iter().any(|trial| {
                    trial.argument.field().is_skipped && change.overlaps(&trial.argument.path)
                })
        };
        if changes.is_empty() || pending.before.is_null() {
            return Some(Symptom::new(Check::Plan, "no change", "a change", fix));
        }
        let secrets = find(&seen.refreshed, &pending.address).map_or(&[][..], |each| &each.secrets);
        Some(Symptom::at(Check::Plan, changes.iter().find(is_heeded)?, secrets, fix))
    }

    fn judge_import(
        &mut self,
        index: usize,
        refreshed: &Instance,
        imported: &Result<Imported>,
        is_guess: bool,
    ) -> Option<Symptom> {
        let resource = &mut self.resources[index];
        let imported = match imported {
            Ok(imported) => imported,
            Err(failure) if is_guess && !resource.has_been_imported => {
                resource.settings.skips_import = true;
                let error = resource.masked_text(&one_line(&message(failure)));
                self.note(
                    index,
                    &format!("imports are not checked, since one by `id` failed: {error}"),
                );
                return None;
            }
            Err(failure) => {
                let fix = "Have `read` work from the identity alone, with nothing stored, and see \
                           that the import ID can hold any value of its parts.";
                return Some(Symptom::new(Check::Import, "the object", &message(failure), fix));
            }
        };
        resource.has_been_imported = true;

        let ignores = |field: &Field| field.is_skipped || field.may_differ_in_import;
        let comparison = Comparison { blanks_are_alike: true, ignores: &ignores };
        let mut mismatches =
            comparison.mismatches(resource.shape, &refreshed.values, &imported.values);
        mismatches.retain(|mismatch| {
            let outermost = mismatch.path.split('.').next().unwrap_or_default();
            let is_configured =
                resource.history.last().is_some_and(|c| !member(c, outermost).is_null());
            // Only by its plan can another SDK's provider say that two spellings mean the same.
            let is_respelt =
                imported.fits_config && is_configured && !resource.resource_type.is_described;
            let mut muted = resource.muted.iter().chain(&resource.muted_in_import);
            !is_respelt && !muted.any(|path| *path == mismatch.path)
        });
        let mismatch = self.first_steady(index, refreshed, mismatches)?;
        let fix = "Have `read` take it from the API's answer, not from the stored state. If the API \
                   never returns it, mark the field `unreturned`, or tell the exerciser to ignore it \
                   in imports.";
        Some(Symptom::at(Check::Import, &mismatch, &refreshed.secrets, fix))
    }

    /// The first mismatch that is not in a computed value which each read finds changed.
    fn first_steady(
        &mut self,
        index: usize,
        refreshed: &Instance,
        mut mismatches: Vec<Mismatch>,
    ) -> Option<Mismatch> {
        mismatches.sort_by_key(|mismatch| mismatch.is_computed);
        if mismatches.first()?.is_computed
            && let Ok(second) = self.subject.inspect(None)
            && let Some(second) = find(&second.refreshed, &refreshed.address)
        {
            for Mismatch { path, .. } in self.mismatches(index, &refreshed.values, &second.values) {
                mismatches.retain(|mismatch| mismatch.path != path);
                self.note(index, &format!("`{path}` changes by itself, so it is not compared."));
                self.resources[index].muted.push(path);
            }
        }
        mismatches.into_iter().next()
    }

    fn mismatches(&self, index: usize, expected: &Value, actual: &Value) -> Vec<Mismatch> {
        let resource = &self.resources[index];
        let comparison = Comparison { blanks_are_alike: true, ignores: &|field| field.is_skipped };
        let mut found = comparison.mismatches(resource.shape, expected, actual);
        found.retain(|mismatch| !resource.muted.contains(&mismatch.path));
        found
    }
}

fn find<'a>(instances: &'a [Instance], address: &str) -> Option<&'a Instance> {
    instances.iter().find(|instance| instance.address == address)
}
