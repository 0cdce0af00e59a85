use super::{Document, json};

#[test]
fn numbers_keep_every_digit() {
    let text = r#"[-9223372036854775809,0.12345678901234567890123,340282366920938463463374607431768211457]"#;
    assert_eq!(Document::parse(text).unwrap().to_string(), text);
    let through_serde: Document = serde_json::from_str(text).unwrap();
    assert_eq!(serde_json::to_string(&through_serde).unwrap(), text);
}

#[test]
fn places_name_keys_indexes_and_dots() {
    let mut document = json!({"a": [{"b.c": 1}, 2], "0": true});
    assert_eq!(document.get(r"a.0.b\.c"), Some(&1.into()));
    assert_eq!(document.get("0"), Some(&true.into()));
    assert_eq!(document.get(""), Some(&document));
    for missing in ["a.2", "a.x", "a.0.b.c", "0.0"] {
        assert_eq!(document.get(missing), None, "{missing}");
    }
    document.set("a.1", "two");
    document.set("0.new.deep", 3);
    assert_eq!(document.remove("a.0"), Some(json!({"b.c": 1})));
    assert_eq!(document.remove("a.1"), None);
    assert_eq!(document, json!({"a": ["two"], "0": {"new": {"deep": 3}}}));
}

#[test]
fn a_merge_removes_nulls_and_replaces_arrays() {
    let mut document = json!({"a": {"b": 1, "c": 2}, "d": [1, 2], "e": "text"});
    document.merge(json!({"a": {"b": null}, "d": [null], "e": {"f": {"g": null}}, "h": null}));
    assert_eq!(document, json!({"a": {"c": 2}, "d": [null], "e": {"f": {}}}));
}

#[test]
fn what_is_no_json_is_refused_without_being_quoted() {
    let deep = "[".repeat(100_000);
    for text in [&b""[..], b"<html>hunter2", b"\"hunter2\xff\"", b"[1e99999999]", deep.as_bytes()] {
        assert!(!Document::parse(text).unwrap_err().message().contains("hunter2"));
    }
    assert_eq!(Document::parse("\u{feff}{}\r\n").unwrap(), json!({}));
}

#[test]
fn a_serde_error_names_the_place_but_no_attribute() {
    let error = json!({"a": [1, "hunter2"]}).to_serde::<super::BTreeMap<String, Vec<u8>>>();
    let error = error.unwrap_err();
    assert_eq!(error.message(), "a[1]: expected u8");
    assert!(error.path().is_root());
}
