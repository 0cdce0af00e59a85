//! A test's JSON as Terraform would read it: blocks in the order of their dependencies, and values
//! of their schemas' types.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use provider_sdk::value::{Error, Map, Path, Step, Type, Value};

use super::expressions::{Scope, referenced, settle};
use super::terraform::values::{children_mut, coalesced, get, get_mut, items};
use super::terraform::{Block, IgnoreChanges, Lifecycle, Nesting, Provider, Target};
use crate::json::{Diagnostic, Mode};

#[derive(Default)]
pub(super) struct Config {
    pub(super) provider: Value,
    /// By address.
    pub(super) blocks: BTreeMap<String, Value>,
}

pub(super) struct Address<'a> {
    pub(super) mode: Mode,
    pub(super) type_name: &'a str,
}

/// A `resource` or `data` block.
#[derive(Clone)]
pub(super) struct Declared {
    pub(super) address: String,
    pub(super) target: Arc<Target>,
    /// With its expressions.
    arguments: Value,
    pub(super) lifecycle: Lifecycle,
    /// The blocks that it names.
    pub(super) named: BTreeSet<String>,
    /// Those, and all that they depend on.
    pub(super) dependencies: BTreeSet<String>,
}

/// The arguments of a block, as its provider gets them.
pub(super) struct Arguments {
    pub(super) value: Value,
    /// The names of those that a sensitive value went into.
    pub(super) sensitive: BTreeSet<String>,
}

impl<'a> Address<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, Error> {
        let is_name = |part: &str| {
            !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        };
        match text.split('.').collect::<Vec<_>>()[..] {
            ["data", type_name, name] if is_name(type_name) && is_name(name) => {
                Ok(Self { mode: Mode::Data, type_name })
            }
            [type_name, name] if type_name != "data" && is_name(type_name) && is_name(name) => {
                Ok(Self { mode: Mode::Managed, type_name })
            }
            _ => Err(Error::new(format!(
                "{text:?} is not an address such as \"acme_bucket.a\" or \"data.acme_zone.b\""
            ))),
        }
    }
}

impl Provider {
    /// The type of the block at `address`.
    pub(super) fn target(&self, address: &str) -> Result<Arc<Target>, Error> {
        let Address { mode, type_name, .. } = Address::parse(address)?;
        let (noun, types) = match mode {
            Mode::Data => ("data source", &self.data_sources),
            _ => ("resource", &self.resources),
        };
        types.get(type_name).cloned().ok_or_else(|| {
            let names = Vec::from_iter(types.keys());
            Error::new(format!("the provider has no {noun} `{type_name}`; it has {names:?}"))
        })
    }
}

impl Config {
    /// Puts the value of each `unknown(..)` in its place.
    pub(super) fn settle(&mut self) {
        settle(&mut self.provider);
        self.blocks.values_mut().for_each(settle);
    }

    /// Every block, each after those that it depends on.
    pub(super) fn declared(&self, provider: &Provider) -> Result<Vec<Declared>, Box<Diagnostic>> {
        let mut ordered = Vec::new();
        for address in self.blocks.keys() {
            self.declare(address, provider, &mut Vec::new(), &mut ordered)?;
        }
        // What a `create_before_destroy` block depends on has to be replaced in that order too.
        let early = ordered.iter().filter(|block| block.lifecycle.create_before_destroy);
        let inherited: BTreeSet<_> = early.flat_map(|block| block.dependencies.clone()).collect();
        for block in &mut ordered {
            block.lifecycle.create_before_destroy |= inherited.contains(&block.address);
        }
        Ok(ordered)
    }

    /// `waiting` are the blocks that led to this one.
    fn declare(
        &self,
        address: &str,
        provider: &Provider,
        waiting: &mut Vec<String>,
        ordered: &mut Vec<Declared>,
    ) -> Result<BTreeSet<String>, Box<Diagnostic>> {
        if let Some(done) = ordered.iter().find(|block| block.address == address) {
            return Ok(done.dependencies.clone());
        }
        let invalid = |error: Error| Box::new(invalid_config(Some(address), &error));
        if waiting.iter().any(|other| other == address) {
            let cycle = waiting.join(" -> ");
            return Err(invalid(Error::new(format!("there is a cycle: {cycle} -> {address}"))));
        }
        let mut block = Declared::new(address, &self.blocks[address], provider).map_err(invalid)?;
        waiting.push(address.to_owned());
        for other in &block.named {
            if !self.blocks.contains_key(other) {
                let problem = format!("it refers to `{other}`, which the configuration lacks");
                return Err(invalid(Error::new(problem)));
            }
            block.dependencies.extend(self.declare(other, provider, waiting, ordered)?);
        }
        waiting.pop();
        let dependencies = block.dependencies.clone();
        ordered.push(block);
        Ok(dependencies)
    }
}

impl Declared {
    fn new(address: &str, json: &Value, provider: &Provider) -> Result<Self, Error> {
        let target = provider.target(address)?;
        let mut arguments = object(json)?;
        let lifecycle = read_lifecycle(&arguments.remove("lifecycle").unwrap_or_default(), &target)
            .map_err(|error| error.at("lifecycle"))?;
        let depends_on = texts(&arguments.remove("depends_on").unwrap_or_default())
            .map_err(|error| error.at("depends_on"))?;
        let arguments = Value::Object(arguments);
        let referenced = referenced(&arguments).into_iter().map(str::to_owned);
        let named: BTreeSet<String> = referenced.chain(depends_on).collect();
        let dependencies = named.clone();
        Ok(Self { address: address.to_owned(), target, arguments, lifecycle, named, dependencies })
    }

    pub(super) fn arguments(&self, scope: &Scope) -> Result<Arguments, Error> {
        Arguments::new(&self.arguments, &self.target, scope)
    }
}

impl Arguments {
    pub(super) fn new(json: &Value, target: &Target, scope: &Scope) -> Result<Self, Error> {
        let mut arguments = object(json)?;
        let mut sensitive = BTreeSet::new();
        for (name, value) in arguments.iter_mut() {
            let at_name = |error: Error| error.at(Path::root().attribute(name.to_owned()));
            if scope.evaluate(value).map_err(at_name)? {
                sensitive.insert(name.to_owned());
            }
        }
        let mut value = Value::Object(arguments);
        wrap_lone_blocks(&target.block, &mut value);
        let mut value = value.convert(&target.ty)?;
        complete_blocks(&target.block, &mut value)?;
        Ok(Self { value: coalesced(value), sensitive })
    }
}

/// The error for a mistake in the test's JSON.
pub(super) fn invalid_config(address: Option<&str>, error: &Error) -> Diagnostic {
    Diagnostic {
        summary: "Invalid configuration".to_owned(),
        detail: error.message().to_owned(),
        address: address.map(str::to_owned),
        attribute: Some(error.path().clone()).filter(|path| !path.is_root()),
        ..Diagnostic::default()
    }
}

fn object(json: &Value) -> Result<Map, Error> {
    match json {
        Value::Null => Ok(Map::new()),
        Value::Object(map) => Ok(map.clone()),
        _ => Err(Error::new("expected a JSON object")),
    }
}

fn texts(json: &Value) -> Result<Vec<String>, Error> {
    if json.is_null() {
        return Ok(Vec::new());
    }
    let text = |item: &Value| item.as_str().map(str::to_owned);
    let texts = json.as_slice().and_then(|items| items.iter().map(text).collect());
    texts.ok_or_else(|| Error::new("expected an array of strings"))
}

fn read_lifecycle(json: &Value, target: &Target) -> Result<Lifecycle, Error> {
    let mut lifecycle = Lifecycle::default();
    for (name, value) in object(json)?.iter() {
        match (name, value) {
            ("create_before_destroy", Value::Bool(flag)) => lifecycle.create_before_destroy = *flag,
            ("ignore_changes", _) if value.as_str() == Some("all") => {
                lifecycle.ignore_changes = IgnoreChanges::All;
            }
            ("ignore_changes", _) => {
                let paths = texts(value)?.into_iter().map(|path| ignored_path(&path, &target.ty));
                lifecycle.ignore_changes = IgnoreChanges::Paths(paths.collect::<Result<_, _>>()?);
            }
            _ => {
                return Err(Error::new(format!(
                    "cannot use `{name}`: the simulator takes `create_before_destroy`, a bool, \
                     and `ignore_changes`, an array of paths or \"all\""
                )));
            }
        }
    }
    Ok(lifecycle)
}

/// Parses a path, and spells it as `ty` has it: `tags.a` becomes `tags["a"]` on a map.
fn ignored_path(text: &str, mut ty: &Type) -> Result<Path, Error> {
    let mut resolved = Path::root();
    for step in text.parse::<Path>()?.steps() {
        let name = match step {
            Step::Attribute(name) => Some(name.to_string()),
            Step::Key(key) => Some(key.clone()),
            _ => None,
        };
        let below = match (ty, step, name) {
            (Type::Object(object), _, Some(name)) => {
                object.get(&name).map(|ty| (Step::Attribute(name.into()), ty))
            }
            (Type::Map(element), _, Some(key)) => Some((Step::Key(key), &**element)),
            (Type::List(element), Step::Index(_), _) => Some((step.clone(), &**element)),
            (Type::Tuple(types), Step::Index(at), _) => types.get(*at).map(|ty| (step.clone(), ty)),
            _ => None,
        };
        let (step, below) = below.ok_or_else(|| {
            Error::new(format!(
                "`{text}` is not in the schema, or is inside a set or a dynamic value"
            ))
        })?;
        resolved.push(step);
        ty = below;
    }
    Ok(resolved)
}

/// The objects in the value of a block or a nested attribute.
fn objects_in(nesting: Nesting, value: &mut Value) -> Vec<&mut Value> {
    if nesting == Nesting::Single { vec![value] } else { children_mut(value) }
}

/// As in Terraform's JSON syntax, one block of a list or a set needs no array around it.
fn wrap_lone_blocks(block: &Block, object: &mut Value) {
    let Value::Object(arguments) = object else { return };
    for member in &block.0 {
        let Some((nesting, inner)) = member.nested.as_ref().filter(|_| member.is_block) else {
            continue;
        };
        let Some(value) = arguments.get_mut(&member.name) else { continue };
        if matches!(nesting, Nesting::List | Nesting::Set) && value.as_map().is_some() {
            *value = Value::Tuple(vec![std::mem::take(value)]);
        }
        objects_in(*nesting, value).into_iter().for_each(|item| wrap_lone_blocks(inner, item));
    }
}

/// Makes omitted collections of blocks empty, and checks how many blocks there are.
fn complete_blocks(block: &Block, object: &mut Value) -> Result<(), Error> {
    if object.as_map().is_none() {
        return Ok(());
    }
    for member in block.0.iter().filter(|member| member.is_block) {
        let Some((nesting, inner)) = &member.nested else { continue };
        let at_member = |error: Error| error.at(Path::root().attribute(member.name.clone()));
        let count = match nesting {
            Nesting::Single => usize::from(!get(object, &member.name).is_null()),
            _ => items(get(object, &member.name)).len(),
        };
        let value = get_mut(object, &member.name);
        // Unknown blocks may be any number, and unknown elements of a set may yet merge.
        if !value.has_unknown() && !member.count.contains(&count) {
            let problem = if count < *member.count.start() {
                format!("at least {} of these blocks are required", member.count.start())
            } else {
                format!("no more than {} of these blocks are allowed", member.count.end())
            };
            return Err(at_member(Error::new(problem)));
        }
        if value.is_null() {
            *value = match nesting {
                Nesting::Single => Value::Null,
                Nesting::List => Value::List(Vec::new()),
                Nesting::Set => Value::Set(Vec::new()),
                Nesting::Map => Value::Map(Map::new()),
            };
        }
        for item in objects_in(*nesting, value) {
            complete_blocks(inner, item).map_err(at_member)?;
        }
    }
    Ok(())
}
