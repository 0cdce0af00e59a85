//! What `run` and `exercise` both start from: a CLI, a provider's binary and a configuration.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use provider_sdk_testing::{Cli, Installer, Product};

use super::configuration;
use crate::description::Description;
use crate::project::{BuildFlags, PREFIX};
use crate::status;

#[derive(clap::Args)]
pub struct TerraformFlags {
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
    pub mirror: Vec<PathBuf>,
}

pub struct Setup {
    /// Where the configuration is.
    pub directory: PathBuf,
    pub binary: PathBuf,
    /// The provider's name, such as `files`.
    pub name: String,
    /// Its registry address, if the binary tells it.
    pub address: Option<String>,
    /// The directory of its package, if it has a fallback that may be kept there.
    pub package: Option<PathBuf>,
}

impl TerraformFlags {
    pub fn cli(&self) -> Result<Cli> {
        let product = if self.tofu { Product::OpenTofu } else { Product::Terraform };
        Ok(match &self.cli {
            Some(path) => Cli::at(path)?,
            None => Installer::new().cli(product, &self.cli_version)?,
        })
    }
}

impl Setup {
    /// With `--prebuilt`, no package is needed, and the binary may be written with any SDK.
    pub fn find(build: &BuildFlags, chdir: Option<&str>) -> Result<Self> {
        let directory = match chdir {
            Some(directory) => std::path::absolute(directory)?,
            None => choose_directory(build)?,
        };
        let binary = match &build.prebuilt {
            Some(prebuilt) => std::path::absolute(prebuilt)?,
            None => build.project()?.binary()?,
        };
        ensure!(binary.is_file(), "there is no binary at `{}`", status::relative(&binary));
        let description = Description::of_binary(&binary);
        let has_fallback = description.as_ref().is_ok_and(|own| own.fallback.is_some());
        let project = if has_fallback { build.project().ok() } else { None };
        let package = project.map(|project| project.directory().to_owned());
        let (name, address) = match description {
            Ok(description) => (description.name, Some(description.address)),
            Err(error) if build.prebuilt.is_none() => return Err(error),
            Err(error) => {
                let advice =
                    format!("cannot tell the provider's name: call its binary `{PREFIX}NAME`");
                (name_in(&binary).ok_or(error).context(advice)?, None)
            }
        };
        Ok(Self { directory, binary, name, address, package })
    }
}

/// The directory of a leading `-chdir=DIR`, and the other arguments.
pub fn split_chdir(args: &[OsString]) -> (Option<&str>, &[OsString]) {
    let chdir = args.first().and_then(|first| first.to_str()?.strip_prefix("-chdir="));
    (chdir, &args[usize::from(chdir.is_some())..])
}

/// `null` for `terraform-provider-null_v3.3.0_x5`.
fn name_in(binary: &Path) -> Option<String> {
    let rest = binary.file_name()?.to_str()?.strip_prefix(PREFIX)?;
    rest.split(['_', '.']).next().map(str::to_owned)
}

fn choose_directory(build: &BuildFlags) -> Result<PathBuf> {
    let here = env::current_dir()?;
    if !configuration::files(&here)?.is_empty() {
        return Ok(here);
    }
    let example = match build.project() {
        Ok(project) => project.directory().join("examples"),
        Err(_) if build.prebuilt.is_some() => {
            bail!("there is no configuration here: run this where your .tf files are")
        }
        Err(error) => return Err(error),
    };
    if !example.is_dir() || configuration::files(&example)?.is_empty() {
        bail!(
            "there is no configuration here, and no example: write `{}`, or run this where your \
             .tf files are",
            status::relative(&example.join("main.tf"))
        );
    }
    Ok(example)
}
