//! `cargo provider openapi` on large descriptions. It reads memory use from `/proc`, so it needs
//! Linux. Nothing here contacts an API: examples are only validated.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::{Map, Value, json};

#[derive(Parser)]
struct Arguments {
    /// The main file of each description.
    #[arg(required = true)]
    descriptions: Vec<PathBuf>,

    /// Also time 1, 2, 4 and 8 copies of the first description, which must be a single file.
    #[arg(long)]
    growth: bool,

    /// Also run rustfmt, clippy and the tests of each provider.
    #[arg(long)]
    build: bool,

    /// Where to write and build.
    #[arg(long, default_value = concat!(env!("CARGO_TARGET_TMPDIR"), "/openapi-scale"))]
    dir: PathBuf,

    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

const SDK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

struct Run {
    seconds: f64,
    megabytes: f64,
    report: String,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    fs::create_dir_all(&arguments.dir)?;
    for (position, description) in arguments.descriptions.iter().enumerate() {
        let out = arguments.dir.join(format!("provider-{position}"));
        let Run { seconds, megabytes, report } = generate(description, &out)?;
        let summary = report.lines().find_map(|line| line.trim().strip_prefix("Generated "));
        println!("{}: {}", description.display(), summary.unwrap_or_default());
        println!("  {seconds:.2} s, {megabytes:.0} MB");

        let items = manageable_items(&paths(description)?);
        let is_resource = |item: &String| {
            let mut resources = report.lines().filter(|line| line.trim().starts_with("Resource "));
            resources.any(|line| line.split(", ").any(|part| part == format!("at {item}")))
        };
        let missed: Vec<_> = items.iter().filter(|item| !is_resource(item)).collect();
        let found = items.len() - missed.len();
        println!("  {found} of {} collections are resources; missed: {missed:?}", items.len());
        if arguments.build {
            build(&out, &arguments.dir.join("target"))?;
        }
    }
    if arguments.growth {
        growth(&arguments.descriptions[0], &arguments.dir)?;
    }
    Ok(())
}

fn generate(description: &Path, out: &Path) -> Result<Run> {
    if out.exists() {
        fs::remove_dir_all(out)?;
    }
    let log = out.with_extension("txt");
    let mut tool = Command::new(env!("CARGO_BIN_EXE_cargo-provider"));
    tool.args(["openapi", "--color=never", "--name=large", "--sdk", SDK, "--out"])
        .args([out, description]);
    let start = Instant::now();
    let mut child = tool.stderr(File::create(&log)?).spawn()?;
    let mut kilobytes = 0.0;
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        kilobytes = peak.and_then(|peak| peak.trim().parse().ok()).unwrap_or(kilobytes);
        std::thread::sleep(Duration::from_millis(2));
    }
    let seconds = start.elapsed().as_secs_f64();
    let report = fs::read_to_string(log)?;
    ensure!(child.wait()?.success(), "{report}");
    Ok(Run { seconds, megabytes: kilobytes / 1000.0, report })
}

fn paths(description: &Path) -> Result<Map<String, Value>> {
    let text = fs::read_to_string(description)?;
    let whole: Value = serde_json::from_str(&text).or_else(|_| serde_saphyr::from_str(&text))?;
    whole["paths"].as_object().cloned().context("no paths")
}

/// Counts without the generator: each path that ends in parameters and has GET and DELETE, where the
/// path before those parameters has POST.
fn manageable_items(paths: &Map<String, Value>) -> Vec<String> {
    let unnamed = |path: &str| -> Vec<String> {
        path.split('/').map(|it| if it.starts_with('{') { "{}" } else { it }.to_owned()).collect()
    };
    let posts = paths.iter().filter(|(_, item)| item.get("post").is_some());
    let posts: Vec<_> = posts.map(|(path, _)| unnamed(path)).collect();
    let is_item = |path: &str| {
        let mut collection = unnamed(path);
        while collection.pop_if(|last| last == "{}").is_some() {}
        path.ends_with('}') && posts.contains(&collection)
    };
    let items =
        paths.iter().filter(|(_, it)| it.get("get").is_some() && it.get("delete").is_some());
    items.map(|(path, _)| path.clone()).filter(|path| is_item(path)).collect()
}

fn build(project: &Path, target: &Path) -> Result<()> {
    fs::copy(Path::new(SDK).join("Cargo.lock"), project.join("Cargo.lock"))?;
    // Or rustfmt would take this repository's settings, from a directory above.
    fs::write(project.join("rustfmt.toml"), "")?;
    for command in ["fmt --all --check", "clippy --workspace --all-targets -- -D warnings", "test"]
    {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(command.split(' ')).current_dir(project).env("CARGO_TARGET_DIR", target);
        let start = Instant::now();
        ensure!(
            cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").status()?.success(),
            "{cargo:?} failed"
        );
        println!("  cargo {command}: passed in {:.0} s", start.elapsed().as_secs_f64());
    }
    Ok(())
}

/// Each copy is a file of its own, below a prefix of its own, so that no two share any work.
fn growth(description: &Path, dir: &Path) -> Result<()> {
    let paths = paths(description)?;
    let mut first = None;
    for count in [1, 2, 4, 8] {
        let mut all = Map::new();
        for copy in 0..count {
            fs::copy(description, dir.join(format!("copy-{copy}")))?;
            for path in paths.keys() {
                let reference = format!("copy-{copy}#/paths/{}", path.replace('/', "~1"));
                all.insert(format!("/copy{copy}{path}"), json!({ "$ref": reference }));
            }
        }
        let main = dir.join("copies.json");
        fs::write(&main, json!({ "openapi": "3.0.3", "paths": all }).to_string())?;
        let Run { seconds, megabytes, .. } = generate(&main, &dir.join("copies"))?;
        let ratio = seconds / *first.get_or_insert(seconds);
        println!("{count} copies: {seconds:.2} s, {ratio:.1} times one; {megabytes:.0} MB");
    }
    Ok(())
}
