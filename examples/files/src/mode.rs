//! Unix permission bits.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::str::FromStr;
use std::{fmt, fs, io};

use provider_sdk::CustomType;

/// Permission bits in octal: "644" and "0644" are the same mode.
#[derive(CustomType, PartialEq)]
pub struct Mode(u32);

impl Mode {
    pub const PRIVATE: Self = Self(0o600);

    pub fn of(path: &Path) -> io::Result<Self> {
        Ok(Self(fs::metadata(path)?.permissions().mode() & 0o777))
    }

    pub fn apply(&self, file: &fs::File) -> io::Result<()> {
        file.set_permissions(fs::Permissions::from_mode(self.0))
    }
}

impl FromStr for Mode {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bits = u32::from_str_radix(text, 8).ok().filter(|bits| *bits <= 0o777);
        bits.map(Self).ok_or("must be permission bits in octal, from \"0000\" to \"0777\"")
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04o}", self.0)
    }
}
