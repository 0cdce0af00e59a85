//! Terraform's platforms, and Rust's targets for them.

use std::fmt;

use anyhow::{Context, Result};

/// A system and an architecture under Go's names, which are Terraform's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Platform {
    pub system: &'static str,
    pub architecture: &'static str,
}

const SYSTEMS: [&str; 7] =
    ["linux", "darwin", "windows", "freebsd", "openbsd", "netbsd", "solaris"];

/// The targets that cargo-zigbuild is given for the platforms that the registry recommends.
const RECOMMENDED: [&str; 6] = [
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-unknown-linux-musl",
    "aarch64-unknown-linux-musl",
    // The registry asks for ARMv6.
    "arm-unknown-linux-musleabihf",
    "x86_64-pc-windows-gnu",
];

/// The same for the other platforms of HashiCorp's scaffolding.
const FURTHER: [&str; 7] = [
    "i686-unknown-linux-musl",
    "aarch64-pc-windows-gnullvm",
    "i686-pc-windows-gnullvm",
    "x86_64-unknown-freebsd",
    "i686-unknown-freebsd",
    "aarch64-unknown-freebsd",
    "armv7-unknown-freebsd",
];

impl Platform {
    pub fn of_target(target: &str) -> Result<Self> {
        let parts: Vec<&str> = target.split('-').collect();
        let architecture = match parts[0] {
            "x86_64" => Some("amd64"),
            "aarch64" => Some("arm64"),
            "i586" | "i686" => Some("386"),
            "arm" | "armv6" | "armv7" => Some("arm"),
            "powerpc64le" => Some("ppc64le"),
            "riscv64gc" => Some("riscv64"),
            "s390x" => Some("s390x"),
            _ => None,
        };
        let system =
            SYSTEMS.iter().find(|system| parts.contains(system) && !target.contains("android"));
        let (system, architecture) = system.zip(architecture).with_context(|| {
            format!("`{target}` is no target that Terraform runs on, as `aarch64-apple-darwin` is")
        })?;
        Ok(Self { system, architecture })
    }

    /// The platform called `name`, such as `linux_amd64`, if cargo-zigbuild builds for it.
    pub fn named(name: &str) -> Result<Self> {
        let platforms = || cross_targets().flat_map(Self::of_target);
        platforms().find(|platform| platform.to_string() == name).with_context(|| {
            let names: Vec<_> = platforms().map(|platform| platform.to_string()).collect();
            format!("choose from {}, or give `--target` a Rust target", names.join(", "))
        })
    }

    pub fn recommended() -> impl Iterator<Item = Self> {
        RECOMMENDED.into_iter().flat_map(Self::of_target)
    }

    /// The Rust target that cargo-zigbuild is given.
    pub fn cross_target(&self) -> Result<&'static str> {
        let fits = |target: &&str| Self::of_target(target).is_ok_and(|other| other == *self);
        cross_targets().find(fits).with_context(|| format!("{self} needs `--target`"))
    }

    pub fn exe_suffix(&self) -> &'static str {
        if self.system == "windows" { ".exe" } else { "" }
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.system, self.architecture)
    }
}

fn cross_targets() -> impl Iterator<Item = &'static str> {
    RECOMMENDED.into_iter().chain(FURTHER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_get_the_names_that_terraform_asks_for() {
        for (target, platform) in [
            ("x86_64-unknown-linux-musl", "linux_amd64"),
            ("armv7-unknown-linux-gnueabihf", "linux_arm"),
            ("aarch64-apple-darwin", "darwin_arm64"),
            ("i686-pc-windows-msvc", "windows_386"),
            ("x86_64-unknown-freebsd", "freebsd_amd64"),
        ] {
            assert_eq!(Platform::of_target(target).unwrap().to_string(), platform);
        }
        for target in ["", "wasm32-wasip2", "aarch64-linux-android", "linux_amd64"] {
            assert!(Platform::of_target(target).is_err(), "{target}");
        }
    }

    #[test]
    fn each_cross_target_has_a_platform_of_its_own() {
        for target in cross_targets() {
            let name = Platform::of_target(target).unwrap().to_string();
            assert_eq!(Platform::named(&name).unwrap().cross_target().unwrap(), target);
        }
    }

    #[test]
    fn the_release_workflow_installs_the_recommended_targets() {
        let workflow = include_str!("../../templates/workflows/release.yml");
        for target in RECOMMENDED {
            assert!(workflow.split_whitespace().any(|word| word == target), "{target}");
        }
    }
}
