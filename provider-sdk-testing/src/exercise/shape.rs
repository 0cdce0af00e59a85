//! A resource's schema, joined with what an SDK provider says about each field.

use std::collections::BTreeMap;
use std::ops::Bound;

use provider_sdk::value::{Type, Value};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::rules::{Relations, Rules};
use crate::json::{AttributeSchema, BlockSchema, NestedBlock, Nesting, ProviderSchema};

pub(super) type Fields = BTreeMap<String, Field>;

pub(crate) struct ResourceType {
    pub(super) name: String,
    pub(crate) shape: Shape,
    /// Whether the provider has said which fields replace, and so on.
    pub(super) is_described: bool,
    pub(super) has_identity: bool,
    /// Such as `{zone}/{name}`.
    pub(super) import_id: Option<String>,
    /// The parts of the identity for which that ID has no place, so that they take their defaults.
    pub(super) left_out_of_import_id: Vec<String>,
}

/// A type, and what is known about its values.
#[derive(Default)]
pub(crate) struct Shape {
    pub(super) kind: Kind,
    pub(super) rules: Rules,
    /// For the keys of a map.
    pub(super) key_rules: Rules,
    /// The author's values, which are used instead of generated ones.
    pub(super) supplied: Vec<Value>,
    pub(super) is_secret: bool,
    /// The field's name and description, from which the form of a string is guessed.
    pub(super) name: String,
    pub(super) description: String,
}

#[derive(Default)]
pub(super) enum Kind {
    Bool,
    Number,
    String,
    #[default]
    Dynamic,
    Tuple(Vec<Shape>),
    Collection(Collection, Box<Shape>),
    Object(Fields),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Collection {
    List,
    Set,
    Map,
}

#[derive(Default)]
pub(super) struct Field {
    pub(super) shape: Shape,
    pub(super) relations: Relations,
    pub(super) is_required: bool,
    pub(super) is_optional: bool,
    pub(super) is_computed: bool,
    pub(super) has_default: bool,
    pub(super) is_block: bool,
    /// Whether it belongs to a plain object type, in which a null must be written out.
    pub(super) is_always_written: bool,
    pub(super) is_write_only: bool,
    pub(super) replaces: bool,
    pub(super) is_skipped: bool,
    pub(super) may_differ_in_import: bool,
}

/// The part of `--describe` that Terraform's schema lacks, at least before 1.12.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Description {
    behavior: Behavior,
    schema: DescribedSchema,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DescribedSchema {
    resource_identity_schemas: BTreeMap<String, DescribedIdentity>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DescribedIdentity {
    attributes: BTreeMap<String, IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Behavior {
    resources: BTreeMap<String, Described>,
}

/// A resource or a field.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Described {
    fields: BTreeMap<String, Described>,
    import_ids: Vec<String>,
    default: Option<String>,
    replace: Option<String>,
    allowed: Vec<String>,
    rules: Vec<String>,
    words: Vec<String>,
}

impl Description {
    /// Says nothing if `json` is not the answer of an SDK provider.
    pub(crate) fn parse(json: &str) -> Self {
        serde_json::from_str(json).unwrap_or_default()
    }
}

impl ResourceType {
    pub(crate) fn find(name: &str, schema: &ProviderSchema, all: &Description) -> Option<Self> {
        let described = all.behavior.resources.get(name);
        let mut fields = fields_of_block(&schema.resource_schemas.get(name)?.block, described);
        if let Some(timeouts) = fields.get_mut("timeouts") {
            timeouts.may_differ_in_import = true;
        }
        let import_id = described.and_then(|described| described.import_ids.first().cloned());
        let identity = all.schema.resource_identity_schemas.get(name);
        let parts = identity.into_iter().flat_map(|identity| identity.attributes.keys());
        let is_left_out = |part: &&String| {
            import_id.as_ref().is_some_and(|form| !form.contains(&format!("{{{part}}}")))
        };
        Some(Self {
            name: name.to_owned(),
            left_out_of_import_id: parts.filter(is_left_out).cloned().collect(),
            shape: Shape { kind: Kind::Object(fields), ..Shape::default() },
            is_described: described.is_some(),
            has_identity: import_id.is_some()
                || schema.resource_identity_schemas.contains_key(name),
            import_id,
        })
    }
}

impl Collection {
    pub(super) fn has_keys(self) -> bool {
        self == Self::Map
    }
}

impl Shape {
    /// The fields of an object, or of the objects in a collection.
    pub(super) fn fields(&self) -> Option<&Fields> {
        match &self.kind {
            Kind::Object(fields) => Some(fields),
            Kind::Collection(_, element) => element.fields(),
            _ => None,
        }
    }

    /// The field at a path such as `rules.port`.
    pub(super) fn field_mut(&mut self, path: &str) -> Option<&mut Field> {
        let Kind::Object(fields) = &mut self.innermost_mut().kind else { return None };
        match path.split_once('.') {
            Some((name, rest)) => fields.get_mut(name)?.shape.field_mut(rest),
            None => fields.get_mut(path),
        }
    }

    /// Gives `values` to this shape, or to its elements if that is what they are.
    pub(super) fn supply(&mut self, values: &[Value]) {
        let is_whole = |collection: Collection, value: &Value| match value {
            Value::Object(_) => {
                collection.has_keys() && super::config::as_expression(value).is_none()
            }
            _ => value.as_slice().is_some() && !collection.has_keys(),
        };
        match &mut self.kind {
            Kind::Collection(collection, element)
                if !values.iter().any(|value| is_whole(*collection, value)) =>
            {
                element.supply(values);
            }
            _ => self.supplied.extend_from_slice(values),
        }
    }

    pub(super) fn innermost(&self) -> &Self {
        match &self.kind {
            Kind::Collection(_, element) => element.innermost(),
            _ => self,
        }
    }

    pub(super) fn has_supplied_values(&self) -> bool {
        match &self.kind {
            _ if !self.supplied.is_empty() => true,
            Kind::Collection(_, element) => element.has_supplied_values(),
            _ => false,
        }
    }

    pub(super) fn holds_secret(&self) -> bool {
        let holds = |field: &Field| field.shape.holds_secret();
        self.is_secret || self.fields().is_some_and(|fields| fields.values().any(holds))
    }

    fn innermost_mut(&mut self) -> &mut Self {
        match self.kind {
            Kind::Collection(_, ref mut element) => element.innermost_mut(),
            _ => self,
        }
    }

    fn of_kind(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }

    fn of_type(ty: &Type, described: Option<&Described>) -> Self {
        let collection = |collection, element: &Type| {
            Kind::Collection(collection, Box::new(Self::of_type(element, described)))
        };
        Self::of_kind(match ty {
            Type::Bool => Kind::Bool,
            Type::Number => Kind::Number,
            Type::String => Kind::String,
            Type::List(element) => collection(Collection::List, element),
            Type::Set(element) => collection(Collection::Set, element),
            Type::Map(element) => collection(Collection::Map, element),
            Type::Tuple(types) => {
                Kind::Tuple(types.iter().map(|ty| Self::of_type(ty, None)).collect())
            }
            Type::Object(object) => {
                let fields = object.iter().map(|(name, ty)| {
                    let described = field_in(described, name);
                    let shape = Self::of_type(ty, described);
                    let field = Field {
                        shape,
                        is_optional: true,
                        is_always_written: true,
                        ..Field::default()
                    };
                    (name.to_owned(), field.completed(name, "", described))
                });
                Kind::Object(fields.collect())
            }
            _ => Kind::Dynamic,
        })
    }

    fn nested(nesting: Nesting, fields: Fields) -> Self {
        let object = Self::of_kind(Kind::Object(fields));
        let collection = match nesting {
            Nesting::List => Collection::List,
            Nesting::Set => Collection::Set,
            Nesting::Map => Collection::Map,
            Nesting::Single | Nesting::Group => return object,
        };
        Self::of_kind(Kind::Collection(collection, Box::new(object)))
    }

    /// Takes in a sentence such as `Must be at least 1.` or `Each key of each element must ...`.
    fn read_rule(&mut self, sentence: &str) {
        let sentence = sentence.trim_end_matches('.');
        if let Some(demand) = sentence.strip_prefix("Must ") {
            self.rules.read(demand);
        } else if let Some((subject, demand)) = sentence.split_once(" must ") {
            self.read_inner_rule(
                subject.matches("element").count(),
                subject.contains("key"),
                demand,
            );
        }
    }

    fn read_inner_rule(&mut self, depth: usize, is_about_keys: bool, demand: &str) {
        match (&mut self.kind, depth) {
            (_, 0) if is_about_keys => self.key_rules.read(demand),
            (_, 0) => self.rules.read(demand),
            (Kind::Collection(_, element), _) => {
                element.read_inner_rule(depth - 1, is_about_keys, demand);
            }
            _ => {}
        }
    }

    fn mark_secret(&mut self) {
        self.is_secret = true;
        match &mut self.kind {
            Kind::Collection(_, element) => element.mark_secret(),
            Kind::Object(fields) => fields.values_mut().for_each(|field| field.shape.mark_secret()),
            _ => {}
        }
    }
}

impl Field {
    pub(super) fn is_argument(&self) -> bool {
        self.is_required || self.is_optional
    }

    fn of_attribute(
        name: &str,
        attribute: &AttributeSchema,
        described: Option<&Described>,
    ) -> Self {
        let mut shape = match &attribute.nested_type {
            Some(nested) => {
                Shape::nested(nested.nesting_mode, fields_of(&nested.attributes, described))
            }
            None => Shape::of_type(attribute.ty.as_ref().unwrap_or(&Type::Dynamic), described),
        };
        if attribute.sensitive || attribute.write_only {
            shape.mark_secret();
        }
        let field = Self {
            shape,
            is_required: attribute.required,
            is_optional: attribute.optional,
            is_computed: attribute.computed,
            is_write_only: attribute.write_only,
            ..Self::default()
        };
        field.completed(name, &attribute.description, described)
    }

    fn of_block(name: &str, nested: &NestedBlock, described: Option<&Described>) -> Self {
        let mut shape =
            Shape::nested(nested.nesting_mode, fields_of_block(&nested.block, described));
        if nested.min_items > 0 {
            shape.rules.length.low = Bound::Included(nested.min_items.into());
        }
        if nested.max_items > 0 {
            shape.rules.length.high = Bound::Included(nested.max_items.into());
        }
        let is_required = nested.min_items > 0;
        let field = Self {
            shape,
            is_required,
            is_optional: !is_required,
            is_block: true,
            ..Self::default()
        };
        field.completed(name, "", described)
    }

    fn completed(mut self, name: &str, description: &str, described: Option<&Described>) -> Self {
        let innermost = self.shape.innermost_mut();
        name.clone_into(&mut innermost.name);
        description.clone_into(&mut innermost.description);
        let Some(described) = described else { return self };
        innermost.rules.allowed =
            described.allowed.iter().map(|text| text.as_str().into()).collect();
        for sentence in &described.rules {
            self.shape.read_rule(sentence);
            self.relations.read(name, sentence);
        }
        self.has_default = described.default.is_some();
        self.replaces = described.replace.is_some();
        let words = ["unreturned", "create_only", "extendable"];
        self.may_differ_in_import =
            described.words.iter().any(|word| words.contains(&word.as_str()));
        self
    }
}

fn field_in<'a>(described: Option<&'a Described>, name: &str) -> Option<&'a Described> {
    described?.fields.get(name)
}

fn fields_of(
    attributes: &BTreeMap<String, AttributeSchema>,
    described: Option<&Described>,
) -> Fields {
    let fields = attributes.iter().map(|(name, attribute)| {
        (name.clone(), Field::of_attribute(name, attribute, field_in(described, name)))
    });
    fields.collect()
}

fn fields_of_block(block: &BlockSchema, described: Option<&Described>) -> Fields {
    let mut fields = fields_of(&block.attributes, described);
    for (name, nested) in &block.block_types {
        fields.insert(name.clone(), Field::of_block(name, nested, field_in(described, name)));
    }
    fields
}
