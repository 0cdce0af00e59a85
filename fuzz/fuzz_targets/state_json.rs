//! A type on the first line, then stored state: JSON, or a flatmap's lines of `key=value`.

#![no_main]

use std::collections::HashMap;

use provider_sdk::__fuzzing::{from_flatmap, from_json_lossy};
use provider_sdk::value::{Type, Value};
use provider_sdk_fuzz::{assert_round_trips, typed};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((ty, state)) = typed(input) else { return };
    json(state, &ty);
    if let Ok(text) = str::from_utf8(state) {
        plain_json(text);
        flatmap(text, &ty);
    }
});

fn json(json: &[u8], ty: &Type) {
    let strict = Value::from_json(json, ty);
    let Ok((value, misfits)) = from_json_lossy(json, ty) else { return assert!(strict.is_err()) };
    match strict {
        Ok(strict) => assert_eq!((&strict, &misfits[..]), (&value, &[][..])),
        Err(error) => assert_eq!(Some(&error), misfits.first()),
    }
    assert_round_trips(&value, ty);
}

/// serde_json must find the same in what is written as in what was read.
fn plain_json(text: &str) {
    let Ok(value) = Value::from_plain_json(text) else { return };
    let written = value.to_plain_json().unwrap();
    assert_eq!(Value::from_plain_json(&written).unwrap(), value);
    if let (Ok(before), Ok(after)) = (serde_json::from_str(text), serde_json::from_str(&written)) {
        assert_eq!(without_numbers(before), without_numbers(after));
    }
}

/// serde_json rounds them.
fn without_numbers(json: serde_json::Value) -> serde_json::Value {
    use serde_json::Value as Json;
    match json {
        Json::Number(_) => 0.into(),
        Json::Array(items) => items.into_iter().map(without_numbers).collect(),
        Json::Object(map) => map.into_iter().map(|(k, v)| (k, without_numbers(v))).collect(),
        other => other,
    }
}

fn flatmap(text: &str, ty: &Type) {
    let pairs = text.lines().filter_map(|line| line.split_once('='));
    let flatmap: HashMap<_, _> = pairs.map(|(key, text)| (key.into(), text.into())).collect();
    // A count of millions is within the limits, and would only slow the search down.
    let is_large = |text: &String| text.parse().is_ok_and(|n: u32| (100..=4_000_000).contains(&n));
    if !flatmap.values().any(is_large)
        && let Ok(value) = from_flatmap(&flatmap, ty)
    {
        assert_round_trips(&value, ty);
    }
}
