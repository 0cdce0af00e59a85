//! The argument through which users ask for a new value.

use std::collections::BTreeMap;

pub type Keepers = Option<BTreeMap<String, Option<String>>>;

/// Adding a null value is no difference, because old releases left those out of the state.
pub fn keepers_differ(old: &Keepers, new: &Keepers) -> bool {
    let empty = BTreeMap::new();
    let [old, new] = [old, new].map(|map| map.as_ref().unwrap_or(&empty));
    old.iter().any(|(key, value)| new.get(key) != Some(value))
        || new.iter().any(|(key, value)| value.is_some() && !old.contains_key(key))
}
