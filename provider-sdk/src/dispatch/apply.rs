//! ApplyResourceChange. However it ends, state keeps exactly what is known to exist.

use std::sync::Arc;

use bytes::Bytes;

use super::call::{Answer, Call, conclude};
use super::instance::Instance;
use super::registry::{Encoded, ResourceEntry, Stored};
use crate::plan::{Scope, check_result, equivalent_objects, reconcile, with_blanks};
use crate::provider::{AnyClient, Change, Context, Private, Saved, lock};
use crate::schema::tables::Words;
use crate::schema::{Contents, Field};
use crate::value::{Error, ErrorKind, Path, Result, Severity, Value};

pub(crate) struct ApplyRequest {
    pub(crate) prior: Encoded,
    pub(crate) planned: Encoded,
    pub(crate) config: Encoded,
    pub(crate) identity: Encoded,
    pub(crate) private: Bytes,
    pub(crate) meta: Encoded,
}

impl Instance {
    pub(crate) async fn apply(
        self: Arc<Self>,
        name: String,
        request: ApplyRequest,
    ) -> Answer<Stored> {
        let (context, saved) = (Context::new(), Saved::default());
        let is_create = request.prior.is_null();
        let verb = match is_create {
            true => "create",
            false if request.planned.is_null() => "delete",
            false => "update",
        };
        let untouched = request.private.clone();
        let old_identity = match is_create {
            true => Encoded::default(),
            false => Encoded {
                msgpack: request.identity.msgpack.clone(),
                json: request.identity.json.clone(),
            },
        };
        let (own_name, own_saved) = (name.clone(), Arc::clone(&saved));
        let work = move |call: &Call| {
            apply(call, call.instance.registry.resources.get(&own_name)?, request, own_saved)
        };
        let value = match Arc::clone(&self).supervise(&context, work).await {
            Some(stored) => stored,
            // With an error, a null state tells Terraform to keep what it had.
            None => (self.rescue(&name, &saved, &context, is_create, &old_identity))
                .unwrap_or(Stored { private: untouched, ..Stored::default() }),
        };
        Answer { value, diagnostics: conclude(&context, verb, &name) }
    }

    /// The last checkpoint. This runs none of the author's code, which has just failed.
    fn rescue(
        &self,
        name: &str,
        saved: &Saved,
        context: &Context,
        is_create: bool,
        old_identity: &Encoded,
    ) -> Option<Stored> {
        let entry = self.registry.resources.get(name).ok()?;
        let (state, private) = lock(saved).take()?;
        let state = entry.accept(state, context);
        // An identity that the author computes is left to the next read, unless it cannot change.
        let identity = match entry.has_own_identity() && !entry.resource().parts.mutable_identity {
            true => entry.decode_identity(old_identity).unwrap_or_default(),
            false => entry.identity_in(&state),
        };
        Some(Stored {
            state: entry.encode(&state).map_err(|error| context.report(error)).ok()?,
            identity: entry.encode_identity(&identity).unwrap_or_default(),
            private: if is_create { context.data().private.0.clone() } else { private.0 },
        })
    }
}

fn apply(
    call: &Call,
    entry: &ResourceEntry,
    request: ApplyRequest,
    saved: Saved,
) -> Result<Stored> {
    let (schema, context) = (entry.schema, &call.context);
    let prior = Arc::new(entry.decode(&request.prior, context)?);
    let planned = Arc::new(entry.decode(&request.planned, context)?);
    let config = match schema.has(Contents::WRITE_ONLY) {
        true => Arc::new(entry.decode(&request.config, context)?),
        false => Arc::default(),
    };
    let mut old_identity = Value::Null;
    // In a replacement, both halves get the old object's private data and identity.
    if !prior.is_null() {
        context.data().private = Private(request.private);
        old_identity = entry.decode_identity(&request.identity)?;
    }
    call.receive_meta(&request.meta)?;
    let client = call.instance.client()?;

    if planned.is_null() {
        if !prior.is_null() {
            call.start_timeout(schema, "delete", &prior);
            let delete =
                async |prior: &Value| entry.calls().delete(&client, prior, context.clone()).await;
            call.wait(with_prior(call, entry, &client, &prior, &old_identity, delete))?;
        }
        // Any error makes Terraform keep the object, so what the author reported can only warn.
        let reported = std::mem::take(&mut context.data().diagnostics);
        call.report(reported.into_iter().map(|mut diagnostic| {
            diagnostic.severity = Severity::Warning;
            diagnostic
        }));
        return Ok(Stored::default());
    }
    if !prior.is_null() && equivalent_objects(schema, &planned, &prior, Scope::Whole) {
        // Only a spelling or a timeout changes, which is nothing to the API.
        return entry.stored(
            call,
            &planned,
            &entry.identity_of_stored(&client, &planned, &old_identity),
        );
    }

    let change = Change { schema, prior, planned, config, saved, context: context.clone() };
    let state = if change.prior.is_null() {
        call.start_timeout(schema, "create", &change.planned);
        call.wait(entry.calls().create(&client, change.clone()))?
    } else {
        call.start_timeout(schema, "update", &change.planned);
        let update =
            async |prior: &Value| entry.calls().update(&client, change.clone(), prior).await;
        call.wait(with_prior(call, entry, &client, &change.prior, &old_identity, update))?
            .ok_or_else(|| Error::new("The object no longer exists. Plan again, with a refresh."))?
    };

    let mut state = entry.accept(state, context);
    schema.copy_timeouts(&change.planned, &mut state);
    // What follows runs the author's parsers and comparisons, which may yet panic.
    change.keep(state.clone());
    reconcile(schema, &mut state, &change.planned);
    let mut broken = check_result(schema, &change.planned, &state);
    // A value that could not be stored has its error already.
    broken.retain(|error| !context.data().diagnostics.errors().any(|e| e.path == *error.path()));
    let is_about = |field: &Field| broken.iter().any(|e| e.path().starts_with(&field.name.into()));
    let blames_identity = schema.fields.iter().any(|f| f.is(Words::IDENTITY) && is_about(f));
    call.report(broken.into_iter().map(|error| {
        let summary = format!("Inconsistent result for `{}`", error.path());
        error.with_summary(summary)
    }));
    let identity =
        entry.identity_of(&client, &state).and_then(|new| entry.next_identity(&old_identity, new));
    let identity = identity.unwrap_or_else(|error| {
        if !blames_identity {
            context.report(error);
        }
        old_identity
    });
    entry.stored(call, &state, &identity)
}

/// Runs `operation` on the prior state. State that no longer fits the struct is completed through
/// `read` first; if that finds the object gone, the result is `None`.
async fn with_prior<T>(
    call: &Call,
    entry: &ResourceEntry,
    client: &AnyClient,
    prior: &Arc<Value>,
    identity: &Value,
    operation: impl AsyncFn(&Value) -> Result<T>,
) -> Result<Option<T>> {
    let is_unfit = |error: &Error| error.kind() == ErrorKind::UnfitState;
    let mut misfit = match operation(prior).await {
        Err(error) if is_unfit(&error) => error,
        outcome => return outcome.map(Some),
    };
    let identity = entry.identity_of_stored(client, prior, identity);
    let mut state = match entry.fetch(call, client, prior, identity).await {
        Ok(Some(state)) => state,
        Ok(None) => return Ok(None),
        Err(error) if is_unfit(&error) => (**prior).clone(),
        Err(error) => return Err(error),
    };
    // Where `read` cannot help either, stand-ins take the place of what does not fit.
    let lacks = |field: &Field| !field.is_optional_for_import() && state.attr(field.name).is_null();
    if entry.schema.fields.iter().any(|field| field.is(Words::IDENTITY) && lacks(field)) {
        return Err(with_advice(&misfit));
    }
    loop {
        misfit = match operation(&with_blanks(entry.schema, &state)).await {
            Err(error) if is_unfit(&error) => error,
            outcome => return outcome.map(Some),
        };
        discard(entry, &mut state, misfit.path()).ok_or_else(|| with_advice(&misfit))?;
    }
}

/// Nulls the innermost value that `state` has on the way to `path`, unless it may say which object
/// this is: a stand-in could then point the call at another.
fn discard(entry: &ResourceEntry, state: &mut Value, path: &Path) -> Option<()> {
    let field = entry.schema.field(&path.steps().first()?.as_key())?;
    let may_name_object = match entry.has_identity() && !entry.has_own_identity() {
        true => field.is(Words::IDENTITY),
        false => field.is(Words::REPLACE | Words::STABLE) || field.name == "id",
    };
    let innermost = std::iter::successors(Some(path.clone()), Path::parent)
        .find(|path| state.get(path).is_ok_and(|value| !value.is_null()))
        .filter(|path| !path.is_root() && !may_name_object)?;
    *state.get_mut(&innermost)? = Value::Null;
    Some(())
}

fn with_advice(misfit: &Error) -> Error {
    Error::new(format!(
        "{}. Remove the object from state with `terraform state rm`, then import it again or \
         delete it by hand.",
        misfit.message().trim_end_matches('.')
    ))
}
