//! `cargo provider port`: from a provider's schema to a Rust provider that serves it.
//!
//! `input` reads the file, `lower` restates the schema in the derives' terms, `layout` shares the
//! structs out among crates and files, and `project` writes those.

pub mod comment;
mod input;
pub mod layout;
mod lower;
pub mod model;
pub mod names;
mod notes;
mod project;
pub mod render;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

pub use self::input::fits;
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
        let provider = lower::provider(&address, &schema)?;
        status::progress("Porting", format_args!("{address}: {}", notes::census(&provider)));

        let parts = layout::parts(&provider, self.crate_size);
        let mut tree = project::tree(&provider, &parts, &sdk)?;
        tree.add("PORTING.md", notes::page(&provider))?;
        tree.write(&self.out)?;

        status::progress("Created", format_args!("`{}`", self.out.display()));
        status::note(
            "a schema cannot tell defaults, what forces replacement, validation or state \
             upgrades: PORTING.md lists what is left to write",
        );
        Ok(ExitCode::SUCCESS)
    }
}
