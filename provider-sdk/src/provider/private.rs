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

/// Stays byte for byte as it came until something is written.
#[derive(Clone, Default)]
pub(crate) struct Private(pub(crate) Bytes);

impl Private {
    /// Each key's JSON. Bytes that are no JSON object hold no keys.
    fn entries(&self) -> BTreeMap<String, Vec<u8>> {
        if self.0.is_empty() {
            return BTreeMap::new();
        }
        let stored: BTreeMap<String, &RawValue> =
            serde_json::from_slice(&self.0).unwrap_or_default();
        let decoded = |value: &RawValue| {
            let json = STANDARD.decode(serde_json::from_str::<String>(value.get()).ok()?).ok()?;
            serde_json::from_slice::<IgnoredAny>(&json).is_ok().then_some(json)
        };
        // SDKv2 wrote its values as plain JSON.
        let json = |value| decoded(value).unwrap_or_else(|| value.get().into());
        stored.into_iter().map(|(key, value)| (key, json(value))).collect()
    }

    fn store(&mut self, entries: &BTreeMap<String, Vec<u8>>) {
        let encoded = entries.iter().map(|(key, json)| (key.clone(), STANDARD.encode(json)));
        self.0 = match entries.is_empty() {
            true => Bytes::new(),
            false => encoded.collect::<serde_json::Value>().to_string().into(),
        };
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let json = self.entries().remove(key);
        // serde's own message would quote the data, which may be secret.
        let value = json.map(|json| serde_json::from_slice(&json)).transpose();
        value.map_err(|_| {
            format!("The private data `{key}` is no `{}`.", std::any::type_name::<T>()).into()
        })
    }

    pub(crate) fn set<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<()> {
        let json = serde_json::to_vec(value).context(format_args!("private data `{key}`"))?;
        let mut entries = self.entries();
        entries.insert(key.to_owned(), json);
        let mut changed = Self::default();
        changed.store(&entries);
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
        entries.remove(key).inspect(|_| self.store(&entries)).is_some()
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
