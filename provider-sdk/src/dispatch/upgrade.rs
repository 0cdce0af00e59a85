//! UpgradeResourceState, UpgradeResourceIdentity and MoveResourceState.

use std::sync::Arc;

use bytes::Bytes;

use super::encoded::Stored;
use super::instance::Instance;
use super::registry::ResourceEntry;
use super::supervise::Outcome;
use crate::plan::Keep;
use crate::provider::{MoveSource, Private, RawState, UpgradeChain};
use crate::value::{Diagnostic, Error, Result, Value};

fn stored_version(stored: i64, current: u32) -> Result<u32> {
    u32::try_from(stored).ok().filter(|stored| *stored <= current).ok_or_else(|| {
        Error::new(format!(
            "It was stored at version {stored}, and this provider knows only versions up to \
             {current}. Nothing was changed. Use the newer release of the provider that wrote it."
        ))
    })
}

impl ResourceEntry {
    /// The older versions of the state, and of the identity, that lead to the current ones.
    pub(crate) fn upgradable_versions(&self) -> (Vec<u32>, Vec<u32>) {
        let parts = self.resource().parts;
        let sources = |chain: UpgradeChain, current| {
            (0..current).filter(|version| chain.reaches(*version, current).is_ok()).collect()
        };
        (
            sources(self.calls().upgrades(), parts.version),
            sources(self.calls().identity_upgrades(), parts.identity_version),
        )
    }
}

impl Instance {
    pub(crate) async fn upgrade_state(
        self: Arc<Self>,
        name: String,
        version: i64,
        raw: RawState,
    ) -> Outcome<Bytes> {
        self.run("load the state of", name, move |call, name| {
            let entry = call.instance.registry.resources.get(name)?;
            let current = entry.resource().parts.version;
            let stored = stored_version(version, current)?;
            // An upgrade's error may quote the old state, whose secrets mostly kept their names.
            let (as_is, mismatches) = if raw.json.is_empty() {
                (raw.decode(entry.ty()), Vec::new())
            } else {
                match Value::from_json_lossy(&raw.json, entry.ty()) {
                    Ok((value, mismatches)) => (Ok(value), mismatches),
                    Err(error) => (Err(error), Vec::new()),
                }
            };
            let state = if stored == current {
                call.report(mismatches.iter().map(|mismatch| {
                    let detail =
                        format!("{mismatch}. It counts as null until the object is read again.");
                    Diagnostic::warning(format!("A stored value of {name} no longer fits"), detail)
                }));
                as_is.map(|state| {
                    if state.is_null() { state } else { entry.storable(state, &call.context) }
                })?
            } else {
                let as_is = as_is.unwrap_or_default();
                entry.hide_secrets(&as_is, &call.context);
                let answer =
                    entry.calls().upgrades().run(raw, stored, current)?.decode(entry.ty())?;
                entry.state_of(answer, &as_is, Keep::Nothing, call)
            };
            if state.is_null() { Ok(Bytes::new()) } else { entry.encode(&state) }
        })
        .await
    }

    pub(crate) async fn upgrade_identity(
        self: Arc<Self>,
        name: String,
        version: i64,
        raw: RawState,
    ) -> Outcome<Option<Bytes>> {
        self.run("load the identity of", name, move |call, name| {
            let entry = call.instance.registry.resources.get(name)?;
            // Terraform asks even for an object that has no identity yet. The next read adds one.
            if matches!(raw.json(), b"" | b"null") {
                return Ok(None);
            }
            let current = entry.resource().parts.identity_version;
            let raw = entry.calls().identity_upgrades().run(
                raw,
                stored_version(version, current)?,
                current,
            )?;
            entry.encode_identity(&raw.decode(&entry.identity_type())?)
        })
        .await
    }

    pub(crate) async fn move_state(
        self: Arc<Self>,
        name: String,
        source: MoveSource,
        private: Bytes,
    ) -> Outcome<Stored> {
        self.run("move state to", name, move |call, name| {
            let entry = call.instance.registry.resources.get(name)?;
            let refusal = format!(
                "{name} cannot take over a {} of {}. Use a `removed` block and an `import` block instead.",
                source.type_name, source.provider
            );
            let as_is = Value::from_json_lossy(&source.state.json, entry.ty()).unwrap_or_default().0;
            entry.hide_secrets(&as_is, &call.context);
            *call.context.private_data() = Private(private);
            let answer = entry.calls().move_from(source, call.context.clone())?.ok_or(refusal)?;
            let state = entry.state_of(answer, &as_is, Keep::Nothing, call);
            entry.stored(call, &state, &entry.identity_in(&state))
        })
        .await
    }
}
