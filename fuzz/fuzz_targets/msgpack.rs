//! A type on the first line, then a value in msgpack.

#![no_main]

use provider_sdk::value::Value;
use provider_sdk_fuzz::{assert_round_trips, typed};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((ty, bytes)) = typed(input) else { return };
    let Ok(value) = Value::from_msgpack(bytes, &ty) else { return };
    assert!(Value::from_msgpack(&bytes[..bytes.len() - 1], &ty).is_err());
    assert_round_trips(&value, &ty);
});
