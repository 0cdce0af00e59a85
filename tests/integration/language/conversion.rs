//! Models to and from values, whole or one attribute at a time.

use std::collections::BTreeMap;

use provider_sdk::prelude::*;
use provider_sdk::value::{Path, PathPattern, Value};
use provider_sdk::{Model, Partial};

use super::models::nesting::{Blocks, Endpoint, Labels, MoreLabels, Nested, Source};
use super::models::types::{Collections, Policy, Scalars};
use super::models::words::{Disk, Words};

fn value<M: Model>(json: &str) -> Value {
    Value::from_json(json.as_bytes(), &M::value_type()).unwrap()
}

fn path(text: &str) -> Path {
    text.parse().unwrap()
}

#[test]
fn typed_paths_spell_what_terraform_sees() {
    let paths: [(Path, &str); 5] = [
        (Nested::LIST.index(1).then(Endpoint::PORT).into(), "list[1].port"),
        (Nested::MAP.key("a.b").then(Endpoint::HOST).into(), r#"map["a.b"].host"#),
        (Nested::GRID.index(0).index(2).into(), "grid[0][2]"),
        (Nested::LABELS.then(Labels::MORE).then(MoreLabels::REMARK).into(), "note"),
        (Blocks::LONE.then(Endpoint::HOST).into(), "lone[0].host"),
    ];
    for (typed, text) in paths {
        assert_eq!(typed, path(text));
    }
}

#[test]
fn setting_creates_missing_parents() {
    let mut nested = Partial::<Nested>::new(Value::Null);
    nested.set(Nested::SINGLE.then(Endpoint::HOST), &"a".into()).unwrap();
    nested.set(Nested::LIST.index(0).then(Endpoint::HOST), &"b".into()).unwrap();
    nested.set_at(&path(r#"map["x"].host"#), "c".into()).unwrap();
    nested.set_at(&path(r#"map["x"].port"#), "80".into()).unwrap();

    let whole = Nested::from_value(nested.value()).unwrap();
    let endpoint = |host: &str, port| Endpoint { host: host.into(), port };
    assert_eq!(whole.single, Some(endpoint("a", None)));
    assert_eq!(whole.list, Some(vec![endpoint("b", None)]));
    assert_eq!(whole.map, Some(BTreeMap::from([("x".into(), endpoint("c", Some(80)))])));
    assert_eq!(nested.get_at::<u16>(&path(r#"map["x"].port"#)), Ok(Maybe::Known(80)));

    let past_the_end = nested.set(Nested::LIST.index(5), &endpoint("d", None)).unwrap_err();
    assert_eq!(past_the_end.path(), &path("list[5]"));
    assert_eq!(
        nested.set_at(&path("singel.host"), "a".into()).unwrap_err().path(),
        &path("singel")
    );
}

#[test]
fn a_block_of_at_most_one_is_set_and_read_as_its_struct() {
    let endpoint = Endpoint { host: "a".into(), port: None };
    let mut blocks = Partial::<Blocks>::new(Value::Null);
    blocks.set(Blocks::LONE, &Some(endpoint.clone())).unwrap();
    assert_eq!(blocks.get(Blocks::LONE), Ok(Maybe::Known(endpoint)));

    blocks.set(Blocks::LONE, &None).unwrap();
    assert_eq!(blocks.get(Blocks::LONE), Ok(Maybe::Null));
    assert_eq!(blocks.value().get(&path("lone")), Ok(&Value::List(Vec::new())));
}

#[test]
fn a_flattened_struct_is_set_and_read_without_its_siblings() {
    let labels = Labels { label: Some("a".into()), more: MoreLabels { remark: Some("b".into()) } };
    let mut nested = Partial::<Nested>::new(Value::Null);
    nested.set_at(&path("single"), Value::UNKNOWN).unwrap();
    nested.set(Nested::LABELS, &labels).unwrap();
    assert_eq!(nested.get(Nested::SINGLE), Ok(Maybe::Unknown));
    assert_eq!(nested.get(Nested::LABELS), Ok(Maybe::Known(labels)));
}

#[test]
fn below_null_is_null_and_below_unknown_is_unknown() {
    let mut nested = Partial::<Nested>::new(Value::Null);
    nested.set_at(&path("list"), Value::UNKNOWN).unwrap();
    nested.set_at(&path("plain.port"), Value::UNKNOWN).unwrap();
    nested.set_at(&path("plain.host"), "a".into()).unwrap();
    let config = Config::<Nested>::new(nested.value().clone());
    assert_eq!(config.get(Nested::SINGLE.then(Endpoint::HOST)), Ok(Maybe::Null));
    assert_eq!(config.get(Nested::LIST.index(3).then(Endpoint::HOST)), Ok(Maybe::Unknown));
    assert_eq!(config.get(Nested::PLAIN), Ok(Maybe::Unknown));
    assert_eq!(config.get(Nested::PLAIN.then(Endpoint::HOST)), Ok(Maybe::Known("a".into())));
}

#[test]
fn every_error_carries_its_path() {
    let too_big = value::<Collections>(r#"{"btree_map": {"a": 1, "b": 65536}}"#);
    assert_eq!(Collections::from_value(&too_big).unwrap_err().path(), &path(r#"btree_map["b"]"#));
    let error = Config::<Collections>::new(too_big).get(Collections::BTREE_MAP).unwrap_err();
    assert_eq!(error.path(), &path(r#"btree_map["b"]"#));

    let no_host = value::<Blocks>(r#"{"lone": [{"port": 1}]}"#);
    assert_eq!(Blocks::from_value(&no_host).unwrap_err().path(), &path("lone[0].host"));
    let no_text = value::<Source>(r#"{"inline": {}}"#);
    assert_eq!(Source::from_value(&no_text).unwrap_err().path(), &path("inline.text"));

    let mut scalars = Scalars::from_value(&value::<Scalars>("{}")).unwrap();
    scalars.f64 = Some(f64::NAN);
    assert_eq!(scalars.to_value().unwrap_err().path(), &path("f64"));
}

#[test]
fn patterns_match_against_a_models_value() {
    let nested = value::<Nested>(r#"{"list": [{"host": "a"}, {"host": "b"}], "map": {"x": {}}}"#);
    let find = |pattern: PathPattern| pattern.find(&nested).unwrap();
    assert_eq!(find("list[*].host".parse().unwrap()), [path("list[0].host"), path("list[1].host")]);
    let sibling = PathPattern::relative().parent().attribute("port");
    assert_eq!(find(sibling.resolve(&path(r#"map["x"].host"#))), [path(r#"map["x"].port"#)]);
}

#[test]
fn a_serde_type_can_be_a_dynamic_value() {
    let policy = Policy { allow: vec!["read".into()], weight: 2 };
    let value = Dynamic::from_serde(&policy).unwrap().to_value().unwrap();
    assert_eq!(Dynamic::from_value(&value).unwrap().to_serde(), Ok(policy));
}

#[test]
fn an_input_prints_no_secret() {
    let given = value::<Words>(r#"{"disks": [{"name": "d", "passphrase": "Hunter"}]}"#);
    let disk = Config::<Words>::new(given).get_at::<Disk>(&path("disks[0]")).unwrap();
    assert_eq!(format!("{disk:?}"), r#"Known(DiskInput { name: "d", passphrase: (sensitive) })"#);
}
