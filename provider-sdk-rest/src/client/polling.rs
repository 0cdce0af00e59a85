//! Waits for what an API does slowly.

use std::time::{Duration, Instant};

use http::Method;
use provider_sdk::api::Document;
use provider_sdk::{Error, Result};

use super::request::Target;
use super::template::{placeholders, text_of};
use super::{Request, Response, call, retry};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// A field that says whether something is done. Any value that is not listed means "not yet".
///
/// ```
/// # use provider_sdk_rest::Status;
/// const READY: Status = Status::at("state", &["running"]).failed(&["error"]).reason("fault.text");
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Status {
    place: &'static str,
    done: &'static [&'static str],
    failed: &'static [&'static str],
    reason: Option<&'static str>,
    error: Option<&'static str>,
}

impl Status {
    /// It is done when the answer has one of `done` at `place`. Case does not count, and a bool or
    /// a number is compared as text.
    pub const fn at(place: &'static str, done: &'static [&'static str]) -> Self {
        Self { place, done, failed: &[], reason: None, error: None }
    }

    /// The values that end the wait with an error.
    pub const fn failed(mut self, values: &'static [&'static str]) -> Self {
        self.failed = values;
        self
    }

    /// Where the answer explains a [`failed`](Self::failed) status.
    pub const fn reason(mut self, place: &'static str) -> Self {
        self.reason = Some(place);
        self
    }

    /// For an API that says "done" after a failure too: it failed if there is a message at `place`.
    pub const fn error(mut self, place: &'static str) -> Self {
        self.error = Some(place);
        self
    }

    /// Fails if the status says so.
    pub(crate) fn is_done(&self, answer: &Document) -> Result<bool> {
        let Some(status) = answer.get(self.place).and_then(text_of) else { return Ok(false) };
        let is_among = |values: &[&str]| values.iter().any(|it| it.eq_ignore_ascii_case(&status));
        let text_at = |place: Option<&str>| {
            let found = answer.get(place?).filter(|found| !found.is_null())?;
            Some(text_of(found).unwrap_or_else(|| found.to_string())).filter(|it| !it.is_empty())
        };
        let is_done = is_among(self.done);
        let error = text_at(self.error).filter(|_| is_done);
        if error.is_none() && !is_among(self.failed) {
            return Ok(is_done);
        }
        let reason = error.or_else(|| text_at(self.reason.or(self.error)));
        let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
        Err(Error::new(format!(
            "The API reports a failure, with `{}` = {status:?}{reason}",
            self.place
        )))
    }

    /// Completes "waiting for". It shows the last status, so that a wrong place is found.
    pub(crate) fn awaited(&self, last: &Document) -> String {
        let now = last.get(self.place).map_or_else(|| "missing".to_owned(), Document::to_string);
        format!("`{}` to be \"{}\"; it is {now}", self.place, self.done.join("\" or \""))
    }
}

/// How to follow an operation that a write starts. A write whose answer names none is finished.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Operation {
    source: Source,
    status: Option<Status>,
    result: Option<&'static str>,
    only_after_202: bool,
    pub(crate) answers_object: bool,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Header(&'static str),
    Url(&'static str),
    Path(&'static str),
}

impl Operation {
    const fn new(source: Source) -> Self {
        Self { source, status: None, result: None, only_after_202: false, answers_object: false }
    }

    /// A 202 has the operation's URL in a header, such as `Location`. Without a
    /// [`status`](Self::status), it is done once that URL no longer answers 202.
    pub const fn in_header(name: &'static str) -> Self {
        Self::new(Source::Header(name))
    }

    /// The answer has the operation's URL at `place`: a whole one, or one relative to the endpoint.
    pub const fn url_at(place: &'static str) -> Self {
        Self::new(Source::Url(place))
    }

    /// The operation is at `path`, whose placeholders are places in the answer, as in
    /// `actions/{action.id}`.
    pub const fn at(path: &'static str) -> Self {
        Self::new(Source::Path(path))
    }

    /// How the operation says that it is done.
    pub const fn status(mut self, status: Status) -> Self {
        self.status = Some(status);
        self
    }

    /// Where the operation has the object that it creates, or that object's ID. With the empty
    /// place, the last answer is the object.
    pub const fn result(mut self, place: &'static str) -> Self {
        self.result = Some(place);
        self
    }

    /// Says that only a 202 starts an operation. Set it if any other answer is the object, whose
    /// own `id` would fill a path such as `operations/{id}`.
    pub const fn only_after_202(mut self) -> Self {
        self.only_after_202 = true;
        self
    }

    /// Says that the write's own answer has the object, and not only the operation.
    pub const fn answers_object(mut self) -> Self {
        self.answers_object = true;
        self
    }

    /// The object or its ID, if an answer has one. An operation's own `id` must never pass for it.
    pub(crate) fn result_in<'a>(
        &self,
        response: &'a Response,
        is_last: bool,
    ) -> Option<&'a Document> {
        let place = if self.is_object(response) { Some("") } else { self.result };
        let place = place.filter(|place| is_last || !place.is_empty())?;
        response.document().ok()?.get(place)
    }

    /// The request that polls the operation, if `response` to `write` names one.
    pub(crate) fn poll_request(
        &self,
        write: &Request,
        response: &Response,
    ) -> Result<Option<Request>> {
        let text_at = |place| response.json.as_ref().ok()?.get(place).and_then(text_of);
        let is_accepted = response.status() == 202;
        let poll = match self.source {
            _ if self.only_after_202 && !is_accepted => None,
            Source::Header(name) => {
                // In a 201, `Location` is the object's.
                let names_operation = is_accepted || !name.eq_ignore_ascii_case("location");
                let url = response.url_in(name).filter(|_| names_operation);
                url.map(|url| write.follow(url)).transpose()?
            }
            Source::Url(place) => {
                let url = text_at(place).and_then(|url| write.client.endpoint.join(&url).ok());
                url.map(|url| write.follow(url)).transpose()?
            }
            Source::Path(path) => {
                let mut poll =
                    Request::new(write.client.clone(), Method::GET, Target::Template(path));
                poll.subject = write.subject;
                placeholders(path)
                    .try_fold(poll, |poll, place| Some(poll.path(place, text_at(place)?)))
            }
        };
        if poll.is_some() && self.status.is_none() && !matches!(self.source, Source::Header(_)) {
            return Err(Error::new(
                "The provider's `Operation` needs a `status` to tell when it is done.",
            ));
        }
        if poll.is_none() && is_accepted {
            return Err(response.unusable("it names no operation to wait for"));
        }
        Ok(poll)
    }

    /// Polls until the operation is done, and shows `observe` each answer on the way.
    pub(crate) async fn wait(
        &self,
        poll: &Request,
        mut observe: impl FnMut(&Response),
    ) -> Result<Response> {
        let is_done = |response: Option<Response>| {
            let response =
                response.ok_or("The API no longer knows the operation that it started.")?;
            observe(&response);
            let is_done = match &self.status {
                // A finished operation may redirect to the object.
                Some(status) if !self.is_object(&response) => {
                    status.is_done(response.document()?)?
                }
                _ => response.status() != 202,
            };
            Ok(if is_done { Poll::Done(response) } else { Poll::pending(&response) })
        };
        poll.poll("the API's operation to finish", is_done).await
    }

    /// Whether a poll's answer is the object itself, and not the operation.
    fn is_object(&self, response: &Response) -> bool {
        let has_status = |status: Status| {
            response.document().is_ok_and(|answer| answer.get(status.place).is_some())
        };
        response.was_redirected && response.status() == 200 && !self.status.is_some_and(has_status)
    }
}

enum Poll<T> {
    Done(T),
    /// With the pause that the API asks for.
    Pending(Option<Duration>),
}

impl<T> Poll<T> {
    fn pending(response: &Response) -> Self {
        Self::Pending(retry::asked_pause(response.headers()))
    }
}

/// Each wait ends at the call's deadline, or after 20 minutes if it has none.
impl Request {
    /// Sends the request until the answer's `status` is done, and returns that answer.
    ///
    /// # Errors
    /// If the status is a failed one, a request fails, the object goes, or time runs out.
    pub async fn wait_until(&self, status: Status) -> Result<Response> {
        let what = format!("`{}` to be `{}`", status.place, status.done.join("` or `"));
        self.poll(&what, |response| {
            let response = response.ok_or("The object went while it was being waited for.")?;
            Ok(if status.is_done(response.document()?)? {
                Poll::Done(response)
            } else {
                Poll::pending(&response)
            })
        })
        .await
    }

    /// Sends the request until the object is no longer [gone](Self::gone), and returns that answer.
    ///
    /// # Errors
    /// If a request fails in another way, or time runs out.
    pub async fn wait_until_found(&self) -> Result<Response> {
        let is_found =
            |response: Option<Response>| Ok(response.map_or(Poll::Pending(None), Poll::Done));
        self.poll("the object to be readable", is_found).await
    }

    /// Sends the request until the object is [gone](Self::gone).
    ///
    /// # Errors
    /// If a request fails in another way, or time runs out.
    pub async fn wait_until_gone(&self) -> Result<()> {
        let is_gone = |response: Option<Response>| {
            Ok(response.as_ref().map_or(Poll::Done(()), Poll::pending))
        };
        self.poll("the object to be gone", is_gone).await
    }

    /// Sends the request, and waits for the `operation` that it starts. Returns the last answer:
    /// the finished operation's, or the request's own if it started none.
    ///
    /// # Errors
    /// If a request or the operation fails, or time runs out.
    pub async fn send_and_wait(&self, operation: Operation) -> Result<Response> {
        let response = self.send().await?;
        match operation.poll_request(self, &response)? {
            Some(poll) => operation.wait(&poll, |_| ()).await,
            None => Ok(response),
        }
    }

    /// `judge` gets each answer, or `None` for an object that is gone.
    async fn poll<T>(
        &self,
        what: &str,
        mut judge: impl FnMut(Option<Response>) -> Result<Poll<T>>,
    ) -> Result<T> {
        let mut pace = Pace::new();
        loop {
            let response = pace.attempt(what, self.send_unless_gone()).await?;
            match judge(response)? {
                Poll::Done(outcome) => return Ok(outcome),
                Poll::Pending(asked) => pace.pause(what, asked).await?,
            }
        }
    }
}

/// The growing pauses of one wait. Each `what` completes "waiting for".
pub(crate) struct Pace {
    next: Duration,
    /// When a call without a deadline gives up.
    end: Instant,
    /// The sum of the pauses so far, which a replay skips.
    paused: Duration,
}

impl Pace {
    pub(crate) fn new() -> Self {
        Self {
            next: FIRST_PAUSE,
            end: call::now() + call::DEFAULT_PATIENCE,
            paused: Duration::ZERO,
        }
    }

    /// Runs one look, so that a timeout during it also says what was waited for.
    pub(crate) async fn attempt<T>(
        &self,
        what: &str,
        look: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        call::unless_cancelled(what, look).await
    }

    /// Pauses for as long as the API `asked`, if that is longer.
    pub(crate) async fn pause(&mut self, what: &str, asked: Option<Duration>) -> Result<()> {
        let left = self.time_left();
        if left.is_zero() {
            return Err(call::timed_out(what));
        }
        // Near the end, shorter pauses leave room for one more try.
        let own = self.next.min((left / 2).max(FIRST_PAUSE));
        self.next = LONGEST_PAUSE.min(self.next.mul_f32(1.5));
        let length = own.max(asked.unwrap_or_default()).min(left);
        self.paused += length;
        call::pause(length, what).await
    }

    fn time_left(&self) -> Duration {
        let until = |end: Instant| end.saturating_duration_since(call::now());
        match call::deadline() {
            Some(deadline) => until(deadline),
            None => until(self.end).min(call::DEFAULT_PATIENCE.saturating_sub(self.paused)),
        }
    }
}
