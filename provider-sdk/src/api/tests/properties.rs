use fastrand::Rng;

use super::*;
use crate::api::reveal;

fn text(rng: &mut Rng) -> String {
    ["a", "b", "", "a.b", "7", "\"é\\"][rng.usize(..6)].to_owned()
}

fn maybe<T>(rng: &mut Rng, make: impl FnOnce(&mut Rng) -> T) -> Option<T> {
    rng.bool().then(|| make(rng))
}

fn some<T, C: FromIterator<T>>(rng: &mut Rng, make: impl Fn(&mut Rng) -> T) -> C {
    (0..rng.usize(..3)).map(|_| make(rng)).collect()
}

fn rule(rng: &mut Rng) -> Rule {
    Rule { port: rng.u16(..2), host: maybe(rng, text) }
}

fn service(rng: &mut Rng) -> Service {
    Service {
        display_name: text(rng),
        note: maybe(rng, text),
        url: maybe(rng, text),
        quota: maybe(rng, |rng| format!("{}.{}", rng.i128(..), rng.u64(..)).parse().unwrap()),
        labels: some(rng, |rng| (text(rng), text(rng))),
        tiers: [Tier::Hot, Tier::ColdStorage, Tier::Archive][..rng.usize(..4)]
            .iter()
            .copied()
            .collect(),
        rule: some(rng, rule),
        fallback: maybe(rng, rule),
        storage: maybe(rng, |rng| match rng.u8(..3) {
            0 => Storage::Disk { size_gb: rng.u32(..2) },
            1 => Storage::Bucket { bucket_name: text(rng), prefix: maybe(rng, text) },
            _ => Storage::Memory,
        }),
        limit: maybe(rng, |rng| match rng.u8(..5) {
            0 => Limit::Count(rng.u32(6..8)),
            1 => Limit::Text(text(rng)),
            2 => Limit::Most { most: rng.u32(..2) },
            3 => Limit::Range { least: 0, most: rng.u32(..2) },
            _ => Limit::Unlimited,
        }),
        source: maybe(rng, |rng| match rng.u8(..3) {
            0 => Source::Url(text(rng)),
            1 => Source::Files(some(rng, text)),
            _ => Source::Empty,
        }),
        policy: maybe(rng, |rng| {
            let inner =
                |rng: &mut Rng| Document::Object(some(rng, |rng| (text(rng), text(rng).into())));
            Json(Document::Object(some(rng, |rng| (text(rng), inner(rng)))))
        }),
        retry: Retry { max_tries: maybe(rng, |rng| rng.u8(..2)) },
    }
}

/// Any JSON, mostly with keys and values that `Service` looks for.
fn noise(rng: &mut Rng, depth: u8) -> Document {
    let words = "displayName config url retry quota labels tiers rule port fallback type sizeGb \
                 limit most source files policy DISK HOT unlimited";
    let words: Vec<_> = words.split_whitespace().collect();
    let word = |rng: &mut Rng| words[rng.usize(..words.len())].to_owned();
    match rng.u8(..if depth == 0 { 4 } else { 8 }) {
        0 => Document::Null,
        1 => rng.bool().into(),
        2 => rng.i8(..).into(),
        3 => word(rng).into(),
        4 => Document::Array(some(rng, |rng| noise(rng, depth - 1))),
        _ => Document::Object(some(rng, |rng| (word(rng), noise(rng, depth - 1)))),
    }
}

#[test]
fn an_api_that_echoes_the_body_gives_the_object_back() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let sent = service(&mut rng);
        let answer = Document::parse(body(&sent).to_string()).unwrap();
        assert_eq!(fresh::<Service>(&answer).unwrap(), sent, "{answer}");
    }
}

#[test]
fn an_api_that_merges_the_patch_ends_with_the_new_object() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..500 {
        let old = service(&mut rng);
        let new = service(&mut rng);
        let patch = patch(&old, &new);
        let mut remote = body(&old);
        remote.merge(patch.clone());
        assert_eq!(decode(&remote, &partial(&old)).unwrap(), new, "{old:?} with {patch}");

        // An API that goes by the mask sees all of the patch.
        let mut masked = body(&old);
        for place in changed(&old, &new) {
            let mut part = Document::Null;
            part.set(&place, patch.get(&place).expect("the patch has each changed place").clone());
            masked.merge(part);
        }
        assert_eq!(masked, remote);
        assert_eq!(super::patch(&new, &new), json!({}));
    }
}

#[test]
fn any_json_reveals_something_that_state_can_hold() {
    let mut rng = Rng::with_seed(3);
    let mut refused = 0;
    for _ in 0..2000 {
        let known = partial(&service(&mut rng));
        let mut answer = body(&service(&mut rng));
        answer.merge(noise(&mut rng, 3));
        reveal(&answer, &known).value().to_msgpack(&Service::value_type()).unwrap();
        if let Err(error) = decode(&answer, &known) {
            assert!(error.message().starts_with("The API's answer "), "{error} for {answer}");
            refused += 1;
        }
    }
    assert!((500..1900).contains(&refused), "{refused}");
}
