//! This provider beside HashiCorp's, under real Terraform.

use provider_sdk_testing::{Action, Exercise, Plugin, Simulator, Workspace};
use serde_json::{Value, json};

fn go() -> Plugin {
    Plugin::conda("null", "3.3.0")
}

fn ours() -> Plugin {
    Plugin::binary(env!("CARGO_BIN_EXE_terraform-provider-null"))
}

fn without_wording(mut schema: Value) -> Value {
    if let Value::Object(fields) = &mut schema {
        fields.retain(|name, _| !name.starts_with("description") && name != "deprecation_message");
        fields.values_mut().for_each(|inner| *inner = without_wording(inner.take()));
    }
    schema
}

#[test]
fn the_schema_is_the_same() {
    let [theirs, own] = [go(), ours()].map(|plugin| {
        let output = Workspace::new(plugin).run(&["providers", "schema", "-json"]);
        without_wording(serde_json::from_str(&output.stdout).expect(&output.stderr))
    });
    assert!(theirs.to_string().contains("null_data_source"));
    assert_eq!(own, theirs);
}

const TRIGGERS: [&str; 6] =
    ["null", "{}", "{ a = null }", "{ a = 1 }", "{ a = 1, b = null }", r#"{ a = "é", b = "" }"#];

/// A resource for each pair of triggers, with the first (0) or the second (1) of them.
fn pairs(side: usize) -> String {
    let pairs = TRIGGERS.iter().flat_map(|old| TRIGGERS.map(|new| [*old, new][side]));
    let block =
        |(n, triggers)| format!("resource null_resource r{n} {{ triggers = {triggers} }}\n");
    pairs.enumerate().map(block).collect()
}

#[test]
fn state_moves_both_ways_and_the_same_edits_replace() {
    let mut tf = Workspace::new(go());
    tf.config(pairs(0)).unchecked().apply();
    tf.provider(ours()).check_no_changes();

    tf.config(pairs(1));
    let [theirs, own] = [go(), ours()].map(|plugin| tf.provider(plugin).plan());
    for expected in &theirs.resource_changes {
        let (address, expected) = (&expected.address, &expected.change);
        let change = &own.change(address).change;
        assert_eq!(change.action, expected.action, "{address}");
        assert_eq!(change.replace_paths, expected.replace_paths, "{address}");
        assert!(change.after.differences(&expected.after).is_empty(), "{address}");
    }
    let actions = [0, 2, 3].map(|n| own.action(&format!("null_resource.r{n}")));
    assert_eq!(actions, [Action::NoOp, Action::Update, Action::Replace]);

    let state = tf.saved_plan().apply();
    assert!(state.get("null_resource.r3.id").as_str().parse::<u64>().is_ok());
    tf.provider(go()).check_no_changes();
}

#[test]
fn the_data_source_gives_the_same_and_import_is_refused() {
    let [theirs, own] = [go(), ours()].map(|plugin| {
        let mut tf = Workspace::new(plugin);
        tf.config(
            r#"data null_data_source bare {}
               data null_data_source full {
                 inputs               = { a = "x", b = null }
                 has_computed_default = ""
               }"#,
        );
        let state = tf.unchecked().apply();
        assert!(!tf.warnings().is_empty());
        tf.config("resource null_resource a {}");
        let refusal = tf.run(&["import", "null_resource.a", "1"]);
        assert!(!refusal.success() && refusal.stderr.contains("does not support"), "{refusal:?}");
        ["bare", "full"].map(|name| {
            let mut read: Value = state.get(&format!("data.null_data_source.{name}")).deserialize();
            assert!(read["random"].take().as_str().unwrap().parse::<u64>().is_ok());
            read
        })
    });
    assert_eq!(own, theirs);
}

#[test]
fn the_exerciser_finds_no_fault() {
    let mut sim = Simulator::new(terraform_provider_null::server());
    let report = sim.set("null_resource.a", json!({})).exercise(Exercise::new());
    assert_eq!(report.not_exercised(), [""; 0]);
}
