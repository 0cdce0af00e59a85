//! A binary's answers about its schema, in the form that Terraform prints and without descriptions.

use std::collections::BTreeMap;

use provider_sdk_proto::tfplugin6::schema::{Attribute, Block};
use provider_sdk_proto::tfplugin6::{self as pb, get_provider_schema};
use provider_sdk_testing::json::ProviderSchema;
use serde_json::{Value as Json, json};

pub fn keep_types_of(wanted: &ProviderSchema, all: &mut get_provider_schema::Response) {
    all.functions.retain(|name, _| wanted.functions.contains_key(name));
    all.action_schemas.retain(|name, _| wanted.action_schemas.contains_key(name));
    for (types, wanted) in [
        (&mut all.resource_schemas, &wanted.resource_schemas),
        (&mut all.data_source_schemas, &wanted.data_source_schemas),
        (&mut all.ephemeral_resource_schemas, &wanted.ephemeral_resource_schemas),
        (&mut all.list_resource_schemas, &wanted.list_resource_schemas),
    ] {
        types.retain(|name, _| wanted.contains_key(name));
    }
}

pub fn convert(
    all: &get_provider_schema::Response,
    identities: &BTreeMap<String, pb::ResourceIdentitySchema>,
) -> serde_json::Result<ProviderSchema> {
    fn each<T>(items: &BTreeMap<String, T>, write: fn(&T) -> Json) -> Json {
        items.iter().map(|(name, item)| (name, write(item))).collect()
    }
    let schema = json!({
        "provider": all.provider.as_ref().map_or(json!({}), versioned),
        "data_source_schemas": each(&all.data_source_schemas, versioned),
        "ephemeral_resource_schemas": each(&all.ephemeral_resource_schemas, versioned),
        "list_resource_schemas": each(&all.list_resource_schemas, versioned),
        "action_schemas": each(&all.action_schemas, |action| {
            action.schema.as_ref().map_or(json!({}), versioned)
        }),
        "resource_identity_schemas": each(identities, identity),
        "functions": each(&all.functions, function),
    });
    let mut converted: ProviderSchema = serde_json::from_str(&schema.to_string())?;
    // One at a time, since those of a large provider would take gigabytes as one JSON value.
    for (name, resource) in &all.resource_schemas {
        let resource = serde_json::from_str(&versioned(resource).to_string())?;
        converted.resource_schemas.insert(name.clone(), resource);
    }
    Ok(converted)
}

fn versioned(schema: &pb::Schema) -> Json {
    let mut json = json!({"version": schema.version});
    json["block"] = block(schema.block.as_ref());
    json
}

fn block(contents: Option<&Block>) -> Json {
    let Some(contents) = contents else { return json!({}) };
    let blocks = contents.block_types.iter().map(|nested| {
        let mut json = json!({
            "nesting_mode": format!("{:?}", nested.nesting()).to_lowercase(),
            "min_items": nested.min_items,
            "max_items": nested.max_items,
        });
        json["block"] = block(nested.block.as_ref());
        (&nested.type_name, json)
    });
    [("attributes", attributes(&contents.attributes)), ("block_types", blocks.collect())]
        .into_iter()
        .collect()
}

fn attributes(attributes: &[Attribute]) -> Json {
    let attribute = |attribute: &Attribute| {
        let mut json = json!({
            "required": attribute.required,
            "optional": attribute.optional,
            "computed": attribute.computed,
            "sensitive": attribute.sensitive,
            "write_only": attribute.write_only,
        });
        match &attribute.nested_type {
            Some(nested) => {
                json["nested_type"]["nesting_mode"] =
                    format!("{:?}", nested.nesting()).to_lowercase().into();
                json["nested_type"]["attributes"] = self::attributes(&nested.attributes);
            }
            None => json["type"] = ty(&attribute.r#type),
        }
        json
    };
    attributes.iter().map(|each| (&each.name, attribute(each))).collect()
}

fn identity(identity: &pb::ResourceIdentitySchema) -> Json {
    let attributes = identity.identity_attributes.iter().map(|part| {
        let json =
            json!({"type": ty(&part.r#type), "required_for_import": part.required_for_import});
        (&part.name, json)
    });
    json!({"version": identity.version, "attributes": attributes.collect::<Json>()})
}

fn function(function: &pb::Function) -> Json {
    let parameter = |each: &pb::function::Parameter| json!({"name": each.name, "type": ty(&each.r#type), "is_nullable": each.allow_null_value});
    json!({
        "parameters": function.parameters.iter().map(parameter).collect::<Json>(),
        "variadic_parameter": function.variadic_parameter.as_ref().map(parameter),
        "return_type": function.r#return.as_ref().map(|result| ty(&result.r#type)),
    })
}

/// Null if it is damaged, which the reading of the whole schema then reports.
fn ty(json: &[u8]) -> Json {
    serde_json::from_slice(json).unwrap_or_default()
}
