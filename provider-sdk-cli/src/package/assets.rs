//! The files of a release, under the names that registries and mirrors expect.

use std::fs::{self, File};
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;
use zip::{DateTime, System, ZipWriter};

use super::platform::Platform;
use super::signature;
use crate::project::PREFIX;

const MANIFEST: &str = "manifest.json";

pub struct Release {
    directory: PathBuf,
    name: String,
    version: String,
}

/// A file in a platform's zip.
pub struct Entry {
    pub name: String,
    pub source: PathBuf,
    pub is_program: bool,
}

impl Release {
    pub fn new(directory: &Path, name: &str, version: &str) -> Self {
        Self { directory: directory.into(), name: name.into(), version: version.into() }
    }

    /// The release of this version whose manifest is in `directory`.
    pub fn find(directory: &Path, version: &str) -> Result<Self> {
        let (files, ending) = (file_names(directory)?, format!("_{version}_{MANIFEST}"));
        let names =
            files.iter().filter_map(|file| file.strip_prefix(PREFIX)?.strip_suffix(&ending));
        match names.collect::<Vec<_>>()[..] {
            [name] => Ok(Self::new(directory, name, version)),
            _ => bail!(
                "`{}` must hold one provider's `*{ending}`: run `cargo provider package` first",
                directory.display()
            ),
        }
    }

    /// The provider's binary, under the name that Terraform looks for in a zip.
    pub fn provider_entry(&self, platform: &Platform, binary: &Path) -> Entry {
        let name = format!("{PREFIX}{}_v{}{}", self.name, self.version, platform.exe_suffix());
        Entry { name, source: binary.into(), is_program: true }
    }

    /// The same entries give the same bytes, whenever and wherever they are packed.
    pub fn write_zip(&self, platform: &Platform, entries: &[Entry]) -> Result<PathBuf> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for entry in entries {
            let options = SimpleFileOptions::default()
                .last_modified_time(DateTime::default())
                .system(System::Unix)
                .unix_permissions(if entry.is_program { 0o755 } else { 0o644 });
            zip.start_file(&entry.name, options)?;
            File::open(&entry.source)
                .and_then(|mut source| io::copy(&mut source, &mut zip))
                .with_context(|| format!("cannot pack `{}`", entry.source.display()))?;
        }
        self.write(&format!("{platform}.zip"), &zip.finish()?.into_inner())
    }

    pub fn write_manifest(&self, protocols: &[u8]) -> Result<PathBuf> {
        let protocols: Vec<_> = protocols.iter().map(|major| format!("{major}.0")).collect();
        let manifest = json!({"version": 1, "metadata": {"protocol_versions": protocols}});
        self.write(MANIFEST, format!("{manifest:#}\n").as_bytes())
    }

    pub fn write_sums(&self) -> Result<PathBuf> {
        let mut files = file_names(&self.directory)?;
        files.retain(|file| {
            let rest = file.strip_prefix(&self.file_name(""));
            rest.is_some_and(|rest| rest == MANIFEST || rest.ends_with(".zip"))
        });
        ensure!(files.len() > 1, "`{}` holds no zip of this version", self.directory.display());
        let mut sums = String::new();
        for file in files {
            let bytes = fs::read(self.directory.join(&file))
                .with_context(|| format!("cannot read `{file}`"))?;
            sums.extend(Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")));
            sums.push_str(&format!("  {file}\n"));
        }
        // A signature of other sums would make every installation fail.
        let path = self.directory.join(self.file_name("SHA256SUMS"));
        let signature = signature::path(&path);
        if signature.exists() && fs::read(&path).ok().as_deref() != Some(sums.as_bytes()) {
            fs::remove_file(signature)?;
        }
        self.write("SHA256SUMS", sums.as_bytes())
    }

    fn file_name(&self, ending: &str) -> String {
        format!("{PREFIX}{}_{}_{ending}", self.name, self.version)
    }

    fn write(&self, ending: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.directory.join(self.file_name(ending));
        fs::write(&path, bytes).with_context(|| format!("cannot write `{}`", path.display()))?;
        Ok(path)
    }
}

fn file_names(directory: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(directory)
        .with_context(|| format!("cannot read `{}`", directory.display()))?;
    let mut names: Vec<_> = entries.flatten().flat_map(|e| e.file_name().into_string()).collect();
    names.sort();
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_zip_holds_an_exe() {
        let directory = tempfile::tempdir().unwrap();
        let binary = directory.path().join("built");
        fs::write(&binary, "MZ").unwrap();
        let release = Release::new(directory.path(), "a", "1.0.0-rc.1");
        let windows = Platform::named("windows_amd64").unwrap();
        let path =
            release.write_zip(&windows, &[release.provider_entry(&windows, &binary)]).unwrap();
        assert!(path.ends_with("terraform-provider-a_1.0.0-rc.1_windows_amd64.zip"));
        let mut zip = zip::ZipArchive::new(File::open(path).unwrap()).unwrap();
        let entry = zip.by_name("terraform-provider-a_v1.0.0-rc.1.exe").unwrap();
        assert_eq!((entry.size(), entry.last_modified()), (2, Some(DateTime::default())));
    }
}
