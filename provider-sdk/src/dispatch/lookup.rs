//! Data sources that call a resource's own `read` or `list`.

use std::sync::Arc;

use tokio::sync::mpsc;

use super::call::Call;
use super::erased::{AnyDataSource, AnyQuery, Task};
use super::registry::{Registry, ResourceEntry};
use super::typed::Typed;
use crate::plan::Keep;
use crate::provider::{AnyClient, Found};
use crate::schema::tables::TypeName;
use crate::schema::{ResourceSchema, Schema};
use crate::value::{Error, Result, Value};

impl Registry {
    pub(crate) fn add_lookup(&mut self, resource: &ResourceSchema) {
        let name = self.type_name(resource.name);
        let schema = Box::leak(Box::new(resource.lookup_schema(&name)));
        let handler = OneObject { resource: name.clone(), schema };
        self.data_sources.add(name, Typed::new(schema), Box::new(handler));
    }

    pub(crate) fn add_listing(&mut self, resource: &ResourceSchema, plural: &str) {
        let name = self.type_name(resource.name);
        let filter = self.lists.get(&name).ok().map(|list| list.schema);
        let no_filter = Schema::new([]);
        let schema = resource.listing_schema(&name, filter.unwrap_or(&no_filter), plural);
        let schema = Box::leak(Box::new(schema));
        let handler = ManyObjects { resource: name, filter, attribute: plural.to_owned(), schema };
        self.data_sources.add(
            self.type_name(TypeName::AfterProvider(plural)),
            Typed::new(schema),
            Box::new(handler),
        );
    }
}

struct OneObject {
    resource: String,
    schema: &'static Schema,
}

impl AnyDataSource for OneObject {
    fn read<'a>(
        &'a self,
        call: &'a Call,
        client: &'a AnyClient,
        input: &'a Value,
    ) -> Task<'a, Value> {
        Box::pin(async move {
            let entry = call.instance.registry.resources.get(&self.resource)?;
            let identity = entry.identity_with(|part| input.attr(part.name).clone());
            let mut object = read(call, entry, client, identity).await?.ok_or_else(|| {
                Error::new(format!("No `{}` fits these arguments.", self.resource))
            })?;
            // Terraform holds a data source to its arguments, even if they name an alias.
            if let Value::Object(attributes) = &mut object {
                for part in entry.resource().identity_fields() {
                    attributes.insert(part.name, input.attr(part.name).clone());
                }
            }
            Ok(self.schema.trimmed(object))
        })
    }

    fn fault(&self, registry: &Registry) -> Option<String> {
        let is_missing = registry.resources.get(&self.resource).is_err();
        is_missing.then(|| format!("shows `{}`: add that with `resource` too", self.resource))
    }
}

struct ManyObjects {
    resource: String,
    /// Absent if the resource had no list when this was added.
    filter: Option<&'static Schema>,
    attribute: String,
    schema: &'static Schema,
}

impl AnyDataSource for ManyObjects {
    fn read<'a>(
        &'a self,
        call: &'a Call,
        client: &'a AnyClient,
        input: &'a Value,
    ) -> Task<'a, Value> {
        Box::pin(async move {
            let entry = call.instance.registry.resources.get(&self.resource)?;
            let list = call.instance.registry.lists.get(&self.resource)?;
            call.start_timeout(list.schema, "list", input);
            let (found, mut pending) = mpsc::channel(1);
            let query = AnyQuery {
                filter: list.schema.trimmed(input.clone()),
                limit: usize::MAX,
                include_resource: true,
                found,
                context: call.context.clone(),
            };
            let collect = async {
                let mut objects = Vec::new();
                while let Some((_, found)) = pending.recv().await {
                    objects.extend(match found {
                        Found::Object(answer) => {
                            Some(entry.state_of(answer, &Value::Null, Keep::Unreturned, call))
                        }
                        Found::Identity(identity) => read(call, entry, client, identity).await?,
                    });
                }
                Ok(objects)
            };
            let ((), objects) = tokio::try_join!(list.handler.list(client, query), collect)?;
            let mut answer = input.clone();
            if let Some(attribute) = answer.attr_mut(&self.attribute) {
                *attribute = Value::List(objects);
            }
            Ok(self.schema.trimmed(answer))
        })
    }

    fn fault(&self, _: &Registry) -> Option<String> {
        let Self { resource, attribute, .. } = self;
        match self.filter {
            None => Some(format!("lists `{resource}`: add that with `list` first")),
            Some(filter) => (filter.field(attribute))
                .map(|_| format!("has `{attribute}` in its filter too: give it another name")),
        }
    }
}

/// Reads an object as an import would.
async fn read(
    call: &Call,
    entry: &ResourceEntry,
    client: &AnyClient,
    identity: Value,
) -> Result<Option<Value>> {
    entry.fetch(call, client, &Arc::new(entry.stub(&identity)), identity, Keep::Unreturned).await
}
