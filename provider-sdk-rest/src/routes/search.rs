//! Queries, from the `list` route.

use provider_sdk::api::{self, Document};
use provider_sdk::value::Path;
use provider_sdk::{Model, Object, Partial, Query, Result};

use super::check::checked;
use super::read::parent_of;
use super::resource::{adjusted, naming_fields};
use super::table::Route;
use super::{Rest, Step};
use crate::Request;
use crate::client::template::{attribute_text, placeholders, text_of};

/// Lets `terraform query` list a resource's objects; add it with
/// [`RestServer::rest_list`](super::RestServer::rest_list).
///
#[doc = include_str!("../../doc/routes.md")]
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say how it is listed",
    note = "write `impl RestSearch for {Self}`, with `type Filter`"
)]
pub trait RestSearch: Rest {
    /// The `config` of a `list` block: a struct with `#[derive(Object)]`. Its fields fill the
    /// path's placeholders, and the others are sent as query parameters unless they have `api(skip)`.
    type Filter: Object;

    /// The path to list, if it is not the `list` route.
    const LIST: &'static str =
        Self::ROUTES.list.expect("a query needs a `list` route, or `const LIST`");

    /// Whether to show an item, for what the API cannot filter by. `item` has been adjusted.
    fn matches(filter: &<Self::Filter as Model>::Input, item: &Document) -> bool {
        let _ = (filter, item);
        true
    }

    /// What people call an item. By default, that is its `name`, or else its identity.
    fn display_name(item: &Partial<Self>) -> String {
        attribute_text(item, "name").unwrap_or_else(|| {
            let fields = naming_fields::<Self>().into_iter();
            fields.filter_map(|name| attribute_text(item, name)).collect::<Vec<_>>().join("/")
        })
    }
}

pub(super) async fn list<R: RestSearch>(
    client: &R::Client,
    req: Query<R, R::Filter>,
) -> Result<()> {
    let path = const { checked::<R::Filter>(R::LIST, "the query's filter") };
    let parent = parent_of::<R, _>(&req.filter_values, path)?;
    let request = R::ROUTES.request(client.as_ref(), Route::get(path), &parent);
    let request = with_parameters(request.fill(&req.filter_values), path, &req.filter_values);
    let mut items = R::adjust_request(Step::List, &parent, request.about::<R>()).items();

    while let Some(item) = items.next().await? {
        api::hide_secrets::<R>(&item, &req.context);
        let item = adjusted(&parent, item)?;
        if !R::matches(&req.filter, &item) {
            continue;
        }
        let listed = api::reveal(&item, &parent);
        let name = R::display_name(&listed);
        if R::ROUTES.whole_items {
            req.results.send(name, &api::decode(&item, &parent)?).await;
        } else {
            req.results.send_identity(name, &api::identity(&listed)?).await;
        }
    }
    Ok(())
}

/// Adds as query parameters the values that are not in `path`. A list repeats its parameter.
pub(super) fn with_parameters<M: Model>(
    mut request: Request,
    path: &'static str,
    values: &Partial<M>,
) -> Request {
    let Document::Object(parameters) = api::encode(values) else { return request };
    for (key, value) in parameters {
        let attribute = api::attribute_at::<M>(&key);
        if placeholders(path).any(|name| attribute == Some(Path::from(name))) {
            continue;
        }
        for text in [&value].into_iter().chain(value.items()).filter_map(text_of) {
            request = request.query(&key, text);
        }
    }
    request
}
