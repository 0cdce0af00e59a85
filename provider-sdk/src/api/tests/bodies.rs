use std::net::IpAddr;

use super::*;
use crate::WriteOnly;
use crate::api::attribute_at;

fn full() -> Service {
    Service {
        display_name: "shop".into(),
        note: Some("a note".into()),
        url: Some("https://a".into()),
        quota: Some("18446744073709551617".parse().unwrap()),
        labels: [("a.b".into(), "1".into()), ("c".into(), "2".into())].into(),
        tiers: [Tier::ColdStorage, Tier::Archive].into_iter().collect(),
        rule: vec![Rule { port: 80, host: Some("a".into()) }],
        fallback: Some(Rule { port: 1, host: None }),
        storage: Some(Storage::Disk { size_gb: 5 }),
        limit: Some(Limit::Unlimited),
        source: Some(Source::Url("u".into())),
        policy: Some(Json(json!({"allow": true, "deny": 1}))),
        retry: Retry { max_tries: Some(3) },
    }
}

#[test]
fn a_body_has_each_field_at_its_place() {
    let expected = json!({
        "displayName": "shop", "note": "a note", "quota": "18446744073709551617",
        "config": {"url": "https://a", "retry": {"max-tries": 3}},
        "labels": {"a.b": "1", "c": "2"}, "tiers": ["COLD_STORAGE", "v1.archive"],
        "rule": [{"port": 80, "match": {"host": "a"}}], "fallback": {"port": 1},
        "type": "DISK", "sizeGb": 5, "limit": "unlimited", "source": {"url": "u"},
        "policy": {"allow": true, "deny": 1},
    });
    assert_eq!(body(&full()), expected);
}

#[test]
fn what_is_omitted_is_absent_and_what_is_cleared_is_null_or_empty() {
    let bare = Service { display_name: "shop".into(), ..Service::default() };
    assert_eq!(body(&bare), json!({"displayName": "shop", "labels": {}, "tiers": []}));
    let mut cleared = bare.to_tree();
    *cleared.attr_mut("tiers").unwrap() = Value::Null;
    *cleared.attr_mut("labels").unwrap() = Value::Null;
    assert_eq!(encode(&Partial::<Service>::new(cleared.clone())), json!({"displayName": "shop"}));

    let mut expected = json!({
        "note": null, "quota": null, "config": {"url": null, "retry": {"max-tries": null}},
        "labels": {"a.b": null, "c": null}, "tiers": [], "rule": [], "fallback": null,
        "type": null, "sizeGb": null, "limit": null, "source": null, "policy": null,
    });
    assert_eq!(Writer::PATCH.request(Service::SHAPE, &cleared, &full().to_tree()), expected);
    expected.set("displayName", "shop");
    expected.set("labels", json!({}));
    assert_eq!(Writer::WHOLE.request(Service::SHAPE, &cleared, &full().to_tree()), expected);
}

#[test]
fn a_patch_descends_into_objects_and_replaces_arrays() {
    let mut new = full();
    new.tiers = [Tier::Archive, Tier::ColdStorage].into_iter().collect();
    assert_eq!(patch(&full(), &new), json!({}));
    assert!(changed(&full(), &new).is_empty());

    new.labels = [("c".into(), "2".into()), ("d".into(), "3".into())].into();
    new.rule[0].port = 81;
    new.fallback = Some(Rule { port: 1, host: Some("b".into()) });
    new.storage = Some(Storage::Memory);
    new.policy = Some(Json(json!({"allow": true})));
    new.retry.max_tries = Some(4);
    let expected = json!({
        "labels": {"a.b": null, "d": "3"}, "rule": [{"port": 81, "match": {"host": "a"}}],
        "fallback": {"match": {"host": "b"}}, "type": "MEMORY", "sizeGb": null,
        "policy": {"allow": true, "deny": null}, "config": {"retry": {"max-tries": 4}},
    });
    assert_eq!(patch(&full(), &new), expected);
    assert_eq!(
        changed(&full(), &new).join(" "),
        "labels rule fallback.match.host sizeGb type policy config.retry.max-tries"
    );
}

#[derive(Object)]
#[tf(crate = crate, api(body_envelope = "data.user"))]
struct User {
    #[tf(api(skip))]
    team: String,
    #[tf(computed)]
    id: u64,
    #[tf(optional, computed)]
    shell: String,
    #[tf(replace, api(write = "username", read = "login"))]
    name: String,
    #[tf(create_only)]
    welcome: bool,
    #[tf(optional)]
    age: u8,
    address: IpAddr,
    password: WriteOnly<Option<String>>,
}

fn user(json: &Document) -> Value {
    json.to_value().convert(&User::value_type()).unwrap()
}

#[test]
fn each_word_decides_whether_a_field_travels() {
    let old = user(&json!({
        "team": "a", "id": 1, "shell": "sh", "name": "ada", "welcome": true, "age": 36,
        "address": "0::1",
    }));
    let sent = |writer: Writer, new: &Value, old: &Value| {
        writer.request(User::SHAPE, new, old).remove("data.user").unwrap()
    };
    assert_eq!(
        sent(Writer::WHOLE, &old, &Value::Null),
        json!({"shell": "sh", "username": "ada", "welcome": true, "age": 36, "address": "::1"})
    );
    // `id` and `shell` are unknown, and the address is only spelt anew.
    let new = user(
        &json!({"team": "b", "name": "ada", "welcome": false, "address": "::1", "password": "pw"}),
    );
    assert_eq!(sent(Writer::PATCH, &new, &old), json!({"age": 0, "password": "pw"}));
    assert_eq!(
        sent(Writer::WHOLE, &new, &old),
        json!({"username": "ada", "age": 0, "address": "::1", "password": "pw"})
    );
}

#[test]
fn a_place_in_an_error_leads_to_its_attribute() {
    let at = |place| attribute_at::<Service>(place).map(|path| path.to_string());
    for (place, attribute) in [
        ("DisplayName", "display_name"),
        ("config.url", "url"),
        ("/config/retry/max-tries", "max_tries"),
        ("rule[1].match.host", "rule[1].host"),
        ("$.rule.1.other", "rule[1]"),
        ("fallback.port", "fallback[0].port"),
        ("labels.team", "labels[\"team\"]"),
        ("tiers.3", "tiers"),
    ] {
        assert_eq!(at(place).as_deref(), Some(attribute), "{place}");
    }
    assert_eq!([at(""), at("config"), at("nothing")], [None, None, None]);
    for place in ["data.user.username", "login"] {
        assert_eq!(attribute_at::<User>(place), Some("name".into()), "{place}");
    }
}

#[derive(Object)]
#[tf(crate = crate)]
struct Account {
    #[tf(optional, api(always))]
    source: u8,
    #[tf(api(whole))]
    limits: BTreeMap<String, u8>,
    #[tf(flatten, api(whole))]
    rule: Rule,
    #[tf(api(changes_with = "version"))]
    password: WriteOnly<String>,
    #[tf(api(skip))]
    version: u8,
    event: Event,
}

#[derive(Object, Debug, PartialEq)]
#[tf(crate = crate)]
enum Event {
    #[tf(api(write = "issues_only"))]
    Issues,
}

#[test]
fn words_put_more_or_less_than_the_change_into_a_patch() {
    let old = json!({"limits": {"a": 1, "b": 2}, "port": 1, "host": "h", "version": 1, "event": "issues"});
    let value = |json: &Document| json.to_value().convert(&Account::value_type()).unwrap();
    for (change, expected, places) in [
        (json!({}), json!({"source": 0}), ""),
        (json!({"source": 1}), json!({"source": 1}), "source"),
        (json!({"limits": {"b": null}}), json!({"source": 0, "limits": {"a": 1}}), "limits"),
        (json!({"port": 2}), json!({"source": 0, "port": 2, "match": {"host": "h"}}), "match port"),
        (json!({"version": 2}), json!({"source": 0, "password": "pw"}), "password"),
    ] {
        let mut new = old.clone();
        new.merge(change);
        new.set("password", "pw");
        assert_eq!(Writer::PATCH.request(Account::SHAPE, &value(&new), &value(&old)), expected);
        assert_eq!(changed_places(Account::SCHEMA, &value(&new), &value(&old)).join(" "), places);
    }
}

#[test]
fn a_variant_may_have_one_name_in_requests_and_another_in_answers() {
    assert_eq!(body(&Event::Issues), json!("issues_only"));
    assert_eq!(fresh::<Event>(&json!("issues")).unwrap(), Event::Issues);
}
