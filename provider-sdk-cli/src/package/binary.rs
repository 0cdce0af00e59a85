//! What a program's file says about where it runs.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use object::read::elf::{Dyn, ElfFile, FileHeader};
use object::{Architecture, BinaryFormat, File, FileFlags, Object, ObjectKind, elf};

use super::platform::Platform;
use crate::status;

/// Fails unless the file is a program with the format and the architecture of `platform`.
pub fn check(path: &Path, platform: &Platform) -> Result<()> {
    inspect(path, |file| {
        let is_program = match file.kind() {
            ObjectKind::Executable => true,
            // ELF counts a position-independent program as a library.
            ObjectKind::Dynamic => file.format() == BinaryFormat::Elf && file.entry() != 0,
            _ => false,
        };
        ensure!(is_program, "it is a library or an object file");
        let systems = systems(file);
        let architecture = architecture(file);
        ensure!(
            systems.contains(&platform.system) && architecture == platform.architecture,
            "it was built for {}_{architecture}",
            systems[0]
        );
        Ok(())
    })
    .with_context(|| format!("`{}` is no program for {platform}", status::relative(path)))
}

pub fn is_script(path: &Path) -> bool {
    fs::read(path).is_ok_and(|bytes| bytes.starts_with(b"#!"))
}

/// The shared libraries that an ELF program needs, which are none if it is static.
pub fn shared_libraries(path: &Path) -> Result<Vec<String>> {
    inspect(path, |file| match file {
        File::Elf32(elf) => needed(elf),
        File::Elf64(elf) => needed(elf),
        _ => bail!("`{}` is no Linux program", status::relative(path)),
    })
}

pub fn inspect<T>(path: &Path, look: impl FnOnce(&File<'_>) -> Result<T>) -> Result<T> {
    let bytes = fs::read(path).with_context(|| format!("cannot read `{}`", path.display()))?;
    look(&File::parse(&*bytes).context("it is not a whole ELF, Mach-O or PE file")?)
}

/// The systems that the file may be for, the likeliest first.
fn systems(file: &File<'_>) -> &'static [&'static str] {
    let has_freebsd_mark =
        matches!(file.flags(), FileFlags::Elf { os_abi: elf::ELFOSABI_FREEBSD, .. });
    match file.format() {
        BinaryFormat::MachO => &["darwin"],
        BinaryFormat::Pe => &["windows"],
        _ if has_freebsd_mark || file.section_by_name(".note.tag").is_some() => &["freebsd"],
        _ => &["linux", "openbsd", "netbsd", "solaris"],
    }
}

fn architecture(file: &File<'_>) -> &'static str {
    match file.architecture() {
        Architecture::X86_64 => "amd64",
        Architecture::Aarch64 => "arm64",
        Architecture::I386 => "386",
        Architecture::Arm => "arm",
        Architecture::PowerPc64 if file.is_little_endian() => "ppc64le",
        Architecture::Riscv64 => "riscv64",
        Architecture::S390x => "s390x",
        _ => "unknown",
    }
}

fn needed<Header: FileHeader>(file: &ElfFile<'_, Header>) -> Result<Vec<String>> {
    let endian = file.endian();
    let sections = file.elf_section_table();
    let Some((entries, names)) = sections.dynamic(endian, file.data())? else {
        return Ok(Vec::new());
    };
    let names = sections.strings(endian, file.data(), names)?;
    let libraries = entries.iter().filter(|entry| entry.tag32(endian) == Some(elf::DT_NEEDED));
    libraries
        .map(|entry| Ok(String::from_utf8_lossy(entry.string(endian, names)?).into()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::host_target;

    #[test]
    fn a_program_fits_its_own_platform_alone() {
        let this_test = std::env::current_exe().unwrap();
        let here = Platform::of_target(&host_target().unwrap()).unwrap();
        check(&this_test, &here).unwrap();
        let others = Platform::recommended().chain(Platform::named("freebsd_amd64"));
        for other in others.filter(|other| *other != here) {
            let error = format!("{:#}", check(&this_test, &other).unwrap_err());
            assert!(error.ends_with(&format!("for {other}: it was built for {here}")), "{error}");
        }

        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("program");
        for bytes in [&b""[..], b"#!/bin/sh\n", &fs::read(&this_test).unwrap()[..100]] {
            fs::write(&path, bytes).unwrap();
            assert!(format!("{:#}", check(&path, &here).unwrap_err()).contains("not a whole ELF"));
        }
    }
}
