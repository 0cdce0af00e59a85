//! The RPCs that describe the provider, in protocol 6.

use std::collections::BTreeMap;

use provider_sdk_proto::tfplugin6::schema::{nested_block, object};
use provider_sdk_proto::tfplugin6::{
    self as pb, get_functions, get_metadata, get_provider_schema, get_resource_identity_schemas,
};

use super::incoming::Rpc;
use crate::dispatch::{Concept, Registry};
use crate::provider::support::Signature;
use crate::schema::tables::Words;
use crate::schema::{Field, Kind, ResourceSchema, Schema, Shape, Usage};
use crate::value::Diagnostics;
use crate::value::{ObjectType, Type};

const CAPABILITIES: pb::ServerCapabilities = pb::ServerCapabilities {
    plan_destroy: true,
    get_provider_schema_optional: true,
    move_resource_state: true,
    generate_resource_config: true,
};

pub(super) async fn metadata(rpc: Rpc, _: get_metadata::Request) -> get_metadata::Response {
    use get_metadata::{
        ActionMetadata, DataSourceMetadata, EphemeralResourceMetadata, FunctionMetadata,
        ListResourceMetadata, ResourceMetadata,
    };
    fn names<H, T>(concept: &Concept<H>, entry: fn(String) -> T) -> Vec<T> {
        concept.entries.iter().map(|e| entry(e.name.clone())).collect()
    }
    let registry = &rpc.instance().registry;
    get_metadata::Response {
        server_capabilities: Some(CAPABILITIES),
        resources: names(&registry.resources, |type_name| ResourceMetadata { type_name }),
        data_sources: names(&registry.data_sources, |type_name| DataSourceMetadata { type_name }),
        ephemeral_resources: names(&registry.ephemerals, |type_name| EphemeralResourceMetadata {
            type_name,
        }),
        list_resources: names(&registry.lists, |type_name| ListResourceMetadata { type_name }),
        actions: names(&registry.actions, |type_name| ActionMetadata { type_name }),
        functions: names(&registry.functions, |name| FunctionMetadata { name }),
        diagnostics: rpc.log_end(Diagnostics::new()),
    }
}

pub(super) async fn functions(rpc: Rpc, _: get_functions::Request) -> get_functions::Response {
    let (functions, diagnostics) = rpc.finish(rpc.instance().describe(all_functions).await);
    get_functions::Response { functions, diagnostics }
}

pub(super) async fn identity_schemas(
    rpc: Rpc,
    _: get_resource_identity_schemas::Request,
) -> get_resource_identity_schemas::Response {
    get_resource_identity_schemas::Response {
        identity_schemas: all_identities(&rpc.instance().registry),
        diagnostics: rpc.log_end(Diagnostics::new()),
    }
}

pub(super) fn all_identities(registry: &Registry) -> BTreeMap<String, pb::ResourceIdentitySchema> {
    let entries = registry.resources.entries.iter();
    by_name(entries.filter_map(|e| Some((e.name.clone(), identity(e.resource())?))))
}

pub(super) fn all_schemas(registry: &Registry) -> get_provider_schema::Response {
    let resource = |r: &ResourceSchema| schema(r.schema, r.parts.version, Flags::RESOURCE);
    let resources = registry.resources.entries.iter();
    get_provider_schema::Response {
        resource_schemas: by_name(resources.map(|e| (e.name.clone(), resource(e.resource())))),
        data_source_schemas: schemas(&registry.data_sources, Flags::STATEFUL),
        ..small_schemas(registry)
    }
}

/// All but those of resources and data sources.
pub(super) fn small_schemas(registry: &Registry) -> get_provider_schema::Response {
    let settings = Flags::SETTINGS;
    let actions = schemas(&registry.actions, settings).into_iter();
    get_provider_schema::Response {
        provider: Some(schema(registry.provider.schema, 0, settings)),
        provider_meta: registry.provider_meta.as_ref().map(|meta| schema(meta.schema, 0, settings)),
        ephemeral_resource_schemas: schemas(&registry.ephemerals, Flags::STATEFUL),
        list_resource_schemas: schemas(&registry.lists, settings),
        action_schemas: by_name(
            actions.map(|(name, s)| (name, pb::ActionSchema { schema: Some(s) })),
        ),
        functions: all_functions(registry),
        server_capabilities: Some(CAPABILITIES),
        ..Default::default()
    }
}

fn schemas<H>(concept: &Concept<H>, flags: Flags) -> BTreeMap<String, pb::Schema> {
    let entries = concept.entries.iter();
    by_name(entries.map(|e| (e.name.clone(), schema(e.schema, e.schema.parts.version, flags))))
}

/// Like `collect`, which would compile a whole sort for each caller, at about 10 kB each.
pub(super) fn by_name<T>(entries: impl Iterator<Item = (String, T)>) -> BTreeMap<String, T> {
    let mut map = BTreeMap::new();
    map.extend(entries);
    map
}

/// What a field takes over from those around it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Flags {
    /// Whether a default goes back to Terraform, which calls such a value computed.
    shows_defaults: bool,
    usage: Usage,
    write_only: bool,
    /// Of a block, which has no such flag of its own.
    sensitive: bool,
}

impl Flags {
    const SETTINGS: Self =
        Self { shows_defaults: false, usage: Usage::OTHER, write_only: false, sensitive: false };
    pub(super) const STATEFUL: Self = Self { shows_defaults: true, ..Self::SETTINGS };
    pub(super) const RESOURCE: Self = Self { usage: Usage::RESOURCE, ..Self::STATEFUL };

    pub(super) fn inside_block(self, block: &Field) -> Self {
        Self { sensitive: self.sensitive || block.is_sensitive(), ..self }
    }
}

fn markdown(description: &str) -> i32 {
    if description.is_empty() { pb::StringKind::Plain } else { pb::StringKind::Markdown }.into()
}

fn description_kind(description: &str, is_plain: bool) -> i32 {
    if is_plain { pb::StringKind::Plain.into() } else { markdown(description) }
}

fn type_json(shape: &Shape) -> bytes::Bytes {
    shape.value_type().to_json().into()
}

pub(super) fn schema(schema: &Schema, version: u32, flags: Flags) -> pb::Schema {
    let head = schema_head(schema, version);
    pb::Schema { block: head.block.map(|block| with_members(block, schema, flags)), ..head }
}

fn with_members(mut block: pb::schema::Block, schema: &Schema, flags: Flags) -> pb::schema::Block {
    for field in schema.fields {
        match field.nested().filter(|_| field.is_block()) {
            Some(inner) => {
                let (head, flags) = (nested_head(schema, field, flags), flags.inside_block(field));
                let inner = head.block.map(|block| with_members(block, inner, flags));
                block.block_types.push(pb::schema::NestedBlock { block: inner, ..head });
            }
            None => block.attributes.push(attribute(schema, field, flags)),
        }
    }
    block
}

/// A schema without its block's members.
pub(super) fn schema_head(schema: &Schema, version: u32) -> pb::Schema {
    let block =
        block_head(schema.full_description(), schema.parts.is_plain, schema.parts.deprecated);
    pb::Schema { version: version.into(), block: Some(block) }
}

fn block_head(description: String, is_plain: bool, deprecation: Option<&str>) -> pb::schema::Block {
    pb::schema::Block {
        description_kind: description_kind(&description, is_plain),
        description,
        deprecated: deprecation.is_some(),
        deprecation_message: deprecation.unwrap_or_default().into(),
        ..Default::default()
    }
}

/// A nested block without its members.
pub(super) fn nested_head(parent: &Schema, field: &Field, flags: Flags) -> pb::schema::NestedBlock {
    let (min, max) = (field.min_blocks(), field.extras.max_items);
    let (nesting, max) = match field.shape.kind {
        Kind::List(_) => (nested_block::NestingMode::List, max),
        Kind::Set(_) => (nested_block::NestingMode::Set, max),
        Kind::Map(_) => (nested_block::NestingMode::Map, max),
        _ => (nested_block::NestingMode::Single, min),
    };
    pb::schema::NestedBlock {
        type_name: field.name.into(),
        block: Some(block_head(
            field.full_description(parent, flags.usage),
            field.is(Words::PLAIN),
            field.deprecation(),
        )),
        nesting: nesting.into(),
        min_items: min.into(),
        max_items: max.into(),
    }
}

pub(super) fn attribute(parent: &Schema, field: &Field, flags: Flags) -> pb::schema::Attribute {
    let inner_flags = Flags {
        usage: flags.usage.inside(field),
        write_only: flags.write_only || field.shape.write_only,
        sensitive: false,
        ..flags
    };
    let nesting = match field.shape.kind {
        Kind::List(_) => object::NestingMode::List,
        Kind::Set(_) => object::NestingMode::Set,
        Kind::Map(_) => object::NestingMode::Map,
        _ => object::NestingMode::Single,
    };
    let mut child_flags = inner_flags;
    child_flags.usage.is_read_only &= !field.is(Words::KEEP_FLAGS);
    let nested_type = field.nested().map(|inner| pb::schema::Object {
        attributes: inner.fields.iter().map(|child| attribute(inner, child, child_flags)).collect(),
        nesting: nesting.into(),
        ..Default::default()
    });
    let description = field.full_description(parent, flags.usage);
    let is_set_by_user = !inner_flags.usage.is_read_only;
    pb::schema::Attribute {
        name: field.name.into(),
        r#type: if nested_type.is_none() { type_json(field.shape) } else { Default::default() },
        nested_type,
        description_kind: description_kind(&description, field.is(Words::PLAIN)),
        description,
        required: is_set_by_user && field.is_required(),
        optional: is_set_by_user && !field.is_required(),
        computed: !is_set_by_user
            || field.is_computed()
            || flags.shows_defaults && field.extras.default.is_some(),
        sensitive: flags.sensitive || field.is_sensitive(),
        write_only: inner_flags.write_only && is_set_by_user,
        deprecated: field.deprecation().is_some(),
        deprecation_message: field.deprecation().unwrap_or_default().into(),
    }
}

fn identity(resource: &ResourceSchema) -> Option<pb::ResourceIdentitySchema> {
    let attribute = |field: &Field| pb::resource_identity_schema::IdentityAttribute {
        name: field.name.into(),
        r#type: type_json(field.shape),
        required_for_import: !field.is_optional_for_import(),
        optional_for_import: field.is_optional_for_import(),
        description: field.description.into(),
    };
    let identity_attributes: Vec<_> = resource.identity_fields().map(attribute).collect();
    let version = resource.parts.identity_version.into();
    (!identity_attributes.is_empty())
        .then_some(pb::ResourceIdentitySchema { version, identity_attributes })
}

fn all_functions(registry: &Registry) -> BTreeMap<String, pb::Function> {
    by_name(registry.functions.entries.iter().map(|e| (e.name.clone(), function(e.signature()))))
}

/// The type that Terraform converts an argument to. It fills an optional attribute with null.
fn parameter_type(shape: &Shape) -> Type {
    match shape.kind {
        Kind::Object(schema) => {
            let all = schema.fields.iter().map(|field| (field.name, parameter_type(field.shape)));
            let optional = schema.fields.iter().filter(|f| !f.is_required()).map(|f| f.name);
            Type::Object(all.collect::<ObjectType>().with_optional(optional))
        }
        Kind::List(element) => Type::List(Box::new(parameter_type(element))),
        Kind::Set(element) => Type::Set(Box::new(parameter_type(element))),
        Kind::Map(element) => Type::Map(Box::new(parameter_type(element))),
        Kind::Tuple(elements) => Type::Tuple(elements.iter().map(|e| parameter_type(e)).collect()),
        _ => shape.value_type(),
    }
}

fn function(&Signature { parameters, result, .. }: &Signature) -> pb::Function {
    let parameter = |field: &Field, shape: &Shape| {
        let description = field.full_description(parameters, Usage::OTHER);
        pb::function::Parameter {
            name: field.name.into(),
            r#type: parameter_type(shape).to_json().into(),
            allow_null_value: shape.nullable,
            allow_unknown_values: false,
            description_kind: markdown(&description),
            description,
        }
    };
    let (variadic, fixed): (Vec<_>, Vec<_>) =
        parameters.fields.iter().partition(|f| f.is(Words::VARIADIC));
    let description = parameters.parts.description;
    pb::Function {
        parameters: fixed.iter().map(|field| parameter(field, field.shape)).collect(),
        variadic_parameter: variadic
            .first()
            .and_then(|field| Some(parameter(field, field.shape.element()?))),
        r#return: Some(pb::function::Return { r#type: type_json(result) }),
        summary: (parameters.parts.summary.or_else(|| description.split("\n\n").next()))
            .unwrap_or_default()
            .into(),
        description: description.into(),
        description_kind: markdown(description),
        deprecation_message: parameters.parts.deprecated.unwrap_or_default().into(),
    }
}
