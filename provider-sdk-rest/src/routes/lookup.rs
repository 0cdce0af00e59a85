//! Data sources that have a struct of their own.

use provider_sdk::api::{self, Document};
use provider_sdk::{DataSource, Error, Fetch, Partial, Result};

use super::Routes;
use super::search::with_parameters;
use super::table::Route;
use crate::client::template::attribute_text;
use crate::{Client, Items, Request};

/// A data source of a REST API; add it with
/// [`RestServer::rest_data_source`](super::RestServer::rest_data_source).
///
/// | Routes | It gives |
/// |---|---|
/// | `read` | that object |
/// | `list` | the one item that has the values of all the arguments |
/// | `list`, `items_into` | all items |
///
/// Arguments fill the path's placeholders, and the others are sent as query parameters unless they
/// have `api(skip)`.
///
#[doc = include_str!("../../doc/lookup.md")]
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no routes",
    note = "write `impl RestLookup for {Self}`, with `type Client` and `const ROUTES`"
)]
pub trait RestLookup: DataSource {
    /// The provider's client: a [`Client`], or a type of your own that holds one.
    type Client: AsRef<Client> + Send + Sync + 'static;

    /// Made by [`routes!`](crate::routes).
    const ROUTES: Routes<Self>;

    /// Changes the request, such as its query or its headers.
    fn adjust_request(input: &Partial<Self>, request: Request) -> Request {
        let _ = input;
        request
    }

    /// Changes the JSON of the object, or of each item, before it is read.
    ///
    /// # Errors
    /// As the author sees fit.
    fn adjust_answer(input: &Partial<Self>, answer: &mut Document) -> Result<()> {
        let _ = (input, answer);
        Ok(())
    }
}

pub(super) async fn look_up<D: RestLookup>(client: &D::Client, req: Fetch<D>) -> Result<D> {
    let path = const {
        match (D::ROUTES.read, D::ROUTES.list, D::ROUTES.items_into) {
            (Some(path), None, None) | (None, Some(path), _) => path,
            _ => panic!(
                "a data source has a `read` route, or a `list` route and perhaps `items_into`"
            ),
        }
    };
    let input = req.known();
    let request = D::ROUTES.request(client.as_ref(), Route::get(path), &input);
    let request = D::adjust_request(&input, with_parameters(request, path, &input));

    let mut answer = Document::Null;
    if D::ROUTES.read.is_some() {
        answer = request.send().await?.into_document()?;
        D::adjust_answer(&input, &mut answer)?;
    } else if let Some(place) = D::ROUTES.items_into {
        let mut items = request.items_into(place).items().all().await?;
        items.iter_mut().try_for_each(|item| D::adjust_answer(&input, item))?;
        answer.set(place, items);
    } else {
        answer = only_match(request.items(), &input).await?;
    }
    req.answer(&answer)
}

async fn only_match<D: RestLookup>(mut items: Items, input: &Partial<D>) -> Result<Document> {
    let names = input.value().as_map().into_iter().flat_map(|map| map.iter()).map(|(name, _)| name);
    let arguments: Vec<_> =
        names.filter_map(|name| Some((name, attribute_text(input, name)?))).collect();
    let described: Vec<_> =
        arguments.iter().map(|(name, text)| format!("{name} = {text:?}")).collect();
    let described = if described.is_empty() { "the list".into() } else { described.join(", ") };

    let mut found = None;
    while let Some(mut item) = items.next().await? {
        D::adjust_answer(input, &mut item)?;
        let listed = api::reveal(&item, input);
        let is_match = arguments
            .iter()
            .all(|(name, text)| attribute_text(&listed, name).as_ref() == Some(text));
        if is_match && found.replace(item).is_some() {
            return Err(Error::new(format!("More than one object matches {described}.")));
        }
    }
    found.ok_or_else(|| Error::new(format!("No object matches {described}.")))
}
