use std::collections::HashMap;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use provider_sdk_testing::{Cli, Installer, Product, Version};
use sha2::{Digest, Sha256};
use tempfile::{TempDir, tempdir};

use crate::assert_contains;

fn program(prints: &str) -> String {
    format!("#!/bin/sh\necho '{prints}'\n")
}

fn write_script(path: &Path, text: &str) {
    fs::write(path, text).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

/// A new key in a home for GnuPG of its own.
struct Signer(TempDir);

impl Signer {
    fn new() -> Self {
        let signer = Self(tempdir().unwrap());
        signer.gpg(&["--passphrase=", "--quick-generate-key", "Releases", "rsa2048", "sign"]);
        signer
    }

    fn key(&self) -> String {
        String::from_utf8(self.gpg(&["--armor", "--export"])).unwrap()
    }

    fn sign(&self, text: &str, hash: &str) -> Vec<u8> {
        fs::write(self.0.path().join("text"), text).unwrap();
        self.gpg(&["--digest-algo", hash, "--output=-", "--detach-sign", "text"])
    }

    fn gpg(&self, args: &[&str]) -> Vec<u8> {
        let mut gpg = Command::new("gpg");
        gpg.args(["--batch", "--pinentry-mode=loopback"]).args(args).current_dir(&self.0);
        let output = gpg.env("GNUPGHOME", self.0.path()).output().expect("GnuPG is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }
}

impl Drop for Signer {
    fn drop(&mut self) {
        let mut gpgconf = Command::new("gpgconf");
        let _ = gpgconf.env("GNUPGHOME", self.0.path()).args(["--kill", "gpg-agent"]).status();
    }
}

/// This machine, as `linux_amd64`.
fn platform() -> String {
    let system = std::env::consts::OS.replace("macos", "darwin");
    let architecture =
        std::env::consts::ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64");
    format!("{system}_{architecture}")
}

fn sums(file: &str, bytes: &[u8]) -> String {
    let sum: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}  other_{file}\n{sum}  {file}\n", "0".repeat(64))
}

fn output_of(program: &Path) -> String {
    String::from_utf8(Command::new(program).output().unwrap().stdout).unwrap()
}

/// A release site on loopback, with the paths that it was asked for.
struct Site {
    signer: Signer,
    url: String,
    files: Arc<Mutex<HashMap<String, Vec<u8>>>>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Site {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let site =
            Self { signer: Signer::new(), url, files: Arc::default(), requests: Arc::default() };
        let (files, requests) = (site.files.clone(), site.requests.clone());
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                let path = head[0].split(' ').nth(1).unwrap().to_owned();
                let body = files.lock().unwrap().get(&path).cloned();
                requests.lock().unwrap().push(path);
                let status = if body.is_some() { "200 OK" } else { "404 Not Found" };
                let body = body.unwrap_or_default();
                let head = format!("HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n", body.len());
                stream.write_all(&[head.as_bytes(), &body].concat()).unwrap();
            }
        });
        site
    }

    fn put(&self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.lock().unwrap().insert(path.into(), bytes.into());
    }

    fn get(&self, path: &str) -> Vec<u8> {
        self.files.lock().unwrap()[path].clone()
    }

    /// Publishes a signed release as HashiCorp and OpenTofu do, and returns its archive's path.
    fn publish(&self, dir: &str, name: &str, version: &str, prints: &str) -> String {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (file, text) in [("LICENSE.txt", "words".to_owned()), (name, program(prints))] {
            zip.start_file(file, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        let archive = zip.finish().unwrap().into_inner();
        let file = format!("{name}_{version}_{}.zip", platform());
        let sums = sums(&file, &archive);
        let sums_path = format!("/{dir}/{name}_{version}_SHA256SUMS");
        let (ending, hash) = if name == "tofu" { ("gpgsig", "SHA512") } else { ("sig", "SHA256") };
        self.put(&format!("{sums_path}.{ending}"), self.signer.sign(&sums, hash));
        self.put(&sums_path, sums);
        self.put(&format!("/{dir}/{file}"), archive);
        format!("/{dir}/{file}")
    }

    /// An installer that finds no conda, and trusts the makers' keys.
    fn mirror(&self, dir: &Path) -> Installer {
        Installer::new().cache(dir.join("cache")).search_path(dir).release_site(&self.url)
    }

    fn installer(&self, dir: &Path) -> Installer {
        self.mirror(dir).signing_key(self.signer.key())
    }
}

#[test]
fn a_download_happens_once_under_parallel_tests() {
    let (site, dir) = (Site::start(), tempdir().unwrap());
    site.publish("1.15.5", "terraform", "1.15.5", "Terraform v1.15.5");
    site.publish("v1.9.1", "tofu", "1.9.1", "OpenTofu v1.9.1");
    let installer = site.installer(dir.path());
    let found: Vec<Cli> = thread::scope(|scope| {
        let install = || installer.cli(Product::Terraform, ">= 1.15").unwrap();
        [(); 8].map(|()| scope.spawn(install)).map(|thread| thread.join().unwrap()).into()
    });
    assert!(found.iter().all(|cli| *cli == found[0]));
    assert_eq!(site.requests.lock().unwrap().len(), 3);
    assert_eq!(fs::read_to_string(found[0].path()).unwrap(), program("Terraform v1.15.5"));

    let tofu = installer.cli(Product::OpenTofu, "1.9.1").unwrap();
    assert_eq!(fs::metadata(tofu.path()).unwrap().permissions().mode() & 0o111, 0o111);
    assert_eq!(tofu.to_string(), "OpenTofu 1.9.1");
}

#[test]
fn a_damaged_download_is_refused_and_tried_again_later() {
    let (site, dir) = (Site::start(), tempdir().unwrap());
    let install = || site.installer(dir.path()).cli(Product::Terraform, "1.6.2");
    assert_contains(install().unwrap_err(), &["SHA256SUMS", "Install Terraform 1.6.2"]);

    let archive = site.publish("1.6.2", "terraform", "1.6.2", "Terraform v1.6.2");
    site.put(&archive, "damaged");
    assert_contains(install().unwrap_err(), &["has the checksum", "but the release lists"]);
    assert!(!dir.path().join("cache/terraform-1.6.2").exists());

    site.publish("1.6.2", "terraform", "1.6.2", "Terraform v1.6.2");
    assert_eq!(install().unwrap().version(), Version::new(1, 6, 2));
}

#[test]
fn sums_that_the_key_has_not_signed_are_refused() {
    let (site, dir) = (Site::start(), tempdir().unwrap());
    let stranger = Signer::new();
    for (product, directory, name, ending) in [
        (Product::Terraform, "1.9.1", "terraform", "sig"),
        (Product::OpenTofu, "v1.9.1", "tofu", "gpgsig"),
    ] {
        let refusal = || site.installer(dir.path()).cli(product, "1.9.1").unwrap_err();
        let archive = site.publish(directory, name, "1.9.1", "");
        let sums_path = format!("/{directory}/{name}_1.9.1_SHA256SUMS");
        let signature_path = format!("{sums_path}.{ending}");
        let sums = String::from_utf8(site.get(&sums_path)).unwrap();

        let with_the_makers_key = site.mirror(dir.path()).cli(product, "1.9.1").unwrap_err();
        assert_contains(with_the_makers_key, &[&signature_path, "another key made it"]);

        site.put(&sums_path, sums.replacen('0', "1", 1));
        assert_contains(refusal(), &["the file has changed"]);

        site.put(&sums_path, &*sums);
        site.put(&signature_path, stranger.sign(&sums, "SHA256"));
        assert_contains(refusal(), &["another key made it"]);

        site.put(&signature_path, site.signer.sign(&sums, "SHA1"));
        assert_contains(refusal(), &["with RSA and SHA-2"]);

        site.put(&signature_path, "<html>Sign in to this network</html>");
        assert_contains(refusal(), &["not a binary OpenPGP signature"]);

        site.files.lock().unwrap().remove(&signature_path);
        assert_contains(refusal(), &["fetching the signature"]);
        assert!(!site.requests.lock().unwrap().contains(&archive));
    }
}

#[test]
fn providers_come_from_their_makers_in_the_layout_of_a_mirror() {
    let (site, dir) = (Site::start(), tempdir().unwrap());
    let installer = site.installer(dir.path());
    for (name, directory) in [("null", "3.3.0"), ("postgresql", "v3.3.0")] {
        let package = format!("terraform-provider-{name}");
        site.publish(directory, &package, "3.3.0", name);
        let binary = installer.conda_provider(name, "3.3.0").unwrap();
        assert_eq!(output_of(&binary).trim(), name);
        let place = format!("plugins/registry.terraform.io/hashicorp/{name}/3.3.0/{}", platform());
        let prefix = installer.conda_package(&package, "3.3.0").unwrap();
        assert_eq!(binary, prefix.join(place).join(package));
    }
}

#[test]
fn gitea_and_actionlint_come_from_their_makers() {
    let (site, dir) = (Site::start(), tempdir().unwrap());
    let system = platform().replace("linux_", "linux-").replace("darwin_", "darwin-10.12-");
    let file = format!("gitea-1.25.5-{system}");
    site.put(&format!("/1.25.5/{file}"), program("gitea"));
    site.put(&format!("/1.25.5/{file}.sha256"), sums(&file, program("gitea").as_bytes()));

    write_script(&dir.path().join("actionlint"), &program("actionlint"));
    let mut tar = Command::new("tar");
    let archive = tar.args(["-czf", "-", "actionlint"]).current_dir(&dir).output().unwrap().stdout;
    let file = format!("actionlint_1.7.12_{}.tar.gz", platform());
    site.put("/v1.7.12/actionlint_1.7.12_checksums.txt", sums(&file, &archive));
    site.put(&format!("/v1.7.12/{file}"), archive);

    for (name, version) in [("gitea", "1.25.5"), ("actionlint", "1.7.12")] {
        let prefix = site.installer(dir.path()).conda_package(name, version).unwrap();
        assert_eq!(output_of(&prefix.join("bin").join(name)).trim(), name);
    }
}

#[test]
fn the_makers_site_serves_when_conda_fails() {
    let (site, dir) = (Site::start(), tempdir().unwrap());
    // The eighth argument is the prefix.
    let conda =
        "#!/bin/sh\nmkdir -p \"$8/half\"\ntouch \"$8/half/tofu\"\necho no route >&2\nexit 1\n";
    write_script(&dir.path().join("conda"), conda);
    let install = || site.installer(dir.path()).cli(Product::OpenTofu, ">= 1.11");
    let advice = "Install OpenTofu 1.11.5 and put `tofu` on PATH";
    assert_contains(install().unwrap_err(), &["no route", "release site failed too", advice]);

    site.publish("v1.11.5", "tofu", "1.11.5", "OpenTofu v1.11.5");
    assert_eq!(output_of(install().unwrap().path()), "OpenTofu v1.11.5\n");
    assert!(!dir.path().join("cache/opentofu-1.11.5/half").exists());
}

#[test]
fn the_cli_on_path_is_used_only_if_it_fits() {
    let (site, dir) = (Site::start(), tempdir().unwrap());
    let real = Cli::terraform_version("1.5.7");
    let on_path = dir.path().join("terraform");
    std::os::unix::fs::symlink(real.path(), &on_path).unwrap();
    let installer = site.installer(dir.path());
    assert_eq!(installer.cli(Product::Terraform, ">= 1.3, < 1.6").unwrap().path(), on_path);
    assert!(site.requests.lock().unwrap().is_empty());

    site.publish("1.15.5", "terraform", "1.15.5", "Terraform v1.15.5");
    let newer = installer.cli(Product::Terraform, ">= 1.12").unwrap();
    assert!(newer.path().starts_with(dir.path().join("cache")));
}

#[test]
fn failures_say_what_to_install() {
    let (site, dir) = (Site::start(), tempdir().unwrap());
    let installer = site.installer(dir.path());
    let error = installer.conda_package("postgresql", "17").unwrap_err();
    assert_contains(error, &["install micromamba or conda"]);
    assert_contains(installer.conda_package("../x", "1").unwrap_err(), &["not a package"]);
    assert_contains(installer.cli(Product::OpenTofu, "latest").unwrap_err(), &["such as"]);
    assert!(site.requests.lock().unwrap().is_empty());
}
