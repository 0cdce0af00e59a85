//! PlanResourceChange.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use bytes::Bytes;

use super::call::{Call, Deferral};
use super::encoded::{Encoded, Stored};
use super::instance::Instance;
use super::registry::ResourceEntry;
use super::supervise::Outcome;
use crate::plan::{
    Draft, DraftObject, Proposal, Withheld, adopt, clear_computed, keep_placeholders_unknown,
    with_client_defaults, with_prior_defaults,
};
use crate::provider::{PlanScope, Private, SharedPlan, lock};
use crate::schema::{Contents, listing};
use crate::value::{Path, Result, Value};

pub(crate) struct PlanRequest {
    pub(crate) prior: Encoded,
    pub(crate) config: Encoded,
    pub(crate) identity: Encoded,
    pub(crate) private: Bytes,
    pub(crate) meta: Encoded,
    pub(crate) allows_deferral: bool,
}

#[derive(Default)]
pub(crate) struct Planned {
    pub(crate) object: Stored,
    pub(crate) replace: Vec<Path>,
    pub(crate) deferral: Option<Deferral>,
}

impl Instance {
    pub(crate) async fn plan(
        self: Arc<Self>,
        name: String,
        request: PlanRequest,
    ) -> Outcome<Planned> {
        self.run("plan", name, |call, name| {
            plan(call, call.instance.registry.resources.get(name)?, request)
        })
        .await
    }
}

fn plan(call: &Call, entry: &ResourceEntry, request: PlanRequest) -> Result<Planned> {
    let stored = Rc::new(entry.decode(&request.prior, call)?);
    let mut prior = Rc::clone(&stored);
    let mut config = entry.decode(&request.config, call)?;
    clear_computed(entry.schema, &mut config);
    let config = Rc::new(config);
    *call.context.private_data() = Private(request.private);
    call.receive_meta(&request.meta)?;
    let asked = desired(call, entry, &config, &prior)?;
    let mut desired = Rc::clone(&asked);
    let mut withheld = Withheld::default();
    if entry.awaits_adoption(call) {
        let adopted = adopt(entry.schema, Rc::make_mut(&mut prior), &desired);
        withheld = Withheld::take(entry.schema, Rc::make_mut(&mut desired), &prior, &stored);
        warn_of_adoption(call, &adopted);
    }

    // A destroy plans nothing, but each object that goes still has its hooks run.
    let is_destroy = config.is_null();
    let (mut proposal, mut draft) =
        Proposal::new(entry.schema, if is_destroy { &prior } else { &desired }, &prior, &stored);
    // Hooks must not take a stand-in for the value that they will see at apply.
    proposal.objects.retain(|object| !withheld.holds(&object.path));
    withheld.swap(&mut draft);
    let shared = Rc::new(SharedPlan {
        ty: Arc::clone(entry.ty()),
        config: Rc::clone(&config),
        desired: Rc::clone(&desired),
        draft: RefCell::new(if is_destroy { Draft::default() } else { draft }),
        client: call.instance.client().ok(),
        context: call.context.clone(),
    });
    let is_waiting = request.allows_deferral && call.instance.is_config_unknown();
    let deferral = match call.wait(run_hooks(entry, &shared, &proposal.objects, &prior)) {
        Ok(()) => is_waiting.then_some(Deferral::ProviderConfigUnknown),
        Err(error) => Some(call.defer(error, request.allows_deferral)?),
    };
    let mut draft = Draft::default();
    if !is_destroy {
        draft = shared.draft.take();
        withheld.swap(&mut draft);
        draft = proposal.finish(draft, &asked, shared.client.is_some())?;
        withheld.swap(&mut draft);
    }
    if lock(&call.instance.configured).has_placeholder_blocks {
        keep_placeholders_unknown(entry.schema, &config, &mut draft.planned);
    }

    let keeps_object = !prior.is_null() && (is_destroy || !entry.resource().parts.mutable_identity);
    let identity = match entry.decode_identity(&request.identity)? {
        stored if !stored.is_null() && (keeps_object || draft.planned == *prior) => stored,
        _ => entry.identity_in(&draft.planned),
    };
    Ok(Planned {
        object: entry.stored(call, &draft.planned, &identity)?,
        replace: draft.replace,
        deferral,
    })
}

/// The configuration with its defaults.
fn desired(
    call: &Call,
    entry: &ResourceEntry,
    config: &Rc<Value>,
    prior: &Value,
) -> Result<Rc<Value>> {
    let client = call.instance.client().ok();
    let needs_client = entry.schema.has(Contents::CLIENT_DEFAULT);
    if needs_client && client.is_none() {
        return with_prior_defaults(entry.schema, config, prior).map(Rc::new);
    }
    let desired =
        match with_client_defaults(entry.schema, config, client.as_deref().map(|c| c as _))? {
            Cow::Borrowed(_) => Rc::clone(config),
            Cow::Owned(desired) => Rc::new(desired),
        };
    if needs_client {
        entry.hide_secrets(&desired, &call.context);
    }
    Ok(desired)
}

fn warn_of_adoption(call: &Call, names: &[&str]) {
    if !names.is_empty() {
        let detail = format!(
            "The import could not check {}, which the API does not return. State takes what is \
             configured, and the object does not. If it should, apply with `-replace`.",
            listing(names, "and")
        );
        call.context.warn("An imported object is taken to match its configuration", detail);
    }
}

/// Runs the hooks of fields, the innermost first, and then the resource's.
async fn run_hooks(
    entry: &ResourceEntry,
    plan: &Rc<SharedPlan>,
    objects: &[DraftObject<'_>],
    prior: &Rc<Value>,
) -> Result<()> {
    let scope = |schema, path: &Path, prior| PlanScope {
        plan: Rc::clone(plan),
        schema,
        path: path.clone(),
        prior,
    };
    for object in objects {
        let mut own_scope = None;
        for hook in object.schema.fields.iter().flat_map(|field| field.extras.hooks) {
            let own_scope = own_scope.get_or_insert_with(|| {
                if object.path.is_root() {
                    scope(object.schema, &object.path, Rc::clone(prior))
                } else {
                    scope(object.schema, &object.path, Rc::new(object.prior.clone()))
                }
            });
            hook(Box::new(own_scope.clone())).await.map_err(|error| error.at(&object.path))?;
        }
    }
    entry
        .calls()
        .plan(plan.client.as_ref(), scope(entry.schema, &Path::root(), Rc::clone(prior)))
        .await
}
