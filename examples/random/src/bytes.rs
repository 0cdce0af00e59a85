//! `random_bytes` and `random_id`.

use base64::Engine;
use base64::alphabet::{self, Alphabet};
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::{GeneralPurposeConfig, NO_PAD, PAD};
use num_bigint::BigUint;
use provider_sdk::prelude::*;

use crate::LIMIT;
use crate::keepers::{Keepers, keepers_differ};

const STANDARD: GeneralPurpose = lenient(&alphabet::STANDARD, PAD);
const URL_SAFE: GeneralPurpose = lenient(&alphabet::URL_SAFE, NO_PAD);

const fn lenient(alphabet: &Alphabet, padding: GeneralPurposeConfig) -> GeneralPurpose {
    GeneralPurpose::new(alphabet, padding.with_decode_allow_trailing_bits(true))
}

fn decode(engine: &GeneralPurpose, text: &str) -> Option<Vec<u8>> {
    engine.decode(text.replace(['\r', '\n'], "")).ok()
}

fn draw(length: u32) -> Vec<u8> {
    let mut bytes = vec![0; length as usize];
    rand::fill(&mut bytes[..]);
    bytes
}

/// Secret random bytes, such as a key.
#[derive(Resource)]
pub struct Bytes {
    /// Any values. Changing one draws a new result.
    #[tf(replace)]
    keepers: Keepers,
    /// How many bytes.
    #[tf(replace, validate(range(1..=LIMIT)))]
    length: u32,
    /// The bytes in base64.
    #[tf(computed, sensitive)]
    base64: String,
    /// The bytes in lower-case hex.
    #[tf(computed, sensitive)]
    hex: String,
}

impl Logical for Bytes {
    type Client = ();

    async fn create(_: &(), req: Create<Self>) -> Result<Self> {
        let bytes = draw(req.input.length);
        let (base64, hex) = (STANDARD.encode(&bytes), hex::encode(&bytes));
        Ok(req.input.with(BytesComputed { base64, hex }))
    }

    async fn import(_: &(), req: Import<Self>) -> Result<Self> {
        let bytes = decode(&STANDARD, &req.id).ok_or("The import ID must be padded base64.")?;
        let length = bytes.len().try_into()?;
        Ok(Self { keepers: None, length, base64: req.id, hex: hex::encode(bytes) })
    }
}

/// Secret random bytes that are stored nowhere, and drawn anew in each run.
#[derive(Ephemeral)]
#[tf(name = "bytes")]
pub struct EphemeralBytes {
    /// How many bytes.
    #[tf(validate(range(1..=LIMIT)))]
    length: u32,
    /// The bytes in base64.
    #[tf(computed, sensitive)]
    base64: String,
    /// The bytes in lower-case hex.
    #[tf(computed, sensitive)]
    hex: String,
}

impl Lease for EphemeralBytes {
    type Client = ();

    async fn open(_: &(), req: Open<Self>) -> Result<Self> {
        let bytes = draw(req.input.length);
        let (base64, hex) = (STANDARD.encode(&bytes), hex::encode(&bytes));
        Ok(req.input.with(EphemeralBytesComputed { base64, hex }))
    }
}

/// A random number in several spellings, to make names unique. It is no secret.
#[derive(Resource)]
pub struct Id {
    /// Any values. Changing one draws a new result.
    #[tf(replace_if = keepers_differ)]
    keepers: Keepers,
    /// The size of the number, in bytes.
    #[tf(replace, validate(range(..=LIMIT)))]
    byte_length: u32,
    /// Text to put, as it is, in front of each spelling but `id`.
    #[tf(replace)]
    prefix: Option<String>,
    /// The number in URL-safe base64 without padding.
    #[tf(computed, stable)]
    id: String,
    /// The prefix, then `id`.
    #[tf(computed, stable)]
    b64_url: String,
    /// The prefix, then the number in padded base64.
    #[tf(computed, stable)]
    b64_std: String,
    /// The prefix, then two hex digits for each byte.
    #[tf(computed, stable)]
    hex: String,
    /// The prefix, then the number in decimal.
    #[tf(computed, stable)]
    dec: String,
}

impl Id {
    fn new(input: IdInput, id: String, bytes: &[u8]) -> Self {
        let prefix = input.prefix.clone().unwrap_or_default();
        input.with(IdComputed {
            b64_url: format!("{prefix}{id}"),
            b64_std: format!("{prefix}{}", STANDARD.encode(bytes)),
            hex: format!("{prefix}{}", hex::encode(bytes)),
            dec: format!("{prefix}{}", BigUint::from_bytes_be(bytes)),
            id,
        })
    }
}

impl Logical for Id {
    type Client = ();

    async fn create(_: &(), req: Create<Self>) -> Result<Self> {
        let bytes = draw(req.input.byte_length);
        Ok(Self::new(req.input, URL_SAFE.encode(&bytes), &bytes))
    }

    async fn import(_: &(), req: Import<Self>) -> Result<Self> {
        let (prefix, id) = req.id.rsplit_once(',').unwrap_or(("", &req.id));
        let bytes = decode(&URL_SAFE, id).ok_or(
            "The import ID must be `ID` or `PREFIX,ID`, with ID in URL-safe base64 without padding.",
        )?;
        let prefix = (!prefix.is_empty()).then(|| prefix.to_owned());
        let input = IdInput { keepers: None, byte_length: bytes.len().try_into()?, prefix };
        Ok(Self::new(input, id.to_owned(), &bytes))
    }
}
