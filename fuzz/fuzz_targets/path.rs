//! A path or a pattern on the first line, then any JSON to apply it to.

#![no_main]

use provider_sdk::value::{Path, PathPattern, Value};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (text, json) = input.split_once('\n').unwrap_or((input, "null"));

    // Any text can be a key.
    let keyed = Path::root().key(input).attribute("a");
    assert_eq!(keyed.to_string().parse(), Ok(keyed));

    let path = text.parse::<Path>();
    let Ok(pattern) = text.parse::<PathPattern>() else { return assert!(path.is_err()) };
    assert_eq!(pattern.to_string().parse().as_ref(), Ok(&pattern));
    if let Ok(path) = &path {
        assert_eq!(path.to_string().parse().as_ref(), Ok(path));
        assert_eq!(PathPattern::from(path), pattern);
        assert!(pattern.matches(path));
    }
    let resolved = pattern.resolve(&Path::from("a").index(0));
    assert_eq!(resolved.to_string().parse(), Ok(resolved));

    let Ok(value) = Value::from_plain_json(json) else { return };
    for found in pattern.find(&value).unwrap_or_default() {
        let there = value.get(&found).unwrap();
        assert!(pattern.matches(&found) || there.is_null());
        assert_eq!(value.get(&found.to_string().parse().unwrap()), Ok(there));
    }
});
