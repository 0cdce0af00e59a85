//! What all RPCs share: decoding the request, the log span, and the answer to a broken request.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use bytes::Bytes;
use prost::Message;
use provider_sdk_proto::{tfplugin5 as v5, tfplugin6 as pb};
use tokio::sync::mpsc;
use tracing::field::Empty;
use tracing::{Instrument, Span};

use super::convert;
use crate::dispatch::{Instance, Outcome};
use crate::server::backend::{Protocol, Reply};
use crate::server::log;
use crate::value::{Diagnostic, Diagnostics, Severity};

const TARGET: &str = "provider_sdk::proto";

/// How many events of a stream may wait for Terraform.
pub(super) const BACKLOG: usize = 8;

/// A request that has yet to be decoded.
pub(super) struct Incoming {
    rpc: Rpc,
    /// Or why it is refused.
    request: Result<Bytes, Diagnostic>,
}

/// What a method needs besides its request: the instance to call, and the log's view of the call.
pub(super) struct Rpc {
    instance: Arc<Instance>,
    span: Span,
    started: Instant,
    /// How many have gone out with a stream's earlier events.
    early_warnings: AtomicUsize,
}

/// A response that can say that its request was unreadable.
pub(crate) trait Refusable: Message + Sized {
    fn refusal(diagnostics: Vec<pb::Diagnostic>) -> Self;
}

impl Incoming {
    pub(super) fn new(
        instance: Arc<Instance>,
        address: &str,
        protocol: Protocol,
        method: &str,
        request: Result<Bytes, Diagnostic>,
    ) -> Self {
        let span = tracing::error_span!(
            target: TARGET,
            "rpc",
            tf_rpc = method,
            tf_req_id = log::request_id(),
            tf_proto_version = if protocol == Protocol::V5 { "5.10" } else { "6.10" },
            tf_provider_addr = address,
            tf_resource_type = Empty,
            tf_data_source_type = Empty,
            tf_ephemeral_resource_type = Empty,
            tf_list_resource_type = Empty,
            tf_action_type = Empty,
            tf_function_name = Empty,
        );
        let rpc =
            Rpc { instance, span, started: Instant::now(), early_warnings: AtomicUsize::new(0) };
        Self { rpc, request }
    }

    fn decode<Q: Message + Default, R: Refusable>(self) -> Result<(Rpc, Q), Bytes> {
        let Self { rpc, request } = self;
        match request.and_then(|bytes| Q::decode(bytes).map_err(unreadable)) {
            Ok(request) => Ok((rpc, request)),
            Err(error) => Err(encode(&R::refusal(rpc.log_end(error.into())))),
        }
    }

    pub(super) fn unary<Q, R, F>(self, method: impl FnOnce(Rpc, Q) -> F + Send + 'static) -> Reply
    where
        Q: Message + Default + 'static,
        R: Refusable + 'static,
        F: Future<Output = R> + Send + 'static,
    {
        self.reply::<Q, R, F>(method, |response| encode(&response))
    }

    /// `method` encodes its `R` itself.
    pub(super) fn encoded<Q, R, F>(self, method: impl FnOnce(Rpc, Q) -> F + Send + 'static) -> Reply
    where
        Q: Message + Default + 'static,
        R: Refusable + 'static,
        F: Future<Output = Bytes> + Send + 'static,
    {
        self.reply::<Q, R, F>(method, |bytes| bytes)
    }

    fn reply<Q, R, F>(
        self,
        method: impl FnOnce(Rpc, Q) -> F + Send + 'static,
        finish: fn(F::Output) -> Bytes,
    ) -> Reply
    where
        Q: Message + Default + 'static,
        R: Refusable + 'static,
        F: Future + Send + 'static,
    {
        let span = self.rpc.span.clone();
        let reply = async move {
            match self.decode::<Q, R>() {
                Ok((rpc, request)) => finish(method(rpc, request).await),
                Err(failure) => failure,
            }
        };
        Reply::Unary(Box::pin(reply.instrument(span)))
    }

    /// `method` sends events as they come, and may return a last one.
    pub(super) fn stream<Q, R, F>(
        self,
        method: impl FnOnce(Rpc, Q, mpsc::Sender<Bytes>) -> F + Send + 'static,
    ) -> Reply
    where
        Q: Message + Default + 'static,
        R: Refusable + 'static,
        F: Future<Output = Option<R>> + Send + 'static,
    {
        let (events, receiver) = mpsc::channel(BACKLOG);
        let (span, started) = (self.rpc.span.clone(), self.rpc.started);
        let reply = async move {
            let last = match self.decode::<Q, R>() {
                Ok((rpc, request)) => tokio::select! {
                    last = method(rpc, request, events.clone()) => last.as_ref().map(encode),
                    () = events.closed() => {
                        let tf_req_duration_ms = milliseconds_since(started);
                        tracing::trace!(target: TARGET, tf_req_duration_ms, "Terraform stopped listening");
                        None
                    }
                },
                Err(failure) => Some(failure),
            };
            if let Some(last) = last {
                let _ = events.send(last).await;
            }
        };
        tokio::spawn(reply.instrument(span));
        Reply::Stream(receiver)
    }
}

fn milliseconds_since(start: Instant) -> u64 {
    start.elapsed().as_millis().try_into().unwrap_or(u64::MAX)
}

pub(super) fn unreadable(reason: impl ToString) -> Diagnostic {
    Diagnostic::error("The provider cannot read Terraform's request", reason.to_string())
}

pub(super) fn encode(message: &impl Message) -> Bytes {
    message.encode_to_vec().into()
}

impl Rpc {
    pub(super) fn instance(&self) -> Arc<Instance> {
        Arc::clone(&self.instance)
    }

    /// The instance, after noting in the log's `field` which type the call is about.
    pub(super) fn about(&self, field: &str, name: &str) -> Arc<Instance> {
        self.span.record(field, name);
        self.instance()
    }

    pub(super) fn resource(&self, name: &str) -> Arc<Instance> {
        self.about("tf_resource_type", name)
    }

    pub(super) fn finish<T>(&self, outcome: Outcome<T>) -> (T, Vec<pb::Diagnostic>) {
        (outcome.value, self.log_end(outcome.diagnostics))
    }

    /// Logs the end of the call.
    pub(super) fn log_end(&self, diagnostics: Diagnostics) -> Vec<pb::Diagnostic> {
        tracing::trace!(
            target: TARGET,
            tf_req_duration_ms = milliseconds_since(self.started),
            diagnostic_error_count = diagnostics.errors().count(),
            diagnostic_warning_count = self.early_warnings.load(Ordering::Relaxed) + diagnostics.warnings().count(),
            "Answered the request",
        );
        self.pass_on(diagnostics)
    }

    /// Logs diagnostics on their way to Terraform.
    pub(super) fn pass_on(&self, diagnostics: Diagnostics) -> Vec<pb::Diagnostic> {
        self.early_warnings.fetch_add(diagnostics.warnings().count(), Ordering::Relaxed);
        for Diagnostic { severity, summary, detail, path } in &diagnostics {
            macro_rules! log {
                ($level:ident, $severity:literal) => {
                    tracing::$level!(
                        target: TARGET,
                        diagnostic_severity = $severity,
                        diagnostic_summary = summary,
                        diagnostic_detail = detail,
                        diagnostic_attribute = %path,
                        "The answer has a diagnostic",
                    )
                };
            }
            match severity {
                Severity::Error => log!(error, "ERROR"),
                Severity::Warning => log!(warn, "WARNING"),
            }
        }
        diagnostics.into_iter().map(convert::diagnostic).collect()
    }
}

macro_rules! responses {
    ($($module:ident),+ $(,)?) => {$(
        impl Refusable for pb::$module::Response {
            #[allow(clippy::needless_update)]
            fn refusal(diagnostics: Vec<pb::Diagnostic>) -> Self {
                Self { diagnostics, ..Self::default() }
            }
        }
    )+};
}

responses! {
    get_metadata, get_provider_schema, get_resource_identity_schemas, get_functions, validate_provider_config,
    validate_resource_config, configure_provider, upgrade_resource_state,
    upgrade_resource_identity, move_resource_state, read_resource, plan_resource_change,
    apply_resource_change, import_resource_state, generate_resource_config, read_data_source,
    open_ephemeral_resource, renew_ephemeral_resource, close_ephemeral_resource, plan_action,
}

impl Refusable for v5::get_metadata::Response {
    fn refusal(diagnostics: Vec<pb::Diagnostic>) -> Self {
        Self { diagnostics, ..Self::default() }
    }
}

impl Refusable for v5::get_provider_schema::Response {
    fn refusal(diagnostics: Vec<pb::Diagnostic>) -> Self {
        // Old clients would add an error of their own about a missing schema.
        let provider = v5::Schema { version: 0, block: Some(Default::default()) };
        Self { diagnostics, provider: Some(provider), ..Self::default() }
    }
}

fn text(diagnostics: &[pb::Diagnostic]) -> String {
    diagnostics.iter().map(|d| format!("{}: {}", d.summary, d.detail)).collect()
}

impl Refusable for pb::call_function::Response {
    fn refusal(diagnostics: Vec<pb::Diagnostic>) -> Self {
        let error = pb::FunctionError { text: text(&diagnostics), function_argument: None };
        Self { result: None, error: Some(error) }
    }
}

impl Refusable for pb::stop_provider::Response {
    fn refusal(diagnostics: Vec<pb::Diagnostic>) -> Self {
        Self { error: text(&diagnostics) }
    }
}

impl Refusable for pb::list_resource::Event {
    fn refusal(diagnostic: Vec<pb::Diagnostic>) -> Self {
        Self { diagnostic, ..Self::default() }
    }
}

impl Refusable for pb::invoke_action::Event {
    fn refusal(diagnostics: Vec<pb::Diagnostic>) -> Self {
        use pb::invoke_action::event::{Completed, Type};
        Self { r#type: Some(Type::Completed(Completed { diagnostics })) }
    }
}
