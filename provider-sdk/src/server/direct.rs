//! Calls a provider on the caller's own thread, for the simulator, the model check and benchmarks.

use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll, Waker};

use bytes::Bytes;
use tokio::runtime::Runtime;
use tracing::Dispatch;

use super::backend::{Backend, Protocol, Reply};
use super::log::Capture;
use super::rpc::RegistryBackend;
use crate::dispatch::Scheduler;

/// Takes an RPC's name and its encoded request.
type Connection = Box<dyn Fn(&str, Bytes) -> Bytes + Send + Sync>;

/// A provider without a transport. It is for the testing kit, and may change in any release.
pub struct Direct {
    backend: RegistryBackend,
    log: Option<(Capture, Dispatch)>,
}

impl Direct {
    pub(super) fn new(backend: RegistryBackend) -> Self {
        // One for the process, since the model check makes a million servers.
        static SHARED: LazyLock<Arc<Scheduler>> =
            LazyLock::new(|| Arc::new(Scheduler::on_callers_thread(None)));
        Self { backend: RegistryBackend { scheduler: Arc::clone(&SHARED), ..backend }, log: None }
    }

    /// Gives the provider a log and a runtime of its own: `virtual_time`, or else a new one.
    pub fn isolate(&mut self, virtual_time: Option<Arc<Runtime>>) {
        self.backend.scheduler = Arc::new(Scheduler::on_callers_thread(virtual_time));
        let capture = Capture::default();
        let dispatch = capture.dispatch(self.name());
        self.log = Some((capture, dispatch));
    }

    /// Starts an instance of the provider, and returns the function that answers its unary RPCs.
    pub fn connect(&self) -> Connection {
        let session = self.backend.session();
        Box::new(move |method, request| {
            let reply = Arc::clone(&session).call(Protocol::V6, method, Ok(request));
            let Some(Reply::Unary(mut answer)) = reply else { panic!("{method} is no unary RPC") };
            match answer.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(answer) => answer,
                Poll::Pending => unreachable!("this scheduler runs a call to its end"),
            }
        })
    }

    /// Runs `calls`, and returns what an isolated provider has logged since the last time.
    pub fn logging<T>(&self, calls: impl FnOnce() -> T) -> (T, String) {
        let Some((capture, dispatch)) = &self.log else { return (calls(), String::new()) };
        (tracing::dispatcher::with_default(dispatch, calls), capture.take())
    }

    /// As [`DebugServer::name`](super::DebugServer::name).
    pub fn name(&self) -> &str {
        self.backend.name()
    }

    /// As [`DebugServer::address`](super::DebugServer::address).
    pub fn address(&self) -> &str {
        self.backend.address()
    }

    /// As [`Server::describe`](super::Server::describe).
    pub fn describe(&self) -> String {
        RegistryBackend::describe(&self.backend)
    }

    /// As [`DebugServer::respell`](super::DebugServer::respell).
    pub fn respell(&self, question: &str) -> Option<String> {
        self.backend.respell(question)
    }
}
