//! ReadResource.

use std::sync::Arc;

use bytes::Bytes;

use super::call::{Call, Deferral};
use super::encoded::{Encoded, Stored};
use super::import::{IMPORTED, IMPORTED_IDENTITY};
use super::instance::Instance;
use super::registry::ResourceEntry;
use super::supervise::Outcome;
use crate::plan::Keep;
use crate::provider::{AnyClient, Private, Refresh};
use crate::value::{ErrorKind, Result, Value};

pub(crate) struct ReadRequest {
    pub(crate) state: Encoded,
    pub(crate) identity: Encoded,
    pub(crate) private: Bytes,
    pub(crate) meta: Encoded,
    pub(crate) allows_deferral: bool,
}

impl Instance {
    pub(crate) async fn read(
        self: Arc<Self>,
        name: String,
        request: ReadRequest,
    ) -> Outcome<(Stored, Option<Deferral>)> {
        self.run("read", name, |call, name| {
            read(call, call.instance.registry.resources.get(name)?, request)
        })
        .await
    }
}

fn read(
    call: &Call,
    entry: &ResourceEntry,
    request: ReadRequest,
) -> Result<(Stored, Option<Deferral>)> {
    let prior = Arc::new(entry.decode(&request.state, call)?);
    let mut identity = entry.decode_identity(&request.identity)?;
    let unchanged = |identity: &Value, deferral| {
        let stored =
            Stored { private: request.private.clone(), ..entry.stored(call, &prior, identity)? };
        Ok((stored, deferral))
    };
    if prior.is_null() {
        return unchanged(&identity, None);
    }
    let mut private = Private(request.private.clone());
    let is_import = private.remove(IMPORTED);
    if let Some(json) = private.get::<String>(IMPORTED_IDENTITY).ok().flatten() {
        identity = Value::from_json(json.as_bytes(), &entry.identity_type())?;
        private.remove(IMPORTED_IDENTITY);
    }
    *call.context.private_data() = private;
    call.receive_meta(&request.meta)?;
    call.start_timeout(entry.schema, "read", &prior);

    let outcome = call.instance.client().and_then(|client| {
        let known = entry.identity_of_stored(&client, &prior, &identity);
        let keep = if is_import { Keep::Unreturned } else { Keep::UsersValues };
        let Some(state) = call.wait(entry.fetch(call, &client, &prior, known.clone(), keep))?
        else {
            return entry.stored(call, &Value::Null, &known);
        };
        // An import ID may be an alias of the real identity.
        let old = if is_import { &Value::Null } else { &known };
        let identity = entry.next_identity(old, entry.identity_of(&client, &state)?)?;
        entry.stored(call, &state, &identity)
    });
    let error = match outcome {
        Ok(stored) => return Ok((stored, None)),
        Err(error) => error,
    };
    let is_harmless = error.kind() == ErrorKind::UnfitState
        || (call.instance.is_config_unknown() && !request.allows_deferral);
    if is_harmless && !is_import {
        call.context.warn(format!("{} was not refreshed", entry.name), error.message());
        return unchanged(&identity, None);
    }
    unchanged(&identity, Some(call.defer(error, request.allows_deferral)?))
}

impl ResourceEntry {
    /// Calls the author's `read`, and gives the result the spelling of `stored`.
    pub(super) async fn fetch(
        &self,
        call: &Call,
        client: &AnyClient,
        stored: &Arc<Value>,
        identity: Value,
        keep: Keep,
    ) -> Result<Option<Value>> {
        let context = call.context.clone();
        let refresh =
            Refresh { schema: self.schema, identity, stored: Arc::clone(stored), context };
        let answer = self.calls().read(client, refresh).await?;
        Ok(answer.map(|answer| self.state_of(answer, stored, keep, call)))
    }
}
