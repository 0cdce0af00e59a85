//! Private state, in the Go framework's format: a JSON object of base64-encoded JSON values.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;

use crate::value::limits::MAX_PRIVATE_BYTES;
use crate::value::{Error, Result, ResultExt};

/// Each entry stays byte for byte as it came until it is written. SDKv2 wrote its values as plain
/// JSON, and crashes on any other form if the user goes back to it.
#[derive(Clone, Default)]
pub(crate) struct Private(pub(crate) Bytes);

type Entries<'a> = BTreeMap<String, &'a RawValue>;

/// The JSON in an entry of either form.
fn json_of(entry: &RawValue) -> Vec<u8> {
    let decoded = || {
        let json = STANDARD.decode(serde_json::from_str::<String>(entry.get()).ok()?).ok()?;
        serde_json::from_slice::<IgnoredAny>(&json).is_ok().then_some(json)
    };
    decoded().unwrap_or_else(|| entry.get().into())
}

impl Private {
    /// Bytes that are no JSON object hold no keys.
    fn entries(&self) -> Entries<'_> {
        if self.0.is_empty() {
            return Entries::new();
        }
        serde_json::from_slice(&self.0).unwrap_or_default()
    }

    fn of(entries: &Entries<'_>) -> Self {
        if entries.is_empty() {
            return Self::default();
        }
        // Text keys and raw values always have a JSON form.
        Self(serde_json::to_vec(entries).unwrap_or_default().into())
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let json = self.entries().remove(key).map(json_of);
        // serde's own message would quote the data, which may be secret.
        let value = json.map(|json| serde_json::from_slice(&json)).transpose();
        value.map_err(|_| {
            format!("The private data `{key}` is no `{}`.", std::any::type_name::<T>()).into()
        })
    }

    pub(crate) fn set<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<()> {
        let json = serde_json::to_vec(value).context(format_args!("private data `{key}`"))?;
        let entry = serde_json::value::to_raw_value(&STANDARD.encode(json))?;
        let mut entries = self.entries();
        entries.insert(key.to_owned(), &entry);
        let changed = Self::of(&entries);
        // No later request could bring it back.
        if changed.0.len() > MAX_PRIVATE_BYTES {
            return Err(Error::new(format!(
                "With `{key}`, the private data would be over the limit of {} MiB.",
                MAX_PRIVATE_BYTES >> 20
            )));
        }
        *self = changed;
        Ok(())
    }

    /// Whether the key was there.
    pub(crate) fn remove(&mut self, key: &str) -> bool {
        let mut entries = self.entries();
        let was_there = entries.remove(key).is_some();
        if was_there {
            *self = Self::of(&entries);
        }
        was_there
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_what_the_go_framework_writes() {
        let mut private = Private::default();
        private.set("k", &true).unwrap();
        assert_eq!(private.0, r#"{"k":"dHJ1ZQ=="}"#);
        assert_eq!(private.get("k"), Ok(Some(true)));
        assert!(private.remove("k"));
        assert!(private.0.is_empty());
    }

    #[test]
    fn reads_and_keeps_what_sdk_v2_wrote() {
        let stored = r#"{"schema_version":"1234","timeouts":{"create":600000000000}}"#;
        let mut private = Private(stored.into());
        assert!(!private.remove("absent"));
        assert_eq!(private.0, stored);
        private.set("etag", "abc").unwrap();
        assert_eq!(private.get("schema_version"), Ok(Some("1234".to_owned())));
        let timeouts = BTreeMap::from([("create".to_owned(), 600_000_000_000_u64)]);
        assert_eq!(private.get("timeouts"), Ok(Some(timeouts)));
        assert_eq!(private.0, stored.replacen('{', r#"{"etag":"ImFiYyI=","#, 1));
        assert!(private.remove("etag"));
        assert_eq!(private.0, stored);
    }

    #[test]
    fn refuses_what_no_request_could_bring_back() {
        let mut private = Private::default();
        let error = private.set("k", &"x".repeat(MAX_PRIVATE_BYTES)).unwrap_err();
        assert_eq!(error.message(), "With `k`, the private data would be over the limit of 4 MiB.");
        assert!(private.0.is_empty());
    }

    #[test]
    fn null_and_other_bytes_hold_no_keys() {
        for stored in ["null", "not json", "[1]"] {
            assert_eq!(Private(stored.into()).get::<bool>("k"), Ok(None));
        }
    }
}
