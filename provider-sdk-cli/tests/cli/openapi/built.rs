//! One generated project. The other generated providers are modules of a second binary in it, so
//! that one build serves all tests.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use provider_sdk_testing::{Plugin, Workspace};
use serde_json::Value;

use super::acme::{Acme, TOKEN};
use super::{description, generate};
use crate::support::{Outcome, files, repository, tool};

/// The directory of the project. It has the provider of OpenAPI 3.1, in several crates.
const PROJECT: &str = "acme_3_1";

/// Each other provider's name, its directory, and its description.
const OTHERS: [(&str, &str, &str); 3] = [
    ("acme", "acme_2_0", "acme-2.0.yaml"),
    ("acme", "acme_3_0", "acme-3.0.json"),
    ("odd", "odd", "odd.yaml"),
];

struct Built {
    /// It has a directory for each provider.
    root: PathBuf,
    /// By the names of their targets.
    programs: HashMap<String, PathBuf>,
}

static BUILT: LazyLock<Built> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("openapi");
    let _ = fs::remove_dir_all(&root);
    fs::create_dir_all(&root).unwrap();
    let flags = ["--name", "acme", "--out", PROJECT, "--crate-size", "120"];
    generate(&root, &description("acme-3.1.yaml"), &flags).exits(0);
    for (name, directory, file) in OTHERS {
        generate(&root, &description(file), &["--name", name, "--out", directory]).exits(0);
    }
    #[cfg(unix)]
    super::gitea::generate_into(&root.join("gitea"));
    add_others(&root);
    let programs = build(&root.join(PROJECT));
    for directory in OTHERS.map(|(_, directory, _)| directory).into_iter().chain(["gitea"]) {
        let link = link_to_others(&root, directory);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        let _ = fs::remove_file(&link);
        fs::hard_link(&programs["others"], link).unwrap();
    }
    Built { root, programs }
});

fn link_to_others(root: &Path, directory: &str) -> PathBuf {
    let link = root.with_file_name("openapi-programs").join(directory);
    link.with_extension(std::env::consts::EXE_EXTENSION)
}

/// Adds a program that serves the provider in one directory. `GENERATED` names it, or else the
/// program's own name does, since the kit asks for descriptions without the test's environment.
fn add_others(root: &Path) {
    let mut modules = String::new();
    let mut choices = String::new();
    for entry in fs::read_dir(root).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name != PROJECT {
            modules += &format!("#[path = \"../../{name}/src/lib.rs\"] pub mod {name};\n");
            choices += &format!("{name:?} => {name}::server().serve(),\n");
        }
    }
    let main = format!(
        "{modules} fn main() -> std::process::ExitCode {{
           let own = std::env::current_exe().unwrap().file_stem().unwrap().to_owned();
           match std::env::var_os(\"GENERATED\").unwrap_or(own).to_str().unwrap() {{ {choices} _ => panic!() }}
         }}"
    );
    fs::write(root.join(PROJECT).join("examples/others.rs"), main).unwrap();
}

/// Builds with this repository's build directory and versions, which saves most work.
fn build(project: &Path) -> HashMap<String, PathBuf> {
    fs::copy(repository().join("Cargo.lock"), project.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    // Set for this test; a build script that watches them would run again.
    let inherited = std::env::vars().map(|(name, _)| name);
    for name in inherited.filter(|name| name.contains("_PKG_") || name.contains("_MANIFEST_")) {
        cargo.env_remove(name);
    }
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    cargo.env("CARGO_TARGET_DIR", target).env("CARGO_PROFILE_DEV_DEBUG", "false");
    cargo.args(["build", "--offline", "--color=never", "--message-format=json-render-diagnostics"]);
    cargo.args(["--bins", "--example=others", "--test=acceptance"]).current_dir(project);
    let built = Outcome::of(&mut cargo).exits(0);
    let warnings =
        built.lines("warning: `").into_iter().filter(|it| !it.starts_with("provider-sdk"));
    assert_eq!(warnings.count(), 0, "{}", built.text);
    let messages = built.text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let program = |message: Value| {
        Some((message["target"]["name"].as_str()?.into(), message["executable"].as_str()?.into()))
    };
    messages.filter_map(program).collect()
}

/// A workspace with the provider `name` that was generated in `directory`.
pub fn workspace(name: &str, directory: &str) -> Workspace {
    let program = match directory {
        PROJECT => BUILT.programs["terraform-provider-acme"].clone(),
        _ => link_to_others(&BUILT.root, directory),
    };
    let mut tf = Workspace::new(Plugin::binary_as(name, program));
    tf.env("GENERATED", directory).env("NO_PROXY", "127.0.0.1");
    tf
}

#[test]
fn rustfmt_has_nothing_to_change() {
    let mut roots = files(&BUILT.root);
    roots.retain(|path, _| path.ends_with("/lib.rs") || path.ends_with("/acceptance.rs"));
    assert!(roots.contains_key("acme_3_1/crates/provider-part-2/src/lib.rs"));
    // Without this, the settings of a directory above would apply.
    fs::write(BUILT.root.join("rustfmt.toml"), "").unwrap();
    let mut rustfmt = Command::new("rustfmt");
    rustfmt.args(["--check", "--edition=2024"]).args(roots.keys()).current_dir(&BUILT.root);
    Outcome::of(&mut rustfmt).exits(0);
}

#[test]
fn the_projects_own_tests_pass() {
    let acme = Acme::start();
    let mut test = Command::new(&BUILT.programs["acceptance"]);
    test.args(["--include-ignored", "schema", "example", "acme_member"]);
    test.env("ACME_ENDPOINT", &acme.url).env("ACME_TOKEN", TOKEN).env("NO_PROXY", "127.0.0.1");
    Outcome::of(&mut test).exits(0).says("3 passed");
    assert!(acme.store().writes.iter().any(|write| write.contains("/members/")));
}

#[test]
fn the_pages_show_the_examples() {
    let project = BUILT.root.join(PROJECT);
    let mut docs = tool(&project, &["docs", "--prebuilt"]);
    Outcome::of(docs.arg(&BUILT.programs["terraform-provider-acme"])).exits(0);
    let page = fs::read_to_string(project.join("docs/resources/alert.md")).unwrap();
    assert!(page.contains("acme_team.example.id") && !page.contains("Delete this line"), "{page}");
}

#[test]
fn the_examples_of_a_sloppy_description_are_valid_and_its_text_stays_text() {
    let mut tf = workspace("odd", "odd");
    let examples = files(&BUILT.root.join("odd").join("examples/resources"));
    assert_eq!(examples.len(), 3);
    for example in examples.values() {
        tf.config(example).validate();
    }
    assert!(
        examples.values().any(|it| it.contains(r#""$${file(\"x\")} %%{ if }\"\n""#)),
        "{examples:?}"
    );
    let schema = tf.run(&["providers", "schema", "-json"]).stdout;
    assert!(schema.contains(r"```\nstd::process::exit(1)\n"), "{schema}");
}
