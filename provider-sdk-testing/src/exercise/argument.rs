//! Each argument of a resource, at every depth, and how to change it in a configuration.

use provider_sdk::value::Value;

use super::config::{as_expression, children, children_mut, has_reference, member, members_mut};
use super::shape::{Field, Fields, Kind, Shape};
use super::values;

#[derive(Clone)]
pub(super) struct Argument<'a> {
    /// Such as `rules.port`.
    pub(super) path: String,
    /// The fields from the resource's own down to this one.
    route: Vec<Hop<'a>>,
    /// Why it stays as it is, if it does.
    pub(super) left_alone: Option<&'static str>,
}

#[derive(Clone, Copy)]
struct Hop<'a> {
    siblings: &'a Fields,
    name: &'a str,
}

const SKIPPED: &str = "it is skipped";
const REFERS: &str = "it refers to something else in the configuration";

impl<'a> Argument<'a> {
    /// All those of the resource whose starting configuration is `base`, each before its children.
    pub(super) fn all(shape: &'a Shape, base: &Value) -> Vec<Self> {
        let mut all = Vec::new();
        let root = Self { path: String::new(), route: Vec::new(), left_alone: None };
        root.add_children(shape, base, None, &mut all);
        all
    }

    pub(super) fn field(&self) -> &'a Field {
        self.last().field()
    }

    /// The name of the resource's own argument that this is, or lies in.
    pub(super) fn outermost(&self) -> &'a str {
        self.route[0].name
    }

    /// Its value in a configuration or a state, in the first element of each collection on the way.
    pub(super) fn value_in<'v>(&self, root: &'v Value) -> &'v Value {
        member(self.parent_in(root), self.last().name)
    }

    /// `config` with each object that this lies in.
    pub(super) fn surrounded(&self, config: &Value) -> Value {
        let mut config = config.clone();
        self.parent_in_mut(&mut config, 0);
        config
    }

    /// `config` with `value` here, in element number `position` of each collection on the way.
    pub(super) fn assigned(&self, config: &Value, value: &Value, position: usize) -> Value {
        let mut config = config.clone();
        let Hop { siblings, name } = self.last();
        if let Some(parent) = self.parent_in_mut(&mut config, position).and_then(members_mut)
            && !parent.get(name).is_some_and(has_reference)
        {
            values::assign(parent, siblings, name, value.clone());
        }
        config
    }

    /// Whether to set it in `config` is to take out another argument.
    pub(super) fn has_rival_in(&self, config: &Value) -> bool {
        let Hop { siblings, name } = self.last();
        let is_set = |other: &str| !member(self.parent_in(config), other).is_null();
        siblings.keys().any(|other| is_set(other) && values::are_rivals(siblings, name, other))
    }

    pub(super) fn may_be_cleared_in(&self, config: &Value) -> bool {
        let Hop { name, .. } = self.last();
        let alternatives = &self.field().relations.alternatives;
        let stands_in =
            |other: &String| other != name && !member(self.parent_in(config), other).is_null();
        self.field().is_optional && (alternatives.is_empty() || alternatives.iter().any(stands_in))
    }

    fn last(&self) -> Hop<'a> {
        self.route[self.route.len() - 1]
    }

    fn parents(&self) -> &[Hop<'a>] {
        &self.route[..self.route.len() - 1]
    }

    fn parent_in<'v>(&self, root: &'v Value) -> &'v Value {
        let descend =
            |object, hop: &Hop<'_>| first_object(&hop.field().shape, member(object, hop.name));
        self.parents().iter().fold(root, descend)
    }

    /// Adds the objects that are missing on the way.
    fn parent_in_mut<'v>(&self, root: &'v mut Value, position: usize) -> Option<&'v mut Value> {
        let mut object = root;
        for hop in self.parents() {
            let mut shape = &hop.field().shape;
            let members = members_mut(object)?;
            if members
                .get(hop.name)
                .is_none_or(|value| first_object(shape, value).as_map().is_none())
            {
                values::assign(
                    members,
                    hop.siblings,
                    hop.name,
                    values::nth(shape, &Value::Null, 0),
                );
            }
            object = members.get_mut(hop.name)?;
            while let Kind::Collection(_, element) = &shape.kind {
                let elements = children_mut(object);
                let index = position.checked_rem(elements.len())?;
                object = elements.into_iter().nth(index)?;
                shape = element;
            }
        }
        Some(object)
    }

    /// `inherited` is a reason to leave all children alone.
    fn add_children(
        &self,
        shape: &'a Shape,
        object: &Value,
        inherited: Option<&'static str>,
        all: &mut Vec<Self>,
    ) {
        let Some(siblings) = shape.fields() else { return };
        for (name, field) in siblings.iter().filter(|(_, field)| field.is_argument()) {
            let value = member(object, name);
            let is_own = self.route.is_empty();
            // Go's older SDK makes every `id` look like an argument.
            let is_for_terraform = name == "timeouts" || (name == "id" && field.is_computed);
            if is_own && is_for_terraform {
                continue;
            }
            let left_alone = inherited.or_else(|| reason_to_leave(field, value));
            let child = Self {
                path: if is_own { name.clone() } else { format!("{}.{name}", self.path) },
                route: [&self.route[..], &[Hop { siblings, name }]].concat(),
                left_alone,
            };
            all.push(child.clone());
            let first = first_object(&field.shape, value);
            let for_children = match left_alone {
                _ if as_expression(value).or(as_expression(first)).is_some() => {
                    Some("it lies inside an expression")
                }
                None if field.shape.has_supplied_values() => Some("it lies inside supplied values"),
                Some(REFERS) => None,
                other => other,
            };
            child.add_children(&field.shape, first, for_children, all);
        }
    }
}

impl<'a> Hop<'a> {
    fn field(self) -> &'a Field {
        &self.siblings[self.name]
    }
}

fn reason_to_leave(field: &Field, value: &Value) -> Option<&'static str> {
    if field.is_skipped {
        Some(SKIPPED)
    } else if has_reference(value) {
        Some(REFERS)
    } else if field.is_write_only {
        Some("it is write-only, so nothing of it can be read back")
    } else {
        None
    }
}

/// The object that `value` is, or its first one if it is a collection.
fn first_object<'v>(shape: &Shape, value: &'v Value) -> &'v Value {
    match (&shape.kind, children(value).first()) {
        (Kind::Collection(_, element), Some(first)) => first_object(element, first),
        (Kind::Collection(..), None) if as_expression(value).is_none() => &Value::Null,
        _ => value,
    }
}
