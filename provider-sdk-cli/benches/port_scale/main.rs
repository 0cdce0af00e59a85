//! `cargo provider port` on a very large schema. It reads CPU times from `/proc`, so it needs Linux.

mod derives;
mod launch;
mod whole;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;

#[derive(Parser)]
struct Arguments {
    /// What `terraform providers schema -json` printed for one provider.
    schema: PathBuf,

    /// Time the derives on samples of this many resources: the first beside serde's, and the
    /// others beside the first.
    #[arg(long, value_delimiter = ',', value_name = "COUNT,...")]
    derives: Vec<usize>,

    /// Build the whole port, compare its schema, and time its launch beside this Go binary.
    #[arg(long, value_name = "BINARY")]
    go: Option<PathBuf>,

    /// Where to write and build.
    #[arg(long, default_value = concat!(env!("CARGO_TARGET_TMPDIR"), "/port-scale"))]
    dir: PathBuf,

    /// The root of the SDK's repository.
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/.."))]
    sdk: PathBuf,

    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

struct Bench {
    file: PathBuf,
    address: String,
    schema: Value,
    dir: PathBuf,
    sdk: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { schema: file, derives, go, dir, sdk, .. } = Arguments::parse();
    ensure!(!derives.is_empty() || go.is_some(), "give `--derives`, `--go` or both");
    let (address, schema) = only_provider(&fs::read(&file)?)?;
    let bench =
        Bench { file, address, schema, dir: std::path::absolute(dir)?, sdk: sdk.canonicalize()? };
    if !derives.is_empty() {
        derives::compare(&bench, &derives)?;
    }
    go.map_or(Ok(()), |go| whole::compare(&bench, &go))
}

fn only_provider(json: &[u8]) -> Result<(String, Value)> {
    let mut all: Value = serde_json::from_slice(json)?;
    let first = all["provider_schemas"].as_object_mut().and_then(|all| all.iter_mut().next());
    first.map(|(address, schema)| (address.clone(), schema.take())).context("no provider")
}

impl Bench {
    /// Ports into a fresh directory.
    fn port(&self, name: &str, flags: &[&str]) -> Result<PathBuf> {
        let out = self.dir.join(name);
        if out.exists() {
            fs::remove_dir_all(&out)?;
        }
        let mut port = Command::new(env!("CARGO_BIN_EXE_cargo-provider"));
        port.arg("port").arg(&self.file).arg("--out").arg(&out).arg("--sdk").arg(&self.sdk);
        cpu_seconds(port.arg("--quiet").args(flags))?;
        fs::copy(self.sdk.join("Cargo.lock"), out.join("Cargo.lock"))?;
        Ok(out)
    }

    /// Cargo in `project`, without debug information or incremental compilation.
    fn cargo(&self, project: &Path, target: &str, args: &[&str]) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(args).current_dir(project).env("CARGO_TARGET_DIR", self.dir.join(target));
        cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
        cargo
    }
}

/// Runs `command`, and returns the user and system time of it and its descendants.
fn cpu_seconds(command: &mut Command) -> Result<f64> {
    fn of_children() -> Result<f64> {
        const TICKS_PER_SECOND: f64 = 100.0;
        let stat = fs::read_to_string("/proc/self/stat")?;
        let (_, fields) = stat.rsplit_once(") ").context("cannot read /proc/self/stat")?;
        let ticks: Result<f64, _> = fields.split(' ').skip(13).take(2).map(str::parse::<f64>).sum();
        Ok(ticks? / TICKS_PER_SECOND)
    }
    let before = of_children()?;
    ensure!(command.status()?.success(), "{command:?} failed");
    Ok(of_children()? - before)
}
