use serde_json::json;

use super::*;
use crate::plan::plan_to_input;
use crate::schema::tables::{self, Group, Parts};

#[test]
fn a_computed_value_in_the_configuration_is_not_the_users() {
    let rules = Field::new("rules", Shape::list(object([text("port"), text("hits").computed()])));
    let plan = Planning::of(schema([text("note"), rules]));
    let rules = json!([{"port": "1", "hits": "7"}]);
    let expected = json!({"note": "b", "rules": [{"port": "1", "hits": "?"}]});
    plan.assert_plans(
        json!({"note": "a", "rules": rules}),
        json!({"note": "b", "rules": rules}),
        expected,
    );
}

fn choice() -> Planning {
    let fields = ["git", "url", "note"].map(|name| Field::new(name, Shape::STRING.or_null()));
    let parts = Parts { groups: &[(Group::ExactlyOne, &["git", "url"])], ..Parts::NONE };
    Planning::of(Box::leak(Box::new(tables::schema(Vec::from(fields).leak(), parts))))
}

#[test]
fn two_variants_or_none_are_refused() {
    for mix in [json!({"git": "g", "url": "u"}), json!({"note": "?"})] {
        assert!(choice().error(json!({"git": "g"}), mix).contains("`ignore_changes`"));
    }
}

#[test]
fn a_choice_passes_if_it_is_undecided_or_as_the_api_has_it() {
    assert!(choice().run(&json!({"git": "g"}), &json!({"git": "g", "url": "?"})).is_ok());
    assert!(
        choice().run(&json!({"git": "g", "url": "u"}), &json!({"git": "h", "url": "u"})).is_ok()
    );
}

#[test]
fn a_required_value_that_state_lacks_is_refused_only_if_update_needs_it() {
    let plan = Planning::of(schema([text("note"), text("size")]));
    assert!(plan.run(&json!({"note": "a"}), &json!({"note": "a"})).is_ok());
    assert!(plan.error(json!({"note": "a"}), json!({"note": "b"})).contains("Plan with a refresh"));
}

#[test]
fn write_only_values_follow_keys() {
    let secret = || Field::new("secret", Shape::STRING.or_null().write_only());
    let schema = schema([
        Field::new("list", Shape::list(object([text("name").key(), secret()]))),
        Field::new("map", Shape::map(object([secret()]))),
    ]);
    let planned = json!({"list": [{"name": "a"}, {"name": "b"}], "map": {"a": {}, "b": {}}});
    let config = json!({"list": [{"name": "b", "secret": "s"}], "map": {"b": {"secret": "s"}}});
    let expected = json!({
        "list": [{"name": "a"}, {"name": "b", "secret": "s"}], "map": {"a": {}, "b": {"secret": "s"}},
    });
    let [planned, config, expected] = [planned, config, expected].map(|json| fields(schema, &json));
    assert_eq!(*plan_to_input(schema, &planned, &config), expected);
}
