//! The whole port: its build, its schema and its launch.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use provider_sdk_testing::{Plugin, Workspace};
use serde_json::Value;

use crate::{Bench, cpu_seconds, launch, only_provider};

/// The SDK answers from constant tables, so the generated crates need no optimising.
const PROFILE: &str = "\n[profile.dev.package.\"*\"]\nopt-level = 2\n\
    debug-assertions = false\noverflow-checks = false\n";

const LAUNCHES: usize = 7;

pub fn compare(bench: &Bench, go: &Path) -> Result<()> {
    let project = bench.port("whole", &[])?;
    let manifest = project.join("Cargo.toml");
    fs::write(&manifest, fs::read_to_string(&manifest)? + PROFILE)?;
    let cargo = |args| cpu_seconds(&mut bench.cargo(&project, "whole-target", args));
    cargo(&["build", "--package", "provider-sdk"])?;
    let seconds = cargo(&["build"])?;
    let name = bench.address.rsplit('/').next().unwrap_or_default();
    let binary = bench.dir.join(format!("whole-target/debug/terraform-provider-{name}"));
    let megabytes = binary.metadata()?.len() / 1_000_000;
    println!("build, after the SDK's: {seconds:.0} s of CPU, {megabytes} MB");

    let printed = Workspace::new(Plugin::binary(&binary)).run(&["providers", "schema", "-json"]);
    ensure!(printed.success(), "{}", printed.stderr);
    let (_, served) = only_provider(printed.stdout.as_bytes())?;
    let mut found = Vec::new();
    differences("", &bench.schema, &served, &mut found);
    ensure!(
        found.is_empty(),
        "{} differences, such as {:#?}",
        found.len(),
        &found[..found.len().min(10)]
    );
    println!("schema: identical");

    let mut runs = [Vec::new(), Vec::new()];
    for _ in 0..LAUNCHES {
        runs[0].push(launch::until_schema(&binary)?);
        runs[1].push(launch::until_schema(go)?);
    }
    let [ours, go] = runs.map(|mut runs| {
        runs.sort();
        runs[LAUNCHES / 2]
    });
    println!(
        "launch to schema answer, median of {LAUNCHES}: ours {:.0?} ({} bytes), Go {:.0?} ({} bytes), ratio {:.3}",
        ours.0,
        ours.1,
        go.0,
        go.1,
        ours.0.div_duration_f64(go.0)
    );
    Ok(())
}

fn differences(path: &str, wanted: &Value, served: &Value, found: &mut Vec<String>) {
    let (Value::Object(wanted_map), Value::Object(served_map)) = (wanted, served) else {
        return found
            .extend((wanted != served).then(|| format!("{path}: {wanted} became {served}")));
    };
    let added = served_map.keys().filter(|key| !wanted_map.contains_key(*key));
    for key in wanted_map.keys().chain(added) {
        // A file that was stripped of its descriptions lacks their kinds too.
        if key != "description_kind" || wanted_map.contains_key(key) {
            differences(&format!("{path}/{key}"), &wanted[key], &served[key], found);
        }
    }
}
