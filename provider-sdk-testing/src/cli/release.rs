//! Downloading a CLI from its makers' release site.

use std::fs::{self, File};
use std::io::{self, Cursor};
use std::path::Path;
use std::process::{Command, Stdio};

use sha2::{Digest, Sha256};

use super::{Product, Version, executable, platform, while_doing};

/// Puts the program into `dir/bin`, once its archive matches the release's checksum.
pub(super) fn download(
    product: Product,
    version: Version,
    site: Option<&str>,
    dir: &Path,
) -> io::Result<()> {
    let (makers_site, tag) = match product {
        Product::Terraform => ("https://releases.hashicorp.com/terraform", ""),
        Product::OpenTofu => ("https://github.com/opentofu/opentofu/releases/download", "v"),
    };
    let release = format!("{}/{tag}{version}", site.unwrap_or(makers_site).trim_end_matches('/'));
    let program = product.program();
    let archive_name = format!("{program}_{version}_{}.zip", platform());

    let sums = fetch(&format!("{release}/{program}_{version}_SHA256SUMS"), "--no-progress-meter")?;
    let sums = String::from_utf8_lossy(&sums);
    let mut listed = sums.lines().filter_map(|line| line.split_once(' '));
    let (expected, _) = listed
        .find(|(_, name)| name.trim() == archive_name)
        .ok_or_else(|| io::Error::other(format!("{release} lists no {archive_name}")))?;

    let archive = fetch(&format!("{release}/{archive_name}"), "--progress-bar")?;
    let actual: String =
        Sha256::digest(&archive).iter().map(|byte| format!("{byte:02x}")).collect();
    if !actual.eq_ignore_ascii_case(expected) {
        return Err(io::Error::other(format!(
            "{archive_name} has the checksum {actual}, but the release lists {expected}"
        )));
    }
    unpack(archive, &executable(program), &dir.join("bin"))
        .map_err(while_doing(format!("unpacking {archive_name}")))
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

fn unpack(archive: Vec<u8>, program: &str, dir: &Path) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive))?;
    fs::create_dir_all(dir)?;
    let mut file = File::create(dir.join(program))?;
    io::copy(&mut archive.by_name(program)?, &mut file)?;
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    file.sync_all()
}
