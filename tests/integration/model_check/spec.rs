//! The checker's own description of a schema, and the SDK's tables for it.

use std::convert::Infallible;
use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;
use std::time::Duration;

use provider_sdk::__private::{self as tables, Extras, Fallback, Group, Parts, Words};
use provider_sdk::schema::{Field, ResourceSchema, Schema, Shape};
use provider_sdk::value::{Type, Value};
use provider_sdk::{CustomType, Json, Model};

use super::hooks::Hook;
use super::provider::Client;
use super::releases::History;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leaf {
    Bool,
    Text,
    Int,
    F32,
    F64,
    Octal,
    Caseless,
    Json,
    Duration,
    Dynamic,
}

#[derive(Clone)]
pub enum Kind {
    Leaf(Leaf),
    List(Box<Node>),
    Set(Box<Node>),
    Map(Box<Node>),
    /// A block with `max_items = 1`.
    One(Box<Node>),
    Tuple(Vec<Node>),
    Object(Vec<Attr>),
}

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub nullable: bool,
    /// Whether this is an object of which exactly one field is set.
    pub is_enum: bool,
    /// Whether this is the list of an `unordered` field.
    pub is_unordered: bool,
}

/// Who decides a field's value.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    User,
    /// Null means the same as empty, `""`, `0` or `false`.
    Optional,
    Default(Value),
    /// The default is the sibling `a`.
    DefaultWith,
    /// The default is the provider's region.
    DefaultFrom,
    Computed,
    OptionalComputed,
    WriteOnly,
}

#[derive(Clone)]
pub struct Attr {
    pub name: &'static str,
    pub node: Node,
    pub source: Source,
    /// Of [`Words`], except those that `source` implies.
    pub words: u32,
    /// With [`shrinks`].
    pub replace_if: bool,
    pub depends_on: Vec<&'static str>,
    pub hook: Option<Hook>,
    pub history: History,
}

/// A custom type that writes equal values alike.
#[derive(CustomType, PartialEq)]
pub struct Octal(u32);

impl FromStr for Octal {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        u32::from_str_radix(text, 8).map(Self)
    }
}

impl fmt::Display for Octal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04o}", self.0)
    }
}

/// A custom type that ignores case and dashes but keeps them, so that only `==` can tell what is
/// equal.
#[derive(CustomType)]
pub struct Caseless(String);

impl PartialEq for Caseless {
    fn eq(&self, other: &Self) -> bool {
        self.0.replace('-', "").eq_ignore_ascii_case(&other.0.replace('-', ""))
    }
}

impl FromStr for Caseless {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self(text.into()))
    }
}

impl fmt::Display for Caseless {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn shrinks(prior: &Value, new: &Value) -> bool {
    let size = |value: &Value| value.as_number().and_then(|number| number.to_i128());
    size(new) < size(prior)
}

impl From<Leaf> for Node {
    fn from(leaf: Leaf) -> Self {
        Kind::Leaf(leaf).into()
    }
}

impl From<Kind> for Node {
    fn from(kind: Kind) -> Self {
        Self { kind, nullable: false, is_enum: false, is_unordered: false }
    }
}

impl Node {
    pub fn element(&self) -> Option<&Node> {
        match &self.kind {
            Kind::List(node) | Kind::Set(node) | Kind::Map(node) | Kind::One(node) => Some(node),
            _ => None,
        }
    }

    /// The node of the element at `position` of a collection or a tuple.
    pub fn child(&self, position: usize) -> &Node {
        match &self.kind {
            Kind::Tuple(nodes) => &nodes[position],
            _ => self.element().unwrap(),
        }
    }

    /// The fields of an object, and none of anything else.
    pub fn attrs(&self) -> &[Attr] {
        if let Kind::Object(attrs) = &self.kind { attrs } else { &[] }
    }

    pub fn is_keyed(&self) -> bool {
        matches!(&self.kind, Kind::List(element) | Kind::Set(element)
            if element.attrs().iter().any(|attr| attr.is(Words::KEY)))
    }

    /// Whether `test` holds of a field at any depth.
    pub fn any(&self, test: &dyn Fn(&Attr) -> bool) -> bool {
        match &self.kind {
            Kind::Leaf(_) => false,
            Kind::Object(attrs) => attrs.iter().any(|attr| test(attr) || attr.node.any(test)),
            Kind::Tuple(nodes) => nodes.iter().any(|node| node.any(test)),
            _ => self.child(0).any(test),
        }
    }

    /// Visits the fields of each object, the outermost first.
    pub fn for_each_object(&mut self, visit: &mut dyn FnMut(&mut Vec<Attr>)) {
        match &mut self.kind {
            Kind::Leaf(_) => {}
            Kind::Object(attrs) => {
                visit(attrs);
                attrs.iter_mut().for_each(|attr| attr.node.for_each_object(visit));
            }
            Kind::Tuple(nodes) => nodes.iter_mut().for_each(|node| node.for_each_object(visit)),
            Kind::List(node) | Kind::Set(node) | Kind::Map(node) | Kind::One(node) => {
                node.for_each_object(visit);
            }
        }
    }

    /// The same node, without its `Option`.
    pub fn present(&self) -> Self {
        Self { nullable: false, ..self.clone() }
    }

    fn shape(&self) -> Shape {
        let shape = match &self.kind {
            Kind::Leaf(Leaf::Bool) => Shape::BOOL,
            Kind::Leaf(Leaf::Text) => Shape::STRING,
            Kind::Leaf(Leaf::Int) => *i64::SHAPE,
            Kind::Leaf(Leaf::F32) => *f32::SHAPE,
            Kind::Leaf(Leaf::F64) => *f64::SHAPE,
            Kind::Leaf(Leaf::Octal) => *Octal::SHAPE,
            Kind::Leaf(Leaf::Caseless) => *Caseless::SHAPE,
            Kind::Leaf(Leaf::Json) => *Json::<serde_json::Value>::SHAPE,
            Kind::Leaf(Leaf::Duration) => *Duration::SHAPE,
            Kind::Leaf(Leaf::Dynamic) => Shape::DYNAMIC,
            Kind::List(node) => Shape::list(node.shape()),
            Kind::Set(node) => Shape::set(node.shape()),
            Kind::Map(node) => Shape::map(node.shape()),
            Kind::One(node) => tables::at_most_one(leak(node.shape())),
            Kind::Tuple(nodes) => Shape::tuple(nodes.iter().map(Self::shape)),
            Kind::Object(_) => Shape::object(self.schema()),
        };
        if self.nullable { shape.or_null() } else { shape }
    }

    pub fn value_type(&self) -> Type {
        self.shape().value_type()
    }

    fn schema(&self) -> Schema {
        let fields: Vec<Field> = self.attrs().iter().map(Attr::field).collect();
        let mut parts = Parts::NONE;
        if self.is_enum {
            let names: Vec<&str> = self.attrs().iter().map(|attr| attr.name).collect();
            parts.groups = leak([(Group::ExactlyOne, &*names.leak())]);
        }
        tables::schema(fields.leak(), parts)
    }

    pub fn resource(&self, name: &str) -> ResourceSchema {
        ResourceSchema::new(name, self.schema())
    }
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

impl Attr {
    pub fn new(name: &'static str, node: impl Into<Node>) -> Self {
        Self {
            name,
            node: node.into(),
            source: Source::User,
            words: 0,
            replace_if: false,
            depends_on: Vec::new(),
            hook: None,
            history: History::Kept,
        }
    }

    /// The block that `timeouts(create)` adds. It comes last.
    pub fn timeouts() -> Self {
        let create = Self::new("create", Node { nullable: true, ..Leaf::Duration.into() });
        let block = Node { nullable: true, ..Kind::Object(vec![create]).into() };
        Self::new("timeouts", block).with(Words::TIMEOUTS | Words::BLOCK)
    }

    /// The root field that names an object in the API.
    pub fn name() -> Self {
        Self::new("name", Leaf::Text).with(Words::IDENTITY | Words::REPLACE)
    }

    pub fn with(self, words: u32) -> Self {
        Self { words: self.words | words, ..self }
    }

    pub fn from(self, source: Source) -> Self {
        Self { source, ..self }
    }

    pub fn is(&self, any_of_words: u32) -> bool {
        self.words & any_of_words != 0
    }

    pub fn is_computed(&self) -> bool {
        matches!(self.source, Source::Computed | Source::OptionalComputed)
    }

    pub fn is_set_by_hook(&self) -> bool {
        matches!(self.hook, Some(Hook::CopyA | Hook::Region))
    }

    pub fn has_default(&self) -> bool {
        matches!(self.source, Source::Default(_) | Source::DefaultWith | Source::DefaultFrom)
    }

    /// Whether Terraform sees the fields inside, as those of a block or a nested attribute.
    pub fn is_nested(&self) -> bool {
        !self.is(Words::OBJECT_TYPE)
            && !self.node.element().unwrap_or(&self.node).attrs().is_empty()
    }

    fn field(&self) -> Field {
        let (mut shape, mut words, mut extras) = (self.node.shape(), self.words, Extras::NONE);
        match &self.source {
            Source::User | Source::DefaultFrom => {}
            Source::Optional => words |= Words::OPTIONAL,
            Source::Default(value) => extras.default = Some(Fallback::Value(leak(value.clone()))),
            Source::DefaultWith => {
                let sibling =
                    |object: &Value| Ok(super::terraform::values::get(object, "a").clone());
                extras.default = Some(Fallback::Derived(sibling));
            }
            Source::Computed => words |= Words::COMPUTED,
            Source::OptionalComputed => words |= Words::OPTIONAL | Words::COMPUTED,
            Source::WriteOnly => shape = shape.write_only(),
        }
        extras.max_items = matches!(self.node.kind, Kind::One(_)).into();
        extras.replace_if = self.replace_if.then_some(shrinks);
        extras.depends_on = self.depends_on.clone().leak();
        extras.hooks = Vec::from_iter(self.hook.map(|hook| hook.for_field(self.name))).leak();
        let mut field = tables::field(self.name, "", leak(shape), words, leak(extras));
        if self.node.is_unordered {
            field = field.unordered();
        }
        if self.source == Source::DefaultFrom { field.default_from(Client::region) } else { field }
    }
}

/// As in `Set<{ #[key] a: Text, b: Int? }>`, where `?` is an `Option`.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn joined(parts: &[impl ToString]) -> String {
            parts.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
        }
        match &self.kind {
            Kind::Leaf(leaf) => write!(f, "{leaf:?}"),
            Kind::List(node) => write!(f, "List<{node}>"),
            Kind::Set(node) => write!(f, "Set<{node}>"),
            Kind::Map(node) => write!(f, "Map<{node}>"),
            Kind::One(node) => write!(f, "One<{node}>"),
            Kind::Tuple(nodes) => write!(f, "({})", joined(nodes)),
            Kind::Object(attrs) if self.is_enum => write!(f, "enum {{ {} }}", joined(attrs)),
            Kind::Object(attrs) => write!(f, "{{ {} }}", joined(attrs)),
        }?;
        f.write_str(if self.nullable { "?" } else { "" })
    }
}

impl fmt::Display for Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = [
            (Words::KEY, "key"),
            (Words::REPLACE, "replace"),
            (Words::STABLE, "stable"),
            (Words::BLOCK, "block"),
            (Words::OBJECT_TYPE, "object_type"),
            (Words::SENSITIVE, "sensitive"),
            (Words::UNRETURNED, "unreturned"),
            (Words::CREATE_ONLY, "create_only"),
            (Words::EXTENDABLE, "extendable"),
        ];
        let mut words = match &self.source {
            Source::User => Vec::new(),
            Source::Default(value) => vec![format!("Default({value})")],
            other => vec![format!("{other:?}")],
        };
        words.extend(names.iter().filter(|(word, _)| self.is(*word)).map(|(_, n)| n.to_string()));
        words.extend(self.node.is_unordered.then(|| "unordered".into()));
        words.extend(self.replace_if.then(|| "replace_if".into()));
        words.extend(self.depends_on.iter().map(|name| format!("depends_on({name})")));
        words.extend(self.hook.map(|hook| format!("plan={hook:?}")));
        words.extend((self.history != History::Kept).then(|| format!("{:?}", self.history)));
        if !words.is_empty() {
            write!(f, "#[{}] ", words.join(" "))?;
        }
        write!(f, "{}: {}", self.name, self.node)
    }
}
