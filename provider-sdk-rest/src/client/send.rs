//! Sends a request: retries around redirects around one exchange.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use http::header::{ACCEPT, AUTHORIZATION, CONTENT_LENGTH, CONTENT_TYPE};
use http::{HeaderMap, HeaderValue, Method, StatusCode};
use provider_sdk::{Error, Result};
use url::Url;
use uuid::Uuid;

use super::log::readable_path;
use super::recording::Recorded;
use super::request::Target;
use super::transport::Broken;
use super::{ApiError, Problem, Request, Response, call, retry};

const MOST_REDIRECTS: usize = 10;

/// A longer message is left out of an error.
const LONGEST_REASON: usize = 4096;

/// The parts of a request that a redirect may change.
#[derive(Clone)]
struct Hop {
    method: Method,
    url: Url,
    headers: HeaderMap,
    has_body: bool,
}

/// Counts a write when it starts, and again however it ends.
struct Writing<'a>(&'a AtomicU64);

impl<'a> Writing<'a> {
    fn start(count: &'a AtomicU64) -> Self {
        count.fetch_add(1, Ordering::SeqCst);
        Self(count)
    }
}

impl Drop for Writing<'_> {
    fn drop(&mut self) {
        self.0.fetch_add(1, Ordering::SeqCst);
    }
}

impl Request {
    pub(super) async fn send_with_retries(&self) -> Result<Response> {
        let mut first = Hop {
            method: self.method.clone(),
            url: self.url()?,
            headers: self.all_headers()?,
            has_body: true,
        };
        let mut is_repeatable = self.is_repeatable;
        if let Some(name) = self.client.idempotency_header.as_ref().filter(|_| !is_repeatable) {
            first.headers.entry(name).or_insert(Uuid::new_v4().to_string().parse()?);
            is_repeatable = true;
        }
        let is_write = !self.method.is_safe() && self.is_for_api();
        let _writing = is_write.then(|| Writing::start(&self.client.write_count));

        let mut retries = 0;
        let mut may_have_succeeded = false;
        let mut failure = loop {
            let mut failure = match self.follow_redirects(first.clone()).await {
                Ok(response) => return Ok(response),
                Err(failure) => *failure,
            };
            may_have_succeeded |= failure.may_have_succeeded;
            if !failure.is_transient || (may_have_succeeded && !is_repeatable) {
                break failure;
            }
            if let Err(note) = self.pause_before_retry(&failure, retries).await {
                failure.notes.extend(note);
                break failure;
            }
            retries += 1;
        };
        failure.may_have_succeeded = may_have_succeeded;
        if may_have_succeeded && !self.is_repeatable {
            let advice = self.advice_if_unsure.as_deref();
            let advice = advice.unwrap_or("The API may have carried the request out all the same.");
            failure.notes.push(advice.to_owned());
        }
        Err(self.at_attribute(failure))
    }

    /// Fails, with a note for the user, if there is to be no retry.
    async fn pause_before_retry(
        &self,
        failure: &ApiError,
        retries: u32,
    ) -> Result<(), Option<String>> {
        let asked = retry::asked_pause(&failure.headers).unwrap_or_default();
        let pause = self.client.retry.pause(retries).max(asked);
        if failure.status == Some(StatusCode::TOO_MANY_REQUESTS) {
            self.client.throttle.hold(pause.min(Duration::from_secs(u32::MAX.into())));
        }
        if retries >= self.client.retry.max_retries {
            return Err((retries > 0).then(|| format!("It was tried {} times.", retries + 1)));
        }
        if pause > call::time_left() {
            return Err(Some(format!(
                "The next try would be in {} s, which is more time than the operation has.",
                pause.as_secs_f64().ceil()
            )));
        }
        tracing::debug!(pause_ms = pause.as_millis(), error = %failure, "Retrying HTTP request");
        let paused = call::pause(pause, "the next try").await;
        paused.map_err(|error| Some(error.message().to_owned()))
    }

    async fn follow_redirects(&self, mut hop: Hop) -> Result<Response, Box<ApiError>> {
        let mut redirects = 0;
        loop {
            // After a 303 the request has been carried out, whatever becomes of the GET.
            let is_carried_out = hop.method != self.method;
            let outcome = self.exchange_or_replay(&hop).await.and_then(|response| {
                if self.is_success(&response, &hop) {
                    return Ok(Some(response));
                }
                if redirects == MOST_REDIRECTS {
                    return Err(self.refusal(response, Some("there are too many redirects".into())));
                }
                self.redirect(&mut hop, response).map(|()| None)
            });
            match outcome {
                Ok(Some(response)) => {
                    return Ok(Response { was_redirected: redirects > 0, ..response });
                }
                Ok(None) => redirects += 1,
                Err(mut failure) => {
                    failure.may_have_succeeded |= is_carried_out;
                    failure.is_gone &= !is_carried_out;
                    return Err(failure);
                }
            }
        }
    }

    /// A proxy's login page comes with a 200.
    fn is_success(&self, response: &Response, hop: &Hop) -> bool {
        let accepted = hop.headers.get(ACCEPT).and_then(|value| value.to_str().ok());
        let wants_html = accepted.is_some_and(|accepted| accepted.contains("html"));
        response.answer.status().is_success() && (wants_html || !response.is_html())
    }

    /// Moves `hop` to where `response` points, or else fails with what it says.
    fn redirect(&self, hop: &mut Hop, response: Response) -> Result<(), Box<ApiError>> {
        let status = response.status();
        let location = response.url_in("location");
        let Some(url) = location.filter(|_| matches!(status, 301..=303 | 307 | 308)) else {
            return Err(self.refusal(response, None));
        };
        // Not even without its headers: the body and the client certificate would go along.
        if url.origin() != hop.url.origin() {
            let reason = format!(
                "it redirects to {}, where the credentials may not go. If that is the API's \
                 proper address, make it the provider's endpoint",
                url.origin().ascii_serialization()
            );
            return Err(self.refusal(response, Some(reason)));
        }
        if status == 303 && hop.method == Method::POST {
            hop.method = Method::GET;
            hop.has_body = false;
            hop.headers.remove(CONTENT_TYPE);
        } else if status <= 303 && !hop.method.is_safe() {
            // Browsers go on with a GET, whose success would pass for the write's.
            let reason =
                format!("it redirects to {}, which a write cannot follow", readable_path(&url));
            return Err(self.refusal(response, Some(reason)));
        }
        hop.url = self.without_credentials(url);
        Ok(())
    }

    /// A recording has neither credentials nor the requests that fetch them, so a replay needs none.
    async fn exchange_or_replay(&self, hop: &Hop) -> Result<Response, Box<ApiError>> {
        let Some(call) = self.client.recorded_call().filter(|_| self.is_for_api()) else {
            return self.exchange_renewing_token(hop).await;
        };
        let body = self.body_of(hop);
        let recorded = Recorded { request: self, call, method: &hop.method, url: &hop.url, body };
        let failed = |error: Error| self.failure(hop, error.message());
        if recorded.is_replay() {
            self.log_sent(&hop.url, &self.unsigned(hop).map_err(failed)?);
            return self.response(hop, recorded.replay().map_err(failed)?);
        }
        let outcome = self.exchange_renewing_token(hop).await;
        recorded.record(&outcome).map_err(failed)?;
        outcome
    }

    async fn exchange_renewing_token(&self, hop: &Hop) -> Result<Response, Box<ApiError>> {
        let (response, authorization) = self.exchange(hop).await?;
        if response.answer.status() == StatusCode::UNAUTHORIZED
            && let Some(tokens) = self.client.auth.tokens().filter(|_| self.is_for_api())
            && let Some(refused) = authorization
        {
            tokens.forget(&refused).await;
            return Ok(self.exchange(hop).await?.0);
        }
        Ok(response)
    }

    /// Returns any answer, with the `Authorization` that was sent for it.
    async fn exchange(&self, hop: &Hop) -> Result<(Response, Option<HeaderValue>), Box<ApiError>> {
        let outgoing =
            self.prepare(hop).await.map_err(|error| self.failure(hop, error.message()))?;
        let authorization = outgoing.headers().get(AUTHORIZATION).cloned();
        self.log_sent(&hop.url, &outgoing);
        let _held = call::hold_virtual_time(self.client.timeout);
        let outcome = tokio::select! {
            biased;
            outcome = self.client.transport.exchange(outgoing, self.client.timeout) => outcome,
            // The SDK's own error could not say that the object may exist.
            reason = call::last_moment(), if !self.is_repeatable => {
                Err(Broken { reason: reason.into(), was_sent: true, is_transient: false })
            }
        };
        Ok((self.response(hop, outcome)?, authorization))
    }

    fn response(
        &self,
        hop: &Hop,
        outcome: Result<http::Response<Vec<u8>>, Broken>,
    ) -> Result<Response, Box<ApiError>> {
        let answer = outcome.map_err(|broken| {
            let mut failure = self.failure(hop, &broken.reason);
            failure.is_transient = broken.is_transient;
            failure.may_have_succeeded = broken.was_sent;
            failure
        })?;
        let response = Response::new(hop.method.clone(), hop.url.clone(), answer);
        self.log_received(&response);
        Ok(response)
    }

    fn body_of(&self, hop: &Hop) -> &[u8] {
        if hop.has_body { &self.body } else { &[] }
    }

    fn unsigned(&self, hop: &Hop) -> Result<http::Request<Vec<u8>>> {
        let mut outgoing = http::Request::new(self.body_of(hop).to_vec());
        *outgoing.method_mut() = hop.method.clone();
        *outgoing.uri_mut() = hop.url.as_str().parse()?;
        *outgoing.headers_mut() = hop.headers.clone();
        // Some servers answer 411 to a write that gives no length.
        if outgoing.body().is_empty() && [Method::POST, Method::PUT].contains(&hop.method) {
            outgoing.headers_mut().insert(CONTENT_LENGTH, 0.into());
        }
        Ok(outgoing)
    }

    /// Waits for the request's turn, and only then signs it, since a signature may expire.
    async fn prepare(&self, hop: &Hop) -> Result<http::Request<Vec<u8>>> {
        let outgoing = self.unsigned(hop)?;
        if !self.is_for_api() {
            return Ok(outgoing);
        }
        self.client.throttle.take_turn().await?;
        let outgoing = self.client.auth.apply(outgoing, &self.client).await?;
        let credentials = outgoing.headers().values().filter(|value| value.is_sensitive());
        for credential in credentials.filter_map(|value| value.to_str().ok()) {
            self.client.secrets.add_header(credential);
        }
        Ok(outgoing)
    }

    fn is_for_api(&self) -> bool {
        !matches!(self.target, Target::TokenUrl(_))
    }

    /// The error for a request that got no answer. It names the host, which may be the mistake.
    fn failure(&self, hop: &Hop, reason: &str) -> Box<ApiError> {
        let place = hop.url.origin().ascii_serialization() + &readable_path(&hop.url);
        let secrets = &self.client.secrets;
        Box::new(ApiError::new(hop.method.clone(), secrets.mask(&place), secrets.mask(reason)))
    }

    /// The error for an answer that is no success. `reason` replaces the API's own.
    fn refusal(&self, response: Response, reason: Option<String>) -> Box<ApiError> {
        let status = response.answer.status();
        let is_html = response.is_html();
        let problems = response.json.as_ref().map(self.client.read_problems).unwrap_or_default();
        let reason = reason.unwrap_or_else(|| self.reason(&response, &problems));
        let secrets = &self.client.secrets;
        let path = secrets.mask(&readable_path(&response.url));

        let mut failure = ApiError::new(response.method, path, secrets.mask(&reason));
        failure.status = Some(status);
        failure.headers = response.answer.into_parts().0.headers;
        failure.body = response.json.unwrap_or_default();
        failure.problems = problems;
        failure.is_gone =
            self.gone.contains(&status.as_u16()) && (!is_html || self.client.html_means_gone);
        let is_refusal = (self.client.retry.is_refusal)(&failure);
        failure.is_transient = !failure.is_gone && (is_refusal || retry::is_transient(status));
        // A gateway may give up, even with a 503, on a request that it has passed on.
        let is_unsure = status.is_server_error()
            || status.is_success()
            || [StatusCode::SEE_OTHER, StatusCode::FOUND, StatusCode::REQUEST_TIMEOUT]
                .contains(&status);
        failure.may_have_succeeded = is_unsure && !is_refusal;
        Box::new(failure)
    }

    fn reason(&self, response: &Response, problems: &[Problem]) -> String {
        let text = String::from_utf8_lossy(response.bytes());
        if let Ok(json) = &response.json {
            self.hide_secrets(json);
        }
        let reason = match &response.json {
            _ if response.is_html() => describe_page(&text),
            _ if !problems.is_empty() => {
                problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("; ")
            }
            Ok(json) if !json.is_null() => self.masked(json).to_string(),
            _ => text.trim().to_owned(),
        };
        if reason.len() > LONGEST_REASON {
            return format!("its message of {} bytes is too long to show", reason.len());
        }
        reason
    }

    fn at_attribute(&self, failure: ApiError) -> Error {
        let mut fields = failure.problems.iter().filter_map(|problem| problem.field.as_deref());
        let attribute = self.subject.and_then(|subject| fields.find_map(subject.attribute_at));
        Error::from(failure).at(attribute.unwrap_or_default())
    }
}

fn describe_page(html: &str) -> String {
    let title = html.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>"));
    let title = title.map(|(title, _)| format!(" titled {:?}", title.trim())).unwrap_or_default();
    format!(
        "an HTML page{title} came in place of the API's answer. Check the endpoint and any proxy"
    )
}
