use std::collections::HashMap;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use provider_sdk_testing::{Cli, Installer, Product, Version};
use sha2::{Digest, Sha256};
use tempfile::tempdir;

use crate::assert_contains;

fn program(prints: &str) -> String {
    format!("#!/bin/sh\necho '{prints}'\n")
}

fn write_script(path: &Path, text: &str) {
    fs::write(path, text).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

/// A release site on loopback, with the paths that it was asked for.
struct Site {
    url: String,
    files: Arc<Mutex<HashMap<String, Vec<u8>>>>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Site {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let site = Self { url, files: Arc::default(), requests: Arc::default() };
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

    /// Publishes a release for the usual platforms, and returns the paths of its archives.
    fn publish(&self, dir: &str, name: &str, version: &str, prints: &str) -> Vec<String> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (file, text) in [("LICENSE.txt", "words".to_owned()), (name, program(prints))] {
            zip.start_file(file, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        let archive = zip.finish().unwrap().into_inner();
        let sum: String = Sha256::digest(&archive).iter().map(|b| format!("{b:02x}")).collect();
        let platforms = ["darwin_amd64", "darwin_arm64", "linux_amd64", "linux_arm64"];
        let names = platforms.map(|platform| format!("{name}_{version}_{platform}.zip"));
        let sums: String = names.iter().map(|name| format!("{sum}  {name}\n")).collect();
        let mut files = self.files.lock().unwrap();
        files.insert(format!("/{dir}/{name}_{version}_SHA256SUMS"), sums.into());
        let paths = names.map(|name| format!("/{dir}/{name}"));
        files.extend(paths.iter().map(|path| (path.clone(), archive.clone())));
        paths.into()
    }

    fn installer(&self, dir: &Path) -> Installer {
        Installer::new().cache(dir.join("cache")).search_path(dir).release_site(&self.url)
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
    assert_eq!(site.requests.lock().unwrap().len(), 2);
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

    for path in site.publish("1.6.2", "terraform", "1.6.2", "Terraform v1.6.2") {
        site.files.lock().unwrap().get_mut(&path).unwrap()[40] ^= 1;
    }
    assert_contains(install().unwrap_err(), &["has the checksum", "but the release lists"]);
    assert!(!dir.path().join("cache/terraform-1.6.2").exists());

    site.publish("1.6.2", "terraform", "1.6.2", "Terraform v1.6.2");
    assert_eq!(install().unwrap().version(), Version::new(1, 6, 2));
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

    write_script(&dir.path().join("conda"), "#!/bin/sh\necho \"cannot $*\" >&2\nexit 1\n");
    let error = installer.cli(Product::OpenTofu, ">= 1.11").unwrap_err();
    assert_contains(error, &["Install OpenTofu 1.11.5 and put `tofu` on PATH", "conda"]);
    assert!(site.requests.lock().unwrap().is_empty());
}
