//! From Terraform's schema to the derives' words and types. What they would not compile is refused
//! here, where the message can name the place.

mod fields;

use anyhow::{Context, Result, bail, ensure};
use provider_sdk_testing::json::Parameter;
use provider_sdk_testing::json::{
    AttributeSchema, BlockSchema, FunctionSchema, IdentitySchema, NestedBlock, Nesting,
    ProviderSchema, Schema,
};

use self::fields::{Place, Root, deprecation, description};
use super::model::{
    Body, Concept, Description, Field, Identity, Item, Provider, Structs, Type, Wrapper,
};
use super::names;

pub fn provider(address: &str, schema: &ProviderSchema) -> Result<Provider> {
    let name = address.rsplit('/').next().unwrap_or_default();
    ensure!(
        !name.is_empty()
            && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'))
            && address.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c)),
        "{address:?} is not a provider's source address, such as \"example.com/owner/name\""
    );
    let mut lowering = Lowering { provider: name, schema, structs: Structs::default() };
    let configuration = lowering.item(Concept::Provider, name, &schema.provider);
    let configuration = configuration.context("cannot port the provider's configuration")?;

    let failure = |concept: Concept, name: &str| {
        format!("cannot port the {} {name:?}; `--only` can leave it out", concept.noun())
    };
    let mut items = Vec::new();
    for (concept, types) in [
        (Concept::Resource, &schema.resource_schemas),
        (Concept::DataSource, &schema.data_source_schemas),
        (Concept::Ephemeral, &schema.ephemeral_resource_schemas),
        (Concept::Action, &schema.action_schemas),
    ] {
        for (name, schema) in types {
            let item = lowering.item(concept, name, schema);
            items.push(item.with_context(|| failure(concept, name))?);
        }
    }
    for (name, function) in &schema.functions {
        let item = lowering.function(name, function);
        items.push(item.with_context(|| failure(Concept::Function, name))?);
    }
    let identities = &schema.resource_identity_schemas;
    if let Some(name) = identities.keys().find(|name| !schema.resource_schemas.contains_key(*name))
    {
        bail!("{name:?} has an identity, but is no resource; `--only` can leave it out");
    }
    if let Some(name) = schema.list_resource_schemas.keys().find(|n| !identities.contains_key(*n)) {
        bail!("{name:?} is listed, but is no resource with an identity; `--only` can leave it out");
    }
    items.sort_by(|a, b| (&a.short_name, a.concept).cmp(&(&b.short_name, b.concept)));
    let structs = lowering.structs;
    Ok(Provider { address: address.into(), name: name.into(), configuration, items, structs })
}

struct Lowering<'a> {
    provider: &'a str,
    schema: &'a ProviderSchema,
    structs: Structs,
}

impl Lowering<'_> {
    fn item(&mut self, concept: Concept, name: &str, schema: &Schema) -> Result<Item> {
        check_type_name(name)?;
        let mut body = self.root(Root::Item(concept), &schema.block)?;
        let is_versioned = matches!(concept, Concept::Resource | Concept::DataSource);
        ensure!(is_versioned || schema.version == 0, "only stored state has a version");
        body.words.extend(count_word("version", schema.version)?);

        let (mut identity, mut filter) = (None, None);
        if concept == Concept::Resource {
            if let Some(schema) = self.schema.resource_identity_schemas.get(name) {
                body.words.extend(count_word("identity_version", schema.version)?);
                identity = Some(self.identity(schema).context("in its identity")?);
            }
            if let Some(list) = self.schema.list_resource_schemas.get(name) {
                filter =
                    Some(self.root(Root::Filter, &list.block).context("in its list resource")?);
            }
        }
        // The types of `google-beta` start with `google_`.
        let family = self.provider.split('-').next().unwrap_or_default();
        let mut prefixes = [self.provider, family].into_iter();
        let short = prefixes.find_map(|prefix| name.strip_prefix(prefix)?.strip_prefix('_'));
        let short_name = names::snake(short.unwrap_or(name));
        let version = schema.version;
        Ok(Item {
            concept,
            name: name.into(),
            short_name,
            body,
            version,
            identity,
            filter,
            result: None,
        })
    }

    fn root(&mut self, root: Root, block: &BlockSchema) -> Result<Body> {
        let timeouts = block.block_types.get("timeouts").and_then(|block| timeouts(root, block));
        let blocks = block.block_types.iter();
        let blocks = blocks.filter(|(name, _)| timeouts.is_none() || *name != "timeouts");
        let fields = self.structs.fields(&block.attributes, blocks, Place::top(root))?;
        let deprecated = deprecation(block.deprecated, &block.deprecation_message);
        Ok(Body {
            description: description(&block.description, &block.description_kind),
            words: deprecated.into_iter().chain(timeouts).collect(),
            fields,
        })
    }

    fn identity(&mut self, schema: &IdentitySchema) -> Result<Identity> {
        ensure!(!schema.attributes.is_empty(), "it has no attributes");
        let place = Place::top(Root::Identity);
        let mut fields = Vec::new();
        for (name, part) in &schema.attributes {
            let ty = self.structs.plain(name, &part.ty, place)?;
            let element = if let Type::Wrapped(Wrapper::Vec, inner) = &ty { &**inner } else { &ty };
            ensure!(
                matches!(element, Type::Bool | Type::Number | Type::String),
                "{name:?} is not a string, a number, a bool or a list of them"
            );
            ensure!(
                part.required_for_import != part.optional_for_import,
                "{name:?} must be either required or optional for import"
            );
            let ty = if part.optional_for_import { ty.inside(Wrapper::Option) } else { ty };
            fields.push(place.field(name, without_kind(&part.description), Vec::new(), ty)?);
        }
        Ok(Identity { version: schema.version, body: Body { fields, ..Body::default() } })
    }

    fn function(&mut self, name: &str, schema: &FunctionSchema) -> Result<Item> {
        check_type_name(name)?;
        let mut fields: Vec<Field> = Vec::new();
        let fixed = schema.parameters.iter().map(|parameter| (parameter, false));
        for (parameter, is_variadic) in
            fixed.chain(schema.variadic_parameter.iter().map(|p| (p, true)))
        {
            let name = &parameter.name;
            ensure!(fields.iter().all(|f| f.name != *name), "two parameters are called {name:?}");
            let field = self.parameter(parameter, is_variadic);
            fields.push(field.with_context(|| format!("at the parameter {name:?}"))?);
        }
        let message = &schema.deprecation_message;
        let mut words = Vec::from_iter(deprecation(!message.is_empty(), message));
        if schema.description.split("\n\n").next() != Some(&schema.summary) {
            words.push(format!("summary = {:?}", schema.summary));
        }
        let short_name = names::snake(name);
        let place = Place::top(Root::Item(Concept::Function)).as_output();
        let result =
            self.structs.plain(&format!("{short_name}_output"), &schema.return_type, place);
        Ok(Item {
            concept: Concept::Function,
            name: name.into(),
            short_name,
            body: Body { description: without_kind(&schema.description), words, fields },
            version: 0,
            identity: None,
            filter: None,
            result: Some(result.context("in its result")?),
        })
    }

    fn parameter(&mut self, parameter: &Parameter, is_variadic: bool) -> Result<Field> {
        let place = Place::top(Root::Item(Concept::Function));
        let mut ty = self.structs.plain(&parameter.name, &parameter.ty, place)?;
        let mut words = Vec::new();
        if parameter.is_nullable {
            ty = ty.inside(Wrapper::Option);
        }
        if is_variadic {
            ty = ty.inside(Wrapper::Vec);
            words.push("variadic".into());
        }
        place.field(&parameter.name, without_kind(&parameter.description), words, ty)
    }
}

fn check_type_name(name: &str) -> Result<()> {
    ensure!(
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)),
        "a name may have only letters, digits, `_` and `-`"
    );
    Ok(())
}

fn without_kind(text: &str) -> Description {
    Description { text: text.into(), is_plain: false }
}

/// `word = count`, unless that is zero.
fn count_word(word: &str, count: u64) -> Result<Option<String>> {
    ensure!(count <= u32::MAX.into(), "`{word}` is {count}, and the limit is {}", u32::MAX);
    Ok((count > 0).then(|| format!("{word} = {count}")))
}

/// The word that gives exactly this block, and with it the SDK's deadlines.
fn timeouts(root: Root, nested: &NestedBlock) -> Option<String> {
    let operations: &[&str] = match root {
        Root::Item(Concept::Resource) => &["create", "read", "update", "delete"],
        Root::Item(Concept::DataSource) => &["read"],
        Root::Item(Concept::Ephemeral) => &["open"],
        Root::Item(Concept::Action) => &["invoke"],
        _ => return None,
    };
    let block = &nested.block;
    let is_bare_string = |a: &AttributeSchema| {
        a.ty == Some(provider_sdk::value::Type::String)
            && a.optional
            && !(a.required || a.computed || a.sensitive || a.write_only || a.deprecated)
            && a.description.is_empty()
    };
    let is_limit = |name: &&str| block.attributes.get(*name).is_some_and(is_bare_string);
    let limits: Vec<&str> = operations.iter().copied().filter(is_limit).collect();
    let is_same = (nested.nesting_mode, nested.min_items, nested.max_items)
        == (Nesting::Single, 0, 0)
        && block.block_types.is_empty()
        && block.description.is_empty()
        && !block.deprecated
        && limits.len() == block.attributes.len();
    is_same.then(|| format!("timeouts({})", [&limits[..], &["undescribed"]].concat().join(", ")))
}
