//! A drop-in replacement for HashiCorp's random provider 3.9.0.
//!
//! A `seed` gives the same result each time, but not the one that HashiCorp's provider gives.

mod bytes;
mod integer;
mod keepers;
mod password;
mod pet;
mod recipe;
mod seed;
mod shuffle;
mod string;
mod uuids;

use provider_sdk::prelude::*;

/// The most bytes, characters, words or elements that one resource generates.
const LIMIT: u32 = 1 << 24;

/// Draws random values once, and keeps them in the state until their arguments change.
#[derive(Provider)]
struct Random {}

/// The provider, ready to serve or to test.
pub fn server() -> Server<()> {
    Server::without_client::<Random>()
        .resource::<bytes::Bytes>()
        .resource::<bytes::Id>()
        .resource::<integer::Integer>()
        .resource::<password::Password>()
        .resource::<pet::Pet>()
        .resource::<shuffle::Shuffle>()
        .resource::<string::Text>()
        .resource::<uuids::AnyUuid>()
        .resource::<uuids::Uuid4>()
        .resource::<uuids::Uuid7>()
        .ephemeral::<bytes::EphemeralBytes>()
        .ephemeral::<password::EphemeralPassword>()
}
