//! `cargo provider run`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use provider_sdk_testing::{Cli, Driver, Installer, Product};

use crate::description::Description;
use crate::project::{BuildFlags, Project};
use crate::{status, text};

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

        let mut driver = Driver::new(self.cli()?, &directory)?;
        for source in sources(&description, &directory)? {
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

        // Ctrl-C reaches Terraform too, which needs its providers while it saves the state.
        signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::default())?;
        let asks_for_help = words.iter().any(|word| word == "-help" || word == "--help");
        let is_command = subcommand.starts_with(|c: char| c.is_ascii_alphabetic());
        let needs_init = is_command && !asks_for_help && !NEED_NO_INIT.contains(&subcommand);
        if needs_init && !directory.join(".terraform").exists() {
            keeping_lock_file(&directory, || Ok(driver.prepare()?))?;
        }
        let ended = driver.command(args)?.status().context("cannot run Terraform")?;
        Ok(ended.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1).into())
    }

    fn cli(&self) -> Result<Cli> {
        let product = if self.tofu { Product::OpenTofu } else { Product::Terraform };
        Ok(match &self.cli {
            Some(path) => Cli::at(path)?,
            None => Installer::new().cli(product, &self.cli_version)?,
        })
    }
}

/// `init` drops the provider under development from a lock file, which others may share.
fn keeping_lock_file(directory: &Path, init: impl FnOnce() -> Result<()>) -> Result<()> {
    let path = directory.join(".terraform.lock.hcl");
    let before = fs::read(&path).ok();
    let outcome = init();
    if let Some(before) = before {
        fs::write(&path, before).with_context(|| format!("cannot write `{}`", path.display()))?;
    }
    outcome
}

fn choose_directory(project: &Project<'_>) -> Result<PathBuf> {
    let (here, example) = (env::current_dir()?, project.directory().join("examples"));
    if !configuration_files(&here)?.is_empty() {
        return Ok(here);
    }
    if !example.is_dir() || configuration_files(&example)?.is_empty() {
        bail!(
            "there is no configuration here, and no example: write `{}`, or run this where your \
             .tf files are",
            status::relative(&example.join("main.tf"))
        );
    }
    Ok(example)
}

fn configuration_files(directory: &Path) -> Result<Vec<PathBuf>> {
    let endings = [".tf", ".tofu", ".tf.json", ".tofu.json"];
    let entries = fs::read_dir(directory)
        .with_context(|| format!("cannot read `{}`", directory.display()))?;
    let paths = entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file());
    Ok(paths.filter(|path| endings.iter().any(|e| path.to_string_lossy().ends_with(e))).collect())
}

/// Every address by which the configuration may know the provider.
fn sources(description: &Description, directory: &Path) -> Result<BTreeSet<String>> {
    let name = &description.name;
    let mut sources = vec![format!("hashicorp/{name}"), description.address.clone()];
    for file in configuration_files(directory)? {
        // Terraform has the better message for a file that is not text.
        let text = text::read(&file).unwrap_or_default();
        sources.extend(named_sources(&text, name).map(str::to_owned));
    }
    // Without a host, the driver serves both Terraform's registry and OpenTofu's.
    let short = |source: &String| source.trim_start_matches("registry.terraform.io/").to_owned();
    Ok(sources.iter().map(short).collect())
}

/// The value of each `source` that is an address of the provider `name`.
fn named_sources<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices("source").filter_map(move |(at, key)| {
        let rest = &text[at + key.len()..];
        let value = rest.trim_start_matches('"').trim_start().strip_prefix(['=', ':'])?;
        let (source, _) = value.trim_start().strip_prefix('"')?.split_once('"')?;
        let parts: Vec<&str> = source.split('/').collect();
        let is_plain = |part: &&str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || ".-_:".contains(c))
        };
        let is_named =
            matches!(parts[..], [_, last] | [_, _, last] if last.eq_ignore_ascii_case(name));
        (is_named && parts.iter().all(is_plain)).then_some(source)
    })
}

#[cfg(test)]
mod tests {
    use super::named_sources;

    #[test]
    fn sources_are_found_in_both_syntaxes() {
        let text = r#"
            a = { source = "opensource/files" }
            "b": {"source": "example.com/acme/files"}
            other = { source = "acme/profiles" }
            module "m" { source = "./files" }
            path = "out/files""#;
        let found: Vec<_> = named_sources(text, "files").collect();
        assert_eq!(found, ["opensource/files", "example.com/acme/files"]);
    }
}
