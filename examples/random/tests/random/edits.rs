//! Each provider takes over the other's state, and plans the same for each edit.

use provider_sdk_testing::{Action, Workspace};

use crate::{block, go, ours};

/// Each kind of resource, with the arguments that it requires.
const KINDS: [(&str, &str); 10] = [
    ("bytes", "length = 4"),
    ("id", "byte_length = 4"),
    ("integer", "min = 1; max = 9"),
    ("password", "length = 8"),
    ("pet", ""),
    ("shuffle", "input = [1, 2]"),
    ("string", "length = 8"),
    ("uuid", ""),
    ("uuid4", ""),
    ("uuid7", ""),
];

const KEEPERS: [(&str, &str); 9] = [
    ("null", "{}"),
    ("{}", "null"),
    ("null", "{ a = null }"),
    ("{ a = null }", "null"),
    ("null", "{ a = 1 }"),
    ("{ a = 1 }", "{ a = 1 }"),
    ("{ a = 1 }", "{ a = 2 }"),
    ("{ a = 1 }", "{ a = 1, b = null }"),
    ("{ a = 1, b = null }", "{ a = 1 }"),
];

const CHARACTERS: [(&str, &str); 17] = [
    ("", "upper = false"),
    ("lower = false", ""),
    ("", "special = false"),
    ("", "upper = true; min_upper = 0"),
    ("min_upper = 1", ""),
    ("", "min_lower = 1"),
    ("min_numeric = 1", "min_numeric = 2"),
    ("", "min_special = 1"),
    (r#"override_special = """#, ""),
    ("", r#"override_special = """#),
    (r#"override_special = "+""#, ""),
    (r#"override_special = """#, r#"override_special = "+""#),
    ("number = false", "numeric = false"),
    ("number = false", ""),
    ("", "numeric = false"),
    ("", "number = true; numeric = true"),
    ("numeric = false", "number = true"),
];

const OTHERS: [(&str, &str, &str); 16] = [
    ("bytes", "length = 1", "length = 2"),
    ("id", "byte_length = 0", "byte_length = 2"),
    ("id", "byte_length = 1", r#"byte_length = 1; prefix = """#),
    ("integer", "min = 1; max = 2", "min = 0; max = 2"),
    ("integer", "min = 1; max = 2", "min = 1; max = 1"),
    ("integer", "min = 1; max = 2", "min = 1; max = 2; seed = 1"),
    ("password", "length = 8", "length = 80"),
    ("pet", "", r#"length = 2; separator = "-""#),
    ("pet", "length = -1", "length = 0"),
    ("pet", "length = 3", ""),
    ("pet", "", r#"separator = """#),
    ("pet", "", r#"prefix = "a""#),
    ("shuffle", "input = [1, null]", "input = [null, 1]"),
    ("shuffle", "input = []", "input = []; result_count = 3"),
    ("shuffle", "input = [1]; seed = 1", "input = [1]"),
    ("string", "length = 1", "length = 2"),
];

/// Each resource's kind, and its arguments before and after.
fn edits() -> Vec<(&'static str, [String; 2])> {
    let mut edits = Vec::new();
    for (kind, required) in KINDS {
        let keepers = |value| format!("{required}; keepers = {value}");
        // Each password costs a bcrypt hash, and shares its arguments' code with strings.
        let step = if kind == "password" { 8 } else { 1 };
        edits.extend(KEEPERS.iter().step_by(step).map(|&(a, b)| (kind, [a, b].map(keepers))));
        if matches!(kind, "string" | "password") {
            let with = |argument| format!("{required}; {argument}");
            edits.extend(CHARACTERS.iter().step_by(step).map(|&(a, b)| (kind, [a, b].map(with))));
        }
    }
    edits.extend(OTHERS.map(|(kind, a, b)| (kind, [a.into(), b.into()])));
    edits
}

#[test]
fn state_moves_both_ways_and_the_same_edits_replace() {
    let edits = edits();
    let [before, after] = [0, 1].map(|side| -> String {
        edits.iter().enumerate().map(|(n, (kind, sides))| block(n, kind, &sides[side])).collect()
    });
    let mut tf = Workspace::new(go());
    tf.config(before).unchecked().apply();
    let unedited = tf.provider(ours()).plan();
    assert!(unedited.is_empty() && unedited.resource_drift.is_empty(), "{unedited}");

    tf.config(after);
    let [theirs, own] = [go(), ours()].map(|plugin| tf.provider(plugin).plan());
    for (n, edit) in edits.iter().enumerate() {
        let address = format!("random_{}.r{n}", edit.0);
        let [expected, change] = [&theirs, &own].map(|plan| &plan.change(&address).change);
        assert_eq!(change.action, expected.action, "{edit:?}");
        assert_eq!(change.replace_paths, expected.replace_paths, "{edit:?}");
        let differences = change.after.differences(&expected.after);
        assert!(differences.is_empty(), "{edit:?}: {differences:?}");
    }
    for action in [Action::NoOp, Action::Update, Action::Replace] {
        assert!(own.resource_changes.iter().any(|change| change.action() == action));
    }

    tf.saved_plan().apply();
    tf.provider(go()).check_no_changes();
    tf.forget();
}

#[test]
fn arguments_that_are_unknown_in_the_plan_settle_at_apply() {
    let mut tf = Workspace::new(ours());
    tf.config(
        r#"variable "digits" { type = bool }
           resource "terraform_data" "later" { input = var.digits }
           resource "random_string" "a" {
             length = 8
             number = terraform_data.later.output
           }
           resource "random_pet" "a" { keepers = { a = terraform_data.later.output } }"#,
    );
    assert_eq!(tf.var("digits", true).apply().get("random_string.a.numeric"), true);
    assert_eq!(tf.var("digits", false).apply().get("random_string.a.numeric"), false);
    assert_eq!(["random_string.a", "random_pet.a"].map(|a| tf.action(a)), [Action::Replace; 2]);
}
