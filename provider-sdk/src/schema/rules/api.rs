//! The types that suit each word about what an API does with a field.

use super::Problem;
use crate::schema::field::Words;
use crate::schema::{Contents, Field, Kind};

pub(super) const fn api_problem(field: &Field) -> Problem {
    let shape = field.shape;
    if field.is_null_when_empty() {
        first! {
            shape.nullable =>
                "`optional` alone says that null means the same as empty, `\"\"`, `0` or `false`: remove it or the `Option`, or add `computed` if the server picks a value",
            !shape.has_zero() =>
                "`optional` alone is for a collection, a `String`, a number or a bool: use `Option<T>` without it, or add `computed` if the server picks a value",
            shape.is_scalar() && field.is(Words::IDENTITY) =>
                "an identity tells null from `\"\"` and `0`: use `Option<T>` or a `default` instead of `optional`",
        }
    }
    let is_collection = shape.element().is_some() && !shape.single && shape.meaning.is_none();
    let is_kept = field.is(Words::UNRETURNED | Words::CREATE_ONLY);
    let is_extendable = field.is(Words::EXTENDABLE);
    first! {
        shape.unordered && !(is_collection && matches!(shape.kind, Kind::List(_))) =>
            "`unordered` is for a list: remove it, since nothing else has an order",
        shape.unordered && field.is(Words::IDENTITY) =>
            "an identity is compared exactly: remove `unordered`, or sort the list in a custom type",
        is_extendable && !is_collection =>
            "`extendable` is for a map, a set or a list, to which the API adds elements: remove it",
        shape.write_only && (is_kept || is_extendable || shape.unordered) =>
            "a `WriteOnly` value is never stored or read back: remove `unreturned`, `create_only`, `unordered` or `extendable`",
        field.is(Words::CREATE_ONLY) && shape.has(Contents::COMPUTED.union(Contents::WRITE_ONLY)) =>
            "an edit of a `create_only` value makes no call, so nothing inside it can be computed or `WriteOnly`: move the word to the fields inside",
        field.is(Words::CREATE_ONLY) && shape.has(Contents::MAY_REPLACE) =>
            "an edit of a `create_only` value is only stored, so nothing inside it can replace the object: move the word to the fields inside",
        field.is(Words::UNRETURNED) && !field.is_computed_only() && shape.has(Contents::COMPUTED) =>
            "the API cannot compute a part of a value that it never returns: move `unreturned` to the fields inside",
        field.is(Words::UNRETURNED) && shape.has(Contents::WRITE_ONLY) =>
            "an `unreturned` value is stored whole, so nothing inside it can be `WriteOnly`: move the word to the other fields inside",
        field.is(Words::KEY) && shape.has(Contents::KEPT) =>
            "a `key` must be exactly what the API has: choose a field with nothing `unreturned`, `create_only` or `extendable` inside",
    }
    None
}
