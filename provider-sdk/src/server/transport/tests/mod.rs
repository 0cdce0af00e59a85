mod client;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytes::Bytes;
use provider_sdk_proto::tls::crypto_provider;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::sign::CertifiedKey;
use rustls::version::{TLS12, TLS13};
use tokio::sync::{Barrier, Notify, mpsc};
use tokio::task::{JoinHandle, JoinSet};
use tokio_stream::{once, pending};

use super::grpc::GrpcService;
use super::listener::{Endpoint, Listener};
use super::tls::Tls;
use super::{DebugServer, accept, launch};
use crate::server::backend::Protocol::{V5, V6};
use crate::server::backend::{Backend, Protocol, Reply, Session};
use client::{CERTIFICATE, Client, P521Key, dial};

const CROWD: usize = 1200;
const SHUTDOWN: &str = "/plugin.GRPCController/Shutdown";

struct Fake(&'static [Protocol]);

impl Backend for Fake {
    fn name(&self) -> &str {
        "fake"
    }

    fn address(&self) -> &str {
        "example.com/test/fake"
    }

    fn protocols(&self) -> &[Protocol] {
        self.0
    }

    fn session(&self) -> Arc<dyn Session> {
        let crowd = Barrier::new(CROWD);
        Arc::new(FakeSession { calls: AtomicUsize::new(0), crowd, cancelled: Notify::new() })
    }
}

struct FakeSession {
    calls: AtomicUsize,
    crowd: Barrier,
    cancelled: Notify,
}

impl Session for FakeSession {
    fn stop(&self) {}

    fn call(
        self: Arc<Self>,
        protocol: Protocol,
        method: &str,
        request: Result<Bytes, String>,
    ) -> Option<Reply> {
        let calls = self.calls.fetch_add(1, Ordering::Relaxed) + 1;
        let request = request.unwrap_or_else(Bytes::from);
        let at_once = |reply: Bytes| Reply::Unary(Box::pin(async { reply }));
        let (sender, replies) = mpsc::channel(2);
        Some(match method {
            "Echo" => at_once(request),
            "Count" => {
                tracing::debug!(target: "fake", calls, "counted {request:?}");
                at_once(format!("{protocol:?} {calls}").into())
            }
            "Gather" => Reply::Unary(Box::pin(async move {
                self.crowd.wait().await;
                request
            })),
            "Twice" => {
                (0..2).for_each(|_| sender.try_send(request.clone()).unwrap());
                Reply::Stream(replies)
            }
            "Endless" => {
                sender.try_send(request).unwrap();
                tokio::spawn(async move {
                    sender.closed().await;
                    self.cancelled.notify_one();
                });
                Reply::Stream(replies)
            }
            "AwaitCancel" => Reply::Unary(Box::pin(async move {
                self.cancelled.notified().await;
                request
            })),
            _ => return None,
        })
    }
}

/// Serves one instance until Shutdown.
fn start(listener: Listener, tls: Option<&Tls>) -> (Endpoint, JoinHandle<()>) {
    let (endpoint, tls) = (listener.endpoint.clone(), tls.map(|tls| tls.acceptor.clone()));
    let service = GrpcService::new(&Fake(&[V5, V6]));
    let server = async move {
        let stop = service.shutdown.notified();
        accept::until(stop, listener, tls, || service.clone()).await.detach_all();
    };
    (endpoint, tokio::spawn(server))
}

async fn plain_client() -> Client {
    Client::plain(&start(Listener::bind().unwrap(), None).0).await.unwrap()
}

/// A new certificate on another curve, as PEM and with its key.
fn other_identity() -> (String, CertifiedKey) {
    use base64::Engine;
    let other = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let encoded = base64::engine::general_purpose::STANDARD.encode(other.cert.der());
    let pem = format!("-----BEGIN CERTIFICATE-----\n{encoded}\n-----END CERTIFICATE-----\n");
    let key = PrivatePkcs8KeyDer::from(other.signing_key.serialize_der()).into();
    (pem, CertifiedKey::from_der(vec![other.cert.into()], key, &crypto_provider()).unwrap())
}

#[tokio::test]
async fn only_the_holder_of_terraforms_certificate_is_served() {
    for (listener, version) in [(Listener::bind(), &TLS13), (Listener::tcp(0..=0), &TLS12)] {
        let tls = Tls::admitting(CERTIFICATE).unwrap();
        let (endpoint, _) = start(listener.unwrap(), Some(&tls));
        let count = async |identity| {
            let client = Client::tls(&endpoint, &tls.certificate, version, identity).await?;
            client.call("Count", "").await
        };
        let _stalled = dial(&endpoint).await;
        drop(dial(&endpoint).await);
        assert!(count(None).await.is_err());
        assert!(count(Some(other_identity().1)).await.is_err());
        assert!(count(Some(P521Key(2).identity())).await.is_err());
        assert!(async { Client::plain(&endpoint).await?.call("Count", "").await }.await.is_err());
        assert_eq!(count(Some(P521Key(1).identity())).await.unwrap(), ["V6 1"]);
    }
}

#[tokio::test]
async fn terraforms_key_may_be_on_another_curve() {
    let (pem, identity) = other_identity();
    let tls = Tls::admitting(pem.as_bytes()).unwrap();
    let (endpoint, _) = start(Listener::bind().unwrap(), Some(&tls));
    let client = Client::tls(&endpoint, &tls.certificate, &TLS13, Some(identity)).await.unwrap();
    assert_eq!(client.call("Echo", "hello").await.unwrap(), ["hello"]);
}

#[test]
fn a_broken_certificate_is_an_error() {
    let error = Tls::admitting(&CERTIFICATE[..200]).err().unwrap().to_string();
    assert!(error.starts_with("PLUGIN_CLIENT_CERT holds no PEM certificate"), "{error}");
}

#[test]
fn the_handshake_names_the_highest_shared_protocol() {
    for (offered, wanted, expected) in [
        (&[V5, V6][..], "6,5", V6),
        (&[V5, V6], "5, 6,7", V6),
        (&[V5, V6], "4,5", V5),
        (&[V5, V6], "", V5),
        (&[V5, V6], "x,66", V5),
        (&[V5], "5,6", V5),
        (&[V6], "5", V6),
    ] {
        assert_eq!(launch::choose_protocol(offered, wanted), expected, "{wanted}");
    }
    let endpoint = Endpoint { network: "tcp", address: "127.0.0.1:10000".into() };
    assert_eq!(launch::handshake(V5, &endpoint, None), "1|5|tcp|127.0.0.1:10000|grpc|");
    let line = launch::handshake(V6, &endpoint, Some(&Tls::admitting(CERTIFICATE).unwrap()));
    assert!(line.starts_with("1|6|tcp|127.0.0.1:10000|grpc|MII") && !line.contains('='), "{line}");
}

#[tokio::test]
async fn tcp_takes_a_free_loopback_port_of_the_range() {
    let first = Listener::tcp(0..=0).unwrap();
    let taken: u16 = first.endpoint.address.strip_prefix("127.0.0.1:").unwrap().parse().unwrap();
    let error = Listener::tcp(taken..=taken).err().unwrap().to_string();
    assert_eq!(error, format!("no port from {taken} to {taken} is free on 127.0.0.1"));
    let (endpoint, _) = start(Listener::tcp(taken..=u16::MAX).unwrap(), None);
    let client = Client::plain(&endpoint).await.unwrap();
    assert_eq!(client.call("Echo", "hello").await.unwrap(), ["hello"]);
}

#[cfg(unix)]
#[tokio::test]
async fn the_socket_is_private_and_shutdown_removes_it() {
    use std::os::unix::fs::PermissionsExt;
    let (endpoint, server) = start(Listener::bind().unwrap(), None);
    let socket = std::path::Path::new(&endpoint.address);
    assert_eq!(socket.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let client = Client::plain(&endpoint).await.unwrap();
    let _unfinished = client.open("/tfplugin6.Provider/Endless", once(Bytes::new())).await.unwrap();
    assert_eq!(client.send(SHUTDOWN, &[""]).await.unwrap(), [""]);
    server.await.unwrap();
    assert!(!socket.exists());
}

#[cfg(unix)]
#[tokio::test]
async fn an_unusable_socket_directory_is_named_and_left_clean() {
    let root = tempfile::tempdir().unwrap();
    for name in ["a|b".to_owned(), "long".repeat(30)] {
        let parent = root.path().join(&name);
        std::fs::create_dir(&parent).unwrap();
        let error = Listener::unix(&parent).err().unwrap().to_string();
        assert!(error.contains(&name) && error.contains("Set TMPDIR"), "{error}");
        assert_eq!(parent.read_dir().unwrap().count(), 0);
    }
}

#[tokio::test]
async fn calls_are_routed_by_protocol_and_the_rest_is_unimplemented() {
    let client = plain_client().await;
    assert_eq!(client.call("Count", "").await.unwrap(), ["V6 1"]);
    assert_eq!(client.send("/tfplugin5.Provider/Count", &[""]).await.unwrap(), ["V5 2"]);
    assert_eq!(client.call("Twice", "again").await.unwrap(), ["again", "again"]);
    assert_eq!(client.call("Missing", "").await.unwrap_err().to_string(), "Unimplemented");
    // Terraform opens the broker's stream and never sends on it.
    for path in ["/plugin.GRPCBroker/StartStream", "/tfplugin4.Provider/Echo", "/"] {
        assert_eq!(client.open(path, pending()).await.unwrap_err().to_string(), "Unimplemented");
    }
}

#[tokio::test]
async fn a_large_message_passes_both_ways() {
    let message = "0123456789".repeat(2_000_000);
    assert!(plain_client().await.call("Echo", &message).await.unwrap() == [message]);
}

#[tokio::test]
async fn a_bad_request_reaches_the_provider_as_a_reason() {
    let client = plain_client().await;
    // A prefix that announces one byte too many is answered, although the body never ends.
    let reply = client.send_malformed(b"\0\x10\0\0\x01", false).await.unwrap();
    assert_eq!(reply, ["the request is over the limit of 256 MiB"]);

    for body in [&b"\0\0\0\0\x05he"[..], b"\0\0\0", b"\x07\0\0\0\0", b"\x01\0\0\0\0"] {
        let reply = client.send_malformed(body, true).await.unwrap();
        assert!(reply[0].contains("cut short or malformed"), "{reply:?}");
    }
    for messages in [&[][..], &["one", "two"]] {
        let reply = client.send("/tfplugin6.Provider/Echo", messages).await.unwrap();
        assert_eq!(reply, ["the request does not hold exactly one message"]);
    }
    assert_eq!(client.call("Echo", "hello").await.unwrap(), ["hello"]);
}

#[tokio::test]
async fn over_a_thousand_calls_overlap() {
    let client = plain_client().await;
    let call = |number: usize| {
        let (client, message) = (client.clone(), number.to_string());
        async move { client.call("Gather", &message).await.unwrap() == [message] }
    };
    let calls: JoinSet<bool> = (0..CROWD).map(call).collect();
    assert_eq!(calls.join_all().await, [true; CROWD]);
}

#[tokio::test]
async fn a_cancelled_stream_drops_its_receiver() {
    let client = plain_client().await;
    let mut events =
        client.open("/tfplugin6.Provider/Endless", once("first".into())).await.unwrap();
    assert_eq!(events.message().await.unwrap().unwrap(), "first");
    drop(events);
    assert_eq!(client.call("AwaitCancel", "seen").await.unwrap(), ["seen"]);
}

#[tokio::test]
async fn debug_servers_keep_connections_and_logs_apart() {
    let [both, pinned] =
        [&[V5, V6][..], &[V5]].map(|offered| DebugServer::start(Arc::new(Fake(offered))).unwrap());
    assert_eq!((both.name(), both.address()), ("fake", "example.com/test/fake"));
    let endpoint = |server: &DebugServer, version: u8| {
        let entry: serde_json::Value = serde_json::from_str(&server.reattach()).unwrap();
        assert!(entry["ProtocolVersion"] == version && entry["Test"] == true, "{entry}");
        let network = if entry["Addr"]["Network"] == "unix" { "unix" } else { "tcp" };
        Endpoint { network, address: entry["Addr"]["String"].as_str().unwrap().to_owned() }
    };

    let socket = endpoint(&both, 6);
    for message in ["first", "second"] {
        drop(dial(&socket).await);
        let client = Client::plain(&socket).await.unwrap();
        assert_eq!(client.call("Count", message).await.unwrap(), ["V6 1"]);
        assert_eq!(client.send(SHUTDOWN, &[""]).await.unwrap(), [""]);
        let log = both.take_log();
        assert_eq!(log[27..], format!(" [DEBUG] fake: counted b\"{message}\" calls=1\n"));
    }
    let client = Client::plain(&endpoint(&pinned, 5)).await.unwrap();
    assert_eq!(client.call("Count", "").await.unwrap_err().to_string(), "Unimplemented");
    assert_eq!(pinned.take_log(), "");

    let client = Client::plain(&socket).await.unwrap();
    drop(both);
    assert!(!std::path::Path::new(&socket.address).exists());
    assert!(client.call("Echo", "").await.is_err());
}
