//! Supervises a call: whether it returns, panics, times out or hangs, Terraform gets an answer.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use super::call::Call;
use super::diagnostics::take_diagnostics;
use super::instance::Instance;
use crate::provider::{Context, Interruption};
use crate::value::{Diagnostics, Result};

/// How long after an interruption a call that blocks its thread is given up.
const PATIENCE: Duration = Duration::from_millis(1500);

/// How a call has ended.
pub(crate) struct Outcome<T> {
    /// The default, if the call failed.
    pub(crate) value: T,
    pub(crate) diagnostics: Diagnostics,
}

/// Not generic, so that the scheduler's code is compiled once.
type Work = dyn FnOnce(&Call) -> Result<Box<dyn Any + Send>> + Send;

/// Terraform has stopped listening if the call is dropped.
struct StopOnDrop<'a>(&'a Context);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Instance {
    /// Runs `work` as a call. `verb` and `name` head its errors, as in "Cannot create files_file".
    pub(super) async fn run<T: Default + Send + 'static>(
        self: Arc<Self>,
        verb: &'static str,
        name: String,
        work: impl FnOnce(&Call, &str) -> Result<T> + Send + 'static,
    ) -> Outcome<T> {
        let context = self.new_context();
        let own_name = name.clone();
        let value = self.run_in(&context, move |call| work(call, &own_name)).await;
        let diagnostics = take_diagnostics(&context, verb, &name);
        Outcome { value: value.unwrap_or_default(), diagnostics }
    }

    /// Runs `work` as a call, and reports in `context` why if it gives nothing.
    pub(super) async fn run_in<T: Send + 'static>(
        self: Arc<Self>,
        context: &Context,
        work: impl FnOnce(&Call) -> Result<T> + Send + 'static,
    ) -> Option<T> {
        let erased =
            move |call: &Call| work(call).map(|value| Box::new(value) as Box<dyn Any + Send>);
        match self.supervise(context, Box::new(erased)).await {
            Ok(value) => value.downcast().ok().map(|value| *value),
            Err(error) => {
                context.report(error);
                None
            }
        }
    }

    async fn supervise(
        self: Arc<Self>,
        context: &Context,
        work: Box<Work>,
    ) -> Result<Box<dyn Any + Send>> {
        let _stop = StopOnDrop(context);
        let mut stops = self.stops.subscribe();
        let call = Call::new(Arc::clone(&self), context.clone());
        let span = tracing::Span::current();
        let running =
            self.scheduler.run(move || span.in_scope(|| call.context.as_current(|| work(&call))));
        let given_up = async {
            let cause = tokio::select! {
                cause = context.interruption() => cause,
                _ = stops.changed() => Interruption::Stopped,
            };
            if cause == Interruption::Stopped {
                context.stop();
            }
            tokio::time::sleep(PATIENCE).await;
            cause.error("")
        };
        tokio::select! {
            biased;
            outcome = running => outcome,
            error = given_up => Err(error),
        }
    }
}
