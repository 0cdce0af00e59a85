//! What a plan asks of a provider for each unchanged instance.

use std::path::Path;

use bytes::Bytes;
use provider_sdk::value::{Type, Value};
use provider_sdk_proto::tfplugin6 as pb;
use provider_sdk_tests::wire::{Client, pack, unpack};

use crate::milliseconds;
use crate::process::Process;

/// A fresh process's CPU time per instance in milliseconds, and its peak memory in MB.
pub fn measure(binary: &Path, instances: u32, triggers: usize) -> [f64; 2] {
    let process = Process::launch(binary);
    let instance = Instance::new(triggers);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let client = process.connect().await;
        let [schema, configure, validate] = match process.protocol() {
            5 => ["GetSchema", "Configure", "ValidateResourceTypeConfig"],
            _ => ["GetProviderSchema", "ConfigureProvider", "ValidateResourceConfig"],
        };
        client.call::<()>(schema, &()).await;
        let request = pb::configure_provider::Request { config: raw(EMPTY), ..Default::default() };
        let answer: pb::configure_provider::Response = client.call(configure, &request).await;
        assert_eq!(answer.diagnostics, []);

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

/// An object without attributes, and null, in msgpack.
const EMPTY: &[u8] = &[0x80];
const NULL: &[u8] = &[0xc0];

fn raw(msgpack: &'static [u8]) -> Option<pb::DynamicValue> {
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
    fn new(triggers: usize) -> Self {
        let attributes = [("id", Type::String), ("triggers", Type::Map(Type::String.into()))];
        let ty = Type::Object(attributes.into_iter().collect());
        let entry = |n| (format!("key-{n:06}"), Value::from(format!("value-{n}")));
        let triggers = Value::Map((0..triggers).map(entry).collect());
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
