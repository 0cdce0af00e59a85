//! A call that failed, or a broken rule.

use std::fmt;

use provider_sdk::value::Value;
use provider_sdk_proto::tfplugin6::Diagnostic;

use super::instance::Instance;

/// It displays with its values, secrets included.
pub struct Fault {
    /// The same for all faults against one rule.
    pub kind: &'static str,
    /// Follows the kind, and quotes no value.
    pub detail: String,
    /// What the provider reported; nothing if it broke a rule.
    pub errors: Vec<Diagnostic>,
    /// What state holds after an apply that failed, unless that is what it held before.
    pub left: Option<Box<Instance>>,
    values: String,
}

pub type Outcome<T> = Result<T, Fault>;

/// Turns a rule's verdict into a fault that shows these values.
pub fn judge(
    kind: &'static str,
    verdict: Result<(), String>,
    shown: &[(&str, &Value)],
) -> Outcome<()> {
    verdict.map_err(|problem| Fault::new(kind, problem).showing(shown))
}

pub fn expect(kind: &'static str, holds: bool, shown: &[(&str, &Value)]) -> Outcome<()> {
    judge(kind, if holds { Ok(()) } else { Err(String::new()) }, shown)
}

impl Fault {
    pub(super) fn new(kind: &'static str, detail: String) -> Self {
        Self { kind, detail, errors: Vec::new(), left: None, values: String::new() }
    }

    pub(super) fn showing(mut self, shown: &[(&str, &Value)]) -> Self {
        self.values.extend(shown.iter().map(|(label, value)| format!("\n  {label:8} {value}")));
        self
    }

    /// Terraform keeps its prior object if a failed apply answers null.
    pub(super) fn leaving(self, left: Instance) -> Self {
        Self { left: (!left.object.value.is_null()).then(|| Box::new(left)), ..self }
    }

    /// The fault without its values.
    pub fn headline(&self) -> String {
        match self.detail.strip_prefix('.') {
            Some(path_and_problem) => format!("{} at {path_and_problem}", self.kind),
            None => format!("{}{}", self.kind, self.detail),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.headline(), self.values)
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
