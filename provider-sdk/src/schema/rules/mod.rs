//! The rules that a schema must keep. The derives evaluate them at compile time, and the server
//! evaluates them at start-up for a schema built by hand.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use self::api::api_problem;
pub(crate) use self::names::has_name;
use self::names::is_reserved;
use super::field::Words;
use super::flatten::{flat_field, spread};
use super::{Contents, Field, Kind, Shape};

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

// After the macro, which they use.
mod api;
mod arguments;
mod by_hand;
mod names;

pub use arguments::{
    Need, flattened_sibling_problem, import_id_problem, sibling_problem, text_default_problem,
};
pub(crate) use by_hand::problems;

/// What is wrong with `declared[index]`, and how to fix it.
pub const fn field_problem(declared: &[Field], index: usize, root: Root) -> Problem {
    let field = &declared[index];
    // Most fields are plain, and compile-time evaluation is slow.
    const WRAPPERS: Contents =
        Contents::WRITE_ONLY.union(Contents::NESTED_OPTION).union(Contents::MAYBE_UNKNOWN);
    let is_plain = field.shape.is_scalar() && !field.shape.has(WRAPPERS) && !field.shape.unordered;
    let has_words = field.is(!(Words::COMPUTED | Words::SENSITIVE | Words::PLAIN));
    if is_plain && !has_words && !field.has_client_default() && !matches!(root, Root::Identity) {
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
    if field.is(Words::FLATTEN)
        && let Some(problem) = flatten_problem(declared, index, root)
    {
        return Some(problem);
    }
    if shows_a_resource(field, root) {
        return api_problem(field);
    }
    if !field.is(Words::FLATTEN)
        && !matches!(root, Root::Function)
        && let Some(problem) = syntax_problem(field)
    {
        return Some(problem);
    }
    if let Some(problem) = word_problem(field) {
        return Some(problem);
    }
    if let Some(problem) = api_problem(field) {
        return Some(problem);
    }
    root_problem(field, root)
}

/// Whether a result holds what only a resource's struct can. Its blocks are then shown as
/// attributes, and its write-only values as null.
const fn shows_a_resource(field: &Field, root: Root) -> bool {
    let is_result = matches!(root, Root::DataSource | Root::Ephemeral)
        && field.is_computed_only()
        && !field.is(Words::KEEP_FLAGS)
        && !field.shape.write_only;
    let has_block = matches!(field.shape.nested(), Some(schema) if schema.has_block);
    is_result && (has_block || field.shape.has(Contents::WRITE_ONLY))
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
        shape.has(Contents::KEPT_WITHOUT_KEY) =>
            "`unreturned`, `create_only` or `extendable` in an element of a set or an `unordered` list needs the element's prior self: mark the field that names the element `#[tf(key)]`",
        shape.has(Contents::NESTED_OPTION) =>
            "Terraform has only one null: use `Option<T>` instead of `Option<Option<T>>`",
        shape.write_only && (matches!(shape.kind, Kind::Set(_)) || (shape.nested().is_some() && shape.has(Contents::SET))) =>
            "a set cannot be `WriteOnly`, nor a field of a struct that is: use a list",
    }
    None
}

const fn flatten_problem(declared: &[Field], index: usize, root: Root) -> Problem {
    let field = &declared[index];
    first! {
        !matches!(field.shape.kind, Kind::Object(_)) || field.shape.nullable || field.shape.write_only =>
            "`flatten` needs a struct with `#[derive(Object)]`, not inside an `Option` or a collection",
    }
    let mut children = spread(field);
    while let [child, tail @ ..] = children {
        children = tail;
        let Some(child) = flat_field(declared, field, child) else { continue };
        let is_identity = field.is(Words::IDENTITY) && child.is(Words::IDENTITY);
        let is_exact = !child.shape.write_only
            && !child.shape.unordered
            && !child.is_null_when_empty()
            && !child.contents().has(Contents::KEPT);
        first! {
            is_reserved(&child, root) =>
                "this struct has a field whose name Terraform reserves here: give that field `#[tf(rename = \"...\")]`",
            is_identity && !(is_identity_type(child.shape) && is_exact && !child.is_sensitive()) =>
                "this struct has a field that cannot be part of an identity: mark the fields that are with `#[tf(identity)]`",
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
    }
    None
}

const fn syntax_problem(field: &Field) -> Problem {
    let shape = field.shape;
    let extras = field.extras;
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
            matches!(shape.kind, Kind::Map(_)) && extras.min_items | extras.max_items != 0 =>
                "a map of blocks takes no `min_items` or `max_items`: use `validate(length(..))`",
            (is_single || shape.single) && (extras.min_items > 1 || extras.max_items > 1) =>
                "a single struct is at most one block: use `Vec<T>` to allow more",
            extras.min_items > 0 && (shape.nullable || matches!(shape.element(), Some(element) if element.nullable)) =>
                "`min_items` makes this block required: remove the `Option`, or `min_items`",
        }
        return None;
    }
    let is_plain = field.nested().is_none() && shape.has(Contents::OBJECT);
    let needs_flags = Contents::COMPUTED.union(Contents::DEFAULT).union(Contents::ENV);
    first! {
        field.is(Words::OBJECT_TYPE) && !shape.has(Contents::OBJECT) =>
            "`object_type` needs a struct with `#[derive(Object)]`, or a collection of one: remove it",
        matches!(field.nested(), Some(schema) if schema.has_block) =>
            "only a block can hold blocks: mark this field `#[tf(block)]`, or remove `block` inside its struct",
        is_plain && !field.is_computed_only()
            && (shape.has(needs_flags) || (shape.has(Contents::WRITE_ONLY) && !shape.write_only)) =>
            "Terraform sees this as a plain object type, whose attributes cannot be computed, defaulted or write-only: remove `object_type`, or put a struct between the two collections",
    }
    None
}

const fn word_problem(field: &Field) -> Problem {
    let shape = field.shape;
    let has_default = field.extras.default.is_some();
    let write_only = shape.has(Contents::WRITE_ONLY);
    first! {
        write_only && field.is_computed() =>
            "a computed value is stored in state, so it cannot be or hold `WriteOnly`: remove `computed`, or use `sensitive`",
        write_only && has_default =>
            "a default is stored in state, so it cannot be or hold `WriteOnly`: use `WriteOnly<Option<T>>`",
        shape.write_only && shape.has(Contents::COMPUTED.union(Contents::DEFAULT)) =>
            "nothing inside `WriteOnly` can be computed or have a default: remove those words from its struct",
        shape.write_only && (field.is(Words::REPLACE | Words::IDENTITY | Words::KEY) || field.extras.replace_if.is_some()) =>
            "a `WriteOnly` value has no prior value to compare with: put this word on a version field beside it",
        has_default && shape.has(Contents::COMPUTED) =>
            "a default cannot supply the computed fields inside this type: use `optional, computed`, or give those fields defaults",
        field.is(Words::IDENTITY) && !field.is(Words::FLATTEN) && !is_identity_type(shape) => IDENTITY_TYPE,
        field.is(Words::IDENTITY) && shape.sensitive => IDENTITY_IS_SHOWN,
        field.extras.env.is_some() && !shape.is_scalar() =>
            "`env` needs a string, a number or a bool: change the type, or read the variable in `configure`",
        field.is(Words::VARIADIC) && (shape.nullable || !matches!(shape.kind, Kind::List(_))) =>
            "a `variadic` parameter must be a `Vec<T>`",
    }
    None
}

const IDENTITY_TYPE: &str = "an identity holds only strings, numbers, bools and lists of them: change the type, or leave this field out of the identity";

const IDENTITY_IS_SHOWN: &str =
    "an identity is shown in plans, so it cannot hold a `sensitive` type: use another type";

const fn are_identity_types(fields: &[Field]) -> bool {
    match fields {
        [first, rest @ ..] => is_identity_type(first.shape) && are_identity_types(rest),
        [] => true,
    }
}

const fn is_identity_type(shape: &Shape) -> bool {
    shape.is_scalar() || matches!(shape.kind, Kind::List(element) if element.is_scalar())
}

const fn root_problem(field: &Field, root: Root) -> Problem {
    let shape = field.shape;
    first! {
        matches!(root, Root::Identity) && !are_identity_types(spread(field)) => IDENTITY_TYPE,
        matches!(root, Root::Identity) && shape.has(Contents::SENSITIVE) => IDENTITY_IS_SHOWN,
        shape.has(Contents::WRITE_ONLY) && !matches!(root, Root::Resource | Root::Action | Root::Object) =>
            "only resources and actions can have `WriteOnly` values: use `#[tf(sensitive)]` here",
        shape.has(Contents::COMPUTED) && matches!(root, Root::Provider | Root::Action | Root::List | Root::Function | Root::Identity) =>
            "this type has computed fields, but nothing here computes them: use a struct without `computed`",
        field.contents().has(Contents::CLIENT_DEFAULT) && matches!(root, Root::Provider | Root::Function | Root::Identity) =>
            "`default_from` needs the provider's client, which is not there for this: use `default`",
        shape.has(Contents::MAYBE_UNKNOWN) && !matches!(root, Root::Provider | Root::Object) =>
            "only a provider's configuration can hold a `Maybe`: use an `Option`",
        shape.has(Contents::ENV) && !matches!(root, Root::Provider | Root::Object) =>
            "this type has `env` fields, which only a provider's configuration can have: use a struct without `env`",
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
        shape.has(Contents::KEPT.union(Contents::MAYBE_UNKNOWN)) =>
            "a custom type is one plain value: put `unreturned`, `create_only` or `extendable` on the field that holds it, and use no `Maybe`",
        !shape.contents.is_own_input() || shape.nullable || shape.has(Contents::DEFAULT) =>
            "a custom type is one plain value: use a `via` type that is no `Option` and has nothing computed, defaulted or write-only",
    }
    None
}
