//! `cargo provider port`: what it writes is built, and Terraform compares the schemas.

mod odd;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use provider_sdk_testing::{Plugin, Workspace};
use serde_json::{Value, json};

use crate::support::{Outcome, Scratch, repository, tool, utf16};

/// Ports `schema` to `out` in the scratch directory.
pub fn port(scratch: &Scratch, schema: impl AsRef<[u8]>, flags: &[&str]) -> Outcome {
    scratch.write("schema.json", schema);
    let mut command = tool(scratch.root(), &["port", "schema.json", "--out", "out", "--sdk"]);
    Outcome::of(command.arg(repository()).args(flags))
}

fn build(scratch: &Scratch, name: &str) -> Plugin {
    Plugin::binary_as(name, build_binary(scratch, name))
}

/// Builds the port with this repository's build directory and versions, which saves most work.
pub fn build_binary(scratch: &Scratch, name: &str) -> PathBuf {
    // The examples' binaries have the usual names.
    let binary = format!("ported-{name}");
    let target = format!("\n[[bin]]\nname = \"{binary}\"\npath = \"src/main.rs\"\n");
    scratch.write("out/Cargo.toml", scratch.read("out/Cargo.toml") + &target);
    fs::copy(repository().join("Cargo.lock"), scratch.path("out/Cargo.lock")).unwrap();
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--offline", "--color=never", "--bin", &binary]);
    cargo.env("CARGO_TARGET_DIR", directory).env("CARGO_PROFILE_DEV_DEBUG", "false");
    let built = Outcome::of(cargo.current_dir(scratch.path("out"))).exits(0);
    let warnings = built.lines("warning: `").into_iter().filter(|w| !w.starts_with("provider-sdk"));
    assert_eq!(warnings.count(), 0, "{}", built.text);
    let binary = format!("debug/{binary}{}", std::env::consts::EXE_SUFFIX);
    directory.join(binary)
}

pub fn printed_schema(tf: &mut Workspace) -> String {
    let printed = tf.run(&["providers", "schema", "-json"]);
    assert!(printed.success(), "{}", printed.stderr);
    printed.stdout
}

/// Each file below `directory`, by its relative path.
fn files(directory: &Path) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(directory).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let below = files(&entry.path()).into_iter();
            found.extend(below.map(|(path, text)| (format!("{name}/{path}"), text)));
        } else {
            found.insert(name, fs::read_to_string(entry.path()).unwrap());
        }
    }
    found
}

fn file_of(provider: Value) -> String {
    json!({"format_version": "1.0", "provider_schemas": {odd::ADDRESS: provider}}).to_string()
}

#[test]
fn the_go_null_and_random_providers_keep_their_schemas_and_their_state() {
    let go = |name| Plugin::conda(name, if name == "null" { "3.3.0" } else { "3.9.0" });
    let mut tf = Workspace::new(go("null"));
    let original = printed_schema(tf.provider(go("random")));
    tf.config(r#"resource "random_pet" "a" {}"#).apply();
    let stored = |tf: &mut Workspace| {
        let state: Value = serde_json::from_str(&tf.run(&["state", "pull"]).stdout).unwrap();
        state["resources"].clone()
    };
    let before = stored(&mut tf);
    assert!(before[0]["instances"][0]["attributes"]["id"].is_string());

    port(&Scratch::new(), &original, &[]).exits(101).says("give `--provider` one of");
    for name in ["null", "random"] {
        let scratch = Scratch::new();
        port(&scratch, &original, &["--provider", name]).exits(0).says("PORTING.md");
        assert_eq!(
            scratch.read("out/PORTING.md").contains("| `random_password` | 3 |"),
            name == "random"
        );
        tf.provider(build(&scratch, name));
    }
    assert_eq!(printed_schema(&mut tf), original);

    tf.plan_error(
        "`read` is not written yet, so nothing was changed. Write it at src/resources/pet.rs",
    );
    let failed = tf.config(r#"resource "null_resource" "b" {}"#);
    let failed = failed.run(&["apply", "-auto-approve", "-refresh=false", "-no-color"]).stderr;
    for operation in ["create", "delete"] {
        assert!(failed.contains(&format!("`{operation}` is not written yet")), "{failed}");
    }
    assert_eq!(stored(&mut tf), before);
    tf.provider(go("null")).provider(go("random"));
}

/// Terraform gives even a missing description a kind.
fn drop_idle_kinds(value: &mut Value) {
    if let Value::Object(entries) = value {
        if !entries.contains_key("description") {
            entries.remove("description_kind");
        }
        entries.values_mut().for_each(drop_idle_kinds);
    }
}

#[test]
fn every_concept_shape_and_hostile_text_is_served_as_it_was_from_several_crates() {
    let scratch = Scratch::new();
    port(&scratch, file_of(odd::provider()), &["--crate-size", "100"]).exits(0);
    let written = files(scratch.root());
    assert!(written.keys().all(|path| path == "schema.json" || path.starts_with("out/")));
    assert!(written.keys().filter(|path| path.ends_with("/Cargo.toml")).count() > 3);

    let mut tf = Workspace::new(build(&scratch, "odd"));
    let mut served: Value = serde_json::from_str(&printed_schema(&mut tf)).unwrap();
    drop_idle_kinds(&mut served);
    let served = &served["provider_schemas"][odd::ADDRESS];
    // The one difference: a caller may now leave out an attribute of an object argument.
    let mut expected = odd::provider();
    expected["functions"]["match"]["parameters"][1]["type"] =
        json!(["object", {"a": ["set", "string"]}, ["a"]]);
    for (concept, types) in expected.as_object().unwrap() {
        for (name, schema) in types.as_object().unwrap() {
            assert_eq!(served[concept][name], *schema, "{concept}: {name}");
        }
    }
    assert_eq!(*served, expected);
}

#[test]
fn repeated_shapes_are_written_once_and_only_picks_types() {
    let scratch = Scratch::new();
    port(&scratch, file_of(odd::provider()), &["--only", "odd_twin_*,odd_mod"]).exits(0);
    let written = files(&scratch.path("out/src/resources"));
    assert_eq!(Vec::from_iter(written.keys()), ["mod.rs", "mod_.rs", "twin_one.rs", "twin_two.rs"]);
    assert!(written["twin_two.rs"].contains("pub rules: Vec<shared::Rule>,"));
    assert!(written["twin_two.rs"].contains("timeouts(create, delete, undescribed)"));
    assert_eq!(scratch.read("out/src/shared.rs").matches("pub struct").count(), 1);

    port(&scratch, file_of(odd::provider()), &[]).exits(101).says("nothing was written");
    let mistyped = port(&Scratch::new(), file_of(odd::provider()), &["--only", "twin_one"]);
    mistyped.exits(101).says("nothing called \"twin_one\"");
}

#[test]
fn a_file_gives_the_same_port_however_it_was_saved() {
    let ported = |saved: &[u8]| {
        let scratch = Scratch::new();
        port(&scratch, saved, &[]).exits(0);
        files(&scratch.path("out"))
    };
    let clean = file_of(odd::provider());
    let pretty = format!("\n{:#}\n\n", serde_json::from_str::<Value>(&clean).unwrap());
    let marked = format!("\u{FEFF}{}", pretty.replace('\n', "\r\n"));
    let expected = ported(clean.as_bytes());
    for saved in [utf16(&pretty), marked.into_bytes()] {
        assert!(ported(&saved) == expected);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_nothing_is_written() {
    let clean = file_of(odd::provider());
    let resource =
        |name: &str, block| file_of(json!({"resource_schemas": {name: {"block": block}}}));
    let attribute = |attribute: Value| resource("odd_a", json!({"attributes": {"b": attribute}}));
    let nest = |block, _| json!({"block_types": {"b": {"nesting_mode": "list", "block": block}}});
    for (saved, cause) in [
        (String::new(), "it is empty"),
        (format!("Warning: Provider development overrides\n{clean}"), "remove any warning"),
        (clean.repeat(2), "other text follows the JSON"),
        (clean[..20].into(), "it was cut short"),
        (clean.replacen("provider_", "provider\n_", 1), "wrapped lines"),
        (r#"{"format_version": "1.0"}"#.into(), "run `terraform init`"),
        (clean.replacen("1.0", "2.0", 1), "`format_version` is \"2.0\""),
        (clean.replace(odd::ADDRESS, "a/b/.."), "not a provider's source address"),
        (resource("odd_../../../a", json!({})), "a name may have only letters"),
        (resource("odd_a", (0..50).fold(json!({}), nest)), "more than 40 deep"),
        (attribute(json!({"type": "text", "required": true})), "not a provider's schema"),
        (attribute(json!({"type": "string"})), "at the attribute \"b\""),
        (
            attribute(json!({"type": ["list", "dynamic"], "required": true})),
            "cannot hold a `dynamic`",
        ),
    ] {
        let scratch = Scratch::new();
        port(&scratch, saved, &[]).exits(101).says(cause);
        assert!(!scratch.path("out").exists());
    }
}
