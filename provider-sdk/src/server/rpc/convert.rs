//! The small messages that many RPCs share.

use std::time::{SystemTime, UNIX_EPOCH};

use bytes::Bytes;
use provider_sdk_proto::tfplugin6 as pb;

use crate::dispatch::{Deferral, Encoded};
use crate::provider::RawState;
use crate::value::{Diagnostic, Path, Severity, Step};

pub(super) fn encoded(value: Option<pb::DynamicValue>) -> Encoded {
    value.map(|pb::DynamicValue { msgpack, json }| Encoded { msgpack, json }).unwrap_or_default()
}

pub(super) fn encoded_identity(identity: Option<pb::ResourceIdentityData>) -> Encoded {
    encoded(identity.and_then(|identity| identity.identity_data))
}

pub(super) fn raw_state(raw: pb::RawState) -> RawState {
    RawState { json: raw.json, flatmap: raw.flatmap }
}

pub(super) fn allows_deferral(capabilities: Option<pb::ClientCapabilities>) -> bool {
    capabilities.is_some_and(|capabilities| capabilities.deferral_allowed)
}

/// No bytes stand for null, which old clients want spelt out.
pub(super) fn value(msgpack: Bytes) -> Option<pb::DynamicValue> {
    let msgpack = if msgpack.is_empty() { Bytes::from_static(&[0xc0]) } else { msgpack };
    Some(pb::DynamicValue { msgpack, json: Bytes::new() })
}

pub(super) fn identity(msgpack: Option<Bytes>) -> Option<pb::ResourceIdentityData> {
    Some(pb::ResourceIdentityData { identity_data: value(msgpack?) })
}

pub(super) fn deferred(deferral: Option<Deferral>) -> Option<pb::Deferred> {
    let reason = match deferral? {
        Deferral::ProviderConfigUnknown => pb::deferred::Reason::ProviderConfigUnknown,
        Deferral::AbsentPrerequisite => pb::deferred::Reason::AbsentPrereq,
    };
    Some(pb::Deferred { reason: reason.into() })
}

pub(super) fn timestamp(time: SystemTime) -> pb::Timestamp {
    let since = time.duration_since(UNIX_EPOCH).unwrap_or_default();
    let seconds = since.as_secs().try_into().unwrap_or(i64::MAX);
    pb::Timestamp { seconds, nanos: since.subsec_nanos().cast_signed() }
}

/// Ends at the first set, whose elements have no step on the wire.
pub(super) fn path(path: &Path) -> pb::AttributePath {
    use pb::attribute_path::step::Selector;
    let selectors = path.steps().iter().map_while(|step| match step {
        Step::Attribute(name) => Some(Selector::AttributeName(name.to_string())),
        Step::Key(key) => Some(Selector::ElementKeyString(key.clone())),
        Step::Index(index) => Some(Selector::ElementKeyInt((*index).try_into().ok()?)),
        Step::Element(_) => None,
    });
    let steps = selectors.map(|selector| pb::attribute_path::Step { selector: Some(selector) });
    pb::AttributePath { steps: steps.collect() }
}

pub(super) fn diagnostic(diagnostic: Diagnostic) -> pb::Diagnostic {
    let severity = match diagnostic.severity {
        Severity::Error => pb::diagnostic::Severity::Error,
        Severity::Warning => pb::diagnostic::Severity::Warning,
    };
    pb::Diagnostic {
        severity: severity.into(),
        summary: diagnostic.summary,
        detail: diagnostic.detail,
        attribute: (!diagnostic.path.is_root()).then(|| path(&diagnostic.path)),
    }
}
