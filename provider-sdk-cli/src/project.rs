//! The provider's package, and building it.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::status;

/// What every provider's binary is called before its name.
pub const PREFIX: &str = "terraform-provider-";

/// The flags that choose a package and build it, as cargo has them.
#[derive(clap::Args)]
#[command(next_help_heading = "Build options")]
pub struct BuildFlags {
    /// The provider's package, in a workspace that has several
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,

    /// The path of Cargo.toml
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,

    /// Build with the release profile
    #[arg(short, long, conflicts_with = "profile")]
    release: bool,

    /// Build with this profile
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,

    /// The features to turn on, separated by commas
    #[arg(short = 'F', long)]
    features: Vec<String>,

    /// Turn on every feature
    #[arg(long)]
    all_features: bool,

    /// Turn off the default features
    #[arg(long)]
    no_default_features: bool,

    /// Fail if Cargo.lock would change
    #[arg(long)]
    locked: bool,

    /// Build without the network
    #[arg(long)]
    offline: bool,

    /// Use this binary of the provider instead of building one
    #[arg(long, value_name = "PATH")]
    pub prebuilt: Option<PathBuf>,
}

/// A package with a provider's binary.
pub struct Project<'a> {
    flags: &'a BuildFlags,
    package: Package,
    binary: String,
    target_directory: PathBuf,
}

/// How to build a binary, beyond what the flags say.
#[derive(Default)]
pub struct Build<'a> {
    /// The profile, unless the flags name one.
    pub profile: &'a str,
    pub target: Option<&'a str>,
    /// A program that takes cargo's arguments, to run in its place.
    pub wrapper: Option<&'a str>,
    /// For the binary alone, so that its dependencies need not be built again.
    pub rustc_flags: Vec<OsString>,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

impl Package {
    fn directory(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    fn provider_binary(&self) -> Option<&str> {
        let binaries = self.targets.iter().filter(|target| target.kind == ["bin"]);
        binaries.map(|target| &*target.name).find(|name| name.starts_with(PREFIX))
    }
}

impl BuildFlags {
    /// The provider that `--package` names, else the one here, else the workspace's only one.
    pub fn project(&self) -> Result<Project<'_>> {
        let Metadata { packages: mut providers, target_directory } = self.metadata()?;
        providers.retain(|package| package.provider_binary().is_some());
        ensure!(
            !providers.is_empty(),
            "no package here has a binary called `{PREFIX}NAME`: rename the provider's binary, or \
             start one with `cargo provider new NAME`"
        );
        let here = match &self.manifest_path {
            Some(manifest) => manifest.canonicalize()?,
            None => std::env::current_dir()?.canonicalize()?,
        };
        let fits = |package: &Package| match &self.package {
            Some(name) => package.name == *name || package.name.strip_prefix(PREFIX) == Some(name),
            None if providers.len() == 1 => true,
            None => package.directory().canonicalize().is_ok_and(|dir| here.starts_with(dir)),
        };
        let fitting = providers.iter().enumerate().filter(|(_, package)| fits(package));
        let innermost = fitting.max_by_key(|(_, package)| package.directory().components().count());
        let Some((position, _)) = innermost else {
            let names: Vec<_> = providers.iter().map(|package| &*package.name).collect();
            bail!("choose one of this workspace's providers with `-p`: {}", names.join(", "));
        };
        let package = providers.swap_remove(position);
        let binary = package.provider_binary().unwrap_or_default().to_owned();
        Ok(Project { flags: self, package, binary, target_directory })
    }

    fn metadata(&self) -> Result<Metadata> {
        let mut command = cargo();
        command.args(["metadata", "--no-deps", "--format-version=1"]);
        if let Some(manifest) = &self.manifest_path {
            command.arg("--manifest-path").arg(manifest);
        }
        Ok(serde_json::from_str(&output(&mut command)?)?)
    }
}

impl Project<'_> {
    /// The directory of its Cargo.toml.
    pub fn directory(&self) -> &Path {
        self.package.directory()
    }

    /// Where cargo writes what it builds.
    pub fn target_directory(&self) -> &Path {
        &self.target_directory
    }

    pub fn version(&self) -> &str {
        &self.package.version
    }

    /// A binary for this machine, built for development unless the flags say otherwise.
    pub fn binary(&self) -> Result<PathBuf> {
        self.build(&Build { profile: "dev", ..Build::default() })
    }

    /// Builds the binary, and returns where it is.
    pub fn build(&self, build: &Build<'_>) -> Result<PathBuf> {
        let flags = self.flags;
        if let Some(prebuilt) = &flags.prebuilt {
            return Ok(std::path::absolute(prebuilt)?);
        }
        let profile = flags.profile.as_deref().or(flags.release.then_some("release"));
        let switches = [
            ("--all-features", flags.all_features),
            ("--no-default-features", flags.no_default_features),
            ("--locked", flags.locked),
            ("--offline", flags.offline),
        ];
        let mut command = build.wrapper.map_or_else(cargo, |wrapper| like_cargo(wrapper.as_ref()));
        let subcommand = if build.rustc_flags.is_empty() { "build" } else { "rustc" };
        command
            .args([subcommand, "--message-format=json-render-diagnostics"])
            .args(["--bin", &self.binary, "--profile", profile.unwrap_or(build.profile)])
            .arg("--manifest-path")
            .arg(&self.package.manifest_path)
            .args(["--package", &self.package.name])
            .args(build.target.map(|target| format!("--target={target}")))
            .args(flags.features.iter().map(|features| format!("--features={features}")))
            .args(switches.iter().filter(|(_, is_on)| *is_on).map(|(switch, _)| switch))
            .args(status::cargo_flags());
        if !build.rustc_flags.is_empty() {
            command.arg("--").args(&build.rustc_flags);
        }

        #[derive(Deserialize)]
        struct Artifact {
            executable: PathBuf,
        }
        let messages = output(&mut command)?;
        let artifact = messages.lines().rev().find_map(|line| serde_json::from_str(line).ok());
        let Artifact { executable } = artifact.context("cargo built no binary")?;
        Ok(executable)
    }
}

pub fn cargo() -> Command {
    like_cargo(&std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

fn like_cargo(program: &OsStr) -> Command {
    let mut cargo = Command::new(program);
    // `cargo run` sets these for this tool, and a build script that watches them would run again.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|p| name.to_string_lossy().starts_with(p)) {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// The triple of this machine.
pub fn host_target() -> Result<String> {
    let version = output(cargo().arg("-vV"))?;
    let host = version.lines().find_map(|line| line.strip_prefix("host: "));
    Ok(host.context("`cargo -vV` names no host")?.to_owned())
}

/// Cargo's standard output. Its progress and errors go straight to the user.
fn output(cargo: &mut Command) -> Result<String> {
    let output = cargo.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
    let subcommand = cargo.get_args().next().unwrap_or_default().display();
    ensure!(output.status.success(), "`cargo {subcommand}` failed");
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
