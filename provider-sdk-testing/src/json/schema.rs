//! Schemas, as `providers schema -json` prints them.

use std::collections::BTreeMap;

use provider_sdk::value::Type;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::missing;

/// What `providers schema -json` prints.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Schemas {
    /// The version of the JSON format.
    pub format_version: String,
    /// Each provider's schemas, by source address.
    pub provider_schemas: BTreeMap<String, ProviderSchema>,
}

impl Schemas {
    /// The schemas of the provider whose source address ends in `name`.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn provider(&self, name: &str) -> &ProviderSchema {
        let named = |source: &str| source == name || source.ends_with(&format!("/{name}"));
        match self.provider_schemas.iter().find(|(source, _)| named(source)) {
            Some((_, schema)) => schema,
            None => missing("the schema has no provider", name, self.provider_schemas.keys()),
        }
    }
}

/// Everything that one provider declares, by type name.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ProviderSchema {
    /// The provider's own configuration.
    pub provider: Schema,
    /// Its resources.
    pub resource_schemas: BTreeMap<String, Schema>,
    /// Its data sources.
    pub data_source_schemas: BTreeMap<String, Schema>,
    /// Its ephemeral resources.
    pub ephemeral_resource_schemas: BTreeMap<String, Schema>,
    /// The filters of its list resources.
    pub list_resource_schemas: BTreeMap<String, Schema>,
    /// Its actions.
    pub action_schemas: BTreeMap<String, Schema>,
    /// The identities of its resources.
    pub resource_identity_schemas: BTreeMap<String, IdentitySchema>,
    /// Its functions.
    pub functions: BTreeMap<String, FunctionSchema>,
}

/// A block with the version of its layout.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Schema {
    /// The version that state is stored under.
    pub version: u64,
    /// The contents.
    pub block: BlockSchema,
}

/// What a block may hold.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BlockSchema {
    /// Its attributes.
    pub attributes: BTreeMap<String, AttributeSchema>,
    /// Its nested blocks.
    pub block_types: BTreeMap<String, NestedBlock>,
    /// What it is for.
    pub description: String,
    /// `plain` or `markdown`.
    pub description_kind: String,
    /// Whether its use gives a warning.
    pub deprecated: bool,
    /// What to use instead.
    pub deprecation_message: String,
}

/// One attribute.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct AttributeSchema {
    /// Its type, unless it is a nested attribute.
    #[serde(rename = "type", deserialize_with = "some_type")]
    pub ty: Option<Type>,
    /// Its attributes, if it is a nested attribute.
    pub nested_type: Option<NestedType>,
    /// What it is for.
    pub description: String,
    /// `plain` or `markdown`.
    pub description_kind: String,
    /// Whether the user must set it.
    pub required: bool,
    /// Whether the user may set it.
    pub optional: bool,
    /// Whether the provider may set it.
    pub computed: bool,
    /// Whether the CLI masks it.
    pub sensitive: bool,
    /// Whether it stays out of plan and state.
    pub write_only: bool,
    /// Whether its use gives a warning.
    pub deprecated: bool,
    /// What to use instead.
    pub deprecation_message: String,
}

/// The inside of a nested attribute.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct NestedType {
    /// How many objects it holds, and how.
    pub nesting_mode: Nesting,
    /// The attributes of each.
    #[serde(default)]
    pub attributes: BTreeMap<String, AttributeSchema>,
}

/// A block inside another.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct NestedBlock {
    /// How many there may be, and how they are held.
    pub nesting_mode: Nesting,
    /// The contents of each.
    #[serde(default)]
    pub block: BlockSchema,
    /// The fewest.
    #[serde(default)]
    pub min_items: u64,
    /// The most; 0 for no limit.
    #[serde(default)]
    pub max_items: u64,
}

/// How nested objects are held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Nesting {
    /// One, or null.
    Single,
    /// One, which is never null.
    Group,
    /// A list.
    List,
    /// A set.
    Set,
    /// A map.
    Map,
}

/// The identity of a resource.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct IdentitySchema {
    /// The version that identities are stored under.
    pub version: u64,
    /// Its attributes.
    pub attributes: BTreeMap<String, IdentityAttribute>,
}

/// One attribute of an identity.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct IdentityAttribute {
    /// Its type.
    #[serde(rename = "type", deserialize_with = "a_type")]
    pub ty: Type,
    /// What it is for.
    #[serde(default)]
    pub description: String,
    /// Whether an import must give it.
    #[serde(default)]
    pub required_for_import: bool,
    /// Whether an import may leave it out.
    #[serde(default)]
    pub optional_for_import: bool,
}

/// The signature of a function.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct FunctionSchema {
    /// What it does, in a line.
    #[serde(default)]
    pub summary: String,
    /// What it does.
    #[serde(default)]
    pub description: String,
    /// What to use instead; empty unless it is deprecated.
    #[serde(default)]
    pub deprecation_message: String,
    /// Its fixed parameters.
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    /// The parameter that takes any further arguments.
    pub variadic_parameter: Option<Parameter>,
    /// The type of its result.
    #[serde(deserialize_with = "a_type")]
    pub return_type: Type,
}

/// One parameter of a function.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name.
    #[serde(default)]
    pub name: String,
    /// Its type.
    #[serde(rename = "type", deserialize_with = "a_type")]
    pub ty: Type,
    /// What it is for.
    #[serde(default)]
    pub description: String,
    /// Whether the argument may be null.
    #[serde(default)]
    pub is_nullable: bool,
}

fn some_type<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Type>, D::Error> {
    a_type(json).map(Some)
}

fn a_type<'de, D: Deserializer<'de>>(json: D) -> Result<Type, D::Error> {
    Type::from_json(Box::<RawValue>::deserialize(json)?.get().as_bytes()).map_err(D::Error::custom)
}
