//! What all calls to the API share: TLS, the token, rate limits and errors.

use std::time::Duration;

use provider_sdk::prelude::*;
use reqwest::header::RETRY_AFTER;
use reqwest::{Method, RequestBuilder, Response, StatusCode, Url};
use serde::de::DeserializeOwned;

/// What every operation is given.
pub struct Client {
    http: reqwest::Client,
    endpoint: Url,
    token: String,
}

impl Client {
    pub(crate) fn new(endpoint: Url, token: String) -> Result<Self> {
        // This fails only if a backend is installed already, which serves as well.
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut http = reqwest::Client::builder();
        if matches!(endpoint.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            http = http.no_proxy();
        }
        Ok(Self { http: http.build()?, endpoint, token })
    }

    /// Starts a request. Each part of `path` is escaped, since an ID may come from a user.
    pub(crate) fn request(&self, method: Method, path: &[&str]) -> Result<RequestBuilder> {
        let mut url = self.endpoint.clone();
        url.path_segments_mut()
            .map_err(|()| "the endpoint must start with `https://` or `http://`")?
            .pop_if_empty()
            .extend(path);
        Ok(self.http.request(method, url).bearer_auth(&self.token))
    }
}

/// Sends a request, again after each 429. The operation's timeout or Ctrl-C ends the loop.
async fn send(request: RequestBuilder) -> Result<Response> {
    loop {
        let response = request.try_clone().ok_or("the body is a stream")?.send().await?;
        if response.status() != StatusCode::TOO_MANY_REQUESTS {
            return Ok(response);
        }
        let header = response.headers().get(RETRY_AFTER);
        let seconds = header.and_then(|value| value.to_str().ok()?.parse().ok());
        tokio::time::sleep(Duration::from_secs(seconds.unwrap_or(1))).await;
    }
}

/// Sends a request and reads the answer. Any failure is an error.
pub(crate) async fn call<T: DeserializeOwned>(request: RequestBuilder) -> Result<T> {
    Ok(successful(send(request).await?).await?.json().await?)
}

/// Sends a request about an object that may be gone: a 404 is `None`.
pub(crate) async fn unless_gone(request: RequestBuilder) -> Result<Option<Response>> {
    match send(request).await? {
        response if response.status() == StatusCode::NOT_FOUND => Ok(None),
        response => successful(response).await.map(Some),
    }
}

async fn successful(response: Response) -> Result<Response> {
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    Err(Error::new(format!("the API answered {status}: {}", response.text().await?)))
}
