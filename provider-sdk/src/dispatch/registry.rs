//! Everything that a provider offers, by name.

use std::any::TypeId;

use super::concept::{Concept, Entry};
use super::erased::{AnyAction, AnyDataSource, AnyEphemeral, AnyList, AnyResource, Task};
use super::typed::Typed;
use crate::provider::support::Signature;
use crate::provider::{AnyClient, Context};
use crate::schema::tables::TypeName;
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
    /// The type of what `connect` makes.
    pub(super) client: TypeId,
    pub(crate) environment: Box<Environment>,
    pub(crate) resources: Concept<Managed>,
    pub(crate) data_sources: Concept<Box<dyn AnyDataSource>>,
    pub(crate) ephemerals: Concept<Box<dyn AnyEphemeral>>,
    pub(crate) lists: Concept<Box<dyn AnyList>>,
    pub(crate) actions: Concept<Box<dyn AnyAction>>,
    pub(crate) functions: Concept<Callable>,
}

impl Registry {
    pub(crate) fn new<C: 'static>(name: String, provider: Typed, connect: Box<Connect>) -> Self {
        Self {
            name,
            provider,
            provider_meta: None,
            connect,
            client: TypeId::of::<C>(),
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

    pub(crate) fn type_name(&self, name: TypeName<'_>) -> String {
        match name {
            TypeName::Exact(name) => name.to_owned(),
            TypeName::AfterProvider("") => self.name.clone(),
            TypeName::AfterProvider(name) => format!("{}_{name}", self.name),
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
