//! Snapshots that the first release's `diff --save` wrote.

use provider_sdk_release_1::{store, words};

use crate::support::{Outcome, Scratch};

const FIRST: &str = include_str!("../../../tests/release-1/stored/first.json");
const WORDS: &str = include_str!("../../../tests/release-1/stored/words.json");

fn diff(snapshot: &str, now: provider_sdk::Server<()>) -> Outcome {
    let project = Scratch::with_package();
    project.write("provider-schema.json", snapshot);
    project.now(now);
    project.run(&["diff"])
}

#[test]
fn an_unchanged_provider_matches_its_old_snapshot() {
    for (snapshot, server) in [(FIRST, store::server()), (WORDS, words::server())] {
        let outcome = diff(snapshot, server).exits(0).says("no breaking change");
        assert_eq!(outcome.text.lines().count(), 1, "{}", outcome.text);
    }
}

/// A fact that the tool no longer read would pass the test above, so each is made to differ.
#[test]
fn each_kind_of_fact_in_an_old_snapshot_is_still_read() {
    for (fact, other, finding) in [
        (r#""words_data""#, r#""words_gone""#, "words_gone"),
        (r#""words_ephemeral""#, r#""words_gone""#, "words_gone"),
        (r#""words_action""#, r#""words_gone""#, "words_gone"),
        (r#""function": {"#, r#""gone": {"#, "`gone`"),
        (r#""image": {"#, r#""gone": {"#, "`gone`"),
        (r#""type": "number""#, r#""type": "bool""#, "bool"),
        (r#""version": 2"#, r#""version": 3"#, "version"),
        (r#""default": "3""#, r#""default": "4""#, "default"),
        (r#""coldStorage""#, r#""gone""#, "gone"),
        (r#""{zone}/{name}""#, r#""{zone}:{name}""#, "{zone}:{name}"),
        (r#""replace": "always""#, r#""replace": "sometimes""#, "replaces"),
        ("WORDS_TOKEN", "GONE_TOKEN", "GONE_TOKEN"),
    ] {
        assert!(WORDS.contains(fact), "{fact}");
        diff(&WORDS.replace(fact, other), words::server()).exits(1).says(finding);
    }
}
