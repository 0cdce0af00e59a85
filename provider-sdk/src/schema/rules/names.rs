//! Names, compared at compile time.

use super::Root;
use crate::schema::Field;

pub(super) const fn is_reserved(field: &Field, root: Root) -> bool {
    let meta = ["count", "depends_on", "for_each", "lifecycle"];
    let others: &[&str] = match root {
        Root::Object | Root::Function => return false,
        Root::Provider => &["alias", "source", "version"],
        _ => &["connection", "provider", "provisioner"],
    };
    contains(&meta, field.name)
        || contains(others, field.name)
        || (field.is_block() && contains(&["locals", "_"], field.name))
}

pub(super) const fn contains(mut names: &[&str], name: &str) -> bool {
    while let [first, tail @ ..] = names {
        if same_text(first, name) {
            return true;
        }
        names = tail;
    }
    false
}

pub(crate) const fn has_name(mut fields: &[Field], name: &str) -> bool {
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

pub(super) const fn all_exist(fields: &[Field], mut names: &[&str]) -> bool {
    while let [name, tail @ ..] = names {
        if !has_name(fields, name) {
            return false;
        }
        names = tail;
    }
    true
}
