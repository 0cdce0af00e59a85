//! The calls that one walk of Terraform's graph makes about one type.

use std::cell::RefCell;

use bytes::Bytes;
use provider_sdk::value::{Path, Step, Type, Value};
use provider_sdk_proto::tfplugin6::attribute_path::step::Selector;
use provider_sdk_proto::tfplugin6::diagnostic::Severity;
use provider_sdk_proto::tfplugin6::{
    self as pb, apply_resource_change, configure_provider, import_resource_state,
    plan_resource_change, read_data_source, read_resource, upgrade_resource_identity,
    upgrade_resource_state, validate_data_resource_config, validate_provider_config,
    validate_resource_config,
};

use super::fault::{Fault, Outcome, judge};
use super::provider::{Session, Target};
use super::rules::storable;
use super::values::coalesced;
use crate::json::Mode;

/// The release whose behaviour this follows.
const TERRAFORM_VERSION: &str = "1.15.5";

const CAPABILITIES: Option<pb::ClientCapabilities> =
    Some(pb::ClientCapabilities { deferral_allowed: false, write_only_attributes_allowed: true });

/// A state or a plan, with what Terraform keeps beside it.
#[derive(Clone, Default)]
pub struct Object {
    pub value: Value,
    pub(super) identity: Option<pb::ResourceIdentityData>,
    pub private: Bytes,
}

/// How an import names its object.
pub enum ImportKey<'a> {
    Id(&'a str),
    /// Of the type of the identity's schema.
    Identity(Value),
}

pub struct Walk<'a> {
    pub target: &'a Target,
    session: Session,
    warnings: RefCell<Vec<pb::Diagnostic>>,
    /// Makes a fault of any warning but a plan's.
    pub refuses_warnings: bool,
}

impl From<Value> for Object {
    fn from(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

pub(super) fn pack(value: &Value, ty: &Type) -> Option<pb::DynamicValue> {
    let msgpack = value.to_msgpack(ty).expect("a value has the type of its schema");
    Some(pb::DynamicValue { msgpack: msgpack.into(), json: Bytes::new() })
}

pub(super) fn unpack(value: Option<&pb::DynamicValue>, ty: &Type) -> Value {
    let Some(value) = value.filter(|value| !value.msgpack.is_empty()) else { return Value::Null };
    Value::from_msgpack(&value.msgpack, ty).expect("the SDK answers with the type of its schema")
}

pub fn path_of(path: &pb::AttributePath) -> Path {
    let step = |step: &pb::attribute_path::Step| match step.selector.clone()? {
        Selector::AttributeName(name) => Some(Step::Attribute(name.into())),
        Selector::ElementKeyString(key) => Some(Step::Key(key)),
        Selector::ElementKeyInt(index) => usize::try_from(index).ok().map(Step::Index),
    };
    path.steps.iter().map_while(step).collect()
}

fn is_error(diagnostic: &pb::Diagnostic) -> bool {
    diagnostic.severity() == Severity::Error
}

impl<'a> Walk<'a> {
    pub(super) fn new(target: &'a Target, session: Session) -> Self {
        Self { target, session, warnings: RefCell::default(), refuses_warnings: false }
    }

    pub fn into_warnings(self) -> Vec<pb::Diagnostic> {
        self.warnings.into_inner()
    }

    fn pack(&self, value: &Value) -> Option<pb::DynamicValue> {
        pack(value, &self.target.ty)
    }

    fn type_name(&self) -> String {
        self.target.type_name.clone()
    }

    fn succeeded(&self, kind: &'static str, diagnostics: Vec<pb::Diagnostic>) -> Outcome<()> {
        let (errors, warnings): (Vec<_>, Vec<_>) =
            diagnostics.into_iter().partition(|each| self.refuses_warnings || is_error(each));
        self.warnings.borrow_mut().extend(warnings);
        let Some(first) = errors.first() else { return Ok(()) };
        let mut fault = Fault::new(kind, format!(": {}: {}", first.summary, first.detail));
        fault.errors = errors;
        Err(fault)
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
        let type_name = self.type_name();
        let config = self.pack(config);
        let diagnostics = match self.target.mode {
            Mode::Managed => {
                use validate_resource_config::{Request, Response};
                let request = Request { type_name, config, client_capabilities: CAPABILITIES };
                self.session.call::<Response>("ValidateResourceConfig", &request).diagnostics
            }
            Mode::Data => {
                use validate_data_resource_config::{Request, Response};
                let request = Request { type_name, config };
                self.session.call::<Response>("ValidateDataResourceConfig", &request).diagnostics
            }
            Mode::Other => {
                use validate_provider_config::{Request, Response};
                let request = Request { config };
                self.session.call::<Response>("ValidateProviderConfig", &request).diagnostics
            }
        };
        self.succeeded("the configuration is refused", diagnostics)
    }

    /// The target must be the provider block.
    pub fn configure(&self, config: &Value) -> Outcome<()> {
        let request = configure_provider::Request {
            terraform_version: TERRAFORM_VERSION.into(),
            config: self.pack(config),
            client_capabilities: CAPABILITIES,
        };
        let answer: configure_provider::Response = self.session.call("ConfigureProvider", &request);
        self.succeeded("configuring fails", answer.diagnostics)
    }

    /// `json` has the attributes of a state file, at the schema's `version`.
    pub(super) fn upgrade_state(&self, json: String, version: i64) -> Outcome<Value> {
        if version > self.target.version {
            let detail = format!(": {version}, where the schema has {}", self.target.version);
            return Err(Fault::new("the state is of a newer version", detail));
        }
        let request = upgrade_resource_state::Request {
            type_name: self.type_name(),
            version,
            raw_state: Some(pb::RawState { json: json.into(), ..Default::default() }),
        };
        let answer: upgrade_resource_state::Response =
            self.session.call("UpgradeResourceState", &request);
        self.succeeded("the upgrade fails", answer.diagnostics)?;
        Ok(self.receive(answer.upgraded_state, None, Bytes::new())?.value)
    }

    /// Unlike a state, an identity goes to the provider only if its version has changed.
    pub(super) fn upgrade_identity(
        &self,
        stored: &Object,
        writer: &Target,
    ) -> Outcome<Option<pb::ResourceIdentityData>> {
        let (Some(old), Some(new)) = (&writer.identity, &self.target.identity) else {
            return Ok(None);
        };
        if old.version == new.version && old.ty == new.ty {
            return Ok(stored.identity.clone());
        }
        let identity = writer.identity_of(stored);
        if identity.is_null() {
            return Ok(None);
        }
        let json = identity.to_json(&old.ty).expect("a stored identity is known");
        if old.version == new.version {
            let identity = Value::from_json(json.as_bytes(), &new.ty).map_err(|error| {
                let detail = format!(" at `{}`, so raise its version", error.path());
                Fault::new("the stored identity does not fit the schema", detail)
            })?;
            return Ok(Some(pb::ResourceIdentityData { identity_data: pack(&identity, &new.ty) }));
        }
        let request = upgrade_resource_identity::Request {
            type_name: self.type_name(),
            version: old.version,
            raw_identity: Some(pb::RawState { json: json.into(), ..Default::default() }),
        };
        let answer: upgrade_resource_identity::Response =
            self.session.call("UpgradeResourceIdentity", &request);
        self.succeeded("the upgrade fails", answer.diagnostics)?;
        Ok(answer.upgraded_identity)
    }

    pub(super) fn import_state(&self, key: ImportKey<'_>) -> Outcome<Object> {
        let mut request =
            import_resource_state::Request { type_name: self.type_name(), ..Default::default() };
        match key {
            ImportKey::Id(id) => request.id = id.into(),
            ImportKey::Identity(identity) => {
                request.identity = self.target.identity.as_ref().map(|schema| {
                    pb::ResourceIdentityData { identity_data: pack(&identity, &schema.ty) }
                });
            }
        }
        let answer: import_resource_state::Response =
            self.session.call("ImportResourceState", &request);
        self.succeeded("the import fails", answer.diagnostics)?;
        let stub = answer.imported_resources.into_iter().next().unwrap_or_default();
        self.receive(stub.state, stub.identity, stub.private)
    }

    pub(super) fn read(&self, stored: &Object) -> Outcome<Object> {
        let request = read_resource::Request {
            type_name: self.type_name(),
            current_state: self.pack(&stored.value),
            current_identity: stored.identity.clone(),
            private: stored.private.clone(),
            ..Default::default()
        };
        let answer: read_resource::Response = self.session.call("ReadResource", &request);
        self.succeeded("the refresh fails", answer.diagnostics)?;
        self.receive(answer.new_state, answer.new_identity, answer.private)
    }

    pub(super) fn read_data_source(&self, config: &Value) -> Outcome<Object> {
        let request = read_data_source::Request {
            type_name: self.type_name(),
            config: self.pack(config),
            ..Default::default()
        };
        let answer: read_data_source::Response = self.session.call("ReadDataSource", &request);
        self.succeeded("the read fails", answer.diagnostics)?;
        self.receive(answer.state, None, Bytes::new())
    }

    /// Gives the plan and the paths that require replacement. The SDK never reads Terraform's
    /// proposed state, so none is sent.
    pub(super) fn plan_change(
        &self,
        prior: &Object,
        config: &Value,
    ) -> Outcome<(Object, Vec<pb::AttributePath>)> {
        let request = plan_resource_change::Request {
            type_name: self.type_name(),
            prior_state: self.pack(&prior.value),
            config: self.pack(config),
            prior_identity: prior.identity.clone(),
            prior_private: prior.private.clone(),
            ..Default::default()
        };
        let answer: plan_resource_change::Response =
            self.session.call("PlanResourceChange", &request);
        let (errors, warnings) = answer.diagnostics.into_iter().partition::<Vec<_>, _>(is_error);
        self.warnings.borrow_mut().extend(warnings);
        self.succeeded("the plan fails", errors)
            .map_err(|fault| fault.showing(&[("prior", &prior.value), ("config", config)]))?;
        let planned =
            self.receive(answer.planned_state, answer.planned_identity, answer.planned_private)?;
        Ok((planned, answer.requires_replace))
    }

    /// Gives the answer, and beside it whether that came with errors.
    pub(super) fn apply_change(
        &self,
        prior: &Value,
        planned: &Object,
        config: &Value,
    ) -> Outcome<(Object, Outcome<()>)> {
        let request = apply_resource_change::Request {
            type_name: self.type_name(),
            prior_state: self.pack(prior),
            planned_state: self.pack(&planned.value),
            config: self.pack(config),
            planned_identity: planned.identity.clone(),
            planned_private: planned.private.clone(),
            provider_meta: None,
        };
        let answer: apply_resource_change::Response =
            self.session.call("ApplyResourceChange", &request);
        let outcome = (self.succeeded("the apply fails", answer.diagnostics))
            .map_err(|fault| fault.showing(&[("prior", prior), ("planned", &planned.value)]));
        Ok((self.receive(answer.new_state, answer.new_identity, answer.private)?, outcome))
    }
}
