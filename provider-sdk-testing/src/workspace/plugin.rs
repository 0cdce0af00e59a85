//! The providers under test.

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, io};

use provider_sdk::{DebugServer, Server};
use serde_json::json;

use crate::cli::{Cli, Installer};
use crate::driver::{Driver, type_name};
use crate::environment::{Environment, SharedEnvironment};
use crate::failure::OrPanic;

/// A provider for a [`Workspace`](crate::Workspace).
///
/// A `provider_sdk::Server` converts into one that runs in the test's own process.
pub struct Plugin {
    name: String,
    source: String,
    kind: Kind,
}

enum Kind {
    InProcess(DebugServer, SharedEnvironment),
    Binary(PathBuf),
    Released { version: String, mirror: Option<PathBuf> },
}

impl Plugin {
    /// The built binary at `path`, which the CLI launches as it does for users. Its file name,
    /// `terraform-provider-NAME`, gives the provider's name.
    ///
    /// # Panics
    /// If the file has another name; [`Plugin::binary_as`] takes any.
    #[track_caller]
    pub fn binary(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(name) = file.strip_prefix("terraform-provider-") else {
            panic!("{} is not named terraform-provider-NAME; use `binary_as`", path.display())
        };
        Self::binary_as(name.split(['_', '.']).next().unwrap_or(name), path)
    }

    /// The built binary at `path`, as the provider `name`.
    pub fn binary_as(name: &str, path: impl AsRef<Path>) -> Self {
        Self::new(name, Kind::Binary(path.as_ref().to_owned()))
    }

    /// conda-forge's build of a provider, such as `("random", "3.9.0")`, installed on first use.
    ///
    /// # Panics
    /// If it cannot be installed.
    #[track_caller]
    pub fn conda(name: &str, version: &str) -> Self {
        Self::binary_as(name, Installer::new().conda_provider(name, version).or_panic())
    }

    /// A release that `init` downloads from its registry, such as `("acme/files", "1.2.0")`.
    pub fn registry(source: &str, version: &str) -> Self {
        let kind = Kind::Released { version: version.to_owned(), mirror: None };
        Self::new(type_name(source), kind).source(source)
    }

    /// A release that `init` installs from the filesystem mirror in `dir`.
    pub fn mirrored(source: &str, version: &str, dir: impl AsRef<Path>) -> Self {
        let kind =
            Kind::Released { version: version.to_owned(), mirror: Some(dir.as_ref().into()) };
        Self::new(type_name(source), kind).source(source)
    }

    /// Gives the provider a source address other than `hashicorp/NAME`, which is what a module
    /// without `required_providers` means.
    #[must_use]
    pub fn source(mut self, source: &str) -> Self {
        source.clone_into(&mut self.source);
        self
    }

    fn new(name: &str, kind: Kind) -> Self {
        Self { name: name.to_owned(), source: format!("hashicorp/{name}"), kind }
    }
}

/// Checks the provider as a whole, and starts it. Its `#[tf(env)]` fields see the workspace's
/// environment, in place of any that `Server::environment` set.
impl<C: Send + Sync + 'static> From<Server<C>> for Plugin {
    #[track_caller]
    fn from(server: Server<C>) -> Self {
        let shared = SharedEnvironment::default();
        let server = shared.prepare(server).start();
        let server = server.map_err(|error| format!("starting the provider: {error}")).or_panic();
        let name = server.name().to_owned();
        Self::new(&name, Kind::InProcess(server, shared))
    }
}

impl fmt::Debug for Plugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plugin").field("source", &self.source).finish_non_exhaustive()
    }
}

/// The providers of one workspace, by name.
#[derive(Debug, Default)]
pub(super) struct Plugins(BTreeMap<String, Plugin>);

impl Plugins {
    pub(super) fn insert(&mut self, plugin: Plugin) {
        self.0.insert(plugin.name.clone(), plugin);
    }

    /// Each provider's name and source address.
    pub(super) fn sources(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.values().map(|plugin| (&*plugin.name, &*plugin.source))
    }

    pub(super) fn driver(&self, cli: Cli, dir: &Path) -> io::Result<Driver> {
        let mut driver = Driver::new(cli, dir)?;
        for Plugin { source, kind, .. } in self.0.values() {
            match kind {
                Kind::InProcess(server, _) => driver.reattach(source, &server.reattach())?,
                Kind::Binary(path) => driver.binary(source, path)?,
                Kind::Released { mirror: Some(dir), .. } => driver.mirror(dir),
                Kind::Released { mirror: None, .. } => driver.allow_registries(),
            };
        }
        Ok(driver)
    }

    /// `required_providers` for an override file, which may stand beside the test's own.
    pub(super) fn requirements(&self) -> String {
        let entries = self.0.iter().map(|(name, Plugin { source, kind, .. })| match kind {
            Kind::Released { version, .. } => (name, json!({"source": source, "version": version})),
            _ => (name, json!({"source": source})),
        });
        json!({"terraform": {"required_providers": entries.collect::<BTreeMap<_, _>>()}})
            .to_string()
    }

    pub(super) fn share(&self, environment: &Environment) {
        for plugin in self.0.values() {
            if let Kind::InProcess(_, shared) = &plugin.kind {
                shared.lock().clone_from(environment);
            }
        }
    }

    /// Puts a question about spelling to each provider until one answers. Only a provider that is
    /// built with the SDK, and is not installed by `init`, can.
    pub(super) fn respell(&self, question: &str) -> Option<String> {
        self.0.values().find_map(|plugin| match &plugin.kind {
            Kind::InProcess(server, _) => server.respell(question),
            Kind::Binary(path) => ask(path, "--respell", question),
            Kind::Released { .. } => None,
        })
    }

    /// The source address of each provider under test, with its `--describe` if it has one.
    pub(super) fn descriptions(&self) -> Vec<(&str, Option<String>)> {
        let described = self.0.values().filter_map(|Plugin { source, kind, .. }| match kind {
            Kind::InProcess(server, _) => Some((&**source, server.description())),
            Kind::Binary(path) => Some((&**source, ask(path, "--describe", ""))),
            Kind::Released { .. } => None,
        });
        described.collect()
    }

    pub(super) fn take_log(&self) -> String {
        let logs = self.0.values().filter_map(|plugin| match &plugin.kind {
            Kind::InProcess(server, _) => Some(server.take_log()),
            _ => None,
        });
        logs.collect()
    }
}

fn ask(binary: &Path, flag: &str, question: &str) -> Option<String> {
    let mut input = tempfile::tempfile().ok()?;
    input.write_all(question.as_bytes()).and_then(|()| input.rewind()).ok()?;
    let mut command = Command::new(std::path::absolute(binary).ok()?);
    // With the cookie, a provider that ignores the flag would serve for ever.
    command.arg(flag).env_remove("TF_PLUGIN_MAGIC_COOKIE").stdin(input);
    let output = command.output().ok().filter(|output| output.status.success())?;
    String::from_utf8(output.stdout).ok()
}
