//! Puts a client together from the author's choices and the user's settings.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use http::header::{ACCEPT, USER_AGENT};
use http::{HeaderMap, HeaderName, HeaderValue};
use provider_sdk::api::Document;
use provider_sdk::{Error, Result, ResultExt};
use url::Url;

use super::log::Secrets;
use super::throttle::Throttle;
use super::transport::Transport;
use super::{
    ApiError, Auth, Client, Paging, Problem, Settings, Shared, problems, recording, retry, settings,
};

const PRODUCT: &str = concat!("provider-sdk-rest/", env!("CARGO_PKG_VERSION"));

/// The user agent of a provider, from the request of `configure`: for example,
/// `terraform-provider-acme/1.2.0 Terraform/1.15.5`. The name and version are those of the package
/// that calls it.
#[macro_export]
macro_rules! user_agent {
    ($setup:expr) => {
        ::std::format!(
            "{}/{} Terraform/{}",
            ::std::env!("CARGO_PKG_NAME"),
            ::std::env!("CARGO_PKG_VERSION"),
            $setup.terraform_version,
        )
    };
}

/// Makes a [`Client`]. Mistakes in any of its values are reported by [`build`](Self::build).
#[must_use = "call `build`"]
pub struct ClientBuilder {
    endpoint: String,
    settings: Settings,
    headers: Vec<(&'static str, String)>,
    auth: Auth,
    retry: retry::Policy,
    timeout: Duration,
    requests_per_second: Option<f64>,
    idempotency_header: Option<&'static str>,
    paging: Paging,
    read_problems: problems::Reader,
    html_means_gone: bool,
    max_answer_bytes: usize,
}

impl ClientBuilder {
    pub(super) fn new(endpoint: String) -> Self {
        Self {
            endpoint,
            settings: Settings::default(),
            headers: vec![
                (ACCEPT.as_str(), "application/json".into()),
                (USER_AGENT.as_str(), PRODUCT.into()),
            ],
            auth: Auth::none(),
            retry: retry::Policy::default(),
            timeout: Duration::from_secs(60),
            requests_per_second: None,
            idempotency_header: None,
            paging: Paging::link(),
            read_problems: problems::in_usual_places,
            html_means_gone: false,
            max_answer_bytes: 32 << 20,
        }
    }

    /// Takes the user's [`Settings`] or [`Connection`](super::Connection). What is set there wins
    /// over this builder's other methods.
    pub fn settings(mut self, settings: impl Into<Settings>) -> Self {
        self.settings = settings.into();
        self
    }

    /// How requests prove who sends them.
    pub fn auth(mut self, auth: impl Into<Auth>) -> Self {
        self.auth = auth.into();
        self
    }

    /// Names the provider to the API: pass [`user_agent!`]. This crate's name and version follow.
    pub fn user_agent(self, product: impl fmt::Display) -> Self {
        self.header("user-agent", format_args!("{product} {PRODUCT}"))
    }

    /// Sets a header on every request. A credential belongs in [`auth`](Self::auth).
    pub fn header(mut self, name: &'static str, value: impl fmt::Display) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    /// How the API's lists are paged; by default, [`Paging::link`].
    pub fn paging(mut self, paging: Paging) -> Self {
        self.paging = paging;
        self
    }

    /// How long one request may take, answer included; by default, 60 seconds.
    pub fn request_timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// How many times a request may be sent again; by default, 5.
    pub fn max_retries(mut self, retries: u32) -> Self {
        self.retry.max_retries = retries;
        self
    }

    /// The pause before the first retry, which doubles up to `longest`; by default, 500 ms and 30
    /// seconds. Each pause is cut by a random amount of up to half.
    pub fn backoff(mut self, first: Duration, longest: Duration) -> Self {
        self.retry.first_pause = first;
        self.retry.longest_pause = longest;
        self
    }

    /// Also retries the answers that `is_refusal` picks, such as a 409 while a parent is busy. It
    /// must pick only those that say that nothing was done, since it applies to a create too.
    pub fn retry_if(mut self, is_refusal: fn(&ApiError) -> bool) -> Self {
        self.retry.is_refusal = is_refusal;
        self
    }

    /// Spaces requests evenly, at no more than this rate. By default there is no limit.
    pub fn requests_per_second(mut self, rate: f64) -> Self {
        self.requests_per_second = Some(rate);
        self
    }

    /// Says that the API carries out a request only once for each value of this header, which is
    /// usually `Idempotency-Key`. A request that creates then gets a random key, and is retried.
    pub fn idempotency_key(mut self, header: &'static str) -> Self {
        self.idempotency_header = Some(header);
        self
    }

    /// Reads the API's errors with `read`, for a format that the client does not know.
    pub fn problems(mut self, read: fn(&Document) -> Vec<Problem>) -> Self {
        self.read_problems = read;
        self
    }

    /// Says that the API itself answers with an HTML page for an object that is gone. Otherwise
    /// such a page is taken for a proxy's, and is an error whatever its status.
    pub fn html_means_gone(mut self) -> Self {
        self.html_means_gone = true;
        self
    }

    /// The size past which an answer is refused; by default, 32 MiB.
    pub fn max_answer_bytes(mut self, bytes: usize) -> Self {
        self.max_answer_bytes = bytes;
        self
    }

    /// Makes the client. It sends nothing.
    ///
    /// # Errors
    /// If the endpoint, a header, a credential or a setting is not valid.
    pub fn build(self) -> Result<Client> {
        let Settings { endpoint, connection } = self.settings;
        let endpoint = match endpoint {
            Some(url) => base_url(url.as_str()).map_err(|error| error.at("endpoint"))?,
            None => base_url(&self.endpoint)?,
        };
        let mut headers = HeaderMap::new();
        for (name, value) in &self.headers {
            headers.insert(header_name(name)?, header_value(name, value)?);
        }
        let rate = connection.requests_per_second.or(self.requests_per_second);
        rate.iter().try_for_each(settings::usable_rate).context("requests_per_second")?;
        let max_retries = connection.max_retries.unwrap_or(self.retry.max_retries);

        let secrets = Secrets::default();
        self.auth.check(&secrets)?;
        let token_url = self.auth.token_url(&endpoint)?;
        let hosts: Vec<&Url> = [&endpoint].into_iter().chain(&token_url).collect();
        let shared = Shared {
            transport: Transport::new(&hosts, &connection, self.max_answer_bytes)?,
            endpoint,
            headers,
            auth: self.auth,
            secrets,
            throttle: Throttle::new(rate),
            retry: retry::Policy { max_retries, ..self.retry },
            timeout: connection.request_timeout.unwrap_or(self.timeout),
            idempotency_header: self.idempotency_header.map(header_name).transpose()?,
            paging: self.paging,
            read_problems: self.read_problems,
            html_means_gone: self.html_means_gone,
            write_count: 0.into(),
            last_recorded_call: recording::current_call().into(),
        };
        Ok(Client { shared: Arc::new(shared), lists: Arc::default() })
    }
}

/// The errors quote nothing, since a URL may hold a password.
fn base_url(endpoint: &str) -> Result<Url> {
    let url = Url::parse(endpoint).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or("The API's address must be a URL, with `https://` or `http://`.")?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Error::new("The API's address must have no user name or password in it."));
    }
    if url.query().is_some() || url.fragment().is_some() {
        return Err(Error::new("The API's address must have no `?` or `#` in it."));
    }
    // `format!("{url}/api")` doubles the slash that a user's URL ends in.
    let segments = url.path().split('/').filter(|segment| !segment.is_empty());
    let path: String = segments.flat_map(|segment| [segment, "/"]).collect();
    url.set_path(&path);
    Ok(url)
}

pub(super) fn header_name(name: &str) -> Result<HeaderName> {
    HeaderName::try_from(name).map_err(|_| Error::new(format!("{name:?} cannot name a header.")))
}

pub(super) fn header_value(name: &str, value: &str) -> Result<HeaderValue> {
    HeaderValue::try_from(value).map_err(|_| {
        Error::new(format!(
            "The value for the header `{name}` has a line break or another control character."
        ))
    })
}
