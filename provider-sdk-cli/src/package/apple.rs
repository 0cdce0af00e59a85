//! Linking for macOS without Apple's SDK, which may be used only on Apple's machines.
//!
//! Zig knows macOS's C library but none of its frameworks, and an HTTPS client asks Security which
//! certificates to trust. So the linker gets a stub for each usual framework, which says only where
//! macOS keeps it. The binary then has macOS load the framework and look its symbols up at launch.

use std::ffi::OsString;
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use object::read::macho::Nlist;
use object::{File, Object, ObjectSymbol, macho};

use super::binary;

/// Each framework, and how the names of its symbols start.
const FRAMEWORKS: [(&str, &[&str]); 3] = [
    ("CoreFoundation", &["_CF", "_kCF"]),
    ("Security", &["_Sec", "_kSec", "_SSL", "_kSSL", "_CMS", "_Authorization"]),
    ("SystemConfiguration", &["_SC", "_kSC"]),
];

pub fn has_sdk() -> bool {
    cfg!(target_os = "macos") || env::var_os("SDKROOT").is_some_and(|root| !root.is_empty())
}

/// Writes the stubs, and returns the flags that have rustc link with them.
pub fn stand_in_for_frameworks(target_directory: &Path) -> Result<Vec<OsString>> {
    let stubs = target_directory.join("apple-frameworks");
    for (name, _) in FRAMEWORKS {
        let stub = format!(
            "--- !tapi-tbd\n\
             tbd-version: 4\n\
             targets: [ x86_64-macos, arm64-macos ]\n\
             install-name: '/System/Library/Frameworks/{name}.framework/Versions/A/{name}'\n\
             ...\n"
        );
        let directory = stubs.join(format!("{name}.framework"));
        fs::create_dir_all(&directory)
            .and_then(|()| fs::write(directory.join(format!("{name}.tbd")), stub))
            .with_context(|| format!("cannot write to `{}`", directory.display()))?;
    }
    let mut search = OsString::from("-Lframework=");
    search.push(stubs);
    Ok(vec![search, "-Clink-args=-undefined dynamic_lookup".into()])
}

/// The linker has let every missing symbol pass, and one that no framework has would stop the launch.
pub fn check_unresolved_symbols(binary: &Path) -> Result<()> {
    let strays = binary::inspect(binary, |file| {
        let File::MachO64(file) = file else { bail!("`{}` is not for macOS", binary.display()) };
        let unresolved = file.symbols().filter(|symbol| {
            let library = symbol.macho_symbol().library_ordinal(file.endian());
            let names_no_library = [macho::SELF_LIBRARY_ORDINAL, macho::DYNAMIC_LOOKUP_ORDINAL];
            symbol.is_undefined() && names_no_library.contains(&library)
        });
        let names = unresolved.flat_map(|symbol| symbol.name());
        Ok(names.filter(|name| !is_in_a_framework(name)).map(String::from).collect::<Vec<_>>())
    })?;
    ensure!(
        strays.is_empty(),
        "the binary for macOS uses {}, which cannot be found without Apple's SDK: package on a Mac, \
         or set SDKROOT",
        strays.join(", ")
    );
    Ok(())
}

fn is_in_a_framework(symbol: &str) -> bool {
    let mut prefixes = FRAMEWORKS.iter().flat_map(|(_, prefixes)| *prefixes);
    prefixes.any(|prefix| symbol.starts_with(prefix))
}
