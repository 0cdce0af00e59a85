//! Which crate each type is in, and the modules that list the types.
//!
//! Only a new project gets new crates, and no type ever moves: Cargo.toml is the author's, and so
//! may a type's file be.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::changes::{entries, is_generated};
use super::code::REGISTER;
use crate::port::model::Provider;
use crate::port::render::unless_too_wide;
use crate::text;

const DIRECTORIES: [&str; 2] = ["data_sources", "resources"];

const LINTS: &str = "\
// The comments are the API's own Markdown, whose code is not Rust.
#![cfg(not(doctest))]
#![allow(clippy::doc_lazy_continuation, clippy::doc_overindented_list_items)]
#![allow(clippy::large_enum_variant, rustdoc::all)]
";

pub struct Crates {
    root: PathBuf,
    /// The root package comes first.
    all: Vec<Crate>,
    /// In a new project of several crates: how many fields each takes, and how many the last has.
    size: Option<usize>,
    weight: usize,
}

#[derive(Default)]
struct Crate {
    /// Empty for the root package.
    name: String,
    modules: BTreeMap<&'static str, BTreeSet<String>>,
}

impl Crate {
    fn path(&self, below_src: &str) -> String {
        match self.name.as_str() {
            "" => format!("src/{below_src}"),
            name => format!("crates/{name}/src/{below_src}"),
        }
    }
}

fn crate_name(number: usize) -> String {
    format!("provider-part-{number}")
}

impl Crates {
    /// `total` and `size` count fields.
    pub fn at(root: &Path, total: usize, size: usize) -> Result<Self> {
        let has_manifest = |name: &String| root.join(format!("crates/{name}/Cargo.toml")).exists();
        let names =
            [String::new()].into_iter().chain((1..).map(crate_name).take_while(has_manifest));
        let mut all: Vec<_> = names.map(|name| Crate { name, ..Crate::default() }).collect();
        for krate in &mut all {
            for directory in DIRECTORIES {
                let own = authors_modules(&root.join(krate.path(directory)))?;
                krate.modules.extend((!own.is_empty()).then_some((directory, own)));
            }
        }
        let is_split = total > size && !root.join("Cargo.toml").exists() && all.len() == 1;
        Ok(Self { root: root.to_owned(), all, size: is_split.then_some(size), weight: size })
    }

    /// Gives a type's module its crate, and returns the path of its file.
    pub fn place(&mut self, directory: &'static str, module: &str, weight: usize) -> String {
        if self.size.is_some_and(|size| self.weight >= size) {
            self.all.push(Crate { name: crate_name(self.all.len()), ..Crate::default() });
            self.weight = 0;
        }
        self.weight = self.weight.saturating_add(weight);
        let file = format!("{directory}/{module}.rs");
        let existing = self.all.iter().position(|it| self.root.join(it.path(&file)).exists());
        let position = existing.unwrap_or(self.all.len() - 1);
        self.all[position].modules.entry(directory).or_default().insert(module.to_owned());
        self.all[position].path(&file)
    }

    /// The names of all but the root package.
    pub fn names(&self) -> Vec<String> {
        self.all[1..].iter().map(|krate| krate.name.clone()).collect()
    }

    /// Each `lib.rs` and `mod.rs`. `block` is the struct of the provider block.
    pub fn modules(&self, provider: &Provider, block: &str) -> BTreeMap<String, String> {
        let mut files = BTreeMap::new();
        for krate in &self.all {
            for (directory, modules) in &krate.modules {
                let modules: Vec<_> = modules.iter().cloned().collect();
                let title = format!("//! The {}.\n", directory.replace('_', " "));
                let code = format!("{title}\n{}{}", declarations(&modules), register(&modules));
                files.insert(krate.path(&format!("{directory}/mod.rs")), code);
            }
            let modules: Vec<_> = krate.modules.keys().map(|it| (*it).to_owned()).collect();
            let library = if krate.name.is_empty() {
                self.root_library(provider, block, modules)
            } else {
                let title = format!("//! Some of the types of the `{}` provider.\n", provider.name);
                format!("{title}\n{LINTS}\n{}{}", declarations(&modules), register(&modules))
            };
            files.insert(krate.path("lib.rs"), library);
        }
        files
    }

    fn root_library(&self, provider: &Provider, block: &str, mut modules: Vec<String>) -> String {
        let mut declared = [modules.clone(), vec!["provider".into()]].concat();
        declared.sort();
        modules.extend(self.names().iter().map(|name| name.replace('-', "_")));
        let server = unless_too_wide(format!(
            "pub fn server() -> Server<Client> {{\n    \
             let server = Server::new::<provider::{block}>();\n    \
             let server = server.address({:?});\n{}}}\n",
            provider.address,
            registrations(&modules)
        ));
        format!(
            "//! The `{}` provider for Terraform and OpenTofu.\n\n{LINTS}\n{}\n\
             /// The provider, ready to serve or to test.\n{server}",
            provider.name,
            declarations(&declared)
        )
    }
}

/// The modules in `directory` that the author wrote or took over, and that add types.
fn authors_modules(directory: &Path) -> Result<BTreeSet<String>> {
    let mut modules = BTreeSet::new();
    for name in entries(directory)? {
        let Some(module) = name.strip_suffix(".rs").filter(|it| *it != "mod" && !it.contains('.'))
        else {
            continue;
        };
        let code = text::read(&directory.join(&name)).unwrap_or_default();
        if !is_generated(&code) && code.contains("pub fn register(") {
            modules.insert(module.to_owned());
        }
    }
    Ok(modules)
}

fn declarations(modules: &[String]) -> String {
    let lines: String = modules.iter().map(|name| format!("pub mod {name};\n")).collect();
    let gap = if lines.is_empty() { "" } else { "\n" };
    format!("{lines}{gap}use provider_sdk_rest::prelude::*;\n")
}

fn register(modules: &[String]) -> String {
    format!(
        "\n/// Adds these types to the provider.\n{REGISTER} {{\n{}}}\n",
        registrations(modules)
    )
}

/// Statements that pass `server` through each module's `register`, and give the result.
fn registrations(modules: &[String]) -> String {
    let Some((last, others)) = modules.split_last() else { return "    server\n".into() };
    let others = others.iter().map(|name| format!("    let server = {name}::register(server);\n"));
    others.chain([format!("    {last}::register(server)\n")]).collect()
}
