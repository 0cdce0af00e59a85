//! The project's files, and how those on disk become them.

mod changes;
mod code;
mod crates;
mod examples;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

pub use self::changes::{Changes, MARK};
use self::crates::Crates;
use super::Generated;
use crate::new::{Flavour, ProjectFlags};
use crate::port::layout;
use crate::port::model::{Concept, Provider};
use crate::port::names::Scope;

const FLAVOUR: Flavour = Flavour {
    templates: &[],
    crates: &[],
    test_dependencies: "",
    introduction: "`cargo provider openapi` writes it from the API's\n\
        description, with the corrections in `openapi.toml`. After a change to either, run\n\
        `cargo provider openapi SPEC --out .` again. It rewrites each file whose first line says that it is\n\
        generated: delete that line to keep your own edits.\n\n\
        `cargo test` checks the schema and validates the examples. `cargo test -- --ignored` also tries every\n\
        argument of every resource on the API at `@UPPER@_ENDPOINT`, and makes real objects there.",
    first_command: "cargo test",
};

/// What each crate's fields may need, besides the SDK's crates.
const DEPENDENCIES: &str = "time = \"0.3\"\nuuid = \"1\"\n";
const FEATURES: &str = ", features = [\"regex\", \"time\", \"uuid\"] }";

/// By their paths below the project's directory.
pub struct Files {
    name: String,
    /// Those that each run writes anew, without their first line.
    generated: BTreeMap<String, String>,
    /// Those that only the first run writes.
    once: BTreeMap<String, String>,
    /// The names of the crates below `crates/`.
    crates: Vec<String>,
    /// The configuration for `cargo provider run`.
    main_example: String,
}

/// `root` is where they will go, since what is there decides each type's crate.
pub fn files(generated: Generated, root: &Path, crate_size: usize) -> Result<Files> {
    let mut files = examples::all(&generated);
    let main_example = examples::main(&generated);

    let Generated { name, address, configuration, types, structs } = generated;
    let provider = Provider {
        address,
        name: name.clone(),
        configuration: configuration.item.clone(),
        items: Vec::new(),
        structs,
    };
    // No struct is shared, so that a file which the author takes over depends on no other.
    let file_of = |item| {
        let items = std::slice::from_ref(item);
        layout::part_beside(&provider, items, &Scope::beside_routes()).files.remove(0)
    };
    let own = file_of(&provider.configuration);
    files.insert(
        "src/provider.rs".into(),
        code::provider(&provider, &own, &configuration.configure),
    );

    let types: Vec<_> = types.iter().map(|made| (made, file_of(&made.item))).collect();
    let total = types.iter().map(|(_, file)| file.weight(&provider.structs)).sum();
    let mut crates = Crates::at(root, total, crate_size)?;
    for (made, file) in &types {
        let directory =
            if made.item.concept == Concept::Resource { "resources" } else { "data_sources" };
        let path = crates.place(directory, &file.module_name, file.weight(&provider.structs));
        files.insert(path, code::type_file(&provider, file, made));
    }
    files.extend(crates.modules(&provider, &own.name));
    Ok(Files {
        name,
        generated: files,
        once: BTreeMap::new(),
        crates: crates.names(),
        main_example,
    })
}

impl Files {
    /// Adds what a project of `cargo provider new` has.
    pub fn add_project(&mut self, flags: &ProjectFlags, namespace: &str) -> Result<()> {
        let sdk = flags.sdk.resolve()?;
        self.once = flags.files(&self.name, namespace, &sdk, &FLAVOUR);
        let core = sdk.dependency("provider-sdk");
        let dependencies = format!(
            "[dependencies]\n{}{FEATURES}\n{}\n{DEPENDENCIES}",
            core.trim_end_matches(" }"),
            sdk.dependency("provider-sdk-rest")
        );
        let mut in_root = dependencies.clone();
        for name in &self.crates {
            in_root += &format!("{name} = {{ path = \"crates/{name}\" }}\n");
            let package = format!(
                "name = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\npublish = false"
            );
            self.once.insert(
                format!("crates/{name}/Cargo.toml"),
                format!("[package]\n{package}\n\n{dependencies}"),
            );
        }
        let manifest = self.once.entry("Cargo.toml".into()).or_default();
        *manifest = manifest.replace("[dependencies]\n\n", &in_root);
        // Cargo would refuse a package inside a workspace that does not list it.
        *manifest += if self.crates.is_empty() {
            "\n[workspace]\n"
        } else {
            "\n[workspace]\nmembers = [\"crates/*\"]\n"
        };
        self.once.insert("examples/main.tf".into(), self.main_example.clone());
        Ok(())
    }
}
