//! A request, as its author describes it.

use std::fmt;
use std::sync::Arc;

use http::header::CONTENT_TYPE;
use http::{HeaderMap, Method};
use provider_sdk::api::{self, Document};
use provider_sdk::value::Path;
use provider_sdk::{Context, Error, Model, Partial, Result};
use url::Url;

use super::builder::{header_name, header_value};
use super::template::{self, escape};
use super::{Items, Paging, Response, Shared};

/// A request that has not been sent. A mistake in any of its parts is reported when it is.
#[derive(Clone)]
#[must_use = "a request does nothing until it is sent"]
pub struct Request {
    pub(super) client: Arc<Shared>,
    pub(super) method: Method,
    pub(super) target: Target,
    values: Vec<(&'static str, String)>,
    query: Vec<(String, String)>,
    headers: Vec<(&'static str, String)>,
    pub(super) body: Vec<u8>,
    pub(super) is_repeatable: bool,
    pub(super) gone: &'static [u16],
    pub(super) paging: Paging,
    pub(super) subject: Option<Subject>,
    /// What to tell the user if it is not known whether the request was carried out.
    pub(super) advice_if_unsure: Option<String>,
}

#[derive(Clone)]
pub(super) enum Target {
    Template(&'static str),
    /// One that the API gave, and that has been checked to be at the endpoint's origin.
    Url(Url),
    /// It gets none of the API's credentials.
    TokenUrl(Url),
}

/// What the schema of the object that a request is about can tell.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub(super) hide_secrets: fn(&Document, &Context),
    pub(super) attribute_at: fn(&str) -> Option<Path>,
    pub(super) is_secret_at: fn(&str) -> bool,
    pub(super) items_into: Option<&'static str>,
}

impl Request {
    pub(super) fn new(client: Arc<Shared>, method: Method, target: Target) -> Self {
        Self {
            paging: client.paging,
            is_repeatable: method.is_idempotent(),
            client,
            method,
            target,
            values: Vec::new(),
            query: Vec::new(),
            headers: Vec::new(),
            body: Vec::new(),
            gone: &[404, 410],
            subject: None,
            advice_if_unsure: None,
        }
    }

    /// Gives the placeholder `{name}` its value, which stays text whatever it holds.
    pub fn path(mut self, name: &'static str, value: impl fmt::Display) -> Self {
        self.values.push((name, value.to_string()));
        self
    }

    /// Gives each placeholder the value of the attribute of its name, and says that the request is
    /// [about](Self::about) an `M`.
    pub fn fill<M: Model>(mut self, object: &Partial<M>) -> Self {
        if let Target::Template(path) = self.target {
            for name in template::placeholders(path) {
                self.values.extend(template::attribute_text(object, name).map(|text| (name, text)));
            }
        }
        self.about::<M>()
    }

    /// Says that the JSON of the request and its answer is that of an `M`. Its sensitive fields are
    /// then masked before the answer is logged, and an error points at the field that the API names.
    pub fn about<M: Model>(mut self) -> Self {
        self.subject = Some(Subject {
            hide_secrets: api::hide_secrets::<M>,
            attribute_at: api::attribute_at::<M>,
            is_secret_at: api::is_secret_at::<M>,
            items_into: None,
        });
        self
    }

    /// Adds a parameter to the query.
    pub fn query(mut self, name: impl Into<String>, value: impl fmt::Display) -> Self {
        self.query.push((name.into(), value.to_string()));
        self
    }

    /// Sets a header.
    pub fn header(mut self, name: &'static str, value: impl fmt::Display) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    /// Sends JSON.
    pub fn json(self, body: &Document) -> Self {
        self.body("application/json", body.to_string())
    }

    /// Sends any bytes.
    pub fn body(mut self, content_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        self.body = body.into();
        self.header(CONTENT_TYPE.as_str(), content_type)
    }

    /// Says whether sending the request twice does the same as sending it once. By default, that
    /// holds for all methods but POST and PATCH. Where it does not, the request is sent again only
    /// if it cannot have been carried out, or has an idempotency key.
    pub fn repeatable(mut self, is_repeatable: bool) -> Self {
        self.is_repeatable = is_repeatable;
        self
    }

    /// The statuses that mean that the object is gone, in place of 404 and 410.
    pub fn gone(mut self, statuses: &'static [u16]) -> Self {
        self.gone = statuses;
        self
    }

    /// How this list is paged, in place of the client's way.
    pub fn paging(mut self, paging: Paging) -> Self {
        self.paging = paging;
        self
    }

    /// Sends the request, with retries, and returns an answer with a 2xx status.
    ///
    /// # Errors
    /// For any other outcome. If the request was sent, or tried, the source is an
    /// [`ApiError`](super::ApiError).
    pub async fn send(&self) -> Result<Response> {
        self.send_with_retries().await
    }

    /// The same for an object that may be [gone](Self::gone), which is `None`.
    ///
    /// # Errors
    /// As for [`send`](Self::send).
    pub async fn send_unless_gone(&self) -> Result<Option<Response>> {
        super::ApiError::unless_gone(self.send().await)
    }

    /// The items of the list that this request starts, from all of its pages.
    pub fn items(self) -> Items {
        Items::new(self)
    }

    pub(crate) fn advice_if_unsure(mut self, advice: String) -> Self {
        self.advice_if_unsure = Some(advice);
        self
    }

    /// The key of the array in each page.
    pub(crate) fn items_at(mut self, place: &'static str) -> Self {
        self.paging = self.paging.items(place);
        self
    }

    /// Says that the items of this list lie at `place` in the JSON that the request is about.
    pub(crate) fn items_into(mut self, place: &'static str) -> Self {
        self.subject = self.subject.map(|subject| Subject { items_into: Some(place), ..subject });
        self
    }

    /// A GET of a URL that the API gave in answer to this request.
    pub(super) fn follow(&self, url: Url) -> Result<Self> {
        if url.origin() != self.client.endpoint.origin() {
            return Err(Error::new(format!(
                "The API points to {}, where its credentials may not go. If that is its proper \
                 address, make it the provider's endpoint.",
                url.origin().ascii_serialization()
            )));
        }
        let target = Target::Url(self.without_credentials(url));
        Ok(Self {
            subject: self.subject,
            ..Self::new(Arc::clone(&self.client), Method::GET, target)
        })
    }

    /// This request again, for the page at a URL that the API gave.
    pub(super) fn redirected(&self, url: Url) -> Result<Self> {
        Ok(Self { target: self.follow(url)?.target, query: Vec::new(), ..self.clone() })
    }

    /// A link that the API made may repeat the credential, which is added again when it is sent.
    pub(super) fn without_credentials(&self, mut url: Url) -> Url {
        if let Some(name) = self.client.auth.parameter() {
            let parameters = url.query().unwrap_or_default().split('&');
            let others: Vec<_> =
                parameters.filter(|it| it.split('=').next() != Some(name)).collect();
            url.set_query(Some(others.join("&")).filter(|query| !query.is_empty()).as_deref());
        }
        // These fail only for URLs without a host.
        let _ = url.set_username("");
        let _ = url.set_password(None);
        url.set_fragment(None);
        url
    }

    pub(super) fn url(&self) -> Result<Url> {
        let mut url = match &self.target {
            Target::Url(url) | Target::TokenUrl(url) => url.clone(),
            Target::Template(path) => {
                let value_of = |name: &str| {
                    self.values.iter().rfind(|(key, _)| *key == name).map(|(_, value)| &**value)
                };
                let path = template::expand(path, value_of)?;
                Url::parse(&format!("{}{path}", self.client.endpoint))?
            }
        };
        let added = self.query.iter().map(|(name, value)| escape(name) + "=" + &escape(value));
        let parameters: Vec<_> = url.query().map(str::to_owned).into_iter().chain(added).collect();
        if !parameters.is_empty() {
            url.set_query(Some(&parameters.join("&")));
        }
        Ok(url)
    }

    /// The client's headers, with the request's own over them.
    pub(super) fn all_headers(&self) -> Result<HeaderMap> {
        let mut headers = self.client.headers.clone();
        for (name, value) in &self.headers {
            headers.insert(header_name(name)?, header_value(name, value)?);
        }
        Ok(headers)
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request").field("method", &self.method).finish_non_exhaustive()
    }
}
