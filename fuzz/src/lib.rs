//! What the fuzz targets share: the layout of an input, and what must hold for a decoded value.

use provider_sdk::__fuzzing::normalize;
use provider_sdk::Result;
use provider_sdk::value::{Type, Value};

/// Splits an input into a type, as JSON on the first line, and the rest.
pub fn typed(input: &[u8]) -> Option<(Type, &[u8])> {
    let end = input.iter().position(|byte| *byte == b'\n')?;
    Some((Type::from_json(&input[..end]).ok()?, &input[end + 1..]))
}

/// Asserts that `value`, which was read as a `ty`, passes through each format unchanged.
pub fn assert_round_trips(value: &Value, ty: &Type) {
    let Some(bytes) = written(value.to_msgpack(ty)) else { return };
    let back = Value::from_msgpack(&bytes, ty).unwrap();
    assert_eq!(untyped(&back), untyped(value));
    assert_eq!(back.to_msgpack(ty).unwrap(), bytes);

    if has_json_form(&back) {
        let json = back.to_json(ty).unwrap();
        assert_eq!(Value::from_json(json.as_bytes(), ty).unwrap(), back);
        let plain = back.to_plain_json().unwrap();
        assert_eq!(Value::from_plain_json(&plain).unwrap().to_plain_json().unwrap(), plain);
    }

    let mut normal = back;
    normalize(&mut normal);
    let mut twice = normal.clone();
    normalize(&mut twice);
    assert_eq!(twice, normal);
}

/// The readers take a collection whose dynamic elements differ in type. Terraform would crash on
/// one, so the writers do not.
fn written(result: Result<Vec<u8>>) -> Option<Vec<u8>> {
    let reasons = ["must have the same type", "hold a dynamic value in its place"];
    match result {
        Err(error) if reasons.iter().any(|reason| error.message().contains(reason)) => None,
        result => Some(result.unwrap()),
    }
}

/// Without the types of dynamic values, which writing may make more precise.
fn untyped(value: &Value) -> Value {
    match (value, value.as_slice(), value.as_map()) {
        (Value::Dynamic(dynamic), ..) => untyped(dynamic.value()),
        (_, Some(items), _) => Value::Tuple(items.iter().map(untyped).collect()),
        (_, _, Some(map)) => {
            Value::Object(map.iter().map(|(key, value)| (key.to_owned(), untyped(value))).collect())
        }
        _ => value.clone(),
    }
}

fn has_json_form(value: &Value) -> bool {
    !value.is_unknown()
        && value.as_number().is_none_or(|number| number.is_finite())
        && value.as_slice().is_none_or(|items| items.iter().all(has_json_form))
        && value.as_map().is_none_or(|map| map.iter().all(|(_, value)| has_json_form(value)))
}
