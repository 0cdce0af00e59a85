//! The provider itself.

use super::Context;
use crate::model::{Model, Object};
use crate::value::Result;

/// A provider's configuration. Implemented by [`#[derive(Provider)]`](macro@crate::Provider),
/// which has an example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a provider",
    note = "add `#[derive(Provider)]` to it"
)]
pub trait Provider: Object {
    #[doc(hidden)]
    const NAME: &'static str;
}

/// Turns a provider's configuration into the client that all other calls share.
///
#[doc = include_str!("../../doc/configure.md")]
#[doc(alias("ConfigureContextFunc", "ProviderData"))]
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say how to make its client",
    note = "write `impl Configure for {Self}`"
)]
pub trait Configure: Provider {
    /// What resources and data sources receive, typically an API client.
    type Client: Send + Sync + 'static;

    /// Makes the client. It is not called while any of the configuration is unknown.
    async fn configure(req: Setup<Self>) -> Result<Self::Client>;
}

/// The request of [`Configure::configure`].
///
#[doc = include_str!("../../doc/configure.md")]
#[doc(alias("ConfigureRequest"))]
#[non_exhaustive]
pub struct Setup<P: Model> {
    /// The configuration, completed from the environment and with defaults.
    pub input: P::Input,
    /// The version of Terraform or OpenTofu, such as `1.15.5`.
    pub terraform_version: String,
    /// Warnings and cancellation.
    pub context: Context,
}
