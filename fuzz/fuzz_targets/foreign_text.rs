//! What other programs say: each parser gets the whole input. They are private to their crates, so
//! this target compiles their files itself.

#![no_main]
#![allow(dead_code)]

#[path = "../../provider-sdk-rest/src/client/link.rs"]
mod link;
#[path = "../../provider-sdk-cli/src/probe/message.rs"]
mod message;
#[path = "../../provider-sdk-testing/src/cli/openpgp.rs"]
mod openpgp;
#[path = "../../provider-sdk-rest/src/client/problems.rs"]
mod problems;
#[path = "../../provider-sdk-rest/src/client/template.rs"]
mod template;

use provider_sdk::api::Document;

const KEY: &str = include_str!("../../provider-sdk-testing/tests/kit/signed/key.asc");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    assert!(openpgp::verify(b"never signed", input, KEY).is_err());
    let Ok(text) = str::from_utf8(input) else { return };
    assert!(openpgp::verify(b"never signed", b"", text).is_err());

    assert!(link::next(text).is_none_or(|target| !target.contains('>')));
    assert!(message::choices(text).is_none_or(|choices| !choices.is_empty()));
    assert!(message::numbers(text).count() <= text.len());
    if let Ok(body) = Document::parse(text) {
        let problems = problems::in_usual_places(&body);
        assert!(problems.iter().all(|problem| !problem.message.is_empty()));
    }
    if let Ok(path) = template::expand("a/{b}?c={b}", |_| Some(text)) {
        assert_eq!(Vec::from_iter(path.matches(['/', '?', '=', '&', '#'])), ["/", "?", "="]);
    }
});
