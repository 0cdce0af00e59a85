use super::*;
use crate::value::limits::{MAX_DEPTH, MAX_VALUES};

fn array(length: usize, item: &[u8]) -> Vec<u8> {
    [&[0xdd], &(length as u32).to_be_bytes()[..], &item.repeat(length)].concat()
}

fn objects(attributes: usize, name_length: usize) -> Type {
    let attributes = (0..attributes).map(|index| (format!("{index:name_length$}"), Type::Bool));
    Type::List(Type::Object(attributes.collect()).into())
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, limit: &str) {
    let error = result.map(drop).unwrap_err();
    assert!(error.message().contains(limit), "{}", error.message());
}

#[test]
fn the_deepest_value_fits_half_of_a_small_stack() {
    let work = || {
        let (levels, any) = (MAX_DEPTH - 1, &Type::Dynamic);
        let json = format!("{}1{}", "{'a':".repeat(levels), "}".repeat(levels));
        let mut value = typed(&json, any);
        assert_eq!(Value::from_msgpack(&value.to_msgpack(any).unwrap(), any).unwrap(), value);
        assert_eq!(Value::from_json(value.to_json(any).unwrap().as_bytes(), any).unwrap(), value);
        let deepest = path(&vec!["a"; levels].join("."));
        value.set(any, &deepest, 2.into()).unwrap();
        value.normalize();
        assert!(value.to_string().contains("{ a = 2 }"));
        // What could not be read back is never written.
        assert_refused(Value::Tuple(vec![value]).to_msgpack(any), "100 levels");
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn deeper_nesting_is_refused() {
    let nested = |open: &str, close: &str| {
        format!("{}null{}", open.repeat(10_000), close.repeat(10_000)).replace('\'', "\"")
    };
    assert_refused(Value::from_plain_json(&"[".repeat(1_000_000)), "invalid JSON");
    assert_refused(Value::from_plain_json(&nested("[", "]")), "100 levels");
    assert_refused(Type::from_json(nested("['list',", "]").as_bytes()), "100 levels");
    let wrappers = nested("{'value':", ",'type':'dynamic'}");
    assert_refused(Value::from_json_lossy(wrappers.as_bytes(), &Type::Dynamic), "100 levels");
    let wrappers = b"\x92\xc4\x09\"dynamic\"".repeat(10_000);
    assert_refused(Value::from_msgpack(&wrappers, &Type::Dynamic), "100 levels");
}

#[test]
fn a_claimed_length_is_not_believed() {
    for marker in [0xdd, 0xdf, 0xdb, 0xc6, 0xc9] {
        let bytes = [marker, 0xff, 0xff, 0xff, 0xff, 0xc0];
        assert_refused(Value::from_msgpack(&bytes, &ty("['list','bool']")), "cut short");
    }
}

#[test]
fn a_hundred_thousand_objects_of_twenty_attributes_pass() {
    let value = Value::from_msgpack(&array(100_000, b"\x80"), &objects(20, 10)).unwrap();
    assert_eq!(value.items().iter().flat_map(Value::children).count(), 2_000_000);
}

#[test]
fn too_many_values_are_refused() {
    let nulls = array(MAX_VALUES + 1, b"\xc0");
    assert_refused(Value::from_msgpack(&nulls, &ty("['list','bool']")), "4000000 values");
}

#[test]
fn small_input_cannot_expand_without_end() {
    let json = format!("[{}{{}}]", "{},".repeat(10_000));
    assert_refused(Value::from_json_lossy(json.as_bytes(), &objects(10, 60_000)), "384 MiB");
    let exponents = array(200_000, b"\xa61e4000");
    assert_refused(Value::from_msgpack(&exponents, &ty("['list','number']")), "384 MiB");
}
