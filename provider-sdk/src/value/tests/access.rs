use super::*;

fn schema() -> Type {
    ty("['object',{'any':'dynamic','ids':['set','number'],'tags':['map','string'],
        'rule':['list',['object',{'name':'string','port':'number'}]]}]")
}

fn sample() -> Value {
    typed("{'any':{'a':[1],'b':null},'ids':[7],'tags':{'0':'x'},'rule':[{'port':80}]}", &schema())
}

#[test]
fn get_takes_any_spelling_of_a_step() {
    let value = sample();
    for (text, canonical, found) in [
        (r#"rule["0.0"]["port"]"#, "rule[0].port", "80"),
        ("tags[0]", r#"tags["0"]"#, "'x'"),
        (r#"any["a"]["0"]"#, "any.a[0]", "1"),
        ("tags.missing", r#"tags["missing"]"#, "null"),
        (r#"rule["5"].port"#, "rule[5].port", "null"),
        ("any.b.c[1]", "any.b.c[1]", "null"),
    ] {
        assert_eq!(value.get(&path(text)).unwrap(), &plain(found), "{text}");
        assert_eq!(value.resolve(&path(text)).unwrap(), path(canonical));
    }
    assert!(Value::UNKNOWN.get(&path("a[0]")).unwrap().is_unknown());
    assert_eq!(sample().get_mut(&path("tags.missing")), None);
}

#[test]
fn a_wrong_step_is_an_error_at_that_step() {
    for (text, error) in [
        ("rule[0].prot.x", "rule[0].prot: there is no such attribute"),
        ("rule[0].port.x", "rule[0].port.x: a number has no attributes"),
        ("ids[0]", "ids[0]: a set has no indexes"),
        (
            r#"rule["x y"]"#,
            r#"rule["x y"]: an index must be a whole number from 0 up, but this one is not a number"#,
        ),
    ] {
        assert_eq!(failure(sample().get(&path(text))), error);
        assert_eq!(failure(sample().resolve(&path(text))), error);
        assert_eq!(failure(sample().set(&schema(), &path(text), Value::Null)), error);
    }
}

#[test]
fn set_converts_appends_and_creates_parents() {
    for mut value in [Value::Null, Value::UNKNOWN] {
        for (text, new) in [("rule[0].port", "'80'"), ("rule[1].name", "1"), ("tags.a", "true")] {
            value.set(&schema(), &path(text), plain(new)).unwrap();
        }
        let expected = "{'rule':[{'port':80},{'name':'1'}],'tags':{'a':'true'}}";
        assert_eq!(value, typed(expected, &schema()));
    }
}

#[test]
fn set_inside_a_dynamic_value_keeps_its_type_right() {
    let mut value = sample();
    value.set(&schema(), &path("any.a[0]"), "2".into()).unwrap();
    value.set(&schema(), &path("any.b"), "x".into()).unwrap();
    assert_eq!(value.attr("any"), &typed("{'a':[2],'b':'x'}", &Type::Dynamic));
}

#[test]
fn a_failed_set_changes_nothing() {
    for original in [Value::Null, sample()] {
        for (text, error) in [
            ("rule[0].port", "rule[0].port: expected a number, found a bool"),
            ("rule[2].name", "rule[2]: the index is past the end of a list of length"),
            ("tags.a.b", r#"tags["a"].b: a string has no attributes"#),
            ("any.b.c", "this dynamic value has no type yet"),
        ] {
            let mut value = original.clone();
            let found = failure(value.set(&schema(), &path(text), true.into()));
            assert!(found.contains(error), "{found}");
            assert_eq!(value, original);
        }
    }
}
