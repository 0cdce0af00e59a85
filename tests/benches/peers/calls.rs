//! What a plan asks of a provider for each unchanged instance.

use std::path::Path;

use bytes::Bytes;
use provider_sdk::value::{Type, Value};
use provider_sdk_proto::tfplugin6 as pb;
use provider_sdk_tests::wire::{Client, pack, unpack};
use tokio::runtime::Runtime;

use crate::milliseconds;
use crate::process::Process;

/// What a process has done before it is measured.
#[derive(Clone, Copy, PartialEq)]
pub enum History {
    Fresh,
    /// Calls of several milliseconds, as any provider has had once it has reached its API.
    AfterSlowCalls,
}

/// A process's CPU time per instance in milliseconds, and its peak memory in MB.
pub fn measure(binary: &Path, history: History, instances: u32, triggers: usize) -> [f64; 2] {
    let process = Process::launch(binary);
    let instance = Instance::new((0..triggers).map(|n| format!("value-{n}")));
    let validate = match process.protocol() {
        5 => "ValidateResourceTypeConfig",
        _ => "ValidateResourceConfig",
    };
    runtime().block_on(async {
        let client = configured(&process).await;
        if history == History::AfterSlowCalls {
            // A null resource cannot wait for anything, but a long text takes time to normalise.
            Instance::new(["é".repeat(500_000)]).visit(&client, validate).await;
        }
        let before = process.cpu_time();
        let mut answers = Vec::new();
        for _ in 0..instances {
            answers.extend(instance.visit(&client, validate).await);
        }
        let figures =
            [milliseconds(process.cpu_time() - before) / f64::from(instances), process.peak_mb()];
        for answer in answers {
            assert!(unpack(answer.as_ref(), &instance.ty) == instance.state, "the state changed");
        }
        figures
    })
}

pub fn runtime() -> Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

/// Connects, asks for the schema and configures the provider, which must have no settings.
pub async fn configured(process: &Process) -> Client {
    let client = process.connect().await;
    let [schema, configure] = match process.protocol() {
        5 => ["GetSchema", "Configure"],
        _ => ["GetProviderSchema", "ConfigureProvider"],
    };
    client.call::<()>(schema, &()).await;
    let request = pb::configure_provider::Request { config: raw(EMPTY), ..Default::default() };
    let answer: pb::configure_provider::Response = client.call(configure, &request).await;
    assert_eq!(answer.diagnostics, []);
    client
}

/// An object without attributes, and null, in msgpack.
const EMPTY: &[u8] = &[0x80];
pub const NULL: &[u8] = &[0xc0];

pub fn raw(msgpack: &'static [u8]) -> Option<pb::DynamicValue> {
    Some(pb::DynamicValue { msgpack: Bytes::from_static(msgpack), json: Bytes::new() })
}

struct Instance {
    ty: Type,
    state: Value,
    validate: pb::validate_resource_config::Request,
    read: pb::read_resource::Request,
    plan: pb::plan_resource_change::Request,
}

impl Instance {
    fn new(triggers: impl IntoIterator<Item = String>) -> Self {
        let attributes = [("id", Type::String), ("triggers", Type::Map(Type::String.into()))];
        let ty = Type::Object(attributes.into_iter().collect());
        let entry = |(n, value)| (format!("key-{n:06}"), Value::from(value));
        let triggers = Value::Map(triggers.into_iter().enumerate().map(entry).collect());
        let object =
            |id| Value::Object([("id", id), ("triggers", triggers.clone())].into_iter().collect());
        let state = object("5577006791947779410".into());
        let (stored, config) = (pack(&state, &ty), pack(&object(Value::Null), &ty));
        let type_name = String::from("null_resource");
        Self {
            validate: pb::validate_resource_config::Request {
                type_name: type_name.clone(),
                config: config.clone(),
                ..Default::default()
            },
            read: pb::read_resource::Request {
                type_name: type_name.clone(),
                current_state: stored.clone(),
                provider_meta: raw(NULL),
                ..Default::default()
            },
            plan: pb::plan_resource_change::Request {
                type_name,
                prior_state: stored.clone(),
                proposed_new_state: stored,
                config,
                provider_meta: raw(NULL),
                ..Default::default()
            },
            ty,
            state,
        }
    }

    /// Validates, reads and plans, and returns the two states in the answers.
    async fn visit(&self, client: &Client, validate: &str) -> [Option<pb::DynamicValue>; 2] {
        let valid: pb::validate_resource_config::Response =
            client.call(validate, &self.validate).await;
        let read: pb::read_resource::Response = client.call("ReadResource", &self.read).await;
        let plan: pb::plan_resource_change::Response =
            client.call("PlanResourceChange", &self.plan).await;
        assert_eq!([valid.diagnostics, read.diagnostics, plan.diagnostics].concat(), []);
        assert_eq!(plan.requires_replace, []);
        [read.new_state, plan.planned_state]
    }
}
