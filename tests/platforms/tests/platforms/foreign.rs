//! Linux's Terraform with packaged binaries, which `.ci/platforms` has unpacked into
//! `$UNPACKED/BUILD/`. A build for another system or processor is behind a script that emulates it.

#[allow(dead_code, reason = "the tutorial's tests use the rest")]
#[path = "../../../../examples/tutorial/tests/acceptance/api.rs"]
mod api;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use provider_sdk_testing::{Action, Plugin, Workspace};

use crate::check_facts;

const FILE: &str = "files_file.a";

fn binary(build: &str, name: &str) -> PathBuf {
    let unpacked = PathBuf::from(std::env::var_os("UNPACKED").expect("run .ci/platforms"));
    unpacked.join(build).join(format!("terraform-provider-{name}"))
}

fn file(path: &str, content: &str, mode: &str) -> String {
    format!("resource files_file a {{\npath = {path:?}\ncontent = {content:?}\nmode = {mode:?}\n}}")
}

fn check_life_of_a_file(build: &str) {
    let mut tf = Workspace::new(Plugin::binary(binary(build, "files")));
    let root = tf.scratch().to_owned();
    let read = |path: &str| fs::read_to_string(root.join(path)).ok();
    if build.starts_with("windows") {
        // Wine's name for the same directory.
        tf.env("FILES_ROOT", format!("Z:{}", root.display()).replace('/', "\\"));
    } else {
        tf.env("FILES_ROOT", &root);
    }

    let state = tf.config(file("in/é.txt", "one\n", "0600")).apply();
    assert_eq!(state.identity(FILE).get("path"), "in/é.txt");
    assert_eq!(read("in/é.txt").unwrap(), "one\n");

    for (content, mode) in [("two", "0444"), ("three", "0444")] {
        tf.config(file("in/é.txt", content, mode)).apply();
        assert_eq!(tf.action(FILE), Action::Update);
        assert_eq!(read("in/é.txt").unwrap(), content);
        assert!(fs::metadata(root.join("in/é.txt")).unwrap().permissions().readonly());
    }
    tf.check_import(FILE, "in/é.txt");

    tf.config(file("b.txt", "three", "0644")).apply();
    assert_eq!(tf.action(FILE), Action::Replace);
    assert_eq!(read("in/é.txt"), None);

    fs::write(root.join("b.txt"), "drifted").unwrap();
    tf.apply();
    assert_eq!(read("b.txt").unwrap(), "three");

    tf.check_destroy();
    assert_eq!(read("b.txt"), None);
}

fn check_rest(build: &str) {
    let api = api::Api::start();
    let mut tf = Workspace::new(Plugin::binary(binary(build, "tutorial")));
    tf.env("TUTORIAL_ENDPOINT", api.url().to_string().replace("127.0.0.1", "localhost"));
    tf.env("TUTORIAL_TOKEN", api::TOKEN).env("NO_PROXY", "localhost");
    for description in ["Shop", "Blog"] {
        let arguments = format!("name = \"web\"\ndescription = {description:?}");
        tf.config(format!("resource tutorial_firewall a {{\n{arguments}\n}}")).apply();
        assert_eq!(api.data().firewalls["fw-1"]["description"], description);
    }
    tf.check_import("tutorial_firewall.a", "fw-1");
    tf.check_destroy();
    assert!(api.data().firewalls.is_empty());
}

#[test]
#[ignore = "needs what .ci/platforms builds"]
fn files_on_musl() {
    check_life_of_a_file("linux_amd64");
}

#[test]
#[ignore = "needs what .ci/platforms builds"]
fn files_on_arm64() {
    check_life_of_a_file("linux_arm64");
}

#[test]
#[ignore = "needs what .ci/platforms builds"]
fn files_on_windows() {
    check_life_of_a_file("windows_amd64");
}

#[test]
#[ignore = "needs what .ci/platforms builds"]
fn rest_on_musl() {
    check_rest("linux_amd64");
}

#[test]
#[ignore = "needs what .ci/platforms builds"]
fn rest_on_arm() {
    check_rest("linux_arm64");
    check_rest("linux_arm");
}

#[test]
#[ignore = "needs what .ci/platforms builds"]
fn rest_on_windows() {
    check_rest("windows_amd64");
}

#[test]
#[ignore = "needs what .ci/platforms builds"]
fn helpers_and_names_on_musl_and_windows() {
    for build in ["linux_amd64", "windows_amd64"] {
        check_facts(Plugin::binary(binary(build, "platform")));
    }
}

#[test]
#[ignore = "needs what .ci/platforms builds"]
fn static_glibc_loads_no_name_service_module() {
    let provider = binary("static_glibc", "platform");
    check_facts(Plugin::binary(&provider));

    // The module ends any process that loads it, as one for another glibc may.
    let script = r#"
        echo '__attribute__((constructor)) void end(void) { __builtin_trap(); }' |
            cc -shared -x c -o libnss_deadly.so.2 -
        echo 'hosts: deadly files' >nsswitch.conf
        mount --bind nsswitch.conf /etc/nsswitch.conf
        LD_LIBRARY_PATH=. "$0" resolve"#;
    let directory = tempfile::tempdir().unwrap();
    let resolve_in_own_namespace = |program: PathBuf| {
        let mut unshare = Command::new("unshare");
        unshare.args(["--map-root-user", "--mount", "sh", "-ec", script]).arg(program);
        unshare.current_dir(&directory).output().unwrap()
    };
    let of_static = resolve_in_own_namespace(provider);
    assert_eq!(of_static.stdout, b"true", "{of_static:?}");
    // A binary that uses the machine's glibc keeps the machine's choice.
    assert!(!resolve_in_own_namespace(crate::PROVIDER.into()).status.success());
}
