//! ListResource.

use std::sync::Arc;

use tokio::sync::mpsc;

use super::call::Call;
use super::diagnostics::take_diagnostics;
use super::encoded::{Encoded, Stored};
use super::erased::AnyQuery;
use super::instance::Instance;
use super::registry::ResourceEntry;
use super::supervise::Outcome;
use crate::plan::Keep;
use crate::provider::{AnyClient, Found};
use crate::validate::Validation;
use crate::value::{Diagnostics, Error, Result, Value};

pub(crate) struct ListRequest {
    pub(crate) config: Encoded,
    pub(crate) include_resource: bool,
    /// Zero or less is no limit.
    pub(crate) limit: i64,
}

/// One result.
pub(crate) struct Listed {
    pub(crate) display_name: String,
    /// Its state is empty unless objects are wanted.
    pub(crate) object: Stored,
    /// Reported since the last result. They go out now, since Terraform stops listening at its limit.
    pub(crate) warnings: Diagnostics,
}

impl Instance {
    pub(crate) async fn list(
        self: Arc<Self>,
        name: String,
        request: ListRequest,
        results: mpsc::Sender<Listed>,
    ) -> Outcome<()> {
        self.run("list", name, move |call, name| list(call, name, &request, &results)).await
    }
}

fn list(
    call: &Call,
    name: &str,
    request: &ListRequest,
    results: &mpsc::Sender<Listed>,
) -> Result<()> {
    let registry = &call.instance.registry;
    let list = registry.lists.get(name)?;
    let resource = registry.resources.get(name)?;
    let config = list.decode_config(&request.config, call)?;
    call.report(Validation::run(list.schema, &config, false).errors().cloned());
    if call.has_errors() {
        return Ok(());
    }
    let filter = list.input_of(&config, call)?.into_owned();
    let client = call.instance.client()?;
    call.start_timeout(list.schema, "list", &config);

    let limit =
        usize::try_from(request.limit).ok().filter(|limit| *limit > 0).unwrap_or(usize::MAX);
    let (found, mut pending) = mpsc::channel(1);
    let include_resource = request.include_resource;
    let query = AnyQuery { filter, limit, include_resource, found, context: call.context.clone() };
    let forward = async {
        let mut sent = 0;
        while sent < limit
            && let Some((display_name, found)) = pending.recv().await
        {
            // Each object's secrets are forgotten with it, or they would pile up.
            let secrets = call.context.secrets().clone();
            let Some(object) = complete(call, resource, &client, found, include_resource).await?
            else {
                continue;
            };
            let display_name = call.context.secrets().mask(&display_name).into_owned();
            if call.has_errors() {
                break;
            }
            let warnings = take_diagnostics(&call.context, "list", name);
            if results.send(Listed { display_name, object, warnings }).await.is_err() {
                break;
            }
            *call.context.secrets() = secrets;
            sent += 1;
        }
        Ok(())
    };
    call.wait(async {
        tokio::pin!(forward);
        tokio::select! {
            biased;
            // What was sent before an error still goes out.
            outcome = list.handler.list(&client, query) => forward.await.and(outcome),
            outcome = &mut forward => outcome,
        }
    })
}

/// `None` if the object was gone by the time it was read.
async fn complete(
    call: &Call,
    entry: &ResourceEntry,
    client: &AnyClient,
    found: Found,
    include_resource: bool,
) -> Result<Option<Stored>> {
    let (state, identity) = match found {
        Found::Object(answer) => {
            let state = entry.state_of(answer, &Value::Null, Keep::Unreturned, call);
            let identity = entry.identity_of(client, &state)?;
            (state, identity)
        }
        Found::Identity(identity) if include_resource => {
            let stub = Arc::new(entry.stub(&identity));
            let Some(state) =
                entry.fetch(call, client, &stub, identity.clone(), Keep::Unreturned).await?
            else {
                return Ok(None);
            };
            (state, identity)
        }
        Found::Identity(identity) => (Value::Null, identity),
    };
    let identity =
        entry.encode_identity(&identity)?.ok_or_else(|| Error::new("A result has no identity."))?;
    let state = if include_resource { entry.encode(&state)? } else { bytes::Bytes::new() };
    Ok(Some(Stored { state, identity: Some(identity), ..Stored::default() }))
}
