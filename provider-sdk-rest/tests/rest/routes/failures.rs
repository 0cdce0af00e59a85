use provider_sdk_rest::prelude::*;
use provider_sdk_testing::Action;
use serde_json::json;

use super::api::{Api, server};
use super::{THING, config};
use crate::server::{Answer, empty, html, json, text};

thing!({});

#[test]
fn only_the_apis_own_word_removes_an_object_from_state() {
    let api = Api::plain();
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(config("")).unchecked().apply();
    for (answer, expected) in [
        (
            json(401, json!({ "message": "expired" })),
            "GET /groups/g/things/1 answered 401 Unauthorized: expired",
        ),
        (empty(500), "500"),
        (html(404), "an HTML page"),
        (html(200), "an HTML page"),
        (empty(200), "the answer is empty"),
        (text(200, "OK"), "200 OK"),
    ] {
        api.store().outage = Some(answer);
        assert!(tf.try_refresh().unwrap_err().to_string().contains(expected), "{expected}");
    }
    for answer in [empty(403), html(404), html(200), empty(302).header("Location", "/login")] {
        api.store().outage = Some(answer);
        assert!(
            tf.flag("-refresh=false").try_destroy().unwrap_err().to_string().contains("DELETE")
        );
    }
    assert_eq!(tf.state().get(THING).get("id"), 1);

    api.store().outage = Some(empty(410));
    tf.plan();
    assert_eq!(tf.action(THING), Action::Create);
    tf.flag("-refresh=false").destroy();
}

#[test]
fn the_author_lists_the_statuses_that_mean_gone() {
    thing!({ gone = &[403] });
    let api = Api::plain();
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(config("")).unchecked().apply();
    api.store().outage = Some(empty(404));
    tf.plan_error("404");
    api.store().outage = Some(empty(403));
    tf.plan();
    assert_eq!(tf.action(THING), Action::Create);
}

#[test]
fn a_create_of_unknown_outcome_is_sent_once_and_says_how_to_import() {
    let api = Api::plain();
    let mut tf = api.workspace(server().rest::<Thing>());
    for (answer, arguments, cause) in [
        (Answer::HangUp, "", "failed"),
        (html(504), "", "504"),
        (empty(201), "", "does not give the new object's `id`"),
        (Answer::Stall(""), "timeouts { create = \"3s\" }", "timed out before an answer came"),
    ] {
        api.store().outage = Some(answer);
        tf.config(config(arguments));
        let requests = api.during(|| {
            let detail = tf.apply_error(cause).detail;
            assert!(detail.contains("may exist") && detail.contains(r#"ID "g/{id}""#), "{detail}");
        });
        assert_eq!(requests, ["POST /groups/g/things"]);
    }
    api.store().outage = Some(empty(422));
    assert!(!tf.apply_error("422").detail.contains("may exist"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_create_says_that_the_object_may_exist() {
    let api = Api::odd(|_, _| Answer::Stall(""));
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(config(""));
    let outcome = tf.apply_while(|apply| apply.wait_until(|| !api.writes().is_empty()).interrupt());
    assert!(outcome.unwrap_err().to_string().contains("may exist"));
}

#[test]
fn an_object_whose_answer_does_not_fit_reaches_state() {
    let api = Api::odd(|store, request| match store.answer(request) {
        // The create, and the read that is tried in its place.
        _ if request.index < 2 => json(200, json!({ "id": 1, "revision": "first" })),
        answer => answer,
    });
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(config("")).apply_error("revision");
    assert_eq!(tf.state().get(THING).get("id"), 1);
    tf.destroy();
    assert!(api.store().things.is_empty());
}

#[test]
fn retries_end_at_the_calls_deadline_with_the_apis_message() {
    let api = Api::odd(|_, _| text(429, "slow down").header("Retry-After", 600));
    let mut tf = api.workspace(server().rest::<Thing>());
    let detail = tf.config(config("timeouts { create = \"5m\" }")).apply_error("slow down").detail;
    assert!(detail.contains("more time than the operation has") && !detail.contains("may exist"));
}

#[test]
fn a_bad_setting_is_shown_in_the_provider_block() {
    let api = Api::plain();
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(config(""));
    for setting in
        [r#"ca_certificate = "ca.pem""#, "requests_per_second = 0", r#"request_timeout = "0s""#]
    {
        let endpoint = api.mock.url();
        tf.file(
            "provider.tf",
            format!("provider demo {{\n endpoint = {endpoint:?}\n token = \"t\"\n {setting}\n}}"),
        );
        assert_eq!(tf.plan_error("must be").source_line(), setting);
    }
}
