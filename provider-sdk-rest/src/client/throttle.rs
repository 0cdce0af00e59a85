//! When the next request may go: the rate limit, and the hold that a 429 puts on all calls.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use provider_sdk::{Error, Result};

use super::{call, lock};

pub(super) struct Throttle {
    spacing: Duration,
    next_turn: Mutex<Instant>,
    /// Callers queue here, so that one which is cancelled uses up no turn.
    queue: tokio::sync::Mutex<()>,
}

impl Throttle {
    pub(super) fn new(requests_per_second: Option<f64>) -> Self {
        Self {
            spacing: Duration::from_secs_f64(requests_per_second.map_or(0.0, f64::recip)),
            next_turn: Mutex::new(call::now()),
            queue: tokio::sync::Mutex::default(),
        }
    }

    /// Lets no request go for `length`.
    pub(super) fn hold(&self, length: Duration) {
        let mut next_turn = lock(&self.next_turn);
        *next_turn = (*next_turn).max(call::now() + length);
    }

    pub(super) async fn take_turn(&self) -> Result<()> {
        const WHAT: &str = "the rate limit";
        self.wait_left()?;
        let _first_in_line =
            call::unless_cancelled(WHAT, async { Ok(self.queue.lock().await) }).await?;
        // A 429 may put the turn off while this call sleeps.
        while let Some(wait) = self.wait_left()? {
            call::pause(wait, WHAT).await?;
        }
        self.hold(self.spacing);
        Ok(())
    }

    fn wait_left(&self) -> Result<Option<Duration>> {
        let wait = lock(&self.next_turn).saturating_duration_since(call::now());
        if wait > call::time_left() {
            return Err(Error::new(format!(
                "the rate limit allows no request for {} s, which is more time than the operation has",
                wait.as_secs() + 1
            )));
        }
        Ok((!wait.is_zero()).then_some(wait))
    }
}
