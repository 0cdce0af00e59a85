//! The provider's package, and building it.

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
        let mut providers = self.workspace_members()?;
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
        Ok(Project { flags: self, package, binary })
    }

    fn workspace_members(&self) -> Result<Vec<Package>> {
        #[derive(Deserialize)]
        struct Metadata {
            packages: Vec<Package>,
        }
        let mut command = cargo();
        command.args(["metadata", "--no-deps", "--format-version=1"]);
        if let Some(manifest) = &self.manifest_path {
            command.arg("--manifest-path").arg(manifest);
        }
        Ok(serde_json::from_str::<Metadata>(&output(&mut command)?)?.packages)
    }
}

impl Project<'_> {
    /// The directory of its Cargo.toml.
    pub fn directory(&self) -> &Path {
        self.package.directory()
    }

    pub fn version(&self) -> &str {
        &self.package.version
    }

    /// A binary for this machine, built for development unless the flags say otherwise.
    pub fn binary(&self) -> Result<PathBuf> {
        self.build("dev", None)
    }

    /// Builds the binary, and returns where it is.
    pub fn build(&self, default_profile: &str, target: Option<&str>) -> Result<PathBuf> {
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
        let mut command = cargo();
        command
            .args(["build", "--message-format=json-render-diagnostics"])
            .args(["--bin", &self.binary, "--profile", profile.unwrap_or(default_profile)])
            .arg("--manifest-path")
            .arg(&self.package.manifest_path)
            .args(["--package", &self.package.name])
            .args(target.map(|target| format!("--target={target}")))
            .args(flags.features.iter().map(|features| format!("--features={features}")))
            .args(switches.iter().filter(|(_, is_on)| *is_on).map(|(switch, _)| switch))
            .args(status::cargo_flags());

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
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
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
