//! Deleting an object behind Terraform's back.

use super::{Flow, Session, Stop};
use crate::exercise::Check;
use crate::exercise::subject::{Instance, Subject};
use crate::exercise::symptom::{Symptom, message};
use crate::failure::Failure;

const EXPECTED: &str = "a plan to create it";
const STILL_FOUND: &str = "`read` still finds it";
const FIX_READ: &str = "Have `read` return `None` when the API says that the object is gone, also \
                        if it only marks it as deleted or if its parent is gone.";
const FIX_EITHER: &str = "Either `delete` leaves the object, or `read` does not return `None` once \
                          it is gone. If it cannot be deleted, tell the exerciser to skip its deletion.";

impl<S: Subject> Session<'_, S> {
    /// Has the provider delete the object, and then shows it the state from before.
    pub(super) fn try_deletion(&mut self, index: usize) -> Flow<()> {
        let resource = &self.resources[index];
        if resource.settings.skips_deletion || resource.first_instance.is_none() {
            return Ok(());
        }
        let base = resource.base;
        self.go_to(index, base)?;
        self.afford(1)?;
        let stored = self.subject.stored();
        let Some(instance) = self.instances(index, &stored).next() else { return Ok(()) };

        let with_object = self.subject.state();
        self.destroy(index)?;
        self.resources[index].history.clear();
        let without_object = self.subject.state();
        self.subject.set_state(with_object.clone()).map_err(failed)?;
        let finding = self.look_for_deleted(index, instance);
        self.subject.set_state(without_object).map_err(failed)?;

        let skipped_import = self.resources[index].settings.skips_import;
        let is_state_only = matches!(finding, Finding::Unsure { import_fails: false });
        if is_state_only && self.resources[index].settings.import_id.is_none() {
            self.resources[index].settings.skips_import = true;
        }
        if let Finding::Fault(culprit, symptom) = &finding {
            let configs = [self.resources[*culprit].base.clone()];
            self.record_fault(*culprit, symptom.clone(), &configs, true);
        }

        let Some(refusal) = self.step(index, base, ": create it after a deletion")? else {
            self.conclude(index, &finding, skipped_import);
            return Ok(());
        };
        if matches!(finding, Finding::Gone) {
            let address = self.resources[index].address;
            return Err(Stop::Failed(format!("{address} cannot be created again: {refusal}")));
        }
        // It is still there, then.
        self.subject.set_state(with_object).map_err(failed)?;
        let actual = format!("{STILL_FOUND}, and it cannot be created again: {refusal}");
        let symptom = Symptom::new(Check::Deletion, EXPECTED, &actual, FIX_EITHER);
        self.record_fault(index, symptom, std::slice::from_ref(base), true);
        Err(Stop::Failed(format!("{} cannot be deleted", self.resources[index].address)))
    }

    fn look_for_deleted(&mut self, index: usize, instance: &Instance) -> Finding {
        let symptom = |actual: &str, fix| Symptom::new(Check::Deletion, EXPECTED, actual, fix);
        let inspection = match self.subject.inspect(None) {
            Ok(inspection) => inspection,
            Err(failure) => {
                let culprit = self.culprit(&failure).unwrap_or(index);
                return Finding::Fault(culprit, symptom(&message(&failure), FIX_READ));
            }
        };
        let resource = &self.resources[index];
        if self.instances(index, &inspection.refreshed).next().is_none() {
            return Finding::Gone;
        }
        if resource.resource_type.has_identity {
            return Finding::Fault(index, symptom(STILL_FOUND, FIX_EITHER));
        }
        let import = resource.import_of(instance).filter(|_| !resource.settings.skips_import);
        let inspection =
            import.and_then(|(import, _)| self.subject.inspect(Some((instance, &import))).ok());
        let imported = inspection.and_then(|inspection| inspection.imported);
        Finding::Unsure { import_fails: imported.is_some_and(|imported| imported.is_err()) }
    }

    /// Settles an unsure finding, now that the object exists again.
    fn conclude(&mut self, index: usize, finding: &Finding, skipped_import: bool) {
        let resource = &self.resources[index];
        match finding {
            // An import tells whether the object exists, and a refresh does not.
            Finding::Unsure { import_fails: true } if resource.has_been_imported => {
                let symptom = Symptom::new(Check::Deletion, EXPECTED, STILL_FOUND, FIX_READ);
                self.record_fault(index, symptom, std::slice::from_ref(resource.base), true);
            }
            Finding::Unsure { import_fails } => {
                let mut note = "`read` still finds it after `delete`. That is right only if it \
                                exists nowhere but in the state."
                    .to_owned();
                if !import_fails && !skipped_import && resource.settings.skips_import {
                    note.push_str(" Imports are not checked unless an import ID is supplied.");
                }
                self.note(index, &note);
            }
            Finding::Gone | Finding::Fault(..) => {}
        }
    }
}

/// What a refresh makes of a deleted object.
enum Finding {
    Gone,
    /// Of this resource, which may be one that depends on the deleted one.
    Fault(usize, Symptom),
    /// It is still found, as is right for a resource that has no remote object.
    Unsure {
        import_fails: bool,
    },
}

fn failed(failure: Failure) -> Stop {
    Stop::Failed(message(&failure))
}
