//! Calls a provider on the caller's own thread, for the SDK's model check and benchmarks.

use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use bytes::Bytes;

use super::backend::{Backend, Protocol, Reply};

/// Starts an instance of the provider, and returns the function that answers its unary RPCs.
pub(super) fn connect(backend: &dyn Backend) -> Connection {
    let instance = backend.instance();
    Box::new(move |method, request| {
        let reply = Arc::clone(&instance).call(Protocol::V6, method, Ok(request));
        let Some(Reply::One(mut answer)) = reply else { panic!("{method} is no unary RPC") };
        match answer.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(answer) => answer,
            Poll::Pending => panic!("a direct call must be made outside any async runtime"),
        }
    })
}

/// Takes an RPC's name and its encoded request.
pub(super) type Connection = Box<dyn Fn(&str, Bytes) -> Bytes + Send + Sync>;
