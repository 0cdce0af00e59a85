//! The file of a recording.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::{fs, io};

use provider_sdk::api::Document;
use serde::{Deserialize, Serialize};

use super::RECORD_VARIABLE;

/// Raised only for a change that an older reader would misread; new keys need none.
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Tape {
    format_version: u32,
    /// What `unique_name` gave, by label. A label's second name is under `LABEL#2`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) names: BTreeMap<String, String>,
    /// In order, and only those that caused requests.
    pub(super) commands: Vec<Command>,
}

/// One run of Terraform.
#[derive(Serialize, Deserialize)]
pub(super) struct Command {
    pub(super) command: String,
    /// Sorted, since Terraform makes them in any order.
    pub(super) calls: Vec<Call>,
}

/// One of Terraform's calls to the provider.
#[derive(Serialize, Deserialize)]
pub(super) struct Call {
    /// For people to read.
    pub(super) call: String,
    /// Values of its object that tell it from other calls that start with the same request.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) about: Vec<String>,
    pub(super) exchanges: Vec<Exchange>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Exchange {
    /// The method and the URL, without escapes.
    pub(super) request: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) sent: Option<Body>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) status: Option<u16>,
    /// The answer's.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) headers: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) received: Option<Body>,
    /// In the place of an answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) broken: Option<Broken>,
    /// How often in a row it happened.
    #[serde(default = "once", skip_serializing_if = "is_once")]
    pub(super) times: u32,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Body {
    Json(Document),
    Text(String),
    Base64(String),
}

/// Why no answer came.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Broken {
    pub(super) reason: String,
    was_sent: bool,
    is_transient: bool,
}

fn once() -> u32 {
    1
}

fn is_once(times: &u32) -> bool {
    *times == 1
}

impl Tape {
    pub(super) fn new(names: BTreeMap<String, String>, commands: Vec<Command>) -> Self {
        Self { format_version: FORMAT_VERSION, names, commands }
    }

    pub(super) fn read(path: &Path) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Head {
            format_version: u32,
        }

        let shown = path.display();
        let advice = format!("To record it, run the test with {RECORD_VARIABLE}=1.");
        let text = fs::read_to_string(path).map_err(|error| match error.kind() {
            ErrorKind::NotFound => format!("there is no recording at {shown}. {advice}"),
            _ => format!("cannot read the recording {shown}: {error}. {advice}"),
        })?;
        // Editors on Windows start a file with a byte-order mark.
        let text = text.trim_start_matches('\u{feff}');
        let invalid = |error| format!("{shown} is not a valid recording: {error}. {advice}");
        let Head { format_version } = serde_json::from_str(text).map_err(invalid)?;
        if format_version > FORMAT_VERSION {
            return Err(format!(
                "{shown} has format version {format_version}, and this release reads up to \
                 {FORMAT_VERSION}. Upgrade provider-sdk-testing."
            ));
        }
        serde_json::from_str(text).map_err(invalid)
    }

    /// Replaces the file whole or not at all.
    pub(super) fn write(&self, path: &Path) -> io::Result<()> {
        if let Some(dir) = path.parent() {
            fs::create_dir_all(dir)?;
        }
        let new = path.with_extension(format!("new-{}", fastrand::u32(..)));
        writeln!(fs::File::create(&new)?, "{}", serde_json::to_string_pretty(self)?)?;
        fs::rename(new, path)
    }
}

impl Exchange {
    pub(super) fn is_read(&self) -> bool {
        self.request.starts_with("GET ") || self.request.starts_with("HEAD ")
    }

    /// The request with its body, for people to read.
    pub(super) fn whole_request(&self) -> String {
        match &self.sent {
            Some(Body::Json(document)) => format!("{} {document}", self.request),
            Some(Body::Text(text) | Body::Base64(text)) => format!("{} {text}", self.request),
            None => self.request.clone(),
        }
    }

    /// A copy in which `edit` has replaced each text, key and number.
    pub(super) fn edited(&self, edit: &mut impl Edit) -> Self {
        let request = edit.text(&self.request);
        let sent = self.sent.as_ref().map(|body| body.edited(edit));
        let headers = self.headers.iter().map(|(name, value)| (name.clone(), edit.text(value)));
        let headers = headers.collect();
        let received = self.received.as_ref().map(|body| body.edited(edit));
        let broken = (self.broken.as_ref())
            .map(|broken| Broken { reason: edit.text(&broken.reason), ..broken.clone() });
        Self { request, sent, headers, received, broken, status: self.status, times: self.times }
    }
}

/// Puts placeholders into an exchange, or takes them out.
pub(super) trait Edit {
    fn text(&mut self, text: &str) -> String;

    /// `value` is a string or a number in a JSON body.
    fn scalar(&mut self, value: &Document) -> Document;
}

impl Body {
    fn edited(&self, edit: &mut impl Edit) -> Self {
        match self {
            Self::Json(document) => Self::Json(edited_json(document, edit)),
            Self::Text(text) => Self::Text(edit.text(text)),
            Self::Base64(_) => self.clone(),
        }
    }
}

fn edited_json(document: &Document, edit: &mut impl Edit) -> Document {
    match document {
        Document::Null | Document::Bool(_) => document.clone(),
        Document::String(_) | Document::Number(_) => edit.scalar(document),
        Document::Array(items) => {
            Document::Array(items.iter().map(|item| edited_json(item, edit)).collect())
        }
        Document::Object(members) => Document::Object(
            members.iter().map(|(key, item)| (edit.text(key), edited_json(item, edit))).collect(),
        ),
    }
}
