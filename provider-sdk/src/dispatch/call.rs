//! One call, as its own thread sees it.

use std::cell::RefCell;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use super::encoded::Encoded;
use super::instance::Instance;
use crate::model::Model;
use crate::provider::{Context, Interruption};
use crate::schema::Schema;
use crate::value::{Budget, Diagnostic, Error, ErrorKind, Result, Value};

/// How long an interrupted call may go on, to learn the outcome of a request in flight.
const GRACE: Duration = Duration::from_secs(1);

/// Why Terraform should come back to something in a later round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deferral {
    ProviderConfigUnknown,
    AbsentPrerequisite,
}

pub(crate) struct Call {
    pub(super) instance: Arc<Instance>,
    pub(super) context: Context,
    /// What the values of the request may still take.
    pub(super) budget: RefCell<Budget>,
}

impl Call {
    pub(super) fn new(instance: Arc<Instance>, context: Context) -> Self {
        Self { instance, context, budget: RefCell::default() }
    }

    /// Runs an author's future to its end, or until the call is interrupted.
    pub(super) fn wait<T>(&self, task: impl Future<Output = Result<T>>) -> Result<T> {
        let mut outcome = None;
        self.drive(pin!(async { outcome = Some(task.await) }))?;
        outcome.unwrap_or_else(|| Err(Error::new("The call ended without an outcome.")))
    }

    /// Not generic, so that it is compiled once.
    fn drive(&self, task: Pin<&mut dyn Future<Output = ()>>) -> Result<()> {
        let interrupted = async {
            let cause = self.context.interruption().await;
            match cause {
                Interruption::Stopped => tokio::time::sleep(GRACE).await,
                // Lets `wait_for` say what it was waiting for.
                Interruption::TimedOut => tokio::time::sleep(Duration::from_millis(5)).await,
            }
            cause.error("")
        };
        self.instance.scheduler.block_on(async {
            tokio::select! {
                biased;
                () = task => Ok(()),
                error = interrupted => Err(error),
            }
        })
    }

    /// Starts the clock of `operation`, from the `timeouts` in `object` or else the default.
    pub(super) fn start_timeout(&self, schema: &Schema, operation: &str, object: &Value) {
        let Some(field) = schema.timeouts() else { return };
        let default = schema.parts.default_timeouts.iter().find(|(name, _)| *name == operation);
        let timeout = Duration::from_value(object.attr(field.name).attr(operation))
            .ok()
            .or_else(|| Duration::from_value(&default?.1.into()).ok());
        if let Some(timeout) = timeout {
            self.context.limit_to(timeout);
        }
    }

    pub(super) fn receive_meta(&self, meta: &Encoded) -> Result<()> {
        if let Some(typed) = &self.instance.registry.provider_meta {
            let meta = typed.decode(meta, self)?;
            let meta = crate::plan::with_defaults(typed.schema, &meta)?.into_owned();
            self.context.set_provider_meta(meta);
        }
        Ok(())
    }

    pub(super) fn report(&self, diagnostics: impl IntoIterator<Item = impl Into<Diagnostic>>) {
        diagnostics.into_iter().for_each(|diagnostic| self.context.report(diagnostic));
    }

    pub(super) fn has_errors(&self) -> bool {
        self.context.diagnostics().has_errors()
    }

    /// Turns `error` into a deferral, if it and the client allow that.
    pub(super) fn defer(&self, error: Error, is_allowed: bool) -> Result<Deferral> {
        match error.kind() {
            ErrorKind::Deferrable if is_allowed && self.instance.is_config_unknown() => {
                Ok(Deferral::ProviderConfigUnknown)
            }
            ErrorKind::Deferrable if is_allowed => Ok(Deferral::AbsentPrerequisite),
            _ => Err(error),
        }
    }
}
