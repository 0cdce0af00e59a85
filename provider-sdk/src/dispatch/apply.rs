//! ApplyResourceChange. However it ends, state keeps exactly what is known to exist.

use std::sync::Arc;

use bytes::Bytes;

use super::call::Call;
use super::diagnostics::take_diagnostics;
use super::encoded::{Encoded, Stored};
use super::import::AWAITS_ADOPTION;
use super::instance::Instance;
use super::outdated::with_prior;
use super::registry::ResourceEntry;
use super::supervise::Outcome;
use crate::plan::{Keep, adopt, check_result, needs_call};
use crate::provider::{AnyClient, Change, Context, Private, Saved, lock};
use crate::schema::tables::Words;
use crate::schema::{Contents, Field};
use crate::value::{Diagnostic, Error, Result, Severity, Value};

pub(crate) struct ApplyRequest {
    pub(crate) prior: Encoded,
    pub(crate) planned: Encoded,
    pub(crate) config: Encoded,
    pub(crate) identity: Encoded,
    pub(crate) private: Bytes,
    pub(crate) meta: Encoded,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Create,
    Update,
    Delete,
}

impl Operation {
    fn of(request: &ApplyRequest) -> Self {
        if request.planned.is_null() {
            Self::Delete
        } else if request.prior.is_null() {
            Self::Create
        } else {
            Self::Update
        }
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Update => "update",
            Self::Delete => "delete",
        }
    }
}

impl Instance {
    pub(crate) async fn apply(
        self: Arc<Self>,
        name: String,
        mut request: ApplyRequest,
    ) -> Outcome<Stored> {
        let operation = Operation::of(&request);
        let context = self.new_context();
        // With an error, a null state tells Terraform to keep what it had.
        let untouched = Stored { private: request.private.clone(), ..Stored::default() };
        if operation == Operation::Create {
            // In a replacement, these may be the old object's.
            request.private = Bytes::new();
            request.identity = Encoded::default();
        }
        let old_identity = request.identity.clone();
        let saved = Saved::default();
        let work = {
            let name = name.clone();
            let saved = Arc::clone(&saved);
            move |call: &Call| {
                let entry = call.instance.registry.resources.get(&name)?;
                let applying = Applying::new(call, entry, request, saved)?;
                match operation {
                    Operation::Create => applying.create(),
                    Operation::Update => applying.update(),
                    Operation::Delete => applying.delete(),
                }
            }
        };
        let finished = Arc::clone(&self).run_in(&context, work).await;
        let value = finished
            .or_else(|| self.last_checkpoint(&name, operation, &saved, &old_identity, &context))
            .unwrap_or(untouched);
        Outcome { value, diagnostics: take_diagnostics(&context, operation.verb(), &name) }
    }

    /// This runs none of the author's code, which has just failed.
    fn last_checkpoint(
        &self,
        name: &str,
        operation: Operation,
        saved: &Saved,
        old_identity: &Encoded,
        context: &Context,
    ) -> Option<Stored> {
        let entry = self.registry.resources.get(name).ok()?;
        let (state, private_then) = lock(saved).take()?;
        let state = entry.storable(state, context);
        // An identity that the author computes is left to the next read, unless it cannot change.
        let identity = if entry.has_own_identity() && !entry.resource().parts.mutable_identity {
            entry.decode_identity(old_identity).unwrap_or_default()
        } else {
            entry.identity_in(&state)
        };
        let private = match operation {
            Operation::Create => context.private_data().clone(),
            Operation::Update | Operation::Delete => private_then,
        };
        Some(Stored {
            state: entry.encode(&state).map_err(|error| context.report(error)).ok()?,
            identity: entry.encode_identity(&identity).unwrap_or_default(),
            private: private.0,
        })
    }
}

/// A decoded request.
struct Applying<'a> {
    call: &'a Call,
    entry: &'a ResourceEntry,
    client: AnyClient,
    change: Change,
    /// Null in a create.
    old_identity: Value,
}

impl<'a> Applying<'a> {
    fn new(
        call: &'a Call,
        entry: &'a ResourceEntry,
        request: ApplyRequest,
        saved: Saved,
    ) -> Result<Self> {
        let schema = entry.schema;
        let mut prior = entry.decode(&request.prior, call)?;
        let planned = Arc::new(entry.decode(&request.planned, call)?);
        let config = if schema.has(Contents::WRITE_ONLY) {
            Arc::new(entry.decode(&request.config, call)?)
        } else {
            Arc::default()
        };
        *call.context.private_data() = Private(request.private);
        if entry.awaits_adoption(call) {
            adopt(schema, &mut prior, &planned);
        }
        let prior = Arc::new(prior);
        let old_identity = entry.decode_identity(&request.identity)?;
        call.receive_meta(&request.meta)?;
        let change =
            Change { schema, prior, planned, config, saved, context: call.context.clone() };
        Ok(Self { call, entry, client: call.instance.client()?, change, old_identity })
    }

    fn create(self) -> Result<Stored> {
        let Self { call, entry, client, change, .. } = &self;
        call.start_timeout(entry.schema, "create", &change.planned);
        let answer = call.wait(entry.calls().create(client, change.clone()))?;
        self.store(answer)
    }

    fn update(self) -> Result<Stored> {
        let Self { call, entry, client, change, old_identity } = &self;
        if !needs_call(entry.schema, &change.planned, &change.prior)
            && !change.planned.has_unknown()
        {
            return self.store_plan();
        }
        call.start_timeout(entry.schema, "update", &change.planned);
        let update =
            async |prior: &Value| entry.calls().update(client, change.clone(), prior).await;
        let answer = call
            .wait(with_prior(call, entry, client, &change.prior, old_identity, update))?
            .ok_or_else(|| {
                Error::new("The object no longer exists. Plan again, with a refresh.")
            })?;
        self.store(answer)
    }

    fn delete(self) -> Result<Stored> {
        let Self { call, entry, client, change, old_identity } = &self;
        let context = &call.context;
        if !change.prior.is_null() {
            call.start_timeout(entry.schema, "delete", &change.prior);
            let delete =
                async |prior: &Value| entry.calls().delete(client, prior, context.clone()).await;
            call.wait(with_prior(call, entry, client, &change.prior, old_identity, delete))?;
        }
        // Any error makes Terraform keep the object, so what the author reported can only warn.
        let reported = std::mem::take(&mut *context.diagnostics());
        call.report(reported.into_iter().map(|d| Diagnostic { severity: Severity::Warning, ..d }));
        Ok(Stored::default())
    }

    /// Ends an update that needs no call to the API, as when only a spelling or a timeout changes.
    fn store_plan(&self) -> Result<Stored> {
        let Self { entry, client, change, old_identity, .. } = self;
        let identity = entry.identity_of_stored(client, &change.planned, old_identity);
        self.finish(&change.planned, &identity)
    }

    /// State now has the configuration's values, so nothing is left to adopt.
    fn finish(&self, state: &Value, identity: &Value) -> Result<Stored> {
        if self.entry.awaits_adoption(self.call) {
            self.call.context.private_data().remove(AWAITS_ADOPTION);
        }
        self.entry.stored(self.call, state, identity)
    }

    /// Stores what `create` or `update` returned, with an error wherever it breaks the plan.
    fn store(&self, answer: Value) -> Result<Stored> {
        let Self { call, entry, client, change, old_identity } = self;
        // What follows runs the author's parsers and comparisons, which may yet panic.
        change.keep(answer.clone());
        let state = entry.state_of(answer, &change.planned, Keep::UsersValues, call);

        let mut broken = check_result(entry.schema, &change.planned, &state, &change.prior);
        // A value that could not be stored has its error already.
        broken
            .retain(|error| !call.context.diagnostics().errors().any(|e| e.path == *error.path()));
        let is_broken =
            |field: &Field| broken.iter().any(|e| e.path().starts_with(&field.name.into()));
        let blames_identity =
            entry.schema.fields.iter().any(|f| f.is(Words::IDENTITY) && is_broken(f));
        call.report(broken.into_iter().map(|error| {
            let summary = format!("Inconsistent result for `{}`", error.path());
            error.with_summary(summary)
        }));

        let identity = entry
            .identity_of(client, &state)
            .and_then(|new| entry.next_identity(old_identity, new));
        let identity = identity.unwrap_or_else(|error| {
            if !blames_identity {
                call.context.report(error);
            }
            old_identity.clone()
        });
        self.finish(&state, &identity)
    }
}
