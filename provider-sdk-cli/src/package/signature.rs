//! The detached GPG signature of the checksums.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::status;

/// OpenPGP's numbers for RSA and DSA, the algorithms that Terraform's registry takes.
const ACCEPTED: [&str; 3] = ["1", "3", "17"];

pub fn path(sums: &Path) -> PathBuf {
    let mut path = sums.as_os_str().to_owned();
    path.push(".sig");
    path.into()
}

pub fn sign(sums: &Path, key: &str) -> Result<PathBuf> {
    let signature = path(sums);
    let passphrase = std::env::var("GPG_PASSPHRASE").ok().filter(|text| !text.is_empty());
    let mut gpg = Command::new("gpg");
    gpg.args(["--batch", "--yes", "--no-armor", "--status-fd=1", "--local-user", key]);
    if passphrase.is_some() {
        gpg.args(["--pinentry-mode=loopback", "--passphrase-fd=0"]).stdin(Stdio::piped());
    }
    gpg.arg("--output").arg(&signature).args(["--detach-sign", "--"]).arg(sums);
    let mut running =
        gpg.stdout(Stdio::piped()).spawn().context("cannot run gpg: install GnuPG")?;
    if let Some((mut stdin, passphrase)) = running.stdin.take().zip(passphrase) {
        // If gpg has ended already, its status says why.
        let _ = writeln!(stdin, "{passphrase}");
    }
    let output = running.wait_with_output()?;
    ensure!(
        output.status.success(),
        "gpg could not sign with `{key}`: `gpg --list-secret-keys` shows the keys that it has"
    );

    let report = String::from_utf8_lossy(&output.stdout);
    let created = report.lines().find_map(|line| line.strip_prefix("[GNUPG:] SIG_CREATED D "));
    if created.and_then(|fields| fields.split(' ').next()).is_some_and(|a| !ACCEPTED.contains(&a)) {
        status::warning(format_args!("Terraform's registry wants an RSA key, and `{key}` is not"));
    }
    Ok(signature)
}
