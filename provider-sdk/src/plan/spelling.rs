//! Where a plan keeps the prior spelling of a value that the user has respelt.
//!
//! The plan at apply cannot tell what was unknown in the first one, so both follow one rule. A list
//! `["AB", unknown]` has to be planned as written. If it turns out to be `["AB", "c"]`, it cannot go
//! back to a prior `["ab", "c"]`. Only a single scalar is known or unknown as a whole, and so only
//! that keeps its spelling.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::compare::{Fingerprint, Scope, equivalent};
use super::propose::child;
use crate::schema::{Contents, Field, Kind, Schema, Shape};
use crate::value::{Step, Unknown, Value};

/// The prior value that Terraform would accept in place of a configured one.
#[derive(Clone, Copy)]
pub(super) enum Substitute<'a> {
    /// Inside a plain type, a plan has to be exactly what is configured.
    None,
    /// What stood at the same path.
    AtPath(&'a Value),
    /// Terraform cannot look into a set of nested objects, so the element's prior self serves.
    InSet(&'a Value),
    /// The same, while it is not known which prior element that is.
    Undecided,
}

impl Substitute<'_> {
    pub(super) fn attr(self, name: &str) -> Self {
        self.map(|object| object.attr(name))
    }

    pub(super) fn child(self, step: &Step) -> Self {
        self.map(|parent| child(parent, step))
    }

    fn map(self, step: impl FnOnce(&Value) -> &Value) -> Self {
        match self {
            Self::AtPath(value) => Self::AtPath(step(value)),
            Self::InSet(value) => Self::InSet(step(value)),
            other => other,
        }
    }
}

/// The spellings of one prior state.
pub(super) struct Spellings<'a> {
    schema: &'a Schema,
    prior: &'a Value,
    /// The spelling of each value of each field, or `None` if it has several. Few plans need it.
    index: OnceCell<Index<'a>>,
}

type Index<'a> = HashMap<(&'static str, u64), Option<&'a Value>>;

impl<'a> Spellings<'a> {
    pub(super) fn new(schema: &'a Schema, prior: &'a Value) -> Self {
        Self { schema, prior, index: OnceCell::new() }
    }

    /// What to plan for a field in place of `desired`, if anything.
    pub(super) fn plan(
        &self,
        field: &Field,
        desired: &Value,
        substitute: Substitute<'_>,
    ) -> Option<Value> {
        if !can_keep(field, desired) {
            return None;
        }
        let is_same = |prior: &Value| {
            is_one_scalar(prior) && equivalent(field.shape, desired, prior, Scope::Whole)
        };
        match substitute {
            Substitute::None => None,
            Substitute::AtPath(prior) => is_same(prior).then(|| prior.clone()),
            // The index finds only spellings that hash alike, so no other may be kept.
            Substitute::InSet(prior) => {
                let is_respelt = prior != desired && is_same(prior);
                (is_respelt && key(field, prior) == key(field, desired)).then(|| prior.clone())
            }
            Substitute::Undecided => {
                let spelling = self.index().get(&key(field, desired))?;
                (*spelling != Some(desired)).then_some(Value::Unknown(Unknown::NOT_NULL))
            }
        }
    }

    fn index(&self) -> &Index<'a> {
        self.index.get_or_init(|| {
            let mut index = Index::new();
            add_object(&mut index, self.schema, self.prior);
            index
        })
    }
}

fn can_keep(field: &Field, value: &Value) -> bool {
    field.shape.has(Contents::SPELLINGS) && field.nested().is_none() && is_one_scalar(value)
}

/// Whether this is a known scalar, or holds one and nothing else.
fn is_one_scalar(value: &Value) -> bool {
    let mut children = value.children();
    match (value, children.next(), children.next()) {
        (Value::Bool(_) | Value::Number(_) | Value::String(_), ..) => true,
        // A set of one may have had an unknown element too, which then merged with it.
        (Value::Dynamic(_) | Value::Set(_), ..) => false,
        (_, Some(only), None) => is_one_scalar(only),
        _ => false,
    }
}

fn key(field: &Field, value: &Value) -> (&'static str, u64) {
    let fingerprint = Fingerprint { scope: Scope::Whole, loose: false, set_fields: 0 };
    (field.name, fingerprint.of(field.shape, value))
}

fn add_object<'a>(index: &mut Index<'a>, schema: &Schema, object: &'a Value) {
    for field in schema.fields {
        let value = object.attr(field.name);
        if can_keep(field, value) {
            let spelling = index.entry(key(field, value)).or_insert(Some(value));
            spelling.take_if(|spelling| *spelling != value);
        } else if field.nested().is_some() {
            add_nested(index, field.shape, value);
        }
    }
}

fn add_nested<'a>(index: &mut Index<'a>, shape: &Shape, value: &'a Value) {
    match shape.kind {
        Kind::Object(schema) => add_object(index, schema, value),
        _ => shape.zip(value).for_each(|(shape, item)| add_nested(index, shape, item)),
    }
}
