//! Paths that name a place below the provider's root.

use std::fmt;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::str::FromStr;

use provider_sdk::CustomType;

/// A path without a root or `..`: "a/b", "./a/b" and "a//b" are the same path.
#[derive(CustomType, PartialEq)]
pub struct RelativePath(PathBuf);

impl FromStr for RelativePath {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = Path::new(text).components().filter(|part| *part != Component::CurDir);
        let path: PathBuf = parts.collect();
        let stays_below = path.components().all(|part| matches!(part, Component::Normal(_)));
        if !stays_below || path.file_name().is_none() {
            return Err("must be a relative path without `..`, such as \"docs/a.txt\"");
        }
        Ok(Self(path))
    }
}

impl fmt::Display for RelativePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // With `/` on every system, so that a team can share its state.
        self.0.to_string_lossy().replace(MAIN_SEPARATOR, "/").fmt(f)
    }
}

impl AsRef<Path> for RelativePath {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}
