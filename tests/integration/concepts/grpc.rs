//! The provider over bare gRPC, with protocol 6's names for the RPCs of both protocols.

use bytes::Bytes;
use prost::Message;
use provider_sdk::value::Value;
use provider_sdk::{DebugServer, Object, Protocol};
use provider_sdk_proto::tfplugin6::{DynamicValue, configure_provider};
use provider_sdk_tests::wire::{Client, Events, pack, unpack};
use serde_json::json;

use super::cloud::{Cloud, Settings};

pub struct Session {
    pub cloud: Cloud,
    client: Client,
    protocol: Protocol,
    pub server: DebugServer,
}

impl Session {
    pub async fn configured(protocol: Protocol) -> Self {
        Self::new(protocol, config(json!({}))).await
    }

    /// The provider's `region` is unknown.
    pub async fn unknown(protocol: Protocol) -> Self {
        let settings = Value::Object([("region", Value::UNKNOWN)].into_iter().collect());
        Self::new(protocol, pack(&settings, &Settings::SCHEMA.value_type())).await
    }

    async fn new(protocol: Protocol, config: Option<DynamicValue>) -> Self {
        let cloud = Cloud::default();
        let server = super::server(&cloud).protocol(protocol).start().unwrap();
        let session = Self { cloud, client: Client::attach(&server).await, protocol, server };
        let request = configure_provider::Request { config, ..Default::default() };
        let answer: configure_provider::Response =
            session.call("ConfigureProvider", &request).await;
        assert_eq!(answer.diagnostics, []);
        session
    }

    pub async fn call<R: Message + Default>(&self, rpc: &str, request: &impl Message) -> R {
        self.client.call(self.name(rpc), request).await
    }

    pub async fn start(&self, rpc: &str, request: &impl Message) -> Events {
        self.start_raw(rpc, &request.encode_to_vec()).await
    }

    pub async fn start_raw(&self, rpc: &str, request: &[u8]) -> Events {
        self.client.start(self.name(rpc), request).await
    }

    /// All messages of the answer.
    pub async fn all<R: Message + Default>(&self, rpc: &str, request: &impl Message) -> Vec<R> {
        drain(self.start(rpc, request).await).await
    }

    fn name<'a>(&self, rpc: &'a str) -> &'a str {
        match rpc {
            _ if self.protocol == Protocol::V6 => rpc,
            "GetProviderSchema" => "GetSchema",
            "ValidateProviderConfig" => "PrepareProviderConfig",
            "ValidateResourceConfig" => "ValidateResourceTypeConfig",
            "ValidateDataResourceConfig" => "ValidateDataSourceConfig",
            "ConfigureProvider" => "Configure",
            "StopProvider" => "Stop",
            _ => rpc,
        }
    }
}

pub async fn drain<R: Message + Default>(mut events: Events) -> Vec<R> {
    let mut all = Vec::new();
    while let Some(event) = events.next().await {
        all.push(event);
    }
    all
}

/// A value in the protocol's JSON form, in which omitted attributes are null.
pub fn config(value: serde_json::Value) -> Option<DynamicValue> {
    Some(DynamicValue { msgpack: Bytes::new(), json: value.to_string().into() })
}

/// An `M` in an answer.
pub fn object<M: provider_sdk::Model>(value: &Option<DynamicValue>) -> Value {
    unpack(value.as_ref(), &M::value_type())
}

pub fn attribute<'a>(object: &'a Value, name: &'static str) -> &'a Value {
    object.get(&name.into()).unwrap()
}
