//! Durations as Terraform's users write them: `90s`, `2h45m`, `1.5h`.

use std::fmt::Write;
use std::time::Duration;

use super::Model;
use super::custom::respelled_meaning;
use super::traits::{own_input, text};
use crate::schema::Shape;
use crate::schema::tables::with_meaning;
use crate::value::{Error, Result, Value};

const SECOND: u128 = 1_000_000_000;

/// In nanoseconds, the longest first.
const UNITS: [(&str, u128); 6] = [
    ("h", 3600 * SECOND),
    ("m", 60 * SECOND),
    ("s", SECOND),
    ("ms", 1_000_000),
    ("us", 1_000),
    ("ns", 1),
];

own_input!(Duration);

#[diagnostic::do_not_recommend]
impl Model for Duration {
    own_input!();
    const SHAPE: &'static Shape = &with_meaning(&Shape::STRING, &respelled_meaning::<Self>());

    fn from_value(value: &Value) -> Result<Self> {
        parse(text(value)?).ok_or_else(|| {
            Error::new("must be a duration such as 30s or 2h45m, in h, m, s, ms, us or ns")
        })
    }

    fn to_tree(&self) -> Value {
        let mut rest = self.as_nanos();
        let mut text = String::new();
        for (unit, length) in UNITS {
            if rest >= length {
                let _ = write!(text, "{}{unit}", rest / length);
                rest %= length;
            }
        }
        Value::from(if text.is_empty() { "0s" } else { &text })
    }
}

fn parse(text: &str) -> Option<Duration> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut rest = text.strip_prefix('+').unwrap_or(text);
    if rest == "0" {
        return Some(Duration::ZERO);
    }
    let mut nanos = 0u128;
    loop {
        let (number, tail) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let (unit, tail) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        let unit = if matches!(unit, "µs" | "μs") { "us" } else { unit };
        let (_, length) = UNITS.iter().find(|(name, _)| *name == unit)?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if fraction.contains('.') {
            return None;
        }
        // Later digits are below a nanosecond.
        let fraction = &fraction[..fraction.len().min(15)];
        let scaled: u128 = format!("{whole}{fraction}").parse().ok()?;
        nanos =
            nanos.checked_add(scaled.checked_mul(*length)? / 10u128.pow(fraction.len() as u32))?;
        if tail.is_empty() {
            return Some(Duration::new((nanos / SECOND).try_into().ok()?, (nanos % SECOND) as u32));
        }
        rest = tail;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_notation() {
        for text in ["90s", "1m30s", "1.5m", "+.025h", "90000ms", "90000000µs", "30s1m"] {
            assert_eq!(parse(text), Some(Duration::from_secs(90)), "{text}");
        }
        assert_eq!(parse("0"), Some(Duration::ZERO));
    }

    #[test]
    fn refuses_what_is_no_duration() {
        let huge = "9".repeat(60) + "h";
        for text in ["", "5", "s", ".s", "-1s", "1d", "1 s", "1..2s", "1m5", &huge] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn reads_what_it_writes() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let duration = Duration::new(rng.u64(..) >> rng.u32(..64), rng.u32(..1_000_000_000));
            assert_eq!(Duration::from_value(&duration.to_tree()), Ok(duration));
        }
    }
}
