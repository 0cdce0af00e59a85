//! gRPC over one HTTP/2 connection. Messages pass through as bytes.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;

use bytes::{Buf, BufMut, Bytes};
use hyper::body::Incoming;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http2;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::sync::Notify;
use tokio_stream::wrappers::ReceiverStream;
use tokio_stream::{Stream, StreamExt};
use tonic::body::Body;
use tonic::codec::{BufferSettings, DecodeBuf, Decoder, EncodeBody, EncodeBuf, Encoder};
use tonic::{Code, Status, Streaming};

use super::listener::Connection;
use crate::server::backend::{Backend, Instance, Protocol, Reply};

/// The largest request, in bytes; the same as in Go providers.
pub(super) const MAX_REQUEST: usize = 256 << 20;

type Messages = Pin<Box<dyn Stream<Item = Bytes> + Send>>;

/// Answers the calls of a connection.
#[derive(Clone)]
pub(super) struct Service {
    backend: Arc<dyn Backend>,
    instance: Arc<dyn Instance>,
    /// Notified when the client asks the process to end.
    pub(super) shutdown: Arc<Notify>,
}

impl Service {
    /// Starts an instance of the provider, which clones of the service share.
    pub(super) fn new(backend: &Arc<dyn Backend>) -> Self {
        Self { backend: backend.clone(), instance: backend.instance(), shutdown: Arc::default() }
    }

    pub(super) async fn serve(self, connection: Connection) -> hyper::Result<()> {
        let answer = service_fn(move |request| {
            let service = self.clone();
            async move { Ok::<_, Infallible>(respond(service.call(request).await)) }
        });
        http2::Builder::new(TokioExecutor::new())
            .auto_date_header(false)
            // Terraform's `-parallelism` is the only limit, and it may cancel all calls at once.
            .max_concurrent_streams(None)
            .max_pending_accept_reset_streams(usize::MAX)
            // Requests are read as they arrive, so wide windows cost no memory.
            .initial_stream_window_size(16 << 20)
            .initial_connection_window_size(64 << 20)
            .max_frame_size(1 << 20)
            .serve_connection(TokioIo::new(connection), answer)
            .await
    }

    /// Gives `None` if there is no such RPC.
    async fn call(self, request: Request<Incoming>) -> Option<Messages> {
        let (head, body) = request.into_parts();
        let (protocol, method) = match head.uri.path().rsplit_once('/')? {
            ("/tfplugin6.Provider", method) => (Protocol::V6, method),
            ("/tfplugin5.Provider", method) => (Protocol::V5, method),
            ("/plugin.GRPCController", "Shutdown") => {
                self.shutdown.notify_one();
                return Some(Box::pin(tokio_stream::once(Bytes::new())));
            }
            _ => return None,
        };
        if !self.backend.protocols().contains(&protocol) {
            return None;
        }
        Some(match self.instance.call(protocol, method, receive(body).await)? {
            // Awaited here, so that headers, message and trailers leave in one write.
            Reply::One(reply) => Box::pin(tokio_stream::once(reply.await)),
            Reply::Many(replies) => Box::pin(ReceiverStream::new(replies)),
        })
    }
}

/// Reads a request's one message. One that is too large is refused by its length prefix.
async fn receive(body: Incoming) -> Result<Bytes, String> {
    let mut messages = Streaming::new_request(PassThrough, body, None, Some(MAX_REQUEST));
    let reason = |status: Status| match status.code() {
        Code::OutOfRange => format!("the request is over the limit of {} MiB", MAX_REQUEST >> 20),
        _ => format!("the request is cut short or malformed: {}", status.message()),
    };
    let message = messages.message().await.map_err(reason)?;
    match (message, messages.message().await.map_err(reason)?) {
        (Some(message), None) => Ok(message),
        _ => Err("the request does not hold exactly one message".to_owned()),
    }
}

fn respond(messages: Option<Messages>) -> Response<Body> {
    let Some(messages) = messages else {
        return Status::unimplemented("this provider has no such RPC").into_http();
    };
    // Replies have no limit: refusing one could lose the state of an object that now exists.
    let body = EncodeBody::new_server(PassThrough, messages.map(Ok), None, <_>::default(), None);
    let mut response = Response::new(Body::new(body));
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
    response
}

struct PassThrough;

impl PassThrough {
    /// Buffers grow to a message's size in one step, so they start out small.
    fn buffers() -> BufferSettings {
        BufferSettings::new(512, 32 << 10)
    }
}

impl Decoder for PassThrough {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, source: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(source.copy_to_bytes(source.remaining())))
    }

    fn buffer_settings(&self) -> BufferSettings {
        Self::buffers()
    }
}

impl Encoder for PassThrough {
    type Item = Bytes;
    type Error = Status;

    fn encode(&mut self, message: Bytes, target: &mut EncodeBuf<'_>) -> Result<(), Status> {
        target.put_slice(&message);
        Ok(())
    }

    fn buffer_settings(&self) -> BufferSettings {
        Self::buffers()
    }
}
