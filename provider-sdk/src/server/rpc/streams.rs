//! The RPCs that answer with a stream of events.

use bytes::Bytes;
use provider_sdk_proto::tfplugin6::invoke_action::event::{Completed, Progress, Type};
use provider_sdk_proto::tfplugin6::{invoke_action, list_resource};
use tokio::sync::mpsc;

use super::convert::{encoded, identity, value};
use super::incoming::{BACKLOG, Rpc, encode};
use crate::dispatch::{ListRequest, Listed};

pub(super) async fn invoke_action(
    rpc: Rpc,
    req: invoke_action::Request,
    events: mpsc::Sender<Bytes>,
) -> Option<invoke_action::Event> {
    let event = |kind| invoke_action::Event { r#type: Some(kind) };
    let (sender, messages) = mpsc::channel(BACKLOG);
    let call = rpc.about("tf_action_type", &req.action_type).invoke(
        req.action_type,
        encoded(req.config),
        sender,
    );
    let progress = |message| encode(&event(Type::Progress(Progress { message })));
    let ((), diagnostics) = rpc.finish(relay(call, messages, progress, &events).await);
    Some(event(Type::Completed(Completed { diagnostics })))
}

pub(super) async fn list(
    rpc: Rpc,
    req: list_resource::Request,
    events: mpsc::Sender<Bytes>,
) -> Option<list_resource::Event> {
    let include_resource = req.include_resource_object;
    let request = ListRequest { config: encoded(req.config), include_resource, limit: req.limit };
    let (sender, results) = mpsc::channel(BACKLOG);
    let call =
        rpc.about("tf_list_resource_type", &req.type_name).list(req.type_name, request, sender);
    let result = |Listed { display_name, object, warnings }| {
        encode(&list_resource::Event {
            display_name,
            identity: identity(object.identity),
            resource_object: value(object.state).filter(|_| include_resource),
            diagnostic: rpc.pass_on(warnings),
        })
    };
    let ((), diagnostic) = rpc.finish(relay(call, results, result, &events).await);
    (!diagnostic.is_empty()).then(|| list_resource::Event { diagnostic, ..Default::default() })
}

/// Passes on what `call` sends, up to its end, even if an author has kept a sender.
async fn relay<T, A>(
    call: impl Future<Output = A>,
    mut items: mpsc::Receiver<T>,
    event: impl Fn(T) -> Bytes,
    events: &mpsc::Sender<Bytes>,
) -> A {
    tokio::pin!(call);
    let outcome = loop {
        // Taking room first keeps `call` able to see a stop while Terraform is behind.
        let next = async { Some((events.reserve().await.ok()?, items.recv().await?)) };
        tokio::select! {
            outcome = &mut call => break outcome,
            Some((room, item)) = next => room.send(event(item)),
        }
    };
    items.close();
    while let Ok(item) = items.try_recv() {
        let _ = events.send(event(item)).await;
    }
    outcome
}
