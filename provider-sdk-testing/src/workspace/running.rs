//! Acting while an apply or a plan runs.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Child;
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::command::Ran;
use super::steps::SAVED_PLAN;
use super::{Output, Result, Workspace};
use crate::cli::while_doing;
use crate::json::{Plan, State};

const PATIENCE: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(10);

/// An apply or a plan that has not finished yet; see [`Workspace::apply_while`].
#[derive(Debug)]
pub struct Running {
    child: Child,
    stdout: PathBuf,
    stderr: PathBuf,
}

impl Workspace {
    /// [`try_apply`](Self::try_apply), with `meanwhile` called once the CLI has started: to
    /// interrupt it, or to take its server away.
    pub fn apply_while(&mut self, meanwhile: impl FnOnce(&mut Running)) -> Result<State> {
        self.step("apply", |tf| {
            tf.prepare()?;
            let (args, operands) = tf.apply_args();
            tf.run_while(&args, operands, meanwhile)?;
            tf.after_apply()
        })
    }

    /// The same for a plan. Interrupt a `read` here: Terraform stops no provider while `apply`
    /// is still planning.
    pub fn plan_while(&mut self, meanwhile: impl FnOnce(&mut Running)) -> Result<Plan> {
        self.step("plan", |tf| {
            tf.prepare()?;
            let args = ["plan", tf.format_flag(), "-out", SAVED_PLAN];
            tf.run_while(&args, &[], meanwhile)?;
            tf.show(SAVED_PLAN)
        })
    }

    fn run_while(
        &mut self,
        args: &[&str],
        operands: &[&str],
        meanwhile: impl FnOnce(&mut Running),
    ) -> Result<()> {
        let mut command = self.command(args)?;
        command.args(mem::take(&mut self.options.flags)).args(operands);
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.root.path().join(name));
        command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        // A group of its own, so that an interrupt reaches its providers and nothing else.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);

        let before = self.read_state_file();
        let child = command.spawn().map_err(while_doing("starting the CLI"))?;
        let mut running = Running { child, stdout, stderr };
        meanwhile(&mut running);
        let output = Output::new(&std::process::Output {
            status: running.child.wait()?,
            stdout: fs::read(&running.stdout)?,
            stderr: fs::read(&running.stderr)?,
        });
        self.after_command(before.as_deref());
        self.record(Ran::new(output)).succeeded().map(drop)
    }
}

impl Running {
    /// Waits until `condition` holds, such as a flag that the provider's `create` sets.
    ///
    /// # Panics
    /// If the CLI exits first, or after two minutes.
    #[track_caller]
    pub fn wait_until(&mut self, mut condition: impl FnMut() -> bool) -> &mut Self {
        let start = Instant::now();
        loop {
            let exited = self.has_exited();
            if condition() {
                return self;
            }
            assert!(!exited, "the apply ended before the condition held{}", self.errors());
            assert!(start.elapsed() < PATIENCE, "the condition did not hold within {PATIENCE:?}");
            thread::sleep(POLL);
        }
    }

    /// Waits until the CLI has printed `text`, such as `Creating...` or an action's progress.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        let stdout = self.stdout.clone();
        self.wait_until(|| fs::read_to_string(&stdout).is_ok_and(|printed| printed.contains(text)))
    }

    /// Sends SIGINT to the CLI and the providers that it launched, as Ctrl-C does.
    #[cfg(unix)]
    pub fn interrupt(&mut self) {
        self.signal(rustix::process::Signal::INT);
    }

    #[cfg(unix)]
    fn signal(&mut self, signal: rustix::process::Signal) {
        // Once the child is reaped, its number may be another's.
        if !self.has_exited() {
            let group = rustix::process::Pid::from_child(&self.child);
            let _ = rustix::process::kill_process_group(group, signal);
        }
    }

    fn wait_for_exit(&mut self) {
        let start = Instant::now();
        while !self.has_exited() && start.elapsed() < PATIENCE / 4 {
            thread::sleep(POLL);
        }
    }

    fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn errors(&self) -> String {
        let read = |path| fs::read_to_string(path).unwrap_or_default();
        let output = Output { code: None, stdout: read(&self.stdout), stderr: read(&self.stderr) };
        Ran::new(output).diagnostics.iter().map(|each| format!("\n\n{each}")).collect()
    }
}

/// After a panic the CLI still runs, and gets the chance to store what it has made.
impl Drop for Running {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            self.interrupt();
            self.wait_for_exit();
            self.signal(rustix::process::Signal::KILL);
        }
        // Windows cannot interrupt the CLI alone, and an apply that hangs must not hang the test.
        #[cfg(windows)]
        {
            self.wait_for_exit();
            let _ = self.child.kill();
        }
        let _ = self.child.wait();
    }
}
