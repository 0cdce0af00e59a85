//! Turns `tracing` events into records that Terraform shows under `TF_LOG`.

mod filter;
mod layer;
mod masking;
mod record;
#[cfg(test)]
mod tests;

use std::backtrace::{Backtrace, BacktraceStatus};
use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::{env, mem, panic};

use ring::rand::{SecureRandom, SystemRandom};
use tracing::level_filters::LevelFilter;
use tracing::subscriber::NoSubscriber;
use tracing::{Dispatch, Level, Subscriber};

use filter::Filter;
use layer::subscriber;
pub use masking::{MaskedWriter, mask_secrets};
use record::Record;

/// How many bytes of records a [`Capture`] keeps.
const CAPTURE_LIMIT: usize = 1 << 20;

/// A random UUID that tells the records of one call from those of others.
pub(crate) fn request_id() -> String {
    let mut bytes = [0; 16];
    // An ID of zeros is better than a failed call.
    let _ = SystemRandom::new().fill(&mut bytes);
    bytes[6] = bytes[6] & 0x0f | 0x40;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    let hex = format!("{:032x}", u128::from_be_bytes(bytes));
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

/// Sends this process's events and panics to stderr, as the `TF_LOG*` variables ask.
pub(super) fn install(provider: &str) {
    let filter = Filter::from_variables(provider, |name| env::var(name).ok());
    // Without a subscriber, an event costs one comparison.
    if filter.most_verbose() != LevelFilter::OFF {
        // This fails if the author has set a subscriber, which then stays.
        let _ = tracing::subscriber::set_global_default(subscriber(filter, write_to_stderr));
    }
    panic::set_hook(Box::new(|panic| {
        let mut message = panic.to_string();
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            message = format!("{message}\n{backtrace}");
        }
        let fields = [("message", message.into())];
        write_to_stderr(Record::new(Level::ERROR, filter::FRAMEWORK, None, fields));
    }));
}

/// The level from which Terraform shows what a provider writes to stderr.
#[cfg(any(unix, feature = "fallback"))]
pub(super) fn terraform_level() -> LevelFilter {
    filter::terraform_level(|name| env::var(name).ok())
}

fn write_to_stderr(record: Record<'_>) {
    // Once Terraform has closed the pipe, there is nobody left to tell.
    let _ = io::stderr().write_all(record.into_json().as_bytes());
}

/// Keeps the latest records of one server, from the debug level up, as readable text.
#[derive(Clone, Default)]
pub(super) struct Capture(Arc<Mutex<Lines>>);

#[derive(Default)]
struct Lines {
    kept: VecDeque<String>,
    bytes: usize,
    dropped: usize,
}

impl Capture {
    /// A dispatcher whose records end up here.
    pub(super) fn dispatch(&self, provider: &str) -> Dispatch {
        let capture = self.clone();
        let sink = move |record: Record<'_>| capture.push(record.into_text());
        scoped(subscriber(Filter::uniform(provider, LevelFilter::DEBUG), sink))
    }

    /// Removes and returns what has been kept.
    pub(super) fn take(&self) -> String {
        let lines = mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let mut text = String::new();
        if lines.dropped > 0 {
            text = format!("({} earlier records dropped)\n", lines.dropped);
        }
        text.extend(lines.kept);
        text
    }

    fn push(&self, line: String) {
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        lines.bytes += line.len();
        while lines.bytes > CAPTURE_LIMIT
            && let Some(oldest) = lines.kept.pop_front()
        {
            lines.bytes -= oldest.len();
            lines.dropped += 1;
        }
        lines.kept.push_back(line);
    }
}

/// A dispatcher for some of the process's threads.
fn scoped(subscriber: impl Subscriber + Send + Sync) -> Dispatch {
    // While only one dispatcher exists, `tracing` lets the first thread to reach an event decide
    // for all threads whether it is enabled. With a second one, it asks each dispatcher.
    static SECOND: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(NoSubscriber::new()));
    LazyLock::force(&SECOND);
    Dispatch::new(subscriber)
}
