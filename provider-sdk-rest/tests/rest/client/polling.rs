use std::time::Duration;

use provider_sdk_rest::{Operation, Status};
use serde_json::json;

use super::{client, fails};
use crate::server::{Answer, Mock, empty, json};

const STATE: Status = Status::at("state", &["done"]).failed(&["failed"]).reason("why");

fn state(state: &str) -> Answer {
    json(200, json!({ "state": state, "why": "no room" }))
}

#[tokio::test]
async fn a_status_is_polled_until_it_is_done_or_failed() {
    let mock = Mock::script([json(200, json!({})), empty(503), state("busy"), state("DONE")]);
    client(&mock).get("a").wait_until(STATE).await.unwrap();
    assert_eq!(mock.received().len(), 4);

    let mock = Mock::script([state("busy"), state("failed")]);
    fails(client(&mock).get("a").wait_until(STATE).await, r#"`state` = "failed": no room"#);
    let mock = Mock::script([state("busy"), empty(404)]);
    fails(client(&mock).get("a").wait_until(STATE).await, "went while");
    let mock =
        Mock::script([json(200, json!({ "done": true, "error": { "message": "no room" } }))]);
    let done = Status::at("done", &["true"]).error("error.message");
    fails(client(&mock).get("a").wait_until(done).await, "no room");
}

#[tokio::test]
async fn an_operation_is_followed_wherever_it_is_named() {
    for (operation, start) in [
        (Operation::in_header("Location"), empty(202).header("Location", "ops/7")),
        (Operation::in_header("X-Operation"), empty(201).header("X-Operation", "/ops/7")),
        (Operation::url_at("name"), json(200, json!({ "name": "ops/7" }))),
        (Operation::at("ops/{op.id}"), json(201, json!({ "op": { "id": 7 } }))),
    ] {
        let mock = Mock::script([start, state("busy"), state("done")]);
        client(&mock).post("a").send_and_wait(operation.status(STATE)).await.unwrap();
        assert_eq!(mock.lines(), ["POST /a", "GET /ops/7", "GET /ops/7"]);
    }
}

#[tokio::test]
async fn an_operation_without_a_status_runs_while_it_answers_202() {
    let running = empty(202).header("Location", "/op").header("Retry-After", 1);
    let mock = Mock::script([running.clone(), running, empty(200)]);
    client(&mock).delete("a").send_and_wait(Operation::in_header("Location")).await.unwrap();
    let received = mock.received();
    assert!(received[2].at - received[1].at >= Duration::from_secs(1));
}

#[tokio::test]
async fn a_write_that_is_finished_is_not_polled_but_a_bare_202_is_an_error() {
    for operation in [Operation::in_header("Location"), Operation::at("ops/{id}").only_after_202()]
    {
        let mock =
            Mock::script([json(201, json!({ "id": 1 })).header("Location", "/a/1"), empty(202)]);
        let request = client(&mock).post("a");
        assert_eq!(request.send_and_wait(operation.status(STATE)).await.unwrap().status(), 201);
        fails(request.send_and_wait(operation.status(STATE)).await, "names no operation");
        assert_eq!(mock.lines(), ["POST /a"; 2]);
    }
}

#[tokio::test]
async fn an_object_is_awaited_until_it_is_found_or_gone() {
    let mock = Mock::script([empty(404), empty(200), empty(200), empty(410), empty(403)]);
    let request = client(&mock).get("a");
    request.wait_until_found().await.unwrap();
    request.wait_until_gone().await.unwrap();
    assert_eq!(mock.received().len(), 4);
    fails(request.wait_until_gone().await, "403");
}
