//! From the plans that were seen to defaults and stable values.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use provider_sdk::value::Value;
use provider_sdk_testing::json::Nesting;

use super::binary::Plan;
use super::findings::{Facts, FieldPath, InUpdate, Omitted, Seen};
use super::outline::{Config, FieldId, Outline, ROOT, Setting, elements, value_at};
use super::questions::Update;

type Creates = [(Config, Rc<Plan>)];

#[derive(Default)]
pub struct Evidence {
    /// What an update planned for each argument that it took out of the configuration.
    pub after_removal: BTreeMap<FieldId, Value>,
    /// One edit of a top-level argument that replaces nothing, from one setting to another.
    pub top_level_update: Option<(FieldId, [Setting; 2])>,
    fates: BTreeMap<FieldId, Fate>,
}

/// What the updates did to one computed value.
#[derive(Default)]
struct Fate {
    was_kept: bool,
    /// The arguments whose edits did not keep it.
    lost_after: BTreeSet<FieldPath>,
}

/// An edit of the field `id` that replaced nothing.
pub struct InPlace<'a> {
    pub id: FieldId,
    pub from: &'a Config,
    pub to: &'a Config,
}

impl Evidence {
    pub fn note_update(&mut self, outline: &Outline, edit: InPlace<'_>, update: &Update) {
        let InPlace { id: edited, from, to } = edit;
        if outline[edited].parent == ROOT
            && let (Some(before @ Setting::Value(_)), Some(after)) =
                (from.get(&edited), to.get(&edited))
        {
            self.top_level_update.get_or_insert((edited, [before.clone(), after.clone()]));
        }
        // An edited element of a set is a new one, and has no prior values to keep.
        let is_renewed = |id: FieldId| {
            let mut sets = to.keys().filter(|set| outline[**set].nesting == Some(Nesting::Set));
            sets.any(|set| outline.is_within(id, *set) && outline.is_within(edited, *set))
        };
        for id in outline.reachable(to) {
            let field = &outline[id];
            let is_servers = field.computed && !from.contains_key(&id) && !to.contains_key(&id);
            let had_value = value_at(&update.prior, &field.path).is_some_and(|old| !old.is_null());
            if is_servers && had_value && !is_renewed(id) {
                let fate = self.fates.entry(id).or_default();
                if update.changes(&field.path) {
                    fate.lost_after.insert(outline[edited].path.clone());
                } else {
                    fate.was_kept = true;
                }
            }
        }
    }

    pub fn has_update_of(&self, id: FieldId) -> bool {
        self.fates.contains_key(&id)
    }

    /// What plans have for the argument when it is omitted, and a configuration that shows a default.
    pub fn omitted<'a>(
        &self,
        outline: &Outline,
        creates: &'a Creates,
        id: FieldId,
    ) -> (Seen<Omitted>, Option<&'a Config>) {
        let field = &outline[id];
        let seen = planned_when_omitted(outline, creates, id);
        let Some(&(first, usually)) = seen.first() else {
            return (Err("no plan without it was seen".into()), None);
        };
        let is_legacy = creates.iter().any(|(_, plan)| plan.is_legacy);
        // SDKv2 does not tell an empty collection from null, and no block is ever null.
        let is_nothing = |value: &Value| {
            let is_collection = value.as_slice().is_some() || matches!(value, Value::Map(_));
            let is_empty = is_collection && elements(value).is_empty();
            value.is_null() || (is_empty && (is_legacy || field.is_block))
        };
        let omitted = if seen.iter().all(|(_, value)| is_nothing(value)) {
            Ok(Omitted::Null)
        } else if seen.iter().all(|(_, value)| value.is_unknown() || is_nothing(value)) {
            Ok(Omitted::Unknown)
        } else if seen.iter().any(|(_, value)| *value != usually) {
            let others = seen.iter().filter(|(_, value)| *value != usually);
            let causes = others.filter_map(|(other, _)| cause(outline, &seen, other));
            let derived = Omitted::Derived { usually: usually.clone(), causes: causes.collect() };
            return (Ok(derived), Some(first));
        } else if usually.has_unknown() || (is_legacy && field.computed) {
            // SDKv2 allows a computed attribute no default.
            Err("the provider's plan code sets it, perhaps from its configuration".into())
        } else if self.after_removal.get(&id).is_some_and(|planned| planned != usually) {
            Err(format!(
                "a new object gets {usually}, but removing the argument does not restore it"
            ))
        } else {
            return (Ok(Omitted::Default(usually.clone())), Some(first));
        };
        (omitted, None)
    }

    /// `None` where a default decides the value.
    pub fn in_update(
        &self,
        outline: &Outline,
        creates: &Creates,
        id: FieldId,
        facts: &Facts,
    ) -> Option<Seen<InUpdate>> {
        if matches!(facts.omitted, Some(Ok(Omitted::Default(_) | Omitted::Derived { .. }))) {
            return None;
        }
        // A value that is the same in every plan would seem to be kept.
        let seen = planned_when_omitted(outline, creates, id);
        if let Some((_, known)) = seen.iter().find(|(_, value)| !value.has_unknown()) {
            return Some(Err(format!(
                "the provider's plan code sets it, to {known} for a new object"
            )));
        }
        Some(match self.fates.get(&id) {
            None => Err("no update in place was seen with it".into()),
            Some(fate) if fate.lost_after.is_empty() => Ok(InUpdate::Kept),
            Some(fate) if fate.was_kept => Ok(InUpdate::DependsOn(fate.lost_after.clone())),
            Some(_) => Ok(InUpdate::Unknown),
        })
    }
}

fn planned_when_omitted<'a>(
    outline: &Outline,
    creates: &'a Creates,
    id: FieldId,
) -> Vec<(&'a Config, &'a Value)> {
    let field = &outline[id];
    let omits = |config: &Config| config.contains_key(&field.parent) && !config.contains_key(&id);
    let omitting = creates.iter().filter(|(config, _)| omits(config));
    omitting
        .filter_map(|(config, plan)| Some((config, value_at(&plan.state, &field.path)?)))
        .collect()
}

/// The one field in which `config` differs from a configuration that gave another value.
fn cause(outline: &Outline, seen: &[(&Config, &Value)], config: &Config) -> Option<FieldPath> {
    let (_, value) = seen.iter().find(|(other, _)| *other == config)?;
    let mut others = seen.iter().filter(|(_, other)| other != value);
    others.find_map(|(other, _)| {
        let ids: BTreeSet<_> = config.keys().chain(other.keys()).collect();
        let mut differing = ids.into_iter().filter(|id| config.get(id) != other.get(id));
        let outermost = *differing.next()?;
        let is_alone = differing.all(|id| outline.is_within(*id, outermost));
        is_alone.then(|| outline[outermost].path.clone())
    })
}
