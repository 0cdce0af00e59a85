use provider_sdk_rest::prelude::*;
use serde_json::json;

use super::api::{Api, Store, server};
use super::{THING, config};
use crate::server::{Answer, Received, empty, json};

const STATE: Status = Status::at("state", &["done"]).failed(&["failed"]).reason("why");

/// A write takes two more looks to finish. A thing of size 13 fails, and one of 99 never finishes.
fn progress(store: &mut Store, request: &Received) -> &'static str {
    store.countdown = if request.method == "GET" { store.countdown.saturating_sub(1) } else { 2 };
    match store.things.values().next().and_then(|thing| thing["sizeGb"].as_u64()) {
        _ if store.countdown > 0 => "busy",
        Some(13) => "failed",
        Some(99) => "busy",
        _ => "done",
    }
}

#[test]
fn a_status_is_awaited_behind_a_checkpoint() {
    thing!({ ready = STATE });
    let api = Api::odd(|store, request| {
        let Answer::Http { status: 200 | 201, body, .. } = store.answer(request) else {
            return empty(404);
        };
        let mut thing: serde_json::Value = body.parse().unwrap();
        thing["state"] = json!(progress(store, request));
        thing["why"] = json!("unlucky");
        json(200, thing)
    });
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(config("size = 13")).apply_error(r#"`state` = "failed": unlucky"#);
    assert!(tf.state().resource(THING).tainted);
    tf.config(config("size = 99\n timeouts { create = \"3s\" }"));
    tf.apply_error(r#"waiting for `state` to be "done"; it is "busy""#);
    assert_eq!(tf.state().get(THING).get("id"), 2);

    for size in [1, 2] {
        tf.config(config(&format!("size = {size}"))).unchecked().apply();
        assert_eq!(api.store().countdown, 0);
    }
}

#[test]
fn an_operation_is_awaited_and_its_own_id_is_never_the_objects() {
    thing!({ operation = Operation::at("operations/{id}").status(STATE).result("target") });
    let api = Api::odd(|store, request| {
        if request.method == "GET" && request.path() != "/operations/77" {
            return store.answer(request);
        }
        store.answer(request);
        let state = progress(store, request);
        // Only a poll tells which thing it is.
        let target = store.things.keys().next().filter(|_| request.method == "GET");
        let status = if request.method == "GET" { 200 } else { 202 };
        json(status, json!({ "id": 77, "state": state, "why": "unlucky", "target": target }))
    });
    let mut tf = api.workspace(server().rest::<Thing>());
    let error = tf.config(config("size = 13")).apply_error("unlucky");
    assert!(!error.detail.contains("may exist"));
    assert_eq!(tf.state().get(THING).get("id"), 1);

    tf.config(config("size = 1")).apply();
    let requests =
        api.during(|| tf.config(config("size = 2")).flag("-refresh=false").unchecked().apply());
    let poll = "GET /operations/77";
    assert_eq!(requests, ["PATCH /groups/g/things/2", poll, poll, "GET /groups/g/things/2"]);
    let requests = api.during(|| tf.flag("-refresh=false").destroy());
    assert_eq!(requests, ["DELETE /groups/g/things/2", poll, poll]);
}

#[test]
fn an_operation_may_end_in_a_redirect_to_the_object() {
    thing!({ operation = Operation::in_header("Location") });
    let api = Api::odd(|store, request| match (&*request.method, request.path()) {
        ("POST", _) => {
            store.create("g", request.json());
            json(202, json!({ "id": 77 })).header("Location", "/queue/77")
        }
        (_, "/queue/77") if request.index < 2 => json(202, json!({ "id": 77 })),
        (_, "/queue/77") => empty(303).header("Location", "/groups/g/things/1"),
        _ => store.answer(request),
    });
    let mut tf = api.workspace(server().rest::<Thing>());
    assert_eq!(tf.config(config("")).apply().get(THING).get("id"), 1);
}

#[test]
fn a_create_may_answer_both_the_object_and_an_operation() {
    thing!({ operation = Operation::at("jobs/{job.id}").status(STATE).answers_object() });
    let api = Api::odd(|store, request| match (&*request.method, request.path()) {
        ("POST", _) => {
            let mut thing = store.create("g", request.json());
            thing["job"] = json!({ "id": 77 });
            json(201, thing)
        }
        (_, "/jobs/77") => empty(403),
        _ => store.answer(request),
    });
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(config("")).apply_error("GET /jobs/77 answered 403");
    assert_eq!(tf.state().get(THING).get("id"), 1);
}

/// For two looks, a new thing is not found and a deleted one still is.
fn lagging(store: &mut Store, request: &Received) -> Answer {
    if request.method != "GET" || store.countdown == 0 {
        store.countdown = if request.method == "GET" { 0 } else { 2 };
        return store.answer(request);
    }
    store.countdown -= 1;
    if store.things.is_empty() { json(200, json!({ "id": 1 })) } else { empty(404) }
}

#[test]
fn a_new_object_is_awaited_until_it_can_be_read_and_a_deleted_one_until_it_is_gone() {
    thing!({ wait_until_readable, wait_until_gone });
    let api = Api::odd(lagging);
    let mut tf = api.workspace(server().rest::<Thing>());
    let get = "GET /groups/g/things/1";
    assert_eq!(api.during(|| tf.config(config("")).unchecked().apply())[1..], [get; 3]);
    assert_eq!(api.during(|| tf.flag("-refresh=false").destroy())[1..], [get; 3]);
}

#[test]
fn a_new_object_that_is_not_found_stays_in_state_and_the_error_names_the_word() {
    thing!({ read_after_write });
    let api = Api::odd(lagging);
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(config("")).apply_error("`wait_until_readable`");
    assert_eq!(tf.state().get(THING).get("id"), 1);
}
