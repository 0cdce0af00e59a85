//! The value tree.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Map, Number, Step, Text, Type};

/// Any Terraform value.
///
/// Equality is exact, except that the order of a set does not count and that all unknown values
/// are equal.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Value {
    /// No value.
    #[default]
    Null,
    /// A value that is not known until apply.
    Unknown(Unknown),
    /// A bool.
    Bool(bool),
    /// A number.
    Number(Number),
    /// A string.
    String(Text),
    /// A list.
    List(Vec<Value>),
    /// A set, in no particular order.
    Set(Vec<Value>),
    /// A tuple.
    Tuple(Vec<Value>),
    /// A map.
    Map(Map),
    /// An object.
    Object(Map),
    /// A value with its type, where the schema allows any type.
    Dynamic(Box<Dynamic>),
}

/// A value of any type, which the user chooses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dynamic {
    pub(crate) ty: Type,
    /// Conforms to `ty`.
    pub(crate) value: Value,
}

/// What is known about an unknown value.
#[derive(Clone, Debug, Default)]
pub struct Unknown {
    /// Whether the value will be null, if that is known.
    pub(crate) null: Option<bool>,
    pub(crate) refinements: Option<Box<Refinements>>,
}

/// Bounds that an unknown value will keep once it is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refinements {
    /// How a string will start.
    pub prefix: Option<String>,
    /// The least that a number will be, and whether that is inclusive.
    pub lower_bound: Option<(Number, bool)>,
    /// The most that a number will be, and whether that is inclusive.
    pub upper_bound: Option<(Number, bool)>,
    /// The fewest elements that a collection will have.
    pub min_length: Option<u64>,
    /// The most elements that a collection will have.
    pub max_length: Option<u64>,
    /// Why a Rust value has no Terraform form. Never on the wire.
    pub(crate) unrepresentable: Option<String>,
}

impl Unknown {
    /// An unknown value that will not be null.
    pub const NOT_NULL: Self = Self { null: Some(false), refinements: None };

    /// Whether the value will be null, if that is known.
    pub fn will_be_null(&self) -> Option<bool> {
        self.null
    }

    /// The bounds that the value will keep, if there are any.
    pub fn refinements(&self) -> Option<&Refinements> {
        self.refinements.as_deref()
    }

    /// Promises that the value will keep these bounds.
    #[must_use]
    pub fn refine(mut self, refinements: Refinements) -> Self {
        self.refinements = Some(Box::new(refinements));
        self
    }
}

pub(crate) static NULL: Value = Value::Null;
pub(crate) static UNKNOWN: Value = Value::UNKNOWN;

impl Value {
    /// An unknown value of which nothing is known.
    pub const UNKNOWN: Self = Self::Unknown(Unknown { null: None, refinements: None });

    /// Whether this is null.
    pub fn is_null(&self) -> bool {
        matches!(self.concrete(), Self::Null)
    }

    /// Whether this is unknown as a whole.
    pub fn is_unknown(&self) -> bool {
        matches!(self.concrete(), Self::Unknown(_))
    }

    /// Whether this or anything inside it is unknown.
    pub fn has_unknown(&self) -> bool {
        self.is_unknown() || self.children().any(Self::has_unknown)
    }

    /// The bool, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        match self.concrete() {
            Self::Bool(value) => Some(*value),
            _ => None,
        }
    }

    /// The number, if this is one.
    pub fn as_number(&self) -> Option<&Number> {
        match self.concrete() {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self.concrete() {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The elements, if this is a list, a set or a tuple.
    pub fn as_slice(&self) -> Option<&[Value]> {
        match self.concrete() {
            Self::List(items) | Self::Set(items) | Self::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// The entries, if this is a map or an object.
    pub fn as_map(&self) -> Option<&Map> {
        match self.concrete() {
            Self::Map(map) | Self::Object(map) => Some(map),
            _ => None,
        }
    }

    /// Looks through the wrapper of a dynamic value.
    pub(crate) fn concrete(&self) -> &Value {
        match self {
            Self::Dynamic(dynamic) => dynamic.value.concrete(),
            other => other,
        }
    }

    /// The attribute or entry `name`: unknown below an unknown value, and null if there is none.
    pub(crate) fn attr(&self, name: &str) -> &Value {
        match self.concrete() {
            Self::Map(map) | Self::Object(map) => map.get(name).unwrap_or(&NULL),
            Self::Unknown(_) => &UNKNOWN,
            _ => &NULL,
        }
    }

    pub(crate) fn attr_mut(&mut self, name: &str) -> Option<&mut Value> {
        match self {
            Self::Map(map) | Self::Object(map) => map.get_mut(name),
            _ => None,
        }
    }

    /// The elements of a list, set or tuple, and none of anything else.
    pub(crate) fn items(&self) -> &[Value] {
        self.as_slice().unwrap_or_default()
    }

    /// The elements, entries or attributes directly inside.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Value> {
        let entries = self.as_map().map_or(&[][..], |map| &map.entries);
        self.items().iter().chain(entries.iter().map(|(_, value)| value))
    }

    /// The step to the child at this position.
    pub(crate) fn step(&self, position: usize) -> Step {
        match self.concrete() {
            Self::Set(_) => Step::Element(position),
            Self::Map(map) => Step::Key(map.key_at(position).to_string()),
            Self::Object(map) => Step::Attribute(map.key_at(position).to_owned().into()),
            _ => Step::Index(position),
        }
    }

    /// This value with null in place of each unknown part.
    pub(crate) fn without_unknowns(&self) -> Cow<'_, Self> {
        let mut known = Cow::Borrowed(self);
        if self.has_unknown() {
            known.to_mut().clear_unknowns();
        }
        known
    }

    pub(crate) fn clear_unknowns(&mut self) {
        if self.is_unknown() {
            *self = Self::Null;
        }
        self.children_mut().for_each(Self::clear_unknowns);
    }

    pub(crate) fn children_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let (items, entries): (&mut [Value], &mut [_]) = match self {
            Self::List(items) | Self::Set(items) | Self::Tuple(items) => (items, &mut []),
            Self::Map(map) | Self::Object(map) => (&mut [], &mut map.entries),
            Self::Dynamic(dynamic) => (std::slice::from_mut(&mut dynamic.value), &mut []),
            _ => (&mut [], &mut []),
        };
        items.iter_mut().chain(entries.iter_mut().map(|(_, value)| value))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) | (Self::Unknown(_), Self::Unknown(_)) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::String(a), Self::String(b)) => a == b,
            (Self::List(a), Self::List(b)) | (Self::Tuple(a), Self::Tuple(b)) => a == b,
            (Self::Set(a), Self::Set(b)) => same_elements(a, b),
            (Self::Map(a), Self::Map(b)) | (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Dynamic(a), Self::Dynamic(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

fn same_elements(a: &[Value], b: &[Value]) -> bool {
    if a.len() != b.len() {
        return false;
    }
    let in_order = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    // Comparing a last pair again would double the work at each level of nested sets.
    if a.len() - in_order <= 1 {
        return a.len() == in_order;
    }
    let mut surplus: HashMap<&Value, isize> = HashMap::with_capacity(a.len() - in_order);
    for (a, b) in a.iter().zip(b).skip(in_order) {
        *surplus.entry(a).or_default() += 1;
        *surplus.entry(b).or_default() -= 1;
    }
    surplus.values().all(|count| *count == 0)
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Null | Self::Unknown(_) => {}
            Self::Bool(value) => value.hash(state),
            Self::Number(number) => number.hash(state),
            Self::String(text) => text.hash(state),
            Self::List(items) | Self::Tuple(items) => items.hash(state),
            Self::Set(items) => {
                let hashes = items.iter().map(|item| {
                    let mut hasher = DefaultHasher::new();
                    item.hash(&mut hasher);
                    hasher.finish()
                });
                hashes.fold(0, u64::wrapping_add).hash(state);
            }
            Self::Map(map) | Self::Object(map) => map.hash(state),
            Self::Dynamic(dynamic) => dynamic.hash(state),
        }
    }
}
