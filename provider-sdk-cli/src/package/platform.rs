//! Rust's targets under Go's names, which are Terraform's.

use anyhow::{Context, Result};

const SYSTEMS: [&str; 7] =
    ["linux", "darwin", "windows", "freebsd", "openbsd", "netbsd", "solaris"];

/// Such as `linux_amd64`.
pub fn of(target: &str) -> Result<String> {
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
    Ok(format!("{system}_{architecture}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn targets_get_the_names_that_terraform_asks_for() {
        for (target, platform) in [
            ("x86_64-unknown-linux-musl", "linux_amd64"),
            ("armv7-unknown-linux-gnueabihf", "linux_arm"),
            ("aarch64-apple-darwin", "darwin_arm64"),
            ("i686-pc-windows-msvc", "windows_386"),
            ("x86_64-unknown-freebsd", "freebsd_amd64"),
        ] {
            assert_eq!(super::of(target).unwrap(), platform);
        }
        for target in ["", "wasm32-wasip2", "aarch64-linux-android", "linux_amd64"] {
            assert!(super::of(target).is_err(), "{target}");
        }
    }
}
