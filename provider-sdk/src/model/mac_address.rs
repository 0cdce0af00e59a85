//! Hardware addresses.

use std::fmt;
use std::str::FromStr;

use crate::value::{Error, Result};

/// A hardware address of 6, 8 or 20 bytes. Case and notation do not count: `00:00:5E:00:53:01`,
/// `00-00-5e-00-53-01` and `0000.5e00.5301` are one address.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MacAddress(Vec<u8>);

impl MacAddress {
    /// The address's bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl FromStr for MacAddress {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let notation = [(':', 2), ('-', 2), ('.', 4)].into_iter().find(|(separator, width)| {
            let is_group = |g: &str| g.len() == *width && g.bytes().all(|b| b.is_ascii_hexdigit());
            text.split(*separator).all(is_group)
        });
        let digits: Vec<u8> = text.chars().filter_map(|c| Some(c.to_digit(16)? as u8)).collect();
        if notation.is_none() || ![12, 16, 40].contains(&digits.len()) {
            return Err(Error::new("expected 6, 8 or 20 bytes in hex, parted by `:`, `-` or `.`"));
        }
        Ok(Self(digits.chunks(2).map(|pair| pair[0] << 4 | pair[1]).collect()))
    }
}

impl fmt::Display for MacAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes: Vec<String> = self.0.iter().map(|byte| format!("{byte:02x}")).collect();
        f.write_str(&bytes.join(":"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notations_are_one_address() {
        for text in ["00:00:5E:00:53:01", "00-00-5e-00-53-01", "0000.5e00.5301"] {
            assert_eq!(text.parse::<MacAddress>().unwrap().to_string(), "00:00:5e:00:53:01");
        }
        for text in ["", "00:00:5e:00:53", "00:00-5e:00:53:01", "0:0:5e:0:53:1", "00005e005301"] {
            assert!(text.parse::<MacAddress>().is_err(), "{text}");
        }
    }
}
