//! OAuth 2's client credentials grant (RFC 6749, section 4.4).

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use http::{HeaderValue, Method};
use provider_sdk::api::Document;
use provider_sdk::{Error, Result};
use tokio::sync::Mutex;
use url::{Url, form_urlencoded};

use super::auth::{BoxFuture, basic};
use super::log::Secrets;
use super::request::Target;
use super::template::{escape, text_of};
use super::{Request, Shared, call};

/// A token is renewed this long before it expires, or halfway through a shorter life.
const RENEWAL_MARGIN: Duration = Duration::from_secs(60);

/// OAuth 2 client credentials, for [`ClientBuilder::auth`](super::ClientBuilder::auth).
///
/// The first request fetches a token, and all share it. It is renewed shortly before it expires,
/// and when the API answers 401.
#[must_use]
pub struct OAuth2 {
    token_url: String,
    client_id: String,
    client_secret: String,
    parameters: Vec<(&'static str, String)>,
    credentials_in_body: bool,
}

impl OAuth2 {
    /// `token_url` is a whole URL, or one relative to the endpoint.
    pub fn new(
        token_url: impl fmt::Display,
        client_id: impl Into<String>,
        client_secret: impl Into<String>,
    ) -> Self {
        Self {
            token_url: token_url.to_string(),
            client_id: client_id.into(),
            client_secret: client_secret.into(),
            parameters: vec![("grant_type", "client_credentials".into())],
            credentials_in_body: false,
        }
    }

    /// Adds a parameter to the token request, such as `scope` or `audience`.
    pub fn parameter(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.parameters.push((name, value.into()));
        self
    }

    /// Sends the ID and the secret as parameters, for a server that takes no basic authentication.
    pub fn credentials_in_body(mut self) -> Self {
        self.credentials_in_body = true;
        self
    }

    fn basic(&self) -> String {
        basic(&escape(&self.client_id), &escape(&self.client_secret))
    }
}

impl fmt::Debug for OAuth2 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OAuth2").field("client_id", &self.client_id).finish_non_exhaustive()
    }
}

/// A grant, and the token that it last gave.
pub(super) struct Tokens {
    grant: OAuth2,
    /// Held during a renewal, so that parallel calls ask for one token between them.
    current: Mutex<Option<Token>>,
}

struct Token {
    authorization: String,
    renew_at: Option<Instant>,
}

impl Tokens {
    pub(super) fn new(grant: OAuth2) -> Self {
        Self { grant, current: Mutex::default() }
    }

    pub(super) fn url(&self, endpoint: &Url) -> Result<Url> {
        let url = endpoint.join(&self.grant.token_url).ok();
        url.filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| Error::new("The token URL must start with `https://` or `http://`."))
    }

    pub(super) fn hide_client_secret(&self, secrets: &Secrets) {
        secrets.add(&self.grant.client_secret);
        secrets.add_header(&self.grant.basic());
    }

    /// The value of the `Authorization` header. It is boxed because it sends a request itself.
    pub(super) fn authorization<'a>(
        &'a self,
        client: &'a Arc<Shared>,
    ) -> BoxFuture<'a, Result<String>> {
        Box::pin(async move {
            let mut current = self.current.lock().await;
            current.take_if(|token| token.renew_at.is_some_and(|time| time <= call::now()));
            let token = match &mut *current {
                Some(token) => token,
                // The cause is dropped, so that the token server's 404 is never taken for the API's.
                None => current.insert(self.fetch(client).await.map_err(|error| {
                    Error::new(format!("could not get an OAuth 2 token: {}", error.message()))
                })?),
            };
            Ok(token.authorization.clone())
        })
    }

    /// Drops the token that the API refused, unless another call has renewed it already.
    pub(super) async fn forget(&self, refused: &HeaderValue) {
        self.current.lock().await.take_if(|token| token.authorization == *refused);
    }

    async fn fetch(&self, client: &Arc<Shared>) -> Result<Token> {
        let asked_at = call::now();
        let answer = self.request(client)?.send().await?.into_document()?;
        let token = answer.get("access_token").and_then(Document::as_str);
        let token = token.filter(|token| !token.is_empty());
        let token = token.ok_or("the answer has no `access_token`")?;
        client.secrets.add(token);

        // Some servers send the number as a string.
        let seconds = answer.get("expires_in").and_then(text_of).and_then(|text| text.parse().ok());
        let life = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let renew_at =
            life.and_then(|life| asked_at.checked_add(life - RENEWAL_MARGIN.min(life / 2)));
        Ok(Token { authorization: format!("Bearer {token}"), renew_at })
    }

    fn request(&self, client: &Arc<Shared>) -> Result<Request> {
        let target = Target::TokenUrl(self.url(&client.endpoint)?);
        let mut request = Request::new(Arc::clone(client), Method::POST, target).repeatable(true);
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.extend_pairs(&self.grant.parameters);
        if self.grant.credentials_in_body {
            form.append_pair("client_id", &self.grant.client_id);
            form.append_pair("client_secret", &self.grant.client_secret);
        } else {
            request = request.header("Authorization", self.grant.basic());
        }
        Ok(request.body("application/x-www-form-urlencoded", form.finish()))
    }
}
