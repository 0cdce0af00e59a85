//! Walks two objects of one schema side by side, to edit one by what the other holds.

use std::borrow::Cow;

use super::pairing::Pairing;
use super::propose::child;
use crate::schema::tables::Words;
use crate::schema::{Contents, Field, Kind, Schema, Shape};
use crate::value::{NULL, Path, Step, Value};

/// One field, in the object to edit and in the other.
pub(super) struct Counterparts<'a> {
    pub(super) field: &'static Field,
    pub(super) own: &'a Value,
    /// Null if the field has no counterpart.
    pub(super) other: &'a Value,
    /// Whether the other side has the object that holds the field.
    pub(super) is_paired: bool,
    /// False below a value that the server alone decides.
    pub(super) is_configured: bool,
    /// Whether a change of the field, or of something in it, may replace the resource.
    pub(super) may_replace: bool,
}

pub(super) enum Edit {
    Set(Value),
    /// Which elements of a collection stay.
    Retain(Vec<bool>),
}

/// Edits with their paths, outer values before those inside them.
#[derive(Default)]
pub(super) struct Edits(pub(super) Vec<(Path, Edit)>);

impl Edits {
    /// Asks `decide` about each field of `own` that is or holds something `wanted`.
    pub(super) fn find(
        schema: &Schema,
        own: &Value,
        other: &Value,
        wanted: Contents,
        decide: &mut dyn FnMut(&Counterparts<'_>) -> Option<Edit>,
    ) -> Self {
        let mut walk = Walk { wanted, decide, path: Path::root(), edits: Self::default() };
        walk.object(schema, own, other, Above { is_configured: true, may_replace: false });
        walk.edits
    }

    pub(super) fn apply(self, object: &mut Value) {
        // Backwards, since dropping elements moves those after them.
        for (path, edit) in self.0.into_iter().rev() {
            let Some(value) = object.get_mut(&path) else { continue };
            match edit {
                Edit::Set(new) => *value = new,
                Edit::Retain(stays) => retain(value, stays),
            }
        }
    }
}

fn retain(collection: &mut Value, stays: Vec<bool>) {
    let mut stays = stays.into_iter();
    match collection {
        Value::List(items) | Value::Set(items) => items.retain(|_| stays.next() == Some(true)),
        Value::Map(map) => {
            *map = std::mem::take(map).into_iter().filter(|_| stays.next() == Some(true)).collect();
        }
        _ => {}
    }
}

struct Walk<'a> {
    wanted: Contents,
    decide: &'a mut dyn FnMut(&Counterparts<'_>) -> Option<Edit>,
    path: Path,
    edits: Edits,
}

/// What the enclosing fields say.
#[derive(Clone, Copy)]
struct Above {
    is_configured: bool,
    may_replace: bool,
}

impl Walk<'_> {
    fn object(&mut self, schema: &Schema, own: &Value, other: &Value, above: Above) {
        if own.as_map().is_none() {
            return;
        }
        let wanted = self.wanted;
        for field in schema.fields.iter().filter(|field| field.contents().has(wanted)) {
            let is_in_replace = above.may_replace && !field.is(Words::CREATE_ONLY);
            let counterparts = Counterparts {
                field,
                own: own.attr(field.name),
                other: other.attr(field.name),
                is_paired: other.as_map().is_some(),
                is_configured: above.is_configured && !field.is_computed_only(),
                may_replace: is_in_replace || field.contents().has(Contents::MAY_REPLACE),
            };
            self.path.push(Step::Attribute(field.name.into()));
            let edit = (self.decide)(&counterparts);
            let is_overwritten = matches!(edit, Some(Edit::Set(_)));
            self.edits.0.extend(edit.map(|edit| (self.path.clone(), edit)));
            if !is_overwritten && field.shape.has(wanted) {
                let replaces = field.is(Words::REPLACE) || field.extras.replace_if.is_some();
                let above = Above {
                    is_configured: counterparts.is_configured,
                    may_replace: is_in_replace || replaces,
                };
                self.value(field.shape, counterparts.own, counterparts.other, above);
            }
            self.path.pop();
        }
    }

    fn value(&mut self, shape: &Shape, own: &Value, other: &Value, above: Above) {
        if let Kind::Object(schema) = shape.kind {
            return self.object(schema, own, other, above);
        }
        let mut partners = partners(shape, own, other);
        if shape.single || !shape.element().is_some_and(Shape::has_key) {
            pair_the_rest(&mut partners, other.items());
        }
        for (position, ((element, item), partner)) in shape.zip(own).zip(partners).enumerate() {
            let step = own.step(position);
            let counterpart = match step {
                Step::Key(_) => child(other, &step),
                _ => partner.map_or(&NULL, |at| &other.items()[at]),
            };
            self.path.push(step);
            self.value(element, item, counterpart, above);
            self.path.pop();
        }
    }
}

/// For each element of `own`, its position in `other`, if that is a list or a set.
fn partners(shape: &Shape, own: &Value, other: &Value) -> Vec<Option<usize>> {
    let count = own.children().count();
    let (Kind::List(element) | Kind::Set(element)) = shape.kind else { return vec![None; count] };
    let own = without_kept(element, own.items());
    let other = without_kept(element, other.items());
    let pairing = Pairing::with_result(element, &other, &own);
    (0..count).map(|position| pairing.owner(position)).collect()
}

/// Without a key, an edited element resembles none. It is most likely the next one left over.
fn pair_the_rest(partners: &mut [Option<usize>], others: &[Value]) {
    let mut is_taken = vec![false; others.len()];
    partners.iter().flatten().for_each(|at| is_taken[*at] = true);
    let mut left_over = (0..others.len()).filter(|at| !is_taken[*at]);
    for partner in partners.iter_mut().filter(|partner| partner.is_none()) {
        *partner = left_over.next();
    }
}

/// For each element of the collection `own`, whether `other` has it too.
pub(super) fn shared_elements(shape: &Shape, own: &Value, other: &Value) -> Vec<bool> {
    match (own.as_map(), other.as_map()) {
        (Some(own), Some(other)) => own.iter().map(|(key, _)| other.get(key).is_some()).collect(),
        _ => partners(shape, own, other).iter().map(Option::is_some).collect(),
    }
}

/// The elements with null for each value in which the two sides differ on purpose.
fn without_kept<'a>(element: &Shape, items: &'a [Value]) -> Cow<'a, [Value]> {
    fn clear(shape: &Shape, value: &mut Value) {
        match shape.kind {
            _ if !shape.has(Contents::KEPT) => {}
            Kind::Object(schema) => {
                for field in schema.fields {
                    match value.attr_mut(field.name) {
                        Some(value) if field.is(Words::KEPT) => *value = Value::Null,
                        Some(value) => clear(field.shape, value),
                        None => {}
                    }
                }
            }
            _ => (shape.element_shapes().zip(value.children_mut()))
                .for_each(|(shape, item)| clear(shape, item)),
        }
    }
    let mut items = Cow::Borrowed(items);
    if element.has(Contents::KEPT) {
        items.to_mut().iter_mut().for_each(|item| clear(element, item));
    }
    items
}
