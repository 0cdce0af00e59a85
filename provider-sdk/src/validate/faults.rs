//! Finds validators that are themselves wrong.

use crate::schema::Schema;
use crate::schema::tables::{Check, Visit};

/// Each fault at any depth, after the dotted name of its field, which is empty for the whole.
pub(crate) fn validator_faults(schema: &Schema) -> Vec<(String, String)> {
    let mut found = Vec::new();
    walk(schema, "", &mut found);
    found
}

fn walk(schema: &Schema, name: &str, found: &mut Vec<(String, String)>) {
    for field in schema.fields {
        let name = format!("{name}{}{}", if name.is_empty() { "" } else { "." }, field.name);
        inspect(field.extras.checks, &name, found);
        field.shape.objects().into_iter().for_each(|inner| walk(inner, &name, found));
    }
    schema.for_each_parts(&mut |parts| inspect(parts.checks, name, found));
}

fn inspect(checks: &[Check], name: &str, found: &mut Vec<(String, String)>) {
    let mut faults = Vec::new();
    checks.iter().for_each(|check| (check.visit)(Visit::Inspect(&mut faults)));
    found.extend(faults.into_iter().map(|fault| (name.to_owned(), fault)));
}
