//! Which binary the child is, and how it is run.

use std::env::{self, consts};
use std::path::{self, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fmt, io};

use serde_json::{Value as Json, json};

/// Counts the providers above a child, so that one that falls back on itself comes to an end.
const DEPTH_VARIABLE: &str = "PROVIDER_SDK_FALLBACK_DEPTH";
const MAX_DEPTH: u8 = 4;

type Prepare = dyn Fn(&mut Command) + Send + Sync;

/// Another provider's binary, which serves every type that Rust does not have yet. See
/// [`Server::fallback`](crate::Server::fallback).
#[must_use]
pub struct Fallback {
    place: Place,
    pub(super) start_timeout: Duration,
    pub(in crate::server) prepare: Option<Box<Prepare>>,
}

#[derive(Debug)]
enum Place {
    At(PathBuf),
    Beside(String),
}

impl Fallback {
    /// The binary at `path`. A relative path starts at the directory in which Terraform runs.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self::new(Place::At(path.into()))
    }

    /// The binary `name` that ships beside the provider's own, with `.exe` added on Windows.
    ///
    /// Keep it in your package as `fallback/OS_ARCH/NAME`, such as `fallback/linux_amd64/acme-go`.
    /// `cargo test` and `cargo provider` find it there, and `cargo provider package` ships it.
    pub fn beside(name: impl Into<String>) -> Self {
        Self::new(Place::Beside(name.into()))
    }

    /// Sets how long the binary may take to start. The default is Terraform's own: 60 seconds.
    pub fn start_timeout(self, start_timeout: Duration) -> Self {
        Self { start_timeout, ..self }
    }

    fn new(place: Place) -> Self {
        Self { place, start_timeout: Duration::from_secs(60), prepare: None }
    }

    pub(super) fn name(&self) -> String {
        match &self.place {
            Place::At(path) => path.display().to_string(),
            Place::Beside(name) => name.clone(),
        }
    }

    pub(super) fn to_json(&self) -> Json {
        match &self.place {
            Place::At(_) => json!({"at": self.name()}),
            Place::Beside(name) => json!({"beside": name}),
        }
    }

    /// What is wrong with it as a part of the provider `provider`, whatever is on the disk.
    pub(in crate::server) fn fault(&self, provider: &str) -> Option<String> {
        let Place::Beside(name) = &self.place else { return None };
        if name.is_empty() || name.contains(['/', '\\']) {
            return Some(format!("{name:?} is no file name. For a path, use `Fallback::at`."));
        }
        let rest = name.strip_prefix("terraform-provider-")?.strip_prefix(provider)?;
        (rest.is_empty() || rest.starts_with(['_', '.'])).then(|| {
            format!(
                "Terraform would take `{name}` for the provider itself. Call it `{provider}-go`."
            )
        })
    }

    /// An error completes a sentence that starts with the child's name.
    pub(super) fn command(&self) -> Result<Command, String> {
        let depth = env::var(DEPTH_VARIABLE).ok().and_then(|depth| depth.parse().ok()).unwrap_or(0);
        if depth >= MAX_DEPTH {
            return Err("seems to fall back on itself. Name the other provider's binary.".into());
        }
        let places = self.places().map_err(|error| format!("could not be looked for: {error}"))?;
        let Some(path) = places.iter().find(|path| path.exists()) else {
            let places: Vec<_> = places.iter().map(|path| path.display().to_string()).collect();
            return Err(format!("is missing. There is no file at {}", places.join(" or at ")));
        };
        let mut command = Command::new(path);
        if let Some(prepare) = &self.prepare {
            prepare(&mut command);
        }
        command.env(DEPTH_VARIABLE, (depth + 1).to_string());
        Ok(command)
    }

    fn places(&self) -> io::Result<Vec<PathBuf>> {
        let name = match &self.place {
            // A bare name would be looked up in PATH.
            Place::At(path) => return Ok(vec![path::absolute(path)?]),
            Place::Beside(name) => name.trim_end_matches(consts::EXE_SUFFIX),
        };
        let file = format!("{name}{}", consts::EXE_SUFFIX);
        let mut places = vec![env::current_exe()?.canonicalize()?.with_file_name(&file)];
        if let Some(package) = env::var_os("CARGO_MANIFEST_DIR") {
            places.push(PathBuf::from(package).join("fallback").join(platform()).join(&file));
        }
        Ok(places)
    }
}

/// This machine in Terraform's words, such as `darwin_arm64`.
fn platform() -> String {
    let os = if consts::OS == "macos" { "darwin" } else { consts::OS };
    let arch = match consts::ARCH {
        "x86_64" => "amd64",
        "x86" => "386",
        "aarch64" => "arm64",
        other => other,
    };
    format!("{os}_{arch}")
}

impl fmt::Debug for Fallback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fallback").field("place", &self.place).finish_non_exhaustive()
    }
}
