//! `cargo provider openapi`: from an API's description to a provider that works with it.
//!
//! `read` takes the description in, `find` picks the operations of each resource, `lower` restates
//! them in the derives' terms, and `write` makes the files. `corrections` can overrule each guess
//! of `find` and `lower`. The model and the renderer are `port`'s.

mod corrections;
mod find;
mod lower;
mod naming;
mod read;
mod report;
mod write;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use self::corrections::{Corrections, Flags, Guesses};
use self::find::Found;
use self::lower::{Configuration, Made};
use self::read::Api;
pub use self::write::MARK;
use crate::new::{self, ProjectFlags};
use crate::port::fits;
use crate::port::model::{Concept, Structs};
use crate::status;

#[derive(clap::Args)]
pub struct Openapi {
    /// The description: Swagger 2.0 or OpenAPI 3.0 or 3.1, as JSON or YAML
    #[arg(value_name = "SPEC")]
    description: PathBuf,

    /// The provider's name, which starts the names of its resources [default: that in openapi.toml]
    #[arg(long)]
    name: Option<String>,

    /// The provider's directory; a later run updates it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Make only the types with these names, in which `*` stands for any text
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,

    /// In a new project, start another crate once one has about this many fields
    #[arg(long, value_name = "FIELDS", default_value_t = 5000)]
    crate_size: usize,

    /// Write nothing, and exit with 1 if a file is stale
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    project: ProjectFlags,
}

/// A whole provider, before it has files.
struct Generated {
    name: String,
    address: String,
    configuration: Configuration,
    /// Sorted by name.
    types: Vec<Made>,
    structs: Structs,
}

impl Openapi {
    pub fn execute(self) -> Result<ExitCode> {
        let corrections = Corrections::read(&self.out)?;
        let flags = self.flags(&corrections)?;
        let api = Api::read(&self.description)?;
        let mut found = find::all(&api, &corrections)?;
        let strays = report::strays(&corrections, &found);
        select(&mut found, &flags)?;
        let generated = generate(&api, &found, &corrections, &flags)?;
        let report = report::Report::new(&api, &found, &generated, strays);
        if generated.types.is_empty() && !corrections.exist() {
            report.print();
            bail!("the description has no resource and no data source, so nothing was written");
        }

        let settings = corrections.rewritten(&flags, &guesses(&generated))?;
        let mut files = write::files(generated, &self.out, self.crate_size)?;
        if !self.out.join("Cargo.toml").exists() {
            files.add_project(&self.project, &flags.namespace)?;
        } else if !corrections.exist() {
            bail!(
                "`{}` has a Cargo.toml but no {}, so nothing was written: choose another directory",
                self.out.display(),
                corrections::FILE
            );
        }
        let changes = write::Changes::find(&self.out, files, settings)?;
        if self.check {
            changes.report();
            return Ok(if changes.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
        }
        changes.apply()?;
        report.print();
        status::note(format_args!(
            "{} shows each guess and takes corrections; `cargo provider docs` writes the pages",
            self.out.join(corrections::FILE).display()
        ));
        Ok(ExitCode::SUCCESS)
    }

    /// The flags that `openapi.toml` remembers.
    fn flags(&self, corrections: &Corrections) -> Result<Flags> {
        let stored = corrections.name.as_deref();
        let name = self.name.as_deref().or(stored);
        let name = new::provider_name(name.context("give the provider a name with `--name`")?)?;
        ensure!(
            stored.is_none_or(|stored| stored == name),
            "openapi.toml is that of the provider {:?}: leave out `--name`, or choose another `--out`",
            stored.unwrap_or_default()
        );
        let namespace = corrections.namespace.as_deref().unwrap_or(&self.project.namespace);
        let only = if self.only.is_empty() { corrections.only() } else { &self.only };
        Ok(Flags { name: name.into(), namespace: new::namespace(namespace)?, only: only.into() })
    }
}

/// Drops whatever fits none of `--only`'s patterns, if there are any.
fn select(found: &mut Found<'_>, Flags { name: provider, only, .. }: &Flags) -> Result<()> {
    if only.is_empty() {
        return Ok(());
    }
    let fit = |pattern: &String, name: &String| fits(pattern, &format!("{provider}_{name}"));
    for pattern in only {
        let resources = found.resources.iter().map(|resource| &resource.name);
        let mut names = resources.chain(found.lookups.iter().map(|lookup| &lookup.name));
        ensure!(
            names.any(|name| fit(pattern, name)),
            "the provider has nothing called {pattern:?}: give `--only` whole type names, with \
             their prefix, or patterns with `*`"
        );
    }
    let is_unwanted = |name: &String| !only.iter().any(|pattern| fit(pattern, name));
    let mut dropped = Vec::new();
    for resource in found.resources.extract_if(.., |resource| is_unwanted(&resource.name)) {
        dropped.extend(resource.routes.all().map(|route| route.operation));
    }
    let lookups = found.lookups.extract_if(.., |lookup| is_unwanted(&lookup.name));
    dropped.extend(lookups.map(|lookup| lookup.operation));
    let reason = "`--only` leaves it out";
    found.reasons.extend(dropped.iter().map(|operation| (operation.to_string(), reason.into())));
    Ok(())
}

fn generate(
    api: &Api,
    found: &Found<'_>,
    corrections: &Corrections,
    Flags { name, namespace, .. }: &Flags,
) -> Result<Generated> {
    let failure = |own: &str| format!("cannot make `{name}_{own}`; `--only` can leave it out");
    let mut structs = Structs::default();
    let mut types = Vec::new();
    for resource in &found.resources {
        let made = lower::resource(&mut structs, name, resource);
        let mut made = made.with_context(|| failure(&resource.name))?;
        made.has_lookup &= !found.has_lookup_called(&resource.name);
        types.push(made);
    }
    for lookup in &found.lookups {
        let made = lower::lookup(&mut structs, name, lookup);
        types.push(made.with_context(|| failure(&lookup.name))?);
    }
    types.sort_by_key(|made| (made.item.name.clone(), made.item.concept));
    Ok(Generated {
        name: name.clone(),
        address: format!("registry.terraform.io/{namespace}/{name}"),
        configuration: lower::configuration(api, name, &corrections.provider)?,
        types,
        structs,
    })
}

/// The tables of `openapi.toml`: the provider's, the resources', and the data sources'.
fn guesses(generated: &Generated) -> Vec<Guesses> {
    let lines = generated.configuration.guesses.clone();
    let mut all =
        vec![Guesses { kind: "provider", path: String::new(), name: String::new(), lines }];
    for (concept, kind) in [(Concept::Resource, "resources"), (Concept::DataSource, "data_sources")]
    {
        let types = generated.types.iter().filter(|made| made.item.concept == concept);
        all.extend(types.map(|made| Guesses {
            kind,
            path: made.path.clone(),
            name: made.item.short_name.clone(),
            lines: made.notes.guesses.clone(),
        }));
    }
    all
}
