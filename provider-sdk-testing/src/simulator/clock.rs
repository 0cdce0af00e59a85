//! Virtual time.

use std::io;
use std::sync::Arc;

use tokio::runtime::{Builder, Runtime};
use tokio::time::Instant;

/// A runtime whose clock is paused. Tokio moves that to the next timer when no task can go on.
pub(super) struct Clock(Arc<Runtime>);

impl Clock {
    pub(super) fn new() -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().start_paused(true).build()?;
        Ok(Self(Arc::new(runtime)))
    }

    pub(super) fn runtime(&self) -> Arc<Runtime> {
        Arc::clone(&self.0)
    }

    /// The time on `clock`, or else the real time.
    pub(super) fn now(clock: Option<&Self>) -> std::time::Instant {
        let Some(Self(runtime)) = clock else { return std::time::Instant::now() };
        let _entered = runtime.enter();
        Instant::now().into_std()
    }
}
