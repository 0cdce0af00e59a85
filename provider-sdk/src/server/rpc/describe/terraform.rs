//! The schemas as `terraform providers schema -json` prints them, made from what Terraform is sent.

use std::collections::BTreeMap;

use provider_sdk_proto::tfplugin6::schema::{Attribute, Block, NestedBlock};
use provider_sdk_proto::tfplugin6::{self as pb, get_provider_schema};
use serde_json::{Value as Json, json};

use super::{object, sparse};

pub(crate) fn schemas_as_json(
    all: &get_provider_schema::Response,
    identities: &BTreeMap<String, pb::ResourceIdentitySchema>,
) -> Json {
    fn each<T>(items: &BTreeMap<String, T>, write: fn(&T) -> Json) -> Json {
        object(items.iter().map(|(name, item)| (&**name, write(item))))
    }
    sparse([
        ("provider", all.provider.as_ref().map(versioned).into()),
        ("resource_schemas", each(&all.resource_schemas, versioned)),
        ("data_source_schemas", each(&all.data_source_schemas, versioned)),
        ("ephemeral_resource_schemas", each(&all.ephemeral_resource_schemas, versioned)),
        ("list_resource_schemas", each(&all.list_resource_schemas, versioned)),
        ("action_schemas", each(&all.action_schemas, |a| a.schema.as_ref().map(versioned).into())),
        ("resource_identity_schemas", each(identities, identity)),
        ("functions", each(&all.functions, function)),
    ])
}

pub(super) fn has_nested_attribute(all: &get_provider_schema::Response) -> bool {
    fn within(block: &Block) -> bool {
        block.attributes.iter().any(|attribute| attribute.nested_type.is_some())
            || block.block_types.iter().flat_map(|nested| &nested.block).any(within)
    }
    (all.provider.iter().chain(&all.provider_meta))
        .chain(all.resource_schemas.values())
        .chain(all.data_source_schemas.values())
        .chain(all.ephemeral_resource_schemas.values())
        .chain(all.list_resource_schemas.values())
        .chain(all.action_schemas.values().flat_map(|action| &action.schema))
        .flat_map(|schema| &schema.block)
        .any(within)
}

fn versioned(schema: &pb::Schema) -> Json {
    json!({"version": schema.version, "block": schema.block.as_ref().map(block)})
}

fn block(block: &Block) -> Json {
    let blocks = block.block_types.iter().map(|nested| (&*nested.type_name, nested_block(nested)));
    sparse([
        ("attributes", attributes(&block.attributes)),
        ("block_types", object(blocks)),
        ("description", block.description.as_str().into()),
        ("description_kind", word(block.description_kind())),
        ("deprecated", block.deprecated.into()),
        ("deprecation_message", block.deprecation_message.as_str().into()),
    ])
}

fn nested_block(nested: &NestedBlock) -> Json {
    sparse([
        ("nesting_mode", word(nested.nesting())),
        ("block", nested.block.as_ref().map(block).into()),
        ("min_items", nested.min_items.into()),
        ("max_items", nested.max_items.into()),
    ])
}

fn attributes(attributes: &[Attribute]) -> Json {
    object(attributes.iter().map(|each| (&*each.name, attribute(each))))
}

fn attribute(attribute: &Attribute) -> Json {
    let nested = attribute.nested_type.as_ref().map(|object| {
        json!({"nesting_mode": word(object.nesting()), "attributes": attributes(&object.attributes)})
    });
    sparse([
        ("type", ty(&attribute.r#type)),
        ("nested_type", nested.into()),
        ("description", attribute.description.as_str().into()),
        ("description_kind", word(attribute.description_kind())),
        ("required", attribute.required.into()),
        ("optional", attribute.optional.into()),
        ("computed", attribute.computed.into()),
        ("sensitive", attribute.sensitive.into()),
        ("write_only", attribute.write_only.into()),
        ("deprecated", attribute.deprecated.into()),
        ("deprecation_message", attribute.deprecation_message.as_str().into()),
    ])
}

fn identity(identity: &pb::ResourceIdentitySchema) -> Json {
    let attributes = identity.identity_attributes.iter().map(|attribute| {
        let written = sparse([
            ("type", ty(&attribute.r#type)),
            ("description", attribute.description.as_str().into()),
            ("required_for_import", attribute.required_for_import.into()),
            ("optional_for_import", attribute.optional_for_import.into()),
        ]);
        (&*attribute.name, written)
    });
    json!({"version": identity.version, "attributes": object(attributes)})
}

fn function(function: &pb::Function) -> Json {
    let parameter = |parameter: &pb::function::Parameter| {
        sparse([
            ("name", parameter.name.as_str().into()),
            ("type", ty(&parameter.r#type)),
            ("description", parameter.description.as_str().into()),
            ("is_nullable", parameter.allow_null_value.into()),
        ])
    };
    sparse([
        ("summary", function.summary.as_str().into()),
        ("description", function.description.as_str().into()),
        ("deprecation_message", function.deprecation_message.as_str().into()),
        ("parameters", function.parameters.iter().map(parameter).collect()),
        ("variadic_parameter", function.variadic_parameter.as_ref().map(parameter).into()),
        ("return_type", function.r#return.as_ref().map(|result| ty(&result.r#type)).into()),
    ])
}

/// Null for a nested attribute, which has no type of its own.
fn ty(json: &[u8]) -> Json {
    serde_json::from_slice(json).unwrap_or_default()
}

fn word(variant: impl std::fmt::Debug) -> Json {
    format!("{variant:?}").to_lowercase().into()
}
