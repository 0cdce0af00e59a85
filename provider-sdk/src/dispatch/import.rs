//! ImportResourceState: from an ID or an identity to the stub that `read` completes.

use std::sync::Arc;

use super::call::{Call, Deferral};
use super::encoded::{Encoded, Stored};
use super::instance::Instance;
use super::registry::ResourceEntry;
use super::supervise::Outcome;
use crate::plan::{Keep, UNLEARNT_BY_IMPORT};
use crate::validate::Validation;
use crate::value::{Diagnostic, Error, Result, Value};

/// In private data from an import until the next read, as the Go framework has it.
pub(super) const IMPORTED: &str = ".import_before_read";

/// Stored with that key: an identity that the state does not hold, for clients that store none.
pub(super) const IMPORTED_IDENTITY: &str = ".import_identity";

/// From an import until the first update, if state lacks what only the configuration can tell.
pub(super) const AWAITS_ADOPTION: &str = ".import_awaits_adoption";

pub(crate) enum ImportBy {
    Id(String),
    Identity(Encoded),
}

impl Instance {
    pub(crate) async fn import(
        self: Arc<Self>,
        name: String,
        by: ImportBy,
        allows_deferral: bool,
    ) -> Outcome<(Option<Stored>, Option<Deferral>)> {
        self.run("import", name, move |call, name| {
            let entry = call.instance.registry.resources.get(name)?;
            match import(call, entry, by) {
                Ok(stored) => Ok((stored, None)),
                Err(error) => {
                    let deferral = call.defer(error, allows_deferral)?;
                    Ok((Some(entry.stored(call, &Value::UNKNOWN, &Value::Null)?), Some(deferral)))
                }
            }
        })
        .await
    }
}

fn import(call: &Call, entry: &ResourceEntry, by: ImportBy) -> Result<Option<Stored>> {
    let client = call.instance.client()?;
    call.context.private_data().set(IMPORTED, &true)?;
    if entry.schema.has(UNLEARNT_BY_IMPORT) {
        call.context.private_data().set(AWAITS_ADOPTION, &true)?;
    }
    let refusal = || {
        Error::new(
            "This resource does not support that kind of import. For it to, the provider must give \
             it an identity, or write `import` to accept an ID.",
        )
    };
    let given = match by {
        ImportBy::Identity(_) if !entry.has_identity() => return Err(refusal()),
        ImportBy::Identity(identity) => entry.decode_identity(&identity)?,
        ImportBy::Id(id) => {
            match call.wait(entry.calls().import(&client, id.clone(), call.context.clone()))? {
                Some(answer) => {
                    let state = entry.state_of(answer, &Value::Null, Keep::Nothing, call);
                    let identity = entry.identity_of(&client, &state)?;
                    return entry.stored(call, &state, &identity).map(Some);
                }
                None if entry.has_identity() => entry.resource().parse_import_id(&id)?,
                None => return Err(refusal()),
            }
        }
    };

    let identity = entry.identity_with(|field| {
        let part = match given.attr(field.name) {
            Value::Null => (field.extras.default)
                .map_or(Ok(Value::Null), |default| default.evaluate(&given, Some(&*client))),
            part => part.clone().convert(&field.shape.value_type()),
        };
        let problems = match &part {
            Ok(part) if part.has_unknown() => vec!["must be known".to_owned()],
            Ok(Value::Null) if !field.is_optional_for_import() => vec!["is required".to_owned()],
            Ok(part) => {
                Validation::of_field(field, part).errors().map(|e| e.detail.clone()).collect()
            }
            Err(error) => vec![error.message().to_owned()],
        };
        call.report(problems.into_iter().map(|problem| {
            let detail =
                format!("The identity attribute `{}` of {}: {problem}", field.name, entry.name);
            Diagnostic::error(format!("Invalid `{}` for import", field.name), detail)
        }));
        part.unwrap_or_default()
    });
    if call.has_errors() {
        return Ok(None);
    }
    if entry.has_own_identity() {
        let json = identity.to_json(&entry.identity_type())?;
        call.context.private_data().set(IMPORTED_IDENTITY, &json)?;
    }
    entry.stored(call, &entry.stub(&identity), &identity).map(Some)
}

impl ResourceEntry {
    pub(super) fn awaits_adoption(&self, call: &Call) -> bool {
        self.schema.has(UNLEARNT_BY_IMPORT)
            && matches!(call.context.private_data().get(AWAITS_ADOPTION), Ok(Some(true)))
    }

    /// The state of an object of which only the identity is known.
    pub(super) fn stub(&self, identity: &Value) -> Value {
        let mut state = self.empty_object();
        for field in self.resource().identity_fields().filter(|_| !self.has_own_identity()) {
            if let Some(value) = state.attr_mut(field.name) {
                *value = identity.attr(field.name).clone();
            }
        }
        state
    }
}
