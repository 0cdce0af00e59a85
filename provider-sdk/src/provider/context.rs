//! What every request carries besides its values.

use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::watch;

use super::Private;
use crate::model::Object;
use crate::value::{Budget, Diagnostic, Diagnostics, Error, Result, Secrets, Value};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// One call's warnings, private data, cancellation and deadline. Clones share them.
#[derive(Clone)]
pub struct Context(Arc<Shared>);

struct Shared {
    data: Mutex<Data>,
    limits: watch::Sender<Limits>,
}

#[derive(Default)]
pub(crate) struct Data {
    pub(crate) budget: Budget,
    pub(crate) diagnostics: Diagnostics,
    pub(crate) private: Private,
    pub(crate) provider_meta: Value,
    pub(crate) secrets: Secrets,
}

#[derive(Clone, Copy, Default)]
struct Limits {
    is_stopped: bool,
    deadline: Option<Instant>,
}

/// Why a call has to end early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interruption {
    Stopped,
    TimedOut,
}

/// An author's panic must not make what was saved before it unreadable.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Context {
    /// Shows a warning, whether or not the call succeeds.
    pub fn warn(&self, summary: impl Into<String>, detail: impl Into<String>) {
        self.report(Diagnostic::warning(summary, detail));
    }

    /// Shows a diagnostic, such as a warning about one attribute. An error fails the call once it
    /// returns, and what it returns is still saved.
    pub fn report(&self, diagnostic: impl Into<Diagnostic>) {
        self.data().diagnostics.push(diagnostic);
    }

    /// Reads private data: values that Terraform keeps with the object, out of the user's sight.
    ///
    /// # Errors
    /// If what is stored under `key` is no `T`.
    pub fn private<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let private = self.data().private.clone();
        private.get(key)
    }

    /// Writes private data. A resource's is stored in state, unencrypted.
    ///
    /// # Errors
    /// If `key` starts with a dot, as the SDK's own keys do, or `value` has no JSON form.
    pub fn set_private<T: Serialize + ?Sized>(&self, key: &str, value: &T) -> Result<()> {
        if key.starts_with('.') {
            return Err(Error::new(format!("The private key `{key}` is reserved: drop its dot.")));
        }
        self.data().private.set(key, value)
    }

    /// Removes private data.
    pub fn remove_private(&self, key: &str) {
        self.data().private.remove(key);
    }

    /// The `provider_meta` block of the module that holds this resource or data source.
    ///
    /// # Errors
    /// If `M` is not the type given to [`Server::provider_meta`](crate::Server::provider_meta).
    pub fn provider_meta<M: Object>(&self) -> Result<Option<M::Input>> {
        let meta = self.data().provider_meta.clone();
        (!meta.is_null()).then(|| M::input_from_value(&meta)).transpose()
    }

    /// When the operation's timeout ends, if it has one. The SDK then drops the call's future.
    pub fn deadline(&self) -> Option<Instant> {
        self.0.limits.borrow().deadline
    }

    /// Whether the user has interrupted Terraform, or the deadline has passed.
    pub fn is_cancelled(&self) -> bool {
        let limits = *self.0.limits.borrow();
        limits.is_stopped || limits.deadline.is_some_and(|deadline| deadline <= Instant::now())
    }

    /// Completes when [`is_cancelled`](Self::is_cancelled) turns true. After an interrupt, a call
    /// has one second to return before the SDK drops its future.
    pub async fn cancelled(&self) {
        self.interruption().await;
    }

    /// Calls `poll` until it gives a value or an error, pausing 50 ms at first and twice as long
    /// each time, up to 10 s. `what` completes "waiting for", as in "the disk to attach".
    ///
    /// # Errors
    /// If `poll` fails, or the call is cancelled, which also drops a `poll` that is under way.
    pub async fn wait_for<T>(
        &self,
        what: impl Display,
        mut poll: impl AsyncFnMut() -> Result<Option<T>>,
    ) -> Result<T> {
        let polling = async {
            let mut pause = FIRST_PAUSE;
            loop {
                if let Some(value) = poll().await? {
                    return Ok(value);
                }
                // Near the deadline, shorter pauses leave room for one more try.
                let left = self.deadline().map(|end| end.saturating_duration_since(Instant::now()));
                let longest = left.map_or(pause, |left| (left / 2).max(FIRST_PAUSE));
                tokio::time::sleep(pause.min(longest)).await;
                pause = LONGEST_PAUSE.min(pause * 2);
            }
        };
        tokio::select! {
            biased;
            outcome = polling => outcome,
            cause = self.interruption() => {
                Err(cause.error(format_args!(" while waiting for {what}")))
            }
        }
    }

    pub(crate) fn new() -> Self {
        Self(Arc::new(Shared { data: Mutex::default(), limits: watch::Sender::default() }))
    }

    pub(crate) fn data(&self) -> MutexGuard<'_, Data> {
        lock(&self.0.data)
    }

    pub(crate) fn stop(&self) {
        self.0.limits.send_modify(|limits| limits.is_stopped = true);
    }

    pub(crate) fn limit_to(&self, timeout: Duration) {
        self.0.limits.send_modify(|limits| limits.deadline = Instant::now().checked_add(timeout));
    }

    pub(crate) async fn interruption(&self) -> Interruption {
        let mut changes = self.0.limits.subscribe();
        loop {
            let limits = *changes.borrow_and_update();
            match limits.deadline {
                _ if limits.is_stopped => return Interruption::Stopped,
                Some(deadline) => {
                    if tokio::time::timeout_at(deadline.into(), changes.changed()).await.is_err() {
                        return Interruption::TimedOut;
                    }
                }
                // The sender lives as long as `self`.
                None => drop(changes.changed().await),
            }
        }
    }
}

impl Interruption {
    pub(crate) fn error(self, during: impl Display) -> Error {
        Error::new(match self {
            Self::Stopped => format!("The operation was cancelled{during}."),
            Self::TimedOut => {
                format!("The operation timed out{during}. To allow more time, set `timeouts`.")
            }
        })
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("deadline", &self.deadline()).finish_non_exhaustive()
    }
}
