//! The simulator's plans and states, in the types that a `Workspace` reads from Terraform's JSON.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use provider_sdk::value::{Map, Value};

use super::plan::{Deletion, Planned, Saved};
use super::run::{Entry, Stored};
use super::terraform::values::{children, children_mut, get};
use super::terraform::{Block, Member, Nesting};
use crate::json::{
    Action, ActionReason, Change, Mode, Observed, Plan, ResourceChange, ResourceState, State,
};

/// The key of every deposed object. Terraform's are random.
const DEPOSED_KEY: &str = "00000001";

/// An object for references to look into. Unlike JSON, it tells a set from a list.
pub(super) fn typed(entry: &Entry) -> Observed {
    let mut value = entry.instance.object.value.clone();
    sort_sets(&mut value);
    let marks = marks(&entry.target.block, &value, &entry.instance.sensitive);
    Observed::new(value, marks)
}

pub(super) fn values(entry: &Entry) -> Observed {
    let typed = typed(entry);
    typed.with_value(as_json(typed.value()))
}

pub(super) fn identity(entry: &Entry) -> Observed {
    unmarked(entry.target.identity_of(&entry.instance.object))
}

pub(super) fn unmarked(mut value: Value) -> Observed {
    sort_sets(&mut value);
    Observed::new(as_json(&value), Value::Null)
}

/// Turns the simulator's own records into those of the JSON.
pub(super) struct View<'a> {
    pub(super) provider_name: &'a str,
}

impl View<'_> {
    pub(super) fn state(&self, stored: &Stored) -> State {
        let current = stored.current.values().map(|entry| self.resource(entry));
        let deposed = stored.deposed.iter().map(|entry| ResourceState {
            deposed_key: Some(DEPOSED_KEY.to_owned()),
            ..self.resource(entry)
        });
        State { resources: current.chain(deposed).collect(), ..State::default() }
    }

    pub(super) fn resource(&self, entry: &Entry) -> ResourceState {
        let Entry { address, target, instance, .. } = entry;
        ResourceState {
            address: address.clone(),
            module_address: None,
            mode: target.mode,
            type_name: target.type_name.clone(),
            name: address.rsplit('.').next().unwrap_or_default().to_owned(),
            index: Observed::default(),
            provider_name: self.provider_name.to_owned(),
            schema_version: target.version.unsigned_abs(),
            values: values(entry),
            identity: identity(entry),
            identity_schema_version: target.identity.as_ref().map(|i| i.version.unsigned_abs()),
            tainted: instance.is_tainted,
            deposed_key: None,
        }
    }

    pub(super) fn plan(&self, saved: &Saved) -> Plan {
        let changes = saved.changes.iter().map(|planned| self.planned(planned, &saved.prior));
        let deletions = saved.deletions.iter().map(|deletion| self.deletion(deletion));
        let mut resource_changes: Vec<_> = changes.chain(deletions).collect();
        resource_changes.sort_by(|a, b| a.address.cmp(&b.address));

        let drift = saved.drifted.iter().map(|before| {
            let after = saved.prior.current.get(&before.address);
            let action = if after.is_some() { Action::Update } else { Action::Delete };
            self.change(before, action, Some(before), after)
        });
        let mut planned_values = Stored::default();
        saved.changes.iter().for_each(|planned| planned_values.put(planned.entry()));
        Plan {
            resource_changes,
            resource_drift: drift.collect(),
            prior_state: self.state(&saved.prior),
            planned_values: self.state(&planned_values),
            applyable: Some(!saved.is_empty()),
            complete: Some(true),
            ..Plan::default()
        }
    }

    pub(super) fn planned(&self, planned: &Planned, prior: &Stored) -> ResourceChange {
        let after = planned.entry();
        let before = prior.current.get(&after.address).filter(|e| e.target.mode == Mode::Managed);
        let mut change = self.change(&after, planned.change.action, before, Some(&after));
        change.action_reason = planned.reason;
        change.change.replace_paths.clone_from(&planned.change.replace_paths);
        change
    }

    fn deletion(&self, Deletion { entry, is_deposed, .. }: &Deletion) -> ResourceChange {
        ResourceChange {
            deposed: is_deposed.then(|| DEPOSED_KEY.to_owned()),
            action_reason: (!is_deposed).then_some(ActionReason::DeleteBecauseNoResourceConfig),
            ..self.change(entry, Action::Delete, Some(entry), None)
        }
    }

    fn change(
        &self,
        subject: &Entry,
        action: Action,
        before: Option<&Entry>,
        after: Option<&Entry>,
    ) -> ResourceChange {
        let ResourceState { address, mode, type_name, name, provider_name, .. } =
            self.resource(subject);
        ResourceChange {
            address,
            previous_address: None,
            module_address: None,
            mode,
            type_name,
            name,
            index: Observed::default(),
            provider_name,
            deposed: None,
            action_reason: None,
            change: Change {
                action,
                before: before.map(values).unwrap_or_default(),
                after: after.map(values).unwrap_or_default(),
                replace_paths: Vec::new(),
                importing: None,
                generated_config: None,
                before_identity: before.map(identity).unwrap_or_default(),
                after_identity: after.map(identity).unwrap_or_default(),
            },
        }
    }
}

/// `value` with only the arrays and objects that JSON has.
fn as_json(value: &Value) -> Value {
    if let Value::Dynamic(dynamic) = value {
        as_json(dynamic.value())
    } else if let Some(items) = value.as_slice() {
        Value::Tuple(items.iter().map(as_json).collect())
    } else if let Some(map) = value.as_map() {
        Value::Object(map.iter().map(|(key, item)| (key.to_owned(), as_json(item))).collect())
    } else {
        value.clone()
    }
}

/// The shape of `object` down to a `true` at each sensitive part.
fn marks(block: &Block, object: &Value, also_sensitive: &BTreeSet<String>) -> Value {
    let mark = |member: &Member| {
        let value = get(object, &member.name);
        let inside = |inner, item| marks(inner, item, &BTreeSet::new());
        match &member.nested {
            _ if member.is_sensitive || also_sensitive.contains(&member.name) => Value::Bool(true),
            None => Value::Null,
            Some((Nesting::Single, inner)) => inside(inner, value),
            Some((Nesting::Map, inner)) => {
                let entries = value.as_map().into_iter().flat_map(Map::iter);
                Value::Object(entries.map(|(key, v)| (key.to_owned(), inside(inner, v))).collect())
            }
            Some((_, inner)) => Value::Tuple(children(value).map(|v| inside(inner, v)).collect()),
        }
    };
    if object.as_map().is_none() {
        return Value::Null;
    }
    Value::Object(block.0.iter().map(|member| (member.name.clone(), mark(member))).collect())
}

/// Gives each set the order in which Terraform shows it.
fn sort_sets(value: &mut Value) {
    children_mut(value).into_iter().for_each(sort_sets);
    if let Value::Set(items) = value {
        items.sort_by(set_order);
    }
}

/// Known values come first, then unknown ones, then null.
fn set_order(a: &Value, b: &Value) -> Ordering {
    let rank = |value: &Value| (value.is_null(), value.is_unknown());
    rank(a).cmp(&rank(b)).then_with(|| match (a, b) {
        (Value::String(a), Value::String(b)) => str::cmp(a, b),
        (Value::Number(a), Value::Number(b)) => a.cmp(b),
        _ => sort_text(a).cmp(&sort_text(b)),
    })
}

/// Terraform orders other values by a text like this. So `{port = 443}` comes before `{port = 80}`.
fn sort_text(value: &Value) -> String {
    let parts = || children(value).map(|child| sort_text(child) + ";").collect::<String>();
    match value {
        Value::Null => "~".to_owned(),
        Value::Unknown(_) => "?".to_owned(),
        Value::Bool(flag) => if *flag { "T" } else { "F" }.to_owned(),
        Value::String(text) => format!("{:?}", &**text),
        Value::Number(number) => number.to_string(),
        Value::Map(map) => {
            let entries = map.iter().map(|(key, item)| format!("{key:?}:{};", sort_text(item)));
            format!("{{{}}}", entries.collect::<String>())
        }
        Value::List(_) | Value::Set(_) => format!("[{}]", parts()),
        _ => format!("<{}>", parts()),
    }
}
