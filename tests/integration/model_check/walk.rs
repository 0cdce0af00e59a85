//! Plays Terraform: makes its calls in its order, and applies its rules to the answers.

use bytes::Bytes;
use prost::Message;
use provider_sdk::value::{Type, Value};
use provider_sdk_proto::tfplugin6::{
    self as pb, apply_resource_change, configure_provider, import_resource_state,
    plan_resource_change, read_resource, validate_resource_config,
};
use provider_sdk_testing::Action;
use provider_sdk_tests::wire::{pack, unpack};

use super::rules::{compatible, storable, surely_equal, survives, valid_plan};
use super::spec::Node;
use super::values::{NULL, coalesced};

pub type Connection = Box<dyn Fn(&str, Bytes) -> Bytes + Send + Sync>;

/// A broken rule or promise.
#[derive(Debug)]
pub struct Fault {
    pub kind: &'static str,
    pub detail: String,
}

pub type Outcome<T> = Result<T, Fault>;

pub fn judge(
    kind: &'static str,
    verdict: Result<(), String>,
    shown: &[(&str, &Value)],
) -> Outcome<()> {
    verdict.map_err(|problem| {
        let values = shown.iter().map(|(label, value)| format!("\n  {label:8} {value}"));
        Fault { kind, detail: problem + &values.collect::<String>() }
    })
}

pub fn expect(kind: &'static str, holds: bool, shown: &[(&str, &Value)]) -> Outcome<()> {
    judge(kind, if holds { Ok(()) } else { Err(String::new()) }, shown)
}

/// A state or a plan, with what Terraform keeps beside it.
#[derive(Clone, Default)]
pub struct Object {
    pub value: Value,
    identity: Option<pb::ResourceIdentityData>,
    private: Bytes,
}

pub struct Change {
    pub action: Action,
    pub planned: Object,
}

/// One resource type of a provider.
pub struct Target<'a> {
    pub connect: &'a dyn Fn() -> Connection,
    pub type_name: String,
    pub node: &'a Node,
    pub ty: Type,
}

/// One walk of Terraform's graph, with a provider instance of its own.
pub struct Walk<'a> {
    target: &'a Target<'a>,
    connection: Connection,
}

fn succeeded(kind: &'static str, diagnostics: &[pb::Diagnostic]) -> Outcome<()> {
    let fault =
        |d: &pb::Diagnostic| Fault { kind, detail: format!(": {}: {}", d.summary, d.detail) };
    diagnostics.first().map(fault).map_or(Ok(()), Err)
}

impl<'a> Target<'a> {
    pub fn new(connect: &'a dyn Fn() -> Connection, index: usize, node: &'a Node) -> Self {
        Self { connect, type_name: format!("model_t{index}"), node, ty: node.shape().value_type() }
    }

    pub fn walk(&self) -> Walk<'_> {
        let walk = Walk { target: self, connection: (self.connect)() };
        let request = configure_provider::Request::default();
        let answer: configure_provider::Response = walk.call("ConfigureProvider", &request);
        assert_eq!(answer.diagnostics, []);
        walk
    }
}

impl Walk<'_> {
    fn call<R: Message + Default>(&self, method: &str, request: &impl Message) -> R {
        R::decode((self.connection)(method, request.encode_to_vec().into())).unwrap()
    }

    fn pack(&self, value: &Value) -> Option<pb::DynamicValue> {
        pack(value, &self.target.ty)
    }

    fn receive(
        &self,
        value: Option<pb::DynamicValue>,
        identity: Option<pb::ResourceIdentityData>,
        private: Bytes,
    ) -> Outcome<Object> {
        let value = coalesced(unpack(value.as_ref(), &self.target.ty));
        judge(
            "an answer cannot be stored",
            storable(self.target.node, &value),
            &[("answer", &value)],
        )?;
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
            self.call("ValidateResourceConfig", &request);
        succeeded("a sound configuration is refused", &answer.diagnostics)
    }

    pub fn import(&self, id: &str) -> Outcome<Object> {
        let (type_name, id) = (self.target.type_name.clone(), id.into());
        let request = import_resource_state::Request { type_name, id, ..Default::default() };
        let mut answer: import_resource_state::Response =
            self.call("ImportResourceState", &request);
        succeeded("the import fails", &answer.diagnostics)?;
        let stub = answer.imported_resources.remove(0);
        self.receive(stub.state, stub.identity, stub.private)
    }

    pub fn refresh(&self, stored: &Object) -> Outcome<Object> {
        if stored.value.is_null() {
            return Ok(Object::default());
        }
        let request = read_resource::Request {
            type_name: self.target.type_name.clone(),
            current_state: self.pack(&stored.value),
            current_identity: stored.identity.clone(),
            private: stored.private.clone(),
            ..Default::default()
        };
        let answer: read_resource::Response = self.call("ReadResource", &request);
        succeeded("the refresh fails", &answer.diagnostics)?;
        let object = self.receive(answer.new_state, answer.new_identity, answer.private)?;
        expect("a refresh is unknown", !object.value.has_unknown(), &[("state", &object.value)])?;
        Ok(if object.value.is_null() { Object::default() } else { object })
    }

    /// The SDK never reads Terraform's proposed state, so none is sent.
    fn ask(&self, prior: &Object, config: &Value) -> Outcome<(Object, Vec<pb::AttributePath>)> {
        let request = plan_resource_change::Request {
            type_name: self.target.type_name.clone(),
            prior_state: self.pack(&prior.value),
            config: self.pack(config),
            prior_identity: prior.identity.clone(),
            prior_private: prior.private.clone(),
            ..Default::default()
        };
        let answer: plan_resource_change::Response = self.call("PlanResourceChange", &request);
        succeeded("the plan fails", &answer.diagnostics)?;
        let planned =
            self.receive(answer.planned_state, answer.planned_identity, answer.planned_private)?;
        Ok((planned, answer.requires_replace))
    }

    pub fn plan(&self, prior: &Object, config: &Value) -> Outcome<Change> {
        let (planned, paths) = self.ask(prior, config)?;
        let (before, after) = (&prior.value, &planned.value);
        let shown = [("prior", before), ("config", config), ("planned", after)];
        judge("the plan is invalid", valid_plan(self.target.node, before, config, after), &shown)?;
        if before.is_null() {
            return Ok(Change { action: Action::Create, planned });
        }
        let survivors: Result<Vec<bool>, _> =
            paths.iter().map(|p| survives(p, before, after)).collect();
        judge("the plan is invalid", survivors.clone().map(drop), &shown)?;
        if survivors.is_ok_and(|survivors| survivors.contains(&true)) {
            let (planned, _) = self.ask(&Object { value: Value::Null, ..planned }, config)?;
            return Ok(Change { action: Action::Replace, planned });
        }
        let action = if surely_equal(before, after) { Action::NoOp } else { Action::Update };
        Ok(Change { action, planned })
    }

    /// Carries out `saved`, now that the whole configuration is known.
    pub fn apply(&self, prior: &Object, saved: &Change, config: &Value) -> Outcome<Object> {
        let (mut prior, mut action, nothing) = (prior, saved.action, Object::default());
        if action == Action::NoOp {
            return Ok(prior.clone());
        }
        if action == Action::Replace {
            let gone = Object { private: saved.planned.private.clone(), ..Object::default() };
            let left = self.change(prior, &gone, &NULL)?.value;
            expect("a deleted object stays", left.is_null(), &[("state", &left)])?;
            (prior, action) = (&nothing, Action::Create);
        }
        let last = self.plan(prior, config)?;
        let shown = [
            ("prior", &prior.value),
            ("saved", &saved.planned.value),
            ("config", config),
            ("final", &last.planned.value),
        ];
        let kind = "the final plan is inconsistent";
        judge(kind, compatible(&saved.planned.value, &last.planned.value), &shown)?;
        if action == Action::Update && last.action == Action::NoOp {
            return Ok(prior.clone());
        }
        expect("the final plan has another action", last.action == action, &shown)?;
        let state = self.change(prior, &last.planned, config).map_err(|mut fault| {
            fault.detail +=
                &format!("\n  prior    {}\n  planned  {}", prior.value, last.planned.value);
            fault
        })?;
        let shown = [("planned", &last.planned.value), ("state", &state.value)];
        let kind = "the result is inconsistent";
        expect(kind, !state.value.has_unknown(), &shown)?;
        judge(kind, compatible(&last.planned.value, &state.value), &shown)?;
        Ok(state)
    }

    fn change(&self, prior: &Object, planned: &Object, config: &Value) -> Outcome<Object> {
        let request = apply_resource_change::Request {
            type_name: self.target.type_name.clone(),
            prior_state: self.pack(&prior.value),
            planned_state: self.pack(&planned.value),
            config: self.pack(config),
            planned_identity: planned.identity.clone(),
            planned_private: planned.private.clone(),
            provider_meta: None,
        };
        let answer: apply_resource_change::Response = self.call("ApplyResourceChange", &request);
        succeeded("the apply fails", &answer.diagnostics)?;
        self.receive(answer.new_state, answer.new_identity, answer.private)
    }
}
