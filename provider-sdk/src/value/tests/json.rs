use std::collections::HashMap;

use super::*;

fn read(json: &str, ty: &Type) -> Result<Value> {
    Value::from_json(json.replace('\'', "\"").as_bytes(), ty)
}

#[test]
fn state_of_an_older_schema_is_adapted() {
    let object = ty("['object',{'b':'bool','n':'number','new':'string','s':['list','string']}]");
    let json =
        "\u{feff} {'s' : [1.50, true],\r\n'gone':[{'x':'\\'}]'}], 'n':'1e3','\\u0062':'true'} ";
    let expected = typed("{'b':true,'n':1000,'s':['1.50','true']}", &object);
    assert_eq!(read(json, &object).unwrap(), expected);
}

#[test]
fn dynamic_state_has_its_type_before_or_after() {
    let json = r#"{"value":[0.1,null],"type":["tuple",["number","dynamic"]]}"#;
    let value = read(json, &Type::Dynamic).unwrap();
    assert_eq!(value, typed("[0.1,null]", &Type::Dynamic));
    assert_eq!(value.to_json(&Type::Dynamic).unwrap(), json);
    assert_eq!(read("{'type':'bool','value':true}", &Type::Dynamic).unwrap().as_bool(), Some(true));
}

#[test]
fn lossy_reading_lists_what_it_drops() {
    let object = ty("['object',{'a':['map','number'],'b':['tuple',['bool']],'c':'dynamic',
        'd':'string','e':'bool'}]");
    let json =
        br#"{"a":{"x":"secret","y":2},"b":[true,[1]],"c":{"value":1},"d":{"e":[]},"e":true}"#;
    let (value, mismatches) = Value::from_json_lossy(json, &object).unwrap();
    assert_eq!(value, typed("{'a':{'x':null,'y':2},'e':true}", &object));
    assert_eq!(
        mismatches.iter().map(Error::to_string).collect::<Vec<_>>(),
        [
            r#"a["x"]: expected a decimal number, such as 12, -0.5 or 1e6"#,
            "b: expected a tuple of length 1, found one of length 2",
            r#"c: expected a dynamic value with only "value" and "type""#,
            "d: expected a string, found an object",
        ]
    );
    assert!(failure(Value::from_json_lossy(b"{\"a\":", &object)).starts_with("invalid JSON"));
}

#[test]
fn plain_json_keeps_every_digit() {
    let json = format!(r#"{{"a":[0.{0},-{0}]}}"#, "123456789".repeat(50));
    assert_eq!(Value::from_plain_json(&json).unwrap().to_plain_json().unwrap(), json);
    let values: HashMap<String, Value> = serde_json::from_str(&json).unwrap();
    assert_eq!(&values["a"], plain(&json).attr("a"));
    assert!(failure(Value::from_plain_json(r#""\ud800""#)).contains("surrogate"));
}

#[test]
fn an_unknown_value_has_no_json() {
    let value = Value::Tuple(vec![Value::UNKNOWN]);
    let error = "[0]: the value is not known until apply, so it has no JSON form";
    assert_eq!(failure(value.to_plain_json()), error);
    assert_eq!(failure(value.to_json(&Type::Dynamic)), error);
}

#[test]
fn malformed_types_are_refused() {
    let object = r#"["object",{"a":"bool","b":["set","dynamic"]},["b"]]"#;
    assert_eq!(ty(object).to_json(), object);
    for json in [
        "'text'",
        "1",
        "[]",
        "['list']",
        "['list','bool','bool']",
        "['tuple','bool']",
        "['object',[]]",
        "['object',{},['a']]",
    ] {
        let error = failure(Type::from_json(json.replace('\'', "\"").as_bytes()));
        assert!(error.starts_with("invalid type: expected "), "{json}");
    }
}

fn flatmap(entries: &str, ty: &Type) -> Result<Value> {
    let entries = entries.split_whitespace().filter_map(|entry| entry.split_once('='));
    Value::from_flatmap(&entries.map(|(key, text)| (key.into(), text.into())).collect(), ty)
}

#[test]
fn flatmap_state_is_read() {
    let object = ty("['object',{'id':'string','n':'number','none':['list','bool'],
        'empty':['map','bool'],'tags':['map','string'],'tags-x':'bool','ids':['list','number'],
        'rule':['set',['object',{'on':'bool','to':['set','string']}]]}]");
    let entries = "id= n= gone=1 empty.%=0 tags.%=2 tags.a=1 tags.a.b=2 tags-x=1
        ids.#=2 ids.0=5 ids.1=6 ids.2=7
        rule.#=2 rule.12.on=true rule.12.to.#=1 rule.12.to.99=x rule.123.to.#=0";
    let expected = "{'id':'','empty':{},'tags':{'a':'1','a.b':'2'},'tags-x':true,'ids':[5,6],
        'rule':[{'on':true,'to':['x']},{'to':[]}]}";
    assert_eq!(flatmap(entries, &object).unwrap(), typed(expected, &object));
    assert_eq!(flatmap("rule.#=1", &object).unwrap(), typed("{'rule':[{}]}", &object));
    for (entries, error) in [
        ("ids.#=1 ids.0=secret", "ids[0]: expected a decimal number"),
        ("ids.#=-1", "ids: expected the number of elements"),
        ("ids.#=99999999999", "ids: it may hold at most"),
        ("ids=secret", "ids: expected a list, found a string"),
    ] {
        assert!(failure(flatmap(entries, &object)).starts_with(error), "{entries}");
    }
}
