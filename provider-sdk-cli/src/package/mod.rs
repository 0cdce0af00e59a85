//! `cargo provider package`.

mod assets;
mod platform;
mod signature;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use self::assets::Release;
use crate::description::Description;
use crate::project::{self, BuildFlags, Project};
use crate::status;

#[derive(clap::Args)]
pub struct Package {
    /// Where to write; zips of the same version that are there already join the checksums
    #[arg(long, value_name = "DIR", default_value = "dist")]
    out: PathBuf,

    /// Build for this target; may be repeated [default: this machine]
    #[arg(long, value_name = "TRIPLE")]
    target: Vec<String>,

    /// Sign the checksums with this GPG key, whose passphrase may be in GPG_PASSPHRASE
    #[arg(long, value_name = "KEY")]
    sign: Option<String>,

    /// Only sum up and sign what earlier runs wrote, as on other machines
    #[arg(long, conflicts_with_all = ["target", "prebuilt"])]
    no_build: bool,

    #[command(flatten)]
    build: BuildFlags,
}

impl Package {
    pub fn execute(self) -> Result<ExitCode> {
        let project = self.build.project()?;
        let release = match self.no_build {
            true => Release::find(&self.out, project.version())?,
            false => self.build_release(&project)?,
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
        let mut targets = BTreeMap::new();
        for target in &self.target {
            let platform = platform::of(target)?;
            if let Some(other) = targets.insert(platform.clone(), Some(&**target)) {
                bail!("{} and {target} are both {platform}: keep one", other.unwrap_or(&host));
            }
        }
        if targets.is_empty() {
            targets.insert(platform::of(&host)?, None);
        }
        let native = platform::of(&host).unwrap_or_default();
        ensure!(
            self.build.prebuilt.is_none() || targets.keys().eq([&native]),
            "a `--prebuilt` binary must be for this machine: leave out `--target`"
        );

        let mut binaries = BTreeMap::new();
        for (platform, target) in targets {
            binaries.insert(platform, project.build("release", target)?);
        }
        // Only a binary that runs here can tell the provider's name and protocols.
        let runnable = binaries.get(&native).cloned().map_or_else(|| project.binary(), Ok)?;
        let description = Description::of_binary(&runnable)?;

        let out = &self.out;
        std::fs::create_dir_all(out).with_context(|| format!("cannot make `{}`", out.display()))?;
        let release = Release::new(out, &description.name, project.version());
        for (platform, binary) in &binaries {
            status::progress("Packaging", format_args!("{} for {platform}", description.name));
            written(&release.write_zip(platform, binary)?);
        }
        written(&release.write_manifest(&description.protocols)?);
        Ok(release)
    }
}

fn written(path: &Path) {
    status::progress("Wrote", status::relative(path));
}
