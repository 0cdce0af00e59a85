//! The first draft of a plan: what the user asks for, with the computed values of the prior state.

use super::compare::{Scope, equivalent, has_unknown_key};
use super::draft::Draft;
use super::pairing::Pairing;
use crate::schema::{Contents, Field, Kind, Schema, Shape};
use crate::value::{NULL, Path, Step, Unknown, Value};

/// A draft's inputs, and the objects in it that later steps return to.
pub(crate) struct Proposal<'a> {
    pub(super) schema: &'static Schema,
    /// The configuration with its defaults.
    pub(super) desired: &'a Value,
    pub(super) prior: &'a Value,
    /// Inner objects come before those that hold them.
    pub(crate) sites: Vec<Site<'a>>,
    /// The unknown values that hide a `replace_if` field with a prior self.
    pub(super) hidden_conditions: Vec<Path>,
}

/// An object in the draft. The draft keeps the order of the configuration, even in sets, so one
/// path leads to it in both.
pub(crate) struct Site<'a> {
    pub(crate) path: Path,
    pub(crate) schema: &'static Schema,
    pub(super) desired: &'a Value,
    /// Its prior self; null if it is new.
    pub(crate) prior: &'a Value,
    /// Whether it may turn out to have a prior self once its key is known.
    pub(super) may_have_prior: bool,
}

/// What a value is compared with.
#[derive(Clone, Copy)]
struct Before<'a> {
    /// Its prior self.
    paired: &'a Value,
    /// What stood at its path, where Terraform accepts that in place of the configured value.
    aligned: &'a Value,
    may_have_prior: bool,
}

impl<'a> Proposal<'a> {
    pub(crate) fn new(
        schema: &'static Schema,
        desired: &'a Value,
        prior: &'a Value,
    ) -> (Self, Draft) {
        let mut proposal =
            Self { schema, desired, prior, sites: Vec::new(), hidden_conditions: Vec::new() };
        let before = Before { paired: prior, aligned: prior, may_have_prior: false };
        let planned = proposal.object(schema, desired, before, &mut Path::root());
        (proposal, Draft::new(planned))
    }

    fn object(
        &mut self,
        schema: &'static Schema,
        desired: &'a Value,
        before: Before<'a>,
        path: &mut Path,
    ) -> Value {
        let planned =
            schema.object(|field| self.field(field, desired.attr(field.name), before, path));
        if schema.has(Contents::COMPUTED.union(Contents::HOOK).union(Contents::REPLACE_IF)) {
            let Before { paired: prior, may_have_prior, .. } = before;
            self.sites.push(Site { path: path.clone(), schema, desired, prior, may_have_prior });
        }
        planned
    }

    fn field(
        &mut self,
        field: &Field,
        desired: &'a Value,
        parent: Before<'a>,
        path: &mut Path,
    ) -> Value {
        let (shape, paired) = (field.shape, parent.paired.attr(field.name));
        let aligned = parent.aligned.attr(field.name);
        if shape.write_only {
            return Value::Null;
        }
        if field.is_computed() && desired.is_null() {
            return if parent.paired.is_null() { unknown(field) } else { paired.clone() };
        }
        if shape.is_scalar() && shape.has(Contents::SPELLINGS) {
            // Only a scalar is known or unknown as a whole. Anything larger might keep the prior
            // spelling at apply, after a plan with an unknown part had to promise the new one.
            if equivalent(shape, desired, aligned, Scope::Whole) {
                return aligned.clone();
            }
        }
        let aligned = if field.nested().is_some() { aligned } else { &NULL };
        path.push(Step::Attribute(field.name.into()));
        let planned = self.value(shape, desired, Before { paired, aligned, ..parent }, path);
        path.pop();
        planned
    }

    fn value(
        &mut self,
        shape: &Shape,
        desired: &'a Value,
        before: Before<'a>,
        path: &mut Path,
    ) -> Value {
        if let Value::Unknown(unknown) = desired {
            let has_prior = before.may_have_prior || before.paired.children().next().is_some();
            if has_prior && shape.has(Contents::REPLACE_IF) {
                self.hidden_conditions.push(path.clone());
            }
            // A prefix or a bound would rule out the prior spelling, and null a default.
            let null = unknown.will_be_null().filter(|null| !null);
            return Value::Unknown(Unknown { null, refinements: None });
        }
        if desired.is_null() || !shape.has(Contents::OBJECT) {
            return desired.clone();
        }
        if let Kind::Object(schema) = shape.kind {
            return self.object(schema, desired, before, path);
        }
        let needs_prior =
            shape.has(Contents::COMPUTED.union(Contents::HOOK).union(Contents::REPLACE_IF));
        let pairing = (needs_prior && matches!(shape.kind, Kind::List(_) | Kind::Set(_)))
            .then(|| Pairing::with_prior(shape, desired, before.paired));
        let mut planned = Vec::new();
        for (position, (element, item)) in shape.zip(desired).enumerate() {
            let step = desired.step(position);
            let mut inner = Before {
                paired: child(before.paired, &step),
                aligned: child(before.aligned, &step),
                ..before
            };
            if let Some(pairing) = &pairing {
                let candidates = before.paired.items();
                inner.paired = pairing.partner(position).map_or(&NULL, |at| &candidates[at]);
                inner.may_have_prior |= !candidates.is_empty()
                    && inner.paired.is_null()
                    && has_unknown_key(element, item);
            }
            path.push(step);
            planned.push(self.value(element, item, inner, path));
            path.pop();
        }
        match desired {
            Value::Map(map) => {
                Value::Map(map.iter().map(|(key, _)| key.to_owned()).zip(planned).collect())
            }
            Value::Set(_) => Value::Set(planned),
            Value::Tuple(_) => Value::Tuple(planned),
            _ => Value::List(planned),
        }
    }
}

/// What `step` leads to in another value. A position in a set leads nowhere.
pub(super) fn child<'a>(parent: &'a Value, step: &Step) -> &'a Value {
    match step {
        Step::Index(index) => parent.items().get(*index).unwrap_or(&NULL),
        Step::Element(_) => &NULL,
        named => parent.attr(&named.as_key()),
    }
}

/// The planned value of a computed field that the server has yet to decide.
pub(super) fn unknown(field: &Field) -> Value {
    match field.shape {
        Shape { nullable: true, .. } | Shape { kind: Kind::Dynamic, .. } => Value::UNKNOWN,
        _ => Value::Unknown(Unknown::NOT_NULL),
    }
}
