//! Spells text as Terraform will once it has received it: in Unicode's NFC.

use std::mem::take;
use std::ops::Deref;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::convert::merge_equal;
use super::map::sorted_by_key;
use super::{Type, Value};

impl Value {
    /// Puts all strings and keys into NFC, and merges what becomes equal.
    pub(crate) fn normalize(&mut self) {
        normalize(self);
    }
}

/// Returns whether anything changed.
fn normalize(value: &mut Value) -> bool {
    let changed = value.children_mut().fold(false, |changed, child| normalize(child) | changed);
    match value {
        Value::String(text) => return respelled(text).map(|new| *text = new.into()).is_some(),
        Value::Map(map) | Value::Object(map) => return normalize_keys(&mut map.entries) | changed,
        Value::Set(items) if changed => merge_equal(items),
        Value::Dynamic(dynamic) => normalize_type(&mut dynamic.ty),
        _ => {}
    }
    changed
}

fn normalize_type(ty: &mut Type) {
    ty.edit_children(normalize_type);
    if let Type::Object(object) = ty {
        object.edit(normalize_keys);
    }
}

fn normalize_keys<K, T>(entries: &mut Vec<(K, T)>) -> bool
where
    K: Deref<Target = str> + From<String> + Ord,
{
    let mut changed = false;
    for (key, _) in &mut *entries {
        changed |= respelled(key).map(|new| *key = new.into()).is_some();
    }
    if changed {
        *entries = sorted_by_key(take(entries));
    }
    changed
}

fn respelled(text: &str) -> Option<String> {
    (!text.is_ascii() && !is_nfc(text)).then(|| text.nfc().collect())
}
