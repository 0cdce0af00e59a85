//! One view of attributes, nested attributes, blocks and the insides of object types.

use std::collections::BTreeMap;

use provider_sdk::value::Type;
use provider_sdk_testing::json::{AttributeSchema, BlockSchema, NestedBlock, Nesting};

use super::FieldBehavior;

pub type Fields = BTreeMap<String, Field>;
type Behaviors = BTreeMap<String, FieldBehavior>;

#[derive(Default)]
pub struct Field {
    pub form: Form,
    /// The collections around the innermost type, from the outside in.
    pub layers: Vec<Layer>,
    /// The innermost type, unless it is an object, whose attributes are `fields`.
    pub leaf: Option<Type>,
    pub fields: Fields,
    pub description: String,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub write_only: bool,
    pub deprecation: Option<String>,
    pub min_items: u64,
    pub max_items: Option<u64>,
    pub behavior: FieldBehavior,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Plain,
    Nested,
    Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    List,
    Set,
    Map,
}

impl Layer {
    pub fn name(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::Set => "set",
            Self::Map => "map",
        }
    }

    fn of(nesting: Nesting) -> Vec<Self> {
        match nesting {
            Nesting::List => vec![Self::List],
            Nesting::Set => vec![Self::Set],
            Nesting::Map => vec![Self::Map],
            _ => Vec::new(),
        }
    }
}

impl Field {
    pub fn all_in(block: &BlockSchema, behaviors: &Behaviors) -> Fields {
        let mut fields = Self::attributes(&block.attributes, behaviors);
        fields.extend(block.block_types.iter().map(|(name, nested)| {
            (name.clone(), Self::block(nested, behaviors.get(name).cloned().unwrap_or_default()))
        }));
        fields
    }

    /// A required value of a plain type.
    pub fn of_type(ty: &Type, behavior: Option<&FieldBehavior>) -> Self {
        let behavior = behavior.cloned().unwrap_or_default();
        Self { required: true, behavior, ..Self::default() }.with_type(ty)
    }

    /// A value of a plain type that users only read.
    pub fn result(ty: &Type) -> Self {
        Self::of_result(ty, FieldBehavior::default())
    }

    /// The same, with what the provider says about it.
    pub fn of_result(ty: &Type, behavior: FieldBehavior) -> Self {
        Self { computed: true, behavior, ..Self::default() }.with_type(ty)
    }

    pub fn is_configurable(&self) -> bool {
        self.required || self.optional
    }

    /// The type as Terraform writes it, without an object's attributes: `list(object)`.
    pub fn outline(&self) -> String {
        let leaf = self.leaf.as_ref().map_or("object".into(), Type::to_string);
        self.layers.iter().rfold(leaf, |inner, layer| format!("{}({inner})", layer.name()))
    }

    fn attributes(attributes: &BTreeMap<String, AttributeSchema>, behaviors: &Behaviors) -> Fields {
        let fields = attributes.iter().map(|(name, attribute)| {
            let behavior = behaviors.get(name).cloned().unwrap_or_default();
            (name.clone(), Self::attribute(attribute, behavior))
        });
        fields.collect()
    }

    fn attribute(attribute: &AttributeSchema, behavior: FieldBehavior) -> Self {
        let field = Self {
            description: attribute.description.clone(),
            required: attribute.required,
            optional: attribute.optional,
            computed: attribute.computed,
            sensitive: attribute.sensitive,
            write_only: attribute.write_only,
            deprecation: attribute.deprecated.then(|| attribute.deprecation_message.clone()),
            behavior,
            ..Self::default()
        };
        match &attribute.nested_type {
            Some(nested) => Self {
                form: Form::Nested,
                layers: Layer::of(nested.nesting_mode),
                fields: Self::attributes(&nested.attributes, &field.behavior.fields),
                ..field
            },
            None => field.with_type(attribute.ty.as_ref().unwrap_or(&Type::Dynamic)),
        }
    }

    fn block(nested: &NestedBlock, behavior: FieldBehavior) -> Self {
        let block = &nested.block;
        Self {
            form: Form::Block,
            layers: Layer::of(nested.nesting_mode),
            fields: Self::all_in(block, &behavior.fields),
            description: block.description.clone(),
            required: nested.min_items > 0,
            optional: nested.min_items == 0,
            deprecation: block.deprecated.then(|| block.deprecation_message.clone()),
            min_items: nested.min_items,
            max_items: Some(nested.max_items).filter(|max| *max > 0),
            behavior,
            ..Self::default()
        }
    }

    fn with_type(mut self, ty: &Type) -> Self {
        let (layer, element) = match ty {
            Type::List(element) => (Layer::List, element),
            Type::Set(element) => (Layer::Set, element),
            Type::Map(element) => (Layer::Map, element),
            Type::Object(object) => {
                // Whoever sets such an object must name every attribute.
                let is_set = self.is_configurable();
                let fields = object.iter().map(|(name, ty)| {
                    let inner = Self {
                        required: is_set && !object.is_optional(name),
                        optional: is_set && object.is_optional(name),
                        computed: !is_set,
                        behavior: self.behavior.fields.get(name).cloned().unwrap_or_default(),
                        ..Self::default()
                    };
                    (name.to_owned(), inner.with_type(ty))
                });
                return Self { fields: fields.collect(), ..self };
            }
            _ => return Self { leaf: Some(ty.clone()), ..self },
        };
        self.layers.push(layer);
        self.with_type(element)
    }
}
