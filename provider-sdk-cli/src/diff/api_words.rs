//! Changes to the words about what an API does with a field.

use super::report::Report;
use crate::description::FieldBehavior;

struct Word {
    name: &'static str,
    /// What users lose when a field gains the word, if anything.
    when_gained: Option<&'static str>,
    when_lost: &'static str,
}

const WORDS: [Word; 5] = [
    Word {
        name: "unreturned",
        when_gained: Some("changes made elsewhere go unnoticed"),
        when_lost: "a refresh overwrites the stored value",
    },
    Word {
        name: "create_only",
        when_gained: Some("edits no longer reach the API"),
        when_lost: "edits that were only stored now reach the API",
    },
    Word {
        name: "optional",
        when_gained: None,
        when_lost: "null and an empty value differ in plans",
    },
    Word { name: "unordered", when_gained: None, when_lost: "the API's order shows as a change" },
    Word {
        name: "extendable",
        when_gained: Some("elements added elsewhere are no longer removed"),
        when_lost: "plans remove the elements that the API added",
    },
];

/// A lost word breaks, since plans that were empty may then not be.
pub fn compare(report: &mut Report, subject: &str, old: &FieldBehavior, new: &FieldBehavior) {
    for Word { name, when_gained, when_lost } in WORDS {
        let has_word = |field: &FieldBehavior| field.words.iter().any(|word| word == name);
        if has_word(old) && !has_word(new) {
            let change = format!("is no longer `{name}`, so {when_lost}");
            report.breaks(subject, change, format!("restore `#[tf({name})]`"));
        } else if let Some(effect) = when_gained.filter(|_| has_word(new) && !has_word(old)) {
            report.warn(subject, format_args!("is now `{name}`, so {effect}"));
        }
    }
}
