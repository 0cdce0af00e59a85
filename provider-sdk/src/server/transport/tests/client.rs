//! A gRPC client that plays Terraform's part, or plays it badly.

use std::error::Error;
use std::sync::Arc;

use bytes::Bytes;
use http_body_util::StreamBody;
use hyper::body::Frame;
use hyper::client::conn::http2::{self, SendRequest};
use hyper_util::rt::{TokioExecutor, TokioIo};
use p521::ecdsa::signature::Signer as _;
use provider_sdk_proto::BytesCodec;
use provider_sdk_proto::tls::crypto_provider;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::sign::{CertifiedKey, Signer, SigningKey, SingleCertAndKey};
use rustls::{
    ClientConfig, RootCertStore, SignatureAlgorithm, SignatureScheme, SupportedProtocolVersion,
};
use tokio_rustls::TlsConnector;
use tokio_stream::{Stream, StreamExt};
use tonic::body::Body;
use tonic::{Status, Streaming};

use crate::server::transport::listener::{Connection, Endpoint};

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

#[derive(Clone)]
pub struct Client(SendRequest<Body>);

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
        let (requests, connection) = http2::Builder::new(TokioExecutor::new())
            .initial_max_send_streams(usize::MAX)
            .handshake(TokioIo::new(connection))
            .await?;
        tokio::spawn(connection);
        Ok(Self(requests))
    }

    /// Starts a call that sends any number of messages.
    pub async fn open(
        &self,
        path: &str,
        messages: impl Stream<Item = Bytes> + Send + 'static,
    ) -> Result<Streaming<Bytes>> {
        self.open_with(path, messages, |body| body).await
    }

    /// Sends `bytes` in the place of a body that gRPC has framed. The body ends only if `ends`.
    pub async fn send_malformed(&self, bytes: &'static [u8], ends: bool) -> Result<Vec<String>> {
        let malformed = move |_| {
            let chunk = tokio_stream::once(Ok::<_, Status>(Frame::data(Bytes::from_static(bytes))));
            let rest = tokio_stream::pending().take(usize::from(!ends));
            Body::new(StreamBody::new(chunk.chain(rest)))
        };
        let path = "/tfplugin6.Provider/Echo";
        texts(self.open_with(path, tokio_stream::empty(), malformed).await?).await
    }

    async fn open_with(
        &self,
        path: &str,
        messages: impl Stream<Item = Bytes> + Send + 'static,
        change_body: impl Fn(Body) -> Body,
    ) -> Result<Streaming<Bytes>> {
        let send =
            |request: hyper::Request<Body>| self.0.clone().send_request(request.map(&change_body));
        let origin = "http://localhost".parse()?;
        let mut client = tonic::client::Grpc::with_origin(tower::service_fn(send), origin)
            .max_decoding_message_size(usize::MAX);
        let reply =
            client.streaming(tonic::Request::new(messages), path.parse()?, BytesCodec).await;
        Ok(reply.map_err(|status| format!("{:?}", status.code()))?.into_inner())
    }

    /// Sends `messages`, and gives the reply's.
    pub async fn send(&self, path: &str, messages: &[&str]) -> Result<Vec<String>> {
        let messages: Vec<Bytes> = messages.iter().map(|&text| text.to_owned().into()).collect();
        texts(self.open(path, tokio_stream::iter(messages)).await?).await
    }

    pub async fn call(&self, method: &str, message: &str) -> Result<Vec<String>> {
        self.send(&format!("/tfplugin6.Provider/{method}"), &[message]).await
    }
}

async fn texts(mut reply: Streaming<Bytes>) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    while let Some(message) = reply.message().await? {
        texts.push(String::from_utf8(message.into())?);
    }
    Ok(texts)
}
