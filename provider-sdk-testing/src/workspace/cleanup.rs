//! Destroying what a test made.

use std::io::{self, Write};
use std::thread;

use super::state_file::STATE;
use super::{Options, Result, Workspace};
use crate::recording::Recording;

impl Workspace {
    /// The current configuration may be one that the test expects to be refused, and the fault
    /// under test may be in `read`, so there are three ways to try.
    fn destroy_leftovers(&mut self) -> Result<()> {
        let current = self.inputs.clone();
        let applied = self.applied.take().unwrap_or_else(|| current.clone());
        self.inputs = applied.clone();
        let Err(failure) = self.try_destroy() else { return Ok(()) };
        if self.flag("-refresh=false").try_destroy().is_ok() {
            return Ok(());
        }
        if (current.files()?, &current.environment) != (applied.files()?, &applied.environment) {
            self.inputs = current;
            if self.try_destroy().is_ok() {
                return Ok(());
            }
        }
        Err(failure)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.options = Options::default();
        if !self.manages_objects() {
            return;
        }
        let Err(failure) = self.destroy_leftovers() else { return };
        if self.recording.as_ref().is_some_and(Recording::is_replay) {
            // No object is real, and the recording itself reports a request that it lacks.
            return;
        }
        self.root.disable_cleanup(true);
        let message = format!(
            "the final destroy failed, so objects may be left. Their state is kept in {}\n{failure}",
            self.dir().join(STATE).display()
        );
        // A second panic would abort the process, and with it the clean-up of other tests.
        assert!(thread::panicking(), "{message}");
        let _ = writeln!(io::stderr(), "{message}");
    }
}
