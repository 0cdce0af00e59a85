use super::*;

/// An output value from a plan that Terraform 1.15 saved.
const PLANNED: &[u8] = b"\x92\xc4\xb8[\"object\",{\"big\":\"number\",\"half\":\"number\",\
    \"length\":[\"list\",\"string\"],\"nulls\":[\"tuple\",[\"dynamic\",\"string\"]],\
    \"prefix\":\"string\",\"range\":\"number\",\"set\":[\"set\",\"number\"],\"tenth\":\"number\"}]\
    \x88\xa3big\xbf1000000000000000000000000000000\xa4half\xcb?\xe0\0\0\0\0\0\0\
    \xa6length\xc7\x07\x0c\x83\x01\xc2\x05\x01\x06\x02\xa5nulls\x92\xc0\xc0\
    \xa6prefix\xd7\x0c\x82\x01\xc2\x02\xa3id-\
    \xa5range\xc7\r\x0c\x83\x01\xc2\x03\x92\x01\xc3\x04\x92\xcd\x01,\xc3\
    \xa3set\x91\xd1\xff8\xa5tenth\xa30.1";

fn bounds(value: &Value) -> Refinements {
    let Value::Unknown(unknown) = value else { panic!("{value} is known") };
    unknown.refinements().cloned().unwrap_or_default()
}

#[test]
fn terraforms_bytes_are_read_and_echoed() {
    let value = Value::from_msgpack(PLANNED, &Type::Dynamic).unwrap();
    assert_eq!(value.attr("big"), &plain("1e30"));
    assert_eq!(value.attr("half"), &plain("0.5"));
    assert_eq!(value.attr("set"), &Value::Set(vec![(-200).into()]));
    assert_eq!(bounds(value.attr("prefix")).prefix.as_deref(), Some("id-"));
    assert_eq!(bounds(value.attr("range")).upper_bound, Some((300.into(), true)));
    assert_eq!(bounds(value.attr("length")).max_length, Some(2));
    assert_eq!(value.to_msgpack(&Type::Dynamic).unwrap(), PLANNED);
}

#[test]
fn every_form_of_number_is_read() {
    let read = |bytes: &[u8]| Value::from_msgpack(bytes, &Type::Number);
    assert_eq!(read(b"\xcf\xff\xff\xff\xff\xff\xff\xff\xff").unwrap(), u64::MAX.into());
    assert_eq!(read(b"\xca\x3f\0\0\0").unwrap(), plain("0.5"));
    assert_eq!(read(b"\xa31e3").unwrap(), 1000.into());
    assert_eq!(failure(read(b"\xcb\x7f\xf8\0\0\0\0\0\0")), "expected a number, found NaN");
    let infinity = b"\xcb\xff\xf0\0\0\0\0\0\0";
    assert_eq!(read(infinity).unwrap().to_msgpack(&Type::Number).unwrap(), infinity);
    let error = failure(read(infinity).unwrap().to_json(&Type::Number));
    assert_eq!(error, "an infinite number has no JSON form");
}

#[test]
fn objects_may_be_unsorted_or_lack_attributes_but_not_have_more() {
    let object = ty("['object',{'a':'bool','b':'bool','c':'bool'}]");
    let read = |bytes: &[u8]| Value::from_msgpack(bytes, &object);
    assert_eq!(read(b"\x82\xa1c\xc3\xa1a\xc2").unwrap(), plain("{'a':false,'b':null,'c':true}"));
    assert_eq!(failure(read(b"\x81\xa1d\xc0")), "d: there is no such attribute");
    assert_eq!(failure(read(b"\x81\xa1b\xa6secret")), "b: expected a bool, found a string");
    assert_eq!(failure(read(b"\x80\xc0")), "invalid msgpack: bytes follow the value");

    let write = |json| plain(json).to_msgpack(&object);
    assert_eq!(write("{'b':true}").unwrap(), b"\x83\xa1a\xc0\xa1b\xc3\xa1c\xc0");
    assert_eq!(failure(write("{'aa':1,'b':true}")), "aa: there is no such attribute");
    assert_eq!(failure(write("{'c':'secret'}")), "c: expected a bool, found a string");
}

#[test]
fn unfamiliar_refinements_and_extensions_are_skipped() {
    let read = |bytes: &[u8]| Value::from_msgpack(bytes, &Type::String).unwrap();
    let value = read(b"\xc7\x09\x0c\x82\x63\x91\x81\x01\x02\x02\xa1x");
    assert_eq!(bounds(&value).prefix.as_deref(), Some("x"));
    assert_eq!(read(b"\xd5\x07ab").to_msgpack(&Type::String).unwrap(), b"\xd4\0\0");
}

#[test]
fn only_refinements_that_terraform_accepts_are_written() {
    let all = Refinements {
        prefix: Some("€".repeat(500)),
        lower_bound: Some((number("-1e2000"), true)),
        upper_bound: Some((1.into(), false)),
        min_length: Some(2),
        max_length: Some(1),
        unrepresentable: None,
    };
    let value = Value::Unknown(Unknown::NOT_NULL.refine(all.clone()));
    let kept = |ty| bounds(&Value::from_msgpack(&value.to_msgpack(&ty).unwrap(), &ty).unwrap());
    let none = Refinements::default;
    assert_eq!(kept(Type::String), Refinements { prefix: Some("€".repeat(85)), ..none() });
    assert_eq!(kept(Type::Number), Refinements { upper_bound: all.upper_bound, ..none() });
    assert_eq!(kept(ty("['list','bool']")), none());
    assert_eq!(value.to_msgpack(&Type::Bool).unwrap(), b"\xc7\x03\x0c\x81\x01\xc2");
    assert_eq!(value.to_msgpack(&Type::Dynamic).unwrap(), b"\xd4\0\0");
}

#[test]
fn a_null_is_wrapped_only_if_it_has_a_type() {
    let write = |value: Value| value.to_msgpack(&Type::Dynamic).unwrap();
    assert_eq!(write(Value::Null), b"\xc0");
    let typed_null = Dynamic::with_type(Type::Bool, Value::Null).unwrap();
    assert_eq!(write(typed_null.into()), b"\x92\xc4\x06\"bool\"\xc0");
    assert_eq!(write(true.into()), b"\x92\xc4\x06\"bool\"\xc3");
}

#[test]
fn elements_with_dynamic_parts_are_written_with_one_type() {
    let list = ty("['list',['object',{'a':'dynamic'}]]");
    let write = |json| typed(json, &list).to_json(&list);
    assert_eq!(
        write("[{},{'a':1}]").unwrap(),
        r#"[{"a":{"value":null,"type":"number"}},{"a":{"value":1,"type":"number"}}]"#
    );
    assert_eq!(write("[null,{}]").unwrap(), r#"[null,{"a":null}]"#);
    let error = failure(write("[{'a':1},{'a':'x'}]"));
    assert_eq!(error, "[1].a: all elements of a collection must have the same type");
    assert!(failure(write("[{'a':1},null]")).starts_with("[1]: Terraform cannot take a null"));
}
