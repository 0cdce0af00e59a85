//! Where a generated project finds the SDK's crates.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// The `--sdk` flag.
#[derive(clap::Args)]
pub struct SdkFlag {
    /// The SDK's repository: a directory, or a git URL with an optional `#REVISION`
    /// [default: where this tool was installed from]
    #[arg(long, value_name = "PATH_OR_GIT_URL")]
    sdk: Option<String>,
}

impl SdkFlag {
    pub fn resolve(&self) -> Result<Sdk> {
        match &self.sdk {
            Some(location) => Sdk::at(location),
            None => Sdk::installed(),
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum Sdk {
    Directory(String),
    Git { url: String, revision: Option<String> },
}

impl Sdk {
    /// The line of `Cargo.toml` that depends on one of the SDK's crates, such as `provider-sdk`.
    pub fn dependency(&self, name: &str) -> String {
        let quote = |text: &str| toml::Value::from(text).to_string();
        let source = match self {
            Self::Directory(root) => format!("path = {}", quote(&format!("{root}/{name}"))),
            Self::Git { url, revision: None } => format!("git = {}", quote(url)),
            Self::Git { url, revision: Some(revision) } => {
                format!("git = {}, rev = {}", quote(url), quote(revision))
            }
        };
        format!("{name} = {{ {source} }}")
    }

    fn at(location: &str) -> Result<Self> {
        if location.contains("://") {
            return Ok(Self::git(location));
        }
        // Cargo does not take git's short form for SSH.
        if let Some((host, path)) = location.split_once(':').filter(|(host, _)| host.contains('@'))
        {
            return Ok(Self::git(&format!("ssh://{host}/{path}")));
        }
        Self::directory(Path::new(location))
    }

    fn git(location: &str) -> Self {
        let (url, revision) = match location.split_once('#') {
            Some((url, revision)) => (url, Some(revision.to_owned())),
            None => (location, None),
        };
        // Cargo records the branch or tag as a query; the revision says the same, exactly.
        let url = url.split_once('?').map_or(url, |(url, _)| url);
        Self::Git { url: url.to_owned(), revision }
    }

    fn directory(root: &Path) -> Result<Self> {
        ensure!(
            root.join("provider-sdk/Cargo.toml").is_file(),
            "`{}` has no provider-sdk/Cargo.toml: give `--sdk` the root of the SDK's repository, \
             or its git URL",
            root.display()
        );
        let root = std::path::absolute(root)?;
        let root = root.to_str().context("Cargo.toml cannot name a path that is not UTF-8")?;
        Ok(Self::Directory(root.trim_end_matches('/').to_owned()))
    }

    fn installed() -> Result<Self> {
        // `cargo install` lists each binary's source in the directory above `bin`.
        let list = std::env::current_exe()?.with_file_name("../.crates.toml");
        let recorded = fs::read_to_string(list).ok().and_then(|list| Self::recorded_in(&list));
        let built_in = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(".".as_ref());
        recorded.map_or_else(|| Self::directory(built_in), Ok)
    }

    /// The keys of the list's table `v1` read `NAME VERSION (git+URL#REVISION)`.
    fn recorded_in(list: &str) -> Option<Self> {
        let this_tool = concat!(env!("CARGO_PKG_NAME"), ' ', env!("CARGO_PKG_VERSION"), " (git+");
        let list: toml::Table = list.parse().ok()?;
        let mut installed = list.get("v1")?.as_table()?.keys();
        installed.find_map(|key| key.strip_prefix(this_tool)?.strip_suffix(')')).map(Self::git)
    }
}

#[cfg(test)]
mod tests {
    use super::Sdk;

    #[test]
    fn a_git_location_becomes_a_dependency() {
        let line = |location| Sdk::at(location).unwrap().dependency("a");
        assert_eq!(line("https://example.com/sdk"), r#"a = { git = "https://example.com/sdk" }"#);
        assert_eq!(line("file:///s#v1"), r#"a = { git = "file:///s", rev = "v1" }"#);
        assert_eq!(line("git@example.com:o/s"), r#"a = { git = "ssh://git@example.com/o/s" }"#);
    }

    #[test]
    fn the_installed_revision_is_the_default() {
        let list = format!(
            "[v1]\n\"other 1.0.0 (git+file:///other#1)\" = [\"other\"]\n\
             \"provider-sdk-cli {} (git+file:///s?branch=b#abc)\" = [\"cargo-provider\"]\n",
            env!("CARGO_PKG_VERSION")
        );
        assert_eq!(Sdk::recorded_in(&list), Some(Sdk::git("file:///s#abc")));
    }
}
