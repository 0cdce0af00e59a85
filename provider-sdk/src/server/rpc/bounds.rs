//! Checks the fields of a request that no value codec reads, before prost makes room for them.
//!
//! Two bytes on the wire can be a function's argument, which takes 64 once decoded.

use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};
use serde::de::IgnoredAny;

use crate::value::limits::MAX_PRIVATE_BYTES;

/// The longest name or import ID, in bytes.
const MAX_TEXT: usize = 1 << 20;

/// The most arguments of a function, or entries of a flatmap.
const MAX_ENTRIES: usize = 100_000;

#[derive(Clone, Copy)]
enum Field {
    Text,
    Private,
    Argument,
    RawState,
    Other,
}

/// What the field `number` of `method`'s request is, in both protocols.
fn field(method: &str, number: u32) -> Field {
    match (method, number) {
        ("ValidateProviderConfig" | "PrepareProviderConfig", _) => Field::Other,
        (_, 1) | ("ImportResourceState", 2) | ("MoveResourceState", 2 | 5) => Field::Text,
        ("CallFunction", 2) => Field::Argument,
        ("UpgradeResourceState" | "UpgradeResourceIdentity", 3) | ("MoveResourceState", 4 | 7) => {
            Field::RawState
        }
        ("RenewEphemeralResource" | "CloseEphemeralResource", 2)
        | ("ReadResource", 3)
        | ("PlanResourceChange" | "ApplyResourceChange", 5)
        | ("MoveResourceState", 6) => Field::Private,
        _ => Field::Other,
    }
}

/// Gives the reason if the request is refused.
pub(super) fn check(method: &str, request: &[u8]) -> Result<(), String> {
    const FLATMAP: u32 = 2;
    let mut entries = 0;
    let mut count = |what| {
        entries += 1;
        let refusal = || format!("a request may hold at most {MAX_ENTRIES} {what}");
        if entries > MAX_ENTRIES { Err(refusal()) } else { Ok(()) }
    };
    for_each_field(request, |number, bytes| match field(method, number) {
        Field::Text if bytes.len() > MAX_TEXT => {
            Err(format!("a name or an import ID may take at most {} MiB", MAX_TEXT >> 20))
        }
        Field::Private => private(bytes),
        Field::Argument => count("arguments"),
        Field::RawState => for_each_field(bytes, |number, _| match number {
            FLATMAP => count("entries of state from before Terraform 0.12"),
            _ => Ok(()),
        }),
        Field::Text | Field::Other => Ok(()),
    })
}

fn private(bytes: &[u8]) -> Result<(), String> {
    let fault = if bytes.len() > MAX_PRIVATE_BYTES {
        format!("is over the limit of {} MiB", MAX_PRIVATE_BYTES >> 20)
    } else if !bytes.is_empty() && serde_json::from_slice::<IgnoredAny>(bytes).is_err() {
        "is not JSON".to_owned()
    } else {
        return Ok(());
    };
    Err(format!("the object's private data {fault}. Remove its `private` entry from the state."))
}

/// Visits the fields that have a length. It leaves what is malformed for prost to report.
fn for_each_field(
    mut message: &[u8],
    mut visit: impl FnMut(u32, &[u8]) -> Result<(), String>,
) -> Result<(), String> {
    while !message.is_empty()
        && let Ok((number, wire_type)) = decode_key(&mut message)
    {
        if wire_type == WireType::LengthDelimited {
            let length = decode_varint(&mut message).ok().and_then(|n| usize::try_from(n).ok());
            let Some(bytes) = length.and_then(|length| message.split_off(..length)) else { break };
            visit(number, bytes)?;
        } else if skip_field(wire_type, number, &mut message, DecodeContext::default()).is_err() {
            break;
        }
    }
    Ok(())
}
