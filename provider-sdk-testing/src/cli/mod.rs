//! Finding and installing Terraform and OpenTofu.

mod install;
mod makers;
mod openpgp;
mod release;
mod version;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{fmt, io};

pub use install::Installer;
pub use version::Version;

use crate::failure::OrPanic;

/// Terraform or OpenTofu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Product {
    /// HashiCorp's `terraform`.
    Terraform,
    /// OpenTofu's `tofu`.
    OpenTofu,
}

impl Product {
    /// The requirement that admits every feature of the SDK that this product has.
    pub fn default_requirement(self) -> &'static str {
        match self {
            Self::Terraform => ">= 1.15",
            Self::OpenTofu => ">= 1.11",
        }
    }

    fn program(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::OpenTofu => "tofu",
        }
    }

    fn conda_package(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::OpenTofu => "opentofu",
        }
    }

    /// The releases that the kit is tested with.
    fn known_versions(self) -> &'static [Version] {
        const TERRAFORM: &[Version] = &[
            Version::new(0, 12, 31),
            Version::new(0, 13, 7),
            Version::new(1, 3, 9),
            Version::new(1, 5, 7),
            Version::new(1, 8, 5),
            Version::new(1, 11, 2),
            Version::new(1, 13, 5),
            Version::new(1, 15, 5),
        ];
        const OPENTOFU: &[Version] = &[Version::new(1, 9, 1), Version::new(1, 11, 5)];
        match self {
            Self::Terraform => TERRAFORM,
            Self::OpenTofu => OPENTOFU,
        }
    }
}

impl fmt::Display for Product {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// A `terraform` or `tofu` program on this machine.
///
/// The constructors for tests install a CLI if none fits, and panic with what to install if they
/// cannot. [`Installer::cli`] returns that as an error instead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cli {
    product: Product,
    version: Version,
    path: PathBuf,
}

impl Cli {
    /// Terraform 1.15 or later.
    #[track_caller]
    pub fn terraform() -> Self {
        Self::terraform_version(Product::Terraform.default_requirement())
    }

    /// OpenTofu 1.11 or later.
    #[track_caller]
    pub fn opentofu() -> Self {
        Self::opentofu_version(Product::OpenTofu.default_requirement())
    }

    /// [`Cli::terraform`] and [`Cli::opentofu`], to loop over.
    #[track_caller]
    pub fn both() -> [Self; 2] {
        [Self::terraform(), Self::opentofu()]
    }

    /// A Terraform that meets `requirement`, such as `"1.5.7"` or `">= 1.12, < 1.14"`.
    #[track_caller]
    pub fn terraform_version(requirement: &str) -> Self {
        Self::find(Product::Terraform, requirement).or_panic()
    }

    /// An OpenTofu that meets `requirement`, such as `"1.9.1"` or `"~> 1.11"`.
    #[track_caller]
    pub fn opentofu_version(requirement: &str) -> Self {
        Self::find(Product::OpenTofu, requirement).or_panic()
    }

    /// The program at `path`, which is asked for its name and version.
    ///
    /// # Errors
    /// If it does not run, or is neither Terraform nor OpenTofu.
    pub fn at(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        let mut command = Command::new(&path);
        command.arg("version").env("CHECKPOINT_DISABLE", "1").stdin(Stdio::null());
        command.env_remove("TF_CLI_ARGS").env_remove("TF_CLI_CONFIG_FILE");
        let output =
            command.output().map_err(while_doing(format!("running {}", path.display())))?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        let found = stdout.lines().find_map(|line| match line.trim().split_once(' ')? {
            ("Terraform", version) => Some((Product::Terraform, version.parse().ok()?)),
            ("OpenTofu", version) => Some((Product::OpenTofu, version.parse().ok()?)),
            _ => None,
        });
        let Some((product, version)) = found else {
            let path = path.display();
            return Err(io::Error::other(format!("{path} is neither Terraform nor OpenTofu")));
        };
        Ok(Self { product, version, path })
    }

    /// Whether this is Terraform or OpenTofu.
    pub fn product(&self) -> Product {
        self.product
    }

    /// Its version.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Where the program is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_at_least(&self, major: u32, minor: u32) -> bool {
        self.version >= Version::new(major, minor, 0)
    }

    /// Remembers answers, because asking a CLI on `PATH` for its version costs a process.
    fn find(product: Product, requirement: &str) -> io::Result<Self> {
        static FOUND: Mutex<BTreeMap<(Product, String), Cli>> = Mutex::new(BTreeMap::new());
        let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (product, requirement.to_owned());
        if let Some(cli) = found.get(&key) {
            return Ok(cli.clone());
        }
        let cli = Installer::new().cli(product, requirement)?;
        found.insert(key, cli.clone());
        Ok(cli)
    }
}

impl fmt::Display for Cli {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.product, self.version)
    }
}

/// This machine as Go names it, such as `linux_amd64`.
pub(crate) fn platform() -> String {
    let os = match std::env::consts::OS {
        "macos" => "darwin",
        other => other,
    };
    let arch = match std::env::consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        "x86" => "386",
        other => other,
    };
    format!("{os}_{arch}")
}

pub(crate) fn executable(name: &str) -> String {
    format!("{name}{}", std::env::consts::EXE_SUFFIX)
}

/// Puts what was being done in front of an error's message.
pub(crate) fn while_doing(doing: impl fmt::Display) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{doing}: {error}"))
}
