//! `cargo provider diff`.

mod api_words;
mod fields;
mod plans;
mod provider;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use self::report::Report;
use crate::description::Description;
use crate::project::BuildFlags;
use crate::{probe, status};

const SNAPSHOT: &str = "provider-schema.json";

#[derive(clap::Args)]
pub struct Diff {
    /// The earlier release: a snapshot, a provider's binary, or the output of `terraform providers
    /// schema -json` [default: provider-schema.json beside Cargo.toml]
    earlier: Option<PathBuf>,

    /// Compare nothing, and save the current schema as the snapshot
    #[arg(long)]
    save: bool,

    /// Compare with the original's binary, and also what each resource plans: defaults, what
    /// replaces, what stays known and allowed values [default: EARLIER]
    #[arg(long, value_name = "BINARY", conflicts_with = "save")]
    probe: Option<Option<PathBuf>>,

    #[command(flatten)]
    build: BuildFlags,
}

impl Diff {
    pub fn execute(self) -> Result<ExitCode> {
        let project = self.build.project()?;
        if let Some(given) = self.probe {
            let ((Some(original), None) | (None, Some(original))) = (given, self.earlier) else {
                bail!(
                    "`--probe` compares with one binary, as in `cargo provider diff --probe BINARY`"
                );
            };
            probe::check_is_binary(&original)?;
            let report = plans::compare(&original, &project.binary()?)?;
            return Ok(conclude(&report, &status::relative(&original)));
        }
        let path = self.earlier.unwrap_or_else(|| project.directory().join(SNAPSHOT));
        let shown = status::relative(&path);
        ensure!(
            self.save || path.exists(),
            "there is no `{shown}`: save a snapshot with `cargo provider diff --save`, or name an \
             earlier release's binary"
        );
        ensure!(
            !self.save || path.extension().is_some_and(|extension| extension == "json"),
            "`--save` would write over `{shown}`: name a file that ends in .json"
        );
        let (current, json) = Description::whole(&project.binary()?, project.directory())?;
        if self.save {
            std::fs::write(&path, json).with_context(|| format!("cannot write `{shown}`"))?;
            status::progress("Saved", shown);
            return Ok(ExitCode::SUCCESS);
        }

        let earlier = Description::earlier(&path, &current.name)?;
        let report = provider::compare(&earlier, &current);
        let code = conclude(&report, &shown);
        if earlier.behavior.is_none() {
            status::note(
                "Terraform's schema has no defaults, allowed values, causes of replacement or \
                 import IDs, so those were not compared; `--probe` asks a binary for the first three",
            );
        }
        if !report.breaks.is_empty() {
            status::note("for a new major version, accept them with `cargo provider diff --save`");
        }
        Ok(code)
    }
}

/// Prints the report of a comparison with `earlier`.
fn conclude(report: &Report, earlier: &str) -> ExitCode {
    report.warnings.iter().for_each(status::warning);
    report.breaks.iter().for_each(|(change, fix)| status::finding(change, fix));
    let (summary, code) = match report.breaks.len() {
        0 => ("no breaking change".into(), ExitCode::SUCCESS),
        count => (status::count(count, "breaking change"), ExitCode::FAILURE),
    };
    status::progress("Compared", format_args!("with {earlier}: {summary}"));
    code
}
