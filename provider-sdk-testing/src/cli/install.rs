//! The user's cache of programs.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fmt};

use super::makers::Release;
use super::release::{self, Mirror};
use super::version::Requirement;
use super::{Cli, Product, Version, executable, platform, while_doing};

/// Finds programs, and installs the missing ones into a cache.
///
/// Each is installed once, also when many threads or processes ask at the same time.
#[derive(Clone, Debug)]
pub struct Installer {
    cache: PathBuf,
    search_path: OsString,
    mirror: Mirror,
}

impl Default for Installer {
    fn default() -> Self {
        Self::new()
    }
}

impl Installer {
    /// Searches `PATH`, and installs into `PROVIDER_SDK_CACHE` or else `provider-sdk` in the user's
    /// cache directory.
    pub fn new() -> Self {
        let variable = |name| env::var_os(name).filter(|dir| !dir.is_empty()).map(PathBuf::from);
        let cache = variable("PROVIDER_SDK_CACHE").unwrap_or_else(|| {
            let caches = variable(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" });
            let caches = caches.or_else(|| Some(env::home_dir()?.join(".cache")));
            caches.unwrap_or_else(env::temp_dir).join("provider-sdk")
        });
        Self {
            cache,
            search_path: env::var_os("PATH").unwrap_or_default(),
            mirror: Mirror::default(),
        }
    }

    /// Installs into `dir` instead.
    #[must_use]
    pub fn cache(mut self, dir: impl Into<PathBuf>) -> Self {
        self.cache = dir.into();
        self
    }

    /// Looks for the CLIs, `micromamba` and `conda` in these directories instead of `PATH`.
    #[must_use]
    pub fn search_path(mut self, directories: impl Into<OsString>) -> Self {
        self.search_path = directories.into();
        self
    }

    /// Downloads from a mirror of the makers' site: the URL above the directory of each version.
    /// It must also hold the signatures of the checksums.
    #[must_use]
    pub fn release_site(mut self, url: impl Into<String>) -> Self {
        self.mirror.site = Some(url.into());
        self
    }

    /// Expects downloads to be signed with this RSA key instead of HashiCorp's or OpenTofu's.
    /// `key` is what `gpg --armor --export` prints.
    #[must_use]
    pub fn signing_key(mut self, key: impl Into<String>) -> Self {
        self.mirror.key = Some(key.into());
        self
    }

    /// A CLI that meets `requirement`, such as `"1.5.7"` or `">= 1.12, < 1.14"`.
    ///
    /// The one on `PATH` is used if it fits. Otherwise a pinned version is installed, as by
    /// [`Installer::conda_package`].
    ///
    /// # Errors
    /// If the requirement is malformed, or nothing fits and installing fails.
    pub fn cli(&self, product: Product, requirement: &str) -> io::Result<Cli> {
        let wanted = Requirement::parse(requirement)?;
        let mut on_path = self.search(product.program()).filter_map(|path| Cli::at(path).ok());
        if let Some(cli) = on_path.find(|cli| cli.product == product && wanted.matches(cli.version))
        {
            return Ok(cli);
        }
        let version = wanted.choose(product.known_versions()).ok_or_else(|| {
            io::Error::other(format!(
                "no known release of {product} meets \"{requirement}\"; name an exact version"
            ))
        })?;
        let path = self.install_cli(product, version).map_err(|error| {
            io::Error::other(format!(
                "no {product} on PATH meets \"{requirement}\", and installing {version} failed: \
                 {error}\nInstall {product} {version} and put `{}` on PATH.",
                product.program()
            ))
        })?;
        Ok(Cli { product, version, path })
    }

    /// The directory that holds a conda-forge package and its dependencies; programs are in `bin`.
    ///
    /// If `micromamba` and `conda` are missing or fail, these packages come from their makers'
    /// sites instead: `terraform`, `opentofu`, HashiCorp's providers,
    /// `terraform-provider-postgresql`, `gitea` and `actionlint`. Each download is checked against
    /// its release's checksums, and those against HashiCorp's or OpenTofu's signature where the
    /// release is theirs.
    ///
    /// # Errors
    /// If the package is not in the cache, and neither way installs it.
    pub fn conda_package(&self, name: &str, version: &str) -> io::Result<PathBuf> {
        self.once(name, version, |dir| match (self.conda(), Release::of(name, version)) {
            (Some(conda), Some(release)) => {
                let Err(failure) = conda_create(&conda, dir, name, version) else { return Ok(()) };
                progress(format_args!("{} failed, so trying the release site", conda.display()));
                remove_remains(dir)?;
                release::download(name, &release, &self.mirror, dir)
                    .map_err(while_doing(format!("{failure}\nThe release site failed too")))
            }
            (Some(conda), None) => conda_create(&conda, dir, name, version),
            (None, Some(release)) => release::download(name, &release, &self.mirror, dir),
            (None, None) => Err(io::Error::other(format!(
                "{name} {version} comes from conda-forge: install micromamba or conda"
            ))),
        })
    }

    /// The binary of the package `terraform-provider-NAME`, such as `("random", "3.9.0")`.
    ///
    /// # Errors
    /// As [`Installer::conda_package`].
    pub fn conda_provider(&self, name: &str, version: &str) -> io::Result<PathBuf> {
        let package = format!("terraform-provider-{name}");
        let prefix = self.conda_package(&package, version)?;
        find_file(&prefix, &|path| {
            let named = path.file_name().is_some_and(|n| n.to_string_lossy().starts_with(&package));
            named
                && path
                    .parent()
                    .is_some_and(|dir| dir.ends_with(platform()) || dir.ends_with("bin"))
        })
        .ok_or_else(|| io::Error::other(format!("{} holds no {package}", prefix.display())))
    }

    fn install_cli(&self, product: Product, version: Version) -> io::Result<PathBuf> {
        let program = executable(product.program());
        let prefix = self.conda_package(product.conda_package(), &version.to_string())?;
        find_file(&prefix, &|path| path.ends_with(&program)).ok_or_else(|| {
            io::Error::other(format!("{} holds no {program}; delete it", prefix.display()))
        })
    }

    /// Installs in place, as conda's packages cannot be moved, and marks the directory when done.
    fn once(
        &self,
        name: &str,
        version: &str,
        install: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<PathBuf> {
        let entry = format!("{name}-{version}");
        let plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        if !entry.starts_with(|c: char| c.is_ascii_alphanumeric()) || !entry.chars().all(plain) {
            let message = format!("{name:?} and {version:?} are not a package and its version");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        let dir = std::path::absolute(self.cache.join(&entry))?;
        let marker = dir.join(".installed");
        if marker.exists() {
            return Ok(dir);
        }
        let lock = fs::create_dir_all(&self.cache)
            .and_then(|()| File::create(self.cache.join(format!("{entry}.lock"))))
            .map_err(while_doing(format!(
                "writing to {} (PROVIDER_SDK_CACHE names another place)",
                self.cache.display()
            )))?;
        lock.lock()?;
        if !marker.exists() {
            remove_remains(&dir)?;
            progress(format_args!("Installing {name} {version} into {}", dir.display()));
            install(&dir)?;
            File::create(marker)?;
        }
        Ok(dir)
    }

    fn conda(&self) -> Option<PathBuf> {
        self.search("micromamba").chain(self.search("conda")).next()
    }

    fn search(&self, program: &str) -> impl Iterator<Item = PathBuf> {
        let program = executable(program);
        let candidates = env::split_paths(&self.search_path).map(move |dir| dir.join(&program));
        candidates.filter(|path| path.is_file())
    }
}

fn conda_create(conda: &Path, dir: &Path, name: &str, version: &str) -> io::Result<()> {
    let mut command = Command::new(conda);
    command.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]);
    command.arg("--prefix").arg(dir).arg(format!("{name}={version}")).stdin(Stdio::null());
    let output = command.output().map_err(while_doing(format!("running {}", conda.display())))?;
    if output.status.success() {
        return Ok(());
    }
    let stderr = String::from_utf8_lossy(&output.stderr);
    Err(io::Error::other(format!("{} could not install it:\n{}", conda.display(), stderr.trim())))
}

/// Removes what an installation that failed has left.
fn remove_remains(dir: &Path) -> io::Result<()> {
    if dir.exists() { fs::remove_dir_all(dir) } else { Ok(()) }
}

fn find_file(dir: &Path, wanted: &dyn Fn(&Path) -> bool) -> Option<PathBuf> {
    fs::read_dir(dir).ok()?.flatten().find_map(|entry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => find_file(&entry.path(), wanted),
        _ => Some(entry.path()).filter(|path| wanted(path)),
    })
}

/// Unlike `eprintln!`, this shows while a test runs.
fn progress(message: fmt::Arguments<'_>) {
    let _ = writeln!(io::stderr(), "{message}");
}
