//! Terraform and OpenTofu providers for REST APIs: a resource is its struct and its routes.
//!
//! ```
//! use provider_sdk_rest::prelude::*;
//!
//! #[derive(Provider)]
//! struct Acme {
//!     #[tf(env = "ACME_TOKEN", sensitive)]
//!     token: String,
//! }
//!
//! impl Configure for Acme {
//!     type Client = Client;
//!
//!     async fn configure(req: Setup<Self>) -> Result<Client> {
//!         Client::builder("https://api.example.com/v1")
//!             .user_agent(user_agent!(req))
//!             .auth(Auth::bearer(req.input.token))
//!             .build()
//!     }
//! }
//!
//! #[derive(Resource)]
//! struct Zone {
//!     #[tf(identity, computed)]
//!     id: u64,
//!     name: String,
//! }
//!
//! impl Rest for Zone {
//!     type Client = Client;
//!     const ROUTES: Routes<Self> = routes!(create = POST "zones", item = "zones/{id}");
//! }
//!
//! Server::new::<Acme>().rest::<Zone>().check().unwrap();
//! ```
//!
//! [`Routes`] lists what [`routes!`] takes, and [`Rest`] what can be adjusted. The [`Client`] also
//! serves a hand-written [`Lifecycle`](provider_sdk::Lifecycle).

#![warn(missing_docs)]

mod client;
mod routes;

pub use client::{
    ApiError, Auth, Client, ClientBuilder, Connection, Items, OAuth2, Operation, Paging, Problem,
    Request, Response, Settings, Status,
};
pub use http;
pub use routes::{Rest, RestLookup, RestSearch, RestServer, Routes, Step, Verb, steps};
pub use url::Url;

/// What most providers need, with the SDK's own prelude: `use provider_sdk_rest::prelude::*;`.
pub mod prelude {
    pub use provider_sdk::Partial;
    pub use provider_sdk::api::Document;
    pub use provider_sdk::prelude::*;

    pub use crate::{
        Auth, Client, Connection, Operation, Paging, Request, Rest, RestLookup, RestSearch,
        RestServer, Routes, Status, Step, Url, routes, steps, user_agent,
    };
}
