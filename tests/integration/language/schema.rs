//! The schema, as Terraform prints it.

use provider_sdk_testing::Workspace;

use super::provider::server;

/// After a change that is meant, run this with `UPDATE_SNAPSHOTS=1` and review the difference.
#[test]
fn matches_its_snapshot() {
    let output = Workspace::new(server()).config("").run(&["providers", "schema", "-json"]);
    assert!(output.success(), "{}", output.stderr);
    let schemas: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    let schema = &schemas["provider_schemas"]["registry.terraform.io/hashicorp/lang"];

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/integration/language/schema.json");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(path, format!("{schema:#}\n")).unwrap();
    }
    let snapshot: serde_json::Value =
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let (actual, expected) = (format!("{schema:#}"), format!("{snapshot:#}"));
    for (number, (actual, expected)) in (1..).zip(actual.lines().zip(expected.lines())) {
        assert_eq!(actual, expected, "line {number} of {path}");
    }
}
