use serde_json::json;

use super::*;
use crate::plan::needs_call;

#[test]
fn null_is_a_value_only_where_the_type_has_one() {
    let paths = |field: Field| {
        Planning::of(schema([field.replace()])).replace_paths(json!({}), json!({"bus": "scsi"}))
    };
    let nullable = || Field::new("bus", Shape::STRING.or_null());
    assert_eq!(paths(text("bus")), NONE);
    assert_eq!(paths(text("bus").default("ide")), NONE);
    assert_eq!(paths(text("bus").optional().computed()), NONE);
    assert_eq!(paths(nullable().default("ide")), NONE);
    assert_eq!(paths(nullable()), ["bus"]);
}

#[test]
fn elements_pair_and_replace_by_the_fields_that_state_has() {
    let disk = object([text("name").replace(), text("bus").default("ide").replace(), id()]);
    let plan = Planning::of(schema([Field::new("disks", Shape::set(disk))]));
    let prior = || json!({"disks": [{"name": "a", "id": "1"}, {"name": "b", "id": "2"}]});
    let config = |name| json!({"disks": [{"name": name, "bus": "scsi"}, {"name": "a"}]});
    let expected = json!({"disks": [
        {"name": "a", "bus": "ide", "id": "1"}, {"name": "b", "bus": "scsi", "id": "2"},
    ]});
    plan.assert_plans(prior(), config("b"), expected);
    assert_eq!(plan.replace_paths(prior(), config("b")), NONE);
    assert_eq!(plan.replace_paths(prior(), config("c")), ["disks"]);
}

#[test]
fn only_a_value_that_can_change_in_place_is_sent() {
    let schema = schema([text("bus").replace(), text("size")]);
    let calls = |prior| {
        needs_call(
            schema,
            &fields(schema, &json!({"bus": "b", "size": "s"})),
            &fields(schema, &prior),
        )
    };
    assert!(!calls(json!({"size": "s"})));
    assert!(calls(json!({"bus": "b"})));
}

#[test]
fn an_update_learns_the_new_part_of_a_stable_value() {
    let status = Field::new("status", object([text("old"), text("new")])).computed().stable();
    let plan = Planning::of(schema([text("note"), status]));
    let expected = json!({"note": "b", "status": {"old": "1", "new": "?"}});
    plan.assert_plans(json!({"note": "a", "status": {"old": "1"}}), json!({"note": "b"}), expected);
}
