//! The original provider's place in a port that leaves it the other types.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::model::Provider;

/// What the original's binary is called beside the new one.
pub fn name(provider: &Provider) -> String {
    format!("{}-go", provider.name)
}

/// Where the project keeps the binary for this machine.
pub fn place(provider: &Provider, project: &Path) -> PathBuf {
    let os = if OS == "macos" { "darwin" } else { OS };
    let arch = match ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        "x86" => "386",
        other => other,
    };
    project.join("fallback").join(format!("{os}_{arch}")).join(name(provider) + EXE_SUFFIX)
}

/// Leaves a binary that is there already.
pub fn copy(original: &Path, place: &Path) -> Result<()> {
    if place.exists() {
        return Ok(());
    }
    let directory = place.parent().unwrap_or(place);
    let copied = fs::create_dir_all(directory).and_then(|()| fs::copy(original, place));
    copied.map(drop).with_context(|| format!("cannot copy the original to `{}`", place.display()))
}

/// The section of PORTING.md.
pub fn section(provider: &Provider) -> String {
    include_str!("templates/fallback.md").replace("NAME", &name(provider))
}
