use sdk::Model;
use sdk::value::Value;

use crate::models::{Source, Thing};

#[test]
fn a_model_is_read_and_written() {
    let json = br#"{
        "name": "a", "size": 1, "title": "b", "weights": {"c": 2}, "level": 3, "zone": "d", "id": 4,
        "source": {"inline": {"lines": ["e"]}}, "part": [{"color": "blue"}], "color": "red"
    }"#;
    let ty = Thing::value_type();
    let value = Value::from_json(json, &ty).unwrap();
    let thing = Thing::from_value(&value).unwrap();
    assert!(matches!(&thing.source, Some(Source::Inline { lines }) if lines == &["e"]));
    assert_eq!(thing.to_value().unwrap().to_json(&ty), value.to_json(&ty));
}
