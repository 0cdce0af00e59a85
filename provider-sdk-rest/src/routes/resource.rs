//! The trait that gives a resource its routes.

use provider_sdk::api::{self, Document};
use provider_sdk::value::Value;
use provider_sdk::{
    Create, Delete, Import, Move, Partial, Plan, Read, Resource, Result, Update, Upgrades,
};

use super::table::Route;
use super::{Routes, steps};
use crate::client::template::path_placeholders;
use crate::{Client, Request};

/// What a request is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The `create` route.
    Create,
    /// The GET of one object.
    Read,
    /// The `update` route, also where it follows a create.
    Update,
    /// The `delete` route.
    Delete,
    /// The `list` route.
    List,
}

/// A resource of a REST API. Its routes give it create, read, update, delete and import; add it
/// with [`RestServer::rest`](super::RestServer::rest).
///
/// Where the API is odd, adjust one request or answer, or replace one step. [`steps`] has what
/// each does by default.
///
#[doc = include_str!("../../doc/adjust.md")]
/// A step that has no route and is not replaced fails the build:
///
/// ```compile_fail,E0080
/// # use provider_sdk_rest::prelude::*;
/// # #[derive(Resource)]
/// # struct Zone { #[tf(identity)] name: String }
/// impl Rest for Zone {
///     type Client = Client;
///     const ROUTES: Routes<Self> = routes!(item = "zones/{name}"); // `create` is missing.
/// }
/// # std::hint::black_box(Server::<Client>::rest::<Zone> as fn(_) -> _);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no routes",
    note = "write `impl Rest for {Self}`, with `type Client` and `const ROUTES`"
)]
#[allow(async_fn_in_trait, reason = "the SDK does not need its futures to be `Send`")]
pub trait Rest: Resource {
    /// The provider's client: a [`Client`], or a type of your own that holds one.
    type Client: AsRef<Client> + Send + Sync + 'static;

    /// Made by [`routes!`](crate::routes).
    const ROUTES: Routes<Self>;

    /// Changes the JSON of a create, an update or a delete. A [`Document::Null`], which a delete
    /// starts with, is not sent. `object` is the plan, or for a delete the state.
    ///
    /// # Errors
    /// As the author sees fit; the request is then not sent.
    fn adjust_body(step: Step, object: &Partial<Self>, body: &mut Document) -> Result<()> {
        let _ = (step, object, body);
        Ok(())
    }

    /// Changes anything else about a request, such as its query or its headers. `object` is what
    /// filled its path.
    fn adjust_request(step: Step, object: &Partial<Self>, request: Request) -> Request {
        let _ = (step, object);
        request
    }

    /// Changes the JSON of one object before it is read into the struct, whether it is an answer
    /// or an item of a list. `known` is the plan, the state, or only the list's parent.
    ///
    /// # Errors
    /// As the author sees fit.
    fn adjust_answer(known: &Partial<Self>, answer: &mut Document) -> Result<()> {
        let _ = (known, answer);
        Ok(())
    }

    /// Gets the object's JSON, or `None` if it is gone. Reads, waits and the read after a write all
    /// use it, so this is the method to replace if an object takes more than one GET.
    async fn fetch(client: &Self::Client, known: &Partial<Self>) -> Result<Option<Document>> {
        steps::fetch(client, known).await
    }

    /// As [`Lifecycle::create`](provider_sdk::Lifecycle::create).
    async fn create(client: &Self::Client, req: Create<Self>) -> Result<Self> {
        steps::create(client, &req).await
    }

    /// As [`Lifecycle::read`](provider_sdk::Lifecycle::read).
    async fn read(client: &Self::Client, req: Read<Self>) -> Result<Option<Self>> {
        steps::read(client, &req).await
    }

    /// As [`Lifecycle::update`](provider_sdk::Lifecycle::update).
    async fn update(client: &Self::Client, req: Update<Self>) -> Result<Self> {
        steps::update(client, &req).await
    }

    /// As [`Lifecycle::delete`](provider_sdk::Lifecycle::delete).
    async fn delete(client: &Self::Client, req: Delete<Self>) -> Result<()> {
        steps::delete(client, &req).await
    }

    /// As [`Lifecycle::plan`](provider_sdk::Lifecycle::plan).
    async fn plan(client: Option<&Self::Client>, req: Plan<Self>) -> Result<()> {
        let _ = (client, req);
        Ok(())
    }

    /// Finds the object for an import ID; `read` follows. With `None`, the ID is taken for the
    /// identity. By default, a singleton without an identity takes any ID.
    async fn import(client: &Self::Client, req: Import<Self>) -> Result<Option<Self>> {
        let _ = req;
        if !Self::ROUTES.singleton || !naming_fields::<Self>().is_empty() {
            return Ok(None);
        }
        let nothing = Partial::new(Value::Null);
        let answer = Self::fetch(client, &nothing).await?.ok_or("The API has no such settings.")?;
        api::decode(&adjusted(&nothing, answer)?, &nothing).map(Some)
    }

    /// As [`Lifecycle::identity`](provider_sdk::Lifecycle::identity). By default, each part is the
    /// field of the same name.
    ///
    /// # Errors
    /// As the author sees fit.
    fn identity(client: &Self::Client, object: &Self) -> Result<Self::Identity> {
        let _ = client;
        api::identity(&Partial::<Self>::new(object.to_value()?))
    }

    /// The steps from each older `version` of the state.
    fn upgrades() -> Upgrades<Self> {
        Upgrades::new()
    }

    /// The steps from each older `identity_version`.
    fn identity_upgrades() -> Upgrades<Self::Identity> {
        Upgrades::new()
    }

    /// As [`Lifecycle::move_from`](provider_sdk::Lifecycle::move_from).
    ///
    /// # Errors
    /// As the author sees fit; the source's state then stays as it is.
    fn move_from(req: Move<Self>) -> Result<Option<Self>> {
        let _ = req;
        Ok(None)
    }
}

/// The attributes without which an object cannot be found again.
pub(super) fn naming_fields<R: Rest>() -> Vec<&'static str> {
    let mut fields = api::identity_fields::<R>();
    let path = if R::ROUTES.read_from_list { R::ROUTES.list } else { R::ROUTES.read };
    for name in path_placeholders(path.unwrap_or_default()) {
        if !fields.contains(&name) {
            fields.push(name);
        }
    }
    fields
}

/// A request without a body, as the author wants it.
pub(super) fn request<R: Rest>(
    client: &R::Client,
    step: Step,
    route: Route,
    object: &Partial<R>,
) -> Request {
    R::adjust_request(step, object, R::ROUTES.request(client.as_ref(), route, object))
}

pub(super) fn adjusted<R: Rest>(known: &Partial<R>, mut answer: Document) -> Result<Document> {
    if !answer.is_null() {
        R::adjust_answer(known, &mut answer)?;
    }
    Ok(answer)
}
