//! What the transport needs from the provider behind it.

use std::pin::Pin;
use std::sync::Arc;

use bytes::Bytes;
use tokio::sync::mpsc;

/// A major version of Terraform's plugin protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Protocol {
    /// Spoken since Terraform 0.12. It has no nested attributes.
    V5 = 5,
    /// Spoken since Terraform 0.15, and by every OpenTofu.
    V6 = 6,
}

/// A provider, seen from the transport.
pub(crate) trait Backend: Send + Sync + 'static {
    /// The provider's type name, such as `files`.
    fn name(&self) -> &str;

    /// The registry address, such as `registry.terraform.io/hashicorp/files`.
    fn address(&self) -> &str;

    /// The protocols on offer, lowest first. Never empty.
    fn protocols(&self) -> &[Protocol];

    /// Starts an unconfigured instance of the provider.
    fn instance(&self) -> Arc<dyn Instance>;
}

/// One instance of a provider: Terraform configures it once, then calls it concurrently.
pub(crate) trait Instance: Send + Sync + 'static {
    /// Starts the RPC `method`, named as on the wire, or gives `None` if there is no such RPC.
    ///
    /// `request` is the encoded message, or the reason why it could not be received; the reply
    /// then carries that reason as a diagnostic. Must be called inside a Tokio runtime.
    fn call(
        self: Arc<Self>,
        protocol: Protocol,
        method: &str,
        request: Result<Bytes, String>,
    ) -> Option<Reply>;
}

/// The encoded answer to an RPC.
pub(crate) enum Reply {
    One(Pin<Box<dyn Future<Output = Bytes> + Send>>),
    /// Dropping the receiver cancels the call.
    Many(mpsc::Receiver<Bytes>),
}
