//! What a test has put around a call: virtual time, or a recorder of its traffic. It is for the
//! testing kit and `provider-sdk-rest`, and may change in any release.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::{mem, process};

use serde_json::json;

use super::lock;
use crate::value::{Secrets, Value, scalar_texts};

/// The kit sets it to `MODE:PORT:KEY`, where the mode is `record` or `replay`.
const VARIABLE: &str = "PROVIDER_SDK_RECORDER";

/// What all calls of one instance of the provider share.
#[derive(Clone, Default)]
pub(crate) struct Harness {
    pub(crate) has_virtual_time: bool,
    pub(crate) recorder: Option<Arc<RecorderAddress>>,
}

pub(crate) struct RecorderAddress {
    is_replay: bool,
    /// On loopback.
    port: u16,
    key: String,
}

impl RecorderAddress {
    pub(crate) fn in_environment(variable: impl Fn(&str) -> Option<String>) -> Option<Arc<Self>> {
        let setting = variable(VARIABLE)?;
        let [mode, port, key] = setting.split(':').collect::<Vec<_>>()[..] else { return None };
        let is_replay = mode == "replay";
        Some(Arc::new(Self { is_replay, port: port.parse().ok()?, key: key.to_owned() }))
    }
}

/// One call's line to the test that records or replays its traffic.
pub struct Recorder {
    address: Arc<RecorderAddress>,
    call: String,
    notes: Mutex<Notes>,
}

/// What the test has yet to be told.
#[derive(Default)]
struct Notes {
    /// The strings and numbers that Terraform sent, which tell this call from one beside it.
    about: BTreeSet<Box<str>>,
    secrets: BTreeSet<Box<str>>,
    has_spoken: bool,
}

impl Recorder {
    pub(super) fn new(address: Arc<RecorderAddress>) -> Self {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        let call = format!("{}-{}", process::id(), CALLS.fetch_add(1, Ordering::Relaxed));
        Self { address, call, notes: Mutex::default() }
    }

    /// Whether answers come from a recording.
    pub fn is_replay(&self) -> bool {
        self.address.is_replay
    }

    pub(crate) fn note_subject(&self, value: &Value) {
        lock(&self.notes).about.extend(scalar_texts(value));
    }

    /// Unlike [`Secrets`], this keeps the shortest too.
    pub(crate) fn note_secret(&self, value: &Value) {
        lock(&self.notes).secrets.extend(scalar_texts(value));
    }

    /// Sends two lines of JSON, the call's and `message`, and returns the line that answers.
    pub(super) fn ask(&self, secrets: &Secrets, message: &str) -> io::Result<String> {
        let spoken = Notes { has_spoken: true, ..Notes::default() };
        let mut notes = mem::replace(&mut *lock(&self.notes), spoken);
        notes.secrets.extend(secrets.texts().map(Into::into));
        let call = json!({
            "key": self.address.key,
            "id": self.call,
            "about": notes.about,
            "secrets": notes.secrets,
        });
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.address.port))?;
        stream.write_all(format!("{call}\n{message}\n").as_bytes())?;
        let mut answer = String::new();
        BufReader::new(stream).read_line(&mut answer)?;
        Ok(answer)
    }

    /// Only at its end does a call know which parts of the answers were secrets.
    pub(crate) fn end(&self, secrets: &Secrets, verb: &str, name: &str) -> io::Result<()> {
        if lock(&self.notes).has_spoken {
            self.ask(secrets, &json!({ "end": format!("{verb} {name}") }).to_string())?;
        }
        Ok(())
    }
}
