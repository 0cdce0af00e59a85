//! Holds the public API against the first release's, and against the additions since.
//!
//! It reads the source, since rustdoc's JSON needs a nightly compiler. What macros write and what
//! the compiler infers is not seen here; this package's library covers that by compiling.

mod listing;
mod modules;
mod spelling;
mod tests;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::package;

const CRATES: [&str; 3] = ["provider-sdk", "provider-sdk-testing", REST];

/// It came after the first release. Its methods and headers are those of `http`, on purpose.
const REST: &str = "provider-sdk-rest";

/// No type of these may be public, so that upgrading them breaks no provider.
const PRIVATE_DEPENDENCIES: [&str; 10] = [
    "bytes",
    "h2",
    "http",
    "hyper",
    "prost",
    "provider_sdk_proto",
    "reqwest",
    "rustls",
    "tokio",
    "tonic",
];

pub fn current(name: &str) -> BTreeSet<String> {
    let mut lines = listing::list(&package().join("../..").join(name).join("src"));
    lines.extend(features(name));
    lines
}

fn features(name: &str) -> Vec<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(package());
    let metadata: serde_json::Value =
        serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let package = packages.iter().find(|package| package["name"] == name).unwrap();
    let features = package["features"].as_object().unwrap().keys();
    features.filter(|name| !name.starts_with("__")).map(|name| format!("feature {name}")).collect()
}

fn released(name: &str) -> BTreeSet<String> {
    if name == REST {
        return BTreeSet::new();
    }
    let text = fs::read_to_string(package().join(format!("api/{name}.txt"))).unwrap();
    text.lines().map(str::to_owned).collect()
}

#[test]
fn nothing_released_is_removed_or_changed() {
    for name in CRATES {
        let current = current(name);
        let released = released(name);
        let gone: Vec<_> = released.difference(&current).collect();
        let has_same_owner =
            |new: &&String| gone.iter().any(|old| old.split(' ').next() == new.split(' ').next());
        let instead: Vec<_> = current.difference(&released).filter(has_same_owner).collect();
        assert!(
            gone.is_empty(),
            "{name} breaks its first release. Restore these, and add beside them: {gone:#?}\n\
             New on the same items: {instead:#?}"
        );
    }
}

#[test]
fn additions_are_deliberate() {
    for name in CRATES {
        let current = current(name);
        let added: String =
            current.difference(&released(name)).map(|line| format!("{line}\n")).collect();
        let snapshot = package().join(format!("../snapshots/{name}.added.txt"));
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::write(&snapshot, &added).unwrap();
        }
        let stored = fs::read_to_string(snapshot).unwrap();
        let stored: BTreeSet<_> = stored.lines().collect();
        let added: BTreeSet<_> = added.lines().collect();
        let differences: Vec<_> = stored.symmetric_difference(&added).collect();
        assert!(
            differences.is_empty(),
            "The unreleased API of {name} changed. To accept that, run this test with \
             UPDATE_SNAPSHOTS=1: {differences:#?}"
        );
    }
}

#[test]
fn no_type_of_the_transport_is_public() {
    for name in CRATES {
        let is_private =
            |root: &str| PRIVATE_DEPENDENCIES.contains(&root) && (name, root) != (REST, "http");
        for line in &current(name) {
            let paths = line.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
            let mut roots = paths.filter_map(|path| Some(path.split_once("::")?.0));
            assert!(!roots.any(is_private), "{line}");
        }
    }
}
