//! The calls of one walk of Terraform's graph.

use bytes::Bytes;
use prost::Message;
use provider_sdk::value::{Type, Value};
use provider_sdk_proto::tfplugin6::diagnostic::Severity;
use provider_sdk_proto::tfplugin6::{
    self as pb, apply_resource_change, configure_provider, get_provider_schema,
    import_resource_state, plan_resource_change, read_resource, upgrade_resource_state,
    validate_resource_config,
};
use provider_sdk_tests::wire::{pack, unpack};

use super::fault::{Fault, Outcome, judge};
use super::rules::storable;
use super::schema::Block;
use super::values::coalesced;

/// Takes an RPC's name and its encoded request.
pub type Connection = Box<dyn Fn(&str, Bytes) -> Bytes + Send + Sync>;

/// A state or a plan, with what Terraform keeps beside it.
#[derive(Clone, Default)]
pub struct Object {
    pub value: Value,
    pub(super) identity: Option<pb::ResourceIdentityData>,
    pub(super) private: Bytes,
}

/// One resource type of one release of a provider.
pub struct Target {
    connect: Box<dyn Fn() -> Connection>,
    provider_type: Type,
    type_name: String,
    version: i64,
    pub(super) block: Block,
    ty: Type,
}

/// One walk of Terraform's graph, with a provider instance of its own.
pub struct Walk<'a> {
    pub(super) target: &'a Target,
    connection: Connection,
    /// A provider whose configuration is unknown may warn that it cannot refresh.
    allows_warnings: bool,
}

fn call<R: Message + Default>(connection: &Connection, method: &str, request: &impl Message) -> R {
    R::decode(connection(method, request.encode_to_vec().into())).unwrap()
}

impl Target {
    /// `connect` starts an instance of the provider.
    pub fn new(connect: impl Fn() -> Connection + 'static, type_name: &str) -> Self {
        let request = get_provider_schema::Request {};
        let schemas: get_provider_schema::Response =
            call(&connect(), "GetProviderSchema", &request);
        assert_eq!(schemas.diagnostics, []);
        let schema = &schemas.resource_schemas[type_name];
        let block = Block::new(schema.block.as_ref().unwrap());
        Self {
            connect: Box::new(connect),
            provider_type: Block::new(&schemas.provider.unwrap().block.unwrap()).value_type(),
            type_name: type_name.into(),
            version: schema.version,
            ty: block.value_type(),
            block,
        }
    }

    pub fn walk(&self, provider_config: &Value) -> Walk<'_> {
        let connection = (self.connect)();
        let config = pack(provider_config, &self.provider_type);
        let request = configure_provider::Request { config, ..Default::default() };
        let answer: configure_provider::Response = call(&connection, "ConfigureProvider", &request);
        assert_eq!(answer.diagnostics, []);
        Walk { target: self, connection, allows_warnings: provider_config.has_unknown() }
    }
}

impl Walk<'_> {
    fn pack(&self, value: &Value) -> Option<pb::DynamicValue> {
        pack(value, &self.target.ty)
    }

    fn succeeded(&self, kind: &'static str, diagnostics: &[pb::Diagnostic]) -> Outcome<()> {
        let counts = |diagnostic: &&pb::Diagnostic| {
            !self.allows_warnings || diagnostic.severity() == Severity::Error
        };
        match diagnostics.iter().find(counts) {
            Some(first) => {
                Err(Fault { kind, detail: format!(": {}: {}", first.summary, first.detail) })
            }
            None => Ok(()),
        }
    }

    fn receive(
        &self,
        value: Option<pb::DynamicValue>,
        identity: Option<pb::ResourceIdentityData>,
        private: Bytes,
    ) -> Outcome<Object> {
        let value = coalesced(unpack(value.as_ref(), &self.target.ty));
        let verdict = storable(&self.target.block, &value);
        judge("an answer cannot be stored", verdict, &[("answer", &value)])?;
        Ok(Object { value, identity, private })
    }

    pub fn validate(&self, config: &Value) -> Outcome<()> {
        let request = validate_resource_config::Request {
            type_name: self.target.type_name.clone(),
            config: self.pack(config),
            client_capabilities: Some(pb::ClientCapabilities {
                write_only_attributes_allowed: true,
                ..Default::default()
            }),
        };
        let answer: validate_resource_config::Response =
            call(&self.connection, "ValidateResourceConfig", &request);
        self.succeeded("a sound configuration is refused", &answer.diagnostics)
    }

    pub(super) fn upgrade_state(&self, stored: &Object, writer: &Target) -> Outcome<Object> {
        let json = stored.value.to_json(&writer.ty).unwrap().into();
        let request = upgrade_resource_state::Request {
            type_name: self.target.type_name.clone(),
            version: writer.version,
            raw_state: Some(pb::RawState { json, ..Default::default() }),
        };
        let answer: upgrade_resource_state::Response =
            call(&self.connection, "UpgradeResourceState", &request);
        self.succeeded("the upgrade fails", &answer.diagnostics)?;
        self.receive(answer.upgraded_state, stored.identity.clone(), stored.private.clone())
    }

    pub(super) fn import_state(&self, id: &str) -> Outcome<Object> {
        let type_name = self.target.type_name.clone();
        let request =
            import_resource_state::Request { type_name, id: id.into(), ..Default::default() };
        let mut answer: import_resource_state::Response =
            call(&self.connection, "ImportResourceState", &request);
        self.succeeded("the import fails", &answer.diagnostics)?;
        let stub = answer.imported_resources.remove(0);
        self.receive(stub.state, stub.identity, stub.private)
    }

    pub(super) fn read(&self, stored: &Object) -> Outcome<Object> {
        let request = read_resource::Request {
            type_name: self.target.type_name.clone(),
            current_state: self.pack(&stored.value),
            current_identity: stored.identity.clone(),
            private: stored.private.clone(),
            ..Default::default()
        };
        let answer: read_resource::Response = call(&self.connection, "ReadResource", &request);
        self.succeeded("the refresh fails", &answer.diagnostics)?;
        self.receive(answer.new_state, answer.new_identity, answer.private)
    }

    /// Gives the plan and the paths that require replacement. The SDK never reads Terraform's
    /// proposed state, so none is sent.
    pub(super) fn plan_change(
        &self,
        prior: &Object,
        config: &Value,
    ) -> Outcome<(Object, Vec<pb::AttributePath>)> {
        let request = plan_resource_change::Request {
            type_name: self.target.type_name.clone(),
            prior_state: self.pack(&prior.value),
            config: self.pack(config),
            prior_identity: prior.identity.clone(),
            prior_private: prior.private.clone(),
            ..Default::default()
        };
        let mut answer: plan_resource_change::Response =
            call(&self.connection, "PlanResourceChange", &request);
        answer.diagnostics.retain(|diagnostic| diagnostic.severity() == Severity::Error);
        self.succeeded("the plan fails", &answer.diagnostics)
            .map_err(|fault| fault.showing(&[("prior", &prior.value), ("config", config)]))?;
        let planned =
            self.receive(answer.planned_state, answer.planned_identity, answer.planned_private)?;
        Ok((planned, answer.requires_replace))
    }

    pub(super) fn apply_change(
        &self,
        prior: &Value,
        planned: &Object,
        config: &Value,
    ) -> Outcome<Object> {
        let request = apply_resource_change::Request {
            type_name: self.target.type_name.clone(),
            prior_state: self.pack(prior),
            planned_state: self.pack(&planned.value),
            config: self.pack(config),
            planned_identity: planned.identity.clone(),
            planned_private: planned.private.clone(),
            provider_meta: None,
        };
        let answer: apply_resource_change::Response =
            call(&self.connection, "ApplyResourceChange", &request);
        self.succeeded("the apply fails", &answer.diagnostics)
            .map_err(|fault| fault.showing(&[("prior", prior), ("planned", &planned.value)]))?;
        self.receive(answer.new_state, answer.new_identity, answer.private)
    }
}
