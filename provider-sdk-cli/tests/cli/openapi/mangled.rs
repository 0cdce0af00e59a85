//! Descriptions with random damage. `OPENAPI_MANGLED=10000` tries that many.

use std::fs;

use fastrand::Rng;
use serde_json::{Value, json};

use super::{description, generate_from};
use crate::support::Scratch;

const USUAL_COUNT: u64 = 60;

#[test]
fn a_mangled_description_gives_a_provider_or_an_error() {
    let count = std::env::var("OPENAPI_MANGLED").map_or(USUAL_COUNT, |it| it.parse().unwrap());
    let originals = ["acme-2.0.yaml", "acme-3.0.json", "odd.yaml"].map(|name| {
        let text = fs::read_to_string(description(name)).unwrap();
        serde_saphyr::from_str::<Value>(&text).unwrap()
    });
    let mut providers = 0;
    for seed in 0..count {
        let mut rng = Rng::with_seed(seed);
        let mut api = rng.choice(&originals).unwrap().clone();
        for _ in 0..rng.usize(1..40) {
            mangle(&mut api, &mut rng);
        }
        let scratch = Scratch::new();
        let outcome = generate_from(&scratch, api.to_string(), &[]);
        let is_written = scratch.path("out").exists();
        let is_refused = !outcome.lines("error: ").is_empty() && !outcome.text.contains("panicked");
        assert!(
            if is_written { outcome.code == 0 } else { is_refused },
            "seed {seed}: {}\n{api}",
            outcome.text
        );
        providers += u64::from(is_written);
    }
    assert!(providers > count / 4, "only {providers} of {count} got past the reader");
}

/// Removes, renames or replaces one part, or adds one.
fn mangle(api: &mut Value, rng: &mut Rng) {
    let mut places = Vec::new();
    collect_pointers(api, String::new(), &mut places);
    let [place, other] = [(); 2].map(|()| rng.choice(&places).unwrap());
    let other_key = other.rsplit('/').next().unwrap().replace("~1", "/");
    let new = match rng.u8(..4) {
        0 => json!({ "$ref": format!("#{other}") }),
        1 => api.pointer(other).unwrap().clone(),
        _ => odd_value(rng),
    };
    let part = api.pointer_mut(place).unwrap();
    let Some(members) = part.as_object_mut().filter(|members| !members.is_empty()) else {
        return *part = new;
    };
    let key = rng.choice(Vec::from_iter(members.keys())).unwrap().clone();
    let old = if rng.bool() { members.remove(&key) } else { None };
    match rng.u8(..4) {
        0 => None,
        1 => members.insert(format!("{key}{}", odd_text(rng)), old.unwrap_or(new)),
        2 => members.insert(other_key, old.unwrap_or(new)),
        _ => members.insert(key, new),
    };
}

fn collect_pointers(part: &Value, pointer: String, all: &mut Vec<String>) {
    for (key, member) in part.as_object().into_iter().flatten() {
        let key = key.replace('~', "~0").replace('/', "~1");
        collect_pointers(member, format!("{pointer}/{key}"), all);
    }
    for (index, element) in part.as_array().into_iter().flatten().enumerate() {
        collect_pointers(element, format!("{pointer}/{index}"), all);
    }
    all.push(pointer);
}

fn odd_text(rng: &mut Rng) -> &'static str {
    let texts = ["", "/", "{", "}", "/{a}", "{a}{b}", "..", "é", "İ", "\"\n", "-", "1", "s", "?a"];
    rng.choice(texts).unwrap()
}

fn odd_value(rng: &mut Rng) -> Value {
    let word = rng.choice(["array", "object", "integer", "null", "path", "query", "body"]);
    let values = json!([null, true, -1, 0.5, 1e300, u64::MAX, [], {}, [[]], word, odd_text(rng)]);
    rng.choice(values.as_array().unwrap()).unwrap().clone()
}
