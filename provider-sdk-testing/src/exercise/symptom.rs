//! What a failed check shows, and the fix that it suggests.

use super::Check;
use super::compare::Mismatch;
use super::config::is_blank;
use super::shape::Shape;
use crate::failure::Failure;

/// A fault, before it is cut down.
#[derive(Clone)]
pub(super) struct Symptom {
    pub(super) check: Check,
    /// Empty if the check names none.
    pub(super) attribute: String,
    pub(super) expected: String,
    pub(super) actual: String,
    pub(super) fix: String,
}

/// What the step did to an attribute that then drifted.
#[derive(Clone, Copy)]
pub(super) enum Edit {
    Created,
    Changed,
    Untouched,
}

/// The words by which Terraform or the SDK blame the provider, where an API would blame the value.
const BLAME: &[&str] = &[
    "bug in the provider",
    "broke one of Terraform's rules",
    "Provider produced",
    "Provider returned invalid",
    "Plugin did not respond",
    "plugin crashed",
    "Request cancelled",
    "Value Conversion Error",
    "error in the provider",
    "issue in the provider",
];

impl Symptom {
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.check == other.check && self.attribute == other.attribute
    }

    /// About the whole object.
    pub(super) fn new(check: Check, expected: &str, actual: &str, fix: &str) -> Self {
        Self {
            check,
            attribute: String::new(),
            expected: expected.to_owned(),
            actual: actual.to_owned(),
            fix: fix.to_owned(),
        }
    }

    pub(super) fn at(check: Check, mismatch: &Mismatch, secrets: &[String], fix: &str) -> Self {
        let [expected, actual] = mismatch.shown(secrets);
        Self { attribute: mismatch.path.clone(), ..Self::new(check, &expected, &actual, fix) }
    }

    /// `None` if the failure only refuses a value.
    pub(super) fn of_failed_apply(failure: &Failure, shape: &Shape) -> Option<Self> {
        let message = message(failure);
        let text = message.split_whitespace().collect::<Vec<_>>().join(" ");
        if !BLAME.iter().any(|words| text.contains(words)) {
            return None;
        }
        let known =
            Self::of_sdk_message(&message, &text, shape).or_else(|| Self::of_cli_message(&text));
        Some(known.unwrap_or_else(|| {
            let fix = "Follow the error. A value that cannot be handled needs a validator, or an \
                       error of its own.";
            Self::new(Check::Apply, "no error", &message, fix)
        }))
    }

    pub(super) fn of_failed_plan(failure: &Failure) -> Self {
        let fix = "Have `read` and the plan accept whatever `create` and `update` can store.";
        Self::new(Check::Refresh, "no error", &message(failure), fix)
    }

    pub(super) fn of_drift(mismatch: &Mismatch, edit: Edit, secrets: &[String]) -> Self {
        let fix = match edit {
            Edit::Changed if is_blank(&mismatch.expected) => {
                "`update` does not clear it. Send the API an explicit null or empty value: to omit \
                 a field usually means to keep it."
            }
            Edit::Changed => {
                "Have `update` send the whole new value, and return the API's answer. If the API \
                 cannot change it, mark the field `replace`; if it never returns it, `unreturned`."
            }
            Edit::Untouched if mismatch.is_computed => {
                "An update changes it. Have `update` return the API's new value, and see that the \
                 field's `stable` or `depends_on` allows that. If it should not change, send it too."
            }
            Edit::Untouched => {
                "An update of something else loses it. If the API replaces the whole object, have \
                 `update` send every field, not only those that changed."
            }
            Edit::Created if is_blank(&mismatch.actual) => {
                "Have `create` send it and `read` return it. If the API never returns it, mark the \
                 field `unreturned`."
            }
            Edit::Created => {
                "Have `create` send it, and return the API's answer. If the API only respells it, use \
                 a `CustomType`; if it reorders it, `unordered`; if it picks a value, `optional, computed`."
            }
        };
        Self::at(Check::Refresh, mismatch, secrets, fix)
    }

    /// Reads ``In the provider's answer, `port` ADVICE. This is a bug ... planned: A returned: B``.
    fn of_sdk_message(message: &str, text: &str, shape: &Shape) -> Option<Self> {
        let (name, rest) = text.split_once("In the provider's answer, `")?.1.split_once("` ")?;
        let advice = rest.split_once(" This is a bug")?.0;
        let shown = |label| message.lines().find_map(|line| line.trim().strip_prefix(label));
        Some(Self {
            check: Check::Apply,
            attribute: path_of(shape, name, text).unwrap_or_else(|| name.to_owned()),
            expected: shown("planned:")?.trim().to_owned(),
            actual: shown("returned:")?.trim().to_owned(),
            fix: format!("`{name}` {advice}"),
        })
    }

    /// Reads `... unexpected new value: .rule[0].port: was A, but now B. This is a bug ...`.
    fn of_cli_message(text: &str) -> Option<Self> {
        let (path, rest) = text.split_once("unexpected new value: .")?.1.split_once(": was ")?;
        let (expected, actual) = rest.split_once(". This is a bug")?.0.split_once(", but now ")?;
        let fix = "Have `create` and `update` send the planned value and return it. If the API \
                   picks or respells it, the schema must say so.";
        Some(Self {
            attribute: without_indexes(path),
            ..Self::new(Check::Apply, expected, actual, fix)
        })
    }
}

/// The errors, without the lines of configuration and the log, which may hold secrets.
pub(super) fn message(failure: &Failure) -> String {
    let errors =
        failure.errors().iter().map(|error| format!("{}: {}", error.summary, error.detail));
    let errors: Vec<String> =
        errors.map(|text| text.trim_end_matches([':', ' ']).to_owned()).collect();
    if errors.is_empty() { failure.problem().to_owned() } else { errors.join("\n") }
}

/// `rule[0].port` as `rule.port`.
pub(super) fn without_indexes(path: &str) -> String {
    let mut parts = path.split('[');
    let start = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once(']').map_or("", |(_, after)| after));
    std::iter::once(start).chain(rest).collect()
}

/// The path of a field called `name`: the longest that `text` mentions, or else the shortest.
fn path_of(shape: &Shape, name: &str, text: &str) -> Option<String> {
    fn paths(shape: &Shape, name: &str) -> Vec<String> {
        let mut found = Vec::new();
        for (own, field) in shape.fields().into_iter().flatten() {
            found.extend((own == name).then(|| own.clone()));
            found.extend(paths(&field.shape, name).iter().map(|below| format!("{own}.{below}")));
        }
        found
    }
    let mut paths = paths(shape, name);
    paths.sort_by_key(String::len);
    let text = without_indexes(text);
    paths.iter().rfind(|path| text.contains(*path)).or(paths.first()).cloned()
}
