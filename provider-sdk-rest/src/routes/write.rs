//! What create, update and delete have in common.

use provider_sdk::api::{self, Document};
use provider_sdk::value::Value;
use provider_sdk::{Context, Error, KeyGuard, Partial, Result, ResultExt};

use super::read::{ETAG, remember_etag};
use super::resource::adjusted;
use super::table::Route;
use super::{Rest, Step};
use crate::client::Pace;
use crate::client::template::{attribute_text, placeholders};
use crate::{ApiError, Request, Response};

/// Holds the routes' `lock`, if they have one.
pub(super) async fn take_turn<R: Rest>(
    object: &Partial<R>,
    context: &Context,
) -> Result<Option<KeyGuard>> {
    let Some(template) = R::ROUTES.lock else { return Ok(None) };
    let key = placeholders(template).fold(template.to_owned(), |key, name| {
        key.replacen(&format!("{{{name}}}"), &attribute_text(object, name).unwrap_or_default(), 1)
    });
    context.lock(key).await.map(Some)
}

/// The body as the author wants it.
pub(super) fn adjusted_body<R: Rest>(
    step: Step,
    object: &Partial<R>,
    body: Document,
) -> Result<Document> {
    let mut body = if R::ROUTES.no_body { Document::Null } else { body };
    R::adjust_body(step, object, &mut body)?;
    Ok(body)
}

/// The part of `body` that is at these places, or all of it if there are none.
pub(super) fn only(places: Option<&[&str]>, body: Document) -> Document {
    let Some(places) = places else { return body };
    let mut part = Document::Object(Default::default());
    for place in places {
        if let Some(value) = body.get(place) {
            part.set(place, value.clone());
        }
    }
    part
}

/// A write that the author has not yet adjusted.
pub(super) fn write_request<R: Rest>(
    client: &R::Client,
    step: Step,
    route: Route,
    object: &Partial<R>,
    body: &Document,
) -> Request {
    let request = R::ROUTES.request(client.as_ref(), route, object);
    if body.is_null() {
        return request;
    }
    request.body(R::ROUTES.content_type(step), body.to_string())
}

/// Sends an update or a delete, and waits for any operation that it starts. Returns the object's
/// JSON if the answer has it, and else null.
pub(super) async fn change<R: Rest>(
    client: &R::Client,
    step: Step,
    request: Request,
    object: &Partial<R>,
    context: &Context,
) -> Result<Document> {
    let request = with_etag(client, request, object, context).await?;
    let request = R::adjust_request(step, object, request);
    let outcome = request.send().await;
    let status = outcome.as_ref().err().and_then(ApiError::of).and_then(ApiError::status);
    if R::ROUTES.if_match && status == Some(412) {
        let advice = "The object has changed since Terraform read it. Plan again to see how";
        return outcome.map(|_| Document::Null).context(advice);
    }
    let response = outcome?;
    remember_etag::<R>(&response)?;

    if let Some(operation) = R::ROUTES.operation
        && let Some(poll) = operation.poll_request(&request, &response)?
    {
        operation.wait(&poll, |_| ()).await?;
        context.remove_private(ETAG);
        return Ok(Document::Null);
    }
    Ok(object_in::<R>(&response))
}

/// Adds `If-Match` if the routes ask for it. Without a stored tag, the object is read for one.
pub(super) async fn with_etag<R: Rest>(
    client: &R::Client,
    request: Request,
    object: &Partial<R>,
    context: &Context,
) -> Result<Request> {
    if !R::ROUTES.if_match {
        return Ok(request);
    }
    if context.private::<String>(ETAG)?.is_none() {
        R::fetch(client, object).await?;
    }
    Ok(match context.private::<String>(ETAG)? {
        Some(tag) => request.header("If-Match", tag),
        None => request,
    })
}

/// A write may answer anything, such as `true` or `OK`, in place of the object.
pub(super) fn object_in<R: Rest>(response: &Response) -> Document {
    match response.document() {
        Ok(object @ Document::Object(_)) if !R::ROUTES.no_body => object.clone(),
        _ => Document::Null,
    }
}

/// Makes the state after a create or an update. That is the write's adjusted `answer` if it will
/// do, and else what a read gives once the object is ready.
pub(super) async fn conclude<R: Rest>(
    client: &R::Client,
    known: &Partial<R>,
    planned: &Partial<R>,
    answer: &Document,
    context: &Context,
    into_object: impl Fn(&Document) -> Result<R>,
) -> Result<R> {
    let lacks_etag = R::ROUTES.if_match && context.private::<String>(ETAG)?.is_none();
    let must_read = R::ROUTES.read_after_write || R::ROUTES.ready.is_some() || lacks_etag;
    if !must_read
        && has_all_unknowns(answer, planned)
        && let Ok(object) = into_object(answer)
    {
        return Ok(object);
    }
    into_object(&fetch_when_ready(client, known).await?)
}

fn has_all_unknowns<R: Rest>(answer: &Document, planned: &Partial<R>) -> bool {
    let answered = api::reveal::<R>(answer, &Partial::new(Value::Null));
    let is_answered = |name| {
        let value = answered.value().as_map().and_then(|attributes| attributes.get(name));
        value.is_some_and(|value| !value.is_null())
    };
    let mut attributes = planned.value().as_map().into_iter().flat_map(|map| map.iter());
    attributes.all(|(name, value)| !value.has_unknown() || is_answered(name))
}

/// The adjusted JSON of an object that was just written, after the waits that its routes ask for.
pub(super) async fn fetch_when_ready<R: Rest>(
    client: &R::Client,
    known: &Partial<R>,
) -> Result<Document> {
    let mut pace = Pace::new();
    let mut what = "the object to be read".to_owned();
    loop {
        match (pace.attempt(&what, R::fetch(client, known)).await?, R::ROUTES.ready) {
            (Some(answer), Some(status)) if !status.is_done(&answer)? => {
                what = status.awaited(&answer);
            }
            (Some(answer), _) => return adjusted(known, answer),
            (None, _) if R::ROUTES.wait_until_readable => what = "the object to be readable".into(),
            (None, _) => {
                return Err(Error::new(
                    "The API took the request, but then did not find the object. If it needs time \
                     for that, the provider's routes need `wait_until_readable`.",
                ));
            }
        }
        pace.pause(&what, None).await?;
    }
}
