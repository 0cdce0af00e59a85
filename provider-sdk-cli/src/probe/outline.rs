//! A resource's schema as a flat list of fields, and configurations over that list.

use std::collections::BTreeMap;

use provider_sdk::value::{Type, Value};
use provider_sdk_testing::json::{AttributeSchema, BlockSchema, Nesting};

use super::findings::FieldPath;

/// A position in the outline.
pub type FieldId = usize;

/// The resource's own block.
pub const ROOT: FieldId = 0;

pub struct Outline {
    fields: Vec<Field>,
}

pub struct Field {
    pub path: FieldPath,
    pub parent: FieldId,
    pub children: Vec<FieldId>,
    pub ty: Type,
    /// `None` for a value that is set as a whole.
    pub nesting: Option<Nesting>,
    pub is_block: bool,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub write_only: bool,
    pub min_items: usize,
    pub max_items: Option<usize>,
}

/// The fields that a user wrote.
pub type Config = BTreeMap<FieldId, Setting>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Setting {
    Value(Value),
    /// This many blocks or nested objects, which all have the same settings.
    Elements(usize),
}

/// More blocks than this are never written, whatever `min_items` says.
const MOST_ELEMENTS: usize = 4;

impl Field {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn is_configurable(&self) -> bool {
        self.required || self.optional
    }

    fn block(nesting: Nesting, min_items: u64, max_items: u64) -> Self {
        Self {
            path: FieldPath::new(),
            parent: ROOT,
            children: Vec::new(),
            ty: Type::Dynamic,
            nesting: Some(nesting),
            is_block: true,
            required: min_items > 0 || nesting == Nesting::Group,
            optional: min_items == 0 && nesting != Nesting::Group,
            computed: false,
            write_only: false,
            min_items: usize::try_from(min_items).unwrap_or(usize::MAX),
            max_items: usize::try_from(max_items).ok().filter(|max| *max > 0),
        }
    }

    fn attribute(schema: &AttributeSchema) -> Self {
        Self {
            ty: schema.ty.clone().unwrap_or(Type::Dynamic),
            nesting: schema.nested_type.as_ref().map(|nested| nested.nesting_mode),
            is_block: false,
            required: schema.required,
            optional: schema.optional,
            computed: schema.computed,
            write_only: schema.write_only,
            ..Self::block(Nesting::Single, 0, 0)
        }
    }

    /// The value of this block or nested attribute, with `count` copies of `element`.
    pub fn holding(&self, count: usize, element: Value) -> Value {
        match self.nesting {
            Some(Nesting::List) => Value::List(vec![element; count]),
            Some(Nesting::Set) => Value::Set(vec![element; count.min(1)]),
            Some(Nesting::Map) => {
                Value::Map((0..count).map(|at| (format!("key{at}"), element.clone())).collect())
            }
            _ if count == 0 => Value::Null,
            _ => element,
        }
    }
}

impl std::ops::Index<FieldId> for Outline {
    type Output = Field;

    fn index(&self, id: FieldId) -> &Field {
        &self.fields[id]
    }
}

impl Outline {
    pub fn new(block: &BlockSchema) -> Self {
        let mut outline = Self { fields: vec![Field::block(Nesting::Single, 1, 1)] };
        outline.add_block(ROOT, block);
        outline
    }

    pub fn field_count(&self) -> usize {
        self.fields.len()
    }

    fn add_block(&mut self, id: FieldId, block: &BlockSchema) {
        self.add_attributes(id, &block.attributes);
        for (name, nested) in &block.block_types {
            let field = Field::block(nested.nesting_mode, nested.min_items, nested.max_items);
            let child = self.add(id, name, field);
            self.add_block(child, &nested.block);
        }
        self.derive_type(id);
    }

    fn add_attributes(&mut self, id: FieldId, attributes: &BTreeMap<String, AttributeSchema>) {
        for (name, attribute) in attributes {
            let child = self.add(id, name, Field::attribute(attribute));
            if let Some(nested) = &attribute.nested_type {
                self.add_attributes(child, &nested.attributes);
                self.derive_type(child);
            }
        }
    }

    fn add(&mut self, parent: FieldId, name: &str, field: Field) -> FieldId {
        let id = self.fields.len();
        let path = [&self[parent].path[..], &[name.to_owned()]].concat();
        self.fields.push(Field { path, parent, ..field });
        self.fields[parent].children.push(id);
        id
    }

    fn derive_type(&mut self, id: FieldId) {
        let children = self[id].children.iter().map(|child| &self[*child]);
        let attributes = children.map(|child| (child.name().to_owned(), child.ty.clone()));
        let object = Type::Object(attributes.collect());
        self.fields[id].ty = match self[id].nesting {
            Some(Nesting::List) => Type::List(object.into()),
            Some(Nesting::Set) => Type::Set(object.into()),
            Some(Nesting::Map) => Type::Map(object.into()),
            _ => object,
        };
    }

    pub fn child(&self, parent: FieldId, name: &str) -> Option<FieldId> {
        self[parent].children.iter().copied().find(|child| self[*child].name() == name)
    }

    /// Whether `id` is `outer` or lies inside it.
    pub fn is_within(&self, id: FieldId, outer: FieldId) -> bool {
        self[id].path.starts_with(&self[outer].path)
    }

    /// The fields of every object that `config` has, whether they are set or not.
    pub fn reachable<'a>(&'a self, config: &'a Config) -> impl Iterator<Item = FieldId> + 'a {
        config.keys().flat_map(|id| self[*id].children.iter().copied())
    }

    /// Adds a field, the objects around it, and whatever those require. `sample` gives the values.
    pub fn set(&self, config: &mut Config, id: FieldId, sample: &impl Fn(FieldId) -> Value) {
        let field = &self[id];
        if id != ROOT {
            self.set(config, field.parent, sample);
        }
        if config.contains_key(&id) {
            return;
        }
        if field.nesting.is_none() {
            config.insert(id, Setting::Value(sample(id)));
            return;
        }
        config.insert(id, Setting::Elements(field.min_items.clamp(1, MOST_ELEMENTS)));
        for child in field.children.iter().filter(|child| self[**child].required) {
            self.set(config, *child, sample);
        }
    }

    pub fn without(&self, config: &Config, id: FieldId) -> Config {
        let mut rest = config.clone();
        rest.retain(|other, _| !self.is_within(*other, id));
        rest
    }

    /// The value that Terraform sends for `config`.
    pub fn value(&self, config: &Config) -> Value {
        self.value_of(ROOT, config)
    }

    fn value_of(&self, id: FieldId, config: &Config) -> Value {
        let field = &self[id];
        match config.get(&id) {
            Some(Setting::Value(value)) => value.clone(),
            Some(Setting::Elements(count)) => {
                field.holding(*count, self.object(id, |child| self.value_of(child, config)))
            }
            None if field.is_block => field.holding(0, Value::Null),
            None => Value::Null,
        }
    }

    /// One element of the field `id`.
    pub fn object(&self, id: FieldId, value: impl Fn(FieldId) -> Value) -> Value {
        let children = self[id].children.iter();
        Value::Object(children.map(|id| (self[*id].name().to_owned(), value(*id))).collect())
    }
}

pub fn with(config: &Config, id: FieldId, setting: Setting) -> Config {
    let mut changed = config.clone();
    changed.insert(id, setting);
    changed
}

/// The objects of a block or a nested attribute.
pub fn elements(value: &Value) -> Vec<&Value> {
    match value {
        Value::Object(_) => vec![value],
        Value::List(items) | Value::Set(items) => items.iter().collect(),
        Value::Map(entries) => entries.iter().map(|(_, item)| item).collect(),
        _ => Vec::new(),
    }
}

/// The value of a field, in the first element of each collection on the way. `None` if there is no
/// such element.
pub fn value_at<'a>(resource: &'a Value, path: &[String]) -> Option<&'a Value> {
    path.iter().try_fold(resource, |outer, name| elements(outer).first()?.as_map()?.get(name))
}
