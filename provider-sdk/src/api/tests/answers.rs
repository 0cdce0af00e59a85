use std::net::IpAddr;

use super::*;
use crate::api::read::{Missing, read};
use crate::api::reveal;
use crate::value::NULL;

#[derive(Object, Clone, Debug, Default, PartialEq)]
#[tf(crate = crate, api(envelope = "server"))]
struct Server {
    #[tf(api(skip, read = "owner.login"))]
    owner: String,
    id: u64,
    label: Option<String>,
    address: Option<IpAddr>,
    disks: Vec<Disk>,
    #[tf(sensitive)]
    pin: Option<u32>,
    #[tf(unreturned)]
    script: Option<String>,
}

#[derive(Object, Clone, Debug, Default, PartialEq)]
#[tf(crate = crate)]
struct Disk {
    #[tf(key)]
    name: String,
    #[tf(api(skip))]
    comment: Option<String>,
}

fn stored() -> Server {
    let disk = |name: &str| Disk { name: name.into(), comment: Some(format!("about {name}")) };
    Server {
        owner: "ada".into(),
        id: 1,
        label: Some("old".into()),
        address: None,
        disks: vec![disk("a"), disk("b")],
        pin: Some(1234),
        script: Some("echo".into()),
    }
}

#[test]
fn a_missing_key_clears_only_what_the_api_would_have_shown() {
    let answer = json!({"server": {"id": "2", "script": "***", "disks": null, "more": {}}});
    let expected = Server { id: 2, label: None, disks: Vec::new(), ..stored() };
    assert_eq!(decode(&answer, &partial(&stored())).unwrap(), expected);

    let revealed = reveal(&json!({"id": 2}), &partial(&stored()));
    assert_eq!(Server::from_value(revealed.value()).unwrap(), Server { id: 2, ..stored() });
    assert_eq!(decode(&Document::Null, &partial(&stored())).unwrap(), stored());
}

#[test]
fn an_element_takes_what_it_lacks_from_the_one_with_its_key() {
    let answer = json!({"disks": [{"name": "c"}, {"name": "a"}]});
    let disks = decode(&answer, &partial(&stored())).unwrap().disks;
    assert_eq!(disks, [Disk { name: "c".into(), comment: None }, stored().disks[0].clone()]);
}

#[test]
fn an_empty_string_is_null_where_the_type_refuses_it() {
    let server = decode(&json!({"label": "", "address": ""}), &partial(&stored())).unwrap();
    assert_eq!((server.label.as_deref(), server.address), (Some(""), None));
}

#[test]
fn an_error_names_the_attribute_and_the_place() {
    let complete = json!({"server": {"owner": {"login": "ada"}, "id": 1}});
    for (change, attribute, fault) in [
        (
            json!({"owner": {"login": null}}),
            "owner",
            "`server.owner.login` is missing, but cannot be null",
        ),
        (
            json!({"id": -1}),
            "id",
            "`server.id` is -1: must be a whole number from 0 to 18446744073709551615",
        ),
        (json!({"id": [1]}), "id", "`server.id` is an array: must be a number"),
        (json!({"disks": {}}), "disks", "`server.disks` is an object: must be an array"),
        (
            json!({"disks": [{"name": null}]}),
            "disks[0].name",
            "`server.disks[0].name` is null: must be a string",
        ),
        (json!({"pin": "hunter2"}), "pin", "`server.pin` is a string: must be a number"),
    ] {
        let mut answer = complete.clone();
        answer.get_mut("server").unwrap().merge(change);
        let error = fresh::<Server>(&answer).unwrap_err();
        assert_eq!(error.path().to_string(), attribute);
        assert_eq!(
            error.message(),
            format!("The API's answer does not fit `{attribute}`: {fault}.")
        );
    }
}

#[test]
fn an_answer_about_something_else_clears_nothing() {
    for answer in [json!({"data": {"id": 1}}), json!({}), json!([]), json!("ok")] {
        assert!(decode(&answer, &partial(&stored())).is_err(), "{answer}");
    }
}

#[test]
fn secrets_are_found_even_where_they_do_not_fit() {
    let reading =
        read(Server::SHAPE, &json!({"id": [], "pin": "hunter2"}), &NULL, Missing::AsKnown);
    assert!(reading.secrets.contains(&"hunter2".into()));
}

#[test]
fn an_untagged_value_is_the_variant_that_fits_best() {
    for (json, expected) in [
        (json!(5), Limit::Count(5)),
        (json!("5"), Limit::Text("5".into())),
        (json!(-5), Limit::Text("-5".into())),
        (json!("unlimited"), Limit::Unlimited),
        (json!({"most": 2}), Limit::Most { most: 2 }),
        (json!({"least": 1, "most": 2}), Limit::Range { least: 1, most: 2 }),
    ] {
        assert_eq!(fresh::<Limit>(&json).unwrap(), expected);
    }
}

#[derive(Object, Debug, PartialEq)]
#[tf(crate = crate, api(tag = "meta.kind", content = "spec"))]
enum Shape {
    Square(u8),
    Point,
}

#[test]
fn a_tag_may_lie_beside_its_content() {
    for (shape, json) in [
        (Shape::Square(2), json!({"meta": {"kind": "square"}, "spec": 2})),
        (Shape::Point, json!({"meta": {"kind": "point"}})),
    ] {
        assert_eq!(body(&shape), json);
        assert_eq!(fresh::<Shape>(&json).unwrap(), shape);
    }
}

#[test]
fn an_unknown_variant_is_an_error_that_lists_the_known_ones() {
    let fault = |mut answer: Document| {
        answer.set("displayName", "shop");
        fresh::<Service>(&answer).unwrap_err().message().to_owned()
    };
    assert!(fault(json!({"tiers": ["WARM"]})).contains("`tiers[0]` is \"WARM\": must be `HOT`, "));
    assert!(fault(json!({"type": "TAPE"})).contains("`type` set to `DISK`, `BUCKET` or `MEMORY`"));
    assert!(fault(json!({"type": "DISK"})).contains("`storage.disk.size_gb`: `sizeGb` is missing"));
    assert!(fault(json!({"source": {"git": 1}})).contains("the key `url`, `files` or `empty`"));
    assert!(fault(json!({"limit": []})).contains("the form of `count`, "));
}
