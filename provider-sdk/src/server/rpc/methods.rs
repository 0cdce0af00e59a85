//! The RPCs that have one answer, other than those for schemas.

use provider_sdk_proto::tfplugin6::{
    self as pb, apply_resource_change, call_function, close_ephemeral_resource, configure_provider,
    generate_resource_config, import_resource_state, move_resource_state, open_ephemeral_resource,
    plan_action, plan_resource_change, read_data_source, read_resource, renew_ephemeral_resource,
    stop_provider, upgrade_resource_identity, upgrade_resource_state, validate_provider_config,
    validate_resource_config,
};

use super::convert::{
    self, allows_deferral, deferred, encoded, encoded_identity, identity, raw_state, value,
};
use super::incoming::Rpc;
use crate::dispatch::{
    ApplyRequest, Concept, ImportBy, Leased, PlanRequest, ReadRequest, Registry,
};
use crate::provider::MoveSource;
use crate::value::{Diagnostic, Diagnostics};

const EPHEMERAL: &str = "tf_ephemeral_resource_type";

/// Every concept's answer to validation has these bytes.
type Validated = validate_resource_config::Response;

async fn validate<H: 'static>(
    rpc: Rpc,
    log_field: &str,
    concept: fn(&Registry) -> &Concept<H>,
    (name, config): (String, Option<pb::DynamicValue>),
    allows_write_only: bool,
) -> Validated {
    let outcome =
        rpc.about(log_field, &name).validate(concept, name, encoded(config), allows_write_only);
    Validated { diagnostics: rpc.finish(outcome.await).1 }
}

pub(super) async fn validate_resource(
    rpc: Rpc,
    req: validate_resource_config::Request,
) -> Validated {
    let allows_write_only =
        req.client_capabilities.is_some_and(|c| c.write_only_attributes_allowed);
    validate(
        rpc,
        "tf_resource_type",
        |r| &r.resources,
        (req.type_name, req.config),
        allows_write_only,
    )
    .await
}

pub(super) async fn validate_data_source(
    rpc: Rpc,
    req: pb::validate_data_resource_config::Request,
) -> Validated {
    validate(rpc, "tf_data_source_type", |r| &r.data_sources, (req.type_name, req.config), false)
        .await
}

pub(super) async fn validate_ephemeral(
    rpc: Rpc,
    req: pb::validate_ephemeral_resource_config::Request,
) -> Validated {
    validate(rpc, EPHEMERAL, |r| &r.ephemerals, (req.type_name, req.config), false).await
}

pub(super) async fn validate_list(
    rpc: Rpc,
    req: pb::validate_list_resource_config::Request,
) -> Validated {
    validate(rpc, "tf_list_resource_type", |r| &r.lists, (req.type_name, req.config), false).await
}

/// Every client that has actions has write-only values.
pub(super) async fn validate_action(
    rpc: Rpc,
    req: pb::validate_action_config::Request,
) -> Validated {
    validate(rpc, "tf_action_type", |r| &r.actions, (req.action_type, req.config), true).await
}

pub(super) async fn validate_provider(
    rpc: Rpc,
    req: validate_provider_config::Request,
) -> validate_provider_config::Response {
    let outcome = rpc.instance().validate_provider(encoded(req.config)).await;
    validate_provider_config::Response { diagnostics: rpc.finish(outcome).1 }
}

pub(super) async fn configure(
    rpc: Rpc,
    req: configure_provider::Request,
) -> configure_provider::Response {
    let outcome = rpc.instance().configure(encoded(req.config), req.terraform_version).await;
    configure_provider::Response { diagnostics: rpc.finish(outcome).1 }
}

pub(super) async fn stop(rpc: Rpc, _: stop_provider::Request) -> stop_provider::Response {
    rpc.instance().stop();
    rpc.log_end(Diagnostics::new());
    stop_provider::Response::default()
}

pub(super) async fn upgrade_state(
    rpc: Rpc,
    req: upgrade_resource_state::Request,
) -> upgrade_resource_state::Response {
    let raw = raw_state(req.raw_state.unwrap_or_default());
    let outcome = rpc.resource(&req.type_name).upgrade_state(req.type_name, req.version, raw).await;
    let (state, diagnostics) = rpc.finish(outcome);
    upgrade_resource_state::Response { upgraded_state: value(state), diagnostics }
}

pub(super) async fn upgrade_identity(
    rpc: Rpc,
    req: upgrade_resource_identity::Request,
) -> upgrade_resource_identity::Response {
    let raw = raw_state(req.raw_identity.unwrap_or_default());
    let outcome =
        rpc.resource(&req.type_name).upgrade_identity(req.type_name, req.version, raw).await;
    let (upgraded, diagnostics) = rpc.finish(outcome);
    upgrade_resource_identity::Response {
        upgraded_identity: identity(upgraded.or(Some(Default::default()))),
        diagnostics,
    }
}

pub(super) async fn move_state(
    rpc: Rpc,
    req: move_resource_state::Request,
) -> move_resource_state::Response {
    let source = MoveSource {
        provider: req.source_provider_address,
        type_name: req.source_type_name,
        version: req.source_schema_version.try_into().unwrap_or(u32::MAX),
        state: raw_state(req.source_state.unwrap_or_default()),
        identity_version: req.source_identity_schema_version.try_into().unwrap_or(u32::MAX),
        identity: req.source_identity.filter(|raw| !raw.json.is_empty()).map(raw_state),
    };
    let outcome = rpc.resource(&req.target_type_name).move_state(
        req.target_type_name,
        source,
        req.source_private,
    );
    let (object, diagnostics) = rpc.finish(outcome.await);
    move_resource_state::Response {
        target_state: value(object.state),
        target_identity: identity(object.identity),
        target_private: object.private,
        diagnostics,
    }
}

pub(super) async fn read(rpc: Rpc, req: read_resource::Request) -> read_resource::Response {
    let request = ReadRequest {
        state: encoded(req.current_state),
        identity: encoded_identity(req.current_identity),
        private: req.private,
        meta: encoded(req.provider_meta),
        allows_deferral: allows_deferral(req.client_capabilities),
    };
    let ((object, deferral), diagnostics) =
        rpc.finish(rpc.resource(&req.type_name).read(req.type_name, request).await);
    read_resource::Response {
        new_state: value(object.state),
        new_identity: identity(object.identity),
        private: object.private,
        deferred: deferred(deferral),
        diagnostics,
    }
}

pub(super) async fn plan(
    rpc: Rpc,
    req: plan_resource_change::Request,
) -> plan_resource_change::Response {
    let request = PlanRequest {
        prior: encoded(req.prior_state),
        config: encoded(req.config),
        identity: encoded_identity(req.prior_identity),
        private: req.prior_private,
        meta: encoded(req.provider_meta),
        allows_deferral: allows_deferral(req.client_capabilities),
    };
    let (plan, diagnostics) =
        rpc.finish(rpc.resource(&req.type_name).plan(req.type_name, request).await);
    plan_resource_change::Response {
        planned_state: value(plan.object.state),
        planned_identity: identity(plan.object.identity),
        planned_private: plan.object.private,
        requires_replace: plan.replace.iter().map(convert::path).collect(),
        legacy_type_system: false,
        deferred: deferred(plan.deferral),
        diagnostics,
    }
}

pub(super) async fn apply(
    rpc: Rpc,
    req: apply_resource_change::Request,
) -> apply_resource_change::Response {
    let request = ApplyRequest {
        prior: encoded(req.prior_state),
        planned: encoded(req.planned_state),
        config: encoded(req.config),
        identity: encoded_identity(req.planned_identity),
        private: req.planned_private,
        meta: encoded(req.provider_meta),
    };
    let (object, diagnostics) =
        rpc.finish(rpc.resource(&req.type_name).apply(req.type_name, request).await);
    apply_resource_change::Response {
        new_state: value(object.state),
        new_identity: identity(object.identity),
        private: object.private,
        legacy_type_system: false,
        diagnostics,
    }
}

pub(super) async fn import(
    rpc: Rpc,
    req: import_resource_state::Request,
) -> import_resource_state::Response {
    let by = match req.identity.and_then(|identity| identity.identity_data) {
        Some(identity) if req.id.is_empty() => ImportBy::Identity(encoded(Some(identity))),
        _ => ImportBy::Id(req.id),
    };
    let (type_name, allows_deferral) = (req.type_name, allows_deferral(req.client_capabilities));
    let outcome = rpc.resource(&type_name).import(type_name.clone(), by, allows_deferral).await;
    let ((object, deferral), diagnostics) = rpc.finish(outcome);
    let imported = object.map(|object| import_resource_state::ImportedResource {
        type_name,
        state: value(object.state),
        identity: identity(object.identity),
        private: object.private,
    });
    let imported_resources = imported.into_iter().collect();
    import_resource_state::Response {
        imported_resources,
        deferred: deferred(deferral),
        diagnostics,
    }
}

pub(super) async fn generate_config(
    rpc: Rpc,
    req: generate_resource_config::Request,
) -> generate_resource_config::Response {
    let outcome =
        rpc.resource(&req.type_name).generate_config(req.type_name, encoded(req.state)).await;
    let (config, diagnostics) = rpc.finish(outcome);
    generate_resource_config::Response { config: value(config), diagnostics }
}

pub(super) async fn read_data_source(
    rpc: Rpc,
    req: read_data_source::Request,
) -> read_data_source::Response {
    let (config, meta) = (encoded(req.config), encoded(req.provider_meta));
    let instance = rpc.about("tf_data_source_type", &req.type_name);
    let outcome = instance.read_data_source(
        req.type_name,
        config,
        meta,
        allows_deferral(req.client_capabilities),
    );
    let ((state, deferral), diagnostics) = rpc.finish(outcome.await);
    read_data_source::Response { state: value(state), deferred: deferred(deferral), diagnostics }
}

pub(super) async fn open(
    rpc: Rpc,
    req: open_ephemeral_resource::Request,
) -> open_ephemeral_resource::Response {
    let instance = rpc.about(EPHEMERAL, &req.type_name);
    let outcome =
        instance.open(req.type_name, encoded(req.config), allows_deferral(req.client_capabilities));
    let (Leased { result, private, renew_at, deferral }, diagnostics) = rpc.finish(outcome.await);
    open_ephemeral_resource::Response {
        result: value(result),
        private: Some(private),
        renew_at: renew_at.map(convert::timestamp),
        deferred: deferred(deferral),
        diagnostics,
    }
}

pub(super) async fn renew(
    rpc: Rpc,
    req: renew_ephemeral_resource::Request,
) -> renew_ephemeral_resource::Response {
    let outcome =
        rpc.about(EPHEMERAL, &req.type_name).renew(req.type_name, req.private.unwrap_or_default());
    let (Leased { private, renew_at, .. }, diagnostics) = rpc.finish(outcome.await);
    renew_ephemeral_resource::Response {
        private: Some(private),
        renew_at: renew_at.map(convert::timestamp),
        diagnostics,
    }
}

pub(super) async fn close(
    rpc: Rpc,
    req: close_ephemeral_resource::Request,
) -> close_ephemeral_resource::Response {
    let outcome =
        rpc.about(EPHEMERAL, &req.type_name).close(req.type_name, req.private.unwrap_or_default());
    close_ephemeral_resource::Response { diagnostics: rpc.finish(outcome.await).1 }
}

pub(super) async fn plan_action(rpc: Rpc, req: plan_action::Request) -> plan_action::Response {
    let instance = rpc.about("tf_action_type", &req.action_type);
    let outcome = instance.plan_action(
        req.action_type,
        encoded(req.config),
        allows_deferral(req.client_capabilities),
    );
    let (deferral, diagnostics) = rpc.finish(outcome.await);
    plan_action::Response { deferred: deferred(deferral), diagnostics }
}

pub(super) async fn call_function(
    rpc: Rpc,
    req: call_function::Request,
) -> call_function::Response {
    let arguments = req.arguments.into_iter().map(Some).map(encoded).collect();
    match rpc.about("tf_function_name", &req.name).call_function(req.name, arguments).await {
        Ok(result) => {
            rpc.log_end(Diagnostics::new());
            call_function::Response { result: value(result), error: None }
        }
        Err(error) => {
            rpc.log_end(Diagnostic::error("The function failed", &error.text).into());
            let function_argument = error.argument.and_then(|position| position.try_into().ok());
            call_function::Response {
                result: None,
                error: Some(pb::FunctionError { text: error.text, function_argument }),
            }
        }
    }
}
