//! A broken rule or promise.

use provider_sdk::value::Value;

#[derive(Debug)]
pub struct Fault {
    /// The same for all faults against one rule.
    pub kind: &'static str,
    pub detail: String,
}

pub type Outcome<T> = Result<T, Fault>;

/// Turns a rule's verdict into a fault that shows these values.
pub fn judge(
    kind: &'static str,
    verdict: Result<(), String>,
    shown: &[(&str, &Value)],
) -> Outcome<()> {
    verdict.map_err(|problem| Fault { kind, detail: problem }.showing(shown))
}

pub fn expect(kind: &'static str, holds: bool, shown: &[(&str, &Value)]) -> Outcome<()> {
    judge(kind, if holds { Ok(()) } else { Err(String::new()) }, shown)
}

impl Fault {
    pub fn showing(mut self, shown: &[(&str, &Value)]) -> Self {
        self.detail.extend(shown.iter().map(|(label, value)| format!("\n  {label:8} {value}")));
        self
    }
}
