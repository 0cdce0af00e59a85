//! Actions.

use std::fmt::{self, Display};

use tokio::sync::mpsc;

use super::Context;
use crate::model::{Config, Model, Object};
use crate::schema::tables::TypeName;
use crate::value::Result;

/// An action's schema. Implemented by [`#[derive(Action)]`](macro@crate::Action),
/// which has an example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an action",
    note = "add `#[derive(Action)]` to it"
)]
pub trait Action: Object {
    #[doc(hidden)]
    const NAME: TypeName<'static>;
}

/// Performs an action: an operation that leaves nothing in state.
///
#[doc = include_str!("../../doc/perform.md")]
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say what it does",
    note = "write `impl Perform for {Self}`"
)]
pub trait Perform: Action {
    /// The provider's client.
    type Client: Send + Sync + 'static;

    /// Does the work.
    async fn invoke(client: &Self::Client, req: Invoke<Self>) -> Result<()>;

    /// Warns or fails at plan time. There is no client while the provider's configuration is
    /// unknown.
    async fn plan(client: Option<&Self::Client>, req: Preview<Self>) -> Result<()> {
        let _ = (client, req);
        Ok(())
    }
}

/// The request of [`Perform::invoke`].
///
#[doc = include_str!("../../doc/perform.md")]
#[doc(alias("InvokeRequest", "SendProgress"))]
#[non_exhaustive]
pub struct Invoke<A: Model> {
    /// What the user set, with defaults.
    pub input: A::Input,
    /// Tells the user how it is going.
    pub progress: Progress,
    /// Warnings, cancellation and the deadline.
    pub context: Context,
}

/// The request of [`Perform::plan`].
///
#[doc = include_str!("../../doc/perform.md")]
#[doc(alias("ModifyPlanRequest"))]
#[non_exhaustive]
pub struct Preview<A> {
    /// The configuration, which may hold unknown values.
    pub config: Config<A>,
    /// Warnings and cancellation.
    pub context: Context,
}

/// Shows messages while an action runs.
#[derive(Clone)]
pub struct Progress {
    pub(crate) messages: mpsc::Sender<String>,
    pub(crate) context: Context,
}

impl Progress {
    /// Shows one message.
    pub async fn send(&self, message: impl Display) {
        let message = message.to_string();
        let masked = self.context.secrets().mask(&message).into_owned();
        // If Terraform no longer listens, the call is being cancelled.
        let _ = self.messages.send(masked).await;
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress").finish_non_exhaustive()
    }
}
