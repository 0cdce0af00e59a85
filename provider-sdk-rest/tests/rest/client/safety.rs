use provider_sdk_rest::{Auth, Operation, Paging};
use serde_json::json;

use super::{builder, client, fails};
use crate::server::{Answer, Mock, empty, json, text};

#[tokio::test]
async fn values_stay_text() {
    let mock = Mock::script([empty(204)]);
    let client = client(&mock);
    let request = client.delete("a/{x}/b?q={x}").path("x", "../é?#%2F").query("r&", "1&s=2");
    request.send().await.unwrap();
    let escaped = "..%2F%C3%A9%3F%23%252F";
    assert_eq!(mock.lines(), [format!("DELETE /a/{escaped}/b?q={escaped}&r%26=1%26s%3D2")]);

    for value in ["", ".", ".."] {
        fails(client.delete("a/{x}").path("x", value).send().await, "`x` cannot be");
    }
    fails(client.get("a").header("X", "1\r\nY: 2").send().await, "line break");
    assert_eq!(mock.received().len(), 1);
}

#[tokio::test]
async fn nothing_goes_to_another_origin() {
    let other = Mock::script([empty(404)]);
    let elsewhere = format!("{}/b", other.url());
    let redirects =
        [301, 302, 303, 307, 308].map(|status| empty(status).header("Location", &elsewhere));
    let without_scheme = empty(302).header("Location", elsewhere.replace("http:", ""));
    let link = json(200, json!([1])).header("Link", format!("<{elsewhere}>; rel=next"));
    for answer in redirects.into_iter().chain([without_scheme, link]) {
        let mock = Mock::script([answer]);
        let client = builder(&mock).auth(Auth::header("X-Key", "s3cret")).build().unwrap();
        fails(client.get("a").items().all().await, "credentials may not go");
    }

    let body = json!({ "items": [1], "next": elsewhere });
    let mock = Mock::script([json(202, body).header("Location", &elsewhere)]);
    let request = client(&mock).get("a").paging(Paging::next_url("next"));
    for operation in [Operation::in_header("Location"), Operation::url_at("next")] {
        fails(request.send_and_wait(operation).await, "credentials may not go");
    }
    fails(request.items().all().await, "credentials may not go");
    assert_eq!(other.lines(), [""; 0]);
}

#[tokio::test]
async fn a_next_link_to_the_same_path_elsewhere_is_followed_at_home() {
    let other = Mock::script([empty(404)]);
    let link = format!("<{}/a?page=2>; rel=next", other.url());
    let mock = Mock::script([json(200, json!([1])).header("Link", link), json(200, json!([2]))]);
    assert_eq!(client(&mock).get("a").items().all().await.unwrap().len(), 2);
    assert_eq!(mock.lines(), ["GET /a", "GET /a?page=2"]);
    assert_eq!(other.lines(), [""; 0]);
}

#[tokio::test]
async fn a_redirect_at_home_is_followed_unless_it_would_drop_a_write() {
    let moved = |status| Mock::script([empty(status).header("Location", "/b"), empty(200)]);
    let mock = moved(301);
    builder(&mock).auth(Auth::bearer("abc")).build().unwrap().get("a").send().await.unwrap();
    assert_eq!(mock.received()[1].header("authorization"), Some("Bearer abc"));

    for (status, line, body) in [(307, "POST /b", "1"), (303, "GET /b", "")] {
        let mock = moved(status);
        client(&mock).post("a").json(&1.into()).send().await.unwrap();
        assert_eq!((&*mock.lines()[1], &*mock.received()[1].body), (line, body));
    }
    for status in [301, 302, 303] {
        fails(client(&moved(status)).delete("a").send().await, "a write cannot follow");
    }

    let mock = Mock::script([empty(303).header("Location", "/b"), empty(429)]);
    fails(client(&mock).post("a").send().await, "may have carried the request out");
    assert_eq!(mock.lines(), ["POST /a", "GET /b"]);

    let mock = Mock::script([empty(302).header("Location", "/a")]);
    fails(client(&mock).get("a").send().await, "too many redirects");
}

#[tokio::test]
async fn an_answer_past_the_limit_is_refused_without_being_read() {
    let announced = Answer::Stall("HTTP/1.1 200 OK\r\nContent-Length: 33554433\r\n\r\n");
    for answer in [announced, Answer::Flood] {
        let mock = Mock::script([answer]);
        fails(client(&mock).get("a").send().await, "over the limit of 33554432 bytes");
        assert_eq!(mock.received().len(), 1);
    }
    let mock = Mock::script([text(200, "1234"), text(200, "12345")]);
    let request = builder(&mock).max_answer_bytes(4).build().unwrap().get("a");
    assert_eq!(request.send().await.unwrap().bytes(), b"1234");
    fails(request.send().await, "over the limit of 4 bytes");

    let mock = Mock::script([text(200, "[".repeat(100_000))]);
    fails(client(&mock).get("a").send().await.unwrap().into_document(), "GET /a answered 200");
}
