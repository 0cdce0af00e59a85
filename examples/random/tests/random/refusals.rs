//! The same configurations are refused.

use std::collections::BTreeSet;

use provider_sdk_testing::{Plugin, Workspace};

use crate::{block, go, ours};

const ONLY_DIGITS: &str = "length = 2; upper = false; lower = false; special = false";

fn ephemeral(n: usize, kind: &str, arguments: &str) -> String {
    block(n, kind, arguments).replacen("resource", "ephemeral", 1)
}

/// Applies `blocks`, each time without those that were refused, until the rest goes through.
fn accepted(plugin: Plugin, blocks: &[String]) -> Vec<String> {
    let mut tf = Workspace::new(plugin);
    for (n, block) in blocks.iter().enumerate() {
        tf.file(format!("{n}.tf"), &**block);
    }
    let mut refused = BTreeSet::new();
    while let Err(failure) = tf.unchecked().try_apply() {
        assert!(!failure.errors().is_empty(), "{failure}");
        for error in failure.errors() {
            let file = &error.range.as_ref().unwrap_or_else(|| panic!("{failure}")).filename;
            if refused.insert(file.clone()) {
                tf.remove_file(file);
            }
        }
    }
    tf.forget();
    let kept = (0..blocks.len()).filter(|n| !refused.contains(&format!("{n}.tf")));
    kept.map(|n| blocks[n].clone()).collect()
}

#[test]
fn both_refuse_the_same() {
    let valid = [
        block(0, "string", ONLY_DIGITS),
        block(1, "string", "length = 4; min_upper = 1; min_lower = 1; min_special = 2"),
        block(2, "id", "byte_length = 0"),
        block(3, "integer", "min = 2; max = 2"),
        block(4, "integer", "count = 0; min = 2; max = 1"),
        block(5, "pet", "length = -1"),
        ephemeral(6, "password", ONLY_DIGITS),
    ];
    let no_class = |digits: &str| format!("{ONLY_DIGITS}; {digits} = false");
    let invalid = [
        block(10, "bytes", "length = 0"),
        block(11, "integer", "min = 2; max = 1"),
        block(12, "integer", "min = 1.5; max = 2"),
        block(13, "password", "length = 0"),
        block(14, "password", "length = 2; min_upper = 1; min_numeric = 2"),
        block(15, "password", &no_class("numeric")),
        block(16, "password", "length = 2; number = false; numeric = true"),
        block(17, "string", "length = 0"),
        block(18, "string", "length = 2; min_lower = 1; min_special = 2"),
        block(19, "string", &no_class("number")),
        block(20, "string", &no_class("min_upper = 2; numeric")),
        block(21, "string", "length = 2; number = true; numeric = false"),
        ephemeral(22, "bytes", "length = 0"),
        ephemeral(23, "password", "length = 0"),
        ephemeral(24, "password", "length = 2; min_upper = 3"),
        ephemeral(25, "password", &no_class("numeric")),
    ];
    let all = [&valid[..], &invalid].concat();
    assert_eq!(accepted(go(), &all), valid);
    assert_eq!(accepted(ours(), &all), valid);
}

/// HashiCorp's provider crashes on the negative sizes.
#[test]
fn negative_and_huge_sizes_are_refused() {
    let invalid = [
        block(0, "id", "byte_length = -1"),
        block(1, "shuffle", "input = [1]; result_count = -1"),
        block(2, "string", "length = 3; min_upper = -1"),
        block(3, "string", "length = 16777217"),
        block(4, "pet", "length = 1e12"),
    ];
    let failure = Workspace::new(ours()).config(invalid.concat()).try_validate().unwrap_err();
    assert_eq!(failure.errors().len(), invalid.len(), "{failure}");
}
