use std::time::Duration;

use futures_util::future::join_all;
use provider_sdk_rest::{Auth, OAuth2};
use serde_json::{Value, json};

use super::{builder, fails};
use crate::server::{Mock, empty, json, text};

#[tokio::test]
async fn each_scheme_is_sent_and_masked_when_the_api_quotes_it() {
    for (auth, header, expected) in [
        (Auth::bearer("s3cret\r\n"), "authorization", "Bearer s3cret"),
        (Auth::header("X-Key", "s3cret"), "x-key", "s3cret"),
        (Auth::basic("me", "s3cret"), "authorization", "Basic bWU6czNjcmV0"),
    ] {
        let mock = Mock::new(move |request| {
            text(401, format!("{} (s3cret) is wrong", request.header(header).unwrap()))
        });
        let outcome = builder(&mock).auth(auth).build().unwrap().get("a").send().await;
        let message = fails(outcome, "(sensitive value)) is wrong");
        assert!(!message.contains("s3cret") && !message.contains("bWU6"), "{message}");
        assert_eq!(mock.received().len(), 1);
        assert_eq!(mock.received()[0].header(header), Some(expected));
    }
}

#[tokio::test]
async fn a_key_in_the_query_is_sent_once_and_masked() {
    let mock = Mock::new(|request| match request.index {
        0 => json(200, json!([1])).header("Link", format!("<{}&page=2>; rel=next", request.target)),
        _ => text(400, format!("bad {}", request.target)),
    });
    let client = builder(&mock).auth(Auth::query("key", "s3cr&t")).build().unwrap();
    fails(client.get("a?x=1").items().all().await, "page=2&key=(sensitive value)");
    assert_eq!(mock.lines(), ["GET /a?x=1&key=s3cr%26t", "GET /a?x=1&page=2&key=s3cr%26t"]);
}

#[test]
fn a_credential_that_cannot_be_sent_is_not_quoted() {
    let mock = Mock::script([empty(204)]);
    let message = fails(builder(&mock).auth(Auth::bearer("s3cret\nX: y")).build(), "line break");
    assert!(!message.contains("s3cret"));
}

#[tokio::test]
async fn a_signer_signs_each_try() {
    let mock = Mock::new(|request| match request.index {
        0 => empty(503),
        1 => empty(307).header("Location", "b"),
        _ => text(403, request.header("x-proof").unwrap()),
    });
    let auth = Auth::signer(|mut request| async move {
        let proof = format!("{}:{}", request.uri().path(), str::from_utf8(request.body())?);
        request.headers_mut().insert("x-proof", proof.parse()?);
        Ok(request)
    });
    let client = builder(&mock).auth(auth).build().unwrap();
    fails(client.put("a").body("text/plain", "body").send().await, "Forbidden: (sensitive value)");
    let proofs: Vec<_> = mock.received().iter().map(|it| it.headers["x-proof"].clone()).collect();
    assert_eq!(proofs, ["/a:body", "/a:body", "/b:body"]);
}

/// Gives `token-0`, `token-1` and so on.
fn token_server(expires_in: Value) -> Mock {
    Mock::new(move |request| {
        let token = format!("token-{}", request.index);
        json(200, json!({ "access_token": token, "expires_in": expires_in }))
    })
}

fn grant(tokens: &Mock) -> OAuth2 {
    OAuth2::new(format!("{}/token", tokens.url()), "my id", "s3cret")
}

fn authorizations(mock: &Mock) -> Vec<String> {
    mock.received().iter().map(|it| it.headers["authorization"].clone()).collect()
}

#[tokio::test]
async fn parallel_calls_share_one_token_and_one_renewal() {
    let tokens = token_server(json!(3600));
    let api = Mock::new(|request| match request.header("authorization") {
        Some("Bearer token-1") => empty(201),
        _ => empty(401),
    });
    let client = builder(&api).auth(grant(&tokens).parameter("scope", "a b")).build().unwrap();
    let request = client.post("a");
    assert!(join_all((0..8).map(|_| request.send())).await.iter().all(Result::is_ok));
    assert_eq!(authorizations(&tokens), ["Basic bXklMjBpZDpzM2NyZXQ="; 2]);
    assert_eq!(tokens.received()[0].body, "grant_type=client_credentials&scope=a+b");
}

#[tokio::test]
async fn a_token_is_renewed_before_it_expires() {
    let tokens = token_server(json!("1"));
    let api = Mock::script([empty(204)]);
    let client = builder(&api).auth(grant(&tokens).credentials_in_body()).build().unwrap();
    client.get("a").send().await.unwrap();
    tokio::time::sleep(Duration::from_millis(550)).await;
    client.get("a").send().await.unwrap();
    assert_eq!(authorizations(&api), ["Bearer token-0", "Bearer token-1"]);
    assert!(tokens.received()[1].body.ends_with("&client_id=my+id&client_secret=s3cret"));
    assert_eq!(tokens.received()[1].header("authorization"), None);
}

#[tokio::test]
async fn a_token_that_is_always_refused_is_renewed_once() {
    let tokens = token_server(json!(1e300));
    let api = Mock::new(|request| text(401, request.header("authorization").unwrap()));
    let client = builder(&api).auth(grant(&tokens)).build().unwrap();
    fails(client.get("a").send().await, "401 Unauthorized: Bearer (sensitive value)");
    assert_eq!(api.received().len(), 2);
}

#[tokio::test]
async fn a_failure_of_the_token_server_is_never_the_objects() {
    for (answer, expected) in [
        (json(404, json!({ "error": "s3cret is unknown" })), "(sensitive value) is unknown"),
        (json(200, json!({ "token": "abc" })), "no `access_token`"),
    ] {
        let tokens = Mock::script([answer]);
        let api = Mock::script([empty(204)]);
        let client = builder(&api).auth(grant(&tokens)).build().unwrap();
        let message = fails(client.get("a").send_unless_gone().await, expected);
        assert!(message.contains("could not get an OAuth 2 token"));
        assert_eq!(api.lines(), [""; 0]);
    }
}
