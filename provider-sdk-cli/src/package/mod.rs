//! `cargo provider package`.

mod apple;
mod assets;
mod binary;
mod cross;
mod fallback;
mod platform;
mod signature;
mod static_linking;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use self::assets::{Entry, Release};
use self::platform::Platform;
use crate::description::Description;
use crate::project::{self, Build, BuildFlags, Project};
use crate::status;

#[derive(clap::Args)]
pub struct Package {
    /// Where to write; zips of the same version that are there already join the checksums
    #[arg(long, value_name = "DIR", default_value = "dist")]
    out: PathBuf,

    /// Build for the six platforms that the registry recommends, with cargo-zigbuild
    #[arg(long, conflicts_with = "prebuilt")]
    all_platforms: bool,

    /// Build for these platforms, such as freebsd_amd64, with cargo-zigbuild; may be repeated
    #[arg(long, value_name = "OS_ARCH", value_delimiter = ',', conflicts_with = "prebuilt")]
    #[arg(value_parser = Platform::named)]
    platform: Vec<Platform>,

    /// Build for this Rust target with cargo alone; may be repeated [default: this machine]
    #[arg(long, value_name = "TRIPLE")]
    target: Vec<String>,

    /// Sign the checksums with this GPG key, whose passphrase may be in GPG_PASSPHRASE
    #[arg(long, value_name = "KEY")]
    sign: Option<String>,

    /// Only sum up and sign what earlier runs wrote, as on other machines
    #[arg(long, conflicts_with_all = ["target", "prebuilt", "all_platforms", "platform"])]
    no_build: bool,

    #[command(flatten)]
    build: BuildFlags,
}

/// How a platform's binary is built.
enum Way<'a> {
    ThisMachine,
    Cargo { target: &'a str },
    Zig,
}

impl Package {
    pub fn execute(self) -> Result<ExitCode> {
        let project = self.build.project()?;
        let release = if self.no_build {
            Release::find(&self.out, project.version())?
        } else {
            self.build_release(&project)?
        };
        let sums = release.write_sums()?;
        written(&sums);
        match &self.sign {
            Some(key) => written(&signature::sign(&sums, key)?),
            None => status::note("a registry wants the checksums signed: pass `--sign KEY`"),
        }
        Ok(ExitCode::SUCCESS)
    }

    fn build_release(&self, project: &Project<'_>) -> Result<Release> {
        let host = project::host_target()?;
        let binaries = self.build_binaries(project, &host)?;
        // Only a binary that runs here can tell the provider's name and protocols.
        let native = Platform::of_target(&host).ok().and_then(|native| binaries.get(&native));
        let runnable = native.cloned().map_or_else(|| project.binary(), Ok)?;
        let description = Description::of_binary(&runnable)?;

        let out = &self.out;
        let release = Release::new(out, &description.name, project.version());
        // Nothing is written until every platform's files are known to be right.
        let mut zips = Vec::new();
        for (platform, binary) in &binaries {
            let mut files = entries(&release, platform, binary)?;
            files.extend(fallback::entries(&description, project.directory(), platform)?);
            zips.push((platform, files));
        }
        std::fs::create_dir_all(out).with_context(|| format!("cannot make `{}`", out.display()))?;
        for (platform, entries) in zips {
            status::progress("Packaging", format_args!("{} for {platform}", description.name));
            written(&release.write_zip(platform, &entries)?);
        }
        written(&release.write_manifest(&description.protocols)?);
        Ok(release)
    }

    fn build_binaries(
        &self,
        project: &Project<'_>,
        host: &str,
    ) -> Result<BTreeMap<Platform, PathBuf>> {
        let ways = self.ways(host)?;
        if self.build.prebuilt.is_some() {
            let native = Platform::of_target(host)?;
            ensure!(
                ways.keys().eq([&native]),
                "a `--prebuilt` binary must be for this machine: leave out `--target`"
            );
            return Ok([(native, project.binary()?)].into());
        }
        let with_zig = ways.iter().filter(|(_, way)| matches!(way, Way::Zig));
        cross::check_toolchain(&with_zig.map(|(platform, _)| *platform).collect::<Vec<_>>())?;

        let mut binaries = BTreeMap::new();
        for (platform, way) in ways {
            let release = Build { profile: "release", ..Build::default() };
            let binary = match way {
                Way::ThisMachine if platform.system == "linux" => {
                    static_linking::build(project, release)
                }
                Way::ThisMachine => project.build(&release),
                Way::Cargo { target } => project.build(&Build { target: Some(target), ..release }),
                Way::Zig => cross::build(project, &platform, release),
            };
            binaries.insert(platform, binary?);
        }
        Ok(binaries)
    }

    fn ways(&self, host: &str) -> Result<BTreeMap<Platform, Way<'_>>> {
        let recommended = Platform::recommended().filter(|_| self.all_platforms);
        let with_zig = recommended.chain(self.platform.iter().copied());
        let mut ways: BTreeMap<_, _> = with_zig.map(|platform| (platform, Way::Zig)).collect();
        for target in &self.target {
            let platform = Platform::of_target(target)?;
            if let Some(Way::Cargo { target: other }) = ways.insert(platform, Way::Cargo { target })
            {
                bail!("{other} and {target} are both {platform}: keep one");
            }
        }
        if ways.is_empty() {
            ways.insert(Platform::of_target(host)?, Way::ThisMachine);
        }
        Ok(ways)
    }
}

/// What goes into a platform's zip.
fn entries(release: &Release, platform: &Platform, binary: &Path) -> Result<Vec<Entry>> {
    // `--prebuilt` may name a script, which has no architecture and links nothing.
    if platform.system == "windows" || !binary::is_script(binary) {
        binary::check(binary, platform)?;
        static_linking::warn_unless_static(binary, platform)?;
    }
    Ok(vec![release.provider_entry(platform, binary)])
}

fn written(path: &Path) {
    status::progress("Wrote", status::relative(path));
}
