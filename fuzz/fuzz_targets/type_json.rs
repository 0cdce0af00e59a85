//! A type as JSON.

#![no_main]

use provider_sdk::value::{Dynamic, Type, Value};
use provider_sdk_fuzz::assert_round_trips;

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let Ok(ty) = Type::from_json(json) else { return };
    let written = ty.to_json();
    serde_json::from_str::<&serde_json::value::RawValue>(&written).unwrap();
    assert_eq!(Type::from_json(written.as_bytes()).unwrap(), ty);

    let null = Value::from(Dynamic::with_type(ty, Value::Null).unwrap());
    let bytes = null.to_msgpack(&Type::Dynamic).unwrap();
    assert_eq!(Value::from_msgpack(&bytes, &Type::Dynamic).unwrap(), null);
    assert_round_trips(&null, &Type::Dynamic);
});
