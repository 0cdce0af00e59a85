//! A gRPC client and a server, for what Terraform or the SDK cannot be made to send, or only slowly.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;

use bytes::Bytes;
use hyper::server::conn::http2;
use hyper_util::rt::{TokioExecutor, TokioIo};
use prost::Message;
use provider_sdk::DebugServer;
use provider_sdk::value::{Type, Value};
use provider_sdk_proto::BytesCodec;
use provider_sdk_proto::tfplugin6::DynamicValue;
use tokio::io::{AsyncRead, AsyncWrite};
use tonic::transport::{Channel, Endpoint};
use tonic::{Request, Response, Status, Streaming};

/// Any connection.
pub trait Duplex: AsyncRead + AsyncWrite + Send + Unpin + 'static {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin + 'static> Duplex for T {}

/// One connection, and so one instance of a debug server's provider. Its methods panic on failure.
#[derive(Clone)]
pub struct Client {
    grpc: tonic::client::Grpc<Channel>,
    protocol: u8,
}

/// The messages of one answer. Dropping it cancels the call.
pub struct Events(Streaming<Bytes>);

impl Client {
    /// Connects to a provider that runs in this process.
    pub async fn attach(server: &DebugServer) -> Self {
        let reattach: serde_json::Value = serde_json::from_str(&server.reattach()).unwrap();
        let socket = reattach["Addr"]["String"].as_str().unwrap();
        Self::connect(socket, reattach["ProtocolVersion"].to_string().parse().unwrap()).await
    }

    /// Connects, without TLS, to the address in a handshake.
    pub async fn connect(socket: &str, protocol: u8) -> Self {
        #[cfg(unix)]
        let stream = tokio::net::UnixStream::connect(socket).await;
        #[cfg(windows)]
        let stream = tokio::net::TcpStream::connect(socket).await;
        Self::over(stream.unwrap(), protocol).await
    }

    /// Speaks `protocol` over any stream.
    pub async fn over(stream: impl Duplex, protocol: u8) -> Self {
        let mut stream = Some(TokioIo::new(stream));
        let connect_once = tower::service_fn(move |_| {
            std::future::ready(stream.take().ok_or(io::Error::other("the connection has closed")))
        });
        let channel = Endpoint::from_static("http://localhost")
            .initial_stream_window_size(1 << 20)
            .initial_connection_window_size(1 << 24)
            .connect_with_connector_lazy(connect_once);
        Self {
            grpc: tonic::client::Grpc::new(channel).max_decoding_message_size(usize::MAX),
            protocol,
        }
    }

    /// Makes a call that has one answer.
    pub async fn call<R: Message + Default>(&self, method: &str, request: &impl Message) -> R {
        let mut events = self.start(method, &request.encode_to_vec()).await;
        let answer = events.next().await.unwrap_or_else(|| panic!("{method} gave no answer"));
        assert!(events.next::<R>().await.is_none(), "{method} answered twice");
        answer
    }

    /// Starts a call with any bytes as its request.
    pub async fn start(&self, method: &str, request: &[u8]) -> Events {
        let path = format!("/tfplugin{}.Provider/{method}", self.protocol);
        self.try_start(&path, request).await.unwrap()
    }

    /// Starts a call of any service, and says why if that fails.
    pub async fn try_start(&self, path: &str, request: &[u8]) -> Result<Events, Status> {
        let mut grpc = self.grpc.clone();
        grpc.ready().await.map_err(|error| Status::from_error(error.into()))?;
        let request = Request::new(Bytes::copy_from_slice(request));
        let response = grpc.server_streaming(request, path.parse().unwrap(), BytesCodec).await?;
        Ok(Events(response.into_inner()))
    }
}

impl Events {
    /// The next message, or `None` at the end.
    pub async fn next<R: Message + Default>(&mut self) -> Option<R> {
        Some(R::decode(self.0.message().await.unwrap()?).unwrap())
    }
}

/// Serves protocol 6 on one connection. `answer` takes an RPC's name and its encoded request.
pub async fn serve(
    stream: impl Duplex,
    answer: impl Fn(&str, Bytes) -> Bytes + Send + Sync + 'static,
) -> hyper::Result<()> {
    let answer = Arc::new(answer);
    let route = |request: hyper::Request<_>| {
        let answer = Arc::clone(&answer);
        async move {
            let path = request.uri().path().to_owned();
            let Some(method) = path.strip_prefix("/tfplugin6.Provider/") else {
                return Ok::<_, Infallible>(Status::unimplemented(path).into_http());
            };
            let method = tower::service_fn(|request: Request<Bytes>| {
                std::future::ready(Ok(Response::new(answer(method, request.into_inner()))))
            });
            Ok(tonic::server::Grpc::new(BytesCodec).unary(method, request).await)
        }
    };
    let service = hyper::service::service_fn(route);
    http2::Builder::new(TokioExecutor::new()).serve_connection(TokioIo::new(stream), service).await
}

/// A value as a request holds it.
pub fn pack(value: &Value, ty: &Type) -> Option<DynamicValue> {
    Some(DynamicValue { msgpack: value.to_msgpack(ty).unwrap().into(), json: Bytes::new() })
}

/// The value in an answer.
pub fn unpack(value: Option<&DynamicValue>, ty: &Type) -> Value {
    value.map_or(Value::Null, |value| Value::from_msgpack(&value.msgpack, ty).unwrap())
}
