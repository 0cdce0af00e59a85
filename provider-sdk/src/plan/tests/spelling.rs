use serde_json::json;

use super::*;
use crate::model::{Json as Document, Model};

fn document() -> Shape {
    *Document::<Vec<u8>>::SHAPE
}

#[test]
fn only_a_single_scalar_keeps_its_spelling() {
    let plan = Planning::of(schema([
        Field::new("scalar", document()),
        Field::new("one", Shape::list(document())),
        Field::new("two", Shape::list(document())),
    ]));
    let prior = json!({"scalar": "[]", "one": ["[]"], "two": ["[]", "[1]"]});
    let config = json!({"scalar": "[ ]", "one": ["[ ]"], "two": ["[ ]", "[1]"]});
    plan.assert_plans(prior, config, json!({"scalar": "[]", "one": ["[]"], "two": ["[ ]", "[1]"]}));
}

fn rules() -> Planning {
    let rule = object([text("name"), Field::new("policy", document())]);
    Planning::of(schema([Field::new("rules", Shape::set(rule))]))
}

#[test]
fn an_element_of_a_set_keeps_the_spelling_of_its_prior_self() {
    let prior = json!({"rules": [{"name": "a", "policy": "[]"}, {"name": "b", "policy": "[ ]"}]});
    let config =
        json!({"rules": [{"name": "b", "policy": "[  ]"}, {"name": "a", "policy": "[  ]"}]});
    rules().assert_plans(prior.clone(), config, prior);
}

#[test]
fn a_spelling_is_unknown_only_while_another_may_win() {
    let prior = || json!({"rules": [{"name": "a", "policy": "[]"}]});
    let unnamed = |policy| json!({"rules": [{"name": "?", "policy": policy}]});
    rules().assert_plans(prior(), unnamed("[ ]"), unnamed("?"));
    rules().assert_plans(prior(), unnamed("[]"), unnamed("[]"));
    rules().assert_plans(prior(), unnamed("[ 1]"), unnamed("[ 1]"));
}
