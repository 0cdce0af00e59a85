//! Copying a configuration to where it cannot reach its own state.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hcl_edit::Span;
use hcl_edit::structure::{Block, Body};
use provider_sdk_testing::{Workspace, quote};

use crate::run::configuration;
use crate::{status, text};

/// Each file is held in memory. More than this is not just a configuration.
const MOST_BYTES: u64 = 64 << 20;
const MOST_FILES: usize = 10_000;

pub fn copy_configuration(directory: &Path, tf: &mut Workspace) -> Result<()> {
    let own_files = configuration::files(directory)?;
    ensure!(!own_files.is_empty(), "there is no configuration in {}", status::relative(directory));
    for name in files_below(directory)? {
        let path = directory.join(&name);
        let content = if own_files.contains(&path) {
            with_absolute_modules(text::read(&path)?, directory).into_bytes()
        } else {
            fs::read(&path).with_context(|| format!("cannot read `{}`", path.display()))?
        };
        tf.file(name, content);
    }
    Ok(())
}

/// The addresses of the root module's resources and modules, and the files that may hold more.
pub fn resources_and_modules(directory: &Path) -> Result<Vec<String>> {
    let labels =
        |block: &Block| block.labels.iter().map(|l| l.as_str()).collect::<Vec<_>>().join(".");
    let mut found = Vec::new();
    for file in configuration::files(directory)? {
        match text::read(&file)?.parse::<Body>() {
            Ok(body) => {
                found.extend(body.get_blocks("resource").map(labels));
                found.extend(
                    body.get_blocks("module").map(|block| format!("module.{}", labels(block))),
                );
            }
            Err(_) => found.push(format!("whatever `{}` declares", status::relative(&file))),
        }
    }
    found.sort();
    Ok(found)
}

/// Each file but states, and what is in hidden directories or build caches.
fn files_below(root: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut bytes = 0;
    let mut waiting = vec![PathBuf::new()];
    while let Some(directory) = waiting.pop() {
        let place = root.join(&directory);
        for entry in
            fs::read_dir(&place).with_context(|| format!("cannot read `{}`", place.display()))?
        {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let Ok(metadata) = fs::metadata(entry.path()) else { continue };
            if name.contains(".tfstate") || name.starts_with(".terraform") {
                continue;
            }
            if metadata.is_file() {
                bytes += metadata.len();
                files.push(directory.join(entry.file_name()));
            } else if metadata.is_dir()
                && !name.starts_with('.')
                && !entry.path().join("CACHEDIR.TAG").exists()
            {
                waiting.push(directory.join(entry.file_name()));
            }
            ensure!(
                bytes <= MOST_BYTES && files.len() <= MOST_FILES,
                "{} holds more than {} MiB or {MOST_FILES} files, which is too much to copy: put \
                 the configuration in a directory of its own",
                status::relative(root),
                MOST_BYTES >> 20
            );
        }
    }
    Ok(files)
}

/// Has each `source = "../x"` lead from the copy to where it led from `directory`.
fn with_absolute_modules(mut text: String, directory: &Path) -> String {
    let Ok(body) = text.parse::<Body>() else { return text };
    let sources =
        body.get_blocks("module").filter_map(|module| module.body.get_attribute("source"));
    let sources: Vec<_> = sources.map(|source| &source.value).collect();
    for source in sources.into_iter().rev() {
        if let Some((path, span)) = source.as_str().zip(source.span())
            && path.starts_with("../")
        {
            text.replace_range(span, &quote(directory.join(path).display()));
        }
    }
    text
}
