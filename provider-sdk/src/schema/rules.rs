//! The rules that a schema must keep. The derives evaluate them at compile time, and the server
//! evaluates them at start-up for a schema built by hand.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use super::field::Words;
use super::object::spread;
use super::{Contents, Field, Kind, ResourceSchema, Schema, Shape};

/// What a schema is the schema of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Provider,
    Resource,
    DataSource,
    Ephemeral,
    List,
    Action,
    Identity,
    Function,
    Object,
}

type Problem = Option<&'static str>;

/// Returns the message of the first condition that holds.
macro_rules! first {
    ($($condition:expr => $message:expr,)*) => {
        $(if $condition { return Some($message); })*
    };
}

/// What is wrong with `declared[index]`, and how to fix it.
pub const fn field_problem(declared: &[Field], index: usize, root: Root) -> Problem {
    let field = &declared[index];
    // Most fields are plain, and compile-time evaluation is slow.
    if field.shape.is_scalar()
        && !field.is(!(Words::COMPUTED | Words::SENSITIVE | Words::PLAIN))
        && !field.shape.has(Contents::WRITE_ONLY.and(Contents::NESTED_OPTION))
    {
        return None;
    }
    // Variadic arguments arrive one by one, so each may have a type of its own.
    let shape = match field.shape.element() {
        Some(element) if field.is(Words::VARIADIC) => element,
        _ => field.shape,
    };
    if let Some(problem) = type_problem(shape) {
        return Some(problem);
    }
    if field.is(Words::FLATTEN) {
        if let Some(problem) = flatten_problem(declared, index, root) {
            return Some(problem);
        }
    } else if !matches!(root, Root::Function)
        && let Some(problem) = syntax_problem(field)
    {
        return Some(problem);
    }
    if let Some(problem) = word_problem(field) {
        return Some(problem);
    }
    root_problem(field, root)
}

const fn type_problem(shape: &Shape) -> Problem {
    first! {
        shape.has(Contents::DYNAMIC_IN_COLLECTION) =>
            "a list, set or map cannot hold a `Dynamic` value at any depth: make the whole field `Dynamic`, or use `Json<T>` inside it",
        shape.has(Contents::WRITE_ONLY_IN_SET) =>
            "a set cannot hold a `WriteOnly` value at any depth: use a list or a map",
        shape.has(Contents::WRITE_ONLY_ELEMENT) =>
            "an element cannot be `WriteOnly`: wrap the whole field, as in `WriteOnly<Vec<T>>`",
        shape.has(Contents::REPLACE_IF_WITHOUT_KEY) =>
            "`replace_if` in an element of a list or set needs the element's prior self: mark the field that names the element `#[tf(key)]`",
        shape.has(Contents::NESTED_OPTION) =>
            "Terraform has only one null: use `Option<T>` instead of `Option<Option<T>>`",
        shape.write_only && matches!(shape.kind, Kind::Set(_)) =>
            "a set cannot be `WriteOnly`: use a list",
    }
    None
}

const fn flatten_problem(declared: &[Field], index: usize, root: Root) -> Problem {
    let field = &declared[index];
    first! {
        !matches!(field.shape.kind, Kind::Object(_)) || field.shape.nullable || field.shape.write_only =>
            "`flatten` needs a struct with `#[derive(Object)]`, not inside an `Option` or a collection",
    }
    let mut inner = spread(field);
    while let [child, tail @ ..] = inner {
        first! {
            is_reserved(child, root) =>
                "this struct has a field whose name Terraform reserves here: give that field `#[tf(rename = \"...\")]`",
        }
        let mut other = 0;
        while other < declared.len() {
            // Of two flattened structs, only the later one is blamed.
            let blamed = other < index || !declared[other].is(Words::FLATTEN);
            first! {
                blamed && has_name(spread(&declared[other]), child.name) =>
                    "this struct has a field with the same name as one beside it: give one of them `#[tf(rename = \"...\")]`",
            }
            other += 1;
        }
        inner = tail;
    }
    None
}

const fn syntax_problem(field: &Field) -> Problem {
    let (shape, extras) = (field.shape, field.extras);
    if field.is_block() {
        let is_single = shape.element().is_none();
        first! {
            shape.nested().is_none() =>
                "a `block` must be a struct with `#[derive(Object)]`, or an `Option`, list, set or map of one: change the type, or remove `block`",
            shape.write_only =>
                "a block cannot be `WriteOnly`: make the fields inside it `WriteOnly`",
            !is_single && shape.nullable =>
                "a collection of blocks is empty when there are none, never null: remove the `Option`",
            !shape.single && matches!(shape.element(), Some(element) if element.nullable) =>
                "a block is never null: remove the `Option` from the element type",
            matches!(shape.kind, Kind::Map(_)) && extras.min_items + extras.max_items > 0 =>
                "a map of blocks takes no `min_items` or `max_items`: use `validate(length(..))`",
            (is_single || shape.single) && (extras.min_items > 1 || extras.max_items > 1) =>
                "a lone struct is at most one block: use `Vec<T>` to allow more",
            extras.min_items > 0 && (shape.nullable || matches!(shape.element(), Some(element) if element.nullable)) =>
                "`min_items` makes this block required: remove the `Option`, or `min_items`",
        }
        return None;
    }
    let is_plain = field.nested().is_none() && shape.has(Contents::OBJECT);
    let needs_flags = Contents::COMPUTED.and(Contents::DEFAULT).and(Contents::ENV);
    first! {
        field.is(Words::OBJECT_TYPE) && !shape.has(Contents::OBJECT) =>
            "`object_type` needs a struct with `#[derive(Object)]`, or a collection of one: remove it",
        matches!(field.nested(), Some(schema) if schema.has_block) =>
            "only a block can hold blocks: mark this field `#[tf(block)]`, or remove `block` inside its struct",
        is_plain && !field.is_computed_only()
            && (shape.has(needs_flags) || shape.has(Contents::WRITE_ONLY) && !shape.write_only) =>
            "Terraform sees this as a plain object type, whose attributes cannot be computed, defaulted or write-only: remove `object_type`, or put a struct between the two collections",
    }
    None
}

const fn word_problem(field: &Field) -> Problem {
    let (shape, has_default) = (field.shape, field.extras.default.is_some());
    let write_only = shape.has(Contents::WRITE_ONLY);
    first! {
        field.is_null_when_empty() && (shape.element().is_none() || shape.nullable) =>
            "`optional` alone is for a collection in which null and empty mean the same: use `Option<T>` without it, or add `computed` if the server picks a value",
        write_only && field.is_computed() =>
            "a computed value is stored in state, so it cannot be or hold `WriteOnly`: remove `computed`, or use `sensitive`",
        write_only && has_default =>
            "a default is stored in state, so it cannot be or hold `WriteOnly`: use `WriteOnly<Option<T>>`",
        shape.write_only && shape.has(Contents::COMPUTED.and(Contents::DEFAULT)) =>
            "nothing inside `WriteOnly` can be computed or have a default: remove those words from its struct",
        shape.write_only && (field.is(Words::REPLACE | Words::IDENTITY | Words::KEY) || field.extras.replace_if.is_some()) =>
            "a `WriteOnly` value has no prior value to compare with: put this word on a version field beside it",
        has_default && shape.has(Contents::COMPUTED) =>
            "a default cannot supply the computed fields inside this type: use `optional, computed`, or give those fields defaults",
        field.is(Words::IDENTITY) && !is_identity_type(shape) => IDENTITY_TYPE,
        field.is(Words::IDENTITY) && shape.sensitive =>
            "an identity is shown in plans, so its type cannot be `sensitive`",
        field.extras.env.is_some() && !shape.is_scalar() =>
            "`env` needs a string, a number or a bool: change the type, or read the variable in `configure`",
        field.is(Words::VARIADIC) && (shape.nullable || !matches!(shape.kind, Kind::List(_))) =>
            "a `variadic` parameter must be a `Vec<T>`",
    }
    None
}

const IDENTITY_TYPE: &str = "an identity holds only strings, numbers, bools and lists of them: change the type, or leave this field out of the identity";

const fn is_identity_type(shape: &Shape) -> bool {
    shape.is_scalar() || matches!(shape.kind, Kind::List(element) if element.is_scalar())
}

const fn root_problem(field: &Field, root: Root) -> Problem {
    let shape = field.shape;
    first! {
        matches!(root, Root::Identity) && !field.is(Words::FLATTEN) && !is_identity_type(shape) => IDENTITY_TYPE,
        shape.has(Contents::WRITE_ONLY) && !matches!(root, Root::Resource | Root::Action | Root::Object) =>
            "only resources and actions can have `WriteOnly` values: use `#[tf(sensitive)]` here",
        shape.has(Contents::COMPUTED) && matches!(root, Root::Provider | Root::Action | Root::List | Root::Function) =>
            "this type has computed fields, but nothing here computes them: use a struct without `computed`",
        shape.has(Contents::ENV) && !matches!(root, Root::Provider | Root::Object) =>
            "this type has `env` fields, which only a provider's configuration can have: use a struct without `env`",
    }
    None
}

/// What a word needs of a field that it names or stands on.
#[derive(Clone, Copy, Debug)]
pub enum Need {
    Omittable,
    Number,
    WriteOnly,
}

pub const fn sibling_problem(field: &Field, need: Need) -> Problem {
    first! {
        matches!(need, Need::Omittable) && field.is_required() =>
            "this rule is about fields that may be omitted, but this one is required: make it an `Option`",
        matches!(need, Need::Number) && !matches!(field.shape.kind, Kind::Number) =>
            "this rule adds or multiplies numbers, but this field is no number",
        matches!(need, Need::WriteOnly) && !field.shape.write_only =>
            "`prefer_write_only` must name a `WriteOnly` field",
    }
    None
}

/// What is wrong with a string literal as the default of this field.
pub const fn text_default_problem(field: &Field, text: &str) -> Problem {
    let shape = field.shape;
    first! {
        !matches!(shape.kind, Kind::String) =>
            "this default is a string, but the field is not: write a value of the field's type",
    }
    if let Some(meaning) = shape.meaning {
        first! {
            !meaning.allowed.is_empty() && !contains(meaning.allowed, text) =>
                "this default is not one of the enum's values: name the variant, as in `default = Kind::First`",
        }
    }
    None
}

/// What is wrong with the attribute that stands for an enum's variant.
pub const fn variant_problem(declared: &[Field], index: usize) -> Problem {
    first! {
        !declared[index].shape.contents.is_own_input() =>
            "an enum's variant cannot hold computed or `WriteOnly` fields: use a struct of `Option`s with `#[tf(exactly_one_of(..))]`",
        declared[index].shape.has(Contents::NESTED_OPTION) =>
            "null means that another variant is chosen, so a variant cannot hold an `Option`: use named fields",
    }
    field_problem(declared, index, Root::Object)
}

/// What is wrong with an `import_id` that has these parts.
pub const fn import_id_problem(resource: &ResourceSchema, names: &[&str]) -> Problem {
    let own = resource.parts.own_identity;
    let fields = if let Some(identity) = own { identity.fields } else { resource.schema.fields };
    let mut rest = fields;
    while let [field, tail @ ..] = rest {
        let is_named = contains(names, field.name);
        first! {
            is_named && !field.shape.is_scalar() =>
                "an import ID cannot spell a list: write `import` for this resource instead",
            !is_named && (own.is_some() || field.is(Words::IDENTITY)) && !field.is_optional_for_import()
                && (own.is_none() || all_exist(fields, names)) =>
                "this pattern leaves out a required part of the identity: add it, or make that part an `Option`",
        }
        rest = tail;
    }
    first! {
        !all_exist(fields, names) =>
            "this pattern names a part that the identity's struct lacks: use the Terraform names of its fields",
    }
    None
}

const fn all_exist(fields: &[Field], mut names: &[&str]) -> bool {
    while let [name, tail @ ..] = names {
        if !has_name(fields, name) {
            return false;
        }
        names = tail;
    }
    true
}

/// What is wrong with a function's result of this shape.
pub const fn result_problem(shape: &Shape) -> Problem {
    first! {
        shape.has(Contents::WRITE_ONLY) => "a function cannot return a `WriteOnly` value: return its content",
    }
    type_problem(shape)
}

/// What is wrong with this shape as a custom type's representation.
pub const fn repr_problem(shape: &Shape) -> Problem {
    first! {
        !shape.contents.is_own_input() || shape.nullable || shape.has(Contents::DEFAULT) =>
            "a custom type is one plain value: use a `via` type that is no `Option` and has nothing computed, defaulted or write-only",
    }
    None
}

const fn is_reserved(field: &Field, root: Root) -> bool {
    let meta = ["count", "depends_on", "for_each", "lifecycle"];
    let others: &[&str] = match root {
        Root::Object | Root::Function => return false,
        Root::Provider => &["alias", "source", "version"],
        _ => &["connection", "provider", "provisioner"],
    };
    contains(&meta, field.name)
        || contains(others, field.name)
        || field.is_block() && contains(&["locals", "_"], field.name)
}

const fn contains(mut names: &[&str], name: &str) -> bool {
    while let [first, tail @ ..] = names {
        if same_text(first, name) {
            return true;
        }
        names = tail;
    }
    false
}

const fn has_name(mut fields: &[Field], name: &str) -> bool {
    while let [first, tail @ ..] = fields {
        if same_text(first.name, name) {
            return true;
        }
        fields = tail;
    }
    false
}

const fn same_text(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, rest_a @ ..], [y, rest_b @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (rest_a, rest_b);
    }
    a.is_empty() && b.is_empty()
}

/// The rules that the derives check on the words alone, for a field built by hand.
fn declaration_problem(schema: &Schema, index: usize, root: Root) -> Problem {
    let field = &schema.fields[index];
    let (name, extras) = (field.name, field.extras);
    let is_name_byte = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_');
    let has_dependencies = !extras.depends_on.is_empty();
    first! {
        name.is_empty() || !name.bytes().all(is_name_byte) || name.as_bytes()[0].is_ascii_digit() =>
            "a name has only lower-case letters, digits and underscores, and starts with no digit",
        is_reserved(field, root) => "Terraform reserves this name: choose another",
        has_name(&schema.fields[..index], name) => "another field has this name: rename one",
        field.is_block() && (field.is(Words::COMPUTED | Words::OPTIONAL | Words::OBJECT_TYPE) || extras.default.is_some()) =>
            "a block cannot be computed, optional, defaulted or an object type: remove `block`",
        !field.is_block() && extras.min_items + extras.max_items > 0 =>
            "`min_items` and `max_items` need `block`",
        extras.max_items > 0 && extras.min_items > extras.max_items =>
            "`min_items` is above `max_items`",
        field.is_computed() && extras.default.is_some() =>
            "a field has either a default or `computed`: remove one",
        !field.is_computed() && (field.is(Words::STABLE) || has_dependencies) =>
            "`stable` and `depends_on` need `computed`",
        field.is_computed_only() && field.is(Words::REPLACE) || field.is_computed() && field.is(Words::KEY) =>
            "`replace` and `key` need a field that the user sets: remove `computed`",
        extras.depends_on.iter().any(|sibling| *sibling == name || schema.field(sibling).is_none()) =>
            "`depends_on` must name other fields of the same schema",
        field.is(Words::IDENTITY) && root != Root::Resource =>
            "only a resource's own fields can be part of its identity",
        field.is(Words::IDENTITY) && field.is(Words::SENSITIVE) =>
            "an identity is shown in plans, so it cannot be sensitive",
        field.is_computed() && matches!(root, Root::Provider | Root::Action | Root::List) =>
            "nothing here computes values: remove `computed`",
        extras.env.is_some() && !matches!(root, Root::Provider | Root::Object) =>
            "only a provider's configuration can have `env`",
    }
    None
}

/// Every broken rule in `schema`, at any depth, each with its field's dotted name.
pub(crate) fn problems(schema: &Schema, root: Root) -> Vec<(String, &'static str)> {
    let mut found = Vec::new();
    for (index, field) in schema.fields.iter().enumerate() {
        let problem = declaration_problem(schema, index, root);
        let problem = problem.or_else(|| field_problem(schema.fields, index, root));
        found.extend(problem.map(|problem| (field.name.to_owned(), problem)));
        for inner in field.shape.objects() {
            let below = problems(inner, Root::Object).into_iter();
            found.extend(below.map(|(name, problem)| (format!("{}.{name}", field.name), problem)));
        }
    }
    found
}

impl Shape {
    /// The outermost objects in this shape.
    pub(crate) fn objects(&self) -> Vec<&'static Schema> {
        match self.kind {
            Kind::Object(schema) => vec![schema],
            Kind::Tuple(elements) => elements.iter().flat_map(|shape| shape.objects()).collect(),
            _ => self.element().map(Self::objects).unwrap_or_default(),
        }
    }
}
