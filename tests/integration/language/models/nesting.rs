//! Structs inside structs.

use std::collections::BTreeMap;

use provider_sdk::prelude::*;

use super::{Lang, echo};

/// Where to connect.
#[derive(Clone, Debug, PartialEq, Object)]
pub struct Endpoint {
    pub host: String,
    pub port: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Object)]
pub struct Nothing {}

#[derive(Clone, Debug, PartialEq, Object)]
pub enum Source {
    /// Where to fetch it.
    Url(String),
    Remote(Endpoint),
    Inline {
        text: String,
        r#type: Option<String>,
    },
    Absent,
}

#[derive(Clone, Debug, PartialEq, Object)]
pub struct Tree {
    pub branches: BTreeMap<String, Branch>,
}

#[derive(Clone, Debug, PartialEq, Object)]
pub struct Branch {
    pub leaves: Set<Source>,
}

#[derive(Clone, Debug, PartialEq, Object)]
pub struct Labels {
    pub label: Option<String>,
    #[tf(flatten)]
    pub more: MoreLabels,
}

#[derive(Clone, Debug, PartialEq, Object)]
pub struct MoreLabels {
    #[tf(rename = "note")]
    pub remark: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Object)]
pub struct Anything {
    pub value: Option<Dynamic>,
}

#[derive(Clone, Debug, PartialEq, Resource)]
pub struct Nested {
    pub single: Option<Endpoint>,
    pub list: Option<Vec<Endpoint>>,
    pub set: Option<Set<Endpoint>>,
    pub map: Option<BTreeMap<String, Endpoint>>,
    pub sparse: Option<Vec<Option<Endpoint>>>,
    #[tf(object_type)]
    pub plain: Option<Endpoint>,
    #[tf(object_type)]
    pub plain_list: Option<Vec<Endpoint>>,
    pub grid: Option<Vec<Vec<Endpoint>>>,
    pub nothing: Option<Nothing>,
    pub nothings: Option<Vec<Nothing>>,
    pub source: Option<Source>,
    pub tree: Option<Box<Tree>>,
    pub anything: Option<Anything>,
    #[tf(flatten)]
    pub labels: Labels,
}

#[derive(Clone, Debug, PartialEq, Object)]
pub struct Group {
    pub name: Option<String>,
    #[tf(block)]
    pub member: Set<Endpoint>,
}

#[derive(Clone, Debug, PartialEq, Object)]
pub enum Target {
    #[tf(block)]
    Remote(Endpoint),
    Name(String),
}

#[derive(Clone, Debug, PartialEq, Resource)]
pub struct Blocks {
    #[tf(block)]
    pub single: Option<Endpoint>,
    #[tf(block)]
    pub list: Vec<Endpoint>,
    #[tf(block)]
    pub set: Set<Endpoint>,
    #[tf(block)]
    pub map: BTreeMap<String, Endpoint>,
    #[tf(block, max_items = 1)]
    pub lone: Option<Endpoint>,
    #[tf(block)]
    pub group: Vec<Group>,
    #[tf(block)]
    pub nothing: Option<Nothing>,
    #[tf(block)]
    pub target: Option<Target>,
    #[tf(block)]
    pub counted: Option<Counted>,
}

#[derive(Clone, Debug, PartialEq, Object)]
pub struct Counted {
    #[tf(block, min_items = 1, max_items = 2)]
    pub list: Vec<Endpoint>,
    #[tf(block, min_items = 1, max_items = 2)]
    pub set: Set<Endpoint>,
    #[tf(block, max_items = 1)]
    pub lone: Endpoint,
    #[tf(block)]
    pub single: Endpoint,
}

#[derive(Resource)]
pub struct Mounts {
    list: Option<Vec<Mount>>,
    set: Option<Set<Mount>>,
    map: Option<BTreeMap<String, Mount>>,
    sparse: Option<Vec<Option<Mount>>>,
}

#[derive(Object)]
pub struct Mount {
    #[tf(replace)]
    path: String,
}

echo!(Blocks, Mounts);

echo!(Nested => Into::into, async fn plan(_: Option<&Lang>, plan: Plan<Self>) -> Result<()> {
    if !plan.is_create() && !plan.is_destroy() && plan.changes(Self::LABELS) {
        plan.context.warn("Relabelled", "A flattened field changes.");
    }
    Ok(())
});
