//! What a provider declares, and one running instance of it.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use bytes::Bytes;
use prost::Message;
use provider_sdk::value::{Type, Value};
use provider_sdk_proto::tfplugin6::{
    self as pb, call_function, get_provider_schema, get_resource_identity_schemas,
};

use super::schema::{Block, type_of};
use super::values::{coalesced, get_mut};
use super::walk::{Object, Walk, pack, unpack};
use crate::json::Mode;

/// Takes an RPC's name and its encoded request.
pub type Connection = Box<dyn Fn(&str, Bytes) -> Bytes + Send + Sync>;

/// The schemas of one release of a provider.
pub struct Provider {
    pub config: Target,
    pub resources: BTreeMap<String, Arc<Target>>,
    pub data_sources: BTreeMap<String, Arc<Target>>,
    pub functions: BTreeMap<String, Function>,
}

/// A resource type, a data source's type, or the provider block.
pub struct Target {
    /// `Other` for the provider block.
    pub mode: Mode,
    pub type_name: String,
    pub version: i64,
    pub block: Block,
    pub ty: Type,
    pub identity: Option<IdentitySchema>,
}

pub struct IdentitySchema {
    pub version: i64,
    pub ty: Type,
}

pub struct Function {
    pub parameters: Vec<Parameter>,
    variadic: Option<Parameter>,
    result: Type,
}

pub struct Parameter {
    name: String,
    pub ty: Type,
    pub allows_null: bool,
}

/// One instance of a provider. Terraform starts one for each walk of its graph.
#[derive(Clone)]
pub struct Session(Rc<Connection>);

fn call<R: Message + Default>(connection: &Connection, method: &str, request: &impl Message) -> R {
    let answer = connection(method, request.encode_to_vec().into());
    R::decode(answer).expect("the SDK encodes its answers")
}

impl Provider {
    /// # Panics
    /// If the provider fails `Server::check`.
    pub fn new(connection: &Connection) -> Self {
        let request = get_provider_schema::Request {};
        let schemas: get_provider_schema::Response =
            call(connection, "GetProviderSchema", &request);
        assert_eq!(schemas.diagnostics, []);
        let request = get_resource_identity_schemas::Request {};
        let identities: get_resource_identity_schemas::Response =
            call(connection, "GetResourceIdentitySchemas", &request);
        let identities: HashMap<_, _> = identities.identity_schemas.into_iter().collect();

        let resources = schemas.resource_schemas.iter().map(|(name, schema)| {
            let identity = identities.get(name).map(IdentitySchema::new);
            (
                name.clone(),
                Arc::new(Target { identity, ..Target::new(Mode::Managed, name, schema) }),
            )
        });
        let data_sources = (schemas.data_source_schemas.iter())
            .map(|(name, schema)| (name.clone(), Arc::new(Target::new(Mode::Data, name, schema))));
        let functions = schemas.functions.iter().map(|(name, f)| (name.clone(), Function::new(f)));
        Self {
            config: Target::new(Mode::Other, "", &schemas.provider.clone().unwrap_or_default()),
            resources: resources.collect(),
            data_sources: data_sources.collect(),
            functions: functions.collect(),
        }
    }
}

impl Target {
    fn new(mode: Mode, type_name: &str, schema: &pb::Schema) -> Self {
        let block = schema.block.as_ref().map(Block::new).unwrap_or_default();
        Self {
            mode,
            type_name: type_name.to_owned(),
            version: schema.version,
            ty: block.value_type(),
            block,
            identity: None,
        }
    }

    /// Null if the object has none.
    pub fn identity_of(&self, object: &Object) -> Value {
        match (&self.identity, &object.identity) {
            (Some(schema), Some(data)) => unpack(data.identity_data.as_ref(), &schema.ty),
            _ => Value::Null,
        }
    }

    /// What Terraform plans for a data source that it cannot read yet.
    pub fn with_computed_unknown(&self, mut config: Value) -> Value {
        for member in self.block.0.iter().filter(|member| member.is_computed) {
            let value = get_mut(&mut config, &member.name);
            if value.is_null() {
                *value = Value::UNKNOWN;
            }
        }
        config
    }
}

impl IdentitySchema {
    fn new(schema: &pb::ResourceIdentitySchema) -> Self {
        let attributes = schema.identity_attributes.iter();
        let types = attributes.map(|each| (each.name.clone(), type_of(&each.r#type)));
        Self { version: schema.version, ty: Type::Object(types.collect()) }
    }
}

impl Function {
    fn new(function: &pb::Function) -> Self {
        let parameter = |parameter: &pb::function::Parameter| Parameter {
            name: parameter.name.clone(),
            ty: type_of(&parameter.r#type),
            allows_null: parameter.allow_null_value,
        };
        Self {
            parameters: function.parameters.iter().map(parameter).collect(),
            variadic: function.variadic_parameter.as_ref().map(parameter),
            result: function.r#return.as_ref().map_or(Type::Dynamic, |r| type_of(&r.r#type)),
        }
    }

    /// The parameter that takes the argument at `index`.
    pub fn parameter(&self, index: usize) -> Option<&Parameter> {
        self.parameters.get(index).or(self.variadic.as_ref())
    }
}

impl Parameter {
    pub fn refusal(&self, problem: &str) -> String {
        format!("Invalid value for {:?} parameter: {problem}", self.name)
    }
}

impl Session {
    pub fn new(connection: Connection) -> Self {
        Self(Rc::new(connection))
    }

    pub fn walk<'a>(&self, target: &'a Target) -> Walk<'a> {
        Walk::new(target, self.clone())
    }

    pub(super) fn call<R: Message + Default>(&self, method: &str, request: &impl Message) -> R {
        call(&self.0, method, request)
    }

    /// `arguments` have the types of their parameters.
    pub fn call_function(
        &self,
        name: &str,
        function: &Function,
        arguments: &[Value],
    ) -> Result<Value, String> {
        let packed = (arguments.iter().enumerate())
            .filter_map(|(index, argument)| pack(argument, &function.parameter(index)?.ty));
        let request = call_function::Request { name: name.into(), arguments: packed.collect() };
        let answer: call_function::Response = self.call("CallFunction", &request);
        let Some(error) = answer.error else {
            return Ok(coalesced(unpack(answer.result.as_ref(), &function.result)));
        };
        let index = error.function_argument.and_then(|index| usize::try_from(index).ok());
        Err(match index.and_then(|index| function.parameter(index)) {
            Some(parameter) => parameter.refusal(&error.text),
            None => error.text,
        })
    }
}
