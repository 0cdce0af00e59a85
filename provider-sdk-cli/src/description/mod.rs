//! What a provider says about itself: the output of `--describe`, which is also a snapshot.

mod fallback;
mod field;
mod load;

use std::collections::BTreeMap;

use provider_sdk_testing::json::{ProviderSchema, Schema};
use serde::Deserialize;

pub use self::fallback::{Fallback, PACKAGE_VARIABLE};
pub use self::field::{Field, Fields, Form, Layer};

#[derive(Deserialize)]
pub struct Description {
    pub name: String,
    pub address: String,
    pub protocols: Vec<u8>,
    pub schema: ProviderSchema,
    /// Absent if the schema came from Terraform, which knows none of it.
    pub behavior: Option<Behavior>,
    pub fallback: Option<Fallback>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Behavior {
    provider: TypeBehavior,
    resources: BTreeMap<String, TypeBehavior>,
    data_sources: BTreeMap<String, TypeBehavior>,
    ephemeral_resources: BTreeMap<String, TypeBehavior>,
    list_resources: BTreeMap<String, TypeBehavior>,
    actions: BTreeMap<String, TypeBehavior>,
    functions: BTreeMap<String, TypeBehavior>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct TypeBehavior {
    pub fields: BTreeMap<String, FieldBehavior>,
    /// Of an identity that is not just some of the fields.
    pub identity_fields: BTreeMap<String, FieldBehavior>,
    /// Of a function that returns a struct.
    pub result_fields: BTreeMap<String, FieldBehavior>,
    /// Patterns such as `{region}/{name}`.
    pub import_ids: Vec<String>,
    pub upgrades_from: Vec<u64>,
    pub identity_upgrades_from: Vec<u64>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct FieldBehavior {
    /// Only inside a plain object type, where Terraform's schema has none.
    pub description: String,
    /// In Terraform's syntax, or a remark in parentheses.
    pub default: Option<String>,
    pub env: Option<String>,
    pub replace: Replace,
    /// Empty if any value will do.
    pub allowed: Vec<String>,
    /// What validators demand, a sentence each.
    pub rules: Vec<String>,
    /// The words about what the API does with the field, such as `unreturned`.
    pub words: Vec<String>,
    /// What those mean to users, a sentence each.
    pub remarks: Vec<String>,
    pub fields: BTreeMap<String, FieldBehavior>,
}

/// When a change of a field replaces the resource.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Replace {
    #[default]
    Never,
    Sometimes,
    Always,
}

/// A kind of thing that a provider offers and that has a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Concept {
    Resource,
    DataSource,
    Ephemeral,
    List,
    Action,
}

impl Concept {
    pub const ALL: [Self; 5] =
        [Self::Resource, Self::DataSource, Self::Ephemeral, Self::List, Self::Action];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::DataSource => "data source",
            Self::Ephemeral => "ephemeral resource",
            Self::List => "list resource",
            Self::Action => "action",
        }
    }
}

impl Description {
    pub fn schemas(&self, concept: Concept) -> &BTreeMap<String, Schema> {
        match concept {
            Concept::Resource => &self.schema.resource_schemas,
            Concept::DataSource => &self.schema.data_source_schemas,
            Concept::Ephemeral => &self.schema.ephemeral_resource_schemas,
            Concept::List => &self.schema.list_resource_schemas,
            Concept::Action => &self.schema.action_schemas,
        }
    }

    pub fn type_behavior(&self, concept: Concept, name: &str) -> TypeBehavior {
        self.find(|all| match concept {
            Concept::Resource => all.resources.get(name),
            Concept::DataSource => all.data_sources.get(name),
            Concept::Ephemeral => all.ephemeral_resources.get(name),
            Concept::List => all.list_resources.get(name),
            Concept::Action => all.actions.get(name),
        })
    }

    pub fn function_behavior(&self, name: &str) -> TypeBehavior {
        self.find(|all| all.functions.get(name))
    }

    /// The fields of the `provider` block.
    pub fn provider_fields(&self) -> Fields {
        Field::all_in(&self.schema.provider.block, &self.find(|all| Some(&all.provider)).fields)
    }

    fn find(&self, pick: impl FnOnce(&Behavior) -> Option<&TypeBehavior>) -> TypeBehavior {
        self.behavior.as_ref().and_then(pick).cloned().unwrap_or_default()
    }
}
