//! Calls a provider on the caller's own thread, for the SDK's model check and benchmarks.

use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll, Waker};

use bytes::Bytes;

use super::backend::{Backend, Protocol, Reply};
use crate::dispatch::Scheduler;

/// One for the process, since the model check makes a million servers.
pub(super) fn scheduler() -> Arc<Scheduler> {
    static SCHEDULER: LazyLock<Arc<Scheduler>> = LazyLock::new(|| {
        let mut scheduler = Scheduler::new();
        scheduler.runs_on_callers_thread = true;
        Arc::new(scheduler)
    });
    Arc::clone(&SCHEDULER)
}

/// Starts an instance of the provider, and returns the function that answers its unary RPCs.
pub(super) fn connect(backend: &dyn Backend) -> DirectClient {
    let session = backend.session();
    Box::new(move |method, request| {
        let reply = Arc::clone(&session).call(Protocol::V6, method, Ok(request));
        let Some(Reply::Unary(mut answer)) = reply else { panic!("{method} is no unary RPC") };
        match answer.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(answer) => answer,
            Poll::Pending => unreachable!("this scheduler runs a call to its end"),
        }
    })
}

/// Takes an RPC's name and its encoded request.
pub(super) type DirectClient = Box<dyn Fn(&str, Bytes) -> Bytes + Send + Sync>;
