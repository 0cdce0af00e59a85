//! Running a CLI with providers that no registry has.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::cli::{Cli, Product, executable, platform, while_doing};
use crate::hcl::quote;

const TERRAFORM_HOST: &str = "registry.terraform.io";
const OPENTOFU_HOST: &str = "registry.opentofu.org";

/// Runs Terraform or OpenTofu in a directory, with providers straight from a build.
///
/// The user's CLI configuration is neither read nor changed. The providers need no `init` and enter
/// no lock file, so a rebuilt binary just runs.
///
/// ```no_run
/// # use provider_sdk_testing::{Cli, Driver};
/// let mut driver = Driver::new(Cli::terraform(), "example")?;
/// driver.binary("hashicorp/files", "target/debug/terraform-provider-files")?;
/// driver.prepare()?;
/// driver.command(["apply"])?.status()?;
/// # std::io::Result::Ok(())
/// ```
#[derive(Debug)]
pub struct Driver {
    cli: Cli,
    dir: PathBuf,
    /// Holds the CLI configuration and links to the binaries.
    support: PathBuf,
    /// Removes `support`, unless the caller chose that.
    _temporary: Option<TempDir>,
    /// The directory of each binary's link, by source address.
    binaries: BTreeMap<String, PathBuf>,
    reattached: BTreeMap<String, Json>,
    mirrors: Vec<PathBuf>,
    registries: bool,
}

impl Driver {
    /// A driver that runs `cli` in `dir`. It must outlive the commands that it makes.
    ///
    /// # Errors
    /// If no temporary directory can be made.
    pub fn new(cli: Cli, dir: impl AsRef<Path>) -> io::Result<Self> {
        let temporary = TempDir::with_prefix("provider-sdk-driver-")?;
        let driver = Self::with_support_dir(cli, dir, temporary.path())?;
        Ok(Self { _temporary: Some(temporary), ..driver })
    }

    /// A driver that keeps its CLI configuration and its links to binaries in `support`, and leaves
    /// them there. Its commands may outlive it.
    ///
    /// # Errors
    /// If `support` cannot be made.
    pub fn with_support_dir(
        cli: Cli,
        dir: impl AsRef<Path>,
        support: impl AsRef<Path>,
    ) -> io::Result<Self> {
        let support = std::path::absolute(support)?;
        fs::create_dir_all(&support)
            .map_err(while_doing(format!("making {}", support.display())))?;
        Ok(Self {
            cli,
            dir: std::path::absolute(dir)?,
            support,
            _temporary: None,
            binaries: BTreeMap::new(),
            reattached: BTreeMap::new(),
            mirrors: Vec::new(),
            registries: false,
        })
    }

    /// Has the CLI launch the binary at `path` as the provider `source`.
    ///
    /// A source is `NAMESPACE/NAME` or `HOST/NAMESPACE/NAME`. A configuration without
    /// `required_providers` means `hashicorp/NAME`.
    ///
    /// # Errors
    /// If the source is malformed or the binary is missing.
    pub fn binary(&mut self, source: &str, path: impl AsRef<Path>) -> io::Result<&mut Self> {
        let path = path.as_ref();
        let path = fs::canonicalize(path)
            .map_err(while_doing(format!("finding the provider binary {}", path.display())))?;
        for address in addresses(source)? {
            // The layout of a mirror, which is the only way into Terraform 0.13.
            let dir = self.plugins().join(&address).join("0.0.1").join(platform());
            let link = dir.join(executable(&format!("terraform-provider-{}", type_name(source))));
            fs::create_dir_all(&dir)?;
            replace_file(&link, |new| {
                #[cfg(unix)]
                return std::os::unix::fs::symlink(&path, new);
                #[cfg(not(unix))]
                return fs::copy(&path, new).map(drop);
            })?;
            self.reattached.remove(&address);
            self.binaries.insert(address, dir);
        }
        Ok(self)
    }

    /// Has the CLI connect to a provider that already runs. `json` is that provider's entry in
    /// `TF_REATTACH_PROVIDERS`.
    ///
    /// # Errors
    /// If the source or the JSON is malformed.
    pub fn reattach(&mut self, source: &str, json: &str) -> io::Result<&mut Self> {
        let entry = Json::Object(serde_json::from_str(json)?);
        for address in addresses(source)? {
            self.binaries.remove(&address);
            self.reattached.insert(address, entry.clone());
        }
        Ok(self)
    }

    /// Lets `init` install other providers from a filesystem mirror.
    pub fn mirror(&mut self, dir: impl AsRef<Path>) -> &mut Self {
        self.mirrors.push(std::path::absolute(&dir).unwrap_or_else(|_| dir.as_ref().into()));
        self
    }

    /// Lets `init` download other providers from their registries, on Terraform 0.14 and later.
    /// Without this, no command reaches a registry for a provider.
    pub fn allow_registries(&mut self) -> &mut Self {
        self.registries = true;
        self
    }

    /// The CLI that runs.
    pub fn cli(&self) -> &Cli {
        &self.cli
    }

    /// Runs what must come before other commands, which is often nothing: `get` if the
    /// configuration calls modules; `init` with a mirror or registries, and before Terraform 0.14.
    ///
    /// # Errors
    /// If that fails, with what the CLI said.
    pub fn prepare(&self) -> io::Result<()> {
        let Some(args) = self.preparation()? else { return Ok(()) };
        let output = self.command(args)?.stdin(Stdio::null()).output()?;
        if output.status.success() {
            return Ok(());
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        Err(io::Error::other(format!("{} {} failed:\n{}", self.cli, args[0], stderr.trim())))
    }

    /// The command that runs the CLI with `args`, ready for more arguments, variables or pipes.
    ///
    /// # Errors
    /// If the CLI configuration cannot be written.
    pub fn command(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> io::Result<Command> {
        let mut command = Command::new(self.cli.path());
        command.args(args).current_dir(&self.dir).env("CHECKPOINT_DISABLE", "1");
        let config = self.support.join("cli.tfrc");
        replace_file(&config, |new| fs::write(new, self.cli_config()))?;
        command.env("TF_CLI_CONFIG_FILE", config);

        let mut reattached = self.reattach_entries();
        if command.get_args().next().is_some_and(|name| name == "init") {
            if self.has_overrides() {
                // Most CLIs look an overridden provider up in its registry, but none a reattached
                // one. `init` does not connect.
                let socket = self.support.join("unused.sock");
                let entry = json!({
                    "Protocol": "grpc", "ProtocolVersion": 5, "Pid": std::process::id(),
                    "Test": true, "Addr": {"Network": "unix", "String": socket},
                });
                reattached.extend(self.binaries.keys().map(|key| (key.clone(), entry.clone())));
            } else {
                for dir in self.plugin_dirs() {
                    command.arg("-plugin-dir").arg(dir);
                }
            }
        }
        if reattached.is_empty() {
            command.env_remove("TF_REATTACH_PROVIDERS");
        } else {
            command.env("TF_REATTACH_PROVIDERS", serde_json::to_string(&reattached)?);
        }
        Ok(command)
    }

    pub(crate) fn preparation(&self) -> io::Result<Option<&'static [&'static str]>> {
        if !self.has_overrides() || self.registries || !self.mirrors.is_empty() {
            return Ok(Some(&["init", "-input=false", "-no-color"]));
        }
        for entry in fs::read_dir(&self.dir).map_err(while_doing(self.dir.display()))? {
            let path = entry?.path();
            let name = path.to_string_lossy();
            let endings = [".tf", ".tofu", ".tf.json", ".tofu.json"];
            if endings.iter().any(|ending| name.ends_with(ending)) && path.is_file() {
                let text = fs::read(&path).map_err(while_doing(&name))?;
                if may_call_module(&String::from_utf8_lossy(&text)) {
                    return Ok(Some(&["get", "-no-color"]));
                }
            }
        }
        Ok(None)
    }

    fn has_overrides(&self) -> bool {
        self.cli.is_at_least(0, 14)
    }

    fn plugins(&self) -> PathBuf {
        self.support.join("plugins")
    }

    /// Never empty: without `-plugin-dir`, `init` would go to the registry.
    fn plugin_dirs(&self) -> Vec<PathBuf> {
        let root = if self.binaries.is_empty() { self.support.clone() } else { self.plugins() };
        let flat = self.binaries.values().filter(|_| !self.cli.is_at_least(0, 13));
        [root].into_iter().chain(flat.chain(&self.mirrors).cloned()).collect()
    }

    fn reattach_entries(&self) -> BTreeMap<String, Json> {
        let entries = self.reattached.iter().map(|(address, entry)| {
            let mut entry = entry.clone();
            if !self.cli.is_at_least(0, 15) {
                entry["ProtocolVersion"] = 5.into();
            }
            let legacy = format!("{TERRAFORM_HOST}/-/{}", type_name(address));
            (if self.cli.is_at_least(0, 13) { address.clone() } else { legacy }, entry)
        });
        entries.collect()
    }

    fn cli_config(&self) -> String {
        if !self.has_overrides() {
            return String::new();
        }
        // This file is HCL 1, whose strings have no templates and are otherwise JSON's.
        let text = |path: &Path| Json::from(path.to_string_lossy());
        let mut config = String::from("provider_installation {\n  dev_overrides {\n");
        for (address, dir) in &self.binaries {
            if self.is_native(address) || self.state_mentions(address) {
                let _ = writeln!(config, "    {} = {}", quote(address), text(dir));
            }
        }
        config.push_str("  }\n");
        for mirror in &self.mirrors {
            let _ = writeln!(config, "  filesystem_mirror {{\n    path = {}\n  }}", text(mirror));
        }
        if self.registries {
            config.push_str("  direct {}\n");
        }
        config + "}\n"
    }

    /// Whether `address` is not just the other product's spelling of one of this product's.
    fn is_native(&self, address: &str) -> bool {
        let (own, other) = match self.cli.product() {
            Product::Terraform => (TERRAFORM_HOST, OPENTOFU_HOST),
            Product::OpenTofu => (OPENTOFU_HOST, TERRAFORM_HOST),
        };
        let twin = address.strip_prefix(other).map(|rest| format!("{own}{rest}"));
        twin.is_none_or(|twin| !self.binaries.contains_key(&twin))
    }

    fn state_mentions(&self, address: &str) -> bool {
        let state = fs::read_to_string(self.dir.join("terraform.tfstate"));
        state.is_ok_and(|state| state.contains(address))
    }
}

/// Has `make` write a file, and moves that to `path`: another command may be reading the old one.
fn replace_file(path: &Path, make: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let new = path.with_file_name(format!(".new-{}", fastrand::u64(..)));
    make(&new)?;
    // Windows lets a program that is running be renamed, but not replaced or removed.
    if cfg!(windows) && path.exists() {
        if fs::rename(&new, path).is_ok() {
            return Ok(());
        }
        fs::rename(path, path.with_file_name(format!(".old-{}", fastrand::u64(..))))?;
    }
    fs::rename(new, path)
}

/// A source without a host is served under both products' hosts, so that state can move between
/// them.
fn addresses(source: &str) -> io::Result<Vec<String>> {
    let plain = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-:".contains(c))
    };
    let source = source.to_ascii_lowercase();
    match (source.split('/').all(plain), source.split('/').count()) {
        (true, 2) => {
            Ok([TERRAFORM_HOST, OPENTOFU_HOST].map(|host| format!("{host}/{source}")).into())
        }
        (true, 3) => Ok(vec![source]),
        _ => Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("{source:?} is not a provider's source address, such as \"acme/files\""),
        )),
    }
}

pub(crate) fn type_name(source: &str) -> &str {
    source.rsplit('/').next().unwrap_or(source)
}

/// Errs towards yes, which only costs a `get`.
fn may_call_module(text: &str) -> bool {
    text.match_indices("module")
        .any(|(at, word)| text[at + word.len()..].starts_with([' ', '\t', '"']))
}
