//! The two answers whose field numbers differ in protocol 5, made from those of protocol 6.

use std::collections::BTreeMap;

use provider_sdk_proto::{tfplugin5 as v5, tfplugin6 as v6};

use super::incoming::Rpc;
use super::schema;
use crate::dispatch::Registry;
use crate::value::Diagnostic;

pub(super) async fn metadata(
    rpc: Rpc,
    req: v6::get_metadata::Request,
) -> v5::get_metadata::Response {
    metadata_in_protocol_5(schema::metadata(rpc, req).await)
}

pub(crate) fn metadata_in_protocol_5(
    metadata: v6::get_metadata::Response,
) -> v5::get_metadata::Response {
    v5::get_metadata::Response {
        server_capabilities: metadata.server_capabilities,
        diagnostics: metadata.diagnostics,
        data_sources: metadata.data_sources,
        resources: metadata.resources,
        functions: metadata.functions,
        ephemeral_resources: metadata.ephemeral_resources,
        list_resources: metadata.list_resources,
        actions: metadata.actions,
    }
}

pub(super) async fn provider_schema(
    rpc: Rpc,
    is_pinned: bool,
) -> v5::get_provider_schema::Response {
    let mut answer = rpc.instance().describe(schema::all_schemas).await;
    let (response, misfit) = downgrade(std::mem::take(&mut answer.value), is_pinned);
    answer.diagnostics.extend(misfit);
    v5::get_provider_schema::Response { diagnostics: rpc.finish(answer).1, ..response }
}

/// What keeps a provider that speaks only protocol 5 from describing itself.
pub(crate) fn check_pinned(registry: &Registry) -> Option<Diagnostic> {
    downgrade(schema::all_schemas(registry), true).1
}

/// Tells the user of a client without protocol 6 what to do.
pub(super) fn too_old(reason: &str) -> Diagnostic {
    let detail = format!("{reason} Upgrade Terraform, or use OpenTofu.");
    Diagnostic::error("This provider needs Terraform 1.0 or later", detail)
}

fn downgrade(
    all: v6::get_provider_schema::Response,
    is_pinned: bool,
) -> (v5::get_provider_schema::Response, Option<Diagnostic>) {
    // A client that had the choice and took protocol 5 is older than the recent concepts.
    let (mut basic, mut recent) = (Downgrade::default(), Downgrade::default());
    let response = v5::get_provider_schema::Response {
        provider: all.provider.map(|schema| basic.schema("provider", schema)),
        provider_meta: all.provider_meta.map(|schema| basic.schema("provider_meta", schema)),
        resource_schemas: basic.schemas(all.resource_schemas),
        data_source_schemas: basic.schemas(all.data_source_schemas),
        ephemeral_resource_schemas: recent.schemas(all.ephemeral_resource_schemas),
        list_resource_schemas: recent.schemas(all.list_resource_schemas),
        action_schemas: schema::by_name(all.action_schemas.into_iter().map(|(name, action)| {
            let schema = action.schema.map(|schema| recent.schema(&name, schema));
            (name, v5::ActionSchema { schema })
        })),
        functions: all.functions,
        server_capabilities: all.server_capabilities,
        diagnostics: Vec::new(),
    };
    let nested = basic.first_nested.or(recent.first_nested.filter(|_| is_pinned));
    let misfit = nested.map(|attribute| {
        let reason =
            format!("`{attribute}` is a nested attribute, which plugin protocol 5 cannot express.");
        if !is_pinned {
            return too_old(&reason);
        }
        let fix = "Mark the field `block` or `object_type`, or do not pin `Protocol::V5`.";
        Diagnostic::error("Invalid provider schema", format!("{reason} {fix}"))
    });
    (response, misfit)
}

#[derive(Default)]
struct Downgrade {
    first_nested: Option<String>,
}

impl Downgrade {
    fn schemas(&mut self, schemas: BTreeMap<String, v6::Schema>) -> BTreeMap<String, v5::Schema> {
        schema::by_name(
            schemas.into_iter().map(|(name, schema)| (name.clone(), self.schema(&name, schema))),
        )
    }

    fn schema(&mut self, name: &str, schema: v6::Schema) -> v5::Schema {
        v5::Schema {
            version: schema.version,
            block: schema.block.map(|block| self.block(name, block)),
        }
    }

    fn block(&mut self, name: &str, block: v6::schema::Block) -> v5::schema::Block {
        let (nested, plain): (Vec<_>, Vec<_>) =
            block.attributes.into_iter().partition(|a| a.nested_type.is_some());
        if let Some(attribute) = nested.first() {
            self.first_nested.get_or_insert_with(|| format!("{name}.{}", attribute.name));
        }
        let nested_block = |nested: v6::schema::NestedBlock| v5::schema::NestedBlock {
            block: nested
                .block
                .map(|block| self.block(&format!("{name}.{}", nested.type_name), block)),
            type_name: nested.type_name,
            nesting: nested.nesting,
            min_items: nested.min_items,
            max_items: nested.max_items,
        };
        v5::schema::Block {
            version: block.version,
            attributes: plain.into_iter().map(attribute).collect(),
            block_types: block.block_types.into_iter().map(nested_block).collect(),
            description: block.description,
            description_kind: block.description_kind,
            deprecated: block.deprecated,
            deprecation_message: block.deprecation_message,
        }
    }
}

fn attribute(attribute: v6::schema::Attribute) -> v5::schema::Attribute {
    v5::schema::Attribute {
        name: attribute.name,
        r#type: attribute.r#type,
        description: attribute.description,
        required: attribute.required,
        optional: attribute.optional,
        computed: attribute.computed,
        sensitive: attribute.sensitive,
        description_kind: attribute.description_kind,
        deprecated: attribute.deprecated,
        write_only: attribute.write_only,
        deprecation_message: attribute.deprecation_message,
    }
}
