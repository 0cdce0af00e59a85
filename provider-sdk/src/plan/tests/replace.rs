use serde_json::json;

use super::*;

#[test]
fn a_changed_or_unknown_value_replaces_and_an_omitted_one_does_not() {
    let plan = Planning::of(schema([text("zone").optional().computed().replace(), text("note")]));
    let paths = |zone| {
        plan.replace_paths(json!({"zone": "a", "note": "n"}), json!({"zone": zone, "note": "m"}))
    };
    assert_eq!([json!("b"), json!("?")].map(paths), [["zone"]; 2]);
    assert_eq!([json!("a"), json!(null)].map(paths), [NONE; 2]);
}

#[test]
fn an_element_replaces_when_it_comes_or_goes_and_not_when_it_moves() {
    let disks = Shape::list(object([text("name").key(), text("bus").replace()]));
    let plan = Planning::of(schema([Field::new("disks", disks)]));
    let [a, b] = ["a", "b"].map(|name| json!({"name": name, "bus": name}));
    let paths = |disks| plan.replace_paths(json!({"disks": [a, b]}), json!({"disks": disks}));
    assert_eq!(paths(json!([b, a])), NONE);
    assert_eq!(paths(json!([a])), ["disks"]);
    assert_eq!(paths(json!([a, {"name": "b", "bus": "c"}])), ["disks[1].bus"]);
}

#[test]
fn what_a_hook_sets_counts_as_the_users() {
    let zone = schema([text("zone").optional().computed().replace()]);
    let paths = |plan: Planning| plan.replace_paths(json!({"zone": "a"}), json!({}));
    let setting = |value: Value| Planning::of(zone).setting("zone", value);
    assert_eq!(paths(setting("a".into())), NONE);
    assert_eq!(paths(setting("b".into())), ["zone"]);
    assert_eq!(paths(setting(Value::UNKNOWN)), ["zone"]);
    assert_eq!(paths(Planning { has_client: false, ..setting(Value::UNKNOWN) }), NONE);
}

#[test]
fn an_element_that_may_be_any_is_safe_if_a_hook_gives_it_what_all_have() {
    let node = object([text("name").key(), text("zone").optional().computed().replace()]);
    let plan = Planning::of(schema([Field::new("nodes", Shape::list(node))]))
        .setting("nodes[0].zone", "a".into());
    let paths = |zone| {
        let prior = json!({"nodes": [{"name": "x", "zone": "a"}, {"name": "y", "zone": zone}]});
        plan.replace_paths(prior, json!({"nodes": [{"name": "?"}]}))
    };
    assert_eq!(paths("a"), NONE);
    assert_eq!(paths("b"), ["nodes"]);
}

#[test]
fn a_hook_replaces_from_inside_a_replace_field() {
    let net = Field::new("net", object([text("range").optional().computed()])).replace();
    let plan = Planning::of(schema([net])).setting("net.range", "b".into());
    assert_eq!(
        plan.replace_paths(json!({"net": {"range": "a"}}), json!({"net": {}})),
        ["net.range"]
    );
}

#[test]
fn a_demand_needs_a_computed_or_write_only_field_if_nothing_differs() {
    let same = || json!({"name": "a"});
    let demanding = |fields: Vec<Field>| Planning::of(schema(fields)).demanding("name");
    let secret = Field::new("key", Shape::STRING.or_null().write_only());
    let with_id = json!({"name": "a", "id": "1"});
    assert_eq!(demanding(vec![text("name"), id()]).replace_paths(with_id, same()), ["id"]);
    assert_eq!(demanding(vec![text("name"), secret]).replace_paths(same(), same()), ["key"]);
    assert!(demanding(vec![text("name")]).error(same(), same()).contains("a `computed` field"));
}
