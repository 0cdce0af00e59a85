//! The child of one provider instance, which starts and is configured only once a call needs it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use prost::Message;
use provider_sdk_proto::client::{Error, Launcher, Outline, Plugin};
use provider_sdk_proto::tfplugin6::attribute_path::step::Selector;
use provider_sdk_proto::tfplugin6::diagnostic::Severity;
use provider_sdk_proto::tfplugin6::{
    Diagnostic, ServerCapabilities, configure_provider, validate_provider_config,
};
use tokio::runtime::Handle;
use tokio::sync::OnceCell;

use super::{Fallback, output};
use crate::provider::lock;
use crate::server::Protocol;
use crate::value::Secrets;

/// How many errors quote the child's last words. A crash fails every later call too.
const MAX_QUOTES: usize = 3;

/// The errors that a call is answered with instead.
pub(super) type Failure = Vec<Diagnostic>;

pub(super) struct Child {
    fallback: Arc<Fallback>,
    /// A child that has failed is not started again: it may have been half-way through a change.
    plugin: OnceCell<Result<Plugin, Error>>,
    capabilities: OnceCell<ServerCapabilities>,
    /// The calls about the provider block that the child has yet to get.
    postponed: Mutex<VecDeque<(Postponed, Bytes)>>,
    /// What it said about them. Locked while it catches up.
    block_diagnostics: tokio::sync::Mutex<Vec<Diagnostic>>,
    quotes: AtomicUsize,
}

#[derive(Clone, Copy)]
pub(super) enum Postponed {
    Validate,
    Configure,
}

/// A child that can take a call about one of its types.
pub(super) struct Ready<'a> {
    pub(super) plugin: &'a Plugin,
    pub(super) capabilities: ServerCapabilities,
}

/// What matters in the answer to GetMetadata, in either protocol.
#[derive(Message)]
struct Metadata {
    #[prost(message, optional, tag = "1")]
    capabilities: Option<ServerCapabilities>,
}

impl Child {
    pub(super) fn new(fallback: Arc<Fallback>) -> Self {
        Self {
            fallback,
            plugin: OnceCell::new(),
            capabilities: OnceCell::new(),
            postponed: Mutex::default(),
            block_diagnostics: Default::default(),
            quotes: AtomicUsize::new(0),
        }
    }

    pub(super) fn running(&self) -> Option<&Plugin> {
        self.plugin.get()?.as_ref().ok()
    }

    /// `protocol` is Terraform's.
    pub(super) async fn start(&self, protocol: Protocol) -> Result<&Plugin, Error> {
        let launch = async || {
            let mut command = self.fallback.command().map_err(not_started)?;
            output::ask_for_log(&mut command);
            let mut launcher = Launcher::new(command)
                .timeout(self.fallback.start_timeout)
                .on_output(output::listener());
            if protocol == Protocol::V5 {
                launcher = launcher.prefer_protocol_5();
            }
            let plugin = launcher.launch().await?;
            tracing::debug!(pid = plugin.id(), "Started the fallback provider");
            if plugin.protocol() > protocol as u8 {
                return Err(not_started(
                    "speaks only plugin protocol 6. Use Terraform 1.0 or later, or OpenTofu, and \
                     do not pin `Protocol::V5`.",
                ));
            }
            Ok(plugin)
        };
        self.plugin.get_or_init(launch).await.as_ref().map_err(Clone::clone)
    }

    /// Notes what a child has said of itself along with its schemas.
    pub(super) fn has_described(&self, outline: &Outline) {
        let _ = self.capabilities.set(outline.capabilities.unwrap_or_default());
    }

    pub(super) fn postpone(&self, call: Postponed, request: Bytes) {
        lock(&self.postponed).push_back((call, request));
    }

    /// Brings the child to where it would be if Terraform had been talking to it all along.
    pub(super) async fn ready(&self, protocol: Protocol) -> Result<Ready<'_>, Failure> {
        let explain = |error| self.explain(error);
        let plugin = self.start(protocol).await.map_err(explain)?;
        let capabilities = self.capabilities.get_or_try_init(|| ask_capabilities(plugin));
        let capabilities = *capabilities.await.map_err(explain)?;

        let mut diagnostics = self.block_diagnostics.lock().await;
        while !diagnostics.iter().any(is_error) {
            // It stays in the queue until it is answered, since this call may be cancelled.
            let Some((call, request)) = lock(&self.postponed).front().cloned() else {
                return Ok(Ready { plugin, capabilities });
            };
            let answer = catch_up(plugin, call, request).await.map_err(explain)?;
            diagnostics.extend(answer.into_iter().map(about_provider_block));
            lock(&self.postponed).pop_front();
        }
        Err(diagnostics.iter().filter(|each| is_error(each)).cloned().collect())
    }

    /// The warnings about the provider block that Terraform has not been given yet.
    pub(super) async fn take_warnings(&self) -> Vec<Diagnostic> {
        self.block_diagnostics.lock().await.extract_if(.., |each| !is_error(each)).collect()
    }

    pub(super) fn explain(&self, mut error: Error) -> Failure {
        let mut remark = "";
        if let Error::Ended { last_words, .. } = &mut error
            && !last_words.is_empty()
            && self.quotes.fetch_add(1, Ordering::Relaxed) >= MAX_QUOTES
        {
            last_words.clear();
            remark = " An earlier error has its last words.";
        }
        let detail = format!("`{}` {error}{remark}", self.fallback.name());
        let detail = Secrets::mask_all(&detail).into_owned();
        tracing::error!("The fallback provider failed: {detail}");
        vec![failure("The fallback provider failed", detail)]
    }
}

/// A debug server outlives its sessions, and has time to end each one's child in good order.
impl Drop for Child {
    fn drop(&mut self) {
        if let (Some(Ok(plugin)), Ok(runtime)) = (self.plugin.take(), Handle::try_current()) {
            runtime.spawn(async move { plugin.shutdown().await });
        }
    }
}

/// Terraform asks one process for the schemas and spares the others, but a child that does not
/// allow that must be asked in each.
async fn ask_capabilities(plugin: &Plugin) -> Result<ServerCapabilities, Error> {
    match plugin.request("GetMetadata", &()).await {
        Ok(Metadata { capabilities: Some(all) }) if all.get_provider_schema_optional => Ok(all),
        Ok(_) | Err(Error::Unimplemented) => {
            let outline: Outline = plugin.request("GetProviderSchema", &()).await?;
            Ok(outline.capabilities.unwrap_or_default())
        }
        Err(error) => Err(error),
    }
}

async fn catch_up(
    plugin: &Plugin,
    call: Postponed,
    request: Bytes,
) -> Result<Vec<Diagnostic>, Error> {
    Ok(match call {
        Postponed::Validate => {
            let answer = plugin.call("ValidateProviderConfig", request).await?;
            validate_provider_config::Response::decode(answer)?.diagnostics
        }
        Postponed::Configure => {
            let answer = plugin.call("ConfigureProvider", request).await?;
            configure_provider::Response::decode(answer)?.diagnostics
        }
    })
}

/// Terraform shows a postponed diagnostic at a resource, where its path would mislead.
fn about_provider_block(mut diagnostic: Diagnostic) -> Diagnostic {
    let steps = diagnostic.attribute.take().unwrap_or_default().steps;
    let names = steps.into_iter().filter_map(|step| match step.selector? {
        Selector::AttributeName(name) => Some(name),
        _ => None,
    });
    let place = match names.collect::<Vec<_>>().join(".").as_str() {
        "" => "This is about the provider block.".to_owned(),
        path => format!("This is about `{path}` in the provider block."),
    };
    diagnostic.detail = format!("{}\n\n{place}", diagnostic.detail).trim_start().to_owned();
    diagnostic
}

pub(super) fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity() == Severity::Error
}

pub(super) fn failure(summary: &str, detail: String) -> Diagnostic {
    Diagnostic {
        severity: Severity::Error.into(),
        summary: summary.into(),
        detail,
        attribute: None,
    }
}

fn not_started(reason: impl AsRef<str>) -> Error {
    let reason = reason.as_ref().trim_end_matches('.').to_owned();
    Error::Ended { reason, last_words: String::new() }
}
