use std::time::{Duration, Instant};

use futures_util::future::join_all;
use provider_sdk_rest::{ApiError, Client};

use super::{builder, client, fails};
use crate::server::{Answer, Mock, empty, html, text};

#[tokio::test]
async fn a_read_is_retried_a_bounded_number_of_times() {
    let mock =
        Mock::script([empty(500), Answer::HangUp, html(502), empty(429), empty(504), empty(204)]);
    assert_eq!(client(&mock).get("a").send().await.unwrap().status(), 204);

    let mock = Mock::script([text(503, "busy")]);
    let outcome = client(&mock).delete("a").send().await;
    fails(outcome, "DELETE /a answered 503 Service Unavailable: busy\n\nIt was tried 6 times.");
    assert_eq!(mock.received().len(), 6);
}

#[tokio::test]
async fn a_lasting_failure_is_not_retried() {
    for status in [400, 401, 403, 404, 409, 422, 501] {
        let mock = Mock::script([empty(status)]);
        fails(client(&mock).get("a").send().await, &status.to_string());
        assert_eq!(mock.received().len(), 1);
    }
}

#[tokio::test]
async fn what_may_have_created_something_is_never_sent_again() {
    let cut_off = Answer::Stall("HTTP/1.1 201 X\r\nTransfer-Encoding: chunked\r\n\r\nnonsense\r\n");
    for answer in [empty(500), html(502), empty(503), empty(504), Answer::HangUp, cut_off] {
        let mock = Mock::script([empty(429), answer, empty(201)]);
        let error = client(&mock).post("a").send().await.unwrap_err();
        assert!(
            error.message().ends_with("may have carried the request out all the same."),
            "{error}"
        );
        assert!(error.downcast_ref::<ApiError>().unwrap().may_have_succeeded());
        assert_eq!(mock.received().len(), 2);
    }
}

#[tokio::test]
async fn a_create_that_never_left_is_retried() {
    // The port stays this test's own, but nothing listens on it.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let client = Client::builder(format!("http://{}", socket.local_addr().unwrap()));
    let client = client.backoff(Duration::ZERO, Duration::ZERO).build().unwrap();
    let message = fails(client.post("a").send().await, "tried 6 times");
    assert!(message.starts_with("POST http://127.0.0.1:") && !message.contains("may have"));
}

#[tokio::test]
async fn an_idempotency_key_allows_retries_and_is_the_same_in_each() {
    let mock = Mock::script([Answer::HangUp, empty(500), empty(201)]);
    let client = builder(&mock).idempotency_key("Idempotency-Key").build().unwrap();
    client.post("a").send().await.unwrap();
    client.post("a").send().await.unwrap();
    client.get("a").send().await.unwrap();
    let received = mock.received();
    let keys: Vec<_> = received.iter().map(|it| it.header("idempotency-key")).collect();
    assert_eq!(keys[..3], [keys[0]; 3]);
    assert!(keys[0].is_some() && keys[3].is_some() && keys[3] != keys[0] && keys[4].is_none());
}

#[tokio::test]
async fn the_author_can_name_other_refusals() {
    let mock = Mock::script([text(409, r#"{"code":"busy"}"#), text(409, r#"{"code":"taken"}"#)]);
    let is_busy = |error: &ApiError| error.body().get("code") == Some(&"busy".into());
    fails(builder(&mock).retry_if(is_busy).build().unwrap().post("a").send().await, "taken");
    assert_eq!(mock.received().len(), 2);
}

#[tokio::test]
async fn retry_after_is_obeyed_in_both_forms() {
    let by_seconds = empty(503).header("Retry-After", 1);
    let by_date = empty(429)
        .header("Date", "Sun, 06 Nov 1994 08:49:37 GMT")
        .header("Retry-After", "Sun, 06 Nov 1994 08:49:38 GMT");
    join_all([by_seconds, by_date].map(async |answer| {
        let mock = Mock::script([answer, empty(204)]);
        client(&mock).get("a").send().await.unwrap();
        let received = mock.received();
        assert!(received[1].at - received[0].at >= Duration::from_secs(1));
    }))
    .await;
}

#[tokio::test]
async fn a_wait_of_a_day_is_an_error_at_once_for_all_calls() {
    let mock = Mock::script([empty(429).header("Retry-After", 86_400)]);
    let client = client(&mock);
    fails(client.get("a").send().await, "would be in 86400 s, which is more time than");
    fails(client.get("b").send().await, "the rate limit allows no request for 86");
    assert_eq!(mock.lines(), ["GET /a"]);
}

#[tokio::test]
async fn a_429_holds_other_calls_back() {
    let mock = Mock::script([empty(429).header("Retry-After", 1), empty(204)]);
    let client = builder(&mock).max_retries(0).build().unwrap();
    fails(client.get("a").send().await, "429");
    client.clone().get("b").send().await.unwrap();
    let received = mock.received();
    assert!(received[1].at - received[0].at >= Duration::from_secs(1));
}

#[tokio::test]
async fn parallel_calls_keep_to_the_rate() {
    let mock = Mock::script([empty(204)]);
    let request = builder(&mock).requests_per_second(20.0).build().unwrap().get("a");
    let start = Instant::now();
    join_all((0..7).map(|_| request.send())).await;
    assert_eq!(mock.received().len(), 7);
    for request in mock.received() {
        assert!(request.at - start >= Duration::from_millis(50) * request.index as u32);
    }
}
