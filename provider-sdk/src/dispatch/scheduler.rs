//! Which threads run what.
//!
//! - The server's runtime moves the bytes. It never waits for an author's code.
//! - Each call has a thread to itself from start to end. So it may block, and its future need not
//!   be `Send`.
//! - The authors' runtime drives the sockets, timers and spawned tasks of calls. A task that blocks
//!   there cannot keep a `StopProvider` from arriving.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};
use std::{io, mem};

use tokio::runtime::{Builder, Handle, Runtime};
use tracing::subscriber::NoSubscriber;

use crate::provider::lock;
use crate::value::{Error, Result};

/// How many calls run at once. More wait for their turn.
const MAX_CALLS: usize = 1024;

/// As large as a main thread's, since an unoptimised future can be huge.
const STACK_BYTES: usize = 8 << 20;

/// The runtime to serve connections on. The threads of its calls log where the calling thread does.
pub(crate) fn server_runtime() -> io::Result<Runtime> {
    Builder::new_current_thread()
        .max_blocking_threads(MAX_CALLS)
        .thread_name("provider")
        .thread_stack_size(STACK_BYTES)
        .on_thread_start(inherit_log())
        .enable_all()
        .build()
}

/// A function that makes its thread log where this one does. A server in a test's process has a
/// log of its own.
pub(crate) fn inherit_log() -> impl Fn() + Send + Sync + 'static {
    let log = tracing::dispatcher::get_default(Clone::clone);
    move || {
        // An author may yet set a subscriber for the whole process.
        if !log.is::<NoSubscriber>() {
            mem::forget(tracing::dispatcher::set_default(&log));
        }
    }
}

/// Runs the author's code for one server. Dropping it waits for clients' destructors and then ends
/// the tasks that calls have spawned, so it may block.
pub(crate) struct Scheduler {
    /// Started by the first call, so that it does not delay the handshake.
    authors_runtime: OnceLock<io::Result<Runtime>>,
    destructors: Mutex<Vec<JoinHandle<()>>>,
    runs_on_callers_thread: bool,
    /// A runtime with a paused clock, which takes the place of the authors' own.
    virtual_time: Option<Arc<Runtime>>,
}

impl Scheduler {
    pub(crate) fn new() -> Self {
        Self {
            authors_runtime: OnceLock::new(),
            destructors: Mutex::default(),
            runs_on_callers_thread: false,
            virtual_time: None,
        }
    }

    /// For calls that come without a transport, one at a time.
    pub(crate) fn on_callers_thread(virtual_time: Option<Arc<Runtime>>) -> Self {
        let mut scheduler = Self::new();
        scheduler.runs_on_callers_thread = true;
        scheduler.virtual_time = virtual_time;
        scheduler
    }

    pub(super) fn has_virtual_time(&self) -> bool {
        self.virtual_time.is_some()
    }

    /// Polls an author's future on the call's thread. A paused clock moves only while its own
    /// runtime does the polling.
    pub(super) fn block_on<T>(&self, future: impl Future<Output = T>) -> T {
        match &self.virtual_time {
            Some(runtime) => runtime.block_on(future),
            None => pollster::block_on(future),
        }
    }

    /// Runs `call` where it may block, and makes an error of its panic. It must be awaited on a
    /// [`server_runtime`].
    pub(super) async fn run<T: Send + 'static>(
        &self,
        call: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let authors_runtime = self.authors_runtime()?;
        let call = move || {
            // `tokio::spawn`, timers and sockets find that runtime, but the thread is not one of
            // its own. So blocking clients, which refuse to run on those, work too.
            let _entered = authors_runtime.enter();
            catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| Err(panicked(&*panic)))
        };
        if self.runs_on_callers_thread {
            return call();
        }
        tokio::task::spawn_blocking(call).await?
    }

    /// Drops `client` on a thread where its destructor may block, spawn tasks or panic.
    pub(super) fn dispose_of(&self, client: impl Send + 'static) {
        let Ok(authors_runtime) = self.authors_runtime() else { return };
        if self.runs_on_callers_thread {
            let _entered = authors_runtime.enter();
            return drop(client);
        }
        let inherit_log = inherit_log();
        let destructor = thread::Builder::new().name("provider-drop".into()).spawn(move || {
            inherit_log();
            let _entered = authors_runtime.enter();
            drop(client);
        });
        let mut destructors = lock(&self.destructors);
        destructors.retain(|destructor| !destructor.is_finished());
        destructors.extend(destructor);
    }

    fn authors_runtime(&self) -> Result<Handle> {
        if let Some(runtime) = &self.virtual_time {
            return Ok(runtime.handle().clone());
        }
        let start = || {
            Builder::new_multi_thread()
                .worker_threads(2)
                .on_thread_start(inherit_log())
                .enable_all()
                .build()
        };
        match self.authors_runtime.get_or_init(start) {
            Ok(runtime) => Ok(runtime.handle().clone()),
            Err(error) => Err(Error::new(format!("Cannot start the async runtime: {error}"))),
        }
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        for destructor in lock(&self.destructors).drain(..) {
            // The panic hook has logged a failure.
            let _ = destructor.join();
        }
    }
}

fn panicked(payload: &(dyn Any + Send)) -> Error {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let text = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    Error::new(format!("The provider panicked: {text}\n\nThis is a bug in the provider."))
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Barrier, mpsc};
    use std::time::Duration;

    use tokio::sync::oneshot;
    use tokio::task::JoinSet;

    use super::*;

    fn serve<F: Future<Output = ()> + Send + 'static>(test: impl FnOnce(Arc<Scheduler>) -> F) {
        let scheduler = Arc::new(Scheduler::new());
        let runtime = server_runtime().unwrap();
        runtime.block_on(runtime.spawn(test(Arc::clone(&scheduler)))).unwrap();
    }

    #[test]
    fn a_blocked_call_delays_no_other() {
        serve(async |scheduler| {
            let (release, released) = mpsc::channel::<()>();
            let (start, started) = oneshot::channel();
            let blocked = Arc::clone(&scheduler);
            let call = move || Ok(start.send(()).map(|()| released.recv()));
            tokio::spawn(async move { blocked.run(call).await });
            started.await.unwrap();
            assert_eq!(scheduler.run(|| Ok(7)).await, Ok(7));
            drop(release);
        });
    }

    #[test]
    fn the_server_goes_on_while_every_thread_is_taken_and_more_calls_wait() {
        serve(async |scheduler| {
            let (arrival, mut arrivals) = tokio::sync::mpsc::unbounded_channel();
            let gate = Arc::new(std::sync::RwLock::new(()));
            let barrier = Arc::new(Barrier::new(2));
            let keeper = thread::spawn({
                let (gate, barrier) = (Arc::clone(&gate), Arc::clone(&barrier));
                move || {
                    let _closed = gate.write().unwrap();
                    barrier.wait();
                    barrier.wait();
                }
            });
            barrier.wait();
            let mut calls = JoinSet::new();
            for _ in 0..MAX_CALLS + 50 {
                let (scheduler, gate, arrival) = (scheduler.clone(), gate.clone(), arrival.clone());
                let call = move || Ok(arrival.send(()).is_ok() && gate.read().is_ok());
                calls.spawn(async move { scheduler.run(call).await });
            }
            for _ in 0..MAX_CALLS {
                arrivals.recv().await;
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
            assert!(arrivals.is_empty());
            barrier.wait();
            keeper.join().unwrap();
            assert_eq!(calls.join_all().await, vec![Ok(true); MAX_CALLS + 50]);
        });
    }

    #[test]
    fn a_panic_ends_only_its_call() {
        serve(async |scheduler| {
            let error = scheduler.run::<()>(|| panic!("broken")).await.unwrap_err();
            assert!(error.message().starts_with("The provider panicked: broken"), "{error}");
            assert_eq!(scheduler.run(|| Ok(7)).await, Ok(7));
        });
    }

    #[test]
    fn a_call_may_use_the_authors_runtime_or_one_of_its_own() {
        serve(async |scheduler| {
            let call = || {
                let spawned = pollster::block_on(tokio::spawn(async { 1 }))?;
                let blocking =
                    tokio::task::block_in_place(|| Handle::current().block_on(async { 2 }));
                let own = Builder::new_current_thread().build()?.block_on(async { 3 });
                Ok([spawned, blocking, own])
            };
            assert_eq!(scheduler.run(call).await, Ok([1, 2, 3]));
        });
    }
}
