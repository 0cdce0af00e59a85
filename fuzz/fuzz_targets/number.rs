//! Decimal numbers with spaces between them. The first eight bytes also serve as a binary float.

#![no_main]

use std::hash::{BuildHasher, RandomState};

use provider_sdk::Number;
use provider_sdk::value::{Type, Value};
use provider_sdk_fuzz::assert_round_trips;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let mut numbers: Vec<Number> = text.split(' ').take(3).filter_map(decimal).collect();
    numbers.extend(input.first_chunk().and_then(float));
    let hasher = RandomState::new();
    for a in &numbers {
        assert_round_trips(&Value::Number(a.clone()), &Type::Number);
        for b in &numbers {
            assert_eq!(a.cmp(b), b.cmp(a).reverse());
            assert_eq!(a == b, a.to_string() == b.to_string());
            assert!(a != b || hasher.hash_one(a) == hasher.hash_one(b));
            assert!(a > b || a.to_f64() <= b.to_f64());
        }
    }
});

/// The standard library's parsers are the judges.
fn decimal(text: &str) -> Option<Number> {
    let float = text.parse::<f64>().ok().filter(|_| text.contains(|c: char| c.is_ascii_digit()));
    let number = match text.parse::<Number>() {
        Ok(number) => number,
        Err(error) => {
            assert!(float.is_none() || error.message().contains("at most"), "{error}");
            return None;
        }
    };
    assert_eq!(Some(number.to_f64()), float);
    assert!(text.parse().ok().is_none_or(|integer| number.to_i128() == Some(integer)));
    assert_eq!(number.to_string().parse().as_ref(), Ok(&number));
    Some(number)
}

fn float(bytes: &[u8; 8]) -> Option<Number> {
    let value = Value::from_msgpack(&[&[0xcb], &bytes[..]].concat(), &Type::Number);
    let float = f64::from_be_bytes(*bytes);
    assert_eq!(value.is_err(), float.is_nan());
    assert!(Number::from_f64(float).is_none_or(|number| number.to_f64() == float));
    value.ok()?.as_number().cloned()
}
