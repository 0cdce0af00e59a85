//! `ignore_changes`, which rewrites the configuration after validation and before a plan.

use provider_sdk::value::{Path, Step, Type, Value};

use super::schema::{Block, Nesting};
use super::values::{children_mut, coalesced, get_mut};

#[derive(Clone, Default, PartialEq)]
pub enum IgnoreChanges {
    #[default]
    Nothing,
    /// None of them enters a set.
    Paths(Vec<Path>),
    All,
}

impl IgnoreChanges {
    /// The configuration that the provider gets to plan.
    pub(super) fn apply(&self, block: &Block, prior: &Value, config: &Value) -> Value {
        match self {
            Self::All if !prior.is_null() => {
                let mut config = prior.clone();
                clear_computed(block, &mut config);
                coalesced(config)
            }
            // Unlike `all`, a path copies the computed values below it too.
            Self::Paths(paths) => {
                let mut config = config.clone();
                for path in paths {
                    restore(path.steps(), &block.value_type(), prior, &mut config);
                }
                config
            }
            _ => config.clone(),
        }
    }
}

fn clear_computed(block: &Block, object: &mut Value) {
    if object.is_null() {
        return;
    }
    for member in &block.0 {
        let value = get_mut(object, &member.name);
        match &member.nested {
            _ if member.is_computed_only() => *value = Value::Null,
            Some((Nesting::Single, inner)) => clear_computed(inner, value),
            Some((_, inner)) => {
                children_mut(value).into_iter().for_each(|item| clear_computed(inner, item));
            }
            None => {}
        }
    }
}

/// A path that either value lacks changes nothing, unless only its final map key is missing.
fn restore(steps: &[Step], ty: &Type, prior: &Value, config: &mut Value) {
    match (steps, prior, &mut *config) {
        // Terraform leaves an unknown map alone, even if all of it is ignored.
        ([] | [Step::Key(_)], _, Value::Unknown(_)) if matches!(ty, Type::Map(_)) => {}
        ([], ..) => *config = prior.clone(),
        ([Step::Key(key)], ..) => {
            let mut entries = config.as_map().cloned().unwrap_or_default();
            match prior.as_map().and_then(|map| map.get(key)) {
                Some(entry) => entries.insert(key.clone(), entry.clone()),
                None => entries.remove(key),
            };
            if !entries.is_empty() || !config.is_null() {
                *config = Value::Map(entries);
            }
        }
        ([Step::Attribute(name), rest @ ..], Value::Object(before), Value::Object(after)) => {
            restore(
                rest,
                type_below(ty, &steps[0]),
                before.get(name).unwrap(),
                after.get_mut(name).unwrap(),
            );
        }
        ([Step::Key(key), rest @ ..], Value::Map(before), Value::Map(after)) => {
            if let (Some(before), Some(after)) = (before.get(key), after.get_mut(key)) {
                restore(rest, type_below(ty, &steps[0]), before, after);
            }
        }
        ([Step::Index(at), rest @ ..], _, Value::List(after) | Value::Tuple(after)) => {
            let before = prior.as_slice().and_then(|items| items.get(*at));
            if let (Some(before), Some(after)) = (before, after.get_mut(*at)) {
                restore(rest, type_below(ty, &steps[0]), before, after);
            }
        }
        _ => {}
    }
}

fn type_below<'a>(ty: &'a Type, step: &Step) -> &'a Type {
    match (ty, step) {
        (Type::Object(object), Step::Attribute(name)) => object.get(name).unwrap(),
        (Type::Tuple(types), Step::Index(at)) => &types[*at],
        (Type::List(element) | Type::Map(element), _) => element,
        _ => panic!("{step:?} leads nowhere in {ty}"),
    }
}
