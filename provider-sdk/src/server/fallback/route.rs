//! The RPCs that are about one type: who owns it, and how a failure is answered.

use bytes::Bytes;
use prost::Message;
use prost::encoding::message;
use provider_sdk_proto::tfplugin6::{
    self as pb, call_function, invoke_action, move_resource_state,
};

use crate::dispatch::Registry;
use crate::server::rpc::Refusable;

#[derive(Clone, Copy)]
pub(super) struct Route {
    owner: Owner,
    pub(super) answer: Answer,
}

/// The table in which a request's name is looked up.
#[derive(Clone, Copy)]
enum Owner {
    Resource,
    MoveTarget,
    DataSource,
    Ephemeral,
    List,
    Action,
    Function,
}

#[derive(Clone, Copy)]
pub(super) enum Answer {
    /// One message, with its diagnostics in the field of this number.
    Unary(u32),
    FunctionResult,
    ListEvents,
    ActionEvents,
}

/// The start of every routed request but a move's.
#[derive(Message)]
struct Named {
    #[prost(string, tag = "1")]
    name: String,
}

impl Route {
    /// Takes protocol 6's name for the RPC.
    pub(super) fn of(method: &str) -> Option<Self> {
        use Answer::{ActionEvents, FunctionResult, ListEvents, Unary};
        let (owner, answer) = match method {
            "ValidateResourceConfig" => (Owner::Resource, Unary(1)),
            "UpgradeResourceState"
            | "UpgradeResourceIdentity"
            | "ReadResource"
            | "ImportResourceState"
            | "GenerateResourceConfig" => (Owner::Resource, Unary(2)),
            "ApplyResourceChange" => (Owner::Resource, Unary(3)),
            "PlanResourceChange" => (Owner::Resource, Unary(4)),
            "MoveResourceState" => (Owner::MoveTarget, Unary(2)),
            "ValidateDataResourceConfig" => (Owner::DataSource, Unary(1)),
            "ReadDataSource" => (Owner::DataSource, Unary(2)),
            "ValidateEphemeralResourceConfig"
            | "OpenEphemeralResource"
            | "RenewEphemeralResource"
            | "CloseEphemeralResource" => (Owner::Ephemeral, Unary(1)),
            "ValidateListResourceConfig" => (Owner::List, Unary(1)),
            "ListResource" => (Owner::List, ListEvents),
            "ValidateActionConfig" | "PlanAction" => (Owner::Action, Unary(1)),
            "InvokeAction" => (Owner::Action, ActionEvents),
            "CallFunction" => (Owner::Function, FunctionResult),
            _ => return None,
        };
        Some(Self { owner, answer })
    }

    /// Whether Rust answers `request`. It does if no name can be read, since it says so best.
    pub(super) fn is_for_rust(self, registry: &Registry, request: Bytes) -> bool {
        let name = match self.owner {
            Owner::MoveTarget => {
                move_resource_state::Request::decode(request).map(|moved| moved.target_type_name)
            }
            _ => Named::decode(request).map(|named| named.name),
        };
        let Ok(name) = name else { return true };
        match self.owner {
            Owner::Resource | Owner::MoveTarget => registry.resources.has(&name),
            Owner::DataSource => registry.data_sources.has(&name),
            Owner::Ephemeral => registry.ephemerals.has(&name),
            Owner::List => registry.lists.has(&name),
            Owner::Action => registry.actions.has(&name),
            Owner::Function => registry.functions.has(&name),
        }
    }
}

impl Answer {
    /// A message that holds only `diagnostics`. For errors without a new state, Terraform keeps the
    /// state that it had.
    pub(super) fn with(self, diagnostics: Vec<pb::Diagnostic>) -> Bytes {
        let bytes = match self {
            Self::Unary(field) => {
                let mut bytes = Vec::new();
                message::encode_repeated(field, &diagnostics, &mut bytes);
                bytes
            }
            Self::FunctionResult => call_function::Response::refusal(diagnostics).encode_to_vec(),
            Self::ListEvents => pb::list_resource::Event::refusal(diagnostics).encode_to_vec(),
            Self::ActionEvents => invoke_action::Event::refusal(diagnostics).encode_to_vec(),
        };
        bytes.into()
    }
}
