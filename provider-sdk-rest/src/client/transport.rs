//! One exchange with a server: connections, TLS, proxies and the limit on an answer's size.

use std::error::Error as StdError;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use provider_sdk::{Error, Result, ResultExt};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::Verifier;
use url::{Host, Url};

use super::Connection;

/// Everything that the client sends and receives passes through [`exchange`](Self::exchange).
pub(super) struct Transport {
    http: reqwest::Client,
    max_answer_bytes: usize,
}

/// An exchange that brought no whole answer.
pub(super) struct Broken {
    pub(super) reason: String,
    /// Whether the server may have received the request.
    pub(super) was_sent: bool,
    /// Whether another try could end differently.
    pub(super) is_transient: bool,
}

impl Transport {
    /// `hosts` are all that will be spoken to.
    pub(super) fn new(
        hosts: &[&Url],
        connection: &Connection,
        max_answer_bytes: usize,
    ) -> Result<Self> {
        let proxy = connection.proxy.as_deref().map(proxy_url).transpose()?;
        let uses_tls = hosts.iter().copied().chain(&proxy).any(|url| url.scheme() == "https");
        let mut http = reqwest::Client::builder()
            .tls_backend_preconfigured(tls(connection, uses_tls)?)
            // Only the caller knows which redirects are safe.
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(Duration::from_secs(20));
        if let Some(proxy) = proxy {
            http = http.proxy(reqwest::Proxy::all(proxy)?);
        } else if hosts.iter().all(|url| is_loopback(url)) {
            http = http.no_proxy();
        }
        Ok(Self { http: http.build()?, max_answer_bytes })
    }

    pub(super) async fn exchange(
        &self,
        request: http::Request<Vec<u8>>,
        timeout: Duration,
    ) -> Result<http::Response<Vec<u8>>, Broken> {
        let exchange = tokio::time::timeout(timeout, self.exchange_untimed(request));
        exchange.await.unwrap_or_else(|_| {
            Err(Broken {
                reason: format!(
                    "no whole answer came within {timeout:?}, which `request_timeout` allows"
                ),
                was_sent: true,
                is_transient: true,
            })
        })
    }

    async fn exchange_untimed(
        &self,
        request: http::Request<Vec<u8>>,
    ) -> Result<http::Response<Vec<u8>>, Broken> {
        let mut incoming = self.http.execute(request.try_into()?).await?;
        let mut body = Vec::new();
        self.check_size(incoming.content_length().unwrap_or(0))?;
        while let Some(chunk) = incoming.chunk().await? {
            self.check_size((body.len() + chunk.len()) as u64)?;
            body.extend_from_slice(&chunk);
        }
        let mut answer = http::Response::new(body);
        *answer.status_mut() = incoming.status();
        *answer.headers_mut() = std::mem::take(incoming.headers_mut());
        Ok(answer)
    }

    fn check_size(&self, bytes: u64) -> Result<(), Broken> {
        let limit = self.max_answer_bytes;
        if bytes <= limit as u64 {
            return Ok(());
        }
        let reason = format!("the answer is over the limit of {limit} bytes");
        Err(Broken { reason, was_sent: true, is_transient: false })
    }
}

impl From<reqwest::Error> for Broken {
    fn from(error: reqwest::Error) -> Self {
        let tls_error = tls_error(&error).cloned();
        let was_sent = !(error.is_connect() || error.is_builder() || is_refused(&tls_error));
        let is_transient = tls_error.is_none() && !error.is_builder();
        // The URL's query may hold a credential.
        let mut reason = Error::from(error.without_url()).message().to_owned();
        if matches!(tls_error, Some(rustls::Error::InvalidCertificate(_))) {
            reason += ". If the API has an authority of its own, set `ca_certificate`";
        }
        Self { reason, was_sent, is_transient }
    }
}

/// In TLS 1.3, a client learns only after its first write that the server wants a certificate.
fn is_refused(error: &Option<rustls::Error>) -> bool {
    matches!(
        error,
        Some(rustls::Error::AlertReceived(rustls::AlertDescription::CertificateRequired))
    )
}

fn tls_error<'a>(error: &'a (dyn StdError + 'static)) -> Option<&'a rustls::Error> {
    // The `source` of an I/O error skips the error that it wraps.
    let cause = match error.downcast_ref::<io::Error>() {
        Some(error) => error.get_ref()? as &(dyn StdError + 'static),
        None => error.source()?,
    };
    cause.downcast_ref().or_else(|| tls_error(cause))
}

fn proxy_url(text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| Error::new("must be a URL, with `http://` or `https://`").at("proxy"))
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// It names ring, so that it works whichever default backend the process has, or none.
fn tls(connection: &Connection, is_used: bool) -> Result<ClientConfig> {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let config =
        ClientConfig::builder_with_provider(ring.clone()).with_safe_default_protocol_versions()?;

    let extra_roots = match &connection.ca_certificate {
        Some(pem) => certificates(pem).map_err(|error| error.at("ca_certificate"))?,
        None => Vec::new(),
    };
    // Plain HTTP has to work on a machine without any certificates.
    let config = if is_used {
        let verifier = Verifier::new_with_extra_roots(extra_roots, ring)
            .context("loading the system's certificates and `ca_certificate`")?;
        config.dangerous().with_custom_certificate_verifier(Arc::new(verifier))
    } else {
        config.with_root_certificates(RootCertStore::empty())
    };

    let Some(chain) = &connection.client_certificate else {
        return Ok(config.with_no_client_auth());
    };
    let chain = certificates(chain).map_err(|error| error.at("client_certificate"))?;
    let key = connection.client_key.as_deref().unwrap_or_default();
    let key = PrivateKeyDer::from_pem_slice(without_mark(key)).map_err(|_| {
        Error::new(
            "must be an unencrypted private key in PEM form; `file(..)` reads one from a path",
        )
        .at("client_key")
    })?;
    let config = config.with_client_auth_cert(chain, key);
    config
        .context("must be the key of `client_certificate`")
        .map_err(|error| error.at("client_key"))
}

fn certificates(pem: &str) -> Result<Vec<CertificateDer<'static>>> {
    let all: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(without_mark(pem)).collect();
    all.ok().filter(|all| !all.is_empty()).ok_or_else(|| {
        Error::new("must be certificates in PEM form; `file(..)` reads them from a path")
    })
}

/// Editors on Windows start a file with a byte-order mark.
fn without_mark(pem: &str) -> &[u8] {
    pem.trim_start_matches('\u{feff}').as_bytes()
}
