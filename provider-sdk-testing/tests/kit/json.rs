use provider_sdk::value::Path;
use provider_sdk_testing::{Action, ActionReason, Plan};
use serde_json::json;

use crate::{assert_contains, panic_message};

const PLAN: &str = r#"{
  "from_the_future": [1e999],
  "resource_changes": [{
    "address": "x_y.a[\"k.l\"]", "mode": "managed", "type": "x_y", "name": "a", "index": "k.l",
    "action_reason": "replace_because_it_is_new",
    "change": {
      "actions": ["create", "delete"],
      "before": {"n": 9007199254740993, "list": [1, 2], "tags": {"0": "zero"}, "key": "hunter2"},
      "after": {"n": 0.1000000000000000000001, "list": [1, null], "tags": {"0": "zero"}, "key": "hunter3"},
      "after_unknown": {"id": true, "list": [false, true], "tags": {}},
      "before_sensitive": {"key": true}, "after_sensitive": {"key": true, "list": [true, false]},
      "replace_paths": [["list", 1], ["tags", "a.b"]]
    }
  }],
  "deferred_changes": [{
    "reason": "provider_config_unknown",
    "resource_change": {
      "address": "x_y.b", "mode": "managed", "type": "x_y", "name": "b",
      "action_reason": "replace_by_request", "change": {"actions": ["teleport"]}
    }
  }]
}"#;
const A: &str = r#"x_y.a["k.l"]"#;

fn plan() -> Plan {
    serde_json::from_str(PLAN).unwrap()
}

#[test]
fn what_is_newer_than_the_kit_is_tolerated() {
    let plan = plan();
    assert_eq!(plan.action(A), Action::CreateThenDelete);
    assert_eq!(plan.resource_changes[0].action_reason, None);
    let deferred = &plan.deferred_changes[0];
    assert_eq!(deferred.reason, "provider_config_unknown");
    assert_eq!(deferred.resource_change.action(), Action::Other);
    assert_eq!(deferred.resource_change.action_reason, Some(ActionReason::ReplaceByRequest));
    assert!(serde_json::from_value::<Plan>(json!({})).unwrap().is_empty());
}

#[test]
fn numbers_lose_no_digit() {
    let (before, after) = (plan().before(A), plan().after(A));
    assert_eq!(before.get("n"), 9_007_199_254_740_993_u64);
    assert_ne!(before.get("n"), 9_007_199_254_740_992_u64);
    assert_eq!(before.get("n").deserialize::<u64>(), 9_007_199_254_740_993);
    assert_eq!(after.get("n").to_string(), "0.1000000000000000000001");
    assert_ne!(after.get("n"), 0.1);
}

#[test]
fn sensitive_values_print_masked_but_compare() {
    let plan = plan();
    assert_eq!(plan.after(&format!("{A}.key")), "hunter3");
    assert!(plan.after(A).get("list[\"0\"]").is_sensitive());
    assert!(plan.after(A).get("list[1]").is_unknown() && plan.after(A).get("id").is_unknown());
    assert_eq!(plan.change(A).replace_paths(), ["list[1]", "tags[\"a.b\"]"]);
    let printed = [
        format!("{plan}\n{plan:?}"),
        panic_message(|| plan.after(A).get("key").deserialize::<u8>()),
        panic_message(|| plan.after(A).get("key.length")),
        panic_message(|| plan.before(A).get("kye")),
    ];
    assert!(!printed.concat().contains("hunter"), "{printed:#?}");
    let lines = [
        "key: (sensitive value) -> (sensitive value)",
        "list[1]: 2 -> (known after apply) (forces replacement)",
        "x_y.b: deferred (provider_config_unknown)",
    ];
    assert_contains(&printed[0], &lines);
}

#[test]
fn indexes_follow_terraforms_rules() {
    let before = plan().before(A);
    for path in ["list[0]", "list[\"0\"]", "list[\"0.0\"]"] {
        assert_eq!(before.get(path), 1, "{path}");
    }
    assert_eq!(before.get("tags[\"0\"]"), "zero");
    for (index, fault) in [
        ("0.5", "has a fraction"),
        ("\"0.5\"", "has a fraction"),
        ("\"not a number\"", "is not a number"),
        ("-1", "is negative"),
        ("\"-1\"", "is negative"),
    ] {
        let typed = format!("list[{index}]").parse().and_then(|path| before.try_get(&path));
        assert_contains(typed.unwrap_err(), &[fault]);
        let listed: Path = serde_json::from_str(&format!("[\"list\", {index}]")).unwrap();
        assert_contains(before.try_get(&listed).unwrap_err(), &[fault]);
    }
}

#[test]
fn a_wrong_address_lists_the_right_ones() {
    assert_contains(panic_message(|| plan().after("x_y.aa.n")), &["no resource `x_y.aa.n`", A]);
}
