//! A provider in the derives' terms, before anything has a Rust name or a file.

use std::collections::HashMap;

pub struct Provider {
    pub address: String,
    pub name: String,
    pub configuration: Item,
    /// Sorted by short name, so that a service's types are neighbours.
    pub items: Vec<Item>,
    pub structs: Structs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concept {
    Provider,
    Resource,
    DataSource,
    Ephemeral,
    Action,
    Function,
}

impl Concept {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Provider => "provider",
            Self::Resource => "resource",
            Self::DataSource => "data source",
            Self::Ephemeral => "ephemeral resource",
            Self::Action => "action",
            Self::Function => "function",
        }
    }

    /// The method of `Server` that adds one.
    pub fn method(self) -> &'static str {
        match self {
            Self::DataSource => "data_source",
            Self::Ephemeral => "ephemeral",
            other => other.noun(),
        }
    }
}

/// What gets a file of its own.
#[derive(Clone)]
pub struct Item {
    pub concept: Concept,
    /// What configurations call it.
    pub name: String,
    /// The name without the provider's.
    pub short_name: String,
    /// The struct, or a function's parameters.
    pub body: Body,
    pub version: u64,
    pub identity: Option<Identity>,
    /// The configuration of its list resource.
    pub filter: Option<Body>,
    /// What a function returns.
    pub result: Option<Type>,
}

impl Item {
    /// Each field's type and the result's.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        let identity = self.identity.iter().map(|identity| &identity.body);
        let bodies = [&self.body].into_iter().chain(&self.filter).chain(identity);
        bodies.flat_map(Body::types).chain(&self.result)
    }
}

#[derive(Clone)]
pub struct Identity {
    pub version: u64,
    pub body: Body,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Body {
    pub description: Description,
    /// What goes in `#[tf(...)]`, but for words about Rust names and descriptions.
    pub words: Vec<String>,
    pub fields: Vec<Field>,
}

impl Body {
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.fields.iter().map(|field| &field.ty)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: String,
    /// Whether the derives take the name only as an `exact_name`.
    pub is_exact: bool,
    pub description: Description,
    pub words: Vec<String>,
    pub ty: Type,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Description {
    pub text: String,
    /// Never true of an empty text, whose kind means nothing.
    pub is_plain: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Number,
    String,
    Dynamic,
    /// Any other Rust type, as it is written. Never text from a schema or a description.
    Named(String),
    /// What an enum's variant without data holds.
    Unit,
    Wrapped(Wrapper, Box<Type>),
    Tuple(Vec<Type>),
    Struct(StructId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrapper {
    Option,
    Box,
    WriteOnly,
    Vec,
    Set,
    Map,
}

impl Type {
    pub fn inside(self, wrapper: Wrapper) -> Self {
        Self::Wrapped(wrapper, Box::new(self))
    }

    /// The outermost structs in this type.
    pub fn structs(&self) -> Vec<StructId> {
        match self {
            Self::Struct(id) => vec![*id],
            Self::Wrapped(_, inner) => inner.structs(),
            Self::Tuple(elements) => elements.iter().flat_map(Self::structs).collect(),
            _ => Vec::new(),
        }
    }
}

pub type StructId = usize;

/// A nested struct or enum. Equal shapes under different names stay apart, since one name would mislead.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Nested {
    /// What one of them is called, in snake case.
    pub noun: String,
    /// Whether the body's fields are the variants of an enum.
    pub is_enum: bool,
    pub body: Body,
}

/// Every distinct nested struct.
#[derive(Default)]
pub struct Structs {
    all: Vec<(Nested, usize)>,
    ids: HashMap<Nested, StructId>,
}

/// In bytes. Unboxed, a tree of single blocks grows past a thread's stack.
const LARGEST_UNBOXED: usize = 512;

impl Structs {
    pub fn get(&self, id: StructId) -> &Nested {
        &self.all[id].0
    }

    pub fn add(&mut self, nested: Nested) -> Type {
        let size = nested.body.types().map(|ty| self.size(ty)).sum();
        Type::Struct(*self.ids.entry(nested).or_insert_with_key(|nested| {
            self.all.push((nested.clone(), size));
            self.all.len() - 1
        }))
    }

    /// The type of a field that holds one `ty` directly.
    pub fn lone(&self, ty: Type) -> Type {
        if self.size(&ty) > LARGEST_UNBOXED { ty.inside(Wrapper::Box) } else { ty }
    }

    /// Roughly `size_of`.
    fn size(&self, ty: &Type) -> usize {
        match ty {
            Type::Struct(id) => self.all[*id].1,
            Type::Wrapped(Wrapper::Option, inner) => self.size(inner),
            Type::Tuple(elements) => elements.iter().map(|element| self.size(element)).sum(),
            Type::Bool | Type::Wrapped(Wrapper::Box | Wrapper::WriteOnly, _) => 8,
            _ => 24,
        }
    }
}
