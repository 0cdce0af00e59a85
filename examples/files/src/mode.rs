//! Unix permission bits. Windows knows only whether a file may be written.

use std::fs::Permissions;
#[cfg(unix)]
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

    pub fn apply(&self, path: &Path) -> io::Result<()> {
        let mut permissions = fs::metadata(path)?.permissions();
        #[cfg(unix)]
        permissions.set_mode(self.0);
        #[cfg(windows)]
        permissions.set_readonly(self.is_read_only());
        fs::set_permissions(path, permissions)
    }

    #[cfg(unix)]
    pub fn of(permissions: &Permissions, _stored: Option<Self>) -> Self {
        Self(permissions.mode() & 0o777)
    }

    /// The stored mode stands while the file agrees with it, or else every plan would show a change.
    #[cfg(windows)]
    pub fn of(permissions: &Permissions, stored: Option<Self>) -> Self {
        let agreeing = stored.filter(|stored| stored.is_read_only() == permissions.readonly());
        agreeing.unwrap_or(Self(if permissions.readonly() { 0o444 } else { 0o644 }))
    }

    #[cfg(windows)]
    fn is_read_only(&self) -> bool {
        self.0 & 0o222 == 0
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
