//! Text files as editors and shells save them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Reads UTF-8, or UTF-16 with a byte-order mark. The result has no mark, and `\n` ends its lines.
pub fn read(path: &Path) -> Result<String> {
    let text = fs::read(path).map_err(Into::into).and_then(decode);
    text.with_context(|| format!("cannot read `{}`", path.display()))
}

fn decode(bytes: Vec<u8>) -> Result<String> {
    let text = match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).context("it is not UTF-8 text: save it as UTF-8")?,
    };
    ensure!(!text.contains('\0'), "it is binary, or UTF-16 without a mark: save it as UTF-8");
    Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, rest) = bytes.as_chunks();
    ensure!(rest.is_empty(), "it is UTF-16 text that was cut short");
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.context("it is damaged UTF-16 text")
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let saved = "\u{FEFF}é\r\n🦀\r\n";
        let little = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [saved.into(), little, big] {
            assert_eq!(decode(bytes).unwrap(), "é\n🦀\n");
        }
    }

    #[test]
    fn other_encodings_are_refused() {
        for bytes in [&b"caf\xE9"[..], b"{\0}\0", b"\xFF\xFE{"] {
            assert!(decode(bytes.into()).unwrap_err().to_string().contains("UTF-"));
        }
    }
}
