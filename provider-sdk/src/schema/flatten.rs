//! Spreads the fields of a `flatten` struct out among its siblings, at compile time.

#![allow(missing_docs, reason = "these items are public only for generated code")]

use super::field::{Extras, Words, field};
use super::{Field, Kind, Shape, has_name};

/// The fields that `field` stands for: those of its struct if it is flattened, and else itself.
pub(super) const fn spread(field: &Field) -> &[Field] {
    match field.shape.kind {
        Kind::Object(schema) if field.is(Words::FLATTEN) => schema.fields,
        _ => std::slice::from_ref(field),
    }
}

/// What `child`, one of `spread(parent)`, is in the schema whose fields are `declared`, if anything.
pub(super) const fn flat_field(declared: &[Field], parent: &Field, child: &Field) -> Option<Field> {
    let mut flat = *child;
    if !parent.is(Words::FLATTEN) {
        return Some(flat);
    }
    if parent.is_computed() {
        let is_unread = child.shape.write_only || child.is(Words::TIMEOUTS | Words::UNRETURNED);
        if is_unread || is_declared(declared, child) {
            return None;
        }
        flat.words &= Words::SENSITIVE | Words::OBJECT_TYPE | Words::PLAIN;
        flat.words |= Words::COMPUTED;
        flat.extras = &Extras::NONE;
    }
    // `flatten, identity` takes the fields that are marked inside, or all if none is.
    if parent.is(Words::IDENTITY) && (child.is(Words::IDENTITY) || !has_identity(parent.shape)) {
        flat.words |= Words::IDENTITY;
    }
    Some(flat)
}

/// Whether a field that is not flattened has the name of `child`.
const fn is_declared(mut declared: &[Field], child: &Field) -> bool {
    while let [other, tail @ ..] = declared {
        if !other.is(Words::FLATTEN) && has_name(std::slice::from_ref(other), child.name) {
            return true;
        }
        declared = tail;
    }
    false
}

/// Whether this is a struct with `identity` fields.
pub const fn has_identity(shape: &Shape) -> bool {
    let Kind::Object(schema) = shape.kind else { return false };
    let mut rest = schema.fields;
    while let [field, tail @ ..] = rest {
        if field.is(Words::IDENTITY) {
            return true;
        }
        rest = tail;
    }
    false
}

/// Writes the flat fields to `out` as far as it reaches, and returns their number.
const fn write_flat(declared: &[Field], out: &mut [Field]) -> usize {
    let mut len = 0;
    let mut parents = declared;
    while let [parent, tail @ ..] = parents {
        let mut children = spread(parent);
        while let [child, tail @ ..] = children {
            if let Some(flat) = flat_field(declared, parent, child) {
                if len < out.len() {
                    out[len] = flat;
                }
                len += 1;
            }
            children = tail;
        }
        parents = tail;
    }
    len
}

/// The length of [`flatten`]'s result.
pub const fn flat_len(declared: &[Field]) -> usize {
    write_flat(declared, &mut [])
}

/// The fields that Terraform sees. A struct cannot know whether its resource's identity may change,
/// so what `identity` implies is added here.
pub const fn flatten<const N: usize>(declared: &[Field], identity_is_fixed: bool) -> [Field; N] {
    let mut flat = [field("", "", &Shape::BOOL, 0, &Extras::NONE); N];
    write_flat(declared, &mut flat);
    let mut index = 0;
    while identity_is_fixed && index < N {
        let field = &mut flat[index];
        if field.is(Words::IDENTITY) {
            field.words |= if field.is_computed_only() { Words::STABLE } else { Words::REPLACE };
        }
        index += 1;
    }
    flat
}

/// A stand-in for a field that a word names, for [`flat_len`] and [`flat_names`].
pub const fn named(name: &'static str, flattened: Option<&'static Shape>) -> Field {
    match flattened {
        Some(shape) => field(name, "", shape, Words::FLATTEN, &Extras::NONE),
        None => field(name, "", &Shape::BOOL, 0, &Extras::NONE),
    }
}

/// The names of the attributes that these fields stand for.
pub const fn flat_names<const N: usize>(fields: &[Field]) -> [&'static str; N] {
    let flat = flatten::<N>(fields, false);
    let mut names = [""; N];
    let mut index = 0;
    while index < N {
        names[index] = flat[index].name;
        index += 1;
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Schema;

    fn text(name: &str) -> Field {
        Field::new(name, Shape::STRING)
    }

    fn flattened(words: u32, fields: impl IntoIterator<Item = Field>) -> Field {
        let field = Field::new("inner", Shape::object(Schema::new(fields)));
        Field { words: words | Words::FLATTEN, ..field }
    }

    fn words<const N: usize>(declared: &[Field], identity_is_fixed: bool) -> [u32; N] {
        assert_eq!(flat_len(declared), N);
        flatten::<N>(declared, identity_is_fixed).map(|field| field.words)
    }

    #[test]
    fn identity_takes_the_marked_fields_or_else_all() {
        let all = [flattened(Words::IDENTITY, [text("a"), text("b").computed()])];
        let computed = Words::IDENTITY | Words::COMPUTED;
        assert_eq!(words(&all, true), [Words::IDENTITY | Words::REPLACE, computed | Words::STABLE]);
        assert_eq!(words(&all, false), [Words::IDENTITY, computed]);

        for outer in [0, Words::IDENTITY] {
            let marked = [flattened(outer, [text("a").identity(), text("b")])];
            assert_eq!(words(&marked, false), [Words::IDENTITY, 0]);
        }
    }

    #[test]
    fn computed_keeps_only_what_a_read_can_fill() {
        let inner = [
            text("name"),
            text("token").sensitive().replace().default("a"),
            text("secret").unreturned(),
            Field::new("password", Shape::STRING.write_only()),
        ];
        let declared = [flattened(Words::COMPUTED, inner), text("name")];
        assert_eq!(flat_names(&declared), ["token", "name"]);
        assert_eq!(words(&declared, true), [Words::COMPUTED | Words::SENSITIVE, 0]);
        assert!(flatten::<2>(&declared, true)[0].extras.default.is_none());
    }
}
