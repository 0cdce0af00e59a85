use std::sync::Arc;
use std::time::Duration;

use provider_sdk_rest::{Client, Connection, Settings};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::pki_types::PrivateKeyDer;
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};

use super::{builder, client, fails};
use crate::server::{Answer, Mock, empty};

fn connection(set: impl FnOnce(&mut Connection)) -> Connection {
    let mut connection = Connection::default();
    set(&mut connection);
    connection
}

/// A server that has its own authority and demands a client certificate, and how to reach it.
fn private_server() -> (Mock, Connection) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let leaf = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
    let leaf = leaf.signed_by(&key, &authority).unwrap();

    #[allow(deprecated, reason = "ring lacks post-quantum key exchange")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let mut roots = RootCertStore::empty();
    roots.add(authority.der().clone()).unwrap();
    let clients = WebPkiClientVerifier::builder_with_provider(roots.into(), ring.clone());
    let config = ServerConfig::builder_with_provider(ring)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_client_cert_verifier(clients.build().unwrap())
        .with_single_cert(
            vec![leaf.der().clone()],
            PrivateKeyDer::Pkcs8(key.serialize_der().into()),
        );
    let connection = connection(|it| {
        it.ca_certificate = Some(pem("CERTIFICATE", authority.der()));
        it.client_certificate = Some(pem("CERTIFICATE", leaf.der()));
        it.client_key = Some(pem("PRIVATE KEY", &key.serialize_der()));
    });
    (Mock::start(Some(config.unwrap()), |_| empty(204)), connection)
}

fn pem(label: &str, der: &[u8]) -> String {
    use base64::Engine;
    let text = base64::engine::general_purpose::STANDARD.encode(der);
    format!("-----BEGIN {label}-----\n{text}\n-----END {label}-----\n")
}

#[tokio::test]
async fn a_private_authority_and_a_client_certificate_are_used() {
    let (mock, whole) = private_server();
    let send = async |connection: Connection| {
        builder(&mock).settings(connection).build()?.post("a").send().await
    };
    let message = fails(send(Connection::default()).await, "set `ca_certificate`");
    assert!(!message.contains("tried") && !message.contains("may have"), "{message}");
    let anonymous = connection(|it| it.ca_certificate = whole.ca_certificate.clone());
    fails(send(anonymous).await, "/a failed");
    assert_eq!(mock.lines(), [""; 0]);
    assert_eq!(send(whole.clone()).await.unwrap().status(), 204);

    let from_windows =
        |pem: &Option<String>| Some(format!("\u{feff}{}", pem.as_ref()?.replace('\n', "\r\n")));
    let saved_on_windows = connection(|it| {
        it.ca_certificate = from_windows(&whole.ca_certificate);
        it.client_certificate = from_windows(&whole.client_certificate);
        it.client_key = from_windows(&whole.client_key);
    });
    assert_eq!(send(saved_on_windows).await.unwrap().status(), 204);
}

#[test]
fn a_bad_setting_is_named() {
    let (mock, good) = private_server();
    let other_key = private_server().1.client_key;
    let build = |change: &dyn Fn(&mut Connection)| {
        let mut connection = good.clone();
        change(&mut connection);
        builder(&mock).settings(connection).build()
    };
    let path = || Some("certs/a.pem".to_owned());
    fails(build(&|it| it.ca_certificate = path()), "ca_certificate: must be certificates in PEM");
    fails(build(&|it| it.client_certificate = path()), "client_certificate: must be certificates");
    fails(build(&|it| it.client_key = path()), "client_key: must be an unencrypted private key");
    fails(
        build(&|it| it.client_key = other_key.clone()),
        "must be the key of `client_certificate`",
    );
    fails(build(&|it| it.proxy = path()), "proxy: must be a URL");
    for rate in [0.0, -1.0, f64::NAN, 1e-300] {
        fails(build(&|it| it.requests_per_second = Some(rate)), "must be at least 0.001");
    }
    for endpoint in
        ["", "localhost:80", "ftp://localhost", "http://a:hunter2@localhost", "http://localhost?a"]
    {
        let message = fails(Client::builder(endpoint).build(), "The API's address must");
        assert!(!message.contains("hunter2"));
    }
}

#[tokio::test]
async fn requests_go_through_the_proxy() {
    let api = Mock::script([empty(500)]);
    let proxy = Mock::script([empty(204)]);
    let settings = connection(|it| it.proxy = Some(proxy.url().replace("//", "//me:pw@")));
    builder(&api).settings(settings).build().unwrap().get("a").send().await.unwrap();
    assert_eq!(proxy.lines(), [format!("GET {}/a", api.url())]);
    assert_eq!(proxy.received()[0].header("proxy-authorization"), Some("Basic bWU6cHc="));
}

#[tokio::test]
async fn the_users_settings_win() {
    let unused = Mock::script([empty(204)]);
    let mock = Mock::script([empty(500)]);
    let mut settings = Settings::from(connection(|it| it.max_retries = Some(1)));
    settings.endpoint = Some(format!("{}//api/v1/", mock.url()).parse().unwrap());
    let client = builder(&unused).settings(settings).max_retries(9).build().unwrap();
    fails(client.get("/a").send().await, "tried 2 times");
    assert_eq!(mock.lines(), ["GET /api/v1/a"; 2]);
}

#[tokio::test]
async fn the_timeout_covers_the_whole_answer() {
    for start in ["", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{"] {
        let mock = Mock::script([Answer::Stall(start)]);
        let settings = connection(|it| it.request_timeout = Some(Duration::from_millis(100)));
        let client = builder(&mock).settings(settings).max_retries(0).build().unwrap();
        fails(client.get("a").send().await, "within 100ms, which `request_timeout` allows");
    }
}

#[tokio::test]
async fn a_client_can_be_used_from_a_spawned_task() {
    let mock = Mock::script([empty(204)]);
    let client = client(&mock);
    let items = tokio::spawn(async move { client.get("a").items().all().await });
    assert_eq!(items.await.unwrap().unwrap(), []);
}
