//! Gives each call to Rust, to the child, or to both.

use std::pin::Pin;
use std::sync::Arc;

use bytes::Bytes;
use prost::Message;
use provider_sdk_proto::client::{Error, protocol5};
use provider_sdk_proto::tfplugin6::{plan_resource_change, stop_provider};
use tokio::sync::{mpsc, watch};

use super::Fallback;
use super::child::{Child, Failure, Postponed, Ready, failure};
use super::route::{Answer, Route};
use crate::dispatch::Registry;
use crate::server::backend::{Backend, Protocol, Reply, Session};
use crate::server::rpc::RegistryBackend;

pub(super) struct PairSession {
    rust: Arc<dyn Session>,
    pub(super) registry: Arc<Registry>,
    pub(super) child: Arc<Child>,
    /// Changes at each StopProvider.
    stops: watch::Sender<()>,
}

/// A call on its way to the child.
struct Forwarded {
    child: Arc<Child>,
    protocol: Protocol,
    /// As protocol 6 names it.
    method: String,
    request: Bytes,
    answer: Answer,
    stops: watch::Receiver<()>,
}

impl Session for PairSession {
    fn call(
        self: Arc<Self>,
        protocol: Protocol,
        method: &str,
        request: Result<Bytes, String>,
    ) -> Option<Reply> {
        let to_rust = || Arc::clone(&self.rust).call(protocol, method, request.clone());
        let Ok(message) = request.clone() else { return to_rust() };
        let pair = Arc::clone(&self);
        Some(match protocol5::method_in_6(method) {
            "GetProviderSchema" => encoded(async move { pair.schemas(protocol).await }),
            "GetResourceIdentitySchemas" => {
                encoded(async move { pair.identity_schemas(protocol).await })
            }
            "GetFunctions" => encoded(async move { pair.functions(protocol).await }),
            "GetMetadata" => Reply::Unary(Box::pin(async move { pair.metadata(protocol).await })),
            "ValidateProviderConfig" if self.child.running().is_some() => {
                let rust = unary(to_rust());
                let childs = self.forward(protocol, method, message, Answer::Unary(2)).unary();
                Reply::Unary(Box::pin(async move { merged(rust.await, childs.await) }))
            }
            "ValidateProviderConfig" => {
                self.child.postpone(Postponed::Validate, message);
                to_rust()?
            }
            // Even a child that runs waits for this, since configuring may log in to an API.
            "ConfigureProvider" => {
                self.child.postpone(Postponed::Configure, message);
                to_rust()?
            }
            "StopProvider" => {
                self.stops.send_replace(());
                let rust = unary(to_rust());
                encoded(async move {
                    rust.await;
                    stop(&pair.child).await
                })
            }
            method_in_6 => match Route::of(method_in_6) {
                Some(route) if !route.is_for_rust(&self.registry, message.clone()) => {
                    self.forward(protocol, method, message, route.answer).reply()
                }
                _ => to_rust()?,
            },
        })
    }

    fn stop(&self) {
        self.stops.send_replace(());
        self.rust.stop();
        let child = Arc::clone(&self.child);
        tokio::spawn(async move { stop(&child).await });
    }

    fn end(&self) -> Pin<Box<dyn Future<Output = ()> + Send + '_>> {
        Box::pin(async {
            if let Some(plugin) = self.child.running() {
                plugin.shutdown().await;
            }
        })
    }
}

impl PairSession {
    pub(super) fn new(rust: &RegistryBackend, fallback: Arc<Fallback>) -> Self {
        Self {
            rust: rust.session(),
            registry: Arc::clone(&rust.registry),
            child: Arc::new(Child::new(fallback)),
            stops: watch::Sender::default(),
        }
    }

    /// Rust's answer to an RPC whose request is empty.
    pub(super) async fn ask_rust<A: Message + Default>(
        &self,
        protocol: Protocol,
        method: &str,
    ) -> A {
        let method = if protocol == Protocol::V5 { protocol5::method(method) } else { method };
        let reply = Arc::clone(&self.rust).call(protocol, method, Ok(Bytes::new()));
        A::decode(unary(reply).await).unwrap_or_default()
    }

    fn forward(
        &self,
        protocol: Protocol,
        method: &str,
        request: Bytes,
        answer: Answer,
    ) -> Forwarded {
        Forwarded {
            child: Arc::clone(&self.child),
            protocol,
            method: protocol5::method_in_6(method).to_owned(),
            request,
            answer,
            stops: self.stops.subscribe(),
        }
    }
}

impl Forwarded {
    fn reply(self) -> Reply {
        if !matches!(self.answer, Answer::ListEvents | Answer::ActionEvents) {
            return Reply::Unary(Box::pin(self.unary()));
        }
        let (events, receiver) = mpsc::channel(1);
        tokio::spawn(async move {
            let outcome = tokio::select! {
                outcome = self.relay(&events) => outcome,
                () = events.closed() => Ok(()),
            };
            if let Err(failure) = outcome {
                let _ = events.send(self.answer.with(failure)).await;
            }
        });
        Reply::Stream(receiver)
    }

    async fn unary(self) -> Bytes {
        self.try_unary().await.unwrap_or_else(|failure| self.answer.with(failure))
    }

    async fn try_unary(&self) -> Result<Bytes, Failure> {
        let Ready { plugin, capabilities } = self.ready().await?;
        let shielded = self.method == "PlanResourceChange" && !capabilities.plan_destroy;
        let answer = match shielded.then(|| plan_of_destroy(self.request.clone())).flatten() {
            Some(plan) => plan,
            None => {
                let answer = plugin.call(&self.method, self.request.clone()).await;
                answer.map_err(|error| self.explain(error))?
            }
        };
        if matches!(self.answer, Answer::FunctionResult) {
            return Ok(answer);
        }
        Ok(merged(answer, self.answer.with(self.child.take_warnings().await)))
    }

    async fn relay(&self, events: &mpsc::Sender<Bytes>) -> Result<(), Failure> {
        let explain = |error| self.explain(error);
        let plugin = self.ready().await?.plugin;
        let mut stream =
            plugin.stream(&self.method, self.request.clone()).await.map_err(explain)?;
        while let Some(event) = stream.next().await.map_err(explain)? {
            let _ = events.send(event).await;
        }
        Ok(())
    }

    /// The child cannot stop a call that it has not got yet, so that ends here.
    async fn ready(&self) -> Result<Ready<'_>, Failure> {
        let mut stops = self.stops.clone();
        tokio::select! {
            biased;
            Ok(()) = stops.changed() => {
                let detail = "Terraform asked the provider to stop before this call began.";
                Err(vec![failure("The call was interrupted", detail.into())])
            }
            ready = self.child.ready(self.protocol) => ready,
        }
    }

    fn explain(&self, error: Error) -> Failure {
        self.child.explain(match error {
            Error::Unimplemented => Error::Failed(format!("it is too old for {}.", self.method)),
            other => other,
        })
    }
}

/// The plan that Terraform makes itself for a provider that does not plan destroys, or `None` if
/// the request is for no destroy.
fn plan_of_destroy(request: Bytes) -> Option<Bytes> {
    const NIL: &[u8] = &[0xc0];
    let request = plan_resource_change::Request::decode(request).ok()?;
    let proposed = request.proposed_new_state.unwrap_or_default();
    let is_absent = proposed.msgpack.is_empty() && matches!(&*proposed.json, b"" | b"null");
    (proposed.msgpack == NIL || is_absent).then(|| {
        let plan = plan_resource_change::Response {
            planned_state: Some(proposed),
            planned_private: request.prior_private,
            ..Default::default()
        };
        plan.encode_to_vec().into()
    })
}

/// A child that is gone has nothing left to stop.
async fn stop(child: &Child) -> stop_provider::Response {
    let Some(plugin) = child.running() else { return Default::default() };
    plugin.request("StopProvider", &()).await.unwrap_or_default()
}

/// Protobuf reads two messages in a row as one, with the diagnostics of both.
fn merged(first: Bytes, second: Bytes) -> Bytes {
    if second.is_empty() { first } else { [first, second].concat().into() }
}

fn encoded(answer: impl Future<Output: Message> + Send + 'static) -> Reply {
    Reply::Unary(Box::pin(async { answer.await.encode_to_vec().into() }))
}

async fn unary(reply: Option<Reply>) -> Bytes {
    match reply {
        Some(Reply::Unary(answer)) => answer.await,
        _ => Bytes::new(),
    }
}
