//! Downloading a package from its makers' release site.

use std::fs;
use std::io::{self, Cursor};
use std::path::Path;
use std::process::{Command, Stdio};

use sha2::{Digest, Sha256};

use super::makers::Release;
use super::{executable, openpgp, while_doing};

/// What stands in for the makers' site and key.
#[derive(Clone, Debug, Default)]
pub(super) struct Mirror {
    pub(super) site: Option<String>,
    pub(super) key: Option<String>,
}

/// Installs the package `name` into `dir`, once the signature fits the sums and they fit the file.
pub(super) fn download(
    name: &str,
    release: &Release,
    mirror: &Mirror,
    dir: &Path,
) -> io::Result<()> {
    let site = mirror.site.as_ref().unwrap_or(&release.site).trim_end_matches('/');
    let url = |file: &str| format!("{site}/{}/{file}", release.directory);

    let sums_url = url(&release.sums);
    let sums = fetch(&sums_url, "--no-progress-meter")?;
    if let Some(signed) = &release.signature {
        let signature_url = format!("{sums_url}{}", signed.ending);
        let signature = fetch(&signature_url, "--no-progress-meter")
            .map_err(while_doing("fetching the signature of the checksums"))?;
        openpgp::verify(&sums, &signature, mirror.key.as_deref().unwrap_or(signed.key)).map_err(
            |why| io::Error::other(format!("the signature {signature_url} is not valid: {why}")),
        )?;
    }

    let file = &release.file;
    let sums = String::from_utf8_lossy(&sums);
    let mut listed = sums.lines().filter_map(|line| line.split_once(' '));
    let (expected, _) = listed
        .find(|(_, name)| name.trim() == file)
        .ok_or_else(|| io::Error::other(format!("{sums_url} lists no {file}")))?;
    let bytes = fetch(&url(file), "--progress-bar")?;
    let actual: String = Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    if !actual.eq_ignore_ascii_case(expected) {
        return Err(io::Error::other(format!(
            "{file} has the checksum {actual}, but the release lists {expected}"
        )));
    }
    unpack(name, file, &bytes, &dir.join(&release.destination))
        .map_err(while_doing(format!("unpacking {file}")))
}

/// curl knows the machine's proxies and certificates, and spares every test build an HTTP stack.
fn fetch(url: &str, progress: &str) -> io::Result<Vec<u8>> {
    let mut curl = Command::new("curl");
    curl.args(["--fail", "--location", "--proto-redir", "=https", "--connect-timeout", "30"]);
    curl.args(["--speed-time", "60", progress, "--url", url]);
    let output = curl.stdin(Stdio::null()).stderr(Stdio::inherit()).output();
    let output = output.map_err(while_doing("running curl"))?;
    if !output.status.success() {
        return Err(io::Error::other(format!("curl could not fetch {url} ({})", output.status)));
    }
    Ok(output.stdout)
}

fn unpack(name: &str, file: &str, bytes: &[u8], dir: &Path) -> io::Result<()> {
    fs::create_dir_all(dir)?;
    if file.ends_with(".zip") {
        zip::ZipArchive::new(Cursor::new(bytes))?.extract(dir)?;
    } else if file.ends_with(".tar.gz") {
        fs::write(dir.join(file), bytes)?;
        let status = Command::new("tar").args(["-xzf", file]).current_dir(dir).status();
        if !status.map_err(while_doing("running tar"))?.success() {
            return Err(io::Error::other("tar failed"));
        }
        fs::remove_file(dir.join(file))?;
    } else {
        fs::write(dir.join(executable(name)), bytes)?;
    }
    // A bare program has no mode, and neither has one in a zip that was made on Windows.
    #[cfg(unix)]
    for entry in fs::read_dir(dir)? {
        fs::set_permissions(entry?.path(), std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(())
}
