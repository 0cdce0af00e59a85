//! gRPC over one HTTP/2 connection. Messages pass through as bytes.

use std::future::poll_fn;
use std::io::Cursor;
use std::sync::Arc;

use bytes::buf::Chain;
use bytes::{Buf, Bytes, BytesMut};
use h2::server::SendResponse;
use h2::{Reason, RecvStream, SendStream};
use http::header::{CONTENT_TYPE, HeaderName, HeaderValue};
use http::{HeaderMap, Request, Response};
use tokio::sync::{Notify, mpsc};

use super::listener::Connection;
use crate::server::backend::{Backend, Instance, Protocol, Reply};

/// The largest request, in bytes; the same as in Go providers.
pub(super) const MAX_REQUEST: usize = 256 << 20;

/// Before each message stand a byte that says whether it is compressed, and its length.
const PREFIX: usize = 5;

const STATUS: HeaderName = HeaderName::from_static("grpc-status");
const OK: HeaderValue = HeaderValue::from_static("0");
const UNIMPLEMENTED: HeaderValue = HeaderValue::from_static("12");

/// A message behind its prefix.
type Framed = Chain<Cursor<[u8; PREFIX]>, Bytes>;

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

    pub(super) async fn serve(self, connection: Connection) -> Result<(), h2::Error> {
        let mut connection = h2::server::Builder::new()
            // Terraform's `-parallelism` is the only limit, and it may cancel all calls at once.
            .max_pending_accept_reset_streams(usize::MAX)
            // Requests are read as they arrive, so wide windows cost no memory.
            .initial_window_size(16 << 20)
            .initial_connection_window_size(64 << 20)
            .max_frame_size(1 << 20)
            .max_header_list_size(16 << 10)
            .handshake(connection)
            .await?;
        while let Some((request, response)) = connection.accept().await.transpose()? {
            tokio::spawn(self.clone().answer(request, response));
        }
        Ok(())
    }

    /// An error means that the client no longer listens, and drops the call.
    async fn answer(
        self,
        request: Request<RecvStream>,
        mut response: SendResponse<Framed>,
    ) -> Result<(), h2::Error> {
        let mut head = Response::new(());
        head.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
        let mut body = match self.call(request).await {
            // The head waits for the message, so that they leave in one write with the trailers.
            Some(Reply::One(reply)) => {
                let message = tokio::select! {
                    biased;
                    message = reply => message,
                    reset = poll_fn(|cx| response.poll_reset(cx)) => return Err(reset?.into()),
                };
                let mut body = response.send_response(head, false)?;
                body.send_data(frame(message)?, false)?;
                body
            }
            Some(Reply::Many(messages)) => {
                stream(messages, response.send_response(head, false)?).await?
            }
            None => {
                let reason = HeaderValue::from_static("this provider has no such RPC");
                head.headers_mut().insert(STATUS, UNIMPLEMENTED);
                head.headers_mut().insert("grpc-message", reason);
                return response.send_response(head, true).map(drop);
            }
        };
        body.send_trailers(HeaderMap::from_iter([(STATUS, OK)]))
    }

    /// Gives `None` if there is no such RPC.
    async fn call(self, request: Request<RecvStream>) -> Option<Reply> {
        let (head, body) = request.into_parts();
        let (protocol, method) = match head.uri.path().rsplit_once('/')? {
            ("/tfplugin6.Provider", method) => (Protocol::V6, method),
            ("/tfplugin5.Provider", method) => (Protocol::V5, method),
            ("/plugin.GRPCController", "Shutdown") => {
                self.shutdown.notify_one();
                return Some(Reply::One(Box::pin(async { Bytes::new() })));
            }
            _ => return None,
        };
        if !self.backend.protocols().contains(&protocol) {
            return None;
        }
        self.instance.call(protocol, method, receive(body).await)
    }
}

/// Reads a request's one message. One that is too large is refused by its length prefix.
async fn receive(mut body: RecvStream) -> Result<Bytes, String> {
    let malformed = |how: &str| format!("the request is cut short or malformed: {how}");
    let not_one = || "the request does not hold exactly one message".to_owned();
    let (mut received, mut size) = (BytesMut::new(), None);
    while let Some(chunk) = body.data().await {
        let chunk = chunk.map_err(|error| malformed(&error.to_string()))?;
        // This fails only for more than was received.
        let _ = body.flow_control().release_capacity(chunk.len());
        received.extend_from_slice(&chunk);
        if let (None, Some(mut prefix)) = (size, received.get(..PREFIX)) {
            let (is_compressed, length) = (prefix.get_u8() != 0, prefix.get_u32() as usize);
            if is_compressed {
                return Err(malformed("it is compressed"));
            }
            if length > MAX_REQUEST {
                return Err(format!("the request is over the limit of {} MiB", MAX_REQUEST >> 20));
            }
            received.reserve((PREFIX + length).saturating_sub(received.len()));
            size = Some(PREFIX + length);
        }
        if size.is_some_and(|size| received.len() > size) {
            return Err(not_one());
        }
    }
    match size == Some(received.len()) {
        true => Ok(received.freeze().slice(PREFIX..)),
        false if received.is_empty() => Err(not_one()),
        false => Err(malformed("it ends before its message does")),
    }
}

/// Sends each message once the client has room, so that a slow client holds the provider up.
async fn stream(
    mut messages: mpsc::Receiver<Bytes>,
    mut body: SendStream<Framed>,
) -> Result<SendStream<Framed>, h2::Error> {
    loop {
        let message = tokio::select! {
            biased;
            reset = poll_fn(|cx| body.poll_reset(cx)) => return Err(reset?.into()),
            message = messages.recv() => message,
        };
        let Some(message) = message else { return Ok(body) };
        body.reserve_capacity(1);
        while body.capacity() == 0 {
            poll_fn(|cx| body.poll_capacity(cx)).await.ok_or(Reason::CANCEL)??;
        }
        body.send_data(frame(message)?, false)?;
    }
}

/// Replies have no limit but gRPC's own: refusing one could lose the state of an object that now
/// exists.
fn frame(message: Bytes) -> Result<Framed, h2::Error> {
    let length = u32::try_from(message.len()).map_err(|_| Reason::INTERNAL_ERROR)?;
    let [a, b, c, d] = length.to_be_bytes();
    Ok(Cursor::new([0, a, b, c, d]).chain(message))
}
