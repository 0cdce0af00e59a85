//! The first draft of a plan: what the user asks for, with the computed values of the prior state.

use std::borrow::Cow;

use super::compare::Scope;
use super::draft::Draft;
use super::pairing::{Pairing, duplicates};
use super::spelling::{Spellings, Substitute};
use super::unlearnt::{lacks_value, without_unlearnt};
use crate::schema::tables::Words;
use crate::schema::{Contents, Field, Kind, Schema, Shape};
use crate::value::{NULL, Path, Step, Unknown, Value};

/// What makes the plan of an object depend on its prior self.
const NEEDS_PRIOR: Contents = Contents::COMPUTED.union(Contents::HOOK).union(Contents::REPLACE_IF);

/// A draft's inputs, and the objects in it that later steps return to.
pub(crate) struct Proposal<'a> {
    pub(super) schema: &'static Schema,
    /// The configuration with its defaults.
    pub(super) desired: &'a Value,
    /// The same without the fields that state has not learnt.
    pub(super) comparable: Cow<'a, Value>,
    pub(super) prior: &'a Value,
    /// The prior state as Terraform has it, which after an import lacks what `prior` has adopted.
    pub(super) stored: &'a Value,
    /// Inner objects come before those that hold them.
    pub(crate) objects: Vec<DraftObject<'a>>,
    /// The unknown values that hide a `replace_if` field with a prior self.
    pub(super) hidden_conditions: Vec<Path>,
}

/// An object in the draft. The draft keeps the order of the configuration, even in sets, so one
/// path leads to it in both.
pub(crate) struct DraftObject<'a> {
    pub(crate) path: Path,
    pub(crate) schema: &'static Schema,
    pub(super) desired: &'a Value,
    /// Its prior self; null if it is new.
    pub(crate) prior: &'a Value,
    /// Whether it may turn out to have a prior self once all values are known.
    pub(super) may_have_prior: bool,
    /// Whether it is part of a `replace` field.
    pub(super) is_in_replace: bool,
}

/// What a value is compared with.
#[derive(Clone, Copy)]
struct Before<'a> {
    /// Its prior self.
    paired: &'a Value,
    substitute: Substitute<'a>,
    may_have_prior: bool,
    is_in_replace: bool,
    /// Whether it is part of a new field of a resource that has no `update`. No call will then tell
    /// its computed values, which are left to a refresh.
    is_only_stored: bool,
}

/// Builds the draft.
struct Walk<'a, 'c> {
    /// The configuration to pair by, if state has not learnt all of its fields.
    comparable: Option<&'c Value>,
    has_update: bool,
    spellings: Spellings<'a>,
    path: Path,
    objects: Vec<DraftObject<'a>>,
    hidden_conditions: Vec<Path>,
}

impl<'a> Proposal<'a> {
    pub(crate) fn new(
        schema: &'static Schema,
        desired: &'a Value,
        prior: &'a Value,
        stored: &'a Value,
    ) -> (Self, Draft) {
        let comparable = without_unlearnt(schema, desired, prior);
        let mut walk = Walk {
            comparable: matches!(comparable, Cow::Owned(_)).then_some(&*comparable),
            has_update: schema.changes_in_place,
            spellings: Spellings::new(schema, prior),
            path: Path::root(),
            objects: Vec::new(),
            hidden_conditions: Vec::new(),
        };
        let before = Before {
            paired: prior,
            substitute: Substitute::AtPath(stored),
            may_have_prior: false,
            is_in_replace: false,
            is_only_stored: false,
        };
        let planned = walk.object(schema, desired, before);
        let Walk { objects, hidden_conditions, .. } = walk;
        (
            Self { schema, desired, comparable, prior, stored, objects, hidden_conditions },
            Draft::new(planned),
        )
    }
}

impl<'a> Walk<'a, '_> {
    fn object(&mut self, schema: &'static Schema, desired: &'a Value, before: Before<'a>) -> Value {
        let planned = schema.object(|field| self.field(field, desired.attr(field.name), before));
        if schema.has(NEEDS_PRIOR) {
            let Before { paired: prior, may_have_prior, is_in_replace, .. } = before;
            let path = self.path.clone();
            self.objects.push(DraftObject {
                path,
                schema,
                desired,
                prior,
                may_have_prior,
                is_in_replace,
            });
        }
        planned
    }

    fn field(&mut self, field: &Field, desired: &'a Value, parent: Before<'a>) -> Value {
        if field.shape.write_only {
            return Value::Null;
        }
        let paired = parent.paired.attr(field.name);
        if field.is_computed() && desired.is_null() {
            return match parent.paired {
                Value::Null if parent.is_only_stored => Value::Null,
                // Its prior self may prove to lack the value.
                Value::Null if parent.may_have_prior => Value::UNKNOWN,
                Value::Null => unknown(field),
                _ => paired.clone(),
            };
        }
        let mut substitute = Substitute::None;
        if field.shape.has(Contents::SPELLINGS) {
            substitute = parent.substitute.attr(field.name);
            if let Some(planned) = self.spellings.plan(field, desired, substitute) {
                return planned;
            }
        }
        let is_new = || !parent.paired.is_null() && lacks_value(field, paired);
        let before = Before {
            paired,
            is_only_stored: parent.is_only_stored || (!self.has_update && is_new()),
            substitute: if field.nested().is_some() { substitute } else { Substitute::None },
            may_have_prior: parent.may_have_prior,
            is_in_replace: parent.is_in_replace || field.is(Words::REPLACE),
        };
        self.path.push(Step::Attribute(field.name.into()));
        let planned = self.value(field.shape, desired, before);
        self.path.pop();
        planned
    }

    fn value(&mut self, shape: &Shape, desired: &'a Value, before: Before<'a>) -> Value {
        if let Value::Unknown(unknown) = desired {
            let has_prior = before.may_have_prior || before.paired.children().next().is_some();
            if has_prior && shape.has(Contents::REPLACE_IF) {
                self.hidden_conditions.push(self.path.clone());
            }
            // A prefix or a bound would rule out the prior spelling, and null a default.
            let null = unknown.will_be_null().filter(|null| !null);
            return Value::Unknown(Unknown { null, refinements: None });
        }
        let may_be_respelt = || shape.has(Contents::SPELLINGS) && desired.has_unknown();
        match shape.kind {
            _ if desired.is_null() => Value::Null,
            Kind::Object(schema) => self.object(schema, desired, before),
            Kind::Dynamic => desired.clone(),
            _ if shape.has(Contents::OBJECT) || may_be_respelt() => {
                self.collection(shape, desired, before)
            }
            _ => desired.clone(),
        }
    }

    fn collection(&mut self, shape: &Shape, desired: &'a Value, before: Before<'a>) -> Value {
        let candidates = before.paired.items();
        let is_respelt_set =
            matches!(shape.kind, Kind::Set(_)) && !matches!(before.substitute, Substitute::None);
        let is_sequence = matches!(shape.kind, Kind::List(_) | Kind::Set(_));
        let needs_pairs = is_sequence && (shape.has(NEEDS_PRIOR) || is_respelt_set);
        let comparable = self.comparable.and_then(|root| root.get(&self.path).ok());
        let pairing = (needs_pairs && !candidates.is_empty())
            .then(|| Pairing::with_prior(shape, comparable.unwrap_or(desired), before.paired));
        // Pairing does not see an unknown value in a new field, by which two elements may become one.
        let may_merge = match (shape.kind, comparable) {
            (Kind::Set(element), Some(seen)) if desired.has_unknown() => {
                !duplicates(element, seen.items(), Scope::Configured).is_empty()
            }
            _ => false,
        };
        let mut planned = Vec::new();
        for (position, (element, item)) in shape.zip(desired).enumerate() {
            let step = desired.step(position);
            let mut inner = Before {
                paired: child(before.paired, &step),
                substitute: before.substitute.child(&step),
                ..before
            };
            if let Some(pairing) = &pairing {
                inner.paired = pairing.partner(position).map_or(&NULL, |at| &candidates[at]);
                inner.may_have_prior |=
                    pairing.may_yet_pair(position) || (may_merge && inner.paired.is_null());
            }
            if is_respelt_set && inner.may_have_prior {
                inner.substitute = Substitute::Undecided;
            } else if is_respelt_set {
                inner.substitute = Substitute::InSet(inner.paired);
            }
            self.path.push(step);
            planned.push(without_write_only(element, self.value(element, item, inner)));
            self.path.pop();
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

/// Terraform wants write-only values null even in an element that is unknown as a whole, so such
/// an element is planned field by field.
fn without_write_only(element: &Shape, planned: Value) -> Value {
    match element.kind {
        Kind::Object(schema)
            if planned.is_unknown() && schema.fields.iter().any(|field| field.shape.write_only) =>
        {
            schema.object(|field| if field.shape.write_only { Value::Null } else { Value::UNKNOWN })
        }
        _ => planned,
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
        _ if field.is_null_when_empty() => Value::UNKNOWN,
        _ => Value::Unknown(Unknown::NOT_NULL),
    }
}
