//! A form of import ID on the first line, then an ID. Each line also serves as a duration.

#![no_main]

use std::time::Duration;

use provider_sdk::__fuzzing::split_import_id;
use provider_sdk::Model;
use provider_sdk::value::Value;

libfuzzer_sys::fuzz_target!(|input: &str| {
    input.lines().for_each(duration);
    if let Some((form, id)) = input.split_once('\n') {
        import_id(form, id);
    }
});

/// Putting the parts back into the form gives the ID.
fn import_id(form: &str, id: &str) {
    let Some(parts) = split_import_id(form, id) else { return };
    let mut pieces = form.split('{');
    let mut joined = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (name, after) = piece.split_once('}').unwrap();
        let part = parts.get(name).unwrap().as_str().unwrap();
        assert!(!part.is_empty());
        joined.extend([part, after]);
    }
    assert_eq!(joined, id);
}

fn duration(text: &str) {
    let read = |text: String| Duration::from_value(&Value::from(text));
    let Ok(duration) = read(text.to_owned()) else { return };
    assert_eq!(Duration::from_value(&duration.to_tree()), Ok(duration));
    if text.ends_with(char::is_alphabetic) {
        let twice = read(format!("{text}{}", text.trim_start_matches('+')));
        assert_eq!(twice.ok(), duration.checked_mul(2));
    }
}
