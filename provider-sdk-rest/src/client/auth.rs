//! How requests prove who sends them.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use provider_sdk::{Result, ResultExt};
use url::Url;

use super::builder::{header_name, header_value};
use super::log::Secrets;
use super::oauth::Tokens;
use super::template::escape;
use super::{OAuth2, Shared};

type Outgoing = http::Request<Vec<u8>>;
pub(super) type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;
type Signer = dyn Fn(Outgoing) -> BoxFuture<'static, Result<Outgoing>> + Send + Sync;

/// A client's credentials. They go only to the endpoint's origin, and are masked in logs and errors.
pub struct Auth(Scheme);

enum Scheme {
    None,
    Header { name: &'static str, value: String },
    Query { name: &'static str, value: String },
    Basic { user: String, password: String },
    OAuth2(Tokens),
    Signer(Box<Signer>),
}

impl Auth {
    /// No credentials.
    pub fn none() -> Self {
        Self(Scheme::None)
    }

    /// `Authorization: Bearer TOKEN`. White space around the token is dropped, such as the line
    /// break at the end of a file.
    pub fn bearer(token: impl AsRef<str>) -> Self {
        Self::header("Authorization", format!("Bearer {}", token.as_ref().trim()))
    }

    /// A header of any name, such as `X-Api-Key`. White space around the value is dropped.
    pub fn header(name: &'static str, value: impl AsRef<str>) -> Self {
        Self(Scheme::Header { name, value: value.as_ref().trim().to_owned() })
    }

    /// A parameter in the query, such as `api_key`. White space around the value is dropped.
    pub fn query(name: &'static str, value: impl AsRef<str>) -> Self {
        Self(Scheme::Query { name, value: value.as_ref().trim().to_owned() })
    }

    /// HTTP's basic authentication.
    pub fn basic(user: impl Into<String>, password: impl Into<String>) -> Self {
        Self(Scheme::Basic { user: user.into(), password: password.into() })
    }

    /// Your own scheme. `sign` gets each request last of all, and again for each retry or redirect.
    ///
    /// ```
    /// # use provider_sdk_rest::Auth;
    /// # fn hmac(_: &[u8]) -> String { String::new() }
    /// let auth = Auth::signer(|mut request| async move {
    ///     let signature = hmac(request.body()).parse()?;
    ///     request.headers_mut().insert("x-signature", signature);
    ///     Ok(request)
    /// });
    /// ```
    pub fn signer<F>(sign: impl Fn(http::Request<Vec<u8>>) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<http::Request<Vec<u8>>>> + Send + 'static,
    {
        Self(Scheme::Signer(Box::new(move |request| Box::pin(sign(request)))))
    }

    /// Refuses credentials that cannot be sent, and adds their texts to `secrets`.
    pub(super) fn check(&self, secrets: &Secrets) -> Result<()> {
        match &self.0 {
            Scheme::None | Scheme::Signer(_) => {}
            Scheme::Header { name, value } => {
                header_name(name)?;
                header_value(name, value)?;
                secrets.add_header(value);
            }
            Scheme::Query { value, .. } => secrets.add(value),
            Scheme::Basic { user, password } => {
                secrets.add(password);
                secrets.add_header(&basic(user, password));
            }
            Scheme::OAuth2(tokens) => tokens.hide_client_secret(secrets),
        }
        Ok(())
    }

    pub(super) fn token_url(&self, endpoint: &Url) -> Result<Option<Url>> {
        self.tokens().map(|tokens| tokens.url(endpoint)).transpose()
    }

    pub(super) fn tokens(&self) -> Option<&Tokens> {
        if let Scheme::OAuth2(tokens) = &self.0 { Some(tokens) } else { None }
    }

    /// The query parameter that holds the credential, if one does.
    pub(super) fn parameter(&self) -> Option<&'static str> {
        if let Scheme::Query { name, .. } = self.0 { Some(name) } else { None }
    }

    pub(super) async fn apply(
        &self,
        mut request: Outgoing,
        client: &Arc<Shared>,
    ) -> Result<Outgoing> {
        match &self.0 {
            Scheme::None => {}
            Scheme::Header { name, value } => set_secret(&mut request, name, value)?,
            Scheme::Query { name, value } => {
                let uri = request.uri();
                let separator = if uri.query().is_some() { '&' } else { '?' };
                *request.uri_mut() = format!("{uri}{separator}{name}={}", escape(value)).parse()?;
            }
            Scheme::Basic { user, password } => {
                set_secret(&mut request, "Authorization", &basic(user, password))?;
            }
            Scheme::OAuth2(tokens) => {
                set_secret(&mut request, "Authorization", &tokens.authorization(client).await?)?;
            }
            Scheme::Signer(sign) => {
                let unsigned = request.headers().clone();
                request = sign(request).await.context("signing the request")?;
                for (name, value) in request.headers_mut() {
                    if unsigned.get(name) != Some(value) {
                        value.set_sensitive(true);
                    }
                }
            }
        }
        Ok(request)
    }
}

fn set_secret(request: &mut Outgoing, name: &str, value: &str) -> Result<()> {
    let mut value = header_value(name, value)?;
    value.set_sensitive(true);
    request.headers_mut().insert(header_name(name)?, value);
    Ok(())
}

pub(super) fn basic(user: &str, password: &str) -> String {
    format!("Basic {}", STANDARD.encode(format!("{user}:{password}")))
}

impl From<OAuth2> for Auth {
    fn from(grant: OAuth2) -> Self {
        Self(Scheme::OAuth2(Tokens::new(grant)))
    }
}

impl fmt::Debug for Auth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Auth").finish_non_exhaustive()
    }
}
