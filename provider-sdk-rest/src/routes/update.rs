//! Changes an object in place.

use provider_sdk::api::{self, Document};
use provider_sdk::value::{Path, Value};
use provider_sdk::{Error, Partial, Result, Update};

use super::create::with_names;
use super::resource::{adjusted, naming_fields};
use super::table::Route;
use super::write::{adjusted_body, change, conclude, only, take_turn, write_request};
use super::{Rest, Step, Verb};
use crate::Request;
use crate::client::template::{attribute_text, check_segments};

/// Sends the update unless it is empty, and waits as the routes say.
///
/// # Errors
/// If a request or a wait fails. If the object has a new name by then, state has it too.
pub async fn update<R: Rest>(client: &R::Client, req: &Update<R>) -> Result<R> {
    const {
        assert!(
            R::ROUTES.update.is_some() || !api::changes_in_place::<R>(),
            "this resource has fields that change in place: add an `item` or `update` route, write `update`, or mark them `#[tf(replace)]`"
        );
    }
    let route = R::ROUTES.update.ok_or_else(|| {
        Error::new("A plan hook changed a value, but there is no `update` route.")
    })?;
    let prior = req.checkpoint.known();
    check_segments(R::ROUTES.read.unwrap_or_default(), &req.planned)?;
    let _turn = take_turn(&prior, &req.context).await?;

    let new_names: Vec<_> = naming_fields::<R>()
        .into_iter()
        .filter(|name| {
            let planned = attribute_text(&req.planned, name);
            planned.is_some() && planned != attribute_text(&prior, name)
        })
        .collect();
    let places = req.changed_paths();
    let unadjusted = if R::ROUTES.updates_whole() { req.body() } else { req.patch() };
    let unadjusted = update_body(unadjusted, &req.planned, &prior);
    let body = adjusted_body(Step::Update, &req.planned, unadjusted.clone())?;

    let mut answer = Document::Null;
    if !places.is_empty() || body != unadjusted {
        let mut request = update_request(client, route, &prior, &body, &places);
        if !new_names.is_empty() {
            // A second try would go to the old name.
            request = request.repeatable(false).advice_if_unsure(
                "The object may have its new name. If so, remove it from state and import it."
                    .into(),
            );
        }
        answer = change(client, Step::Update, request, &prior, &req.context).await?;
        for name in new_names {
            let path = Path::from(name);
            req.checkpoint.set_at(&path, req.planned.value().get(&path)?.clone())?;
        }
    }

    let known = with_names(req.planned.clone(), &req.checkpoint.known())?;
    let answer = adjusted(&known, answer)?;
    // A name that the server derives, such as a slug, may have changed too.
    let known = with_names(known.clone(), &api::reveal(&answer, &known))?;
    conclude(client, &known, &req.planned, &answer, &req.context, |json| req.answer(json)).await
}

/// `body` as the routes want an update's. `stored` is the object before it.
pub(super) fn update_body<R: Rest>(
    mut body: Document,
    planned: &Partial<R>,
    stored: &Partial<R>,
) -> Document {
    if R::ROUTES.resend_stored {
        let mut whole = planned.value().clone();
        fill_unknowns(&mut whole, stored.value());
        add_missing(&mut body, api::encode(&Partial::<R>::new(whole)));
    }
    only(R::ROUTES.update_takes, body)
}

/// The elements of a list or a set may have moved, so what is unknown in them stays so.
fn fill_unknowns(planned: &mut Value, stored: &Value) {
    match planned {
        Value::Unknown(_) => *planned = stored.clone(),
        Value::Object(members) | Value::Map(members) => {
            for (key, member) in members.iter_mut() {
                if let Some(stored) = stored.as_map().and_then(|stored| stored.get(key)) {
                    fill_unknowns(member, stored);
                }
            }
        }
        _ => {}
    }
}

fn add_missing(body: &mut Document, whole: Document) {
    let (Document::Object(members), Document::Object(all)) = (body, whole) else { return };
    for (key, value) in all {
        match members.get_mut(&key) {
            Some(member) => add_missing(member, value),
            None => drop(members.insert(key, value)),
        }
    }
}

/// `places` are those that `body` changes.
pub(super) fn update_request<R: Rest>(
    client: &R::Client,
    route: Route,
    object: &Partial<R>,
    body: &Document,
    places: &[String],
) -> Request {
    // A merge patch gives the same result however often it is applied.
    let is_repeatable = matches!(route.verb, Verb::PUT | Verb::PATCH);
    let request =
        write_request(client, Step::Update, route, object, body).repeatable(is_repeatable);
    match R::ROUTES.update_mask {
        Some(parameter) => request.query(parameter, places.join(",")),
        None => request,
    }
}
