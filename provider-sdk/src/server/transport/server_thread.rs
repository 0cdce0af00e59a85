//! The thread that a server runs on, whatever thread or runtime its caller is on.

use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;
use std::{io, thread};

use tokio::runtime::Handle;
use tokio::sync::oneshot;

use crate::dispatch::{inherit_log, server_runtime};
use crate::provider::lock;
use crate::server::backend::Backend;

/// Terraform kills a provider two seconds after asking it to end.
const TIME_TO_END: Duration = Duration::from_millis(1500);

/// Dropping it cancels the calls that are left, drops the clients, and then drops the tasks that
/// calls have spawned. Whatever has not ended within [`TIME_TO_END`] is left behind.
pub(super) struct ServerThread {
    pub(super) runtime: Handle,
    /// Each of these channels speaks by closing.
    stop: Option<oneshot::Sender<()>>,
    ended: Mutex<mpsc::Receiver<()>>,
}

impl ServerThread {
    /// The thread holds `backend` to the last, since dropping that may block.
    pub(super) fn start(backend: Arc<dyn Backend>) -> io::Result<Self> {
        let runtime = server_runtime()?;
        let handle = runtime.handle().clone();
        let (stop, stopped) = oneshot::channel();
        let (end, ended) = mpsc::channel();
        let inherit_log = inherit_log();
        thread::Builder::new().name("provider".into()).spawn(move || {
            inherit_log();
            let _ = runtime.block_on(stopped);
            // This drops each session, as soon as its calls have returned.
            drop(runtime);
            drop(backend);
            drop(end);
        })?;
        Ok(Self { runtime: handle, stop: Some(stop), ended: Mutex::new(ended) })
    }
}

impl Drop for ServerThread {
    fn drop(&mut self) {
        self.stop = None;
        let _ = lock(&self.ended).recv_timeout(TIME_TO_END);
    }
}
