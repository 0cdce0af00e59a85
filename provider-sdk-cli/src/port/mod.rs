//! `cargo provider port`: from a provider's schema to a Rust provider that serves it.
//!
//! `input` reads the file, `lower` restates the schema in the derives' terms, `layout` shares the
//! structs out among crates and files, and `project` writes those. `probed` adds the words that
//! the original's plans revealed.

pub mod comment;
mod fallback;
mod input;
pub mod layout;
mod lower;
pub mod model;
pub mod names;
mod notes;
mod probe_notes;
mod probed;
mod project;
pub mod render;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use provider_sdk_testing::json::ProviderSchema;

pub use self::input::fits;
use crate::probe::{self, Binary, Findings};
use crate::sdk::SdkFlag;
use crate::status;

#[derive(clap::Args)]
pub struct Port {
    /// What `terraform providers schema -json` printed.
    #[arg(value_name = "SCHEMA.json")]
    schema: PathBuf,

    /// The directory to write the provider to.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Which provider to port, if the file has several: its name or its source address.
    #[arg(long, value_name = "NAME")]
    provider: Option<String>,

    /// Port only the types and functions with these names, in which `*` stands for any text.
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,

    /// Have the original's binary plan, to learn defaults, what replaces, what stays known and
    /// allowed values. It is never configured.
    #[arg(long, value_name = "BINARY")]
    probe: Option<PathBuf>,

    /// Have the original's binary serve all that `--only` leaves out [default: that of `--probe`]
    #[arg(long, value_name = "BINARY", requires = "only")]
    fallback: Option<Option<PathBuf>>,

    /// Start another crate once one has about this many fields.
    #[arg(long, value_name = "FIELDS", default_value_t = 5000)]
    crate_size: usize,

    #[command(flatten)]
    sdk: SdkFlag,
}

impl Port {
    pub fn execute(self) -> Result<ExitCode> {
        let sdk = self.sdk.resolve()?;
        let (address, mut schema) = input::read(&self.schema, self.provider.as_deref())?;
        input::select(&mut schema, &self.only)?;
        let mut provider = lower::provider(&address, &schema)?;
        let original =
            self.fallback.as_ref().and_then(|given| given.as_ref().or(self.probe.as_ref()));
        if let Some(original) = original {
            probe::check_is_binary(original)?;
        }
        status::progress("Porting", format_args!("{address}: {}", notes::census(&provider)));

        let mut page = notes::page(&provider);
        if let Some(binary) = &self.probe {
            let findings = self.probe(binary, &schema)?;
            status::progress("Found", probe_notes::census(&findings));
            probed::add_words(&mut provider, &findings);
            page += &probe_notes::section(&findings);
        }
        let fallback = self.fallback.is_some().then(|| fallback::name(&provider));
        if fallback.is_some() {
            page += &fallback::section(&provider);
        }
        let parts = layout::parts(&provider, self.crate_size);
        let mut tree = project::tree(&provider, &parts, &sdk, fallback.as_deref())?;
        tree.add("PORTING.md", page)?;
        tree.write(&self.out)?;
        status::progress("Created", format_args!("`{}`", self.out.display()));

        let place = fallback::place(&provider, &self.out);
        match original {
            Some(original) => fallback::copy(original, &place)?,
            None if fallback.is_some() => {
                status::note(format_args!("copy the original's binary to `{}`", place.display()));
            }
            None => {}
        }
        status::note(match self.probe {
            Some(_) => "PORTING.md lists what probing could not see, and what is left to write",
            None => {
                "a schema cannot tell defaults, what forces replacement, validation or state \
                 upgrades: `--probe` finds much of that, and PORTING.md lists what is left to write"
            }
        });
        Ok(ExitCode::SUCCESS)
    }

    fn probe(&self, path: &Path, schema: &ProviderSchema) -> Result<Findings> {
        // Probing a large provider takes minutes, which should not end in this error.
        let manifest = self.out.join("Cargo.toml");
        ensure!(
            !manifest.exists(),
            "`{}` exists, so nothing was written: move it, or choose another directory",
            manifest.display()
        );
        let (mut binary, own) = Binary::open(path, Some(schema))?;
        for (name, resource) in &schema.resource_schemas {
            let served = own.resource_schemas.get(name);
            ensure!(
                served.is_some_and(|served| probe::have_same_type(served, resource)),
                "`{}` does not have the resource `{name}` as `{}` describes it: take the binary and \
                 the schema from the same release",
                path.display(),
                self.schema.display()
            );
        }
        drop(own);
        Ok(probe::resources(&mut binary, &schema.resource_schemas))
    }
}
