//! Names of roles, databases and schemas.

use std::fmt;
use std::str::FromStr;

use postgres_protocol::escape::escape_identifier;
use provider_sdk::prelude::*;

/// A name that PostgreSQL stores as it is.
#[derive(CustomType, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(pub String);

impl Name {
    /// The name as SQL, in which every character stays text.
    pub fn sql(&self) -> String {
        escape_identifier(&self.0)
    }
}

impl FromStr for Name {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // The server would cut a longer name short, and so perhaps take it for another.
        if !(1..=63).contains(&text.len()) || text.contains('\0') {
            return Err("must have 1 to 63 bytes, none of them zero");
        }
        Ok(Self(text.to_owned()))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Quotes a name for use in SQL.
#[function]
pub fn quote_identifier(
    /// The name of a role, a table or any other object.
    name: Name,
) -> String {
    name.sql()
}
