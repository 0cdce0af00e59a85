//! gRPC over one connection. Messages pass through as bytes.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;

use bytes::Bytes;
use hyper::body::Incoming;
use hyper::server::conn::http2;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use provider_sdk_proto::BytesCodec;
use tokio::sync::Notify;
use tokio_stream::wrappers::ReceiverStream;
use tokio_stream::{Stream, StreamExt};
use tonic::body::Body;
use tonic::server::{Grpc, StreamingService};
use tonic::{Code, Status, Streaming};

use super::listener::Connection;
use crate::server::backend::{Backend, Protocol, Reply, Session};

/// The largest request, in bytes; the same as in Go providers. Replies have no limit but gRPC's
/// own: refusing one could lose the state of an object that now exists.
pub(super) const MAX_REQUEST: usize = 256 << 20;

type Messages = Pin<Box<dyn Stream<Item = Result<Bytes, Status>> + Send>>;

/// Hands the calls of a connection to a session. Clones share the session.
#[derive(Clone)]
pub(super) struct GrpcService {
    protocols: Arc<[Protocol]>,
    pub(super) session: Arc<dyn Session>,
    /// Notified when the client asks the process to end.
    pub(super) shutdown: Arc<Notify>,
}

impl GrpcService {
    pub(super) fn new(backend: &dyn Backend) -> Self {
        let protocols = backend.protocols().into();
        Self { protocols, session: backend.session(), shutdown: Arc::default() }
    }

    pub(super) async fn serve(self, connection: Connection) -> hyper::Result<()> {
        let answer = |request| {
            let service = self.clone();
            async { Ok::<_, Infallible>(service.answer(request).await) }
        };
        http2::Builder::new(TokioExecutor::new())
            // Terraform's `-parallelism` is the only limit, and it may cancel all calls at once.
            .max_concurrent_streams(None)
            .max_pending_accept_reset_streams(usize::MAX)
            // Requests are read as they arrive, so wide windows cost no memory.
            .initial_stream_window_size(16 << 20)
            .initial_connection_window_size(64 << 20)
            .max_frame_size(1 << 20)
            .auto_date_header(false)
            .serve_connection(TokioIo::new(connection), service_fn(answer))
            .await
    }

    async fn answer(self, request: hyper::Request<Incoming>) -> hyper::Response<Body> {
        let target = match request.uri().path().rsplit_once('/') {
            Some(("/tfplugin6.Provider", method)) => self.provider_method(Protocol::V6, method),
            Some(("/tfplugin5.Provider", method)) => self.provider_method(Protocol::V5, method),
            Some(("/plugin.GRPCController", "Shutdown")) => Some(Target::Shutdown(self.shutdown)),
            _ => None,
        };
        let Some(target) = target else { return no_such_rpc().into_http() };
        // To tonic every RPC is a stream, which leaves it to us what a faulty request is told.
        Grpc::new(BytesCodec)
            .max_decoding_message_size(MAX_REQUEST)
            .streaming(target, request)
            .await
    }

    fn provider_method(self, protocol: Protocol, method: &str) -> Option<Target> {
        let Self { protocols, session, .. } = self;
        protocols.contains(&protocol).then(|| Target::Provider {
            session,
            protocol,
            method: method.to_owned(),
        })
    }
}

/// What a request's path names.
#[derive(Clone)]
enum Target {
    Provider { session: Arc<dyn Session>, protocol: Protocol, method: String },
    Shutdown(Arc<Notify>),
}

impl StreamingService<Bytes> for Target {
    type Response = Bytes;
    type ResponseStream = Messages;
    type Future = Pin<Box<dyn Future<Output = Result<tonic::Response<Messages>, Status>> + Send>>;

    fn call(&mut self, request: tonic::Request<Streaming<Bytes>>) -> Self::Future {
        let target = self.clone();
        Box::pin(async { target.reply(request.into_inner()).await.map(tonic::Response::new) })
    }
}

impl Target {
    async fn reply(self, request: Streaming<Bytes>) -> Result<Messages, Status> {
        let request = only_message(request).await;
        let message = match self {
            Self::Shutdown(shutdown) => {
                shutdown.notify_one();
                Bytes::new()
            }
            Self::Provider { session, protocol, method } => {
                match session.call(protocol, &method, request).ok_or_else(no_such_rpc)? {
                    Reply::Unary(message) => message.await,
                    Reply::Stream(events) => {
                        return Ok(Box::pin(ReceiverStream::new(events).map(Ok)));
                    }
                }
            }
        };
        Ok(Box::pin(tokio_stream::once(Ok(message))))
    }
}

fn no_such_rpc() -> Status {
    Status::unimplemented("this provider has no such RPC")
}

/// Reads a request's one message. One that is too large is refused by its length prefix.
async fn only_message(mut request: Streaming<Bytes>) -> Result<Bytes, String> {
    let reason = |status: Status| match status.code() {
        Code::OutOfRange => format!("the request is over the limit of {} MiB", MAX_REQUEST >> 20),
        _ => format!("the request is cut short or malformed: {}", status.message()),
    };
    let first = request.message().await.map_err(reason)?;
    let second = request.message().await.map_err(reason)?;
    first
        .filter(|_| second.is_none())
        .ok_or_else(|| "the request does not hold exactly one message".to_owned())
}
