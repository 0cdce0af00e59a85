//! State of older schema versions upgrades to the same.

use provider_sdk_testing::Workspace;
use serde_json::{Value, json};

use crate::{block, comparable, go, ours};

const FULL: &str = r#"length = 3; special = false; numeric = false; min_upper = 1
                      override_special = "+"; keepers = { a = "b" }"#;

#[test]
fn old_state_upgrades_and_plans_no_change() {
    let right = bcrypt::hash_with_result("aBc", 10).unwrap();
    let right = right.format_for_version(bcrypt::Version::TwoA);
    let wrong = bcrypt::hash("something else", 4).unwrap();
    let full = json!({
        "length": 3, "special": false, "upper": true, "lower": true, "number": false,
        "min_upper": 1, "min_lower": 0, "min_numeric": 0, "min_special": 0,
        "override_special": "+", "keepers": {"a": "b"},
    });
    // Old releases imported nothing but the result.
    let (sparse, bare) = (json!({}), "length = 3");
    let cases = [
        ("string", 1, &full, FULL, json!({"id": "aBc"})),
        ("string", 1, &sparse, bare, json!({"id": "aBc"})),
        ("password", 0, &full, FULL, json!({"id": "none"})),
        ("password", 0, &sparse, bare, json!({"id": "none"})),
        ("password", 1, &full, FULL, json!({"id": "none", "bcrypt_hash": right})),
        ("password", 2, &sparse, bare, json!({"id": "none", "bcrypt_hash": right})),
        ("password", 2, &full, FULL, json!({"id": "none", "bcrypt_hash": wrong, "numeric": false})),
    ];
    let (mut config, mut resources) = (String::new(), Vec::new());
    for (n, (kind, version, stored, arguments, more)) in cases.iter().enumerate() {
        let mut attributes = stored.as_object().unwrap().clone();
        attributes.extend(more.as_object().unwrap().clone());
        attributes.insert("result".into(), "aBc".into());
        config += &block(n, kind, arguments);
        resources.push(json!({
            "mode": "managed", "type": format!("random_{kind}"), "name": format!("r{n}"),
            "provider": r#"provider["registry.terraform.io/hashicorp/random"]"#,
            "instances": [{"schema_version": version, "attributes": attributes}],
        }));
    }
    let state = json!({"version": 4, "serial": 1, "lineage": "old", "resources": resources});

    let [theirs, own] = [go(), ours()].map(|plugin| {
        let mut tf = Workspace::new(plugin);
        let plan = tf.config(&config).set_raw_state(state.to_string()).plan();
        tf.forget();
        assert!(plan.is_empty(), "{plan}");
        for kept in ["random_password.r4.bcrypt_hash", "random_password.r5.bcrypt_hash"] {
            assert_eq!(plan.before(kept), &*right);
        }
        let states = plan.resource_changes.iter().map(|change| comparable(&change.change.before));
        states.collect::<Vec<Value>>()
    });
    assert_eq!(own.len(), cases.len());
    assert_eq!(own, theirs);
}
