//! A secret on the first line, then a request's text. The kit's files are private, so this target
//! compiles them itself.

#![no_main]
#![allow(dead_code)]

#[path = "../../provider-sdk-testing/src/recording/message.rs"]
mod message;
#[path = "../../provider-sdk-testing/src/recording/placeholders.rs"]
mod placeholders;
#[path = "../../provider-sdk-testing/src/recording/scrubber.rs"]
mod scrubber;
#[path = "../../provider-sdk-testing/src/recording/tape.rs"]
mod tape;

use std::collections::{BTreeMap, BTreeSet};

use placeholders::Bindings;
use scrubber::{Scrubber, secrets_by_name, spellings};
use tape::Exchange;

const RECORD_VARIABLE: &str = "";

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((secret, request)) = input.split_once('\n') else { return };
    let live = Exchange { request: request.to_owned(), ..Exchange::default() };
    let mut secrets = BTreeSet::from_iter(spellings(secret));
    secrets.extend(secrets_by_name(&live, &BTreeSet::new()));

    let (named, mut numbered) = (Bindings::default(), BTreeMap::new());
    let scrubber = &mut Scrubber { named: &named, secrets: &secrets, numbered: &mut numbered };
    let recorded = live.edited(scrubber);

    // With the secrets, the recording gives the request back, and fits it.
    let known = Bindings(numbered.into_iter().map(|(secret, name)| (name, secret)).collect());
    assert_eq!(known.fill(&recorded.request), request);
    assert!(known.matching(&recorded, &live).is_some());
});
