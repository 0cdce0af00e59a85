//! What probing saw.

use std::collections::{BTreeMap, BTreeSet};

use provider_sdk::value::Value;

/// An answer, or the reason why there is none.
pub type Seen<T> = Result<T, String>;

/// The names of the blocks and attributes down to a field.
pub type FieldPath = Vec<String>;

/// By the resource's type name.
pub type Findings = BTreeMap<String, Seen<Resource>>;

/// A field that is missing here lies inside one that could not be set.
pub type Resource = BTreeMap<FieldPath, Facts>;

/// What is known of one field. A question that does not apply to it has `None`.
#[derive(Default)]
pub struct Facts {
    pub is_required: bool,
    /// Whether it is a block or a nested attribute, whose `edits` only add and remove elements.
    pub is_nested: bool,
    pub is_block: bool,
    /// Whether SDKv2 serves it.
    pub is_legacy: bool,
    pub omitted: Option<Seen<Omitted>>,
    pub edits: Option<Seen<Edits>>,
    pub in_update: Option<Seen<InUpdate>>,
    pub allowed: Option<Seen<Allowed>>,
}

/// What the plan of a create has for an argument that the user leaves out.
#[derive(Clone, Debug, PartialEq)]
pub enum Omitted {
    Null,
    Unknown,
    Default(Value),
    /// `usually`, but something else after a change to one of `causes`.
    Derived {
        usually: Value,
        causes: BTreeSet<FieldPath>,
    },
}

/// Each edit that was planned, such as `37 -> 38`, and whether it replaces the object.
#[derive(Clone, Default)]
pub struct Edits(pub BTreeMap<String, bool>);

/// What becomes of a computed value in an update.
#[derive(Clone, Debug, PartialEq)]
pub enum InUpdate {
    Kept,
    Unknown,
    /// It is kept, unless one of these changes.
    DependsOn(BTreeSet<FieldPath>),
}

/// The values that a string or a number may have, or those of a collection's elements.
#[derive(Clone, Debug, PartialEq)]
pub enum Allowed {
    /// A made-up value passed.
    Unlisted,
    Only {
        values: Vec<Value>,
        ignores_case: bool,
    },
}

impl Edits {
    pub fn all_replace(&self) -> bool {
        self.0.values().all(|replaces| *replaces)
    }

    pub fn none_replaces(&self) -> bool {
        self.0.values().all(|replaces| !replaces)
    }

    /// Such as "replaces for 38 -> 37, but not for 37 -> 38", with `quote` around each edit.
    pub fn describe(&self, quote: fn(&str) -> String) -> String {
        let list = |outcome: bool| {
            let edits = self.0.iter().filter(|(_, replaces)| **replaces == outcome);
            edits.map(|(edit, _)| quote(edit)).collect::<Vec<_>>().join(", ")
        };
        if self.all_replace() {
            format!("replaces for {}", list(true))
        } else if self.none_replaces() {
            format!("does not replace for {}", list(false))
        } else {
            format!("replaces for {}, but not for {}", list(true), list(false))
        }
    }
}

impl Facts {
    pub fn default_value(&self) -> Option<&Value> {
        match &self.omitted {
            Some(Ok(Omitted::Default(value))) => Some(value),
            _ => None,
        }
    }

    pub fn always_replaces(&self) -> bool {
        matches!(&self.edits, Some(Ok(edits)) if edits.all_replace())
    }

    /// Each question without an answer, and the reason.
    pub fn gaps(&self) -> Vec<(&'static str, &str)> {
        fn reason<T>(seen: &Option<Seen<T>>) -> Option<&str> {
            seen.as_ref()?.as_ref().err().map(String::as_str)
        }
        let questions = [
            ("default", reason(&self.omitted)),
            ("replacement", reason(&self.edits)),
            ("value in an update", reason(&self.in_update)),
            ("allowed values", reason(&self.allowed)),
        ];
        questions.into_iter().filter_map(|(question, reason)| Some((question, reason?))).collect()
    }
}

/// Such as "`a`, `rule.b`".
pub fn list_paths(paths: &BTreeSet<FieldPath>) -> String {
    let quoted: Vec<_> = paths.iter().map(|path| format!("`{}`", path.join("."))).collect();
    quoted.join(", ")
}

/// A provider's text or a sample on one line, cut to about `limit` characters.
pub fn abridge(text: &str, limit: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(limit) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line,
    }
}
