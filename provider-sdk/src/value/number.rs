//! Numbers that lose no digit.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use super::limits::MAX_NUMBER_LENGTH;
use super::{Error, Result};

/// A Terraform number, of any size and precision.
///
/// Numbers compare as in Terraform: integers exactly, and fractions by their shortest decimal
/// text.
#[derive(Clone)]
pub struct Number(pub(super) Repr);

#[derive(Clone)]
pub(super) enum Repr {
    Int(i64),
    /// Arrived as a binary float, and goes back as one. Never NaN.
    Float(f64),
    /// No exponent, plus sign or needless zero, and nothing that fits `Int`.
    Decimal(Box<str>),
}

impl Number {
    /// The number that `value` prints as, so that `1e30` equals a configured `1e30`.
    /// `None` for NaN and infinity.
    pub fn from_f64(value: f64) -> Option<Self> {
        value.is_finite().then(|| Self::from_canonical(value.to_string()))
    }

    /// The number that `value` prints as, so that `0.1` equals a configured `0.1`.
    /// `None` for NaN and infinity.
    pub fn from_f32(value: f32) -> Option<Self> {
        value.is_finite().then(|| Self::from_canonical(value.to_string()))
    }

    /// The nearest `f64`, which is infinite if the number is too large.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Int(value) => *value as f64,
            Repr::Float(value) => *value,
            Repr::Decimal(text) => text.parse().expect("a decimal is a valid float"),
        }
    }

    /// The nearest `f32`, which is infinite if the number is too large.
    pub fn to_f32(&self) -> f32 {
        match &self.0 {
            Repr::Int(value) => *value as f32,
            Repr::Float(value) => *value as f32,
            Repr::Decimal(text) => text.parse().expect("a decimal is a valid float"),
        }
    }

    /// The exact value; `None` for a fraction or a number out of range.
    pub fn to_i128(&self) -> Option<i128> {
        self.to_i64().map(i128::from).or_else(|| self.text().parse().ok())
    }

    /// The exact value; `None` for a fraction or a number out of range.
    pub fn to_u128(&self) -> Option<u128> {
        match self.to_i64() {
            Some(value) => value.try_into().ok(),
            None => self.text().parse().ok(),
        }
    }

    /// Whether this is finite and has no fraction.
    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Repr::Int(_) => true,
            Repr::Float(value) => value.fract() == 0.0,
            Repr::Decimal(text) => !text.contains('.'),
        }
    }

    /// False for the infinities, which a configuration can produce but state cannot hold.
    pub fn is_finite(&self) -> bool {
        !matches!(self.0, Repr::Float(value) if value.is_infinite())
    }

    /// Whether both stand for one float past 64-bit integers, as its exact value or its shortest
    /// text: a configuration's `pow(2, 70)` comes back from an API as `1.1805916207174113e21`.
    pub(crate) fn is_same_large_float(&self, other: &Self) -> bool {
        let float = self.to_f64();
        let stands_for_it = |number: &Self| {
            *number == Self(Repr::Float(float)) || Some(number) == Self::from_f64(float).as_ref()
        };
        let is_large = float >= u64::MAX as f64 || float < i64::MIN as f64;
        is_large && stands_for_it(self) && stands_for_it(other)
    }

    pub(super) fn from_wire_float(value: f64) -> Result<Self> {
        if value.is_nan() {
            return Err(Error::new("expected a number, found NaN"));
        }
        Ok(Self(Repr::Float(value)))
    }

    pub(super) fn heap_size(&self) -> usize {
        match &self.0 {
            Repr::Decimal(text) => text.len(),
            _ => 0,
        }
    }

    fn from_canonical(text: String) -> Self {
        Self(text.parse().map_or_else(|_| Repr::Decimal(text.into()), Repr::Int))
    }

    fn to_i64(&self) -> Option<i64> {
        const RANGE: std::ops::Range<f64> = i64::MIN as f64..-(i64::MIN as f64);
        match self.0 {
            Repr::Int(value) => Some(value),
            Repr::Float(value) if value.fract() == 0.0 && RANGE.contains(&value) => {
                Some(value as i64)
            }
            _ => None,
        }
    }

    /// Equal numbers, and only those, have equal text.
    fn text(&self) -> Cow<'_, str> {
        match self.0 {
            Repr::Int(value) => value.to_string().into(),
            Repr::Float(f64::INFINITY) => "+Inf".into(),
            Repr::Float(f64::NEG_INFINITY) => "-Inf".into(),
            Repr::Float(0.0) => "0".into(),
            Repr::Float(value) if value.fract() == 0.0 => format!("{value:.0}").into(),
            Repr::Float(value) => value.to_string().into(),
            Repr::Decimal(ref text) => Cow::Borrowed(text),
        }
    }
}

/// Reads decimal text, with an optional sign, fraction and exponent.
impl FromStr for Number {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.len() > MAX_NUMBER_LENGTH {
            return Err(too_long());
        }
        if let Ok(value) = text.parse() {
            return Ok(Self(Repr::Int(value)));
        }
        let (negative, text) = split_sign(text);
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let (shrinks, exponent) = split_sign(exponent);
        let digits = [whole, fraction].concat();
        if !is_digits(&digits) || !is_digits(exponent) {
            return Err(Error::new("expected a decimal number, such as 12, -0.5 or 1e6"));
        }
        let from_first = digits.trim_start_matches('0');
        if from_first.is_empty() {
            return Ok(Self(Repr::Int(0)));
        }
        let exponent = i64::from(exponent.parse::<u32>().map_err(|_| too_long())?);
        let point = from_first.len() as i64 - fraction.len() as i64;
        let point = if shrinks { point - exponent } else { point + exponent };
        write_out(negative, from_first.trim_end_matches('0'), point).map(Self::from_canonical)
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Puts the decimal point `point` places after the start of `digits`.
fn write_out(negative: bool, digits: &str, point: i64) -> Result<String> {
    if point.unsigned_abs() > MAX_NUMBER_LENGTH as u64 {
        return Err(too_long());
    }
    let sign = if negative { "-" } else { "" };
    let places = point.unsigned_abs() as usize;
    let text = if point <= 0 {
        [sign, "0.", &"0".repeat(places), digits].concat()
    } else if places < digits.len() {
        [sign, &digits[..places], ".", &digits[places..]].concat()
    } else {
        [sign, digits, &"0".repeat(places - digits.len())].concat()
    };
    if text.len() > MAX_NUMBER_LENGTH { Err(too_long()) } else { Ok(text) }
}

fn too_long() -> Error {
    Error::new(format_args!(
        "a number may have at most {MAX_NUMBER_LENGTH} characters, written without an exponent"
    ))
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Number {
            fn from(value: $integer) -> Self {
                let small = i64::try_from(value).map(Repr::Int);
                Self(small.unwrap_or_else(|_| Repr::Decimal(value.to_string().into())))
            }
        }

        impl From<$integer> for super::Value {
            fn from(value: $integer) -> Self {
                Self::Number(value.into())
            }
        }
    )*};
}

from_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// Zero.
impl Default for Number {
    fn default() -> Self {
        Self(Repr::Int(0))
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Int(a), Repr::Int(b)) => a.cmp(b),
            // Adding zero turns -0 into 0.
            (Repr::Float(a), Repr::Float(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
            (Repr::Float(a), _) if a.is_infinite() => a.total_cmp(&0.0),
            (_, Repr::Float(b)) if b.is_infinite() => 0f64.total_cmp(b),
            _ => compare_decimals(&self.text(), &other.text()),
        }
    }
}

fn compare_decimals(a: &str, b: &str) -> Ordering {
    fn magnitude(text: &str) -> (usize, &str) {
        (text.find('.').unwrap_or(text.len()), text)
    }
    match (split_sign(a), split_sign(b)) {
        ((false, a), (false, b)) => magnitude(a).cmp(&magnitude(b)),
        ((true, a), (true, b)) => magnitude(b).cmp(&magnitude(a)),
        ((a_negative, _), (b_negative, _)) => b_negative.cmp(&a_negative),
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.to_i64() {
            Some(value) => value.hash(state),
            None => self.text().hash(state),
        }
    }
}

/// Every digit, and no exponent.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Repr::Int(value) => value.fmt(f),
            _ => {
                let text = self.text();
                let magnitude = text.strip_prefix('-');
                f.pad_integral(magnitude.is_none(), "", magnitude.unwrap_or(&text))
            }
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
