//! The `files_file` resource.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use provider_sdk::prelude::*;
use sha2::{Digest, Sha256};

use crate::mode::Mode;
use crate::relative_path::RelativePath;

/// A text file.
#[derive(Resource)]
pub struct File {
    /// Where the file is, below the provider's root.
    #[tf(identity)]
    path: RelativePath,
    /// The file's text.
    content: String,
    /// The permission bits, in octal.
    #[tf(default = "0644")]
    mode: Mode,
    /// The SHA-256 of `content`, in lower-case hex.
    #[tf(computed, depends_on(content))]
    sha256: String,
}

impl Lifecycle for File {
    type Client = PathBuf;

    async fn create(root: &PathBuf, req: Create<Self>) -> Result<Self> {
        let path = &req.input.path;
        let place = root.join(path);
        fs::create_dir_all(place.parent().unwrap_or(root)).context(place.display())?;
        let file = match fs::File::create_new(&place) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                let message =
                    format!("{path} exists already. To manage it, import it by that path.");
                return Err(Error::new(message).at(Self::PATH));
            }
            file => file.context(place.display())?,
        };
        req.checkpoint.save_known();
        write(&file, &place, req.input)
    }

    async fn read(root: &PathBuf, req: Read<Self>) -> Result<Option<Self>> {
        let path = req.identity.path;
        let place = root.join(&path);
        let bytes = match fs::read(&place) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes.context(place.display())?,
        };
        // A file that is no longer text is drift to repair, not a reason to fail.
        let content = String::from_utf8_lossy(&bytes).into_owned();
        let stored_mode = req.stored.get(Self::MODE)?.known();
        let mode = Mode::of(&fs::metadata(&place)?.permissions(), stored_mode);
        Ok(Some(Self { path, content, mode, sha256: sha256(&bytes) }))
    }

    async fn update(root: &PathBuf, req: Update<Self>) -> Result<Self> {
        let place = root.join(&req.input.path);
        // The old mode may not allow writing.
        Mode::PRIVATE.apply(&place).context(place.display())?;
        write(&fs::File::create(&place).context(place.display())?, &place, req.input)
    }

    async fn delete(root: &PathBuf, req: Delete<Self>) -> Result<()> {
        let place = root.join(&req.prior.path);
        // Some file systems on Windows refuse to delete a read-only file.
        let writable = if cfg!(windows) { Mode::PRIVATE.apply(&place) } else { Ok(()) };
        match writable.and_then(|()| fs::remove_file(&place)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.context(req.prior.path),
        }
    }
}

fn write(mut file: &fs::File, place: &Path, input: FileInput) -> Result<File> {
    input.mode.apply(place).context(&input.path)?;
    file.write_all(input.content.as_bytes()).context(&input.path)?;
    let sha256 = sha256(input.content.as_bytes());
    Ok(input.with(FileComputed { sha256 }))
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
