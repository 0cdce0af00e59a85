//! This provider beside HashiCorp's, under real Terraform.

mod edits;
mod exercise;
mod imports;
mod refusals;
mod results;
mod upgrades;

use provider_sdk_testing::{Observed, Plugin, Workspace};
use serde_json::Value;

fn go() -> Plugin {
    Plugin::conda("random", "3.9.0")
}

fn ours() -> Plugin {
    Plugin::binary(env!("CARGO_BIN_EXE_terraform-provider-random"))
}

/// The resource `random_{kind}.r{n}`. Semicolons separate its arguments.
fn block(n: usize, kind: &str, arguments: &str) -> String {
    format!("resource random_{kind} r{n} {{\n{}\n}}\n", arguments.replace(';', "\n"))
}

/// An object as JSON. A password's hash, whose salt is random, is checked and left out.
fn comparable(object: &Observed) -> Value {
    let mut object: Value = object.deserialize();
    if let Some(Value::String(hash)) = object.as_object_mut().unwrap().remove("bcrypt_hash") {
        assert!(hash.starts_with("$2a$10$"), "{hash}");
        assert!(bcrypt::verify(object["result"].as_str().unwrap(), &hash).unwrap());
    }
    object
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
    assert!(theirs.to_string().contains("random_uuid7"));
    assert_eq!(own, theirs);
}
