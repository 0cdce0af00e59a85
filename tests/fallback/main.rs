//! Another provider's binary behind a Rust one.

#![cfg(unix)]

mod client;
mod concepts;
mod faults;
mod go;
mod life;
mod moving;
mod provider_block;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use provider_sdk_testing::{Cli, Installer, Plugin, Workspace};

const PAIR: &str = env!("CARGO_BIN_EXE_terraform-provider-pair");
const ELDER: &str = env!("CARGO_BIN_EXE_terraform-provider-elder");

fn go_binary(name: &str, version: &str) -> PathBuf {
    Installer::new().conda_provider(name, version).unwrap()
}

/// Makes the launched pair the provider `name`. `rust` is its one resource in Rust, or empty.
fn use_pair(tf: &mut Workspace, name: &str, child: impl AsRef<Path>, rust: &str) {
    tf.provider(Plugin::binary_as(name, PAIR));
    tf.env("PAIR_NAME", name).env("PAIR_CHILD", child.as_ref()).env("PAIR_RUST", rust);
}

/// `elder_note` in Rust, and the rest in the provider `elder`.
fn elder_on(cli: Cli) -> Workspace {
    let mut tf = Workspace::on(cli, Plugin::binary_as("elder", PAIR));
    use_pair(&mut tf, "elder", ELDER, "note");
    keep_journal(&mut tf);
    tf
}

fn elder() -> Workspace {
    elder_on(Cli::terraform())
}

fn keep_journal(tf: &mut Workspace) {
    let path = journal_path(tf);
    tf.env("ELDER_JOURNAL", path);
}

fn journal_path(tf: &Workspace) -> PathBuf {
    tf.scratch().join("journal")
}

/// The rest of each line that the child has noted and that starts with `word`.
fn journal(path: &Path, word: &str) -> Vec<String> {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.lines().filter_map(|line| Some(line.strip_prefix(word)?.trim().to_owned())).collect()
}

fn noted(tf: &Workspace, word: &str) -> Vec<String> {
    journal(&journal_path(tf), word)
}

fn script(dir: &Path, body: &str) -> PathBuf {
    let path = dir.join("child");
    fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

fn machine(name: &str, order: &str) -> String {
    format!("resource elder_machine {name} {{\n name = \"{name}\"\n order = \"{order}\"\n}}\n")
}

const NOTE: &str = "resource elder_note a { text = \"a\" }\n";
