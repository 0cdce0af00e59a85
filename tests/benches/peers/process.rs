//! A provider's process, launched and connected to as Terraform does it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use provider_sdk_tests::wire::Client;
use rcgen::{CertifiedKey, KeyPair};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, Error, SignatureScheme};
use tempfile::TempDir;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

static IDENTITY: LazyLock<CertifiedKey<KeyPair>> =
    LazyLock::new(|| rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap());

pub struct Process {
    child: Child,
    handshake: Vec<String>,
    pub launch_time: Duration,
    _sockets: TempDir,
}

impl Process {
    pub fn launch(binary: &Path) -> Self {
        let sockets = tempfile::tempdir().unwrap();
        let certificate = STANDARD.encode(IDENTITY.cert.der());
        let pem =
            format!("-----BEGIN CERTIFICATE-----\n{certificate}\n-----END CERTIFICATE-----\n");
        let mut command = Command::new(binary);
        command.env_clear().env("TMPDIR", sockets.path()).envs([
            ("TF_PLUGIN_MAGIC_COOKIE", COOKIE),
            ("PLUGIN_PROTOCOL_VERSIONS", "5,6"),
            ("PLUGIN_CLIENT_CERT", &pem),
            ("PLUGIN_MIN_PORT", "10000"),
            ("PLUGIN_MAX_PORT", "25000"),
        ]);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());

        let (started, mut line) = (Instant::now(), String::new());
        let mut child = command.spawn().unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let launch_time = started.elapsed();
        // Terraform reads a provider's log whether or not it shows it.
        let mut log = child.stderr.take().unwrap();
        thread::spawn(move || io::copy(&mut log, &mut io::sink()));
        let handshake = line.trim().split('|').map(String::from).collect();
        let process = Self { child, handshake, launch_time, _sockets: sockets };
        let has_certificate = process.handshake.get(5).is_some_and(|field| !field.is_empty());
        assert!(has_certificate, "{} gave no handshake with TLS: {line}", binary.display());
        process
    }

    pub fn protocol(&self) -> u8 {
        self.handshake[1].parse().unwrap()
    }

    pub async fn connect(&self) -> Client {
        let address = &self.handshake[3];
        #[cfg(unix)]
        if self.handshake[2] == "unix" {
            return self.secure(tokio::net::UnixStream::connect(address).await.unwrap()).await;
        }
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        self.secure(stream).await
    }

    async fn secure(&self, stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static) -> Client {
        #[allow(deprecated, reason = "ring is the backend that the SDK already builds")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let key = PrivatePkcs8KeyDer::from(IDENTITY.signing_key.serialize_der());
        let mut config = ClientConfig::builder_with_provider(crypto)
            .with_safe_default_protocol_versions()
            .unwrap()
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(OwnChild))
            .with_client_auth_cert(vec![IDENTITY.cert.der().clone()], key.into())
            .unwrap();
        config.alpn_protocols = vec![b"h2".to_vec()];
        let connector = TlsConnector::from(Arc::new(config));
        let stream = connector.connect("localhost".try_into().unwrap(), stream).await.unwrap();
        Client::over(stream, self.protocol()).await
    }

    /// The time that its threads have run, in user space and in the kernel.
    pub fn cpu_time(&self) -> Duration {
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        let time = |thread: fs::DirEntry| {
            let stats = fs::read_to_string(thread.path().join("schedstat")).unwrap();
            Duration::from_nanos(stats.split(' ').next().unwrap().parse().unwrap())
        };
        threads.map(Result::unwrap).map(time).sum()
    }

    /// The most memory that has been resident.
    pub fn peak_mb(&self) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim_end_matches("kB").trim().parse::<f64>().unwrap() * 1024.0 / 1e6
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Trusts the process that was just launched. ring cannot check the P-521 signature of Go's.
#[derive(Debug)]
struct OwnChild;

impl ServerCertVerifier for OwnChild {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        use SignatureScheme::*;
        vec![ECDSA_NISTP256_SHA256, ECDSA_NISTP384_SHA384, ECDSA_NISTP521_SHA512, ED25519]
    }
}
