//! Where the makers of some conda-forge packages publish them, and how they sign them.

use std::env::consts::{EXE_SUFFIX, OS};
use std::path::PathBuf;

use super::{Version, platform};

/// From <https://www.hashicorp.com/.well-known/pgp-key.txt>.
pub(super) const HASHICORP_KEY: &str = include_str!("keys/hashicorp.asc");
/// From <https://get.opentofu.org/opentofu.asc>.
pub(super) const OPENTOFU_KEY: &str = include_str!("keys/opentofu.asc");

/// One version of a package, for this machine.
pub(super) struct Release {
    /// The URL above the directory of each version.
    pub(super) site: String,
    /// This version's directory there.
    pub(super) directory: String,
    /// The archive, or the bare program.
    pub(super) file: String,
    /// The file that lists its SHA-256 sum.
    pub(super) sums: String,
    pub(super) signature: Option<Signature>,
    /// Where conda-forge's package has the program, so that callers need not tell the two apart.
    pub(super) destination: PathBuf,
}

/// How the sums are signed.
pub(super) struct Signature {
    /// Follows the name of the sums' file.
    pub(super) ending: &'static str,
    pub(super) key: &'static str,
}

impl Release {
    /// `None` for a package whose makers are not known.
    pub(super) fn of(package: &str, version: &str) -> Option<Self> {
        let mut release = match package {
            "actionlint" => Self::actionlint(version),
            "gitea" => Self::gitea(version),
            "opentofu" => Self {
                signature: Some(Signature { ending: ".gpgsig", key: OPENTOFU_KEY }),
                ..Self::on_github("opentofu/opentofu", "tofu", version)
            },
            "terraform" => {
                let mut release = Self::of_hashicorp(package, version);
                // Older releases run on Apple's own processors through Rosetta.
                if version.parse::<Version>().is_ok_and(|it| it < Version::new(1, 0, 2)) {
                    release.file = release.file.replace("darwin_arm64", "darwin_amd64");
                }
                release
            }
            "terraform-provider-postgresql" => {
                Self::on_github("cyrilgdn/terraform-provider-postgresql", package, version)
            }
            _ if package.starts_with("terraform-provider-") => Self::of_hashicorp(package, version),
            _ => return None,
        };
        if let Some(name) = package.strip_prefix("terraform-provider-") {
            let mirror = ["plugins", "registry.terraform.io", "hashicorp"];
            release.destination = mirror.into_iter().chain([name, version, &platform()]).collect();
        }
        Some(release)
    }

    fn of_hashicorp(name: &str, version: &str) -> Self {
        Self {
            site: format!("https://releases.hashicorp.com/{name}"),
            directory: version.into(),
            file: format!("{name}_{version}_{}.zip", platform()),
            sums: format!("{name}_{version}_SHA256SUMS"),
            signature: Some(Signature { ending: ".sig", key: HASHICORP_KEY }),
            destination: "bin".into(),
        }
    }

    fn on_github(repository: &str, name: &str, version: &str) -> Self {
        Self {
            site: format!("https://github.com/{repository}/releases/download"),
            directory: format!("v{version}"),
            file: format!("{name}_{version}_{}.zip", platform()),
            sums: format!("{name}_{version}_SHA256SUMS"),
            signature: None,
            destination: "bin".into(),
        }
    }

    fn actionlint(version: &str) -> Self {
        let format = if cfg!(windows) { "zip" } else { "tar.gz" };
        Self {
            file: format!("actionlint_{version}_{}.{format}", platform()),
            sums: format!("actionlint_{version}_checksums.txt"),
            ..Self::on_github("rhysd/actionlint", "actionlint", version)
        }
    }

    fn gitea(version: &str) -> Self {
        let separator = match OS {
            "macos" => "-10.12-",
            "windows" => "-4.0-",
            _ => "-",
        };
        let file = format!("gitea-{version}-{}{EXE_SUFFIX}", platform().replace('_', separator));
        Self {
            site: "https://dl.gitea.com/gitea".into(),
            directory: version.into(),
            sums: format!("{file}.sha256"),
            file,
            signature: None,
            destination: "bin".into(),
        }
    }
}
