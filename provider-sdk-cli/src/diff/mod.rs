//! `cargo provider diff`.

mod api_words;
mod fields;
mod provider;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::description::Description;
use crate::project::BuildFlags;
use crate::status;

const SNAPSHOT: &str = "provider-schema.json";

#[derive(clap::Args)]
pub struct Diff {
    /// The earlier release: a snapshot, a provider's binary, or the output of `terraform providers
    /// schema -json` [default: provider-schema.json beside Cargo.toml]
    earlier: Option<PathBuf>,

    /// Compare nothing, and save the current schema as the snapshot
    #[arg(long)]
    save: bool,

    #[command(flatten)]
    build: BuildFlags,
}

impl Diff {
    pub fn execute(self) -> Result<ExitCode> {
        let project = self.build.project()?;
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
        let (current, json) = Description::current(&project.binary()?)?;
        if self.save {
            std::fs::write(&path, json).with_context(|| format!("cannot write `{shown}`"))?;
            status::progress("Saved", shown);
            return Ok(ExitCode::SUCCESS);
        }

        let earlier = Description::earlier(&path, &current.name)?;
        let report = provider::compare(&earlier, &current);
        report.warnings.iter().for_each(status::warning);
        report.breaks.iter().for_each(|(change, fix)| status::finding(change, fix));
        if earlier.behavior.is_none() {
            status::note(
                "Terraform's schema has no defaults, allowed values, causes of replacement or \
                 import IDs, so those were not compared",
            );
        }
        let count = report.breaks.len();
        let summary = match count {
            0 => "no breaking change".into(),
            _ => status::count(count, "breaking change"),
        };
        status::progress("Compared", format_args!("with {shown}: {summary}"));
        if count == 0 {
            return Ok(ExitCode::SUCCESS);
        }
        status::note("for a new major version, accept them with `cargo provider diff --save`");
        Ok(ExitCode::FAILURE)
    }
}
