//! Each of the 28 RPCs in each protocol: a good request, an unknown type, and broken bytes.

use std::collections::BTreeSet;
use std::fmt::Debug;

use bytes::Bytes;
use prost::Message;
use provider_sdk::Protocol;
use provider_sdk::value::{Type, Value};
use provider_sdk_proto::tfplugin5 as v5;
use provider_sdk_proto::tfplugin6::invoke_action::event::Type as Event;
use provider_sdk_proto::tfplugin6::*;
use provider_sdk_tests::wire::unpack;
use serde_json::json;

use super::cloud::{Machine, Quota};
use super::ephemeral::Token;
use super::grpc::{Session, attribute, config, drain, object};

const MACHINE: &str = "cloud_machine";
const TOKEN: &str = "cloud_token";
const RESTART: &str = "cloud_restart";

/// A message that can hold errors.
trait Answer: Message + Default + Debug {
    fn errors(&self) -> Vec<String>;
}

fn errors(diagnostics: &[Diagnostic]) -> Vec<String> {
    let errors = diagnostics.iter().filter(|d| d.severity() == diagnostic::Severity::Error);
    errors.map(|error| format!("{}: {}", error.summary, error.detail)).collect()
}

macro_rules! answers {
    ($($($module:ident)::+),+) => {$(
        impl Answer for $($module)::+::Response {
            fn errors(&self) -> Vec<String> {
                errors(&self.diagnostics)
            }
        }
    )+};
}

answers! {
    get_metadata, v5::get_metadata, get_provider_schema, v5::get_provider_schema, get_functions,
    get_resource_identity_schemas, validate_provider_config, validate_resource_config,
    validate_data_resource_config, validate_ephemeral_resource_config, validate_action_config,
    validate_list_resource_config, configure_provider, upgrade_resource_state, move_resource_state,
    upgrade_resource_identity, read_resource, plan_resource_change, apply_resource_change,
    import_resource_state, generate_resource_config, read_data_source, open_ephemeral_resource,
    renew_ephemeral_resource, close_ephemeral_resource, plan_action
}

impl Answer for call_function::Response {
    fn errors(&self) -> Vec<String> {
        self.error.iter().map(|error| error.text.clone()).collect()
    }
}

impl Answer for stop_provider::Response {
    fn errors(&self) -> Vec<String> {
        Some(self.error.clone()).into_iter().filter(|error| !error.is_empty()).collect()
    }
}

impl Answer for list_resource::Event {
    fn errors(&self) -> Vec<String> {
        errors(&self.diagnostic)
    }
}

impl Answer for invoke_action::Event {
    fn errors(&self) -> Vec<String> {
        match self.r#type.as_ref().expect("an empty event crashes Terraform") {
            Event::Completed(completed) => errors(&completed.diagnostics),
            Event::Progress(_) => Vec::new(),
        }
    }
}

/// Makes each call badly and then well, on one connection.
struct Tour {
    session: Session,
    visited: BTreeSet<&'static str>,
}

impl Tour {
    async fn refuses<R: Answer>(&self, rpc: &str, request: &[u8], text: &str) {
        let answers: Vec<R> = drain(self.session.start_raw(rpc, request).await).await;
        let errors: Vec<_> = answers.iter().flat_map(R::errors).collect();
        assert!(errors.len() == 1 && errors[0].contains(text), "{rpc}: {answers:?}");
    }

    /// The last message of the answer to the good request.
    async fn visit<R: Answer>(&mut self, rpc: &'static str, request: &impl Message) -> R {
        // A field that claims more bytes than follow.
        self.refuses::<R>(rpc, b"\x0a\x7fshort", "cannot read Terraform's request").await;
        let mut answers: Vec<R> = self.session.all(rpc, request).await;
        assert!(answers.iter().all(|answer| answer.errors().is_empty()), "{rpc}: {answers:?}");
        assert!(self.visited.insert(rpc));
        answers.pop().expect(rpc)
    }

    /// For a request that names a type.
    async fn named<R: Answer, Q: Message>(
        &mut self,
        rpc: &'static str,
        name: &str,
        request: impl Fn(String) -> Q,
    ) -> R {
        let unknown = request("cloud_nothing".into()).encode_to_vec();
        self.refuses::<R>(rpc, &unknown, r#"named "cloud_nothing""#).await;
        self.visit(rpc, &request(name.into())).await
    }

    /// For a request that names a type and holds a value.
    async fn valued<R: Answer, Q: Message>(
        &mut self,
        rpc: &'static str,
        (name, value): (&str, Option<DynamicValue>),
        request: impl Fn(String, Option<DynamicValue>) -> Q,
    ) -> R {
        let broken = request(name.into(), garbage()).encode_to_vec();
        self.refuses::<R>(rpc, &broken, "cannot read").await;
        self.named(rpc, name, |name| request(name, value.clone())).await
    }
}

/// Starts with the one byte that msgpack never uses.
fn garbage() -> Option<DynamicValue> {
    Some(DynamicValue { msgpack: Bytes::from_static(b"\xc1\x00"), json: Bytes::new() })
}

fn raw(json: serde_json::Value) -> Option<RawState> {
    Some(RawState { json: json.to_string().into(), ..Default::default() })
}

/// A request with the given fields, and defaults for the rest.
macro_rules! request {
    ($module:ident { $($field:ident $(: $value:expr)?),* }) => {{
        #[allow(clippy::needless_update)]
        let request = $module::Request { $($field $(: $value)?,)* ..Default::default() };
        request
    }};
}
pub(super) use request;

const CAPABILITIES: Option<ServerCapabilities> = Some(ServerCapabilities {
    plan_destroy: true,
    get_provider_schema_optional: true,
    move_resource_state: true,
    generate_resource_config: true,
});

/// The two answers whose type depends on the protocol.
macro_rules! describe {
    ($tour:ident, $protocol:ident) => {{
        use provider_sdk_proto::$protocol::{get_metadata, get_provider_schema};
        let metadata: get_metadata::Response = $tour.visit("GetMetadata", &()).await;
        assert_eq!(metadata.server_capabilities, CAPABILITIES);
        assert_eq!(metadata.resources[0].type_name, MACHINE);
        assert_eq!(metadata.data_sources[0].type_name, "cloud_quota");
        assert_eq!(metadata.ephemeral_resources[0].type_name, TOKEN);
        assert_eq!(metadata.list_resources[0].type_name, MACHINE);
        assert_eq!(metadata.actions[0].type_name, RESTART);

        let schema: get_provider_schema::Response = $tour.visit("GetProviderSchema", &()).await;
        assert_eq!(schema.server_capabilities, CAPABILITIES);
        let restart = schema.action_schemas[RESTART].schema.clone().unwrap().block.unwrap();
        let write_only = restart.attributes.iter().filter(|attribute| attribute.write_only);
        assert_eq!(write_only.map(|attribute| &*attribute.name).collect::<Vec<_>>(), ["password"]);
        let names: BTreeSet<_> = metadata.functions.iter().map(|function| &function.name).collect();
        assert_eq!(names, schema.functions.keys().collect());
        schema.functions
    }};
}

async fn provider(tour: &mut Tour, protocol: Protocol) {
    let functions = match protocol {
        Protocol::V5 => describe!(tour, tfplugin5),
        _ => describe!(tour, tfplugin6),
    };
    let answer: get_functions::Response = tour.visit("GetFunctions", &()).await;
    assert!(answer.functions.contains_key("greet"));
    assert_eq!(answer.functions, functions);
    let answer: get_resource_identity_schemas::Response =
        tour.visit("GetResourceIdentitySchemas", &()).await;
    assert_eq!(answer.identity_schemas[MACHINE].identity_attributes[0].name, "name");

    let _: stop_provider::Response = tour.visit("StopProvider", &()).await;
    let settings = config(json!({"region": "north"}));
    let (rpc, request) =
        ("ValidateProviderConfig", |config| request!(validate_provider_config { config }));
    let broken = request(garbage()).encode_to_vec();
    tour.refuses::<validate_provider_config::Response>(rpc, &broken, "cannot read").await;
    let _: validate_provider_config::Response = tour.visit(rpc, &request(settings.clone())).await;
    let (rpc, request) = ("ConfigureProvider", |config| request!(configure_provider { config }));
    let broken = request(garbage()).encode_to_vec();
    tour.refuses::<configure_provider::Response>(rpc, &broken, "cannot read").await;
    let _: configure_provider::Response = tour.visit(rpc, &request(settings)).await;
}

async fn resource(tour: &mut Tour) {
    let wanted = config(json!({"name": "web"}));
    let stored = json!({"name": "web", "size": 1, "url": "cloud://web"});
    let expected = Value::from_json(
        stored.to_string().as_bytes(),
        &<Machine as provider_sdk::Model>::value_type(),
    )
    .unwrap();

    let request = |type_name, config| request!(validate_resource_config { type_name, config });
    let _: validate_resource_config::Response =
        tour.valued("ValidateResourceConfig", (MACHINE, wanted.clone()), request).await;

    let request = |type_name, config| request!(plan_resource_change { type_name, config });
    let plan: plan_resource_change::Response =
        tour.valued("PlanResourceChange", (MACHINE, wanted.clone()), request).await;
    assert!(attribute(&object::<Machine>(&plan.planned_state), "url").is_unknown());

    let request = |type_name, planned_state| {
        request!(apply_resource_change { type_name, planned_state, config: wanted.clone() })
    };
    let applied: apply_resource_change::Response =
        tour.valued("ApplyResourceChange", (MACHINE, plan.planned_state), request).await;
    assert_eq!(object::<Machine>(&applied.new_state), expected);

    let request = |type_name, current_state| request!(read_resource { type_name, current_state });
    let read: read_resource::Response =
        tour.valued("ReadResource", (MACHINE, applied.new_state), request).await;
    assert_eq!(object::<Machine>(&read.new_state), expected);

    let request = |type_name, state| request!(generate_resource_config { type_name, state });
    let stateless = request(MACHINE.into(), None).encode_to_vec();
    tour.refuses::<generate_resource_config::Response>(
        "GenerateResourceConfig",
        &stateless,
        "1.14.1",
    )
    .await;
    let generated: generate_resource_config::Response =
        tour.valued("GenerateResourceConfig", (MACHINE, read.new_state), request).await;
    let generated = object::<Machine>(&generated.config);
    assert_eq!(
        (attribute(&generated, "name"), attribute(&generated, "size")),
        (&"web".into(), &Value::Null)
    );

    let request = |type_name| request!(import_resource_state { type_name, id: "web".into() });
    let import: import_resource_state::Response =
        tour.named("ImportResourceState", MACHINE, request).await;
    assert_eq!(import.imported_resources[0].identity, read.new_identity);

    let request =
        |type_name| request!(upgrade_resource_state { type_name, raw_state: raw(stored.clone()) });
    let upgrade: upgrade_resource_state::Response =
        tour.named("UpgradeResourceState", MACHINE, request).await;
    assert_eq!(object::<Machine>(&upgrade.upgraded_state), expected);

    let request = |type_name| {
        request!(upgrade_resource_identity { type_name, raw_identity: raw(json!({"name": "web"})) })
    };
    let upgrade: upgrade_resource_identity::Response =
        tour.named("UpgradeResourceIdentity", MACHINE, request).await;
    assert_eq!(upgrade.upgraded_identity, read.new_identity);

    let request = |target_type_name| {
        let (source_type_name, source_state) = ("cloud_server".into(), raw(stored.clone()));
        request!(move_resource_state { target_type_name, source_type_name, source_state })
    };
    let moved: move_resource_state::Response =
        tour.named("MoveResourceState", MACHINE, request).await;
    assert_eq!(object::<Machine>(&moved.target_state), expected);

    let filter = (MACHINE, config(json!({"prefix": "w"})));
    let request = |type_name, config| request!(validate_list_resource_config { type_name, config });
    let _: validate_list_resource_config::Response =
        tour.valued("ValidateListResourceConfig", filter.clone(), request).await;
    let request = |type_name, config| request!(list_resource { type_name, config });
    let found: list_resource::Event = tour.valued("ListResource", filter, request).await;
    assert_eq!((found.identity, found.resource_object), (read.new_identity, None));
}

async fn other_concepts(tour: &mut Tour) {
    let quota = ("cloud_quota", config(json!({"project": "p"})));
    let request = |type_name, config| request!(validate_data_resource_config { type_name, config });
    let _: validate_data_resource_config::Response =
        tour.valued("ValidateDataResourceConfig", quota.clone(), request).await;
    let request = |type_name, config| request!(read_data_source { type_name, config });
    let read: read_data_source::Response = tour.valued("ReadDataSource", quota, request).await;
    assert_eq!(attribute(&object::<Quota>(&read.state), "machines"), &8.into());

    let token = (TOKEN, config(json!({"role": "brief"})));
    let request =
        |type_name, config| request!(validate_ephemeral_resource_config { type_name, config });
    let _: validate_ephemeral_resource_config::Response =
        tour.valued("ValidateEphemeralResourceConfig", token.clone(), request).await;
    let request = |type_name, config| request!(open_ephemeral_resource { type_name, config });
    let open: open_ephemeral_resource::Response =
        tour.valued("OpenEphemeralResource", token, request).await;
    assert_eq!(attribute(&object::<Token>(&open.result), "secret"), &"s3cret-of-brief".into());
    let request =
        |type_name| request!(renew_ephemeral_resource { type_name, private: open.private.clone() });
    let renewed: renew_ephemeral_resource::Response =
        tour.named("RenewEphemeralResource", TOKEN, request).await;
    assert!(renewed.renew_at.is_some() && renewed.private != open.private);
    let request =
        |type_name| request!(close_ephemeral_resource { type_name, private: open.private.clone() });
    let _: close_ephemeral_resource::Response =
        tour.named("CloseEphemeralResource", TOKEN, request).await;
    assert_eq!(tour.session.cloud.events("token").last().unwrap(), "token brief closed");

    let restart = (RESTART, config(json!({"machine": "web"})));
    let request = |action_type, config| request!(validate_action_config { action_type, config });
    let _: validate_action_config::Response =
        tour.valued("ValidateActionConfig", restart.clone(), request).await;
    let request = |action_type, config| request!(plan_action { action_type, config });
    let _: plan_action::Response = tour.valued("PlanAction", restart.clone(), request).await;
    let request = |action_type, config| request!(invoke_action { action_type, config });
    let last: invoke_action::Event = tour.valued("InvokeAction", restart, request).await;
    assert!(matches!(last.r#type, Some(Event::Completed(_))));

    let request = |name, argument: Option<_>| {
        request!(call_function { name, arguments: argument.into_iter().collect() })
    };
    let called: call_function::Response =
        tour.valued("CallFunction", ("greet", config(json!("Ada"))), request).await;
    assert_eq!(unpack(called.result.as_ref(), &Type::String), "Hello, Ada!".into());
    for (name, text) in [("greet", "is missing"), ("pi", "takes 0 arguments")] {
        let wrong = request(name.into(), config(json!(1)).filter(|_| name == "pi"));
        tour.refuses::<call_function::Response>("CallFunction", &wrong.encode_to_vec(), text).await;
    }
}

#[tokio::test]
async fn every_rpc_refuses_bad_requests_and_serves_on() {
    let declared = include_str!("../../../proto/protos/tfplugin6.proto").lines();
    let declared = declared.filter_map(|line| line.trim().strip_prefix("rpc ")?.split('(').next());
    let declared: BTreeSet<_> = declared.collect();
    assert_eq!(declared.len(), 28);
    for protocol in [Protocol::V5, Protocol::V6] {
        let mut tour =
            Tour { session: Session::configured(protocol).await, visited: BTreeSet::new() };
        provider(&mut tour, protocol).await;
        resource(&mut tour).await;
        other_concepts(&mut tour).await;
        assert_eq!(tour.visited, declared);

        let log = tour.session.server.take_log();
        let kinds = ["resource", "data_source", "ephemeral_resource", "list_resource", "action"];
        let fields = kinds.map(|kind| format!("tf_{kind}_type"));
        for field in fields.iter().map(String::as_str).chain(["tf_function_name"]) {
            assert!(log.contains(&format!(r#" {field}="cloud_nothing""#)), "{field}: {log}");
        }
    }
}
