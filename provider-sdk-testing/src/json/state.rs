//! A state, as `show -json` prints it.

use std::collections::BTreeMap;

use provider_sdk::value::Value;
use serde::Deserialize;

use super::{Observed, missing, split_reference};

/// A state, as `show -json` prints it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "RawState")]
#[non_exhaustive]
pub struct State {
    /// Every instance of a resource or a data source, in all modules.
    pub resources: Vec<ResourceState>,
    /// The outputs of the root module.
    pub outputs: BTreeMap<String, Observed>,
}

/// One instance of a resource or a data source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ResourceState {
    /// Such as `module.site.files_file.page["index"]`.
    pub address: String,
    /// Its module; `None` in the root.
    pub module_address: Option<String>,
    /// Whether it is a resource or a data source.
    pub mode: Mode,
    /// Such as `files_file`.
    pub type_name: String,
    /// The block's second label.
    pub name: String,
    /// Its `count` index or `for_each` key, or null.
    pub index: Observed,
    /// The provider's source address.
    pub provider_name: String,
    /// The version of the schema that `values` follow.
    pub schema_version: u64,
    /// Its attributes.
    pub values: Observed,
    /// Its identity; null if the resource or the CLI has none.
    pub identity: Observed,
    /// The version of the schema that `identity` follows.
    pub identity_schema_version: Option<u64>,
    /// Whether the next plan replaces it.
    pub tainted: bool,
    /// Its key, if it is a deposed object.
    pub deposed_key: Option<String>,
}

/// The kind of block that declares something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mode {
    /// `resource`.
    #[default]
    Managed,
    /// `data`.
    Data,
    /// Any other.
    #[serde(other)]
    Other,
}

impl State {
    /// The value of a resource or a part of one, such as `files_file.a.content`.
    ///
    /// # Panics
    /// If the state does not have it. So do the other methods that take an address or a name.
    #[track_caller]
    pub fn get(&self, reference: &str) -> Observed {
        match split_reference(self.current(), |resource| &resource.address, reference) {
            Some((resource, path)) => resource.values.get(path),
            None => self.no_resource(reference),
        }
    }

    /// The resource instance at `address`.
    #[track_caller]
    pub fn resource(&self, address: &str) -> &ResourceState {
        match self.find(address) {
            Some(resource) => resource,
            None => self.no_resource(address),
        }
    }

    /// The resource instance at `address`, if there is one.
    pub fn find(&self, address: &str) -> Option<&ResourceState> {
        self.current().find(|resource| resource.address == address)
    }

    /// The identity of the resource instance at `address`.
    #[track_caller]
    pub fn identity(&self, address: &str) -> Observed {
        self.resource(address).identity.clone()
    }

    /// The value of an output.
    #[track_caller]
    pub fn output(&self, name: &str) -> Observed {
        match self.outputs.get(name) {
            Some(value) => value.clone(),
            None => missing("the state has no output", name, self.outputs.keys()),
        }
    }

    fn current(&self) -> impl Iterator<Item = &ResourceState> {
        self.resources.iter().filter(|resource| resource.deposed_key.is_none())
    }

    #[track_caller]
    fn no_resource(&self, wanted: &str) -> ! {
        missing("the state has no resource", wanted, self.current().map(|each| &each.address))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawState {
    values: Values,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Values {
    outputs: BTreeMap<String, RawOutput>,
    root_module: RawModule,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawOutput {
    value: Value,
    sensitive: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawModule {
    address: Option<String>,
    resources: Vec<RawResource>,
    child_modules: Vec<RawModule>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawResource {
    address: String,
    mode: Mode,
    r#type: String,
    name: String,
    index: Observed,
    provider_name: String,
    schema_version: u64,
    values: Value,
    sensitive_values: Value,
    identity: Observed,
    identity_schema_version: Option<u64>,
    tainted: bool,
    deposed_key: Option<String>,
}

impl From<RawState> for State {
    fn from(raw: RawState) -> Self {
        raw.values.into()
    }
}

impl From<Values> for State {
    fn from(values: Values) -> Self {
        let outputs = values.outputs.into_iter().map(|(name, RawOutput { value, sensitive })| {
            (name, Observed::new(value, Value::Bool(sensitive)))
        });
        let mut resources = Vec::new();
        flatten(values.root_module, &mut resources);
        Self { resources, outputs: outputs.collect() }
    }
}

fn flatten(module: RawModule, resources: &mut Vec<ResourceState>) {
    for raw in module.resources {
        // Terraform 0.12 leaves the module and the index out of the address.
        let mut address = raw.address;
        if let Some(module) = module.address.as_ref().filter(|_| !address.starts_with("module.")) {
            address = format!("{module}.{address}");
        }
        if !raw.index.is_null() && !address.ends_with(']') {
            address = format!("{address}[{}]", raw.index);
        }
        resources.push(ResourceState {
            address,
            module_address: module.address.clone(),
            mode: raw.mode,
            type_name: raw.r#type,
            name: raw.name,
            index: raw.index,
            provider_name: raw.provider_name,
            schema_version: raw.schema_version,
            values: Observed::new(raw.values, raw.sensitive_values),
            identity: raw.identity,
            identity_schema_version: raw.identity_schema_version,
            tainted: raw.tainted,
            deposed_key: raw.deposed_key,
        });
    }
    for child in module.child_modules {
        flatten(child, resources);
    }
}
