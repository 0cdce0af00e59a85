//! A gRPC client that plays Terraform's part, or plays it badly.

use std::error::Error;
use std::sync::Arc;

use bytes::Bytes;
use h2::SendStream;
use h2::client::{ResponseFuture, SendRequest};
use http::Request;
use p521::ecdsa::signature::Signer as _;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::sign::{CertifiedKey, Signer, SigningKey, SingleCertAndKey};
use rustls::{
    ClientConfig, RootCertStore, SignatureAlgorithm, SignatureScheme, SupportedProtocolVersion,
};
use tokio_rustls::TlsConnector;

use crate::server::transport::listener::{Connection, Endpoint};
use crate::server::transport::tls::crypto_provider;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// A self-signed CA certificate like Terraform's, for the key `P521Key(1)`.
pub const CERTIFICATE: &[u8] = include_bytes!("client.pem");

/// The P-521 key whose lower 65 bytes all have this value.
#[derive(Clone, Copy, Debug)]
pub struct P521Key(pub u8);

impl P521Key {
    /// Presents [`CERTIFICATE`] and signs with this key.
    pub fn identity(self) -> CertifiedKey {
        CertifiedKey::new(
            vec![CertificateDer::from_pem_slice(CERTIFICATE).unwrap()],
            Arc::new(self),
        )
    }
}

impl SigningKey for P521Key {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        offered.contains(&self.scheme()).then(|| Box::new(*self) as _)
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::ECDSA
    }
}

impl Signer for P521Key {
    fn sign(&self, message: &[u8]) -> std::result::Result<Vec<u8>, rustls::Error> {
        let mut scalar = [self.0; 66];
        scalar[0] = 1;
        let key = p521::ecdsa::SigningKey::from_slice(&scalar).unwrap();
        let signature: p521::ecdsa::Signature = key.sign(message);
        Ok(signature.to_der().as_bytes().to_vec())
    }

    fn scheme(&self) -> SignatureScheme {
        SignatureScheme::ECDSA_NISTP521_SHA512
    }
}

pub async fn dial(endpoint: &Endpoint) -> Connection {
    match endpoint.network {
        #[cfg(unix)]
        "unix" => Box::new(tokio::net::UnixStream::connect(&endpoint.address).await.unwrap()),
        _ => Box::new(tokio::net::TcpStream::connect(&endpoint.address).await.unwrap()),
    }
}

/// `message` with gRPC's prefix.
pub fn frame(message: &[u8]) -> Bytes {
    [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat().into()
}

#[derive(Clone)]
pub struct Client(SendRequest<Bytes>);

impl Client {
    pub async fn plain(endpoint: &Endpoint) -> Result<Self> {
        Self::over(dial(endpoint).await).await
    }

    pub async fn tls(
        endpoint: &Endpoint,
        server: &CertificateDer<'static>,
        version: &'static SupportedProtocolVersion,
        identity: Option<CertifiedKey>,
    ) -> Result<Self> {
        let mut roots = RootCertStore::empty();
        roots.add(server.clone()).unwrap();
        let config = ClientConfig::builder_with_provider(crypto_provider());
        let config = config.with_protocol_versions(&[version]).unwrap();
        let config = config.with_root_certificates(roots);
        let mut config = match identity {
            Some(key) => config.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(key))),
            None => config.with_no_client_auth(),
        };
        config.alpn_protocols = vec![b"h2".to_vec()];
        let connector = TlsConnector::from(Arc::new(config));
        let stream = connector.connect("localhost".try_into()?, dial(endpoint).await).await?;
        assert_eq!(stream.get_ref().1.alpn_protocol(), Some(&b"h2"[..]));
        Self::over(Box::new(stream)).await
    }

    async fn over(connection: Connection) -> Result<Self> {
        // h2 limits unread small frames by the size of this window.
        let (requests, connection) = h2::client::Builder::new()
            .initial_connection_window_size(8 << 20)
            .handshake(connection)
            .await?;
        tokio::spawn(connection);
        Ok(Self(requests))
    }

    /// Starts a call, and leaves its body to the caller.
    pub async fn open(&self, path: &str) -> Result<(ResponseFuture, SendStream<Bytes>)> {
        let request = Request::post(format!("http://localhost{path}"))
            .header("content-type", "application/grpc")
            .body(())?;
        Ok(self.0.clone().ready().await?.send_request(request, false)?)
    }

    /// Sends `body` as it is, and gives the reply's messages.
    pub async fn send(&self, path: &str, body: Bytes) -> Result<Vec<String>> {
        let (response, mut request) = self.open(path).await?;
        request.send_data(body, true)?;
        messages(response).await
    }

    pub async fn call(&self, method: &str, message: &str) -> Result<Vec<String>> {
        self.send(&format!("/tfplugin6.Provider/{method}"), frame(message.as_bytes())).await
    }
}

/// The messages of a reply, or its status if that is not 0.
pub async fn messages(response: ResponseFuture) -> Result<Vec<String>> {
    let (head, mut body) = response.await?.into_parts();
    assert_eq!(head.headers["content-type"], "application/grpc");
    if let Some(status) = head.headers.get("grpc-status") {
        return Err(format!("status {}", status.to_str()?).into());
    }
    let mut bytes = Vec::new();
    while let Some(chunk) = body.data().await.transpose()? {
        body.flow_control().release_capacity(chunk.len())?;
        bytes.extend_from_slice(&chunk);
    }
    assert_eq!(body.trailers().await?.unwrap()["grpc-status"], "0");
    let (mut messages, mut rest) = (Vec::new(), &bytes[..]);
    while let Some(([_, length @ ..], tail)) = rest.split_first_chunk::<5>() {
        let message;
        (message, rest) = tail.split_at(u32::from_be_bytes(*length) as usize);
        messages.push(str::from_utf8(message)?.to_owned());
    }
    Ok(messages)
}
