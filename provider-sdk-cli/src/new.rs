//! `cargo provider new`.

use std::collections::BTreeMap;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::project::{self, PREFIX};
use crate::sdk::{Sdk, SdkFlag};
use crate::status;
use crate::tree::Tree;

macro_rules! templates {
    ($($path:literal <= $template:literal,)+) => {
        &[$(($path, include_str!(concat!("../templates/", $template)))),+]
    };
}

/// Each file's path and text, with placeholders such as `@NAME@` in both.
type Templates = &'static [(&'static str, &'static str)];

const COMMON: Templates = templates! {
    ".github/workflows/release.yml" <= "workflows/release.yml",
    ".github/workflows/test.yml" <= "workflows/test.yml",
    ".gitignore" <= "gitignore",
    "Cargo.toml" <= "manifest.toml",
    "README.md" <= "README.md",
    "src/main.rs" <= "src/main.rs",
};

/// What differs between the kinds of project.
pub struct Flavour {
    pub templates: Templates,
    /// The SDK's crates that the provider depends on.
    pub crates: &'static [&'static str],
    /// Lines for `[dev-dependencies]`, after the testing kit's.
    pub test_dependencies: &'static str,
    /// What the README says after its first sentence.
    pub introduction: &'static str,
    pub first_command: &'static str,
}

const ANY_CLIENT: Flavour = Flavour {
    templates: templates! {
        "examples/main.tf" <= "examples/main.tf",
        "examples/provider/provider.tf" <= "examples/provider.tf",
        "examples/resources/@NAME@_note/resource.tf" <= "examples/resource.tf",
        "src/client.rs" <= "src/client.rs",
        "src/lib.rs" <= "src/lib.rs",
        "src/note.rs" <= "src/note.rs",
        "tests/acceptance.rs" <= "tests/acceptance.rs",
    },
    crates: &["provider-sdk"],
    test_dependencies: "",
    introduction: "It starts with one resource, `@NAME@_note`, which keeps notes in\n\
        a directory. Put your API in `src/client.rs`, and model your resources on `src/note.rs`.",
    first_command: "cargo provider run apply",
};

const REST: Flavour = Flavour {
    templates: templates! {
        "examples/main.tf" <= "rest/examples/main.tf",
        "examples/provider/provider.tf" <= "rest/examples/provider.tf",
        "examples/resources/@NAME@_note/resource.tf" <= "examples/resource.tf",
        "src/lib.rs" <= "rest/src/lib.rs",
        "src/note.rs" <= "rest/src/note.rs",
        "tests/acceptance/api.rs" <= "rest/tests/api.rs",
        "tests/acceptance/main.rs" <= "rest/tests/main.rs",
    },
    crates: &["provider-sdk", "provider-sdk-rest"],
    test_dependencies: "\nserde_json = \"1\"\ntiny_http = \"0.12\"",
    introduction: "It starts with one resource, `@NAME@_note`, for the sample\n\
        API that its tests serve. Describe your API in `src/lib.rs`, and model your resources on\n\
        `src/note.rs`. `run` needs that API: set `@UPPER@_ENDPOINT` and `@UPPER@_TOKEN`.",
    first_command: "cargo test",
};

#[derive(clap::Args)]
pub struct New {
    /// The provider's name, which starts the names of its resources
    name: String,

    /// Start from a REST API: an HTTP client, and a resource that is a struct and its routes
    #[arg(long)]
    rest: bool,

    #[command(flatten)]
    project: ProjectFlags,
}

/// The flags of each command that starts a project.
#[derive(clap::Args)]
pub struct ProjectFlags {
    /// The provider's namespace in the registry: your user or organization on GitHub
    #[arg(long, default_value = "example")]
    pub namespace: String,

    /// The licence to write; OpenTofu's registry shows no docs for a provider without one
    #[arg(long, value_name = "NAME", default_value = "MIT", ignore_case = true)]
    license: License,

    #[command(flatten)]
    pub sdk: SdkFlag,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum License {
    #[value(name = "MIT")]
    Mit,
    #[value(name = "Apache-2.0")]
    Apache,
    #[value(name = "MPL-2.0")]
    Mozilla,
    None,
}

impl License {
    /// Its SPDX name and its text.
    fn template(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Mit => Some(("MIT", include_str!("../templates/licenses/MIT"))),
            Self::Apache => Some(("Apache-2.0", include_str!("../templates/licenses/Apache-2.0"))),
            Self::Mozilla => Some(("MPL-2.0", include_str!("../templates/licenses/MPL-2.0"))),
            Self::None => None,
        }
    }
}

/// The provider's name in `text`, which may be that of its package.
pub fn provider_name(text: &str) -> Result<&str> {
    let name = text.strip_prefix(PREFIX).unwrap_or(text);
    ensure!(
        is_label(name) && name.starts_with(|c: char| c.is_ascii_lowercase()),
        "{name:?} cannot name a provider: start with a letter, and use lower-case letters, digits \
         and single hyphens"
    );
    ensure!(
        !matches!(name.split('-').next(), Some("terraform" | "opentofu")),
        "{name:?} cannot name a provider: leave out `terraform` and `opentofu`"
    );
    Ok(name)
}

/// A namespace as the registry spells it.
pub fn namespace(text: &str) -> Result<String> {
    let namespace = text.to_ascii_lowercase();
    ensure!(
        is_label(&namespace),
        "{namespace:?} cannot be a namespace: use letters, digits and single hyphens"
    );
    Ok(namespace)
}

impl ProjectFlags {
    /// The text of each file of a new project, by its path.
    pub fn files(
        &self,
        name: &str,
        namespace: &str,
        sdk: &Sdk,
        flavour: &Flavour,
    ) -> BTreeMap<String, String> {
        let dependencies: Vec<_> = flavour.crates.iter().map(|name| sdk.dependency(name)).collect();
        let license = self.license.template();
        let values = [
            // It has placeholders of its own, so it comes first.
            ("@INTRODUCTION@", flavour.introduction.to_owned()),
            ("@NAME@", name.to_owned()),
            ("@NAMESPACE@", namespace.to_owned()),
            ("@SNAKE@", name.replace('-', "_")),
            ("@UPPER@", name.replace('-', "_").to_ascii_uppercase()),
            ("@SDK@", dependencies.join("\n")),
            ("@KIT@", sdk.dependency("provider-sdk-testing") + flavour.test_dependencies),
            (
                "@LICENSE@\n",
                license.map(|(name, _)| format!("license = \"{name}\"\n")).unwrap_or_default(),
            ),
            ("@INSTALL@", install_command(sdk)),
        ];
        let fill = |text: &str| {
            let text = text.replace("\r\n", "\n");
            values.iter().fold(text, |text, (key, value)| text.replace(key, value))
        };
        let templates = COMMON.iter().chain(flavour.templates);
        let templates = templates.copied().chain(license.map(|(_, text)| ("LICENSE", text)));
        templates.map(|(path, template)| (fill(path), fill(template))).collect()
    }
}

impl New {
    pub fn execute(self) -> Result<ExitCode> {
        let name = provider_name(&self.name)?;
        let namespace = namespace(&self.project.namespace)?;
        let sdk = self.project.sdk.resolve()?;
        let flavour = if self.rest { REST } else { ANY_CLIENT };
        let mut tree = Tree::default();
        for (path, text) in self.project.files(name, &namespace, &sdk, &flavour) {
            tree.add(path, text)?;
        }
        let directory = format!("{PREFIX}{name}");
        tree.write(Path::new(&directory))?;
        status::progress("Created", &directory);

        stand_apart_from_workspace(&Path::new(&directory).join("Cargo.toml"))?;
        match self.project.license.template() {
            Some((name, _)) => status::note(format_args!(
                "LICENSE holds the {name} licence; `--license` chooses another, or none"
            )),
            None => status::note("OpenTofu's registry shows no docs until there is a LICENSE"),
        }
        if let Sdk::Directory(root) = &sdk {
            status::note(format_args!(
                "the project finds the SDK in {root}; GitHub's workflows need `--sdk GIT_URL`"
            ));
        }
        status::note(format_args!("try it: cd {directory} && {}", flavour.first_command));
        Ok(ExitCode::SUCCESS)
    }
}

fn is_label(text: &str) -> bool {
    let is_word = |word: &str| word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
    text.split('-').all(|word| !word.is_empty() && is_word(word))
}

fn install_command(sdk: &Sdk) -> String {
    let quote = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
    match sdk {
        Sdk::Directory(root) => {
            format!("cargo install --locked --path {}", quote(&format!("{root}/provider-sdk-cli")))
        }
        Sdk::Git { url, revision } => {
            let revision = revision.as_ref().map(|revision| format!(" --rev {}", quote(revision)));
            let (url, revision) = (quote(url), revision.unwrap_or_default());
            format!("cargo install --locked --git {url}{revision} provider-sdk-cli")
        }
    }
}

/// Cargo refuses a package inside a workspace that does not list it, unless it is a workspace too.
fn stand_apart_from_workspace(manifest: &Path) -> Result<()> {
    let mut locate = project::cargo();
    locate.args(["locate-project", "--workspace", "--manifest-path"]).arg(manifest);
    if !locate.output()?.status.success() {
        OpenOptions::new().append(true).open(manifest)?.write_all(b"\n[workspace]\n")?;
        status::note(
            "it is a workspace of its own; to join the one around it, list it in `members` and \
             remove its `[workspace]`",
        );
    }
    Ok(())
}
