//! tonic's client on one HTTP/2 connection with mutual TLS.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use hyper::body::Incoming;
use hyper::client::conn::http2::{self, SendRequest};
use hyper::{Request, Response, Uri};
use hyper_util::rt::{TokioExecutor, TokioIo};
use rustls::ClientConfig;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::io::{AsyncRead, AsyncWrite, BufReader};
use tokio::net::TcpStream;
use tokio::task::AbortHandle;
use tokio_rustls::TlsConnector;
use tonic::body::Body;
use tonic::client::Grpc;
use tonic::{Status, Streaming};

use super::handshake::{Address, Handshake};
use crate::BytesCodec;
use crate::tls::{OnlyPeer, crypto_provider};

type AnyError = Box<dyn std::error::Error + Send + Sync>;

trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

#[derive(Clone)]
pub(super) struct Connection {
    sender: SendRequest<Body>,
    task: AbortHandle,
}

impl Connection {
    pub(super) async fn open(
        handshake: Handshake,
        certificate: CertificateDer<'static>,
        key: PrivateKeyDer<'static>,
    ) -> Result<Self, AnyError> {
        let mut config = ClientConfig::builder_with_provider(crypto_provider())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(OnlyPeer::new(handshake.certificate))
            .with_client_auth_cert(vec![certificate], key)?;
        config.alpn_protocols = vec![b"h2".to_vec()];

        let socket: Box<dyn Duplex> = match &handshake.address {
            #[cfg(unix)]
            Address::Unix(path) => Box::new(tokio::net::UnixStream::connect(path).await?),
            Address::Loopback(address) => {
                let socket = TcpStream::connect(address).await?;
                socket.set_nodelay(true)?;
                Box::new(socket)
            }
        };
        // rustls alone would read 4 KiB at a time.
        let socket = BufReader::with_capacity(32 << 10, socket);
        let connector = TlsConnector::from(Arc::new(config));
        let secured = connector.connect("localhost".try_into()?, socket).await?;
        // The peer has proved that the socket is the plugin's. No second connection is needed,
        // and a plugin that is killed would leave the file behind.
        #[cfg(unix)]
        if let Address::Unix(path) = &handshake.address {
            let _ = std::fs::remove_file(path);
        }

        let (sender, connection) = http2::Builder::new(TokioExecutor::new())
            .initial_stream_window_size(4 << 20)
            // A stream whose reader is behind must not hold up the other calls.
            .initial_connection_window_size(1 << 30)
            .handshake(TokioIo::new(secured))
            .await?;
        Ok(Self { sender, task: tokio::spawn(connection).abort_handle() })
    }

    /// Hangs up, once the calls under way have ended.
    pub(super) fn close(&self) {
        self.task.abort();
    }

    pub(super) fn is_closed(&self) -> bool {
        self.sender.is_closed()
    }

    /// On the wire, a call with one answer is a stream of one message.
    pub(super) async fn call(
        &self,
        path: &str,
        request: Bytes,
    ) -> Result<Streaming<Bytes>, Status> {
        let path = path.parse().map_err(|_| Status::unimplemented("no such RPC"))?;
        // Refusing a large answer could lose the state of an object that now exists.
        let mut client = Grpc::with_origin(self.clone(), Uri::from_static("https://localhost"))
            .max_decoding_message_size(usize::MAX);
        let response = client.server_streaming(tonic::Request::new(request), path, BytesCodec);
        Ok(response.await?.into_inner())
    }
}

impl tower_service::Service<Request<Body>> for Connection {
    type Response = Response<Incoming>;
    type Error = hyper::Error;
    type Future = Pin<Box<dyn Future<Output = hyper::Result<Self::Response>> + Send>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<hyper::Result<()>> {
        self.sender.poll_ready(context)
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        Box::pin(self.sender.send_request(request))
    }
}
