//! Linux binaries that need no library, since Terraform often runs in Alpine images.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::binary;
use super::platform::Platform;
use crate::project::{Build, Project};
use crate::status;

/// Before this version, a static glibc loads shared libraries to look up any host name.
const FIRST_GLIBC_THAT_RESOLVES: (u32, u32) = (2, 34);

/// Builds for this machine with its own C library linked in, or else in the usual way.
pub fn build(project: &Project<'_>, usual: Build<'_>) -> Result<PathBuf> {
    if glibc_version().is_some_and(|version| version < FIRST_GLIBC_THAT_RESOLVES) {
        status::note("this machine's glibc is too old to resolve host names in a static binary");
        return project.build(&usual);
    }
    let rustc_flags = vec!["-Ctarget-feature=+crt-static".into()];
    // A library that exists only as a shared one fails the link, or is left for a loader that a
    // static program does not have.
    if let Ok(built) = project.build(&Build { rustc_flags, ..usual })
        && binary::shared_libraries(&built)?.is_empty()
    {
        return Ok(built);
    }
    status::progress("Retrying", "without static linking");
    project.build(&usual)
}

pub fn warn_unless_static(binary: &Path, platform: &Platform) -> Result<()> {
    if platform.system != "linux" {
        return Ok(());
    }
    let libraries = binary::shared_libraries(binary)?;
    if !libraries.is_empty() {
        status::warning(format_args!(
            "the binary for {platform} is not static, so it will not start in Alpine images or \
             with older libraries than it was built with\n  \
             It needs {}.\n  \
             For a static one, pass `--platform {platform}`, which builds with musl. Other C \
             libraries must then be built in, as the feature `vendored` or `bundled` of many crates \
             does.",
            libraries.join(", ")
        ));
    }
    Ok(())
}

/// `None` where the C library is another.
fn glibc_version() -> Option<(u32, u32)> {
    let answer = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?;
    let answer = String::from_utf8(answer.stdout).ok()?;
    let mut numbers = answer.trim().strip_prefix("glibc ")?.split('.');
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}
