//! Our derives beside serde's, on the same structs in one crate, without any operations.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::{Bench, cpu_seconds};

/// What serde's structs have in place of the SDK's types.
const ALIASES: &str = "type Number = f64; type Dynamic = String; type Set<T> = Vec<T>; \
    type WriteOnly<T> = T;";

pub fn compare(bench: &Bench, counts: &[usize]) -> Result<()> {
    let resources = bench.schema["resource_schemas"].as_object().context("no resources")?;
    let names: Vec<&str> = resources.keys().map(String::as_str).collect();
    let mut first_seconds = HashMap::new();
    for &count in counts {
        ensure!((1..=names.len()).contains(&count), "there are {} resources", names.len());
        let sample: Vec<_> = (0..count).map(|at| names[at * names.len() / count]).collect();
        let flags = ["--only", &sample.join(","), "--crate-size", "100000000"];
        let project = bench.port("sample", &flags)?;
        let ours = structs(&project.join("src"))?;
        let (structs, fields) =
            (ours.matches("\npub struct ").count(), ours.matches("\n    pub ").count());

        fs::remove_file(project.join("src/main.rs"))?;
        let manifest = fs::read_to_string(project.join("Cargo.toml"))?;
        let serde = "[dependencies]\nserde = { version = \"1\", features = [\"derive\"] }\n";
        fs::write(project.join("Cargo.toml"), manifest.replace("[dependencies]\n", serde))?;
        for command in ["check", "build"] {
            let time = |source: &str| {
                fs::write(project.join("src/lib.rs"), source)?;
                cpu_seconds(&mut bench.cargo(&project, "derives-target", &[command, "--quiet"]))
            };
            // Builds the dependencies.
            time("")?;
            let seconds = time(&ours)?;
            let (peer, peer_seconds) = match first_seconds.get(command) {
                Some(&first) => (format!("ours on {}", counts[0]), first),
                None => ("serde".into(), time(&with_serde(&ours))?),
            };
            first_seconds.entry(command).or_insert(seconds);
            println!(
                "{count} resources, {structs} structs, {fields} fields, cargo {command}: \
                 {seconds:.1} s of CPU, {:.2} times {peer} ({peer_seconds:.1} s)",
                seconds / peer_seconds
            );
        }
    }
    Ok(())
}

/// The resources' and the shared structs, as one source file.
fn structs(src: &Path) -> Result<String> {
    let mut files = vec![src.join("shared.rs")];
    for entry in fs::read_dir(src.join("resources"))? {
        files.push(entry?.path());
    }
    files.sort();
    let mut source = String::from("#![allow(unused)]\n");
    for file in files.iter().filter(|file| file.exists() && !file.ends_with("mod.rs")) {
        let code = fs::read_to_string(file)?;
        let code = code.split("\nimpl ").next().unwrap_or_default().replace("Client, ", "");
        let name = file.file_stem().unwrap_or_default().display();
        source += &format!("pub mod {name} {{\n{}}}\n", code.replace("unwritten}", "}"));
    }
    Ok(source)
}

fn with_serde(source: &str) -> String {
    let (mut converted, mut in_words) = (String::new(), false);
    for line in source.lines() {
        in_words |= line.trim_start().starts_with("#[tf(");
        converted += match line {
            _ if in_words => "",
            _ if line.starts_with("#[derive(") => "#[derive(serde::Serialize, serde::Deserialize)]",
            "use provider_sdk::prelude::*;" => ALIASES,
            _ => line,
        };
        converted.push('\n');
        in_words &= !line.ends_with(")]");
    }
    converted
}
