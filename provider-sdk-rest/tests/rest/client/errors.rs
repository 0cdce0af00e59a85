use provider_sdk::prelude::*;
use provider_sdk_rest::{ApiError, Problem};
use serde_json::json;

use super::{builder, client, fails};
use crate::server::{Mock, empty, html, json, text};

#[derive(Object)]
#[tf(api(rename_all = "camelCase"))]
struct Disk {
    size_gb: u32,
}

#[tokio::test]
async fn an_error_has_method_path_status_message_and_attribute() {
    let body =
        json!({ "message": "Failed", "errors": [{ "field": "sizeGb", "message": "too big" }] });
    let mock = Mock::script([json(422, body).header("X-Request-Id", "r1")]);
    let error = client(&mock).post("disks?a=b").about::<Disk>().send().await.unwrap_err();
    assert_eq!(
        error.message(),
        "POST /disks answered 422 Unprocessable Entity: Failed; sizeGb: too big"
    );
    assert_eq!(error.path().to_string(), "size_gb");
    let source = error.downcast_ref::<ApiError>().unwrap();
    assert_eq!((source.status(), source.header("x-request-id")), (Some(422), Some("r1")));
    assert!(!source.may_have_succeeded());
}

#[tokio::test]
async fn any_body_gives_a_readable_error() {
    for (answer, expected) in [
        (empty(400), "400 Bad Request"),
        (text(400, "no\n"), "Request: no"),
        (
            json(400, json!({ "why": 7, "token": "abc" })),
            r#": {"token":"(sensitive value)","why":7}"#,
        ),
        (text(400, "x".repeat(5000)), "its message of 5000 bytes is too long to show"),
        (
            html(400),
            r#"titled "Gateway" came in place of the API's answer. Check the endpoint and any proxy"#,
        ),
    ] {
        let message = fails(client(&Mock::script([answer])).get("a").send().await, expected);
        assert!(message.ends_with(expected), "{message}");
    }
    let mock = Mock::script([text(200, "{")]);
    fails(client(&mock).get("a").send().await.unwrap().into_document(), "GET /a answered 200 OK: ");
}

#[tokio::test]
async fn the_author_can_read_another_format() {
    let mock = Mock::script([json(400, json!({ "oops": "sizeGb" }))]);
    let client = builder(&mock)
        .problems(|body| vec![Problem::new("no").at(body.get("oops").unwrap().as_str().unwrap())]);
    let outcome = client.build().unwrap().get("a").about::<Disk>().send().await;
    fails(outcome, "size_gb: GET /a answered 400 Bad Request: sizeGb: no");
}

#[tokio::test]
async fn only_the_listed_statuses_from_the_api_itself_mean_gone() {
    let labelled_html = |body| text(404, body).header("Content-Type", "text/html");
    for answer in [empty(404), text(410, "gone"), labelled_html(""), labelled_html("{}")] {
        let mock = Mock::script([answer]);
        assert!(client(&mock).get("a").send_unless_gone().await.unwrap().is_none());
    }
    let unlabelled_page = text(404, "\n<!DOCTYPE html><p>No such site");
    for answer in [empty(401), empty(403), empty(500), html(404), html(200), unlabelled_page] {
        let mock = Mock::script([answer]);
        fails(client(&mock).delete("a").send_unless_gone().await, "DELETE /a answered");
    }

    let mock = Mock::script([empty(403), empty(404), html(403)]);
    let request = builder(&mock).html_means_gone().build().unwrap().get("a").gone(&[403]);
    assert!(request.send_unless_gone().await.unwrap().is_none());
    fails(request.send_unless_gone().await, "404");
    assert!(request.send_unless_gone().await.unwrap().is_none());
}
