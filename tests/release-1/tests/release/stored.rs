//! What the first release stored opens whole, and its providers serve the same schemas.

use std::fs;

use provider_sdk::value::{PathPattern, Value};
use provider_sdk_release_1::{store, words};
use provider_sdk_testing::{Action, Cli, Plugin, Workspace};
use serde_json::Value as Json;

use crate::package;

fn stored(name: &str) -> String {
    fs::read_to_string(package().join("stored").join(name)).unwrap()
}

/// Attributes, identities, private data and every digit. A refresh may add an identity.
fn assert_instances_kept(released: &str, current: &str) {
    let released = Value::from_plain_json(released).unwrap();
    let current = Value::from_plain_json(current).unwrap();
    let parts: PathPattern = "resources[*].instances[*][*]".parse().unwrap();
    let paths = parts.find(&released).unwrap();
    assert!(paths.len() >= 5 * 3);
    for path in paths {
        assert_eq!(current.get(&path).unwrap(), released.get(&path).unwrap(), "at {path}");
    }
}

fn opens_whole(cli: Cli, state_file: &str) {
    let state = stored(state_file);
    let mut tf = Workspace::on(cli, Plugin::binary(env!("CARGO_BIN_EXE_terraform-provider-first")));
    tf.config(stored("main.tf")).set_raw_state(&state);

    for refresh in ["-refresh=false", "-refresh=true"] {
        let plan = tf.flag(refresh).plan();
        assert_eq!(tf.warnings(), []);
        assert!(plan.resource_drift.is_empty(), "{:#?}", plan.resource_drift);
        assert_eq!(plan.resource_changes.len(), 5);
        for change in &plan.resource_changes {
            let expected = if change.name == "tainted" { Action::Replace } else { Action::NoOp };
            assert_eq!(change.action(), expected, "{change}");
        }
    }

    tf.refresh();
    assert_instances_kept(&state, &tf.raw_state());

    // `update` and `delete` check the private data too.
    tf.set_raw_state(&state).var("revision", 2);
    tf.flag("-refresh=false").flag("-target=first_values.a").unchecked().apply();
    assert_eq!(tf.action("first_values.a"), Action::Update);
    tf.set_raw_state(&state).flag("-refresh=false").destroy();
}

#[test]
fn terraforms_state_opens_whole() {
    opens_whole(Cli::terraform_version("1.15.5"), "terraform-state.json");
}

#[test]
fn opentofus_state_opens_whole() {
    opens_whole(Cli::opentofu_version("1.11.5"), "opentofu-state.json");
}

/// Every fact of `released` is still in `current`. Prose may be reworded, and keys added.
fn assert_kept(released: &Json, current: &Json, path: &str) {
    match (released, current) {
        (Json::Object(released), Json::Object(current)) => {
            for (key, value) in released.iter().filter(|(key, _)| *key != "description") {
                let path = format!("{path}.{key}");
                assert_kept(value, current.get(key).unwrap_or(&Json::Null), &path);
            }
        }
        (Json::Array(released), Json::Array(current)) if released.len() == current.len() => {
            for (index, (released, current)) in released.iter().zip(current).enumerate() {
                assert_kept(released, current, &format!("{path}[{index}]"));
            }
        }
        // An object type may gain a third part: the attributes that can be left out.
        (Json::Array(released), Json::Array(current))
            if released.len() == 2 && released[0] == "object" =>
        {
            assert_eq!(released[0], current[0], "at {path}");
            assert_kept(&released[1], &current[1], path);
        }
        (Json::String(_), Json::String(_)) if path.contains(".rules[") => {}
        _ => assert_eq!(released, current, "at {path}"),
    }
}

#[test]
fn every_word_still_means_what_it_did() {
    for (server, snapshot) in [(store::server(), "first.json"), (words::server(), "words.json")] {
        let released: Json = serde_json::from_str(&stored(snapshot)).unwrap();
        let current: Json = serde_json::from_str(&server.describe().unwrap()).unwrap();
        for part in ["name", "address", "protocols", "schema", "behavior"] {
            assert_kept(&released[part], &current[part], part);
        }
    }
}
