//! What every request carries besides its values.

use std::cell::RefCell;
use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::watch;

use super::harness::Recorder;
use super::{Harness, KeyGuard, KeyLocks, Private};
use crate::model::Object;
use crate::value::{Diagnostic, Diagnostics, Error, Result, ResultExt, Secrets, Value};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

thread_local! {
    /// The context of the call that this thread runs.
    static CURRENT: RefCell<Option<Context>> = const { RefCell::new(None) };
}

/// One call's warnings, private data, cancellation and deadline. Clones share them.
///
#[doc = include_str!("../../doc/context.md")]
#[doc(alias("AddWarning", "GetKey", "SetKey", "StateChangeConf", "MutexKV"))]
#[derive(Clone)]
pub struct Context(Arc<Shared>);

struct Shared {
    diagnostics: Mutex<Diagnostics>,
    private: Mutex<Private>,
    secrets: Mutex<Secrets>,
    provider_meta: OnceLock<Value>,
    limits: watch::Sender<Limits>,
    /// Shared with the provider's other calls.
    locks: KeyLocks,
    has_virtual_time: bool,
    recorder: Option<Recorder>,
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

/// The time on the runtime's clock, which a test may have made virtual.
fn now() -> Instant {
    tokio::time::Instant::now().into_std()
}

/// An author's panic must not make what was saved before it unreadable.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Context {
    /// The context of the call that is running, for code that is not handed one, such as an API
    /// client. It is `None` outside a call, and so in a spawned task.
    pub fn current() -> Option<Self> {
        CURRENT.with_borrow(Clone::clone)
    }

    /// Shows a warning, whether or not the call succeeds.
    pub fn warn(&self, summary: impl Into<String>, detail: impl Into<String>) {
        self.report(Diagnostic::warning(summary, detail));
    }

    /// Shows a diagnostic, such as a warning about one attribute. An error fails the call once it
    /// returns, and what it returns is still saved.
    pub fn report(&self, diagnostic: impl Into<Diagnostic>) {
        self.diagnostics().push(diagnostic);
    }

    /// Masks `secret` in this call's diagnostics and in logs, as the values of sensitive fields
    /// are. It is for secrets that no field holds, such as an access token.
    pub fn hide(&self, secret: &str) {
        self.hide_values(&[&secret.into()]);
    }

    /// Reads private data: values that Terraform keeps with the object, out of the user's sight.
    ///
    /// # Errors
    /// If what is stored under `key` is no `T`.
    pub fn private<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let private = self.private_data().clone();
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
        self.private_data().set(key, value)
    }

    /// Removes private data.
    pub fn remove_private(&self, key: &str) {
        self.private_data().remove(key);
    }

    /// The `provider_meta` block of the module that holds this resource or data source.
    ///
    /// # Errors
    /// If `M` is not the type given to [`Server::provider_meta`](crate::Server::provider_meta).
    pub fn provider_meta<M: Object>(&self) -> Result<Option<M::Input>> {
        let meta = self.0.provider_meta.get().filter(|meta| !meta.is_null());
        meta.map(M::input_from_value).transpose()
    }

    /// When the operation's timeout ends, if it has one. The SDK then drops the call's future.
    pub fn deadline(&self) -> Option<Instant> {
        self.0.limits.borrow().deadline
    }

    /// Whether the user has interrupted Terraform, or the deadline has passed.
    pub fn is_cancelled(&self) -> bool {
        self.interruption_so_far().is_some()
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
                let left = self.deadline().map(|end| end.saturating_duration_since(now()));
                let longest = left.map_or(pause, |left| (left / 2).max(FIRST_PAUSE));
                self.pause(pause.min(longest)).await;
                pause = LONGEST_PAUSE.min(pause * 2);
            }
        };
        self.unless_interrupted(what, polling).await?
    }

    /// Waits until no other call holds `key`, and holds it until the guard is dropped. It is for
    /// APIs that cannot change two children of one parent at once: use the parent's ID as the key.
    ///
    /// Calls take their turns in the order in which they asked. Keys are shared by all resources of
    /// one provider configuration. A call that asks for a key which it holds waits for itself.
    ///
    /// # Errors
    /// If the call is cancelled, or times out, while it waits.
    pub async fn lock(&self, key: impl Display) -> Result<KeyGuard> {
        let key = key.to_string();
        let what = format!("another operation on {key:?} to end");
        let guard = self.unless_interrupted(&what, self.0.locks.acquire(key)).await?;
        // Ctrl-C ends the holder too, and its successor should not then start its work.
        match self.interruption_so_far() {
            Some(cause) => Err(cause.error(format_args!(" while waiting for {what}"))),
            None => Ok(guard),
        }
    }

    async fn unless_interrupted<T>(
        &self,
        what: impl Display,
        waiting: impl Future<Output = T>,
    ) -> Result<T> {
        tokio::select! {
            biased;
            outcome = waiting => Ok(outcome),
            cause = self.interruption() => {
                Err(cause.error(format_args!(" while waiting for {what}")))
            }
        }
    }
}

/// For `provider-sdk-rest`. These may change in any release.
#[doc(hidden)]
impl Context {
    pub fn has_virtual_time(&self) -> bool {
        self.0.has_virtual_time
    }

    pub fn recorder(&self) -> Option<&Recorder> {
        self.0.recorder.as_ref()
    }

    /// Sends a line of JSON to the [recorder](Self::recorder), and returns the line that answers.
    pub fn ask_recorder(&self, message: &str) -> Result<String> {
        let recorder = self.recorder().ok_or("no recording is in use")?;
        let secrets = self.secrets().clone();
        recorder.ask(&secrets, message).context("reaching the test that holds the recording")
    }

    /// Sleeps. A replay brings the deadline closer instead.
    pub async fn pause(&self, mut length: Duration) {
        if self.recorder().is_some_and(Recorder::is_replay) && !self.has_virtual_time() {
            let closer = |end: Instant| end.checked_sub(length).unwrap_or_else(now);
            self.0.limits.send_modify(|limits| limits.deadline = limits.deadline.map(closer));
            // A loop that never yields could not be interrupted.
            length = Duration::from_millis(1);
        }
        tokio::time::sleep(length).await;
    }
}

/// The runtime's side.
impl Context {
    pub(crate) fn new(secrets: Secrets, locks: KeyLocks, harness: Harness) -> Self {
        Self(Arc::new(Shared {
            diagnostics: Mutex::default(),
            private: Mutex::default(),
            secrets: Mutex::new(secrets),
            provider_meta: OnceLock::new(),
            limits: watch::Sender::default(),
            locks,
            has_virtual_time: harness.has_virtual_time,
            recorder: harness.recorder.map(Recorder::new),
        }))
    }

    /// Runs `call` with this as the [current](Self::current) context.
    pub(crate) fn as_current<T>(&self, call: impl FnOnce() -> T) -> T {
        struct Restore(Option<Context>);

        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }

        let _restore = Restore(CURRENT.replace(Some(self.clone())));
        call()
    }

    pub(crate) fn diagnostics(&self) -> MutexGuard<'_, Diagnostics> {
        lock(&self.0.diagnostics)
    }

    pub(crate) fn private_data(&self) -> MutexGuard<'_, Private> {
        lock(&self.0.private)
    }

    pub(crate) fn secrets(&self) -> MutexGuard<'_, Secrets> {
        lock(&self.0.secrets)
    }

    /// Masks the strings and numbers in `values`, and keeps them out of a recording.
    pub(crate) fn hide_values(&self, values: &[&Value]) {
        self.secrets().add(values);
        if let Some(recorder) = self.recorder() {
            values.iter().for_each(|value| recorder.note_secret(value));
        }
    }

    pub(crate) fn set_provider_meta(&self, meta: Value) {
        self.0.provider_meta.get_or_init(|| meta);
    }

    fn interruption_so_far(&self) -> Option<Interruption> {
        let limits = *self.0.limits.borrow();
        if limits.is_stopped {
            return Some(Interruption::Stopped);
        }
        limits.deadline.filter(|end| *end <= now()).map(|_| Interruption::TimedOut)
    }

    pub(crate) fn stop(&self) {
        self.0.limits.send_modify(|limits| limits.is_stopped = true);
    }

    pub(crate) fn limit_to(&self, timeout: Duration) {
        self.0.limits.send_modify(|limits| limits.deadline = now().checked_add(timeout));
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
