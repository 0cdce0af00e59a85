//! A server that Terraform attaches to instead of launching it.

use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::{fmt, io, process};

use serde_json::json;
use tokio::sync::oneshot;

use super::accept;
use super::grpc::Service;
use super::listener::{Endpoint, Listener};
use crate::dispatch::threads;
use crate::server::backend::Backend;
use crate::server::log::Capture;

/// A provider served from a background thread of this process, for tests.
///
/// Terraform finds it through the variable `TF_REATTACH_PROVIDERS`. Each connection gets its own
/// instance of the provider, as if Terraform had launched a process for it. Any number of servers
/// can run at once. Dropping one stops it and removes its socket.
pub struct DebugServer {
    backend: Arc<dyn Backend>,
    endpoint: Endpoint,
    log: Capture,
    /// The thread ends when the sender is dropped.
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl DebugServer {
    pub(crate) fn start(backend: Arc<dyn Backend>) -> io::Result<DebugServer> {
        let log = Capture::default();
        let dispatch = log.dispatch(backend.name());
        let (stop, stopped) = oneshot::channel();
        let (report, listening) = mpsc::channel();
        let served = backend.clone();
        // The runtime lives on this thread alone, because the caller may be inside another.
        let thread = thread::Builder::new().name("provider-server".into()).spawn(move || {
            let _log = tracing::dispatcher::set_default(&dispatch);
            let outcome = threads::runtime().and_then(|runtime| {
                let outcome = runtime.block_on(async {
                    let listener = Listener::bind()?;
                    let _ = report.send(Ok(listener.endpoint.clone()));
                    accept::until(stopped, listener, None, || Service::new(&served)).await;
                    Ok(())
                });
                runtime.shutdown_background();
                outcome
            });
            if let Err(error) = outcome {
                let _ = report.send(Err(error));
            }
        })?;
        let endpoint = listening.recv().map_err(io::Error::other)??;
        Ok(Self { backend, endpoint, log, running: Some((stop, thread)) })
    }

    /// The provider's type name, such as `files`.
    pub fn name(&self) -> &str {
        self.backend.name()
    }

    /// The provider's registry address, such as `registry.terraform.io/hashicorp/files`.
    pub fn address(&self) -> &str {
        self.backend.address()
    }

    /// The JSON object that tells Terraform how to reach this server, on its highest protocol.
    ///
    /// `TF_REATTACH_PROVIDERS` holds a JSON object with one such value for each provider, under
    /// that provider's [address](Self::address).
    pub fn reattach(&self) -> String {
        reattach(&*self.backend, &self.endpoint).to_string()
    }

    /// What this server has logged since the last call, from the debug level up, as readable text.
    ///
    /// Sensitive values are masked. Beyond 1 MiB, the oldest records are dropped.
    pub fn take_log(&self) -> String {
        self.log.take()
    }
}

impl Drop for DebugServer {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

impl fmt::Debug for DebugServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DebugServer")
            .field("address", &self.address())
            .field("endpoint", &self.endpoint.address)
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
