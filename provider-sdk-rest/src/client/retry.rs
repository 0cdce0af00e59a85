//! Whether to send a request again, and when.

use std::time::{Duration, SystemTime};

use http::header::{DATE, RETRY_AFTER};
use http::{HeaderMap, StatusCode};

use super::ApiError;

pub(super) struct Policy {
    pub(super) max_retries: u32,
    pub(super) first_pause: Duration,
    pub(super) longest_pause: Duration,
    /// The author's test for other answers that, like a 429, say "nothing was done; try later".
    pub(super) is_refusal: fn(&ApiError) -> bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            max_retries: 5,
            first_pause: Duration::from_millis(500),
            longest_pause: Duration::from_secs(30),
            is_refusal: |_| false,
        }
    }
}

impl Policy {
    /// The pause after `retries` earlier ones. It is random, so that calls which failed together
    /// do not come back together.
    pub(super) fn pause(&self, retries: u32) -> Duration {
        let full = self.first_pause.saturating_mul(2_u32.saturating_pow(retries));
        let full = full.min(self.longest_pause);
        full - (full / 2).mul_f64(fastrand::f64())
    }
}

pub(super) fn is_transient(status: StatusCode) -> bool {
    matches!(status.as_u16(), 408 | 429 | 500 | 502 | 503 | 504)
}

/// The wait that `Retry-After` asks for, in seconds or as a date.
pub(super) fn asked_pause(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok();
    let asked = text(RETRY_AFTER)?.trim();
    if let Ok(seconds) = asked.parse::<f64>() {
        return (seconds >= 0.0).then(|| Duration::from_secs_f64(seconds.min(u32::MAX.into())));
    }
    // The server's clock may differ from this machine's.
    let now = text(DATE).and_then(|date| httpdate::parse_http_date(date).ok());
    let until = httpdate::parse_http_date(asked).ok()?;
    Some(until.duration_since(now.unwrap_or_else(SystemTime::now)).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_up_to_the_longest_and_vary() {
        let policy = Policy::default();
        for (retries, full) in [(0, 500), (1, 1000), (5, 16_000), (6, 30_000), (u32::MAX, 30_000)] {
            let pauses: Vec<_> = (0..50).map(|_| policy.pause(retries).as_millis()).collect();
            assert!(pauses.iter().all(|pause| (full / 2..=full).contains(pause)), "{pauses:?}");
            assert!(pauses.iter().any(|pause| *pause != pauses[0]));
        }
    }

    #[test]
    fn retry_after_is_seconds_or_a_date_on_the_servers_clock() {
        let seconds = |asked: &str| {
            let mut headers = HeaderMap::new();
            headers.insert(DATE, "Sun, 06 Nov 1994 08:49:37 GMT".parse().unwrap());
            headers.insert(RETRY_AFTER, asked.parse().unwrap());
            asked_pause(&headers).map(|pause| pause.as_secs_f64())
        };
        assert_eq!(seconds("120"), Some(120.0));
        assert_eq!(seconds("0.5"), Some(0.5));
        assert_eq!(seconds("Sun, 06 Nov 1994 08:49:44 GMT"), Some(7.0));
        assert_eq!(seconds("Sun, 06 Nov 1994 08:00:00 GMT"), Some(0.0));
        assert_eq!(seconds("1e999"), Some(u32::MAX.into()));
        assert_eq!(["-1", "NaN", "soon", ""].map(seconds), [None; 4]);
    }
}
