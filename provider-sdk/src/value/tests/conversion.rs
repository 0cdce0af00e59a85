use serde::{Deserialize, Serialize};

use super::*;

#[test]
fn values_convert_as_in_terraform() {
    let target = ty("['object',{'a':['set','string'],'b':['map','bool'],'c':'number'}]");
    let value = typed("{'a':[2,'1',1e0,true,'2'],'b':{'x y':'true'}}", &target);
    assert_eq!(value.to_string(), r#"{ a = ["2", "1", "true"], b = { "x y" = true }, c = null }"#);
    assert!(matches!((value.attr("a"), value.attr("b")), (Value::Set(_), Value::Map(_))));
    assert_eq!(typed("'1.50'", &Type::Dynamic).convert(&Type::Number).unwrap(), plain("1.5"));
}

#[test]
fn conversion_errors_give_the_place_but_not_the_value() {
    let target = ty("['map',['object',{'n':'number','t':['tuple',['bool']]}]]");
    for (json, error) in [
        ("{'n':'secret'}", "n: expected a decimal number, such as 12, -0.5 or 1e6"),
        ("{'n':['secret']}", "n: expected a number, found a tuple"),
        ("{'t':[]}", "t: expected a tuple of length 1, found one of length 0"),
        ("{'t':[1]}", "t[0]: expected a bool, found a number"),
        ("{'x':'secret'}", "x: there is no such attribute"),
    ] {
        let value = plain(&format!("{{'k':{json}}}"));
        assert_eq!(failure(value.convert(&target)), format!(r#"["k"].{error}"#));
    }
}

#[test]
fn unknown_elements_keep_their_refinements_and_never_merge() {
    let items = Value::Tuple(vec![Value::Unknown(Unknown::NOT_NULL); 2]);
    let set = items.convert(&ty("['set','string']")).unwrap();
    assert!(matches!(set.items(), [Value::Unknown(u), _] if u.will_be_null() == Some(false)));
    assert_eq!(set.to_string(), "[(known after apply), (known after apply)]");
}

#[test]
fn dynamic_values_infer_their_type() {
    let list = |json| Value::List(plain(json).items().to_vec());
    for (value, inferred) in [
        (Value::Null, "any"),
        (plain("[null,'a']"), "tuple([any, string])"),
        (list("[]"), "list(any)"),
        (list("[{'a':null},{'a':1},null]"), "list(object({a = number}))"),
        (list("[1,'a']"), "tuple([number, string])"),
        (
            Value::Map(plain("{'a':1,'b':[]}").as_map().unwrap().clone()),
            "object({a = number, b = tuple([])})",
        ),
        (Dynamic::with_type(Type::Bool, Value::Null).unwrap().into(), "bool"),
    ] {
        assert_eq!(Dynamic::new(value).ty().to_string(), inferred);
    }
    assert_eq!(Value::from(Dynamic::new(Value::Null)), Value::Null);
}

#[test]
fn a_given_type_is_made_concrete() {
    let given = ty("['list',['object',{'a':'dynamic'},['a']]]");
    assert_eq!(given.to_string(), "list(object({a = optional(any)}))");
    let dynamic = Dynamic::with_type(given.clone(), plain("[{},{'a':1}]")).unwrap();
    assert_eq!(dynamic.ty(), &ty("['list',['object',{'a':'number'}]]"));
    assert_eq!(dynamic.value(), &typed("[{},{'a':1}]", dynamic.ty()));
    let error = failure(Dynamic::with_type(given, plain("[{'a':1},{'a':true}]")));
    assert_eq!(error, "[1].a: all elements of a collection must have the same type");
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Server {
    id: u128,
    kind: Kind,
    weights: Vec<f32>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Kind {
    Small,
}

#[test]
fn serde_types_pass_through_dynamic_values() {
    let server = Server { id: u128::MAX, kind: Kind::Small, weights: vec![0.1] };
    let dynamic = Dynamic::from_serde(&server).unwrap();
    assert_eq!(dynamic.value().get(&path("weights[0]")).unwrap(), &plain("0.1"));
    assert_eq!(dynamic.to_serde::<Server>().unwrap(), server);
}

#[test]
fn serde_errors_give_the_place_but_not_the_value() {
    for (json, error) in [
        ("[{'weights':[1,'é, expected secret']}]", "[0].weights[1]: expected f32"),
        ("[{'weights':[1,[2]]}]", "[0].weights[1]: expected f32"),
        ("[{'weights':{'a':1}}]", "[0].weights: expected a sequence"),
        ("[{'kind':'secret'}]", "[0].kind: expected `Small`"),
        ("[{'id':1}]", "[0]: missing field `kind`"),
    ] {
        assert_eq!(failure(Dynamic::new(plain(json)).to_serde::<Vec<Server>>()), error);
    }
}

#[test]
fn normalizing_reaches_keys_sets_and_dynamic_types() {
    let target = ty("['object',{'any':'dynamic','map':['map','bool'],'set':['set','string']}]");
    let json = "{'any':{'X':'X','f':1},'map':{'X':true,'f':false},'set':['X','é']}";
    let mut value = typed(&json.replace('X', "e\u{301}"), &target);
    value.normalize();
    assert_eq!(value, typed(&json.replace('X', "é"), &target));
}

#[test]
fn every_float_passes_through_serde() {
    let mut rng = fastrand::Rng::with_seed(3);
    let random = std::iter::repeat_with(|| f64::from_bits(rng.u64(..))).take(3000);
    for float in random.chain([9.200864349327219, 5e-324, f64::MAX]).filter(|f| f.is_finite()) {
        let dynamic = Dynamic::from_serde(&float).unwrap();
        assert_eq!(dynamic.to_serde::<f64>().unwrap(), float);
        assert_eq!(dynamic.to_serde::<serde_json::Value>().unwrap().as_f64(), Some(float));

        let narrow = f32::from_bits(float.to_bits() as u32);
        if narrow.is_finite() {
            assert_eq!(Dynamic::from_serde(&narrow).unwrap().to_serde::<f32>().unwrap(), narrow);
        }
    }
}
