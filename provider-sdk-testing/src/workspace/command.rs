//! Running one command of a step, and reading what it printed.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs, io, mem};

use serde::de::DeserializeOwned;

use super::{Options, Record, Result, Workspace, inputs};
use crate::cli::{Cli, while_doing};
use crate::failure::Failure;
use crate::json::{Diagnostic, Event, Severity, parse_text_diagnostics};

/// The starts of the names by which a user's shell would steer the CLI.
const USER_SETTINGS: [&str; 10] = [
    "TF_CLI_ARGS",
    "TF_DATA_DIR",
    "TF_DISABLE_PLUGIN_TLS",
    "TF_ENCRYPTION",
    "TF_LOG",
    "TF_PLUGIN_CACHE",
    "TF_STATE_PERSIST",
    "TF_TEMP_LOG_PATH",
    "TF_VAR_",
    "TF_WORKSPACE",
];

const EVENT_START: &str = "{\"@level\"";

/// What a command printed, secrets included.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The exit code; `None` if a signal ended it.
    pub code: Option<i32>,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

impl Output {
    /// Whether the exit code is 0.
    pub fn success(&self) -> bool {
        self.code == Some(0)
    }

    pub(super) fn new(output: &std::process::Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    pub(super) fn json<T: DeserializeOwned>(&self) -> Result<T> {
        // Terraform 0.12 may print notices first.
        let json = self.stdout.find('{').map_or("", |start| &self.stdout[start..]);
        serde_json::from_str(json).map_err(|error| {
            // The parser's message may quote a secret.
            let (kind, column) = (error.classify(), error.column());
            Failure::new(format_args!("cannot read the CLI's JSON: {kind:?} error at {column}"))
        })
    }
}

/// A finished command.
pub(super) struct Ran {
    pub(super) output: Output,
    pub(super) events: Vec<Event>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Ran {
    pub(super) fn new(output: Output) -> Self {
        let lines = output.stdout.lines().filter(|line| line.starts_with(EVENT_START));
        let mut events: Vec<Event> =
            lines.filter_map(|line| serde_json::from_str(line).ok()).collect();
        let mut diagnostics: Vec<_> =
            events.iter_mut().filter_map(|e| e.diagnostic.take()).collect();
        diagnostics.extend(parse_text_diagnostics(&output.stderr));
        if events.is_empty() {
            diagnostics.extend(parse_text_diagnostics(&output.stdout));
        }
        Self { output, events, diagnostics }
    }

    pub(super) fn succeeded(self) -> Result<Self> {
        if self.output.success() {
            return Ok(self);
        }
        let mut errors = self.diagnostics;
        errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
        let mut problem = match (errors.len(), self.output.code) {
            (0, Some(code)) => format!("exit code {code}"),
            (0, None) => "ended by a signal".to_owned(),
            (1, _) => "1 error".to_owned(),
            (count, _) => format!("{count} errors"),
        };
        // A crash report comes on stderr, also under `-json`.
        if errors.is_empty() || self.output.stdout.starts_with(EVENT_START) {
            problem = format!("{problem}\n{}", self.output.stderr.trim());
        }
        Err(Failure::with_errors(problem.trim_end(), errors))
    }
}

impl Workspace {
    /// Runs the commands of one step, which uses up the options and starts a new record.
    pub(super) fn step<T>(
        &mut self,
        name: &str,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.last = Record { number: self.last.number + 1, ..Record::default() };
        let cli = self.current_cli();
        let result = body(self);
        self.options = Options::default();
        let step = format!("step {} ({name}, on {cli})", self.last.number);
        result.map_err(|failure| failure.in_step(step, &self.last.log))
    }

    pub(super) fn current_cli(&mut self) -> Cli {
        self.cli.get_or_insert_with(Cli::terraform).clone()
    }

    /// Runs the command that a step is about, with the step's flags, and records what it said.
    pub(super) fn main_command(&mut self, args: &[&str], operands: &[&str]) -> Result<Ran> {
        let flags = mem::take(&mut self.options.flags);
        let args = args.iter().copied().chain(flags.iter().map(String::as_str));
        let ran = self.execute(&args.chain(operands.iter().copied()).collect::<Vec<_>>())?;
        Ok(self.record(ran))
    }

    pub(super) fn record(&mut self, mut ran: Ran) -> Ran {
        self.last.events.append(&mut ran.events);
        self.record_warnings(&ran.diagnostics);
        ran
    }

    pub(super) fn record_warnings(&mut self, diagnostics: &[Diagnostic]) {
        let from_kit = |warning: &Diagnostic| {
            warning.summary.starts_with("Provider development overrides")
                || warning.summary.starts_with("Deprecated flag: -state")
        };
        let warnings = diagnostics.iter().filter(|each| each.severity == Severity::Warning);
        self.last.warnings.extend(warnings.filter(|warning| !from_kit(warning)).cloned());
    }

    pub(super) fn execute(&mut self, args: &[&str]) -> Result<Ran> {
        self.prepare()?;
        self.execute_unprepared(args)
    }

    fn execute_unprepared(&mut self, args: &[&str]) -> Result<Ran> {
        let before = self.read_state_file();
        let output = self.command(args)?.output().map_err(while_doing("starting the CLI"))?;
        self.after_command(before.as_deref());
        Ok(Ran::new(Output::new(&output)))
    }

    pub(super) fn after_command(&mut self, state_before: Option<&str>) {
        if self.read_state_file().as_deref() != state_before {
            self.applied = Some(self.inputs.clone());
        }
        let log = fs::read(self.log_path()).unwrap_or_default();
        let _ = fs::remove_file(self.log_path());
        self.last.log.push_str(&String::from_utf8_lossy(&log));
        self.last.log.push_str(&self.plugins.take_log());
    }

    /// The flag that makes `plan` and `apply` easiest to read.
    pub(super) fn format_flag(&mut self) -> &'static str {
        if self.current_cli().is_at_least(1, 0) { "-json" } else { "-no-color" }
    }

    /// Brings the directory up to date with the settings.
    pub(super) fn prepare(&mut self) -> Result<()> {
        let cli = self.current_cli();
        let mut files = self.inputs.files()?;
        if cli.is_at_least(0, 13) {
            files.insert("zz_test_override.tf.json".into(), self.plugins.requirements().into());
        }
        if let Some(addition) = &self.options.addition {
            files.insert("zz_test_step.tf".into(), addition.clone().into());
        }
        if files != self.written {
            inputs::replace_files(&self.dir(), &self.written, &files)?;
            self.written = files;
            self.prepared = false;
        }
        self.plugins.share(&self.inputs.environment);

        if self.driver.is_none() {
            let mut driver = self.plugins.driver(cli.clone(), &self.dir())?;
            for mirror in &self.mirrors {
                driver.mirror(mirror);
            }
            if self.allows_registries {
                driver.allow_registries();
            }
            self.driver = Some(driver);
            self.prepared = false;
            // What `init` chose for the former CLI and providers would hold the new ones back.
            let _ = fs::remove_dir_all(self.dir().join(".terraform"));
            let _ = fs::remove_file(self.dir().join(".terraform.lock.hcl"));
            if cli.is_at_least(0, 13) {
                self.qualify_legacy_providers()?;
            }
        }
        if let (false, Some(driver)) = (self.prepared, &self.driver) {
            if let Some(args) = driver.preparation()? {
                self.execute_unprepared(args)?.succeeded().map_err(|e| e.during(args[0]))?;
            }
            self.prepared = true;
        }
        Ok(())
    }

    /// Does what Terraform's upgrade guide asks of a user whose state comes from 0.12.
    fn qualify_legacy_providers(&mut self) -> Result<()> {
        let state = self.read_state_file().unwrap_or_default();
        let legacy = |name: &str| {
            ['"', '.']
                .iter()
                .any(|end| state.contains(&format!("\"provider\": \"provider.{name}{end}")))
        };
        let sources = self.plugins.sources().filter(|(name, _)| legacy(name));
        let moves: Vec<_> =
            sources.map(|(name, to)| (format!("-/{name}"), to.to_owned())).collect();
        for (from, to) in moves {
            let args =
                ["state", "replace-provider", "-auto-approve", "-no-color", "--", &from, &to];
            self.execute_unprepared(&args)?.succeeded().map_err(|e| e.during(args[1]))?;
        }
        Ok(())
    }

    pub(super) fn command(&self, args: &[&str]) -> io::Result<Command> {
        let driver = self.driver.as_ref().ok_or_else(|| io::Error::other("no CLI is set up"))?;
        let mut command = driver.command(args)?;
        if let Some(recording) = &self.recording {
            recording.start_command(args.first().unwrap_or(&"run"));
        }
        for (name, _) in env::vars_os() {
            if USER_SETTINGS.iter().any(|start| name.to_string_lossy().starts_with(start)) {
                command.env_remove(name);
            }
        }
        command.stdin(Stdio::null()).env("TF_INPUT", "0").env("TF_IN_AUTOMATION", "1");
        // The CLI is short-lived, so it need not spend much time on collecting garbage.
        command.env("GOGC", "400");
        let environment = &self.inputs.environment;
        if !environment.keys().any(|name| name.starts_with("TF_LOG")) {
            command.env("TF_LOG_PROVIDER", "debug");
        }
        command.env("TF_LOG_PATH", self.log_path());
        for (name, value) in environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        Ok(command)
    }

    fn log_path(&self) -> PathBuf {
        self.root.path().join("command.log")
    }
}
