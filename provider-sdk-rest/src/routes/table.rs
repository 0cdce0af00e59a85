//! The words of `routes!`.

use std::fmt;
use std::marker::PhantomData;

use http::Method;
use provider_sdk::{Model, Partial};

use super::Step;
use super::check::checked;
use crate::{Client, Operation, Paging, Request, Status};

/// Makes [`Routes`]. Each word is one of its methods: `word`, `word = value`, or
/// `word = VERB "path"`.
///
/// ```
/// # use provider_sdk_rest::prelude::*;
/// # #[derive(Resource)]
/// # struct Record { #[tf(identity)] zone: String, #[tf(identity, computed)] id: u64 }
/// const ROUTES: Routes<Record> = routes! {
///     create = POST "zones/{zone}/records",
///     item = "zones/{zone}/records/{id}",
///     wait_until_gone,
/// };
/// ```
///
/// A placeholder that is no field fails the build.
///
/// ```compile_fail,E0080
/// # use provider_sdk_rest::prelude::*;
/// # #[derive(Resource)]
/// # struct Record { #[tf(identity)] zone: String, #[tf(identity, computed)] id: u64 }
/// const ROUTES: Routes<Record> = routes!(item = "zones/{zone_id}/records/{id}");
/// ```
#[macro_export]
macro_rules! routes {
    (@after $routes:expr;) => { $routes };
    (@after $routes:expr; $word:ident = $verb:ident $path:literal $(, $($rest:tt)*)?) => {
        $crate::routes!(@after $routes.$word($crate::Verb::$verb, $path); $($($rest)*)?)
    };
    (@after $routes:expr; $word:ident = $value:expr $(, $($rest:tt)*)?) => {
        $crate::routes!(@after $routes.$word($value); $($($rest)*)?)
    };
    (@after $routes:expr; $word:ident $(, $($rest:tt)*)?) => {
        $crate::routes!(@after $routes.$word(); $($($rest)*)?)
    };
    (@after $($mistake:tt)*) => {
        ::std::compile_error!("write `word`, `word = value` or `word = VERB \"path\"`, with commas between them")
    };
    ($($words:tt)*) => { $crate::routes!(@after $crate::Routes::new(); $($words)*) };
}

/// The HTTP method of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, clippy::upper_case_acronyms, reason = "they are spelt as in HTTP")]
pub enum Verb {
    GET,
    POST,
    PUT,
    PATCH,
    DELETE,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Route {
    pub(super) verb: Verb,
    pub(super) path: &'static str,
}

/// Where an API keeps the objects of `M`, and how it behaves there. [`routes!`] makes one.
///
/// A path lies below the client's endpoint, and may have a query. Its placeholders are the names
/// of `M`'s attributes.
#[must_use]
pub struct Routes<M> {
    pub(super) create: Option<Route>,
    pub(super) read: Option<&'static str>,
    pub(super) update: Option<Route>,
    pub(super) delete: Option<Route>,
    pub(super) list: Option<&'static str>,
    paging: Option<Paging>,
    items: Option<&'static str>,
    pub(super) items_into: Option<&'static str>,
    gone: Option<&'static [u16]>,
    pub(super) create_takes: Option<&'static [&'static str]>,
    pub(super) update_takes: Option<&'static [&'static str]>,
    create_content_type: Option<&'static str>,
    update_content_type: Option<&'static str>,
    pub(super) update_mask: Option<&'static str>,
    pub(super) lock: Option<&'static str>,
    pub(super) ready: Option<Status>,
    pub(super) operation: Option<Operation>,
    pub(super) singleton: bool,
    pub(super) no_body: bool,
    pub(super) no_answer: bool,
    pub(super) no_delete: bool,
    pub(super) resend_stored: bool,
    whole_update: bool,
    pub(super) update_after_create: bool,
    pub(super) read_after_write: bool,
    pub(super) read_from_list: bool,
    pub(super) whole_items: bool,
    pub(super) refresh_in_bulk: bool,
    pub(super) if_match: bool,
    pub(super) wait_until_readable: bool,
    pub(super) wait_until_gone: bool,
    model: PhantomData<fn() -> M>,
}

/// Paths.
impl<M: Model> Routes<M> {
    /// No routes.
    pub const fn new() -> Self {
        Self {
            create: None,
            read: None,
            update: None,
            delete: None,
            list: None,
            paging: None,
            items: None,
            items_into: None,
            gone: None,
            create_takes: None,
            update_takes: None,
            create_content_type: None,
            update_content_type: None,
            update_mask: None,
            lock: None,
            ready: None,
            operation: None,
            singleton: false,
            no_body: false,
            no_answer: false,
            no_delete: false,
            resend_stored: false,
            whole_update: false,
            update_after_create: false,
            read_after_write: false,
            read_from_list: false,
            whole_items: false,
            refresh_in_bulk: false,
            if_match: false,
            wait_until_readable: false,
            wait_until_gone: false,
            model: PhantomData,
        }
    }

    /// Creates an object. If the server chooses its ID, that may come in the answer, be the whole
    /// answer, or end the `Location` header.
    #[track_caller]
    pub const fn create(mut self, verb: Verb, path: &'static str) -> Self {
        self.create = Some(Route { verb, path: Self::checked(path) });
        self
    }

    /// The path of one object, for GET, PATCH and DELETE. `read`, `update` and `delete` each
    /// override it.
    #[track_caller]
    pub const fn item(mut self, path: &'static str) -> Self {
        self = self.read_and_patch(path);
        if self.delete.is_none() {
            self.delete = Some(Route { verb: Verb::DELETE, path });
        }
        self
    }

    /// The path of settings that always exist, for GET and PATCH. A create is an update, and
    /// without a `delete` route, a destroy leaves them as they are.
    #[track_caller]
    pub const fn singleton(mut self, path: &'static str) -> Self {
        self.singleton = true;
        self.no_delete = true;
        self.read_and_patch(path)
    }

    /// GETs one object.
    #[track_caller]
    pub const fn read(mut self, path: &'static str) -> Self {
        self.read = Some(Self::checked(path));
        self
    }

    /// Changes an object. PUT sends all of it, and any other verb what changed. The path has the
    /// values from before the update, so a rename needs nothing more.
    #[track_caller]
    pub const fn update(mut self, verb: Verb, path: &'static str) -> Self {
        self.update = Some(Route { verb, path: Self::checked(path) });
        self
    }

    /// Deletes an object.
    #[track_caller]
    pub const fn delete(mut self, verb: Verb, path: &'static str) -> Self {
        self.delete = Some(Route { verb, path: Self::checked(path) });
        self
    }

    /// GETs the objects under one parent.
    #[track_caller]
    pub const fn list(mut self, path: &'static str) -> Self {
        self.list = Some(Self::checked(path));
        self
    }

    #[track_caller]
    const fn read_and_patch(mut self, path: &'static str) -> Self {
        let path = Self::checked(path);
        if self.read.is_none() {
            self.read = Some(path);
        }
        if self.update.is_none() {
            self.update = Some(Route { verb: Verb::PATCH, path });
        }
        self
    }

    #[track_caller]
    const fn checked(path: &'static str) -> &'static str {
        checked::<M>(path, "the struct")
    }
}

/// Writes.
impl<M: Model> Routes<M> {
    /// An update sends the whole object, for a PATCH that wipes what it is not sent.
    pub const fn whole_update(mut self) -> Self {
        self.whole_update = true;
        self
    }

    /// An update is sent only these places of the JSON, for an API that refuses the others.
    pub const fn update_takes(mut self, places: &'static [&'static str]) -> Self {
        self.update_takes = Some(places);
        self
    }

    /// An update also sends the stored value of each `computed` field that the user omits, so that
    /// an API which wipes what it is not sent keeps it. [`update_takes`](Self::update_takes) holds
    /// back those that only the API may set.
    pub const fn resend_stored(mut self) -> Self {
        self.resend_stored = true;
        self
    }

    /// The `Content-Type` of a create, in place of `application/json`.
    pub const fn create_content_type(mut self, content_type: &'static str) -> Self {
        self.create_content_type = Some(content_type);
        self
    }

    /// The same for an update, such as `application/merge-patch+json`.
    pub const fn update_content_type(mut self, content_type: &'static str) -> Self {
        self.update_content_type = Some(content_type);
        self
    }

    /// An update names the places that it changes in this query parameter, with commas between.
    pub const fn update_mask(mut self, parameter: &'static str) -> Self {
        self.update_mask = Some(parameter);
        self
    }

    /// A create ignores some fields, so an update follows it, behind a checkpoint.
    pub const fn update_after_create(mut self) -> Self {
        self.update_after_create = true;
        self
    }

    /// A create is sent only these places of the JSON. If the user set more, an update follows it.
    pub const fn create_takes(mut self, places: &'static [&'static str]) -> Self {
        self.create_takes = Some(places);
        self.update_after_create()
    }

    /// What a write answers is not to be trusted, so the object is always read after it. Without
    /// this, it is read only if the answer lacks a value that the plan left unknown.
    pub const fn read_after_write(mut self) -> Self {
        self.read_after_write = true;
        self
    }

    /// The object is only a path that exists or does not, such as a membership. No JSON is sent,
    /// and none is read.
    pub const fn no_body(mut self) -> Self {
        self.no_body = true;
        self.no_answer()
    }

    /// JSON is sent, but a read says only whether the object exists. Mark its fields `unreturned`.
    pub const fn no_answer(mut self) -> Self {
        self.no_answer = true;
        self
    }

    /// The API cannot delete the object, so a destroy only forgets it.
    pub const fn no_delete(mut self) -> Self {
        self.no_delete = true;
        self.delete = None;
        self
    }

    /// An update or a delete sends the `ETag` of the last read as `If-Match`, and so fails if the
    /// object has changed since the plan.
    pub const fn if_match(mut self) -> Self {
        self.if_match = true;
        self
    }

    /// Writes take turns with all others that have this key, of any resource. It has placeholders
    /// as a path does, and usually is the path of the parent.
    #[track_caller]
    pub const fn lock(mut self, key: &'static str) -> Self {
        self.lock = Some(Self::checked(key));
        self
    }
}

/// Reads and lists.
impl<M: Model> Routes<M> {
    /// The statuses that mean that the object is gone, in place of 404 and 410.
    pub const fn gone(mut self, statuses: &'static [u16]) -> Self {
        self.gone = Some(statuses);
        self
    }

    /// How the list is paged, in place of the client's way.
    pub const fn paging(mut self, paging: Paging) -> Self {
        self.paging = Some(paging);
        self
    }

    /// Where each page of the list has its items.
    pub const fn items(mut self, place: &'static str) -> Self {
        self.items = Some(place);
        self
    }

    /// The list has whole objects, so a query need not read each.
    pub const fn whole_items(mut self) -> Self {
        self.whole_items = true;
        self
    }

    /// The list has whole objects, and serves many reads under one parent. An object that it lacks
    /// is still read by itself.
    pub const fn refresh_in_bulk(mut self) -> Self {
        self.refresh_in_bulk = true;
        self.whole_items()
    }

    /// An object has no GET of its own, and is found in the list by its `identity` fields.
    pub const fn read_from_list(mut self) -> Self {
        self.read_from_list = true;
        self.whole_items()
    }

    /// For a [data source](super::RestLookup): all the list's items go to this place of its JSON.
    pub const fn items_into(mut self, place: &'static str) -> Self {
        self.items_into = Some(place);
        self
    }
}

/// Waits. Each ends at the operation's timeout, or after 20 minutes if it has none.
impl<M: Model> Routes<M> {
    /// After a create or an update, the object is read until its `status` is done.
    pub const fn ready(mut self, status: Status) -> Self {
        self.ready = Some(status);
        self
    }

    /// A write may start an operation, which is polled until it is done.
    pub const fn operation(mut self, operation: Operation) -> Self {
        self.operation = Some(operation);
        self
    }

    /// A new object may not be found at once, so a create waits until it is.
    pub const fn wait_until_readable(mut self) -> Self {
        self.wait_until_readable = true;
        self
    }

    /// A deleted object may linger, so a delete waits until it is gone.
    pub const fn wait_until_gone(mut self) -> Self {
        self.wait_until_gone = true;
        self
    }
}

impl<M: Model> Routes<M> {
    pub(super) const fn create_route(&self) -> Option<Route> {
        if self.singleton && self.create.is_none() { self.update } else { self.create }
    }

    pub(super) fn content_type(&self, step: Step) -> &'static str {
        let stated = match step {
            Step::Create => self.create_content_type,
            Step::Update => self.update_content_type,
            _ => None,
        };
        stated.unwrap_or("application/json")
    }

    pub(super) fn updates_whole(&self) -> bool {
        self.whole_update || self.update.is_some_and(|route| route.verb == Verb::PUT)
    }

    pub(super) fn request(&self, client: &Client, route: Route, object: &Partial<M>) -> Request {
        let method = match route.verb {
            Verb::GET => Method::GET,
            Verb::POST => Method::POST,
            Verb::PUT => Method::PUT,
            Verb::PATCH => Method::PATCH,
            Verb::DELETE => Method::DELETE,
        };
        let mut request = client.request(method, route.path).fill(object);
        if let Some(statuses) = self.gone {
            request = request.gone(statuses);
        }
        if let Some(paging) = self.paging {
            request = request.paging(paging);
        }
        if let Some(place) = self.items {
            request = request.items_at(place);
        }
        request
    }
}

impl Route {
    pub(super) const fn get(path: &'static str) -> Self {
        Self { verb: Verb::GET, path }
    }
}

impl<M: Model> Default for Routes<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M> fmt::Debug for Routes<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Routes")
            .field("create", &self.create)
            .field("read", &self.read)
            .field("update", &self.update)
            .field("delete", &self.delete)
            .field("list", &self.list)
            .finish_non_exhaustive()
    }
}
