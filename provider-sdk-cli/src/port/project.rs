//! The files of the ported provider: one crate, or a workspace if there are several parts.

use std::collections::BTreeMap;
use std::slice;

use anyhow::Result;

use super::layout::{self, File, Part};
use super::model::{Concept, Provider};
use super::names::Scope;
use super::render;
use crate::sdk::Sdk;
use crate::tree::Tree;

const CLIENT: &str = include_str!("templates/client.rs.in");
const MAIN: &str = include_str!("../../templates/src/main.rs");
const ALLOCATOR: &str = r#"[target.'cfg(target_env = "musl")'.dependencies]
dlmalloc = { version = "0.2", features = ["global"] }
"#;
const PRELUDE: &str = "use provider_sdk::prelude::*;\n";
const CLIENT_IMPORT: &str = "pub use provider_client::{Client, unwritten};\n";

/// `fallback` is the name of the binary that serves all other types, if there is one.
pub fn tree(
    provider: &Provider,
    parts: &[Part<'_>],
    sdk: &Sdk,
    fallback: Option<&str>,
) -> Result<Tree> {
    let mut tree = Tree::default();
    let package = format!("terraform-provider-{}", provider.name);
    let (mut modules, mut additions, mut dependencies) =
        (vec!["mod provider;".to_owned()], Vec::new(), Vec::new());
    let (imports, members);
    if let [part] = parts {
        tree.add("src/client.rs", CLIENT)?;
        modules.push("mod client;".into());
        modules.extend(add_modules(&mut tree, "src", provider, part)?);
        additions = registrations(part);
        (imports, members) = (format!("pub use client::{{Client, unwritten}};\n{PRELUDE}"), "");
    } else {
        tree.add("crates/client/Cargo.toml", manifest("provider-client", &[]))?;
        tree.add("crates/client/src/lib.rs", CLIENT)?;
        dependencies.push(dependency("client", "crates"));
        let mut scope = Scope::default();
        for part in parts {
            let name = add_crate(&mut tree, &mut scope, provider, part)?;
            dependencies.push(dependency(&name, "crates"));
            additions.push(format!("provider_{}::register(server)", name.replace('-', "_")));
        }
        (imports, members) = (format!("{CLIENT_IMPORT}{PRELUDE}"), "members = [\"crates/*\"]\n");
    }

    let own = layout::part(provider, slice::from_ref(&provider.configuration));
    let configuration = &own.files[0];
    tree.add("src/provider.rs", render::file(provider, configuration, &own.shared))?;
    let start = format!("Server::new::<provider::{}>()", configuration.name);
    let mut start =
        format!("let server = {start};\n    let server = server.address({:?});", provider.address);
    let mut sdk = sdk.dependency("provider-sdk");
    let mut ignored = String::from("/target\n");
    if let Some(name) = fallback {
        start += &format!(
            "\n    let server = server.fallback(provider_sdk::Fallback::beside({name:?}));"
        );
        sdk = format!("{}, features = [\"fallback\"] }}", sdk.trim_end_matches(" }"));
        ignored += "/fallback\n";
    }
    let body = if let [_] = parts { chain(&additions) } else { steps(&additions) };
    modules.sort_by(|a, b| a.trim_start_matches("pub ").cmp(b.trim_start_matches("pub ")));
    let library = format!(
        "//! The `{}` provider.\n\n{}\n\n{imports}\n/// The provider, ready to serve or to test.\n\
         pub fn server() -> Server<Client> {{\n    {start}\n    {body}\n}}\n",
        provider.name,
        modules.join("\n")
    );
    tree.add("src/lib.rs", library)?;
    tree.add("src/main.rs", MAIN.replace("@SNAKE@", &provider.name.replace('-', "_")))?;
    let root = format!(
        "{}\n{ALLOCATOR}\n[workspace]\n{members}\n[workspace.dependencies]\n{sdk}\n\n\
         [profile.release]\nstrip = true\n",
        manifest(&package, &dependencies),
    );
    tree.add("Cargo.toml", root)?;
    tree.add(".gitignore", ignored)?;
    Ok(tree)
}

fn manifest(package: &str, dependencies: &[String]) -> String {
    format!(
        "[package]\nname = \"{package}\"\nversion = \"0.1.0\"\nedition = \"2024\"\npublish = false\n\n\
         [lib]\n# Code in a doc comment is for Terraform's users, and is not Rust.\ndoctest = false\n\n\
         [dependencies]\nprovider-sdk.workspace = true\n{}",
        dependencies.concat()
    )
}

fn dependency(name: &str, crates: &str) -> String {
    format!("provider-{name} = {{ path = \"{crates}/{name}\" }}\n")
}

/// Returns the name of the crate's directory.
fn add_crate(
    tree: &mut Tree,
    scope: &mut Scope,
    provider: &Provider,
    part: &Part<'_>,
) -> Result<String> {
    let service = |file: Option<&File<'_>>| file.map_or("", |f| layout::service(f.item)).to_owned();
    let (first, last) = (service(part.files.first()), service(part.files.last()));
    // Either form has a suffix, which keeps it apart from `provider-client` and `provider-sdk`.
    let name = if first == last { format!("{first}_types") } else { format!("{first}_to_{last}") };
    let name = scope.unique(&name).replace('_', "-");
    let manifest = manifest(&format!("provider-{name}"), &[dependency("client", "..")]);
    tree.add(format!("crates/{name}/Cargo.toml"), manifest)?;
    let modules = add_modules(tree, &format!("crates/{name}/src"), provider, part)?;
    let library = format!(
        "//! The provider's types from `{first}` to `{last}`.\n\n{}\n\n{CLIENT_IMPORT}{PRELUDE}\n\
         /// Adds this crate's types to the provider.\n\
         pub fn register(server: Server<Client>) -> Server<Client> {{\n    {}\n}}\n",
        modules.join("\n"),
        chain(&registrations(part))
    );
    tree.add(format!("crates/{name}/src/lib.rs"), library)?;
    Ok(name)
}

fn directory(concept: Concept) -> String {
    format!("{}s", concept.method())
}

/// Returns the `mod` lines of the crate's root.
fn add_modules(
    tree: &mut Tree,
    src: &str,
    provider: &Provider,
    part: &Part<'_>,
) -> Result<Vec<String>> {
    let mut lists: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for file in &part.files {
        let directory = directory(file.item.concept);
        let path = format!("{src}/{directory}/{}.rs", file.module_name);
        tree.add(path, render::file(provider, file, &part.shared))?;
        lists.entry(directory).or_default().push(&file.module_name);
    }
    let mut modules = Vec::new();
    for (directory, mut names) in lists {
        names.sort_unstable();
        let lines: Vec<_> = names.iter().map(|name| format!("pub mod {name};\n")).collect();
        tree.add(format!("{src}/{directory}/mod.rs"), lines.concat())?;
        modules.push(format!("pub mod {directory};"));
    }
    if !part.shared.order.is_empty() {
        tree.add(format!("{src}/shared.rs"), render::shared(provider, &part.shared))?;
        modules.push("pub mod shared;".into());
    }
    Ok(modules)
}

/// The calls of `Server`'s methods that add a part's items.
fn registrations(part: &Part<'_>) -> Vec<String> {
    let mut calls = Vec::new();
    for File { item, module_name, name, .. } in &part.files {
        let path = format!("{}::{module_name}::{name}", directory(item.concept));
        calls.push(format!(".{}::<{path}>()", item.concept.method()));
        calls.extend(item.filter.as_ref().map(|_| format!(".list::<{path}>()")));
    }
    calls
}

fn chain(calls: &[String]) -> String {
    match calls {
        [only] => format!("server{only}"),
        _ => calls.iter().fold("server".into(), |chain, call| chain + "\n        " + call),
    }
}

/// Each expression takes `server` and gives the next.
fn steps(expressions: &[String]) -> String {
    let Some((last, others)) = expressions.split_last() else { return "server".into() };
    let others: Vec<_> = others.iter().map(|step| format!("let server = {step};\n    ")).collect();
    others.concat() + last
}
