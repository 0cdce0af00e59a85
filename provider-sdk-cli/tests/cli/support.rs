//! Running the tool, and a package for it to work in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use provider_sdk::Server;
use tempfile::TempDir;

/// How a command ended.
pub struct Outcome {
    /// -1 if a signal ended it.
    pub code: i32,
    /// Standard output, then standard error.
    pub text: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Self { code: output.status.code().unwrap_or(-1), text }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.text.contains(words), "{words:?} is not in:\n{}", self.text);
        self
    }

    /// The lines that start with `label`, without it.
    pub fn lines(&self, label: &str) -> Vec<&str> {
        self.text.lines().filter_map(|line| line.strip_prefix(label)).collect()
    }
}

/// `cargo provider ARGS` in `directory`.
pub fn tool(directory: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-provider"));
    command.args(["provider", "--color=never"]).args(args).current_dir(directory);
    command
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A directory of files.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::with_prefix("cargo provider ").unwrap())
    }

    /// A provider's package that is never built: `now` stands in for its binary.
    pub fn with_package() -> Self {
        let scratch = Self::new();
        scratch.add_package("", "terraform-provider-shop");
        scratch
    }

    pub fn add_package(&self, directory: &str, name: &str) {
        let manifest = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n");
        self.write(&format!("./{directory}/Cargo.toml"), manifest);
        self.write(&format!("./{directory}/src/main.rs"), "");
    }

    /// Makes `server` the provider under development.
    pub fn now<C: Send + Sync + 'static>(&self, server: Server<C>) {
        self.write("now.json", server.describe().unwrap());
    }

    /// Runs the tool on the provider that `now` set.
    pub fn run(&self, args: &[&str]) -> Outcome {
        Outcome::of(tool(self.root(), args).arg("--prebuilt").arg(self.path("now.json")))
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

/// Each file below `directory`, by its relative path.
pub fn files(directory: &Path) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(directory).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let below = files(&entry.path()).into_iter();
            found.extend(below.map(|(path, text)| (format!("{name}/{path}"), text)));
        } else {
            found.insert(name, fs::read_to_string(entry.path()).unwrap());
        }
    }
    found
}

/// `text` as PowerShell's `>` saves it.
pub fn utf16(text: &str) -> Vec<u8> {
    let text = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}
