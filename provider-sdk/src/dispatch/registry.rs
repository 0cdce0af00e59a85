//! Everything that a provider offers, by name.

use super::concept::{Concept, Entry};
use super::erased::{AnyAction, AnyDataSource, AnyEphemeral, AnyList, AnyResource, Task};
use super::typed::Typed;
use crate::provider::support::Signature;
use crate::provider::{AnyClient, Context};
use crate::schema::{ResourceSchema, Root};
use crate::value::Value;

pub(crate) struct Managed {
    pub(crate) resource: ResourceSchema,
    pub(super) calls: Box<dyn AnyResource>,
}

pub(super) type ResourceEntry = Entry<Managed>;

pub(crate) struct Callable {
    pub(crate) signature: &'static Signature,
    pub(super) call: fn(Value) -> Task<'static, Value>,
}

type Connect = dyn Fn(Value, String, Context) -> Task<'static, AnyClient> + Send + Sync;
type Environment = dyn Fn(&str) -> Option<String> + Send + Sync;

pub(crate) struct Registry {
    pub(crate) name: String,
    pub(crate) provider: Typed,
    pub(crate) provider_meta: Option<Typed>,
    /// Takes the configuration and Terraform's version.
    pub(crate) connect: Box<Connect>,
    pub(crate) environment: Box<Environment>,
    pub(crate) resources: Concept<Managed>,
    pub(crate) data_sources: Concept<Box<dyn AnyDataSource>>,
    pub(crate) ephemerals: Concept<Box<dyn AnyEphemeral>>,
    pub(crate) lists: Concept<Box<dyn AnyList>>,
    pub(crate) actions: Concept<Box<dyn AnyAction>>,
    pub(crate) functions: Concept<Callable>,
}

impl Registry {
    pub(crate) fn new(name: String, provider: Typed, connect: Box<Connect>) -> Self {
        Self {
            name,
            provider,
            provider_meta: None,
            connect,
            environment: Box::new(|name| {
                Some(std::env::var_os(name)?.to_string_lossy().into_owned())
            }),
            resources: Concept::new("resource", Root::Resource),
            data_sources: Concept::new("data source", Root::DataSource),
            ephemerals: Concept::new("ephemeral resource", Root::Ephemeral),
            lists: Concept::new("list resource", Root::List),
            actions: Concept::new("action", Root::Action),
            functions: Concept::new("function", Root::Function),
        }
    }

    /// The provider's name and then `name`, or the former alone if `name` is empty. The derives
    /// put a `/` before an `exact_name`.
    pub(crate) fn type_name(&self, name: &str) -> String {
        match name.strip_prefix('/') {
            Some(exact) => exact.to_owned(),
            None if name.is_empty() => self.name.clone(),
            None => format!("{}_{name}", self.name),
        }
    }

    pub(crate) fn add_resource(
        &mut self,
        resource: ResourceSchema,
        typed: Typed,
        calls: Box<dyn AnyResource>,
    ) {
        self.resources.add(self.type_name(resource.name), typed, Managed { resource, calls });
    }

    pub(crate) fn add_function(
        &mut self,
        signature: &'static Signature,
        call: fn(Value) -> Task<'static, Value>,
    ) {
        let typed = Typed::new(signature.parameters);
        self.functions.add(signature.name.into(), typed, Callable { signature, call });
    }
}

impl ResourceEntry {
    pub(crate) fn resource(&self) -> &ResourceSchema {
        &self.handler.resource
    }

    pub(super) fn calls(&self) -> &dyn AnyResource {
        &*self.handler.calls
    }
}

impl Entry<Callable> {
    pub(crate) fn signature(&self) -> &'static Signature {
        self.handler.signature
    }
}
