//! Arguments that a provider block can flatten in.

use std::fmt;
use std::time::Duration;

use provider_sdk::{Error, Object, Result};
use url::Url;

/// The API's address and the [`Connection`], for `#[tf(flatten)]` in a provider block.
#[derive(Object, Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The API's base URL, in place of the provider's own.
    pub endpoint: Option<Url>,
    /// How to reach it.
    #[tf(flatten)]
    pub connection: Connection,
}

/// How to reach an API, for `#[tf(flatten)]` in a provider block that has its own argument for the
/// address. What the user sets here wins over the [`ClientBuilder`](super::ClientBuilder)'s values.
#[derive(Object, Clone, Default)]
#[tf(all_or_none_of(client_certificate, client_key))]
#[non_exhaustive]
pub struct Connection {
    /// Certificates to trust besides the system's, in PEM form.
    pub ca_certificate: Option<String>,
    /// The certificate chain to present to the API, in PEM form.
    pub client_certificate: Option<String>,
    /// The private key of `client_certificate`, in PEM form.
    #[tf(sensitive)]
    pub client_key: Option<String>,
    /// The URL of an HTTP proxy. Without it, `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` apply.
    #[tf(sensitive)]
    pub proxy: Option<String>,
    /// How long one request may take, such as `30s`.
    #[tf(validate(not_zero))]
    pub request_timeout: Option<Duration>,
    /// How many times a request that failed may be sent again.
    pub max_retries: Option<u32>,
    /// The most requests to send in a second, such as `10` or `0.5`.
    #[tf(validate(usable_rate))]
    pub requests_per_second: Option<f64>,
}

fn not_zero(timeout: &Duration) -> Result<()> {
    if timeout.is_zero() { Err(Error::new("must be longer than 0s")) } else { Ok(()) }
}

pub(super) fn usable_rate(rate: &f64) -> Result<()> {
    if *rate >= 0.001 { Ok(()) } else { Err(Error::new("must be at least 0.001")) }
}

impl From<Connection> for Settings {
    fn from(connection: Connection) -> Self {
        Self { endpoint: None, connection }
    }
}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Connection")
            .field("request_timeout", &self.request_timeout)
            .field("max_retries", &self.max_retries)
            .field("requests_per_second", &self.requests_per_second)
            .finish_non_exhaustive()
    }
}
