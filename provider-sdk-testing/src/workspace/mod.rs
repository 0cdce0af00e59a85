//! A temporary directory in which a test runs Terraform.

mod checks;
mod cleanup;
mod command;
mod exercise;
mod expressions;
mod import;
mod inputs;
mod plugin;
mod running;
mod state_file;
mod steps;

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde::Serialize;
use tempfile::TempDir;

pub use command::Output;
use inputs::{Files, Inputs};
pub use plugin::Plugin;
use plugin::Plugins;
pub use running::Running;

use crate::cli::Cli;
use crate::driver::Driver;
use crate::failure::{Failure, OrPanic};
use crate::json::{Action, Diagnostic, Event, find_diagnostic};
use crate::recording::{RECORDER_VARIABLE, Recording};

type Result<T> = std::result::Result<T, Failure>;

/// A temporary directory in which a test runs real Terraform or OpenTofu.
///
/// Settings such as [`config`](Self::config) stay until they are changed, and chain into a step
/// such as [`apply`](Self::apply). A step that fails panics with a [`Failure`]; its `try_` form
/// returns that instead.
///
/// Workspaces share nothing with each other or with the user's CLI configuration. Dropping one
/// destroys what it made, also after a panic.
pub struct Workspace {
    root: TempDir,
    /// `None` until it is set or needed, so that no CLI is installed in vain.
    cli: Option<Cli>,
    plugins: Plugins,
    mirrors: Vec<PathBuf>,
    allows_registries: bool,
    /// `None` after the CLI or a provider has changed.
    driver: Option<Driver>,
    inputs: Inputs,
    /// The inputs of the last command that changed the state, to destroy with.
    applied: Option<Inputs>,
    /// What the directory holds.
    written: Files,
    /// Whether `init` or `get` has run on that.
    prepared: bool,
    options: Options,
    last: Record,
    recording: Option<Recording>,
}

/// What holds for one step only.
#[derive(Default)]
struct Options {
    flags: Vec<String>,
    unchecked: bool,
    saved_plan: bool,
    /// Configuration that the step adds.
    addition: Option<String>,
}

/// What a step saw.
#[derive(Default)]
struct Record {
    number: usize,
    warnings: Vec<Diagnostic>,
    events: Vec<Event>,
    log: String,
}

/// Setting up.
impl Workspace {
    /// A workspace that runs Terraform with one provider: a `Server` or a [`Plugin`].
    #[track_caller]
    pub fn new(provider: impl Into<Plugin>) -> Self {
        let mut workspace = Self::empty();
        workspace.provider(provider);
        workspace
    }

    /// The same, on another CLI.
    #[track_caller]
    pub fn on(cli: Cli, provider: impl Into<Plugin>) -> Self {
        let mut workspace = Self::new(provider);
        workspace.cli(cli);
        workspace
    }

    /// A workspace without a provider so far.
    #[track_caller]
    pub fn empty() -> Self {
        let root = TempDir::with_prefix("provider-sdk-test-").or_panic();
        for dir in ["config", "scratch"] {
            fs::create_dir(root.path().join(dir)).or_panic();
        }
        Self {
            root,
            cli: None,
            plugins: Plugins::default(),
            mirrors: Vec::new(),
            allows_registries: false,
            driver: None,
            inputs: Inputs::default(),
            applied: None,
            written: Files::new(),
            prepared: false,
            options: Options::default(),
            last: Record::default(),
            recording: None,
        }
    }

    /// Runs later steps with this CLI, on the same state.
    pub fn cli(&mut self, cli: Cli) -> &mut Self {
        self.cli = Some(cli);
        self.driver = None;
        self
    }

    /// Adds a provider, or replaces the one of the same name, on the same state.
    #[track_caller]
    pub fn provider(&mut self, provider: impl Into<Plugin>) -> &mut Self {
        self.plugins.insert(provider.into());
        self.driver = None;
        self
    }

    /// Lets `init` install the configuration's other providers from a filesystem mirror.
    pub fn mirror(&mut self, dir: impl Into<PathBuf>) -> &mut Self {
        self.mirrors.push(dir.into());
        self.driver = None;
        self
    }

    /// Lets `init` download the configuration's other providers from their registries.
    pub fn allow_registries(&mut self) -> &mut Self {
        self.allows_registries = true;
        self.driver = None;
        self
    }

    /// Replaces the configuration by `text`, as `main.tf`. It needs no `required_providers`.
    pub fn config(&mut self, text: impl Into<String>) -> &mut Self {
        self.inputs.config = Files::from([("main.tf".into(), text.into().into_bytes())]);
        self
    }

    /// Replaces the configuration by a copy of a file or a directory.
    #[track_caller]
    pub fn config_from(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.inputs.config = inputs::read_config(path.as_ref()).or_panic();
        self
    }

    /// Adds a file that outlasts changes of configuration, such as `provider.tf` or a module's.
    #[track_caller]
    pub fn file(&mut self, name: impl AsRef<Path>, content: impl Into<Vec<u8>>) -> &mut Self {
        inputs::check_relative(name.as_ref()).or_panic();
        self.inputs.extra.insert(name.as_ref().to_owned(), content.into());
        self
    }

    /// Takes away a file that [`file`](Self::file) added.
    pub fn remove_file(&mut self, name: impl AsRef<Path>) -> &mut Self {
        self.inputs.extra.remove(name.as_ref());
        self
    }

    /// Sets an input variable. Text stays text: nothing in it is interpolated.
    #[track_caller]
    pub fn var(&mut self, name: &str, value: impl Serialize) -> &mut Self {
        let json = serde_json::value::to_raw_value(&value).or_panic();
        self.inputs.variables.insert(name.to_owned(), json);
        self
    }

    /// Sets an environment variable for the CLI, for provider binaries, and for the `#[tf(env)]`
    /// fields of providers in this process. The process's own environment does not change.
    #[track_caller]
    pub fn env(&mut self, name: &str, value: impl AsRef<std::ffi::OsStr>) -> &mut Self {
        let value = value.as_ref().to_str().ok_or_else(|| format!("{name} must be UTF-8"));
        self.inputs.environment.insert(name.to_owned(), Some(value.or_panic().to_owned()));
        self
    }

    /// Hides an environment variable from all those.
    pub fn env_remove(&mut self, name: &str) -> &mut Self {
        self.inputs.environment.insert(name.to_owned(), None);
        self
    }

    /// Records the HTTP traffic of all later steps and of the final destroy, or replays it.
    pub fn recording(&mut self, recording: &Recording) -> &mut Self {
        self.recording = Some(recording.clone());
        self.env(RECORDER_VARIABLE, recording.setting())
    }

    /// The directory that the CLI runs in.
    pub fn dir(&self) -> PathBuf {
        self.root.path().join("config")
    }

    /// An empty directory for the test's own use, which lasts until after the final destroy.
    pub fn scratch(&self) -> PathBuf {
        self.root.path().join("scratch")
    }
}

/// Options for the next step only.
impl Workspace {
    /// Passes a flag to the step's command, such as `-replace=ADDRESS` or `-refresh=false`.
    #[must_use = "this only affects the step that follows"]
    pub fn flag(&mut self, flag: impl Into<String>) -> &mut Self {
        self.options.flags.push(flag.into());
        self
    }

    /// Leaves out the check that the plan is empty after the apply.
    #[must_use = "this only affects the step that follows"]
    pub fn unchecked(&mut self) -> &mut Self {
        self.options.unchecked = true;
        self
    }

    /// Has the apply carry out the last [`plan`](Self::plan) instead of planning again.
    #[must_use = "this only affects the step that follows"]
    pub fn saved_plan(&mut self) -> &mut Self {
        self.options.saved_plan = true;
        self
    }
}

/// What the last step saw, whether it succeeded or not.
impl Workspace {
    /// Its warnings.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.last.warnings
    }

    /// Its first warning whose summary or detail contains `text`.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn warning(&self, text: &str) -> &Diagnostic {
        let all = self.warnings();
        let found = find_diagnostic(all, text);
        found.ok_or_else(|| format!("no warning contains {text:?}: {all:#?}")).or_panic()
    }

    /// What it planned for the resource instance at `address`, which spares a `plan` before an
    /// `apply`. Either order of replacement is [`Action::Replace`], and a stored instance that
    /// the step did not touch is [`Action::NoOp`].
    ///
    /// # Panics
    /// If there is no such instance, or the step printed no JSON, as before Terraform 1.0.
    #[track_caller]
    pub fn action(&self, address: &str) -> Action {
        let events = &self.last.events;
        assert!(!events.is_empty(), "the last step lists no actions; use `plan().action(..)`");
        let planned = events.iter().find_map(|event| event.planned_action(address));
        let action = planned.or_else(|| self.stores(address).then_some(Action::NoOp));
        action.ok_or_else(|| format!("neither the step nor the state has `{address}`")).or_panic()
    }

    /// The progress messages of the actions that it invoked, in order.
    pub fn progress(&self) -> Vec<&str> {
        self.last.events.iter().filter_map(Event::progress).collect()
    }

    /// Its log: what the providers logged at debug level and above, or what
    /// `env("TF_LOG", ..)` and its kin select.
    pub fn log(&self) -> &str {
        &self.last.log
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Workspace");
        fields.field("dir", &self.dir()).field("cli", &self.cli).finish_non_exhaustive()
    }
}
