//! One log record, free of secrets, and its two written forms.

use std::borrow::Cow;
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Map, Value};
use tracing::Level;

use crate::value::Secrets;

pub(super) struct Record<'a> {
    level: Level,
    module: &'a str,
    caller: Option<(&'a str, u32)>,
    message: String,
    fields: Map<String, Value>,
}

impl<'a> Record<'a> {
    /// Masks `fields`, of which `message` is the message. Of two with one name, the later wins.
    pub(super) fn new(
        level: Level,
        module: &'a str,
        caller: Option<(&'a str, u32)>,
        fields: impl IntoIterator<Item = (&'static str, Value)>,
    ) -> Self {
        let mut fields: Map<_, _> =
            fields.into_iter().map(|(name, value)| (name.to_owned(), mask(value))).collect();
        let message = fields.remove("message").map(|value| text(&value).into_owned());
        Self { level, module, caller, message: message.unwrap_or_default(), fields }
    }

    /// The line that Terraform parses.
    pub(super) fn into_json(self) -> String {
        let mut object = self.fields;
        // These go in last, because anything but a string under their names crashes Terraform.
        let mut set = |name: &str, value: String| object.insert(name.to_owned(), value.into());
        set("@level", self.level.as_str().to_ascii_lowercase());
        set("@message", self.message);
        set("@module", self.module.to_owned());
        set("@timestamp", now());
        if let Some((file, line)) = self.caller {
            set("@caller", format!("{file}:{line}"));
        }
        format!("{}\n", Value::Object(object))
    }

    /// A line for people to read.
    pub(super) fn into_text(self) -> String {
        let mut line = format!("{} [{}] {}: {}", now(), self.level, self.module, self.message);
        line.extend(self.fields.iter().map(|(name, value)| format!(" {name}={value}")));
        line + "\n"
    }
}

fn text(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Cow::Borrowed)
}

fn mask(value: Value) -> Value {
    match Secrets::mask_all(&text(&value)) {
        Cow::Owned(masked) => masked.into(),
        Cow::Borrowed(_) => value,
    }
}

/// RFC 3339 with exactly six fraction digits, the only form that Terraform accepts.
fn now() -> String {
    humantime::format_rfc3339_micros(SystemTime::now().max(UNIX_EPOCH)).to_string()
}
