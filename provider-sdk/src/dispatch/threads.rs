//! Which thread a call runs on.
//!
//! Waking another thread costs more than a small call. So at first, the thread that serves the
//! connection leaves its runtime and runs each call itself, while the main thread watches. As soon
//! as one call is slow, the main thread takes the runtime over for good, and each call gets a
//! thread of its own.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;

use crate::provider::lock;

/// A call that takes longer is slow.
const QUICK: Duration = Duration::from_millis(2);

/// How often the main thread looks for a slow call, while there are calls.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);

const THREAD_NAME: &str = "provider";
const STACK_BYTES: usize = 8 << 20;

type Job = Box<dyn FnOnce() + Send>;

thread_local! {
    /// Set while this thread is free to run one call itself.
    static VACANCY: RefCell<Option<oneshot::Sender<Job>>> = const { RefCell::new(None) };
}

/// The server's runtime. One thread at a time moves the bytes; calls run outside it.
pub(crate) fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread()
        .enable_all()
        .thread_name(THREAD_NAME)
        .max_blocking_threads(1024)
        .thread_stack_size(STACK_BYTES)
        .build()
}

/// Runs `work` where it may block. An error holds its panic.
pub(super) async fn run<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> thread::Result<T> {
    let (sender, outcome) = oneshot::channel();
    let job: Job = Box::new(|| drop(sender.send(catch_unwind(AssertUnwindSafe(work)))));
    let refused = match VACANCY.take() {
        Some(vacancy) => vacancy.send(job).err(),
        None => Some(job),
    };
    if let Some(job) = refused {
        tokio::task::spawn_blocking(job);
    }
    outcome.await.unwrap_or_else(|_| Err(Box::new("the server has shut down")))
}

/// Drives `runtime` until `serving` ends, and leaves calls in progress behind.
pub(crate) fn serve(
    runtime: Runtime,
    serving: impl Future<Output = ()> + Send + 'static,
) -> io::Result<()> {
    // Dropping the runtime would wait for those calls, whose answers nobody wants by then.
    let runtime: &'static Runtime = Box::leak(Box::new(runtime));
    let watch = Arc::new(Watch::default());
    let (ending, watched) = (Arc::clone(&watch), Arc::clone(&watch));
    let serving = runtime.spawn(serving);
    let serving = runtime.spawn(async move {
        let outcome = serving.await;
        ending.end();
        outcome
    });
    let thread = thread::Builder::new().name(THREAD_NAME.into()).stack_size(STACK_BYTES);
    thread.spawn(move || serve_while_calls_are_quick(runtime, &watched))?;
    watch.wait_for_end();
    Ok(runtime.block_on(serving)??)
}

fn serve_while_calls_are_quick(runtime: &Runtime, watch: &Watch) {
    let _context = runtime.enter();
    loop {
        let (vacancy, job) = oneshot::channel();
        VACANCY.set(Some(vacancy));
        let Ok(job) = runtime.block_on(job) else { return };
        if !watch.is_quick(job) {
            return watch.end();
        }
    }
}

/// The main thread's watch over the calls that hold the runtime up.
#[derive(Default)]
struct Watch {
    state: Mutex<WatchState>,
    changed: Condvar,
}

#[derive(Default)]
struct WatchState {
    call_started: Option<Instant>,
    /// False while the main thread sleeps without an alarm.
    is_alert: bool,
    has_ended: bool,
}

impl Watch {
    /// Runs `job` under watch.
    fn is_quick(&self, job: Job) -> bool {
        let (started, mut state) = (Instant::now(), lock(&self.state));
        state.call_started = Some(started);
        let was_alert = std::mem::replace(&mut state.is_alert, true);
        drop(state);
        if !was_alert {
            self.changed.notify_one();
        }
        job();
        lock(&self.state).call_started = None;
        started.elapsed() <= QUICK
    }

    fn end(&self) {
        lock(&self.state).has_ended = true;
        self.changed.notify_one();
    }

    /// Also returns when a call that still runs has become slow.
    fn wait_for_end(&self) {
        let mut state = lock(&self.state);
        while !state.has_ended && state.call_started.is_none_or(|at| at.elapsed() <= QUICK) {
            state.is_alert = state.call_started.is_some();
            state = (self.changed.wait_while(state, |state| !state.is_alert && !state.has_ended))
                .unwrap_or_else(PoisonError::into_inner);
            state =
                (self.changed.wait_timeout_while(state, WATCH_INTERVAL, |state| !state.has_ended))
                    .unwrap_or_else(PoisonError::into_inner)
                    .0;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Barrier, mpsc};

    use super::*;

    fn served(serving: impl Future<Output = ()> + Send + 'static) {
        serve(runtime().unwrap(), serving).unwrap();
    }

    async fn stays_on_the_serving_thread() -> bool {
        let server = thread::current().id();
        run(|| thread::current().id()).await.unwrap() == server
    }

    #[test]
    fn calls_share_the_serving_thread_until_one_is_slow() {
        served(async {
            assert!(stays_on_the_serving_thread().await);
            run(|| thread::sleep(QUICK * 2)).await.unwrap();
            assert!(!stays_on_the_serving_thread().await);
        });
    }

    #[test]
    fn a_call_that_never_returns_stalls_neither_the_server_nor_its_end() {
        // The pauses let the main thread fall asleep, or catch it at any point of its round.
        for pause in [0, 1, 5, 9, 10, 11, 30] {
            let (_release, released) = mpsc::channel::<()>();
            served(async move {
                run(|| ()).await.unwrap();
                tokio::time::sleep(Duration::from_millis(pause)).await;
                let (start, started) = oneshot::channel();
                tokio::spawn(run(move || start.send(()).map(|()| released.recv())));
                started.await.unwrap();
                assert_eq!(run(|| 7).await.unwrap(), 7);
            });
        }
    }

    #[test]
    fn calls_that_wait_for_each_other_all_run() {
        served(async {
            let barrier = Arc::new(Barrier::new(20));
            let call =
                |barrier: Arc<Barrier>| tokio::spawn(run(move || barrier.wait().is_leader()));
            let mut leaders = 0;
            for call in (0..20).map(|_| call(Arc::clone(&barrier))).collect::<Vec<_>>() {
                leaders += u32::from(call.await.unwrap().unwrap());
            }
            assert_eq!(leaders, 1);
        });
    }

    #[test]
    fn a_panic_on_the_serving_thread_ends_only_its_call() {
        served(async {
            let panic = run(|| panic!("broken")).await.unwrap_err();
            assert_eq!(panic.downcast_ref(), Some(&"broken"));
            assert_eq!(run(|| 7).await.unwrap(), 7);
        });
    }
}
