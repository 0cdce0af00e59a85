//! The second binary of a provider that has a fallback.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::assets::Entry;
use super::binary;
use super::platform::Platform;
use crate::description::Description;
use crate::project::PREFIX;
use crate::status;

/// Every file of `fallback/OS_ARCH/` in the package: the binary, and others such as its licence.
pub fn entries(provider: &Description, package: &Path, platform: &Platform) -> Result<Vec<Entry>> {
    let Some(fallback) = &provider.fallback else { return Ok(Vec::new()) };
    let Some(name) = &fallback.beside else {
        status::warning(format_args!(
            "the zip for {platform} holds no fallback, since that is named by its path: to ship \
             it, use `Fallback::beside`"
        ));
        return Ok(Vec::new());
    };
    let suffix = platform.exe_suffix();
    let program = format!("{}{suffix}", name.trim_end_matches(suffix));
    let directory = package.join("fallback").join(platform.to_string());
    let path = directory.join(&program);
    ensure!(
        path.is_file(),
        "{platform} has no fallback: put its binary at `{}`",
        status::relative(&path)
    );
    binary::check(&path, platform)?;

    let mut entries = Vec::new();
    let files = fs::read_dir(&directory)
        .with_context(|| format!("cannot read `{}`", status::relative(&directory)))?;
    for file in files {
        let source = file?.path();
        let name = source.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if name.starts_with('.') || !source.is_file() {
            continue;
        }
        ensure!(
            name == program || !name.starts_with(PREFIX),
            "Terraform could take `{}` for the provider itself: remove it",
            status::relative(&source)
        );
        entries.push(Entry { is_program: name == program, name, source });
    }
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}
