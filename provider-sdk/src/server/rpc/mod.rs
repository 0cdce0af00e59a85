//! Maps the messages of protocols 5 and 6 to dispatch's functions and back.

mod bounds;
mod convert;
mod describe;
mod incoming;
mod methods;
mod schema;
mod schema_bytes;
mod schema_v5;
mod streams;

use std::sync::Arc;

use bytes::Bytes;
use provider_sdk_proto::tfplugin6 as pb;

use self::incoming::Incoming;
pub(super) use self::schema_v5::check_pinned as check_protocol_5;
#[cfg(feature = "fallback")]
pub(super) use self::{
    describe::schemas_as_json, incoming::Refusable, schema_v5::metadata_in_protocol_5,
};
use super::backend::{Backend, Protocol, Reply, Session};
use crate::dispatch::{Instance, Registry, Scheduler};

/// Serves what an author has added to a `Server`.
pub(super) struct RegistryBackend {
    pub(super) registry: Arc<Registry>,
    pub(super) address: Arc<str>,
    pub(super) protocols: Vec<Protocol>,
    pub(super) scheduler: Arc<Scheduler>,
}

impl Backend for RegistryBackend {
    fn name(&self) -> &str {
        &self.registry.name
    }

    fn address(&self) -> &str {
        &self.address
    }

    fn protocols(&self) -> &[Protocol] {
        // A client that is too old learns more from a diagnostic than from a failed handshake.
        if self.protocols == [Protocol::V6] {
            &[Protocol::V5, Protocol::V6]
        } else {
            &self.protocols
        }
    }

    fn description(&self) -> Option<String> {
        Some(self.describe())
    }

    fn respell(&self, question: &str) -> Option<String> {
        self.registry.respell(question).ok()
    }

    fn session(&self) -> Arc<dyn Session> {
        let instance =
            Arc::new(Instance::new(Arc::clone(&self.registry), Arc::clone(&self.scheduler)));
        let pinned = self.protocols.first().copied().filter(|_| self.protocols.len() == 1);
        Arc::new(Router { instance, address: Arc::clone(&self.address), pinned })
    }
}

/// Finds the function for each RPC.
struct Router {
    instance: Arc<Instance>,
    address: Arc<str>,
    pinned: Option<Protocol>,
}

impl Session for Router {
    fn stop(&self) {
        self.instance.stop();
    }

    fn call(
        self: Arc<Self>,
        protocol: Protocol,
        method: &str,
        request: Result<Bytes, String>,
    ) -> Option<Reply> {
        let request = match (self.pinned, protocol) {
            (Some(Protocol::V6), Protocol::V5) => {
                Err(schema_v5::too_old("It speaks only plugin protocol 6."))
            }
            _ => (request.and_then(|bytes| bounds::check(method, &bytes).map(|()| bytes)))
                .map_err(incoming::unreadable),
        };
        let is_pinned = self.pinned.is_some();
        let call =
            Incoming::new(Arc::clone(&self.instance), &self.address, protocol, method, request);
        Some(match method {
            "GetMetadata" if protocol == Protocol::V5 => call.unary(schema_v5::metadata),
            "GetMetadata" => call.unary(schema::metadata),
            "GetSchema" => call.unary(move |rpc, _: pb::get_provider_schema::Request| {
                schema_v5::provider_schema(rpc, is_pinned)
            }),
            "GetProviderSchema" => call
                .encoded::<_, pb::get_provider_schema::Response, _>(schema_bytes::provider_schema),
            "GetResourceIdentitySchemas" => call.unary(schema::identity_schemas),
            "GetFunctions" => call.unary(schema::functions),
            "ValidateProviderConfig" | "PrepareProviderConfig" => {
                call.unary(methods::validate_provider)
            }
            "ValidateResourceConfig" | "ValidateResourceTypeConfig" => {
                call.unary(methods::validate_resource)
            }
            "ValidateDataResourceConfig" | "ValidateDataSourceConfig" => {
                call.unary(methods::validate_data_source)
            }
            "ValidateEphemeralResourceConfig" => call.unary(methods::validate_ephemeral),
            "ValidateListResourceConfig" => call.unary(methods::validate_list),
            "ValidateActionConfig" => call.unary(methods::validate_action),
            "ConfigureProvider" | "Configure" => call.unary(methods::configure),
            "UpgradeResourceState" => call.unary(methods::upgrade_state),
            "UpgradeResourceIdentity" => call.unary(methods::upgrade_identity),
            "MoveResourceState" => call.unary(methods::move_state),
            "ReadResource" => call.unary(methods::read),
            "PlanResourceChange" => call.unary(methods::plan),
            "ApplyResourceChange" => call.unary(methods::apply),
            "ImportResourceState" => call.unary(methods::import),
            "GenerateResourceConfig" => call.unary(methods::generate_config),
            "ReadDataSource" => call.unary(methods::read_data_source),
            "OpenEphemeralResource" => call.unary(methods::open),
            "RenewEphemeralResource" => call.unary(methods::renew),
            "CloseEphemeralResource" => call.unary(methods::close),
            "CallFunction" => call.unary(methods::call_function),
            "PlanAction" => call.unary(methods::plan_action),
            "InvokeAction" => call.stream(streams::invoke_action),
            "ListResource" => call.stream(streams::list),
            "StopProvider" | "Stop" => call.unary(methods::stop),
            _ => return None,
        })
    }
}
