//! Strings that APIs rewrite.

use std::cmp::Ordering;
use std::convert::Infallible;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;

use super::Model;
use super::custom::checked_meaning;
use super::custom_text::custom_text;
use super::traits::{own_input, text};
use crate::schema::Shape;
use crate::schema::tables::{Meaning, with_meaning};
use crate::value::{Result, Value};

/// A string in which case does not count. It holds the text as it was written.
///
/// ```
/// # use provider_sdk::CaseInsensitive;
/// let name = CaseInsensitive::from("Straße");
/// assert_eq!(name, "STRASSE");
/// assert_eq!(name.as_str(), "Straße");
/// ```
#[derive(Clone, Debug, Default)]
pub struct CaseInsensitive(String);

impl CaseInsensitive {
    fn new(text: &str) -> Self {
        Self(text.to_owned())
    }

    /// Going through upper case also joins `ß` with `ss`, and `ς` with `σ`.
    fn key(&self) -> String {
        let upper = self.0.nfd().flat_map(char::to_lowercase).flat_map(char::to_uppercase);
        upper.flat_map(char::to_lowercase).nfc().collect()
    }
}

/// A string without white space at its ends, for an API that strips it or adds a line break.
///
/// ```
/// # use provider_sdk::Trimmed;
/// assert_eq!(Trimmed::from(" ssh-ed25519 AAAA\n").as_str(), "ssh-ed25519 AAAA");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Trimmed(String);

impl Trimmed {
    fn new(text: &str) -> Self {
        Self(text.trim().to_owned())
    }

    fn key(&self) -> &str {
        &self.0
    }
}

/// The impls of a string type with `new`, and a `key` that equal values share.
macro_rules! string_types {
    ($($ty:ident),+) => {$(
        own_input!($ty);
        custom_text!($ty);

        #[diagnostic::do_not_recommend]
        impl Model for $ty {
            own_input!();
            const SHAPE: &'static Shape = &with_meaning(
                &Shape::STRING,
                &Meaning {
                    canonical: Some(|value| Some(Self::new(value.as_str()?).key().into())),
                    ..checked_meaning::<Self>()
                },
            );

            fn from_value(value: &Value) -> Result<Self> {
                text(value).map(Self::new)
            }

            fn to_tree(&self) -> Value {
                self.as_str().into()
            }
        }

        impl $ty {
            /// The text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl Deref for $ty {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl AsRef<str> for $ty {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl From<&str> for $ty {
            fn from(text: &str) -> Self {
                Self::new(text)
            }
        }

        impl From<String> for $ty {
            fn from(text: String) -> Self {
                Self::new(&text)
            }
        }

        impl From<$ty> for String {
            fn from(text: $ty) -> Self {
                text.0
            }
        }

        impl FromStr for $ty {
            type Err = Infallible;

            fn from_str(text: &str) -> Result<Self, Infallible> {
                Ok(Self::new(text))
            }
        }

        impl fmt::Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }

        impl PartialEq for $ty {
            fn eq(&self, other: &Self) -> bool {
                self.key() == other.key()
            }
        }

        impl PartialEq<&str> for $ty {
            fn eq(&self, other: &&str) -> bool {
                *self == Self::new(other)
            }
        }

        impl Eq for $ty {}

        impl Ord for $ty {
            fn cmp(&self, other: &Self) -> Ordering {
                Ord::cmp(&self.key(), &other.key())
            }
        }

        impl PartialOrd for $ty {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl Hash for $ty {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.key().hash(state);
            }
        }

        impl Serialize for $ty {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&self.0)
            }
        }

        impl<'de> Deserialize<'de> for $ty {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer).map(Self::from)
            }
        }
    )+};
}

string_types!(CaseInsensitive, Trimmed);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_equals_itself_in_either_case() {
        for text in ["Example.COM", "ΟΔΟΣ", "Straße", "İ", "J\u{30c}", "ǅ", "cafe\u{301}", "ẞ"]
        {
            let written = CaseInsensitive::from(text);
            for other in [text.to_lowercase(), text.to_uppercase(), text.nfc().collect()] {
                assert_eq!(written, other.as_str());
            }
        }
        assert_ne!(CaseInsensitive::from("cafe"), "café");
    }
}
