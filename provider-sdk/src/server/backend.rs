//! What the transport needs from the provider behind it.

use std::pin::Pin;
use std::sync::Arc;

use bytes::Bytes;
use tokio::sync::mpsc;

use crate::value::Diagnostics;

/// A major version of Terraform's plugin protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Protocol {
    /// Spoken since Terraform 0.12. It has no nested attributes.
    V5 = 5,
    /// Spoken since Terraform 0.15, and by every OpenTofu.
    V6 = 6,
}

/// A provider, seen from the transport. Dropping it may block, while the author's destructors run.
pub(crate) trait Backend: Send + Sync + 'static {
    /// The provider's type name, such as `files`.
    fn name(&self) -> &str;

    /// The registry address, such as `registry.terraform.io/hashicorp/files`.
    fn address(&self) -> &str;

    /// The protocols on offer, lowest first. Never empty.
    fn protocols(&self) -> &[Protocol];

    /// Starts a session with an unconfigured instance of the provider.
    fn session(&self) -> Arc<dyn Session>;

    /// What the binary prints for `--describe`.
    fn description(&self) -> Option<String> {
        None
    }

    /// The same with the types of a fallback provider, which has to be started for them.
    fn whole_description(&self) -> Result<String, Diagnostics> {
        Ok(self.description().unwrap_or_default())
    }

    /// The answer to [`DebugServer::respell`](super::DebugServer::respell).
    fn respell(&self, _question: &str) -> Option<String> {
        None
    }
}

/// One client's use of a provider: it configures it once, then calls it concurrently.
pub(crate) trait Session: Send + Sync + 'static {
    /// Starts the RPC `method`, named as on the wire, or gives `None` if there is no such RPC.
    ///
    /// `request` is the encoded message, or the reason why it could not be received; the reply
    /// then carries that reason as a diagnostic. Must be called on the server's runtime.
    fn call(
        self: Arc<Self>,
        protocol: Protocol,
        method: &str,
        request: Result<Bytes, String>,
    ) -> Option<Reply>;

    /// Cancels the calls that are under way, as `StopProvider` does.
    fn stop(&self);

    /// Ends what takes waiting for, just before a launched provider's process ends.
    fn end(&self) -> Pin<Box<dyn Future<Output = ()> + Send + '_>> {
        Box::pin(async {})
    }
}

/// The encoded messages that answer an RPC.
pub(crate) enum Reply {
    Unary(Pin<Box<dyn Future<Output = Bytes> + Send>>),
    /// Dropping the receiver cancels the call.
    Stream(mpsc::Receiver<Bytes>),
}
