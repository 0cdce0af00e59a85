//! Validation of configurations, without Terraform.

use super::*;
use crate::model::Config;
use crate::schema::tables::{Group, Relation};
use crate::schema::{Field, Schema, Shape};
use crate::value::limits::MAX_DIAGNOSTICS;
use crate::value::{Error, Value};

/// A configuration from JSON with single quotes, in which `'?'` is unknown.
fn config(schema: &Schema, json: &str) -> Value {
    fn make_unknown(value: &mut Value) {
        if value.as_str() == Some("?") {
            *value = Value::UNKNOWN;
        }
        value.children_mut().for_each(make_unknown);
    }
    let mut value = Value::from_plain_json(&json.replace('\'', "\"")).unwrap();
    make_unknown(&mut value);
    value.convert(&schema.value_type()).unwrap()
}

/// The path and the detail of each diagnostic.
fn findings(schema: &Schema, json: &str) -> Vec<String> {
    let found = Validation::run(schema, &config(schema, json), true);
    found.into_iter().map(|each| format!("{}: {}", each.path, each.detail)).collect()
}

fn number(name: &str) -> Field {
    Field::new(name, Shape::NUMBER.or_null())
}

fn rules(fields: impl IntoIterator<Item = Field>) -> Field {
    Field::new("rules", Shape::list(Shape::object(Schema::new(fields))))
}

#[test]
fn one_run_finds_every_mistake_at_its_place() {
    let port = Field::new("port", Shape::NUMBER).validate::<u16, _>(range(1..));
    let schema = Schema::new([Field::new("id", Shape::STRING).computed(), rules([port])]);
    assert_eq!(
        findings(&schema, "{'id':'a','rules':[{'port':1},{'port':0},{},null]}"),
        [
            "id: The provider computes `id`. Remove it from the configuration.",
            "rules[1].port: must be at least 1",
            "rules[2].port: The argument `port` is required, and must not be null.",
            "rules[3]: must not be null",
        ]
    );
    assert!(findings(&schema, "{'rules':[{'port':'?'},'?']}").is_empty());
}

/// An unknown value may turn out set or null, so a rule may fail only if it fails either way.
#[test]
fn a_group_fails_early_exactly_when_no_outcome_would_pass() {
    const NAMES: &[&str] = &["a", "b", "c"];
    type Holds = fn(usize) -> bool;
    let groups: [(Group, Holds); 4] = [
        (Group::ExactlyOne, |set| set == 1),
        (Group::AtLeastOne, |set| set >= 1),
        (Group::AtMostOne, |set| set <= 1),
        (Group::AllOrNone, |set| set == 0 || set == 3),
    ];
    for (group, holds) in groups {
        let mut schema = Schema::new(NAMES.iter().map(|name| number(name)));
        schema.parts.groups = vec![(group, NAMES)].leak();
        for case in 0..27 {
            let values = [case % 3, case / 3 % 3, case / 9].map(|at| ["null", "1", "'?'"][at]);
            let count = |wanted| values.iter().filter(|value| **value == wanted).count();
            let may_pass = (count("1")..=count("1") + count("'?'")).any(holds);
            let [a, b, c] = values;
            let json = format!("{{'a':{a},'b':{b},'c':{c}}}");
            assert_eq!(findings(&schema, &json).is_empty(), may_pass, "{group:?} {json}");
        }
    }
}

#[test]
fn relations_hold_among_what_is_set_and_known() {
    for (relation, json, passes) in [
        (Relation::ConflictsWith, "{'x':1,'b':1}", false),
        (Relation::ConflictsWith, "{'x':1,'b':'?'}", true),
        (Relation::Requires, "{'x':1,'a':1}", false),
        (Relation::Requires, "{'a':1}", true),
        (Relation::EqualsSumOf, "{'x':0.3,'a':0.1,'b':0.2}", true),
        (Relation::EqualsSumOf, "{'x':9007199254740992,'a':9007199254740992,'b':1}", false),
        (Relation::EqualsProductOf, "{'x':0.03,'a':0.1,'b':0.3}", true),
        (Relation::AtLeastSumOf, "{'x':1,'a':2}", false),
        (Relation::AtLeastSumOf, "{'x':1,'a':2,'b':'?'}", true),
        (Relation::AtMostSumOf, "{'x':4,'a':2,'b':1}", false),
    ] {
        let relations = vec![(relation, &["a", "b"][..])].leak();
        let related = number("x").with_extras(|extras| extras.relations = relations);
        let schema = Schema::new([related, number("a"), number("b")]);
        assert_eq!(findings(&schema, json).is_empty(), passes, "{relation:?} {json}");
    }
}

#[test]
fn keys_are_compared_once_defaults_are_filled_in() {
    let schema = Schema::new([rules([Field::new("port", Shape::NUMBER).default(80).key()])]);
    assert_eq!(
        findings(&schema, "{'rules':[{'port':80},{'port':81},{}]}"),
        ["rules[2]: Another element has the same `port`. Make them differ."]
    );
    assert!(findings(&schema, "{'rules':[{'port':'?'},{'port':'?'}]}").is_empty());
}

#[test]
fn blocks_are_counted_only_when_known() {
    let schema = Schema::new([rules([number("port")]).block().min_items(2).max_items(3)]);
    assert_eq!(
        findings(&schema, "{'rules':[{}]}"),
        ["rules: Write at least 2 `rules` blocks, not 1."]
    );
    assert_eq!(findings(&schema, "{'rules':[{},{},{},{}]}").len(), 1);
    assert!(findings(&schema, "{'rules':[{'port':'?'}]}").is_empty());
}

#[test]
fn a_validator_cannot_quote_a_secret() {
    let quoting = |text: &str| Err::<(), _>(Error::new(format!("{text} is too weak")));
    let token = Field::new("token", Shape::STRING).sensitive().validate::<String, _>(quoting);
    let found = findings(&Schema::new([token]), "{'token':'hunter2'}");
    assert!(found[0].ends_with("is too weak") && !found[0].contains("hunter2"), "{found:?}");
}

#[test]
fn the_search_ends_once_there_are_more_errors_than_are_shown() {
    let schema = Schema::new([Field::new("ports", Shape::list(Shape::NUMBER))]);
    let json = format!("{{'ports':[{}]}}", vec!["null"; 20 * MAX_DIAGNOSTICS].join(","));
    let count = findings(&schema, &json).len();
    assert!((MAX_DIAGNOSTICS..=MAX_DIAGNOSTICS + 1).contains(&count), "{count}");
}

#[test]
fn patterns_reach_into_collections() {
    let schema = Schema::new([number("port"), rules([number("port")])])
        .validate(at_most_one_of(["port", "rules[*].port"]));
    assert!(findings(&schema, "{'rules':[{'port':1},{},{'port':'?'}]}").is_empty());
    assert!(
        findings(&schema, "{'port':1,'rules':[{},{'port':2}]}")[0].starts_with("rules[1].port: ")
    );
    let typo = at_most_one_of(["rules[*"]);
    assert_eq!(Validator::<Config<crate::Untyped>>::faults(&typo).len(), 1);
}

#[test]
fn lengths_count_characters_or_bytes() {
    let text = "né".to_owned();
    assert!(!length(..=2).validate(&text).has_errors());
    assert!(byte_length(..=2).validate(&text).has_errors());
}

#[test]
fn a_choice_that_a_custom_type_refuses_is_the_authors_fault() {
    let choices = one_of(["::1", "localhost"]);
    let faults = Validator::<std::net::IpAddr, _>::faults(&choices);
    assert!(matches!(&faults[..], [fault] if fault.contains("localhost")), "{faults:?}");
}
