//! The HTTP client. It knows nothing of routes, so a hand-written `Lifecycle` can use it too.

mod auth;
mod builder;
mod call;
mod error;
mod link;
mod list_cache;
mod log;
mod oauth;
mod pages;
mod paging;
mod polling;
mod problems;
mod recording;
mod request;
mod response;
mod retry;
mod send;
mod settings;
pub(crate) mod template;
mod throttle;
mod transport;

use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use http::{HeaderMap, HeaderName, Method};
use provider_sdk::Context;
use url::Url;

pub use self::auth::Auth;
pub use self::builder::ClientBuilder;
pub use self::error::ApiError;
pub(crate) use self::list_cache::Key;
use self::list_cache::ListCache;
pub use self::oauth::OAuth2;
pub use self::pages::Items;
pub use self::paging::Paging;
pub(crate) use self::polling::Pace;
pub use self::polling::{Operation, Status};
pub use self::problems::Problem;
pub use self::request::Request;
pub use self::response::Response;
pub use self::settings::{Connection, Settings};

/// A client for one API. Clones share connections, credentials and the rate limit.
///
/// ```no_run
/// use provider_sdk_rest::prelude::*;
///
/// # async fn example() -> Result<()> {
/// let client = Client::builder("https://api.example.com/v1").auth(Auth::bearer("abc")).build()?;
/// let zone = client.get("zones/{name}").path("name", "north").send().await?.into_document()?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Client {
    shared: Arc<Shared>,
    /// It holds requests, which hold `shared`, so it cannot be a part of that.
    pub(crate) lists: Arc<ListCache>,
}

/// What all of a client's requests have in common.
struct Shared {
    /// Its path ends in a slash.
    endpoint: Url,
    transport: transport::Transport,
    headers: HeaderMap,
    auth: Auth,
    secrets: log::Secrets,
    throttle: throttle::Throttle,
    retry: retry::Policy,
    timeout: Duration,
    idempotency_header: Option<HeaderName>,
    paging: Paging,
    read_problems: problems::Reader,
    html_means_gone: bool,
    /// Goes up whenever a write starts or ends.
    write_count: AtomicU64,
    /// Set only while a test records or replays the traffic.
    last_recorded_call: Mutex<Option<Context>>,
}

impl Client {
    /// Starts a client for the API below `endpoint`, such as `https://api.example.com/v1`.
    pub fn builder(endpoint: impl fmt::Display) -> ClientBuilder {
        ClientBuilder::new(endpoint.to_string())
    }

    /// Starts a request to a path below the endpoint, such as `zones/{zone}/records?type={type}`.
    ///
    /// The path is a constant so that no user's text can become part of it. Values go into its
    /// placeholders, through [`Request::path`] or [`Request::fill`].
    pub fn request(&self, method: Method, path: &'static str) -> Request {
        Request::new(Arc::clone(&self.shared), method, request::Target::Template(path))
    }

    /// Starts a GET [request](Self::request).
    pub fn get(&self, path: &'static str) -> Request {
        self.request(Method::GET, path)
    }

    /// Starts a POST [request](Self::request).
    pub fn post(&self, path: &'static str) -> Request {
        self.request(Method::POST, path)
    }

    /// Starts a PUT [request](Self::request).
    pub fn put(&self, path: &'static str) -> Request {
        self.request(Method::PUT, path)
    }

    /// Starts a PATCH [request](Self::request).
    pub fn patch(&self, path: &'static str) -> Request {
        self.request(Method::PATCH, path)
    }

    /// Starts a DELETE [request](Self::request).
    pub fn delete(&self, path: &'static str) -> Request {
        self.request(Method::DELETE, path)
    }
}

impl AsRef<Client> for Client {
    fn as_ref(&self) -> &Client {
        self
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("endpoint", &self.shared.endpoint.as_str())
            .finish_non_exhaustive()
    }
}

/// A panic in one call must not fail all later ones.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
