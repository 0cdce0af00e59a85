use fastrand::Rng;

use super::random::{any_type, any_value, mutated};
use super::*;

fn for_values(count: u64, unknowns: bool, check: impl Fn(&mut Rng, &Type, Value)) {
    for seed in 0..count {
        let rng = &mut Rng::with_seed(seed);
        let ty = any_type(rng, 4, true);
        let value = any_value(rng, &ty, unknowns);
        check(rng, &ty, value);
    }
}

#[test]
fn msgpack_keeps_values_and_refinements() {
    for_values(2000, true, |_, ty, value| {
        let bytes = value.to_msgpack(ty).unwrap();
        let back = Value::from_msgpack(&bytes, ty).unwrap();
        // Unlike `==`, the debug text shows refinements.
        assert_eq!(format!("{back:?}"), format!("{value:?}"));
        assert_eq!(back.to_msgpack(ty).unwrap(), bytes);
    });
}

#[test]
fn json_keeps_values_and_types() {
    for_values(2000, false, |_, ty, value| {
        assert_eq!(&Type::from_json(ty.to_json().as_bytes()).unwrap(), ty);
        let json = value.to_json(ty).unwrap();
        assert_eq!(Value::from_json(json.as_bytes(), ty).unwrap(), value);
        assert_eq!(Value::from_json_lossy(json.as_bytes(), ty).unwrap(), (value.clone(), vec![]));
        let json = value.to_plain_json().unwrap();
        assert_eq!(Value::from_plain_json(&json).unwrap().to_plain_json().unwrap(), json);
    });
}

#[test]
fn any_value_can_be_dynamic() {
    for_values(1000, true, |rng, ty, first| {
        let other = any_type(rng, 2, true);
        let second =
            if rng.bool() { any_value(rng, ty, true) } else { any_value(rng, &other, true) };
        let mixed = Value::List(vec![first, second]);
        let bytes = mixed.to_msgpack(&Type::Dynamic).unwrap();
        let wrapped = Value::from(Dynamic::new(mixed));
        assert_eq!(Value::from_msgpack(&bytes, &Type::Dynamic).unwrap(), wrapped);
    });
}

#[test]
fn whatever_is_found_can_be_read_and_set() {
    for_values(500, true, |rng, ty, value| {
        let pattern = (0..rng.u8(..3)).fold(PathPattern::root(), |pattern, _| pattern.any());
        for path in pattern.find(&value).unwrap_or_default() {
            assert_eq!(value.resolve(&path).unwrap(), path);
            let (mut copy, found) = (value.clone(), value.get(&path).unwrap());
            assert_eq!(&*copy.get_mut(&path).unwrap(), found);
            copy.set(ty, &path, found.clone()).unwrap();
            assert_eq!(copy, value);
        }
    });
}

#[test]
fn msgpack_that_is_cut_short_is_an_error() {
    for_values(200, true, |_, ty, value| {
        let bytes = value.to_msgpack(ty).unwrap();
        for length in 0..bytes.len().min(200) {
            let error = Value::from_msgpack(&bytes[..length], ty).unwrap_err();
            assert_eq!(error.message(), "invalid msgpack: it is cut short");
        }
    });
}

#[test]
fn damaged_input_is_refused_or_fits_the_type() {
    for_values(1000, false, |rng, ty, value| {
        let json = value.to_json(ty).unwrap();
        let bytes = any_value(rng, ty, true).to_msgpack(ty).unwrap();
        for _ in 0..8 {
            let json = mutated(rng, json.as_bytes());
            let read = [
                Value::from_msgpack(&mutated(rng, &bytes), ty),
                Value::from_json(&json, ty),
                Value::from_json_lossy(&json, ty).map(|(value, _)| value),
            ];
            for value in read.into_iter().flatten() {
                value.to_msgpack(ty).unwrap();
            }
            if let Ok(value) = Value::from_plain_json(&String::from_utf8_lossy(&json)) {
                value.to_plain_json().unwrap();
            }
            if let Ok(ty) = Type::from_json(&mutated(rng, ty.to_json().as_bytes())) {
                assert_eq!(Type::from_json(ty.to_json().as_bytes()).unwrap(), ty);
            }
        }
    });
}

#[test]
fn state_of_any_other_type_can_be_read_with_losses() {
    for_values(1000, false, |rng, ty, value| {
        let (json, other) = (value.to_json(ty).unwrap(), any_type(rng, 3, true));
        let (read, mismatches) = Value::from_json_lossy(json.as_bytes(), &other).unwrap();
        assert_eq!(Value::from_json(json.as_bytes(), &other).err().as_ref(), mismatches.first());
        assert!(mismatches.iter().all(|mismatch| read.get(mismatch.path()).unwrap().is_null()));
    });
}
