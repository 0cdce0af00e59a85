//! Building for other platforms with cargo-zigbuild, which has Zig compile C and link for them.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::apple;
use super::platform::Platform;
use crate::project::{Build, Project};
use crate::status;

const ZIGBUILD: &str = "cargo-zigbuild";

/// rustup has no standard library for these, so cargo must build one.
const WITHOUT_PREBUILT_STD: [&str; 2] = ["aarch64-unknown-freebsd", "armv7-unknown-freebsd"];

/// Names all that is missing at once, before the first of several long builds.
pub fn check_toolchain(platforms: &[Platform]) -> Result<()> {
    if platforms.is_empty() {
        return Ok(());
    }
    let mut missing = Vec::new();
    if !succeeds(Command::new(ZIGBUILD).arg("--version")) {
        missing.push("cargo-zigbuild and Zig: pip install cargo-zigbuild 'ziglang==0.15.*'".into());
    } else if !succeeds(Command::new(ZIGBUILD).args(["zig", "cc", "--", "--version"])) {
        missing.push("Zig: pip install 'ziglang==0.15.*'".into());
    }

    let mut addable = Vec::new();
    for platform in platforms {
        let target = platform.cross_target()?;
        if env::var_os("CARGO_UNSTABLE_BUILD_STD").is_some() || has_standard_library(target)? {
            continue;
        }
        if WITHOUT_PREBUILT_STD.contains(&target) {
            missing.push(format!(
                "a standard library for {platform}, which only nightly Rust builds: rustup toolchain \
                 install nightly --component rust-src, then CARGO_UNSTABLE_BUILD_STD=std cargo \
                 +nightly provider package --platform {platform}"
            ));
        } else {
            addable.push(target);
        }
    }
    if !addable.is_empty() {
        missing.push(format!("Rust's targets: rustup target add {}", addable.join(" ")));
    }
    ensure!(missing.is_empty(), "these must be installed first:\n  {}", missing.join("\n  "));
    Ok(())
}

pub fn build(project: &Project<'_>, platform: &Platform, usual: Build<'_>) -> Result<PathBuf> {
    let target = platform.cross_target()?;
    status::progress("Building", format_args!("{platform} ({target})"));
    let mut build = Build { target: Some(target), wrapper: Some(ZIGBUILD), ..usual };
    let needs_stand_ins = platform.system == "darwin" && !apple::has_sdk();
    if needs_stand_ins {
        build.rustc_flags = apple::stand_in_for_frameworks(project.target_directory())?;
    }
    let binary = project.build(&build).with_context(|| format!("cannot build for {platform}"))?;
    if needs_stand_ins {
        apple::check_unresolved_symbols(&binary)?;
    }
    Ok(binary)
}

fn has_standard_library(target: &str) -> Result<bool> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--print=target-libdir", "--target", target]);
    let directory = String::from_utf8(rustc.output().context("cannot run rustc")?.stdout)?;
    let mut files = fs::read_dir(directory.trim_end()).into_iter().flatten().flatten();
    Ok(files.any(|file| file.file_name().to_string_lossy().starts_with("libstd-")))
}

fn succeeds(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}
