//! The state as Terraform stores it.

use std::fs;

use provider_sdk::value::Value;
use serde_json::Value as Json;

use super::{Result, Workspace};
use crate::failure::{Failure, OrPanic};
use crate::hcl::quote;

pub(super) const STATE: &str = "terraform.tfstate";
/// A copy of the state for a check to work on, and the flag that points a command at it.
pub(super) const COPY: &str = "../copy.tfstate";
pub(super) const ON_COPY: &str = "-state=../copy.tfstate";

/// The raw state.
impl Workspace {
    /// The text of the state file, secrets included; empty if there is none.
    pub fn raw_state(&self) -> String {
        self.read_state_file().unwrap_or_default()
    }

    /// Replaces the state file, as with one that an old release wrote.
    #[track_caller]
    pub fn set_raw_state(&mut self, json: impl AsRef<str>) -> &mut Self {
        fs::write(self.dir().join(STATE), json.as_ref()).or_panic();
        self.driver = None;
        self
    }

    /// Edits the state file as JSON. `edit` sees numbers beyond 64 bits rounded, but those that it
    /// leaves in place keep every digit.
    #[track_caller]
    pub fn edit_state(&mut self, edit: impl FnOnce(&mut serde_json::Value)) -> &mut Self {
        let text = self.read_state_file().ok_or("there is no state to edit; apply first");
        let text = text.or_panic();
        let before: Json = serde_json::from_str(&text).or_panic();
        let mut after = before.clone();
        edit(&mut after);
        let exact = Value::from_plain_json(&text).or_panic();
        self.set_raw_state(with_all_digits(&exact, &before, &after).to_plain_json().or_panic())
    }

    /// Deletes the state and leaves the objects, so that nothing is destroyed at the end.
    #[track_caller]
    pub fn forget(&mut self) -> &mut Self {
        if self.read_state_file().is_some() {
            fs::remove_file(self.dir().join(STATE)).or_panic();
        }
        self
    }

    pub(super) fn read_state_file(&self) -> Option<String> {
        let bytes = fs::read(self.dir().join(STATE)).ok().filter(|bytes| !bytes.is_empty())?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Whether there may be something to destroy.
    pub(super) fn manages_objects(&self) -> bool {
        let Some(text) = self.read_state_file() else { return false };
        let Ok(state) = serde_json::from_str::<Value>(&text) else { return true };
        field(&state, "resources").as_slice().is_none_or(|resources| {
            let mut managed =
                resources.iter().filter(|r| field(r, "mode").as_str() != Some("data"));
            managed.any(has_instances)
        })
    }

    pub(super) fn stores(&self, address: &str) -> bool {
        let state: Value = serde_json::from_str(&self.raw_state()).unwrap_or_default();
        field(&state, "resources").as_slice().unwrap_or_default().iter().any(|resource| {
            let prefix = resource_address(resource);
            let instances = field(resource, "instances").as_slice().unwrap_or_default();
            instances.iter().any(|instance| instance_address(&prefix, instance) == address)
        })
    }

    /// Writes [`COPY`], optionally without one resource instance.
    pub(super) fn copy_state(&mut self, without: Option<&str>) -> Result<()> {
        self.prepare()?;
        self.write_state(COPY, without)
    }

    /// Takes an instance out as `state rm` does, without the cost of a command.
    pub(super) fn write_state(&self, file: &str, without: Option<&str>) -> Result<()> {
        let mut text = self.raw_state();
        if let Some(address) = without.filter(|_| !text.is_empty()) {
            let mut state: Value = serde_json::from_str(&text).map_err(Failure::new)?;
            for resource in elements_mut(&mut state, "resources").into_iter().flatten() {
                let prefix = resource_address(resource);
                if let Some(instances) = elements_mut(resource, "instances") {
                    instances.retain(|instance| instance_address(&prefix, instance) != address);
                }
            }
            if let Some(resources) = elements_mut(&mut state, "resources") {
                resources.retain(has_instances);
            }
            text = state.to_plain_json().map_err(Failure::new)?;
        }
        Ok(fs::write(self.dir().join(file), text)?)
    }
}

/// `after`, with each part that is still as in `before` taken from `exact`, which that was read from.
fn with_all_digits(exact: &Value, before: &Json, after: &Json) -> Value {
    match after {
        _ if before == after => exact.clone(),
        Json::Object(entries) => {
            let entry = |(key, after): (&String, &Json)| {
                (key.clone(), with_all_digits(field(exact, key), &before[key], after))
            };
            Value::Object(entries.iter().map(entry).collect())
        }
        Json::Array(items) => {
            let item = |(index, after): (usize, &Json)| {
                let exact = exact.as_slice().and_then(|items| items.get(index));
                with_all_digits(exact.unwrap_or(&Value::Null), &before[index], after)
            };
            Value::Tuple(items.iter().enumerate().map(item).collect())
        }
        scalar => Value::from_plain_json(&scalar.to_string()).or_panic(),
    }
}

fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
    static ABSENT: Value = Value::Null;
    object.as_map().and_then(|map| map.get(name)).unwrap_or(&ABSENT)
}

fn has_instances(resource: &Value) -> bool {
    field(resource, "instances").as_slice().is_some_and(|instances| !instances.is_empty())
}

fn elements_mut<'a>(object: &'a mut Value, name: &str) -> Option<&'a mut Vec<Value>> {
    let (Value::Object(map) | Value::Map(map)) = object else { return None };
    match map.get_mut(name)? {
        Value::List(items) | Value::Tuple(items) => Some(items),
        _ => None,
    }
}

pub(super) fn instance_address(resource: &str, instance: &Value) -> String {
    match field(instance, "index_key") {
        Value::Null => resource.to_owned(),
        Value::String(key) => format!("{resource}[{}]", quote(key)),
        index => format!("{resource}[{index}]"),
    }
}

pub(super) fn resource_address(resource: &Value) -> String {
    let part = |name| field(resource, name).as_str();
    let parts = [part("module"), part("mode").filter(|&m| m == "data"), part("type"), part("name")];
    parts.into_iter().flatten().collect::<Vec<_>>().join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_keeps_the_digits_of_other_numbers() {
        let text = r#"{"a":[0.50000000000000000001,1],"b":2}"#;
        let before = serde_json::from_str(text).unwrap();
        let after = serde_json::json!({"a": [0.5, 3, null], "c": {"d": true}});
        let edited = with_all_digits(&Value::from_plain_json(text).unwrap(), &before, &after);
        let expected = r#"{"a":[0.50000000000000000001,3,null],"c":{"d":true}}"#;
        assert_eq!(edited.to_plain_json().unwrap(), expected);
    }
}
