//! Creates an object, and records it as soon as it can be named.

use percent_encoding::percent_decode_str;
use provider_sdk::api::{self, Document};
use provider_sdk::value::{Path, Value};
use provider_sdk::{Create, Error, Partial, Result};
use url::Url;

use super::read::{ETAG, remember_etag};
use super::resource::{adjusted, naming_fields};
use super::table::Route;
use super::update::{update_body, update_request};
use super::write::{
    adjusted_body, change, conclude, fetch_when_ready, object_in, only, take_turn, with_etag,
    write_request,
};
use super::{Rest, Step, Verb};
use crate::client::template::{attribute_text, check_segments, path_placeholders, split, text_of};
use crate::{Request, Response};

/// Sends the create, saves a checkpoint, waits as the routes say, and sends any update that has to
/// follow.
///
/// # Errors
/// If any of that fails. The object is then in state, or the error says how to import it.
pub async fn create<R: Rest>(client: &R::Client, req: &Create<R>) -> Result<R> {
    let route = const {
        R::ROUTES.create_route().expect("these routes have no `create`: add it, or write `create`")
    };
    create_at(client, req, route.path).await
}

/// [`create`] at another path, for an API in which that depends on the object. The verb is that of
/// the `create` route, or POST if there is none.
///
/// # Errors
/// As for `create`, and if a placeholder has no value.
pub async fn create_at<R: Rest>(
    client: &R::Client,
    req: &Create<R>,
    path: &'static str,
) -> Result<R> {
    const {
        assert!(
            !R::ROUTES.update_after_create || R::ROUTES.update.is_some(),
            "an update after the create needs an `item` or `update` route"
        );
    }
    let route = Route { verb: R::ROUTES.create_route().map_or(Verb::POST, |it| it.verb), path };
    let planned = req.checkpoint.known();
    // An object whose name fits no path could never be deleted.
    check_segments(R::ROUTES.read.unwrap_or_default(), &planned)?;
    let _turn = take_turn(&planned, &req.context).await?;

    let mut taken = only(R::ROUTES.create_takes, req.body());
    let is_update = R::ROUTES.singleton && R::ROUTES.create.is_none();
    // Settings that always exist have values already, which a create must not wipe either.
    if is_update
        && R::ROUTES.resend_stored
        && let Some(current) = R::fetch(client, &planned).await?
    {
        let stored = api::reveal(&adjusted(&planned, current)?, &planned);
        taken = update_body(taken, &req.planned, &stored);
    }
    let kind = if is_update { Step::Update } else { Step::Create };
    let body = adjusted_body(Step::Create, &planned, taken.clone())?;
    let mut request = write_request(client, kind, route, &planned, &body)
        .repeatable(R::ROUTES.singleton)
        .advice_if_unsure(may_exist(&planned));
    if R::ROUTES.singleton {
        request = with_etag(client, request, &planned, &req.context).await?;
    }
    let request = R::adjust_request(Step::Create, &planned, request);
    let response = request.send().await?;
    let mut answer = record(req, &request, &response).await.map_err(|error| {
        if unnamed_fields(&req.checkpoint.known()).is_empty() {
            return error;
        }
        Error::new(format!("{}\n\n{}", error.message(), may_exist(&planned))).at(error.path())
    })?;

    let known = with_names(planned, &req.checkpoint.known())?;
    let follow_up = follow_up_body(req, &taken);
    if R::ROUTES.wait_until_readable || (follow_up.is_some() && R::ROUTES.ready.is_some()) {
        answer = fetch_when_ready(client, &known).await?;
    }
    if let (Some(body), Some(route)) = (follow_up, R::ROUTES.update) {
        let stored = api::reveal(&answer, &req.checkpoint.known());
        let body = update_body(body, &req.planned, &stored);
        let places = top_level_keys(&body);
        let body = adjusted_body(Step::Update, &known, body)?;
        let request = update_request(client, route, &known, &body, &places);
        let changed = change(client, Step::Update, request, &known, &req.context).await?;
        answer = adjusted(&known, changed)?;
    }
    conclude(client, &known, &req.planned, &answer, &req.context, |json| req.answer(json)).await
}

/// Waits for any operation, and saves a checkpoint as early as the answers allow. Returns the
/// object's adjusted JSON if the create's answer has it, and else null.
async fn record<R: Rest>(
    req: &Create<R>,
    request: &Request,
    response: &Response,
) -> Result<Document> {
    // If the user chose the name, not even an answer that makes no sense may lose the object.
    if unnamed_fields(&req.checkpoint.known()).is_empty() {
        req.checkpoint.save_known();
    }
    remember_etag::<R>(response)?;
    let operation = R::ROUTES.operation;
    let poll = operation.map(|it| it.poll_request(request, response)).transpose()?.flatten();

    let answer = if let (Some(operation), Some(poll)) = (operation, poll) {
        let learn_from = |response: &Response, is_last| {
            let found = operation.result_in(response, is_last).unwrap_or(&Document::Null);
            learn(req, found, response.url_in("location").or_else(|| response.redirected_to()))
        };
        if operation.answers_object {
            learn(req, &object_in::<R>(response), None)?;
        }
        learn_from(response, false)?;
        // What fails here fails again below, unless a later answer is better.
        let last = operation.wait(&poll, |answer| drop(learn_from(answer, false))).await?;
        learn_from(&last, true)?;
        req.context.remove_private(ETAG);
        Document::Null
    } else {
        let found = id_in(response).unwrap_or_else(|| object_in::<R>(response));
        learn(req, &found, response.url_in("location").or_else(|| response.redirected_to()))?
    };
    match unnamed_fields(&req.checkpoint.known()).first() {
        Some(name) => Err(response.unusable(format!("it does not give the new object's `{name}`"))),
        None => Ok(answer),
    }
}

/// Adds to the checkpoint what `found` says, which is an object or an ID, and what the object's
/// URL says. Returns the adjusted object, or null.
fn learn<R: Rest>(req: &Create<R>, found: &Document, url: Option<Url>) -> Result<Document> {
    let known = req.checkpoint.known();
    let object = if text_of(found).is_some() { Document::Null } else { found.clone() };
    let adjusted = adjusted(&known, object.clone());
    // The object exists even if the author's code refuses the answer.
    let object = adjusted.as_ref().unwrap_or(&object);
    if object.is_null() && unnamed_fields(&known).is_empty() {
        return adjusted;
    }

    api::hide_secrets::<R>(object, &req.context);
    let mut revealed = api::reveal(object, &known);
    let unnamed = unnamed_fields(&revealed);
    let in_url = url.zip(R::ROUTES.read).and_then(|(url, path)| values_in(&url, path));
    let as_id = text_of(found).zip(unnamed.first().copied()).map(|(id, name)| vec![(name, id)]);
    for (name, text) in in_url.or(as_id).into_iter().flatten() {
        if unnamed.contains(&name) {
            revealed = with_value(revealed, name, Value::from(text))?;
        }
    }
    if unnamed_fields(&revealed).is_empty() {
        req.checkpoint.save_partial(&revealed);
    }
    adjusted
}

/// The attributes that name the object, but that the server has yet to give.
fn unnamed_fields<R: Rest>(object: &Partial<R>) -> Vec<&'static str> {
    let in_path: Vec<_> = path_placeholders(R::ROUTES.read.unwrap_or_default()).collect();
    let has_identity = api::identity(object).is_ok();
    let mut fields = naming_fields::<R>();
    fields.retain(|name| {
        attribute_text(object, name).is_none() && (in_path.contains(name) || !has_identity)
    });
    fields
}

/// An answer that is nothing but an ID. A bare word, such as `Created`, is none.
fn id_in(response: &Response) -> Option<Document> {
    match response.document() {
        Ok(id @ (Document::String(_) | Document::Number(_))) => Some(id.clone()),
        Ok(_) => None,
        Err(_) => {
            let text = str::from_utf8(response.bytes()).ok()?.trim();
            let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:".contains(c));
            (is_plain && text.contains(|c: char| c.is_ascii_digit())).then(|| text.into())
        }
    }
}

/// The values of the placeholders, if `url` ends as `template` does.
fn values_in(url: &Url, template: &'static str) -> Option<Vec<(&'static str, String)>> {
    let path = template.split('?').next()?.trim_matches('/');
    let mut segments = url.path().trim_end_matches('/').rsplit('/');
    let mut values = Vec::new();
    for expected in path.rsplit('/') {
        let segment = percent_decode_str(segments.next()?).decode_utf8().ok()?;
        match split(expected) {
            Some(parts) => {
                let value = segment.strip_prefix(parts.before)?.strip_suffix(parts.after)?;
                values.push((parts.name, value.to_owned()));
            }
            None if segment == expected => {}
            None => return None,
        }
    }
    Some(values)
}

fn with_value<R: Rest>(object: Partial<R>, name: &'static str, value: Value) -> Result<Partial<R>> {
    let mut object = object.value().clone();
    object.set(&R::value_type(), &Path::from(name), value)?;
    Ok(Partial::new(object))
}

/// `object` under the name that `named` has.
pub(super) fn with_names<R: Rest>(object: Partial<R>, named: &Partial<R>) -> Result<Partial<R>> {
    naming_fields::<R>().into_iter().try_fold(object, |object, name| {
        with_value(object, name, named.value().get(&Path::from(name))?.clone())
    })
}

fn may_exist<R: Rest>(planned: &Partial<R>) -> String {
    let command = match api::import_id(planned) {
        Some(id) => format!("import it with the ID {id:?}"),
        None => "import it".to_owned(),
    };
    format!(
        "The object may exist without being in state. Look for it before you apply again. If it is \
         there, {command}, or delete it."
    )
}

/// The body of the update after the create, unless the create was sent all of it.
fn follow_up_body<R: Rest>(req: &Create<R>, taken: &Document) -> Option<Document> {
    if !R::ROUTES.update_after_create {
        return None;
    }
    let wanted = req.update_body();
    if R::ROUTES.create_takes.is_some() && includes(taken, &wanted) {
        return None;
    }
    Some(if R::ROUTES.updates_whole() { req.body() } else { wanted })
}

fn includes(whole: &Document, part: &Document) -> bool {
    match (whole, part) {
        (Document::Object(whole), Document::Object(part)) => {
            part.iter().all(|(key, value)| whole.get(key).is_some_and(|it| includes(it, value)))
        }
        _ => whole == part,
    }
}

fn top_level_keys(body: &Document) -> Vec<String> {
    if let Document::Object(members) = body {
        members.keys().cloned().collect()
    } else {
        Vec::new()
    }
}
