use super::random::{any_path, mutated};
use super::*;

fn pattern(text: &str) -> PathPattern {
    text.parse().unwrap()
}

#[test]
fn paths_are_written_as_in_terraform() {
    assert_eq!(path("rule[ 0.0 ].port"), Path::from("rule").index(0).attribute("port"));
    assert_eq!(path(r#"["\u00e9\U0001F980$${"]"#), Path::root().key("é🦀${"));
    assert_eq!(Path::from("tags").key("a.\"${b}\n").to_string(), r#"tags["a.\"$${b}\n"]"#);
    assert_eq!(Path::from("a.b").to_string(), r#"["a.b"]"#);
    assert_eq!(Path::from("set").join(&Step::Element(3).into()).to_string(), "set[*]");
    assert_eq!(path("a.b").parent(), Some(path("a")));
    assert_eq!(path("").parent(), None);
    assert!(path("a.b").starts_with(&path("a")) && !path("ab").starts_with(&path("a")));
}

#[test]
fn a_bad_path_says_where_and_why() {
    assert_eq!(failure("a[0".parse::<Path>()), "invalid path at character 4: expected `]`");
    for (text, reason) in [
        ("a[0.5]", "has a fraction"),
        ("a[-1]", "is negative"),
        ("a[1e30]", "is too large"),
        ("a[b]", "key in double quotes"),
        ("a.", "expected a name"),
        ("a b", "expected `.` or `[`"),
        ("a[\"b", "closing"),
        (r#"a["\ud800"]"#, "escapes"),
        ("a[*]", "PathPattern"),
    ] {
        assert!(failure(text.parse::<Path>()).contains(reason), "{text}");
    }
}

#[test]
fn printed_paths_and_patterns_parse_back() {
    let rng = &mut fastrand::Rng::with_seed(2);
    for _ in 0..3000 {
        let original = any_path(rng);
        assert_eq!(path(&original.to_string()), original);
        if let Ok(other) =
            String::from_utf8_lossy(&mutated(rng, original.to_string().as_bytes())).parse::<Path>()
        {
            assert_eq!(path(&other.to_string()), other);
        }
        let start = if rng.bool() { original.into() } else { PathPattern::relative() };
        let built = (0..rng.u8(..5)).fold(start, |pattern, _| match rng.u8(..3) {
            0 => pattern.parent(),
            1 => pattern.any(),
            _ => pattern.key(random::text(rng)),
        });
        assert_eq!(pattern(&built.to_string()), built);
    }
}

#[test]
fn plan_json_paths_never_fail_for_an_odd_index() {
    let json = r#"[["l",0],["l","0"],["l","0.0"],["l",0.0],["l",0.5],["l",-1]]"#;
    let paths: Vec<Path> = serde_json::from_str(json).unwrap();
    let value = plain("{'l':['x']}");
    for same in &paths[..4] {
        assert_eq!(value.resolve(same).unwrap(), path("l[0]"));
    }
    assert!(failure(value.get(&paths[4])).ends_with("has a fraction"));
    assert!(failure(value.get(&paths[5])).ends_with("is negative"));
}

#[test]
fn relative_patterns_start_from_their_base() {
    let base = path("rule[1].port");
    assert_eq!(pattern("../name"), PathPattern::relative().parent().attribute("name"));
    assert_eq!(pattern("../../[*].port").resolve(&base), pattern("rule[*].port"));
    assert_eq!(pattern(".").resolve(&base), PathPattern::from(&base));
    assert_eq!(pattern("other").resolve(&base), pattern("other"));
    let outside = pattern("../../a").resolve(&path("b"));
    assert!(!outside.matches(&path("a")));
    assert_eq!(failure(outside.find(&Value::Null)), "the pattern `../a` goes above the root");
}

#[test]
fn patterns_match_any_spelling_of_a_step() {
    assert!(pattern(r#"a["0.0"].b"#).matches(&path(r#"a[0]["b"]"#)));
    assert!(pattern("a[*]").matches(&Path::from("a").join(&Step::Element(2).into())));
    assert!(!pattern(r#"a["0.0"]"#).matches(&path(r#"a["0"]"#)));
    assert!(!pattern("a[*]").matches(&path("a")) && !pattern("a[*]").matches(&path("a[0].b")));
    assert!(!pattern("[0]").matches(&Step::Element(0).into()));
}

#[test]
fn a_search_stops_at_null_and_unknown() {
    let mut value = plain("{'rule':[{'port':1},null,null,{'port':null}]}");
    *value.get_mut(&path("rule[2]")).unwrap() = Value::UNKNOWN;
    let found = ["rule[0].port", "rule[1]", "rule[2]", "rule[3].port"].map(path);
    assert_eq!(pattern("rule[*].port").find(&value).unwrap(), found);
    assert_eq!(pattern("rule[9].port").find(&value).unwrap(), []);
    assert_eq!(failure(pattern("rule[*].x").find(&value)), "rule[0].x: there is no such attribute");
    let error = failure(pattern("rule[0].port[*]").find(&value));
    assert_eq!(error, "rule[0].port: a number has no elements");
}
