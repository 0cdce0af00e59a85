//! Reads one object: by itself, from its parent's list, or in bulk.

use std::any::type_name;

use provider_sdk::api::{self, Document};
use provider_sdk::value::{Path, Value};
use provider_sdk::{Context, Error, Model, Partial, Read, Result};

use super::resource::{adjusted, naming_fields, request};
use super::table::Route;
use super::{Rest, Step};
use crate::client::Key;
use crate::client::template::{attribute_text, placeholders};
use crate::{ApiError, Response};

/// The key of the last `ETag` in private data.
pub(super) const ETAG: &str = "etag";

/// Reads the object from the list if it is refreshed in bulk, and else through [`Rest::fetch`].
///
/// # Errors
/// If a request fails, or the answer does not fit.
pub async fn read<R: Rest>(client: &R::Client, req: &Read<R>) -> Result<Option<R>> {
    const {
        let routes = R::ROUTES;
        assert!(
            !routes.refresh_in_bulk || routes.list.is_some(),
            "`refresh_in_bulk` needs a `list` route"
        );
        assert!(
            !(routes.if_match && (routes.refresh_in_bulk || routes.read_from_list)),
            "`if_match` needs each object's own `ETag`, which a list does not give"
        );
    }
    let into_object = |answer| {
        if R::ROUTES.no_body { req.prior() } else { req.answer(&adjusted(&req.stored, answer)?) }
    };
    if let Some(item) = take_from_list(client, &req.stored).await
        && let Ok(object) = into_object(item)
    {
        return Ok(Some(object));
    }
    R::fetch(client, &req.stored).await?.map(into_object).transpose()
}

/// GETs the object's JSON, or finds it in the list.
///
/// # Errors
/// If a request fails in any way but by saying that the object is gone.
pub async fn fetch<R: Rest>(client: &R::Client, known: &Partial<R>) -> Result<Option<Document>> {
    let route = const {
        let path = if R::ROUTES.read_from_list { R::ROUTES.list } else { R::ROUTES.read };
        Route::get(path.expect(
            "these routes cannot read an object: add `item`, `read`, or `list` with `read_from_list`; or write `fetch`",
        ))
    };
    if R::ROUTES.read_from_list {
        return ApiError::unless_gone(find_in_list(client, route, known).await)
            .map(Option::flatten);
    }
    let Some(response) = request(client, Step::Read, route, known).send_unless_gone().await? else {
        return Ok(None);
    };
    remember_etag::<R>(&response)?;
    if R::ROUTES.no_answer {
        return Ok(Some(Document::Null));
    }
    if response.document()?.is_null() {
        return Err(response.unusable("the answer is empty"));
    }
    response.into_document().map(Some)
}

/// Keeps the answer's `ETag` for the next write, or forgets the last one if it has none.
pub(super) fn remember_etag<R: Rest>(response: &Response) -> Result<()> {
    let Some(context) = Context::current().filter(|_| R::ROUTES.if_match) else { return Ok(()) };
    context.remove_private(ETAG);
    response.header("etag").map_or(Ok(()), |tag| context.set_private(ETAG, tag))
}

async fn find_in_list<R: Rest>(
    client: &R::Client,
    list: Route,
    known: &Partial<R>,
) -> Result<Option<Document>> {
    if api::identity_fields::<R>().is_empty() {
        return Err(Error::new("`read_from_list` needs fields that are marked `identity`."));
    }
    let parent = parent_of(known, list.path)?;
    // If another object goes meanwhile, this one may slip onto a page that was read already.
    for _ in 0..2 {
        let mut items = request(client, Step::List, list, known).items();
        while let Some(item) = items.next().await? {
            let listed = api::reveal(&adjusted(&parent, item.clone())?, &parent);
            if api::same_identity(&listed, known) {
                return Ok(Some(item));
            }
            if let Some(name) = naming_fields::<R>().into_iter().find(|name| {
                attribute_text(&listed, name).is_none() && attribute_text(known, name).is_some()
            }) {
                let fault = format!(
                    "An item of `{}` has no `{name}`, so it may be this object.",
                    list.path
                );
                return Err(Error::new(fault));
            }
        }
        if items.is_cut_short() {
            return Err(Error::new("The list ended early, so the object may or may not be in it."));
        }
        if items.page_count() <= 1 {
            break;
        }
    }
    Ok(None)
}

async fn take_from_list<R: Rest>(client: &R::Client, stored: &Partial<R>) -> Option<Document> {
    let list = Route::get(R::ROUTES.list.filter(|_| R::ROUTES.refresh_in_bulk)?);
    let parent = parent_of(stored, list.path).ok()?;
    let fields = naming_fields::<R>();
    let key = |object: &Partial<R>| -> Option<Key> {
        fields.iter().map(|name| attribute_text(object, name)).collect()
    };
    let key_of =
        |item: &Document| key(&api::reveal(&adjusted(&parent, item.clone()).ok()?, &parent));
    let request = request(client, Step::List, list, stored);
    client.as_ref().lists.take(type_name::<R>(), request, key(stored)?, key_of).await
}

/// What is known of every item in a list: the values that `source` gives to its path.
pub(super) fn parent_of<R: Model, S>(
    source: &Partial<S>,
    list: &'static str,
) -> Result<Partial<R>> {
    let mut parent = Value::Null;
    for name in placeholders(list).filter(|name| api::has_field::<R>(name)) {
        let path = Path::from(name);
        if let Ok(value) = source.value().get(&path) {
            parent.set(&R::value_type(), &path, value.clone())?;
        }
    }
    Ok(Partial::new(parent))
}
