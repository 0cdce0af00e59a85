//! What a Rust front costs a Go provider: runs both turn about, and prints medians. Linux only.
//!
//! Arguments: `plan` and `aws` select those groups, and a number sets the rounds.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use provider_sdk_proto::client::Launcher;
use provider_sdk_testing::{Cli, Driver, Installer};
use tempfile::TempDir;

const PAIR: &str = env!("CARGO_BIN_EXE_terraform-provider-pair");

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let has = |word| arguments.iter().any(|argument| argument == word);
    // `cargo test --all-targets` runs this too, without the flag.
    if !has("--bench") {
        return;
    }
    let rounds = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(11);
    println!("| measure | Go alone | behind Rust | ratio |\n|---|--:|--:|--:|");
    if has("plan") || !has("aws") {
        plan(rounds);
    }
    if has("aws") || !has("plan") {
        aws(rounds);
    }
}

fn plan(rounds: usize) {
    let go = Installer::new().conda_provider("null", "3.3.0").unwrap();
    let config = "resource null_resource a {\n count = 300\n triggers = { n = count.index }\n}";
    let alone = Project::new("null", &go, config);
    let pair = Project::new("null", PAIR.as_ref(), config);
    let both = [&alone, &pair];
    let plan = |side: usize, expected| [both[side].time(&["plan"], &go, expected)];
    compare(["plan of 300 creates, s"], rounds, |side| plan(side, "300 to add"));
    alone.time(&["apply", "-auto-approve"], &go, "300 added");
    let state = |project: &Project| project.dir.path().join("terraform.tfstate");
    fs::copy(state(&alone), state(&pair)).unwrap();
    compare(["plan of 300 unchanged resources, s"], rounds, |side| plan(side, "No changes"));
}

/// The AWS binary calls out when it is configured, so it is only ever asked for its schemas.
fn aws(rounds: usize) {
    let go = Installer::new().conda_provider("aws", "6.46.0").unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let names = ["AWS: launch to schema, s", "AWS: peak memory of all processes then, MB"];
    compare(names, rounds, |side| {
        let child = SingleUse::of(&go);
        let mut command = Command::new(if side == 0 { &go } else { Path::new(PAIR) });
        as_pair(&mut command, "aws", &child.path());
        runtime.block_on(async {
            let started = Instant::now();
            let plugin = Launcher::new(command).launch().await.unwrap();
            let schema = plugin.call("GetProviderSchema", Default::default()).await.unwrap();
            let seconds = started.elapsed().as_secs_f64();
            assert!(schema.len() > 1 << 20);
            let processes = [plugin.id()].into_iter().chain(child.launches());
            let megabytes = processes.map(peak_megabytes).sum();
            plugin.shutdown().await;
            [seconds, megabytes]
        })
    });

    let project = Project::new("aws", PAIR.as_ref(), "resource aws_note a { text = \"a\" }");
    let times = (0..rounds).map(|_| {
        let child = SingleUse::of(&go);
        let seconds = project.time(&["plan"], &child.path(), "1 to add");
        assert_eq!(child.launches().len(), 1);
        seconds
    });
    println!("| AWS: whole plan of one Rust resource, s | | {:.2} | |", median(times.collect()));
}

/// Prints a row for each figure that `measure` gives for side 0, Go alone, and side 1.
fn compare<const N: usize>(names: [&str; N], rounds: usize, measure: impl Fn(usize) -> [f64; N]) {
    let mut samples = [Vec::new(), Vec::new()];
    for round in 0..rounds {
        for side in [round % 2, 1 - round % 2] {
            samples[side].push(measure(side));
        }
    }
    for (row, name) in names.iter().enumerate() {
        let [alone, pair] =
            samples.each_ref().map(|all| median(all.iter().map(|s| s[row]).collect()));
        println!("| {name} | {alone:.2} | {pair:.2} | {:.2} |", pair / alone);
    }
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

fn peak_megabytes(process: u32) -> f64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<f64>().unwrap() * 1024.0 / 1e6
}

fn as_pair(command: &mut Command, name: &str, child: &Path) {
    command.env("PAIR_NAME", name).env("PAIR_CHILD", child).env("PAIR_RUST", "note");
    command.env_remove("TF_LOG");
}

struct Project {
    name: &'static str,
    driver: Driver,
    dir: TempDir,
}

impl Project {
    fn new(name: &'static str, binary: &Path, config: &str) -> Self {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("main.tf"), config).unwrap();
        let mut driver = Driver::new(Cli::terraform(), dir.path()).unwrap();
        driver.binary(&format!("hashicorp/{name}"), binary).unwrap();
        Self { name, driver, dir }
    }

    /// The seconds that a command takes, which must print `expected`.
    fn time(&self, arguments: &[&str], child: &Path, expected: &str) -> f64 {
        let mut command = self.driver.command(arguments).unwrap();
        as_pair(command.arg("-no-color"), self.name, child);
        let started = Instant::now();
        let output = command.output().unwrap();
        let seconds = started.elapsed().as_secs_f64();
        let is_right = String::from_utf8_lossy(&output.stdout).contains(expected);
        assert!(is_right, "{}", String::from_utf8_lossy(&output.stderr));
        seconds
    }
}

/// A script that becomes a binary at its first launch, which is for the schemas, and refuses any
/// later one.
struct SingleUse(TempDir);

impl SingleUse {
    fn of(binary: &Path) -> Self {
        let this = Self(tempfile::tempdir().unwrap());
        fs::write(this.0.path().join("binary"), binary.to_str().unwrap()).unwrap();
        let script = "#!/bin/sh\ncd \"${0%/*}\"\necho $$ >>launches\n\
                      mkdir used && exec \"$(cat binary)\"\n";
        fs::write(this.path(), script).unwrap();
        assert!(Command::new("chmod").arg("+x").arg(this.path()).status().unwrap().success());
        this
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("child")
    }

    /// The ID of each process.
    fn launches(&self) -> Vec<u32> {
        let lines = fs::read_to_string(self.0.path().join("launches")).unwrap_or_default();
        lines.lines().map(|line| line.parse().unwrap()).collect()
    }
}
