//! Time, as the running call has it: its deadline and its cancellation. Outside a call, such as
//! in a program that is no provider, there is neither.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use provider_sdk::{Context, Error, Result};

/// How long the client waits for anything in a call that has no deadline.
pub(super) const DEFAULT_PATIENCE: Duration = Duration::from_secs(20 * 60);

/// How long before the SDK would drop a call that the client gives up by itself, to say why.
const MARGIN: Duration = Duration::from_millis(300);

/// How long the SDK lets a call go on after Ctrl-C.
const GRACE: Duration = Duration::from_secs(1);

/// The time on the runtime's clock, which a test may have made virtual.
pub(super) fn now() -> Instant {
    tokio::time::Instant::now().into_std()
}

/// Keeps virtual time still until the result is dropped, or for `longest` in real time. It would
/// otherwise jump to the next timeout while an answer is on its way.
pub(super) fn hold_virtual_time(longest: Duration) -> Option<mpsc::Sender<()>> {
    Context::current().filter(Context::has_virtual_time)?;
    let (hold, held) = mpsc::channel();
    // Tokio does not move a paused clock while a blocking task runs.
    tokio::task::spawn_blocking(move || held.recv_timeout(longest));
    Some(hold)
}

pub(super) fn deadline() -> Option<Instant> {
    Context::current()?.deadline()
}

/// The longest wait that is worth starting.
pub(super) fn time_left() -> Duration {
    deadline().map_or(DEFAULT_PATIENCE, |deadline| {
        deadline.saturating_duration_since(now()).saturating_sub(MARGIN)
    })
}

/// Every wait of the client is one of these. `what` completes "waiting for".
pub(super) async fn pause(length: Duration, what: &str) -> Result<()> {
    unless_cancelled(what, async {
        match Context::current() {
            Some(context) => context.pause(length).await,
            None => tokio::time::sleep(length).await,
        }
        Ok(())
    })
    .await
}

pub(super) async fn unless_cancelled<T>(
    what: &str,
    waiting: impl Future<Output = Result<T>>,
) -> Result<T> {
    let Some(context) = Context::current() else { return waiting.await };
    tokio::select! {
        biased;
        outcome = waiting => outcome,
        () = context.cancelled() => Err(if has_timed_out(&context) {
            timed_out(what)
        } else {
            Error::new(format!("The operation was cancelled while waiting for {what}."))
        }),
    }
}

pub(super) fn timed_out(what: &str) -> Error {
    Error::new(format!(
        "The operation timed out while waiting for {what}. To allow more time, set `timeouts`."
    ))
}

/// Completes just before the SDK drops the call, with the reason.
pub(super) async fn last_moment() -> &'static str {
    let Some(context) = Context::current() else { return std::future::pending().await };
    let interrupted = async {
        context.cancelled().await;
        tokio::time::sleep(GRACE - MARGIN).await;
    };
    tokio::select! {
        () = interrupted => "the operation was cancelled before an answer came",
        () = tokio::time::sleep(time_left()), if context.deadline().is_some() => {
            "the operation timed out before an answer came; `timeouts` can allow more time"
        }
    }
}

fn has_timed_out(context: &Context) -> bool {
    context.deadline().is_some_and(|deadline| deadline <= now())
}
