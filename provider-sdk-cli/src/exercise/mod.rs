//! `cargo provider exercise`.

mod copy;
mod variables;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, bail, ensure};
use provider_sdk_testing::exercise::Report;
use provider_sdk_testing::{self as testing, Plugin, Workspace};
use serde_json::Value as Json;

use crate::description::PACKAGE_VARIABLE;
use crate::project::BuildFlags;
use crate::run::configuration;
use crate::run::setup::{Setup, TerraformFlags, split_chdir};
use crate::status;

#[derive(clap::Args)]
pub struct Exercise {
    /// Make real objects without asking
    #[arg(short, long)]
    yes: bool,

    /// The most steps to take; each apply is one
    #[arg(long, value_name = "STEPS", default_value_t = testing::Exercise::DEFAULT_BUDGET)]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    budget: usize,

    /// How many random combinations to try for each resource
    #[arg(long, value_name = "N", default_value_t = testing::Exercise::DEFAULT_COMBINATIONS)]
    combinations: usize,

    /// The seed of those combinations
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Leave a resource or an attribute alone, as in `acme_user` or `acme_team.a.rules.port`
    #[arg(long, value_name = "PATH")]
    skip: Vec<String>,

    /// Try this value, as JSON or plain text, instead of generated ones; may repeat
    #[arg(long, value_name = "PATH=VALUE", value_parser = assignment)]
    value: Vec<(String, String)>,

    /// The form of a resource's import ID, as in `acme_disk={zone}/{name}`
    #[arg(long, value_name = "PATH=FORM", value_parser = assignment)]
    import_id: Vec<(String, String)>,

    /// Let an import differ in this attribute, or leave out this resource's imports
    #[arg(long, value_name = "PATH")]
    ignore_in_import: Vec<String>,

    /// Do not expect this resource to be gone once it is deleted
    #[arg(long, value_name = "PATH")]
    skip_deletion: Vec<String>,

    /// Write the report as JSON: to this file, or else in place of the text
    #[arg(long, value_name = "FILE")]
    json: Option<Option<PathBuf>>,

    #[command(flatten)]
    terraform: TerraformFlags,

    /// Terraform's `-chdir=DIR`, and then any `-var`, `-var-file` and `-parallelism`
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<OsString>,

    #[command(flatten)]
    build: BuildFlags,
}

impl Exercise {
    pub fn execute(self) -> Result<ExitCode> {
        let (chdir, args) = split_chdir(&self.args);
        let setup = Setup::find(&self.build, chdir)?;
        let mut tf = self.workspace(&setup)?;
        variables::pass_on(args, &setup.directory, &mut tf)?;
        self.confirm(&setup)?;
        let json_file = self.json.as_ref().and_then(Option::as_deref);
        if let Some(path) = json_file {
            // A path that cannot be written should show before the work, not after it.
            File::create(path).with_context(|| format!("cannot write `{}`", path.display()))?;
        }

        let place = tf.dir();
        status::progress(
            "Exercising",
            format_args!("a copy of the configuration in {}", place.display()),
        );
        let report = tf.try_exercise(self.settings()?)?;
        if report.left_behind.is_some() {
            // The state is the only record of what is left.
            std::mem::forget(tf);
            status::warning(format_args!(
                "to destroy what is left, use `cargo provider run -- -chdir={} destroy`",
                place.display()
            ));
        }
        self.print(&report, json_file)?;

        if !report.faults.is_empty() {
            return Ok(ExitCode::FAILURE);
        }
        ensure!(report.passed(), "the exercise did not end as it should");
        Ok(ExitCode::SUCCESS)
    }

    fn workspace(&self, setup: &Setup) -> Result<Workspace> {
        let mut plugin = Plugin::binary_as(&setup.name, &setup.binary);
        if let Some(source) =
            configuration::required_addresses(&setup.name, &setup.directory)?.first()
        {
            plugin = plugin.source(configuration::without_usual_host(source));
        }
        let mut tf = Workspace::on(self.terraform.cli()?, plugin);
        copy::copy_configuration(&setup.directory, &mut tf)?;
        if let Some(package) = &setup.package {
            tf.env(PACKAGE_VARIABLE, package);
        }
        if self.terraform.mirror.is_empty() {
            tf.allow_registries();
        }
        for mirror in &self.terraform.mirror {
            tf.mirror(mirror);
        }
        Ok(tf)
    }

    fn confirm(&self, setup: &Setup) -> Result<()> {
        let blocks = copy::resources_and_modules(&setup.directory)?;
        let notice = format!(
            "this creates, changes, replaces and deletes real objects, with your credentials.\n  \
             It applies the configuration in {} up to {}, with a state of its own, and then \
             destroys all that it made:\n{}  \
             No real object may have the names that these give.",
            status::relative(&setup.directory),
            status::count(self.budget, "time"),
            blocks.iter().map(|block| format!("    {block}\n")).collect::<String>(),
        );
        if self.yes {
            status::note(notice);
            return Ok(());
        }
        status::warning(notice);
        eprint!("Go ahead? [y/N] ");
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        if !["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
            eprintln!();
            bail!("nothing was done: answer `yes`, or pass `--yes`");
        }
        Ok(())
    }

    fn settings(&self) -> Result<testing::Exercise> {
        let mut exercise = testing::Exercise::new()
            .budget(self.budget)
            .combinations(self.combinations)
            .seed(self.seed)
            .stop_when(catch_signals()?)
            .on_step(|progress| {
                status::progress(&format!("Step {}", progress.step), progress.doing);
            });
        exercise = self.skip.iter().fold(exercise, |each, path| each.skip(path));
        exercise =
            self.ignore_in_import.iter().fold(exercise, |each, path| each.ignore_in_import(path));
        exercise = self.skip_deletion.iter().fold(exercise, |each, path| each.skip_deletion(path));
        for (path, form) in &self.import_id {
            exercise = exercise.import_id(path, form);
        }
        for (path, text) in &self.value {
            let value = serde_json::from_str(text).unwrap_or_else(|_| Json::from(text.as_str()));
            exercise = exercise.values(path, [value]);
        }
        Ok(exercise)
    }

    fn print(&self, report: &Report, json_file: Option<&Path>) -> Result<()> {
        let json = serde_json::to_string_pretty(report)? + "\n";
        if let Some(path) = json_file {
            fs::write(path, &json).with_context(|| format!("cannot write `{}`", path.display()))?;
        }
        let text = if self.json == Some(None) { json } else { format!("\n{report}\n") };
        // A reader that has gone does not change the verdict.
        let _ = io::stdout().write_all(text.as_bytes());
        Ok(())
    }
}

/// Has Ctrl-C and its kin set the flag, however often they come, so that nothing is left behind.
fn catch_signals() -> io::Result<Arc<AtomicBool>> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    #[cfg(unix)]
    let signals = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
    #[cfg(not(unix))]
    let signals = [SIGINT, SIGTERM];

    let flag = Arc::new(AtomicBool::new(false));
    for signal in signals {
        signal_hook::flag::register(signal, Arc::clone(&flag))?;
    }
    // A signal handler may not print.
    let watched = Arc::clone(&flag);
    std::thread::spawn(move || {
        while !watched.load(std::sync::atomic::Ordering::Relaxed) {
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        status::warning("interrupted: finishing this step, and then destroying everything");
    });
    Ok(flag)
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (path, value) = text.split_once('=').ok_or("it must have an `=` after the path")?;
    Ok((path.to_owned(), value.to_owned()))
}
