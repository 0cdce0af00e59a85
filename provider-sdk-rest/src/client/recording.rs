//! Lets a test record the client's traffic, or answer it from a recording. The testing kit has the
//! other end, and does all that concerns the file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::{HeaderMap, Method, StatusCode};
use provider_sdk::api::Document;
use provider_sdk::{Context, Result};
use url::Url;

use super::builder::{header_name, header_value};
use super::transport::Broken;
use super::{ApiError, Request, Response, Shared, lock};

/// A request as it is before it gets any credentials.
pub(super) struct Recorded<'a> {
    pub(super) request: &'a Request,
    pub(super) call: Context,
    pub(super) method: &'a Method,
    pub(super) url: &'a Url,
    pub(super) body: &'a [u8],
}

/// The running call, if a test records or replays it.
pub(super) fn current_call() -> Option<Context> {
    Context::current().filter(|call| call.recorder().is_some())
}

impl Shared {
    /// As [`current_call`]. A spawned task has no call, and goes by the last one that this client
    /// has seen: it must not reach the network in a replay.
    pub(super) fn recorded_call(&self) -> Option<Context> {
        let mut last = lock(&self.last_recorded_call);
        if Context::current().is_some() {
            *last = current_call();
        }
        last.clone()
    }
}

impl Recorded<'_> {
    pub(super) fn is_replay(&self) -> bool {
        self.call.recorder().is_some_and(|recorder| recorder.is_replay())
    }

    pub(super) fn record(&self, outcome: &Result<Response, Box<ApiError>>) -> Result<()> {
        let mut told = Document::Null;
        match outcome {
            Ok(response) => {
                response.json.iter().for_each(|json| self.request.hide_secrets(json));
                told.set("answer.status", response.status());
                told.set("answer.headers", headers_as_json(response.headers()));
                told.set("answer.body", STANDARD.encode(response.bytes()));
            }
            Err(failure) => {
                told.set("broken.reason", failure.reason.as_str());
                told.set("broken.was_sent", failure.may_have_succeeded);
                told.set("broken.is_transient", failure.is_transient);
            }
        }
        self.ask(told).map(drop)
    }

    /// What came of this request when it was recorded.
    pub(super) fn replay(&self) -> Result<Result<http::Response<Vec<u8>>, Broken>> {
        let reply = self.ask(Document::Null)?;
        let text = |place| reply.get(place).and_then(Document::as_str);
        let flag = |place| reply.get(place).and_then(Document::as_bool) == Some(true);
        if let Some(reason) = text("outcome.broken.reason") {
            return Ok(Err(Broken {
                reason: reason.to_owned(),
                was_sent: flag("outcome.broken.was_sent"),
                is_transient: flag("outcome.broken.is_transient"),
            }));
        }
        let body = STANDARD.decode(text("outcome.answer.body").unwrap_or_default());
        let mut answer = http::Response::new(body.map_err(|_| "a recorded body is not Base64")?);
        let status = reply.get("outcome.answer.status").map(Document::to_string);
        *answer.status_mut() = (status.unwrap_or_default().parse::<StatusCode>())
            .map_err(|_| "a recorded answer has no valid `status`")?;
        if let Some(Document::Object(headers)) = reply.get("outcome.answer.headers") {
            for (name, value) in headers {
                let value = header_value(name, value.as_str().unwrap_or_default())?;
                answer.headers_mut().insert(header_name(name)?, value);
            }
        }
        Ok(Ok(answer))
    }

    fn ask(&self, outcome: Document) -> Result<Document> {
        if let Ok(json) = Document::parse(self.body) {
            self.request.hide_secrets(&json);
        }
        let client = &self.request.client;
        let endpoint = client.endpoint.as_str();
        let origin = client.endpoint.origin().ascii_serialization();
        let url = self.url.as_str();
        let relative = url.strip_prefix(endpoint).or_else(|| url.strip_prefix(&origin));
        let credentials = client.secrets.all().into_iter().map(Document::from);

        let mut message = Document::Null;
        message.set("request.method", self.method.as_str());
        message.set("request.url", relative.unwrap_or(url));
        message.set("request.body", STANDARD.encode(self.body));
        message.set("request.endpoint", endpoint.trim_end_matches('/'));
        message.set("request.origin", origin.as_str());
        message.set("request.credentials", Document::Array(credentials.collect()));
        message.set("request.outcome", outcome);

        let reply = Document::parse(self.call.ask_recorder(&message.to_string())?)
            .map_err(|_| "the test that holds the recording gave no answer")?;
        match reply.get("error").and_then(Document::as_str) {
            Some(error) => Err(error.to_owned().into()),
            None => Ok(reply),
        }
    }
}

/// A header that came several times becomes one, with commas between its values.
fn headers_as_json(headers: &HeaderMap) -> Document {
    let joined = |name| {
        let values = headers.get_all(name).iter();
        let values = values.map(|value| String::from_utf8_lossy(value.as_bytes()));
        values.collect::<Vec<_>>().join(", ")
    };
    Document::Object(headers.keys().map(|name| (name.to_string(), joined(name).into())).collect())
}
