//! `cargo provider package` on Linux, with a provider that only describes itself and so builds in
//! a moment.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::shop;
use crate::support::{Outcome, Scratch, tool};

/// A package whose `main` runs `statements`, and then prints a description.
fn project(statements: &str) -> Scratch {
    let project = Scratch::with_package();
    project.now(shop::empty());
    let main =
        format!(r#"fn main() {{ {statements} print!("{{}}", include_str!("../now.json")) }}"#);
    project.write("src/main.rs", main);
    project
}

fn package(project: &Scratch, flags: &[&str]) -> Command {
    let mut package = tool(project.root(), &["package"]);
    package.args(flags).env("CARGO_TARGET_DIR", project.path("target"));
    package.env_remove("CARGO_UNSTABLE_BUILD_STD");
    package
}

/// Unpacks the one zip in `dist`, and returns its binary.
fn unpacked(project: &Scratch) -> PathBuf {
    let files = |name| fs::read_dir(project.path(name)).unwrap().map(|file| file.unwrap().path());
    let zip = files("dist").find(|file| file.extension().is_some_and(|it| it == "zip")).unwrap();
    let mut zip = zip::ZipArchive::new(File::open(zip).unwrap()).unwrap();
    zip.extract(project.path("unpacked")).unwrap();
    files("unpacked").next().unwrap()
}

fn is_static(binary: &Path) -> bool {
    let listing = Outcome::of(Command::new("readelf").args(["-l", "-d"]).arg(binary)).exits(0).text;
    !listing.contains("INTERP") && !listing.contains("NEEDED")
}

/// Puts a shell script into `bin`, for `with_scripts`.
fn script(project: &Scratch, name: &str, text: &str) {
    let name = format!("bin/{name}");
    project.write(&name, format!("#!/bin/sh\n{text}\n"));
    fs::set_permissions(project.path(&name), fs::Permissions::from_mode(0o755)).unwrap();
}

fn with_scripts(project: &Scratch, flags: &[&str]) -> Outcome {
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    Outcome::of(package(project, flags).env("PATH", path))
}

#[test]
fn a_plain_package_is_static_and_resolves_names() {
    let project = project(r#"std::net::ToSocketAddrs::to_socket_addrs("localhost:1").unwrap();"#);
    assert!(Outcome::of(&mut package(&project, &[])).exits(0).lines("warning").is_empty());
    let binary = unpacked(&project);
    assert!(is_static(&binary));
    Outcome::of(&mut Command::new(binary)).exits(0);
}

#[test]
fn a_provider_that_links_a_shared_library_is_packaged_with_a_warning() {
    for kind in ["", r#", kind = "dylib""#] {
        let project = project(&format!(
            r#"#[link(name = "answer"{kind})] unsafe extern "C" {{ safe fn answer() -> i32; }}
               assert_eq!(answer(), 42);"#
        ));
        project.write("answer.c", "int answer(void) { return 42; }");
        let mut cc = Command::new("cc");
        cc.args(["-shared", "-fPIC", "-o", "libanswer.so", "answer.c"]);
        Outcome::of(cc.current_dir(project.root())).exits(0);

        let mut package = package(&project, &[]);
        package.env("LIBRARY_PATH", project.root()).env("LD_LIBRARY_PATH", project.root());
        Outcome::of(&mut package).exits(0).says("libanswer.so").says("pass `--platform linux_");
        let mut binary = Command::new(unpacked(&project));
        Outcome::of(binary.env("LD_LIBRARY_PATH", project.root())).exits(0);
    }
}

#[test]
fn a_prebuilt_script_is_packaged() {
    let project = project("does not compile");
    script(&project, "provider", &format!("cat '{}'", project.path("now.json").display()));
    Outcome::of(&mut package(&project, &["--prebuilt=bin/provider"])).exits(0);
    assert!(fs::read_to_string(unpacked(&project)).unwrap().starts_with("#!/bin/sh"));
}

#[test]
fn an_old_glibc_is_not_linked_in() {
    let project = project("");
    script(&project, "getconf", "echo glibc 2.31");
    with_scripts(&project, &[]).exits(0).says("too old to resolve").says("is not static");
    assert!(!is_static(&unpacked(&project)));
}

#[test]
fn all_that_is_missing_is_named_before_any_build() {
    let project = project("does not compile");
    script(&project, "rustc", "echo /no/such/directory");
    symlink(env!("CARGO"), project.path("bin/cargo")).unwrap();
    let flags = ["--all-platforms", "--platform=freebsd_amd64,freebsd_arm64"];
    let missing = || Outcome::of(package(&project, &flags).env("PATH", project.path("bin")));
    missing()
        .exits(101)
        .says("pip install cargo-zigbuild 'ziglang")
        .says("+nightly provider package --platform freebsd_arm64")
        .says(
            "rustup target add x86_64-apple-darwin aarch64-apple-darwin x86_64-unknown-freebsd \
             x86_64-unknown-linux-musl arm-unknown-linux-musleabihf aarch64-unknown-linux-musl \
             x86_64-pc-windows-gnu\n",
        );
    script(&project, "cargo-zigbuild", r#"[ "$1" = --version ]"#);
    missing().exits(101).says("  Zig: pip install 'ziglang");
    assert!(!project.path("target").exists() && !project.path("dist").exists());

    Outcome::of(&mut package(&project, &["--platform=linux"])).exits(2).says("linux_amd64, ");
}

#[test]
fn a_binary_for_another_platform_enters_no_zip() {
    let project = project("");
    let message = serde_json::json!({ "executable": std::env::current_exe().unwrap() });
    project.write("message.json", message.to_string());
    script(&project, "cargo-zigbuild", "cat message.json");
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let mut package = package(&project, &["--platform=windows_amd64"]);
    Outcome::of(package.env("PATH", path).env("CARGO_UNSTABLE_BUILD_STD", "std"))
        .exits(101)
        .says("is no program for windows_amd64")
        .says("it was built for linux_");
    assert!(!project.path("dist").exists());
}
