//! Checking a detached OpenPGP signature (RFC 9580), as far as release sites use the format:
//! version 4, RSA and SHA-2.
//!
//! macOS and Windows come without GnuPG, and a whole OpenPGP library would be built into every
//! provider's tests. The key file is trusted as it stands, with all its subkeys and at any date.

use base64::prelude::{BASE64_STANDARD, Engine};
use ring::signature::{self, RsaParameters, RsaPublicKeyComponents};

const SIGNATURE: u8 = 2;
const PUBLIC_KEY: u8 = 6;
const PUBLIC_SUBKEY: u8 = 14;

const VERSION: u8 = 4;
const RSA: u8 = 1;
const OF_A_BINARY_FILE: u8 = 0;

/// Checks that a key in `armored_key` made `signature` for `file`, or says what is wrong.
pub(super) fn verify(file: &[u8], signature: &[u8], armored_key: &str) -> Result<(), &'static str> {
    let key_file = remove_armor(armored_key).unwrap_or_default();
    let keys: Vec<_> =
        packets(&key_file, &[PUBLIC_KEY, PUBLIC_SUBKEY]).filter_map(rsa_key).collect();
    if keys.is_empty() {
        return Err("the signing key is not an RSA key as `gpg --armor --export` prints it");
    }
    let signatures: Vec<_> = packets(signature, &[SIGNATURE]).filter_map(Signature::read).collect();
    if signatures.is_empty() {
        return Err("it is not a binary OpenPGP signature with RSA and SHA-2");
    }
    if !signatures.iter().any(|signature| keys.iter().any(|key| signature.fits(file, key))) {
        return Err("another key made it, or the file has changed since");
    }
    Ok(())
}

struct Signature<'a> {
    /// The fields that are signed along with the file.
    signed_fields: &'a [u8],
    scheme: &'static RsaParameters,
    value: &'a [u8],
}

impl<'a> Signature<'a> {
    fn read(packet: &'a [u8]) -> Option<Self> {
        let mut reader = Reader(packet);
        let scheme = match reader.bytes(4)? {
            [VERSION, OF_A_BINARY_FILE, RSA, 8] => &signature::RSA_PKCS1_2048_8192_SHA256,
            [VERSION, OF_A_BINARY_FILE, RSA, 9] => &signature::RSA_PKCS1_2048_8192_SHA384,
            [VERSION, OF_A_BINARY_FILE, RSA, 10] => &signature::RSA_PKCS1_2048_8192_SHA512,
            _ => return None,
        };
        let _signed_subpackets = reader.subpackets()?;
        let signed_fields = &packet[..packet.len() - reader.0.len()];
        let _unsigned_subpackets = reader.subpackets()?;
        let _start_of_hash = reader.bytes(2)?;
        Some(Self { signed_fields, scheme, value: reader.big_number()? })
    }

    fn fits(&self, file: &[u8], key: &RsaPublicKeyComponents<&[u8]>) -> bool {
        let length = (self.signed_fields.len() as u32).to_be_bytes();
        let message = [file, self.signed_fields, &[VERSION, 0xFF], &length].concat();
        // OpenPGP drops a number's leading zeros, which ring wants.
        let mut value = vec![0; key.n.len().saturating_sub(self.value.len())];
        value.extend(self.value);
        key.verify(self.scheme, &message, &value).is_ok()
    }
}

fn rsa_key(packet: &[u8]) -> Option<RsaPublicKeyComponents<&[u8]>> {
    let mut reader = Reader(packet);
    // Four bytes say when the key was made.
    let [VERSION, _, _, _, _, RSA] = reader.bytes(6)? else { return None };
    Some(RsaPublicKeyComponents { n: reader.big_number()?, e: reader.big_number()? })
}

/// The base64 stands between the first empty line and the checksum or the end marker.
fn remove_armor(text: &str) -> Option<Vec<u8>> {
    let lines = text.trim().lines().map(str::trim).skip_while(|line| !line.is_empty());
    let encoded: String = lines.take_while(|line| !line.starts_with(['=', '-'])).collect();
    BASE64_STANDARD.decode(encoded).ok()
}

/// The bodies of the packets that have one of `tags`, up to the first damaged packet.
fn packets<'a>(file: &'a [u8], tags: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    let mut reader = Reader(file);
    let all = std::iter::from_fn(move || reader.packet());
    all.filter(|(tag, _)| tags.contains(tag)).map(|(_, body)| body)
}

/// The bytes that are still to be read.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// A packet's tag and body. GnuPG writes the old form of header, and Go the new one.
    fn packet(&mut self) -> Option<(u8, &'a [u8])> {
        let header = self.bytes(1)?[0];
        let (tag, length) = match header {
            0b1100_0000.. => (header & 0b11_1111, self.new_length()?),
            0b1000_0000.. => ((header >> 2) & 0b1111, self.number(1 << (header & 0b11))?),
            _ => return None,
        };
        Some((tag, self.bytes(length)?))
    }

    fn new_length(&mut self) -> Option<usize> {
        match self.number(1)? {
            length @ ..192 => Some(length),
            high @ 192..224 => Some(((high - 192) << 8) + self.number(1)? + 192),
            255 => self.number(4),
            _ => None,
        }
    }

    fn subpackets(&mut self) -> Option<&'a [u8]> {
        let length = self.number(2)?;
        self.bytes(length)
    }

    fn big_number(&mut self) -> Option<&'a [u8]> {
        let bits = self.number(2)?;
        self.bytes(bits.div_ceil(8))
    }

    fn number(&mut self, width: usize) -> Option<usize> {
        Some(self.bytes(width)?.iter().fold(0, |number, &byte| (number << 8) | usize::from(byte)))
    }

    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }
}

#[cfg(test)]
mod tests {
    use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};

    use super::*;
    use crate::cli::makers::{HASHICORP_KEY, OPENTOFU_KEY};

    const KEY: &str = include_str!("../../tests/kit/signed/key.asc");
    const FILE: &[u8] = b"sums\n";
    /// Made by a subkey. Its number starts with a zero byte, as one in 256 does.
    const SHORT_SIGNATURE: &[u8] = include_bytes!("../../tests/kit/signed/short.sig");

    fn fingerprints(armored_key: &str) -> Vec<String> {
        let file = remove_armor(armored_key).unwrap();
        let keys =
            packets(&file, &[PUBLIC_KEY, PUBLIC_SUBKEY]).filter(|key| rsa_key(key).is_some());
        let hashed = keys.map(|key| [&[0x99], &(key.len() as u16).to_be_bytes()[..], key].concat());
        let digests = hashed.map(|bytes| digest(&SHA1_FOR_LEGACY_USE_ONLY, &bytes));
        digests.map(|sum| sum.as_ref().iter().map(|byte| format!("{byte:02X}")).collect()).collect()
    }

    #[test]
    fn the_makers_keys_have_the_published_fingerprints() {
        let hashicorp = fingerprints(HASHICORP_KEY);
        assert_eq!(hashicorp[0], "C874011F0AB405110D02105534365D9472D7468F");
        assert!(hashicorp.contains(&"374EC75B485913604A831CC7C820C6D5CD27AB87".into()));
        assert_eq!(fingerprints(OPENTOFU_KEY)[0], "E3E6E43D84CB852EADB0051D0C0AF313E5FD9F80");
    }

    #[test]
    fn a_key_is_read_as_people_save_it() {
        let commented = KEY.replacen('\n', "\nComment: releases\n", 1);
        for key in [KEY.to_owned(), commented, format!("\n  {}", KEY.replace('\n', "\r\n  "))] {
            assert_eq!(verify(FILE, SHORT_SIGNATURE, &key), Ok(()));
        }
        assert!(verify(FILE, SHORT_SIGNATURE, "").unwrap_err().contains("not an RSA key"));
    }

    #[test]
    fn damage_to_what_is_signed_is_noticed() {
        assert!(verify(b"sums", SHORT_SIGNATURE, KEY).is_err());
        assert!(verify(FILE, SHORT_SIGNATURE, HASHICORP_KEY).is_err());
        let mut unnoticed = 0;
        for position in 0..SHORT_SIGNATURE.len() {
            assert!(verify(FILE, &SHORT_SIGNATURE[..position], KEY).is_err());
            let mut damaged = SHORT_SIGNATURE.to_vec();
            damaged[position] ^= 0x10;
            unnoticed += usize::from(verify(FILE, &damaged, KEY).is_ok());
        }
        // Only hints are not signed: ten bytes that name the key, and the hash's first two.
        assert_eq!(unnoticed, 12);
    }
}
