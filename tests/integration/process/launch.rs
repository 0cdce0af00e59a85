//! The provider's process, started and spoken to as Terraform does.

use std::error::Error;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use provider_sdk_proto::tfplugin6::get_provider_schema;
use provider_sdk_tests::wire::{Client, Duplex};
use rcgen::{CertifiedKey, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ClientConfig, RootCertStore};
use tempfile::TempDir;
use tokio::net::UnixStream;
use tokio_rustls::TlsConnector;

const PROVIDER: &str = env!("CARGO_BIN_EXE_terraform-provider-unruly");
const COOKIE: (&str, &str) =
    ("TF_PLUGIN_MAGIC_COOKIE", "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2");
const SCHEMA: &str = "tfplugin6.Provider/GetProviderSchema";
const SHUTDOWN: &str = "plugin.GRPCController/Shutdown";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A running provider with a temporary directory of its own.
struct Process {
    child: Child,
    first_line: String,
    directory: TempDir,
}

impl Process {
    fn start(arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let mut child = Command::new(PROVIDER)
            .args(arguments)
            .env_clear()
            .env("TMPDIR", directory.path())
            .envs(variables.iter().copied())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let first_line = BufReader::new(child.stdout.take().unwrap()).lines().next();
        Self { child, first_line: first_line.unwrap().unwrap(), directory }
    }

    fn handshake(&self) -> Vec<&str> {
        self.first_line.split('|').collect()
    }

    fn interrupt(&self) {
        let kill = format!("kill -INT {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    fn assert_clean_exit(mut self, code: i32) {
        assert_eq!(self.child.wait().unwrap().code(), Some(code));
        assert_eq!(self.directory.path().read_dir().unwrap().count(), 0);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Makes one call with an empty message, and gives the names of the resources in the reply.
async fn call(connection: impl Duplex, rpc: &str) -> Result<String> {
    let client = Client::over(connection, 6).await;
    let mut reply = client.try_start(&format!("/{rpc}"), &[]).await?;
    let reply: get_provider_schema::Response = reply.next().await.ok_or("no reply")?;
    Ok(reply.resource_schemas.into_keys().collect())
}

async fn call_plain(socket: &str, rpc: &str) -> Result<String> {
    call(UnixStream::connect(socket).await.unwrap(), rpc).await
}

async fn call_tls(
    handshake: &[&str],
    identity: Option<&CertifiedKey<KeyPair>>,
    rpc: &str,
) -> Result<String> {
    let mut roots = RootCertStore::empty();
    roots.add(STANDARD_NO_PAD.decode(handshake[5]).unwrap().into()).unwrap();
    #[allow(deprecated, reason = "ring is the backend that the provider already builds")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let config = ClientConfig::builder_with_provider(crypto).with_safe_default_protocol_versions();
    let config = config.unwrap().with_root_certificates(roots);
    let mut config = match identity {
        Some(CertifiedKey { cert, signing_key }) => {
            let key = PrivatePkcs8KeyDer::from(signing_key.serialize_der());
            config.with_client_auth_cert(vec![cert.der().clone()], key.into()).unwrap()
        }
        None => config.with_no_client_auth(),
    };
    config.alpn_protocols = vec![b"h2".to_vec()];
    let socket = UnixStream::connect(handshake[3]).await.unwrap();
    let connector = TlsConnector::from(Arc::new(config));
    call(connector.connect("localhost".try_into()?, socket).await?, rpc).await
}

#[test]
fn started_by_hand_it_says_that_it_is_a_plugin() {
    let output = Command::new(PROVIDER).env(COOKIE.0, "wrong").output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b""[..]));
    assert!(String::from_utf8(output.stderr).unwrap().starts_with("This program is a plugin"));
}

#[tokio::test]
async fn only_terraforms_certificate_is_admitted() {
    let [terraform, other] =
        [(); 2].map(|()| rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap());
    let encoded = STANDARD.encode(terraform.cert.der());
    let pem = format!("-----BEGIN CERTIFICATE-----\n{encoded}\n-----END CERTIFICATE-----\n");
    let versions = ("PLUGIN_PROTOCOL_VERSIONS", "6,5");
    let process = Process::start(&[], &[COOKIE, versions, ("PLUGIN_CLIENT_CERT", &pem)]);
    let handshake = process.handshake();
    assert_eq!(handshake[..3], ["1", "6", "unix"]);

    assert!(call_tls(&handshake, None, SHUTDOWN).await.is_err());
    assert!(call_tls(&handshake, Some(&other), SHUTDOWN).await.is_err());
    assert!(call_plain(handshake[3], SHUTDOWN).await.is_err());
    assert!(call_tls(&handshake, Some(&terraform), SCHEMA).await.unwrap().contains("unruly_file"));
    call_tls(&handshake, Some(&terraform), SHUTDOWN).await.unwrap();
    process.assert_clean_exit(0);
}

#[test]
fn a_broken_certificate_never_means_plain_text() {
    let process = Process::start(&[], &[COOKIE, ("PLUGIN_CLIENT_CERT", "nonsense")]);
    assert!(process.first_line.contains("could not start: PLUGIN_CLIENT_CERT"));
    process.assert_clean_exit(1);
}

#[tokio::test]
async fn without_a_certificate_it_serves_plain_text_and_outlives_ctrl_c() {
    let process = Process::start(&[], &[COOKIE, ("PLUGIN_PROTOCOL_VERSIONS", "4,5")]);
    let socket = process.handshake()[3];
    assert_eq!(process.handshake(), ["1", "5", "unix", socket, "grpc", ""]);
    assert!(socket.starts_with(process.directory.path().to_str().unwrap()));
    process.interrupt();
    assert!(
        call_plain(socket, "tfplugin5.Provider/GetSchema").await.unwrap().contains("unruly_file")
    );
    call_plain(socket, SHUTDOWN).await.unwrap();
    process.assert_clean_exit(0);
}

#[tokio::test]
async fn with_debug_it_serves_until_ctrl_c() {
    for flag in ["-debug", "--debug"] {
        let process = Process::start(&[flag], &[]);
        let quoted = process.first_line.strip_prefix("TF_REATTACH_PROVIDERS='").unwrap();
        let providers: serde_json::Value =
            serde_json::from_str(quoted.strip_suffix('\'').unwrap()).unwrap();
        let (address, entry) = providers.as_object().unwrap().iter().next().unwrap();
        assert!(address.ends_with("/unruly"), "{address}");
        assert!(entry["Pid"] == process.child.id() && entry["ProtocolVersion"] == 6, "{entry}");

        let socket = entry["Addr"]["String"].as_str().unwrap();
        call_plain(socket, SHUTDOWN).await.unwrap();
        assert!(call_plain(socket, SCHEMA).await.unwrap().contains("unruly_file"));
        process.interrupt();
        process.assert_clean_exit(0);
    }
}
