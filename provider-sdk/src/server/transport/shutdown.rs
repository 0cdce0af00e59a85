//! Ends a server, so that the author's destructors run but cannot hold Terraform up.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use tokio::runtime::Runtime;

use crate::server::backend::Backend;

/// Terraform kills a provider two seconds after asking it to end.
const TIME_LIMIT: Duration = Duration::from_millis(1500);

/// Cancels the calls that are left, drops the clients, and then drops the tasks that calls have
/// spawned. Whatever has not ended within [`TIME_LIMIT`] is left behind.
pub(super) fn shut_down(server_runtime: Runtime, backend: Arc<dyn Backend>) {
    let (finish, finished) = mpsc::channel::<()>();
    // A thread of its own may also drop runtimes when `main` is async.
    thread::spawn(move || {
        // This drops each session, as soon as its calls have returned.
        drop(server_runtime);
        drop(backend);
        drop(finish);
    });
    let _ = finished.recv_timeout(TIME_LIMIT);
}
