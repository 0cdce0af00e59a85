//! `cargo provider new`, without building what it writes.

use std::process::Command;

use provider_sdk_testing::Installer;

use crate::support::{Outcome, Scratch, repository, tool};

fn new(scratch: &Scratch, args: &[&str]) -> Outcome {
    Outcome::of(tool(scratch.root(), &["new"]).args(args))
}

#[test]
fn the_workflows_pass_actionlint_and_the_sources_are_formatted() {
    let scratch = Scratch::new();
    new(&scratch, &["terraform-provider-a", "--sdk", "https://example.com/o'sdk#v1"]).exits(0);
    let manifest = scratch.read("terraform-provider-a/Cargo.toml");
    assert!(
        manifest.contains(r#"provider-sdk = { git = "https://example.com/o'sdk", rev = "v1" }"#)
    );

    let project = scratch.path("terraform-provider-a");
    let actionlint = Installer::new().conda_package("actionlint", "1.7.12").unwrap();
    let workflows = [".github/workflows/test.yml", ".github/workflows/release.yml"];
    let mut lint = Command::new(actionlint.join("bin/actionlint"));
    Outcome::of(lint.args(workflows).current_dir(&project)).exits(0);

    let sources = ["src/main.rs", "src/lib.rs", "tests/acceptance.rs"];
    let mut format = Command::new("rustfmt");
    Outcome::of(format.args(["--check", "--edition=2024"]).args(sources).current_dir(&project))
        .exits(0);
}

#[test]
fn the_rest_flavour_is_formatted_and_has_no_placeholder_left() {
    let scratch = Scratch::new();
    new(&scratch, &["a", "--rest"]).exits(0).says("cargo test");
    assert!(scratch.read("terraform-provider-a/README.md").contains("`A_ENDPOINT`"));
    let mut format = Command::new("rustfmt");
    format.args(["--check", "--edition=2024", "src/lib.rs", "tests/acceptance/main.rs"]);
    Outcome::of(format.current_dir(scratch.path("terraform-provider-a"))).exits(0);
}

#[test]
fn a_licence_is_written_unless_none_is_wanted() {
    let scratch = Scratch::new();
    for (name, flags, spdx, words) in [
        ("a", &[][..], "MIT", "Copyright (c) the authors of terraform-provider-a\n"),
        ("b", &["--license=apache-2.0"], "Apache-2.0", "Apache License"),
        ("c", &["--license=MPL-2.0"], "MPL-2.0", "Mozilla Public License Version 2.0"),
    ] {
        new(&scratch, &[&[name], flags].concat()).exits(0).says(&format!("the {spdx} licence"));
        assert!(scratch.read(&format!("terraform-provider-{name}/LICENSE")).contains(words));
        let manifest = scratch.read(&format!("terraform-provider-{name}/Cargo.toml"));
        assert!(manifest.contains(&format!("\nlicense = \"{spdx}\"\n")));
    }
    new(&scratch, &["d", "--license=none"]).exits(0).says("shows no docs");
    assert!(!scratch.path("terraform-provider-d/LICENSE").exists());
    assert!(!scratch.read("terraform-provider-d/Cargo.toml").to_lowercase().contains("license"));
}

#[test]
fn nothing_is_overwritten() {
    let scratch = Scratch::new();
    scratch.write("terraform-provider-a/src/note.rs", "mine");
    new(&scratch, &["a"]).exits(101).says("note.rs` exists, so nothing was written");
    assert_eq!(scratch.read("terraform-provider-a/src/note.rs"), "mine");
    assert!(!scratch.path("terraform-provider-a/Cargo.toml").exists());
}

#[test]
fn bad_arguments_are_refused() {
    let scratch = Scratch::new();
    for name in ["", "../a", "My", "a_b", "a--b", "1a", "terraform-a"] {
        new(&scratch, &[name]).exits(101).says("cannot name a provider");
    }
    new(&scratch, &["a", "--namespace", "a/b"]).exits(101).says("cannot be a namespace");
    new(&scratch, &["a", "--sdk", "."]).exits(101).says("the root of the SDK's repository");
    assert_eq!(scratch.root().read_dir().unwrap().count(), 0);
}

#[test]
fn a_project_joins_a_workspace_only_if_that_lists_it() {
    for (members, stands_apart) in [("", true), ("\"terraform-provider-*\"", false)] {
        let scratch = Scratch::new();
        scratch.write("Cargo.toml", format!("[workspace]\nmembers = [{members}]"));
        new(&scratch, &["a"]).exits(0);
        let manifest = scratch.read("terraform-provider-a/Cargo.toml");
        assert_eq!(manifest.contains("[workspace]"), stands_apart);
        assert!(manifest.contains(repository().to_str().unwrap()));
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["metadata", "--no-deps"]).current_dir(scratch.path("terraform-provider-a"));
        Outcome::of(&mut cargo).exits(0);
    }
}
