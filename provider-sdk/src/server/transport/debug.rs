//! A server that Terraform attaches to instead of launching it.

use std::sync::{Arc, Weak};
use std::{fmt, io, process};

use serde_json::json;

use super::accept;
use super::grpc::GrpcService;
use super::listener::{Endpoint, Listener};
use super::server_thread::ServerThread;
use crate::server::backend::Backend;
use crate::server::log::Capture;

/// A provider served from a background thread of this process, for tests.
///
/// Terraform finds it through the variable `TF_REATTACH_PROVIDERS`. Each connection gets its own
/// instance of the provider, as if Terraform had launched a process for it. Any number of servers
/// can run at once. Dropping one stops it, removes its socket and drops its clients.
pub struct DebugServer {
    name: String,
    address: String,
    reattach: String,
    log: Capture,
    /// The thread owns it, so that the clients are dropped there.
    backend: Weak<dyn Backend>,
    thread: Option<ServerThread>,
}

impl DebugServer {
    pub(crate) fn start(backend: Arc<dyn Backend>) -> io::Result<DebugServer> {
        let log = Capture::default();
        let start = || ServerThread::start(Arc::clone(&backend));
        let thread = tracing::dispatcher::with_default(&log.dispatch(backend.name()), start)?;
        let _entered = thread.runtime.enter();
        let listener = Listener::bind()?;
        let reattach = reattach(&*backend, &listener.endpoint).to_string();
        let served = Arc::clone(&backend);
        let service = move || GrpcService::new(&*served);
        thread.runtime.spawn(accept::until(std::future::pending::<()>(), listener, None, service));
        Ok(Self {
            name: backend.name().to_owned(),
            address: backend.address().to_owned(),
            reattach,
            log,
            backend: Arc::downgrade(&backend),
            thread: Some(thread),
        })
    }

    /// The provider's type name, such as `files`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The provider's registry address, such as `registry.terraform.io/hashicorp/files`.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// The JSON object that tells Terraform how to reach this server, on its highest protocol.
    ///
    /// `TF_REATTACH_PROVIDERS` holds a JSON object with one such value for each provider, under
    /// that provider's [address](Self::address).
    pub fn reattach(&self) -> String {
        self.reattach.clone()
    }

    /// What this server has logged since the last call, from the debug level up, as readable text.
    ///
    /// Sensitive values are masked. Beyond 1 MiB, the oldest records are dropped.
    pub fn take_log(&self) -> String {
        self.log.take()
    }

    /// For the testing kit: what the provider's binary prints for `--describe`.
    #[doc(hidden)]
    pub fn description(&self) -> Option<String> {
        self.backend.upgrade()?.description()
    }

    /// For the testing kit: one state of a resource in the spelling of another. A binary answers
    /// the same question on its standard input, with the argument `--respell`.
    #[doc(hidden)]
    pub fn respell(&self, question: &str) -> Option<String> {
        self.backend.upgrade()?.respell(question)
    }
}

impl Drop for DebugServer {
    /// Waits up to 1.5 seconds for the calls and destructors that are left.
    fn drop(&mut self) {
        drop(self.thread.take());
    }
}

impl fmt::Debug for DebugServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DebugServer")
            .field("address", &self.address())
            .field("reattach", &self.reattach)
            .finish_non_exhaustive()
    }
}

/// One provider's entry in `TF_REATTACH_PROVIDERS`.
pub(super) fn reattach(backend: &dyn Backend, endpoint: &Endpoint) -> serde_json::Value {
    json!({
        "Protocol": "grpc",
        "ProtocolVersion": backend.protocols().last().map(|&protocol| protocol as u8),
        "Pid": process::id(),
        // Keeps Terraform from ending the process after its command.
        "Test": true,
        "Addr": { "Network": endpoint.network, "String": endpoint.address },
    })
}
