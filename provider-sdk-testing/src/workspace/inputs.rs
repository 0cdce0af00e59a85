//! What a test hands to Terraform: files, variables and environment.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use serde_json::value::RawValue;

use crate::cli::while_doing;
use crate::environment::Environment;

pub(super) type Files = BTreeMap<PathBuf, Vec<u8>>;

#[derive(Clone, Default)]
pub(super) struct Inputs {
    /// Replaced as a whole by each new configuration.
    pub(super) config: Files,
    pub(super) extra: Files,
    pub(super) variables: BTreeMap<String, Box<RawValue>>,
    pub(super) environment: Environment,
}

impl Inputs {
    pub(super) fn files(&self) -> io::Result<Files> {
        let mut files = self.config.clone();
        files.extend(self.extra.clone());
        if !self.variables.is_empty() {
            files.insert("zz_test.auto.tfvars.json".into(), serde_json::to_vec(&self.variables)?);
        }
        Ok(files)
    }
}

/// Turns `dir` from holding `old` into holding `new`, and leaves other files alone.
pub(super) fn replace_files(dir: &Path, old: &Files, new: &Files) -> io::Result<()> {
    for name in old.keys().filter(|name| !new.contains_key(*name) && dir.join(name).exists()) {
        fs::remove_file(dir.join(name))?;
    }
    for (name, content) in new.iter().filter(|(name, content)| old.get(*name) != Some(content)) {
        let path = dir.join(name);
        fs::create_dir_all(path.parent().unwrap_or(dir))
            .and_then(|()| fs::write(&path, content))
            .map_err(while_doing(format!("writing {}", name.display())))?;
    }
    Ok(())
}

pub(super) fn check_relative(name: &Path) -> Result<(), String> {
    if name.file_name().is_some() && name.components().all(|c| matches!(c, Component::Normal(_))) {
        return Ok(());
    }
    Err(format!("{name:?} is not a file inside the workspace; give a name like \"child/main.tf\""))
}

/// Reads one file, or a directory without what running Terraform in it has left there.
pub(super) fn read_config(path: &Path) -> io::Result<Files> {
    let mut files = Files::new();
    match path.file_name().filter(|_| !path.is_dir()) {
        Some(name) => fs::read(path).map(|content| drop(files.insert(name.into(), content))),
        None => read_tree(path, Path::new(""), &mut files),
    }
    .map_err(while_doing(format!("reading the configuration {}", path.display())))?;
    Ok(files)
}

fn read_tree(dir: &Path, prefix: &Path, files: &mut Files) -> io::Result<()> {
    for entry in fs::read_dir(dir)? {
        let entry = entry?;
        let name = entry.file_name();
        let left_over = [".terraform", "terraform.tfstate", ".git"];
        if left_over.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            continue;
        }
        if entry.path().is_dir() {
            read_tree(&entry.path(), &prefix.join(name), files)?;
        } else {
            files.insert(prefix.join(name), fs::read(entry.path())?);
        }
    }
    Ok(())
}
