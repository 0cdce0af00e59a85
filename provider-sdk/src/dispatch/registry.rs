//! Everything that a provider offers, by name.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;

use super::handlers::{
    ActionHandler, DataSourceHandler, EphemeralHandler, ListHandler, ResourceHandler, Task,
};
use crate::plan::settle;
use crate::provider::support::Signature;
use crate::provider::{AnyClient, Context};
use crate::schema::{ResourceSchema, Root, Schema};
use crate::value::{Budget, Error, Result, ResultExt, Type, Value};

/// A value as Terraform sent it.
#[derive(Default)]
pub(crate) struct Encoded {
    pub(crate) msgpack: Bytes,
    pub(crate) json: Bytes,
}

impl Encoded {
    /// Whether this is null, without decoding it.
    pub(super) fn is_null(&self) -> bool {
        const NIL: &[u8] = &[0xc0];
        *self.msgpack == *NIL || self.msgpack.is_empty() && matches!(&*self.json, b"" | b"null")
    }

    pub(super) fn decode(&self, ty: &Type, budget: &mut Budget) -> Result<Value> {
        let decoded = match self {
            Self { msgpack, .. } if !msgpack.is_empty() => {
                Value::from_msgpack_within(msgpack, ty, budget)
            }
            Self { json, .. } if !json.is_empty() => Value::from_json_within(json, ty, budget),
            _ => Ok(Value::Null),
        };
        decoded.context("Terraform sent a value that the provider cannot read")
    }
}

/// An object as Terraform is to store it, in msgpack.
#[derive(Default)]
pub(crate) struct Stored {
    /// Empty means null.
    pub(crate) state: Bytes,
    pub(crate) identity: Option<Bytes>,
    pub(crate) private: Bytes,
}

/// A schema with its type, which is built on first use.
pub(crate) struct Typed {
    pub(crate) schema: &'static Schema,
    /// Whether the compiler has not checked it, or what is returned for it.
    pub(super) is_by_hand: bool,
    ty: OnceLock<Arc<Type>>,
}

impl Typed {
    pub(crate) fn new(schema: &'static Schema) -> Self {
        Self { schema, is_by_hand: false, ty: OnceLock::new() }
    }

    pub(crate) fn by_hand(schema: &'static Schema) -> Self {
        Self { is_by_hand: true, ..Self::new(schema) }
    }

    pub(super) fn ty(&self) -> &Arc<Type> {
        self.ty.get_or_init(|| Arc::new(self.schema.value_type()))
    }

    /// Decodes a value, and keeps its secrets out of the call's diagnostics and logs.
    pub(super) fn decode(&self, encoded: &Encoded, context: &Context) -> Result<Value> {
        let mut budget = context.data().budget;
        let value = encoded.decode(self.ty(), &mut budget)?;
        context.data().budget = budget;
        self.hide_secrets(&value, context);
        Ok(value)
    }

    /// Like [`Self::decode`], where null stands for an empty block.
    pub(super) fn decode_config(&self, encoded: &Encoded, context: &Context) -> Result<Value> {
        let config = self.decode(encoded, context)?;
        Ok(if config.is_null() { self.blank() } else { config })
    }

    /// The object with nothing set.
    pub(super) fn blank(&self) -> Value {
        self.schema.object(|f| f.shape.empty().filter(|_| f.is_block()).unwrap_or_default())
    }

    pub(super) fn hide_secrets(&self, value: &Value, context: &Context) {
        let mut secrets = Vec::new();
        self.schema.secrets(value, &mut secrets);
        if !secrets.is_empty() {
            context.data().secrets.add(&secrets);
        }
    }

    pub(super) fn encode(&self, value: &Value) -> Result<Bytes> {
        value.to_msgpack(self.ty()).map(Bytes::from)
    }

    /// Makes what an author returned storable. A part that is not becomes null and an error.
    pub(super) fn accept(&self, mut value: Value, context: &Context) -> Value {
        if self.is_by_hand {
            let extras = value.as_map().into_iter().flat_map(|map| map.iter());
            for (name, _) in extras.filter(|(name, _)| self.schema.field(name).is_none()) {
                context.report(Error::new(format!(
                    "The provider returned `{name}`, which its schema lacks."
                )));
            }
            value = self.schema.object(|field| {
                let attribute = value.attr_mut(field.name).map(std::mem::take).unwrap_or_default();
                let converted = attribute.convert(&field.shape.value_type());
                converted.map_err(|error| context.report(error.at(field.name))).unwrap_or_default()
            });
        }
        self.hide_secrets(&value, context);
        settle(self.schema, &mut value).into_iter().for_each(|error| context.report(error));
        value
    }
}

/// One type of one concept.
pub(crate) struct Entry<H> {
    pub(crate) name: String,
    pub(crate) typed: Typed,
    pub(super) handler: H,
}

impl<H> Deref for Entry<H> {
    type Target = Typed;

    fn deref(&self) -> &Typed {
        &self.typed
    }
}

/// All types of one concept.
pub(crate) struct Concept<H> {
    pub(super) noun: &'static str,
    pub(super) root: Root,
    pub(crate) entries: Vec<Entry<H>>,
    positions: OnceLock<HashMap<String, usize>>,
}

impl<H> Concept<H> {
    fn new(noun: &'static str, root: Root) -> Self {
        Self { noun, root, entries: Vec::new(), positions: OnceLock::new() }
    }

    pub(crate) fn add(&mut self, name: String, typed: Typed, handler: H) {
        self.entries.push(Entry { name, typed, handler });
        self.positions.take();
    }

    pub(super) fn get(&self, name: &str) -> Result<&Entry<H>> {
        let positions = self.positions.get_or_init(|| {
            self.entries.iter().enumerate().map(|(at, entry)| (entry.name.clone(), at)).collect()
        });
        positions.get(name).map(|at| &self.entries[*at]).ok_or_else(|| {
            let name: String = name.chars().take(200).collect();
            Error::new(format!("This provider has no {} named {name:?}.", self.noun))
        })
    }
}

pub(crate) struct Managed {
    pub(crate) resource: ResourceSchema,
    pub(super) calls: Box<dyn ResourceHandler>,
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
    pub(crate) data_sources: Concept<Box<dyn DataSourceHandler>>,
    pub(crate) ephemerals: Concept<Box<dyn EphemeralHandler>>,
    pub(crate) lists: Concept<Box<dyn ListHandler>>,
    pub(crate) actions: Concept<Box<dyn ActionHandler>>,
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
        calls: Box<dyn ResourceHandler>,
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

    pub(super) fn calls(&self) -> &dyn ResourceHandler {
        &*self.handler.calls
    }
}

impl Entry<Callable> {
    pub(crate) fn signature(&self) -> &'static Signature {
        self.handler.signature
    }
}
