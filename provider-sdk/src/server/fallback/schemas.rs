//! The RPCs that describe the provider: the child's answer, with Rust's types put in.

use bytes::Bytes;
use prost::Message;
use provider_sdk_proto::client::{Error, Outline, protocol5};
use provider_sdk_proto::tfplugin6::get_metadata::{
    ActionMetadata, DataSourceMetadata, EphemeralResourceMetadata, FunctionMetadata,
    ListResourceMetadata, ResourceMetadata,
};
use provider_sdk_proto::tfplugin6::{
    self as pb, get_functions, get_metadata, get_resource_identity_schemas,
};

use super::child::{failure, is_error};
use super::fit::misfits;
use super::session::PairSession;
use crate::server::Protocol;
use crate::server::rpc::metadata_in_protocol_5;

impl PairSession {
    pub(super) async fn schemas(&self, protocol: Protocol) -> Outline {
        let mut rust: Outline = self.ask_rust(protocol, "GetProviderSchema").await;
        let mut both = match self.childs_schemas(protocol).await {
            Ok(childs) => childs,
            Err(error) => {
                rust.diagnostics.extend(self.child.explain(error));
                return rust;
            }
        };
        both.provider_meta = both.provider_meta.or(rust.provider_meta.take());
        both.capabilities = Some(pb::ServerCapabilities {
            // For a provider that cannot, Terraform generates configuration itself.
            generate_resource_config: both.capabilities.is_some_and(|c| c.generate_resource_config),
            ..rust.capabilities.unwrap_or_default()
        });
        both.add_types(rust);
        both
    }

    async fn childs_schemas(&self, protocol: Protocol) -> Result<Outline, Error> {
        let plugin = self.child.start(protocol).await?;
        let mut answer = plugin.call("GetProviderSchema", Bytes::new()).await?;
        let as_sent = (protocol == Protocol::V5).then(|| answer.clone());
        if plugin.protocol() == 5 {
            answer = protocol5::upgrade(answer)?;
        }
        let mut outline = Outline::decode(answer)?;
        self.child.has_described(&outline);
        let misfits = self.misfits(&outline)?;
        if let Some(as_sent) = as_sent {
            outline = Outline::decode(as_sent)?;
        }
        outline.diagnostics.extend(misfits);
        Ok(outline)
    }

    fn misfits(&self, childs: &Outline) -> Result<Vec<pb::Diagnostic>, Error> {
        let mut found = Vec::new();
        if childs.diagnostics.iter().any(is_error) {
            return Ok(found);
        }
        let mut check = |block, rust: &crate::dispatch::Typed, childs: Bytes| {
            let childs = pb::Schema::decode(childs)?.block.unwrap_or_default();
            let summary = format!("The {block} block does not fit the fallback provider's");
            let details = misfits(&rust.schema.value_type(), &childs);
            found.extend(details.into_iter().map(|detail| failure(&summary, detail)));
            Ok::<_, Error>(())
        };
        check("provider", &self.registry.provider, childs.provider.clone().unwrap_or_default())?;
        if let (Some(rust), Some(childs)) = (&self.registry.provider_meta, &childs.provider_meta) {
            check("provider_meta", rust, childs.clone())?;
        }
        Ok(found)
    }

    pub(super) async fn metadata(&self, protocol: Protocol) -> Bytes {
        fn names<T>(
            types: impl IntoIterator<Item = (String, Bytes)>,
            each: fn(String) -> T,
        ) -> Vec<T> {
            types.into_iter().map(|(name, _)| each(name)).collect()
        }
        let all = self.schemas(protocol).await;
        let metadata = get_metadata::Response {
            server_capabilities: all.capabilities,
            diagnostics: all.diagnostics,
            resources: names(all.resources, |type_name| ResourceMetadata { type_name }),
            data_sources: names(all.data_sources, |type_name| DataSourceMetadata { type_name }),
            ephemeral_resources: names(all.ephemeral_resources, |type_name| {
                EphemeralResourceMetadata { type_name }
            }),
            list_resources: names(all.list_resources, |type_name| ListResourceMetadata {
                type_name,
            }),
            actions: names(all.actions, |type_name| ActionMetadata { type_name }),
            functions: names(all.functions, |name| FunctionMetadata { name }),
        };
        match protocol {
            Protocol::V5 => metadata_in_protocol_5(metadata).encode_to_vec().into(),
            Protocol::V6 => metadata.encode_to_vec().into(),
        }
    }

    pub(super) async fn identity_schemas(
        &self,
        protocol: Protocol,
    ) -> get_resource_identity_schemas::Response {
        const METHOD: &str = "GetResourceIdentitySchemas";
        let mut both: get_resource_identity_schemas::Response =
            self.ask_rust(protocol, METHOD).await;
        let childs = async { self.child.start(protocol).await?.request(METHOD, &()).await };
        match childs.await {
            Ok(get_resource_identity_schemas::Response { mut identity_schemas, diagnostics }) => {
                // A resource that Rust has without an identity has none.
                identity_schemas.retain(|name, _| !self.registry.resources.has(name));
                both.identity_schemas.extend(identity_schemas);
                both.diagnostics.extend(diagnostics);
            }
            Err(Error::Unimplemented) => {}
            Err(error) => both.diagnostics.extend(self.child.explain(error)),
        }
        both
    }

    /// OpenTofu asks a configured provider, whose functions may depend on its block.
    pub(super) async fn functions(&self, protocol: Protocol) -> get_functions::Response {
        let rust: get_functions::Response = self.ask_rust(protocol, "GetFunctions").await;
        let childs = async {
            match self.child.ready(protocol).await?.plugin.request("GetFunctions", &()).await {
                Err(Error::Unimplemented) => Ok(get_functions::Response::default()),
                answer => answer.map_err(|error| self.child.explain(error)),
            }
        };
        let mut both = childs.await.unwrap_or_else(|diagnostics| get_functions::Response {
            diagnostics,
            ..Default::default()
        });
        both.functions.extend(rust.functions);
        both.diagnostics.extend(rust.diagnostics);
        both
    }
}
