//! `cargo provider run`.

mod configuration;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, fs, io};

use anyhow::{Context, Result, bail, ensure};
use provider_sdk_testing::{Cli, Driver, Installer, Product};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::description::Description;
use crate::project::{BuildFlags, Project};
use crate::status;

#[derive(clap::Args)]
pub struct Run {
    /// Run OpenTofu instead of Terraform
    #[arg(long)]
    tofu: bool,

    /// The versions of Terraform or OpenTofu that will do; one is installed if PATH has none
    #[arg(long, value_name = "REQUIREMENT", default_value = ">= 1.8")]
    cli_version: String,

    /// Run this terraform or tofu program
    #[arg(long, value_name = "PATH", conflicts_with_all = ["tofu", "cli_version"])]
    cli: Option<PathBuf>,

    /// Install other providers from this filesystem mirror instead of their registries
    #[arg(long, value_name = "DIR")]
    mirror: Vec<PathBuf>,

    /// Terraform's arguments, such as `apply -auto-approve`
    #[arg(trailing_var_arg = true, default_value = "plan")]
    args: Vec<OsString>,

    #[command(flatten)]
    build: BuildFlags,
}

/// The commands that work before `init`.
const NEED_NO_INIT: &[&str] = &["init", "fmt", "version", "login", "logout", "metadata"];

/// Where, below `.terraform`, the CLI configuration and the links to the binary are kept.
const SUPPORT_DIRECTORY: &str = "cargo-provider";

impl Run {
    pub fn execute(self) -> Result<ExitCode> {
        let project = self.build.project()?;
        let chdir = self.args.first().and_then(|first| first.to_str()?.strip_prefix("-chdir="));
        let (directory, args) = match chdir {
            Some(directory) => (std::path::absolute(directory)?, &self.args[1..]),
            None => (choose_directory(&project)?, &self.args[..]),
        };
        let binary = project.binary()?;
        let description = Description::of_binary(&binary)?;

        let sources = configuration::sources(&description, &directory)?;
        let mut driver = driver(self.cli()?, &directory)?;
        for source in sources {
            driver.binary(&source, &binary)?;
        }
        if self.mirror.is_empty() {
            driver.allow_registries();
        }
        for mirror in &self.mirror {
            driver.mirror(mirror);
        }

        let words: Vec<_> = args.iter().map(|word| word.to_string_lossy()).collect();
        // Later arguments may set variables to secrets.
        let subcommand = words.first().map_or("", |word| word);
        let place = status::relative(&directory);
        status::progress("Running", format_args!("{} {subcommand} in {place}", driver.cli()));

        let asks_for_help = words.iter().any(|word| word == "-help" || word == "--help");
        let is_command = subcommand.starts_with(|c: char| c.is_ascii_alphabetic());
        let needs_init = is_command && !asks_for_help && !NEED_NO_INIT.contains(&subcommand);
        if needs_init && !is_initialized(&directory) {
            initialize(&driver, &directory)?;
        }
        hand_over(driver.command(args)?).context("cannot run Terraform")
    }

    fn cli(&self) -> Result<Cli> {
        let product = if self.tofu { Product::OpenTofu } else { Product::Terraform };
        Ok(match &self.cli {
            Some(path) => Cli::at(path)?,
            None => Installer::new().cli(product, &self.cli_version)?,
        })
    }
}

#[cfg(unix)]
fn driver(cli: Cli, directory: &Path) -> io::Result<Driver> {
    // After `exec`, nobody is left to remove a temporary directory.
    Driver::with_support_dir(cli, directory, directory.join(".terraform").join(SUPPORT_DIRECTORY))
}

#[cfg(not(unix))]
fn driver(cli: Cli, directory: &Path) -> io::Result<Driver> {
    Driver::new(cli, directory)
}

/// Becomes Terraform, which then gets each signal exactly once. A parent that passed signals on
/// would double those sent to the whole group, and at a second one Terraform quits without saving.
#[cfg(unix)]
fn hand_over(mut terraform: Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut terraform))
}

#[cfg(not(unix))]
fn hand_over(mut terraform: Command) -> io::Result<ExitCode> {
    // Ctrl-C reaches Terraform too, which needs its providers while it saves the state.
    signal_hook::flag::register(SIGINT, Arc::default())?;
    let code = terraform.status()?.code();
    Ok(code.and_then(|code| u8::try_from(code).ok()).unwrap_or(1).into())
}

fn is_initialized(directory: &Path) -> bool {
    let mut entries = fs::read_dir(directory.join(".terraform")).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name() != SUPPORT_DIRECTORY)
}

/// Runs `init`, which drops the provider under development from a lock file that others may share.
/// So a signal takes effect only once that file is restored.
fn initialize(driver: &Driver, directory: &Path) -> Result<()> {
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&is_interrupted))?;
    }
    let path = directory.join(".terraform.lock.hcl");
    let before = fs::read(&path).ok();
    let outcome = driver.prepare();
    if let Some(before) = before {
        fs::write(&path, before).with_context(|| format!("cannot write `{}`", path.display()))?;
    }
    ensure!(!is_interrupted.load(Ordering::Relaxed), "interrupted during `init`");
    Ok(outcome?)
}

fn choose_directory(project: &Project<'_>) -> Result<PathBuf> {
    let (here, example) = (env::current_dir()?, project.directory().join("examples"));
    if !configuration::files(&here)?.is_empty() {
        return Ok(here);
    }
    if !example.is_dir() || configuration::files(&example)?.is_empty() {
        bail!(
            "there is no configuration here, and no example: write `{}`, or run this where your \
             .tf files are",
            status::relative(&example.join("main.tf"))
        );
    }
    Ok(example)
}
