//! Updates and deletes objects whose stored state no longer fits their struct.

use std::sync::Arc;

use super::call::Call;
use super::registry::ResourceEntry;
use crate::plan::{Keep, with_zero_values};
use crate::provider::AnyClient;
use crate::schema::Field;
use crate::schema::tables::Words;
use crate::value::{Error, ErrorKind, Path, Result, Value};

/// Runs `operation` on the prior state. State that no longer fits the struct is completed through
/// `read` first; if that finds the object gone, the result is `None`.
pub(super) async fn with_prior<T>(
    call: &Call,
    entry: &ResourceEntry,
    client: &AnyClient,
    prior: &Arc<Value>,
    identity: &Value,
    operation: impl AsyncFn(&Value) -> Result<T>,
) -> Result<Option<T>> {
    let is_unfit = |error: &Error| error.kind() == ErrorKind::UnfitState;
    let mut mismatch = match operation(prior).await {
        Err(error) if is_unfit(&error) => error,
        outcome => return outcome.map(Some),
    };
    let identity = entry.identity_of_stored(client, prior, identity);
    let mut state = match entry.fetch(call, client, prior, identity, Keep::UsersValues).await {
        Ok(Some(state)) => state,
        Ok(None) => return Ok(None),
        Err(error) if is_unfit(&error) => (**prior).clone(),
        Err(error) => return Err(error),
    };
    // Where `read` cannot help either, stand-ins take the place of what does not fit.
    let lacks = |field: &Field| !field.is_optional_for_import() && state.attr(field.name).is_null();
    if entry.schema.fields.iter().any(|field| field.is(Words::IDENTITY) && lacks(field)) {
        return Err(with_advice(&mismatch));
    }
    loop {
        mismatch = match operation(&with_zero_values(entry.schema, &state)).await {
            Err(error) if is_unfit(&error) => error,
            outcome => return outcome.map(Some),
        };
        discard(entry, &mut state, mismatch.path()).ok_or_else(|| with_advice(&mismatch))?;
    }
}

/// Nulls the innermost value that `state` has on the way to `path`, unless it may say which object
/// this is: a stand-in could then point the call at another.
fn discard(entry: &ResourceEntry, state: &mut Value, path: &Path) -> Option<()> {
    let field = entry.schema.field(&path.steps().first()?.as_key())?;
    let may_name_object = if entry.has_identity() && !entry.has_own_identity() {
        field.is(Words::IDENTITY)
    } else {
        field.is(Words::REPLACE | Words::STABLE) || field.name == "id"
    };
    let innermost = std::iter::successors(Some(path.clone()), Path::parent)
        .find(|path| state.get(path).is_ok_and(|value| !value.is_null()))
        .filter(|path| !path.is_root() && !may_name_object)?;
    *state.get_mut(&innermost)? = Value::Null;
    Some(())
}

fn with_advice(mismatch: &Error) -> Error {
    Error::new(format!(
        "{}. Remove the object from state with `terraform state rm`, then import it again or \
         delete it by hand.",
        mismatch.message().trim_end_matches('.')
    ))
}
