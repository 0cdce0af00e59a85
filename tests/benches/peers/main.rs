//! Runs the null provider and its peers turn about, and prints medians and ratios. Linux only.
//!
//! Arguments: `NAME=PATH` adds a peer's binary, `ours=PATH` and `Go=PATH` replace those two, and
//! the names of groups select those groups. `NAME:http=PATH` gives a peer's `http` provider.

mod calls;
mod commands;
mod http;
mod process;
mod table;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use provider_sdk_testing::{Cli, Installer};

use calls::History::{AfterSlowCalls, Fresh};
use commands::Project;
use process::Process;
use table::Table;

const GROUPS: [&str; 7] = ["launch", "calls", "http", "growth", "plan", "thousand", "build"];

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|argument| argument == "--bench") {
        return;
    }
    let mut groups = Vec::new();
    let mut peers = Vec::new();
    let mut http_peers = HashMap::new();
    for argument in env::args().skip(1).filter(|argument| argument != "--bench") {
        match argument.split_once('=') {
            Some((name, path)) => {
                let path = workspace().join(path);
                assert!(path.is_file(), "{} is no file", path.display());
                match name.strip_suffix(":http") {
                    Some(name) => drop(http_peers.insert(name.to_owned(), path)),
                    None => peers.push((name.to_owned(), path)),
                }
            }
            None if GROUPS.contains(&&*argument) => groups.push(argument),
            None => panic!("`{argument}` is neither NAME=PATH nor one of {GROUPS:?}"),
        }
    }
    if groups.is_empty() {
        groups.extend(GROUPS.into_iter().filter(|group| *group != "build").map(String::from));
    }
    let mut given_or = |name: &str, find: fn() -> PathBuf| {
        let given = peers.iter().position(|(peer, _)| peer == name);
        given.map_or_else(|| (name.to_owned(), find()), |at| peers.remove(at))
    };
    let go = || Installer::new().conda_provider("null", "3.3.0").unwrap();
    let mut providers = vec![given_or("ours", || build(None)), given_or("Go", go)];
    providers.extend(peers);

    let table = Table::new(providers);
    table
        .rows(["binary, MB"], 1, |binary| Some([fs::metadata(binary).unwrap().len() as f64 / 1e6]));
    for group in groups {
        match &*group {
            "launch" => launch(&table),
            "calls" => instances(&table),
            "http" => http_reads(&table, http_peers.clone()),
            "growth" => growth(&table),
            "plan" => plan(&table),
            "thousand" => thousand(&table),
            _ => cold_build(),
        }
    }
}

fn launch(table: &Table) {
    table.rows(["launch to handshake, with TLS, ms"], 51, |binary| {
        Some([milliseconds(Process::launch(binary).launch_time)])
    });
}

/// The slow calls are large ones, so memory is measured in a process without them.
fn instances(table: &Table) {
    let measure = |binary: &Path, instances, triggers| {
        let [cpu, _] = calls::measure(binary, AfterSlowCalls, instances, triggers);
        let [_, memory] = calls::measure(binary, Fresh, instances, triggers);
        Some([cpu, memory])
    };
    let names = ["CPU per instance, after slow calls, ms", "peak memory after 300 instances, MB"];
    table.rows(names, 7, |binary| measure(binary, 300, 1));
    let names = ["the same CPU with 1,000 triggers, ms", "peak memory with 1,000 triggers, MB"];
    table.rows(names, 5, |binary| measure(binary, 5, 1000));
}

fn http_reads(table: &Table, mut binaries: HashMap<String, PathBuf>) {
    let ours = || env!("CARGO_BIN_EXE_terraform-provider-http").into();
    let go = || Installer::new().conda_provider("http", "3.6.0").unwrap();
    binaries.entry("ours".into()).or_insert_with(ours);
    binaries.entry("Go".into()).or_insert_with(go);
    table.rows(["CPU per read that awaits an HTTP answer, ms"], 7, |null| {
        Some([http::cpu_per_read(binaries.get(table.name_of(null))?)])
    });
}

fn growth(table: &Table) {
    let names = [
        "CPU per instance with 10,000 triggers, ms",
        "CPU per instance with 100,000 triggers, ms",
        "growth of CPU, times",
        "peak memory with 10,000 triggers, MB",
        "peak memory with 100,000 triggers, MB",
        "growth of peak memory, times",
    ];
    table.rows(names, 5, |binary| {
        // Go would take minutes, and tf-provider refuses so large a request.
        (binary == table.ours()).then(|| {
            let [[cpu, memory], [more_cpu, more_memory]] =
                [10_000, 100_000].map(|triggers| calls::measure(binary, Fresh, 3, triggers));
            [cpu, more_cpu, more_cpu / cpu, memory, more_memory, more_memory / memory]
        })
    });
}

fn plan(table: &Table) {
    let cli = Cli::terraform();
    table.rows(["`terraform plan` of one resource, ms"], 15, |binary| {
        Some([milliseconds(Project::new(&cli, binary, 1).time(&["plan"], "1 to add"))])
    });
}

fn thousand(table: &Table) {
    let cli = Cli::terraform();
    let names = ["`terraform apply` of 1,000 new resources, s", "`terraform plan` of those, s"];
    table.rows(names, 3, |binary| {
        let project = Project::new(&cli, binary, 1000);
        let apply = project.time(&["apply", "-auto-approve"], "1000 added");
        Some([apply, project.time(&["plan"], "No changes")].map(|time| time.as_secs_f64()))
    });
}

fn cold_build() {
    let (target, started) = (tempfile::tempdir().unwrap(), Instant::now());
    build(Some(target.path()));
    println!("| cold release build, s | {:.0} |", started.elapsed().as_secs_f64());
}

/// Builds the null provider as an author would, and returns the binary.
fn build(target: Option<&Path>) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "-p", "terraform-provider-null", "--message-format=json"]);
    cargo.current_dir(workspace()).envs(target.map(|target| ("CARGO_TARGET_DIR", target)));
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let executable = |message: serde_json::Value| Some(message["executable"].as_str()?.into());
    messages.flatten().find_map(executable).unwrap()
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn milliseconds(time: std::time::Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
