//! A set of new files, written without overwriting any.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};

#[derive(Default)]
pub struct Tree {
    files: BTreeMap<String, String>,
}

impl Tree {
    /// Adds a file at a relative path with `/` between its parts. Fails if the path leads out of
    /// the tree or is taken.
    pub fn add(&mut self, path: impl Into<String>, content: impl Into<String>) -> Result<()> {
        let path = path.into();
        let inside = Path::new(&path).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(inside && !path.is_empty(), "{path:?} is not a path inside the output directory");
        ensure!(!self.files.contains_key(&path), "two files would be called {path:?}");
        self.files.insert(path, content.into());
        Ok(())
    }

    /// Writes the files below `root`. If one of them exists, none is written.
    pub fn write(&self, root: &Path) -> Result<()> {
        let paths = self.files.keys().map(|path| root.join(path));
        if let Some(taken) = paths.into_iter().find(|path| path.symlink_metadata().is_ok()) {
            bail!(
                "`{}` exists, so nothing was written: move it, or choose another directory",
                taken.display()
            );
        }
        for (path, content) in &self.files {
            let path = root.join(path);
            create(&path, content).with_context(|| format!("cannot write `{}`", path.display()))?;
        }
        Ok(())
    }
}

fn create(path: &Path, content: &str) -> io::Result<()> {
    if let Some(directory) = path.parent() {
        fs::create_dir_all(directory)?;
    }
    File::create_new(path)?.write_all(content.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::Tree;

    #[test]
    fn a_path_stays_inside_and_is_used_once() {
        let mut tree = Tree::default();
        tree.add("src/main.rs", "").unwrap();
        for path in ["", "../a", "a/../../b", "/a", "src/main.rs"] {
            assert!(tree.add(path, "").is_err(), "{path}");
        }
    }
}
