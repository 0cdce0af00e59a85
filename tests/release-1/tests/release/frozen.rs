//! Nothing that stands for the first release is edited.

use std::fs;

use sha2::{Digest, Sha256};

use crate::package;

const DIRECTORIES: [&str; 3] = ["api", "src", "stored"];
const CHECKSUM: &str = "29ae203ee6751385c8f117a7b1df2be22bfa63176afc834cdbf33e12edcac2b4";

#[test]
fn the_first_release_is_as_it_was_written() {
    let entries = DIRECTORIES.iter().flat_map(|name| fs::read_dir(package().join(name)).unwrap());
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap()).collect();
    // Editors and file browsers leave hidden files.
    files.retain(|file| !file.file_name().to_string_lossy().starts_with('.'));
    files.sort_by_key(|file| file.path());
    let mut digest = Sha256::new();
    for file in files {
        digest.update(fs::read(file.path()).unwrap());
    }
    let checksum: String = digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(
        checksum, CHECKSUM,
        "{DIRECTORIES:?} stand for what users already have: restore them, and change the SDK instead"
    );
}
