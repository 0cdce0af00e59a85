//! Supervises one call, and turns whatever goes wrong in it into diagnostics.

use std::any::Any;
use std::pin::{Pin, pin};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio::runtime::Runtime;

use super::instance::Instance;
use super::registry::Encoded;
use super::threads;
use crate::model::Model;
use crate::provider::{Context, Interruption, lock};
use crate::schema::Schema;
use crate::value::limits::{MAX_DIAGNOSTICS, MAX_MESSAGE_BYTES, abridged};
use crate::value::{Diagnostic, Diagnostics, Error, ErrorKind, Result, Severity, Value};

/// How long an interrupted call may go on, to learn the outcome of a request in flight.
const GRACE: Duration = Duration::from_secs(1);

/// How long after an interruption a call that blocks its thread is given up.
const PATIENCE: Duration = Duration::from_millis(1500);

/// What an RPC answers.
pub(crate) struct Answer<T> {
    /// The default, if the call failed.
    pub(crate) value: T,
    pub(crate) diagnostics: Diagnostics,
}

/// Why Terraform should come back to something in a later round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deferral {
    ProviderConfigUnknown,
    AbsentPrerequisite,
}

/// A call's view of its provider.
pub(super) struct Call {
    pub(super) instance: Arc<Instance>,
    pub(super) context: Context,
}

/// Terraform has stopped listening if the call is dropped.
struct StopOnDrop<'a>(&'a Context);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Instance {
    /// Runs `work`. `verb` and `name` head its errors, as in "Cannot create files_file".
    pub(super) async fn answer<T: Default + Send + 'static>(
        self: Arc<Self>,
        verb: &'static str,
        name: String,
        work: impl FnOnce(&Call, &str) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        let (context, own_name) = (Context::new(), name.clone());
        let value = self.supervise(&context, move |call| work(call, &own_name)).await;
        Answer { value: value.unwrap_or_default(), diagnostics: conclude(&context, verb, &name) }
    }

    /// Runs `work`, and reports in `context` why if it gives nothing.
    pub(super) async fn supervise<T: Send + 'static>(
        self: Arc<Self>,
        context: &Context,
        work: impl FnOnce(&Call) -> Result<T> + Send + 'static,
    ) -> Option<T> {
        let erased =
            move |call: &Call| work(call).map(|value| Box::new(value) as Box<dyn Any + Send>);
        match self.run(context, Box::new(erased)).await {
            Ok(value) => value.downcast().ok().map(|value| *value),
            Err(error) => {
                context.report(error);
                None
            }
        }
    }

    async fn run(
        self: Arc<Self>,
        context: &Context,
        work: Box<Work>,
    ) -> Result<Box<dyn Any + Send>> {
        let _stop = StopOnDrop(context);
        let mut stops = self.stops.subscribe();
        context.data().secrets = lock(&self.session).secrets.clone();
        let call = Call { instance: self, context: context.clone() };
        #[cfg(feature = "__direct")]
        if tokio::runtime::Handle::try_current().is_err() {
            return work(&call);
        }
        let (span, logs) =
            (tracing::Span::current(), tracing::dispatcher::get_default(Clone::clone));
        let worker = threads::run(move || {
            tracing::dispatcher::with_default(&logs, || span.in_scope(|| work(&call)))
        });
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
            outcome = worker => outcome.unwrap_or_else(|payload| Err(panicked(&*payload))),
            error = given_up => Err(error),
        }
    }
}

type Work = dyn FnOnce(&Call) -> Result<Box<dyn Any + Send>> + Send;

fn panicked(payload: &(dyn Any + Send)) -> Error {
    let text =
        payload.downcast_ref::<&str>().copied().or_else(|| Some(payload.downcast_ref::<String>()?));
    let text = text.unwrap_or("no message");
    Error::new(format!("The provider panicked: {text}\n\nThis is a bug in the provider."))
}

/// The call's diagnostics, each with a headline and without secrets.
pub(super) fn conclude(context: &Context, verb: &str, name: &str) -> Diagnostics {
    let mut data = context.data();
    let diagnostics = first_of(std::mem::take(&mut data.diagnostics)).into_iter();
    let finish = |mut diagnostic: Diagnostic| {
        if diagnostic.summary.is_empty() {
            diagnostic.summary = format!("Cannot {verb} {name:.200}");
            // Terraform marks the line of a configured attribute, but computed ones have none.
            if !diagnostic.path.is_root() {
                diagnostic.detail = format!("{}: {}", diagnostic.path, diagnostic.detail);
            }
        }
        diagnostic.summary = abridged(&data.secrets.mask(&diagnostic.summary), MAX_MESSAGE_BYTES);
        diagnostic.detail = abridged(&data.secrets.mask(&diagnostic.detail), MAX_MESSAGE_BYTES);
        diagnostic
    };
    diagnostics.map(finish).collect()
}

/// As many errors and warnings as an answer shows, and a note if there are more.
fn first_of(diagnostics: Diagnostics) -> Vec<Diagnostic> {
    let (mut errors, mut warnings) = (0, 0);
    let keep = |diagnostic: Diagnostic| {
        let (count, noun) = match diagnostic.severity {
            Severity::Error => (&mut errors, "errors"),
            Severity::Warning => (&mut warnings, "warnings"),
        };
        *count += 1;
        if *count == MAX_DIAGNOSTICS + 1 {
            let detail = format!("Only the first {MAX_DIAGNOSTICS} {noun} are shown.");
            let note = Diagnostic::error(format!("More {noun}"), detail);
            return Some(Diagnostic { severity: diagnostic.severity, ..note });
        }
        (*count <= MAX_DIAGNOSTICS).then_some(diagnostic)
    };
    diagnostics.into_iter().filter_map(keep).collect()
}

/// Drives the I/O, the timers and the tasks that authors spawn, apart from the server's own.
fn authors_runtime() -> Result<&'static Runtime> {
    static RUNTIME: OnceLock<std::io::Result<Runtime>> = OnceLock::new();
    let runtime = RUNTIME.get_or_init(|| {
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()
    });
    runtime.as_ref().map_err(|error| Error::new(format!("Cannot start the async runtime: {error}")))
}

impl Call {
    /// Runs an author's future to its end, or until the call is interrupted.
    pub(super) fn wait<T>(&self, task: impl Future<Output = Result<T>>) -> Result<T> {
        let mut outcome = None;
        self.drive(pin!(async { outcome = Some(task.await) }))?;
        outcome.unwrap_or_else(|| Err(Error::new("The call ended without an outcome.")))
    }

    /// Not generic, so that the runtime's code is compiled once.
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
        authors_runtime()?.block_on(async {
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
            let meta = typed.decode(meta, &self.context)?;
            let meta = crate::plan::with_defaults(typed.schema, &meta)?.into_owned();
            self.context.data().provider_meta = meta;
        }
        Ok(())
    }

    pub(super) fn report(&self, diagnostics: impl IntoIterator<Item = impl Into<Diagnostic>>) {
        self.context.data().diagnostics.extend(diagnostics.into_iter().map(Into::into));
    }

    pub(super) fn has_errors(&self) -> bool {
        self.context.data().diagnostics.has_errors()
    }

    /// Turns `error` into a deferral, if it and the client allow that.
    pub(super) fn defer(&self, error: Error, is_allowed: bool) -> Result<Deferral> {
        match error.kind() {
            ErrorKind::Deferrable if is_allowed => Ok(match self.instance.is_config_unknown() {
                true => Deferral::ProviderConfigUnknown,
                false => Deferral::AbsentPrerequisite,
            }),
            _ => Err(error),
        }
    }
}
