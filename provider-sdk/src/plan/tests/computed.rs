use serde_json::json;

use super::*;
use crate::plan::plan_to_input;

#[test]
fn an_unchanged_object_keeps_every_value() {
    let plan = Planning::of(schema([text("name"), text("etag").computed()]));
    let prior = json!({"name": "a", "etag": "1"});
    plan.assert_plans(prior.clone(), json!({"name": "a"}), prior);
}

#[test]
fn a_change_spreads_along_depends_on_and_no_further() {
    let plan = Planning::of(schema([
        text("label").computed().depends_on(["url"]),
        text("url").computed().depends_on(["host"]),
        text("host"),
        text("note"),
        id(),
    ]));
    let prior = json!({"label": "l", "url": "u", "host": "a", "note": "n", "id": "1"});
    let expected = json!({"label": "?", "url": "?", "host": "b", "note": "n", "id": "1"});
    plan.assert_plans(prior.clone(), json!({"host": "b", "note": "n"}), expected);
    let expected = json!({"label": "l", "url": "u", "host": "a", "note": "m", "id": "1"});
    plan.assert_plans(prior, json!({"host": "a", "note": "m"}), expected);
}

#[test]
fn stable_parts_stay_known_in_an_object_and_not_in_a_collection() {
    let status = object([text("phase"), id()]);
    let plan = Planning::of(schema([
        text("note"),
        Field::new("one", status).computed(),
        Field::new("many", Shape::list(status)).computed(),
    ]));
    let status = json!({"phase": "up", "id": "1"});
    let prior = json!({"note": "a", "one": status, "many": [status]});
    let expected = json!({"note": "b", "one": {"phase": "?", "id": "1"}, "many": "?"});
    plan.assert_plans(prior, json!({"note": "b"}), expected);
}

#[test]
fn a_hook_sets_one_part_of_a_computed_object() {
    let status = Field::new("status", object([text("phase"), text("since")])).computed();
    let plan = Planning::of(schema([status])).setting("status.phase", "up".into());
    let expected = json!({"status": {"phase": "up", "since": "?"}});
    plan.assert_plans(json!(null), json!({}), expected.clone());
    plan.assert_plans(json!({"status": {"phase": "down", "since": "1"}}), json!({}), expected);
}

#[test]
fn a_hook_cannot_set_what_the_user_wrote() {
    let plan =
        Planning::of(schema([text("size").optional().computed()])).setting("size", "big".into());
    assert!(plan.error(json!(null), json!({"size": "small"})).contains("A plan hook changed"));
}

#[test]
fn the_input_lacks_an_omitted_object_whose_stable_part_is_known() {
    let schema = schema([Field::new("net", object([text("range"), id()])).optional().computed()]);
    let input =
        |planned| plan_to_input(schema, &fields(schema, &planned), &Value::Null).into_owned();
    assert!(input(json!({"net": {"range": "?", "id": "1"}})).attr("net").is_unknown());
    assert!(!input(json!({"net": {"range": "r", "id": "?"}})).attr("net").is_unknown());
}

#[test]
fn an_unknown_element_has_null_for_its_write_only_field() {
    let user = object([text("name"), Field::new("password", Shape::STRING.write_only())]);
    let plan = Planning::of(schema([Field::new("users", Shape::list(user))]));
    plan.assert_plans(json!(null), json!({"users": ["?"]}), json!({"users": [{"name": "?"}]}));
}
