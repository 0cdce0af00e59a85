//! `cargo provider run`.

pub mod configuration;
pub mod setup;

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use provider_sdk_testing::{Cli, Driver};
use signal_hook::consts as signals;

use self::setup::{Setup, TerraformFlags, split_chdir};
use crate::description::PACKAGE_VARIABLE;
use crate::project::BuildFlags;
use crate::status;

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    terraform: TerraformFlags,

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

#[cfg(unix)]
const INTERRUPTS: [i32; 2] = [signals::SIGINT, signals::SIGTERM];
#[cfg(windows)]
const INTERRUPTS: [i32; 2] = [signals::SIGINT, signals::SIGBREAK];

impl Run {
    pub fn execute(self) -> Result<ExitCode> {
        let (chdir, args) = split_chdir(&self.args);
        let Setup { directory, binary, name, address, package } = Setup::find(&self.build, chdir)?;

        let mut sources = vec![format!("hashicorp/{name}")];
        sources.extend(address);
        sources.extend(configuration::required_addresses(&name, &directory)?);
        let mut driver = driver(self.terraform.cli()?, &directory)?;
        for source in &sources {
            driver.binary(configuration::without_usual_host(source), &binary)?;
        }
        if self.terraform.mirror.is_empty() {
            driver.allow_registries();
        }
        for mirror in &self.terraform.mirror {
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
        let mut terraform = driver.command(args)?;
        if let Some(package) = package {
            terraform.env(PACKAGE_VARIABLE, package);
        }
        hand_over(terraform).context("cannot run Terraform")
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
    // Ctrl-C and Ctrl-Break reach Terraform too, which needs its providers while it saves the state.
    for signal in INTERRUPTS {
        signal_hook::flag::register(signal, Arc::default())?;
    }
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
    for signal in INTERRUPTS {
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
