//! The files under examples/ that a page shows.

use std::path::Path;

use anyhow::Result;

use super::{files_below, markdown};
use crate::text;

/// Each file in `directory` that is named `PREFIX*SUFFIX`, as a code block.
pub fn matching(directory: &Path, prefix: &str, suffix: &str) -> Result<String> {
    let mut names = files_below(directory)?;
    names.retain(|name| name.starts_with(prefix) && name.ends_with(suffix) && !name.contains('/'));
    // So that `resource.tf` comes before `resource-more.tf`.
    names.sort_by_key(|name| name.trim_end_matches(suffix).to_owned());
    let blocks: Result<Vec<_>> = names.iter().map(|name| show(&directory.join(name))).collect();
    Ok(markdown::paragraphs(blocks?))
}

/// A file as a code block.
pub fn show(path: &Path) -> Result<String> {
    let language = match path.extension().and_then(|extension| extension.to_str()) {
        Some("tf" | "tofu" | "hcl" | "tfvars") => "terraform",
        Some("sh") => "shell",
        other => other.unwrap_or_default(),
    };
    let code = text::read(path)?;
    let mark = format!("# {}\n", crate::openapi::MARK);
    Ok(markdown::code_block(language, code.strip_prefix(&mark).unwrap_or(&code)))
}
