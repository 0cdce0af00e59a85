//! Recording a provider's HTTP traffic once, and replaying it with no API.
//!
//! The client of `provider-sdk-rest` reports each request to the test, over a loopback port that an
//! environment variable names. So a launched binary is recorded just as a provider in this process.

mod deck;
mod listener;
mod message;
mod placeholders;
mod player;
mod scrubber;
mod tape;
mod writer;

use std::cell::RefCell;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::{env, fmt, thread};

use self::deck::Deck;
use self::listener::Listener;
use crate::failure::{Failure, OrPanic};

/// Tells a provider where the test listens.
pub(crate) const RECORDER_VARIABLE: &str = "PROVIDER_SDK_RECORDER";

/// Makes [`Recording::open`] record.
const RECORD_VARIABLE: &str = "PROVIDER_SDK_RECORD";

thread_local! {
    /// The recording that this thread's test has opened, for `unique_name`.
    static OPENED: RefCell<Weak<Mutex<Deck>>> = const { RefCell::new(Weak::new()) };
}

/// The HTTP traffic of one test of a provider that is built on `provider-sdk-rest`.
///
/// Give it to [`Workspace::recording`](crate::Workspace::recording) or
/// [`Simulator::recording`](crate::Simulator::recording). It ends once it and they are dropped.
/// A new recording is written then, unless the test has panicked. A replay panics then if a request
/// was not in the recording, or if a recorded write was never sent.
///
/// ```no_run
/// use provider_sdk_testing::{Recording, Workspace, unique_name};
///
/// # fn server() -> provider_sdk::Server<()> { unimplemented!() }
/// let recording = Recording::open("tests/recordings/bucket.json");
/// let mut tf = Workspace::new(server());
/// tf.recording(&recording).env("ACME_TOKEN", recording.variable("ACME_TOKEN", "unused"));
/// tf.var("name", unique_name("bucket")).config_from("tests/bucket.tf").apply();
/// ```
#[derive(Clone)]
pub struct Recording(Arc<Session>);

struct Session {
    deck: Arc<Mutex<Deck>>,
    /// Dropped after the deck, which ends its thread.
    listener: Listener,
}

impl Recording {
    /// Records to `path` if the environment has `PROVIDER_SDK_RECORD=1`, and otherwise replays it.
    ///
    /// # Panics
    /// If a recording to replay is missing or unreadable, or the variable is neither `1` nor `0`.
    #[track_caller]
    pub fn open(path: impl AsRef<Path>) -> Self {
        match env::var(RECORD_VARIABLE).unwrap_or_default().as_str() {
            "1" => Self::record(path),
            "0" | "" => Self::replay(path),
            other => panic!("{RECORD_VARIABLE} must be 1 or 0, not {other:?}"),
        }
    }

    /// Sends requests to the real API, and at the end replaces the file at `path`.
    #[track_caller]
    pub fn record(path: impl AsRef<Path>) -> Self {
        Self::start(Deck::for_recording(path.as_ref())).or_panic()
    }

    /// Answers requests from the file at `path`, and sends none.
    ///
    /// # Panics
    /// If the file is missing or unreadable.
    #[track_caller]
    pub fn replay(path: impl AsRef<Path>) -> Self {
        Self::try_replay(path).or_panic()
    }

    /// [`replay`](Self::replay), which may fail.
    pub fn try_replay(path: impl AsRef<Path>) -> Result<Self, Failure> {
        let failed = |problem: String| Failure::new(problem).in_step("the replay".to_owned(), "");
        Self::start(Deck::for_replay(path.as_ref()).map_err(failed)?)
    }

    /// Whether answers come from the file.
    pub fn is_replay(&self) -> bool {
        self.deck().is_replay()
    }

    /// The value of the environment variable `name` while recording, and `stand_in` in a replay.
    /// It is for credentials, addresses and account IDs: the file has `%{NAME}` in its place.
    ///
    /// # Panics
    /// If the variable is not set while recording.
    #[track_caller]
    pub fn variable(&self, name: &str, stand_in: &str) -> String {
        let real = || {
            let value = env::var(name).ok().filter(|value| !value.trim().is_empty());
            value.ok_or_else(|| format!("recording needs {name} in the environment"))
        };
        let value = if self.is_replay() { stand_in.to_owned() } else { real().or_panic() };
        self.hide(name, &value);
        value
    }

    /// Keeps `value` out of the file, which has `%{NAME}` in its place. A replay puts there the
    /// value that it is given. It is for what the test finds out by itself, such as a new token.
    ///
    /// # Panics
    /// If `name` has anything but capitals, digits and `_`.
    #[track_caller]
    pub fn hide(&self, name: &str, value: &str) -> &Self {
        let is_allowed = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
        let is_name = !name.is_empty() && name.chars().all(is_allowed);
        assert!(is_name, "{name:?} must be capitals, digits and `_`, as in ACME_TOKEN");
        // An address may end in a slash in one run and not in the next.
        let value = value.trim().trim_end_matches('/');
        self.deck().settings.variables.insert(name.to_owned(), value.to_owned());
        self
    }

    /// Records the values of the key, parameter or header `name`, though it is named like a secret.
    pub fn show(&self, name: &str) -> &Self {
        self.deck().settings.shown.insert(name.to_ascii_lowercase());
        self
    }

    /// Leaves the key or query parameter `name` out of requests, when they are recorded and when
    /// they are compared. It is for what differs in each run, such as the time.
    pub fn ignore(&self, name: &str) -> &Self {
        self.deck().settings.ignored.insert(name.to_owned());
        self
    }

    fn start(deck: Deck) -> Result<Self, Failure> {
        let deck = Arc::new(Mutex::new(deck));
        let listener = Listener::start(Arc::downgrade(&deck))?;
        OPENED.set(Arc::downgrade(&deck));
        Ok(Self(Arc::new(Session { deck, listener })))
    }

    /// The value of [`RECORDER_VARIABLE`].
    pub(crate) fn setting(&self) -> String {
        let mode = if self.is_replay() { "replay" } else { "record" };
        format!("{mode}:{}", self.0.listener.port_and_key())
    }

    /// Says that one of Terraform's commands starts. Requests are in order only between commands.
    pub(crate) fn start_command(&self, name: &str) {
        self.deck().start_command(name);
    }

    fn deck(&self) -> MutexGuard<'_, Deck> {
        lock(&self.0.deck)
    }
}

/// The name that this thread's recording has for `label`, or else `fresh`, which a new recording
/// then keeps.
pub(crate) fn stable_name(label: &str, fresh: String) -> String {
    match OPENED.with_borrow(Weak::upgrade) {
        Some(deck) => lock(&deck).name(label, fresh),
        None => fresh,
    }
}

fn lock(deck: &Mutex<Deck>) -> MutexGuard<'_, Deck> {
    deck.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Session {
    fn drop(&mut self) {
        if !thread::panicking() {
            let finished = lock(&self.deck).finish();
            finished.or_panic();
        }
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording").field("is_replay", &self.is_replay()).finish_non_exhaustive()
    }
}
