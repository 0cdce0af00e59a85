//! One new project, from its tests to an installed release.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use provider_sdk_testing::{Cli, Installer, Plugin, Workspace};
use sha2::{Digest, Sha256};

use crate::support::{Outcome, Scratch, repository, tool};

const PROJECT: &str = "terraform-provider-my-notes";
const CONFIGURATION: &str = r#"
    provider "my-notes" { directory = "notes" }
    resource "my-notes_note" "a" {
      name = "a"
      text = "three short words"
    }"#;

struct Journey {
    scratch: Scratch,
    project: String,
}

#[test]
fn a_new_project_goes_all_the_way() {
    let journey = Journey::start("my-notes", &[]);
    journey.test();
    journey.run_the_example();
    journey.run_beside_another_provider();
    journey.document_and_compare();
    let release = journey.package();
    journey.sign(&release);
}

#[test]
fn a_new_rest_project_passes_its_tests() {
    Journey::start("my-api", &["--rest"]).test();
}

impl Journey {
    fn start(name: &str, flags: &[&str]) -> Self {
        let scratch = Scratch::new();
        let args = ["new", name, "--namespace", "Acme"];
        Outcome::of(tool(scratch.root(), &args).args(flags)).exits(0);
        let journey = Self { scratch, project: format!("terraform-provider-{name}") };
        fs::copy(repository().join("Cargo.lock"), journey.path("Cargo.lock")).unwrap();
        // With the kit in every build, `cargo test` and `cargo build` share one copy of the SDK.
        let manifest = journey.read("Cargo.toml").replace("[dev-dependencies]\n", "");
        fs::write(journey.path("Cargo.toml"), manifest).unwrap();
        journey
    }

    fn test(&self) {
        let mut cargo = Command::new(env!("CARGO"));
        // Set for this test; a build script that watches them would run again.
        let inherited = std::env::vars().map(|(name, _)| name);
        for name in inherited.filter(|name| name.contains("_PKG_") || name.contains("_MANIFEST_")) {
            cargo.env_remove(name);
        }
        let outcome = finish(cargo.arg("test").current_dir(self.path("")));
        outcome.exits(0).says("3 passed");
    }

    fn run_the_example(&self) {
        self.tool(&["run", "--", "apply", "-auto-approve", "-no-color"])
            .exits(0)
            .says("my-notes_note.example will be created")
            .says("words = 3");
        assert_eq!(self.read("examples/notes/welcome"), "Hello from Rust.");
        self.tool(&["run", "--tofu", "destroy", "-auto-approve"]).exits(0).says("Running OpenTofu");
        assert!(!self.path("examples/notes/welcome").exists());
        self.tool(&["run", "plan", "-detailed-exitcode"]).exits(2);
    }

    /// In a directory whose lock file names a release of the provider, under another address.
    fn run_beside_another_provider(&self) {
        let null = Installer::new().conda_provider("null", "3.3.0").unwrap();
        let mirror = null.ancestors().nth(6).unwrap().to_str().unwrap();
        let requirement = r#"
            terraform {
              required_providers { my-notes = { source = "example.com/other/my-notes" } }
            }"#;
        let main = format!("{requirement}{CONFIGURATION}\nresource null_resource a {{}}");
        self.scratch.write(&format!("{PROJECT}/mine/main.tf"), main);
        let apply = || {
            let args = ["run", "--mirror", mirror, "apply", "-auto-approve"];
            finish(&mut tool(&self.path("mine"), &args)).exits(0)
        };
        apply().says("2 added");

        let released = "provider \"example.com/other/my-notes\" {\n  version = \"1.0.0\"\n}\n";
        let lock = self.read("mine/.terraform.lock.hcl") + released;
        fs::write(self.path("mine/.terraform.lock.hcl"), &lock).unwrap();
        fs::remove_dir_all(self.path("mine/.terraform")).unwrap();
        apply().says("0 added");
        assert_eq!(self.read("mine/.terraform.lock.hcl"), lock);
    }

    fn document_and_compare(&self) {
        self.tool(&["docs"]).exits(0);
        let page = self.read("docs/resources/note.md");
        assert!(page.contains("resource \"my-notes_note\" \"example\""), "{page}");
        self.tool(&["diff", "--save"]).exits(0);
        let earlier = self.scratch.path("earlier");
        fs::copy(target().join("debug").join(PROJECT), &earlier).unwrap();

        let source = self.read("src/note.rs");
        let changed = source.replace("    text: String,\n", "    #[tf(replace)] text: String,\n");
        fs::write(self.path("src/note.rs"), changed).unwrap();
        self.tool(&["docs", "--check"]).exits(1).says("docs/resources/note.md is stale");
        for args in [&["diff"][..], &["diff", earlier.to_str().unwrap()]] {
            self.tool(args).exits(1).says("`text` of resource `my-notes_note` now replaces");
        }
    }

    fn package(&self) -> PathBuf {
        let release = self.scratch.path("mirror/registry.terraform.io/acme/my-notes");
        for out in [release.to_str().unwrap(), "dist"] {
            self.tool(&["package", "--profile=dev", "--out", out]).exits(0);
        }
        let name = format!("{PROJECT}_0.1.0_SHA256SUMS");
        let sums = fs::read_to_string(release.join(&name)).unwrap();
        assert_eq!(sums, self.read(&format!("dist/{name}")));
        assert_eq!(sums.lines().count(), 2);
        for (sum, file) in sums.lines().map(|line| line.split_once("  ").unwrap()) {
            let digest = Sha256::digest(fs::read(release.join(file)).unwrap());
            assert_eq!(sum, digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
        }
        let manifest = self.read(&format!("dist/{PROJECT}_0.1.0_manifest.json"));
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(&manifest).unwrap(),
            serde_json::json!({"version": 1, "metadata": {"protocol_versions": ["5.0", "6.0"]}})
        );

        let plugin = Plugin::mirrored("acme/my-notes", "0.1.0", self.scratch.path("mirror"));
        let mut tf = Workspace::on(Cli::terraform(), plugin);
        assert_eq!(tf.config(CONFIGURATION).apply().get("my-notes_note.a.words"), 3);
        release
    }

    fn sign(&self, release: &Path) {
        let home = KeyRing(tempfile::tempdir().unwrap());
        let key = ["--passphrase=a phrase", "--quick-generate-key", "Releases", "rsa2048", "sign"];
        home.gpg(&key).exits(0);
        home.stop_agent();

        let package = |passphrase, more: &[&str]| {
            let mut package = tool(&self.path(""), &["package", "--no-build", "--out"]);
            package.arg(release).args(more).env("GNUPGHOME", home.0.path());
            finish(package.env("GPG_PASSPHRASE", passphrase))
        };
        package("wrong", &["--sign=Releases"]).exits(101).says("gpg could not sign");
        assert!(package("a phrase", &["--sign=Releases"]).exits(0).lines("warning").is_empty());
        let sums = release.join(format!("{PROJECT}_0.1.0_SHA256SUMS"));
        let signature = format!("{}.sig", sums.display());
        home.gpg(&["--verify", &signature, sums.to_str().unwrap()]).exits(0);
        assert!(!fs::read(&signature).unwrap().starts_with(b"-----"));

        // Another machine's zip joins the sums, which the signature then no longer covers.
        fs::write(release.join(format!("{PROJECT}_0.1.0_freebsd_arm.zip")), "").unwrap();
        fs::write(release.join(format!("{PROJECT}_0.0.9_freebsd_arm.zip")), "").unwrap();
        package("", &[]).exits(0);
        assert_eq!(fs::read_to_string(sums).unwrap().lines().count(), 3);
        assert!(!Path::new(&signature).exists());
    }

    fn tool(&self, args: &[&str]) -> Outcome {
        finish(&mut tool(&self.path(""), args))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path(&self.project).join(name)
    }

    fn read(&self, name: &str) -> String {
        self.scratch.read(&format!("{}/{name}", self.project))
    }
}

/// Builds in the workspace's directory and with its profile, to reuse its dependencies.
fn sharing_builds(command: &mut Command) -> &mut Command {
    command.env("CARGO_TARGET_DIR", target()).env("CARGO_PROFILE_DEV_DEBUG", "false");
    command.env("CARGO_NET_OFFLINE", "true")
}

fn finish(command: &mut Command) -> Outcome {
    Outcome::of(sharing_builds(command))
}

fn target() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
}

/// A home for GnuPG that leaves no agent behind.
struct KeyRing(tempfile::TempDir);

impl KeyRing {
    fn gpg(&self, args: &[&str]) -> Outcome {
        let mut gpg = Command::new("gpg");
        gpg.env("GNUPGHOME", self.0.path()).args(["--batch", "--pinentry-mode=loopback"]);
        Outcome::of(gpg.args(args))
    }

    /// This also makes it forget the passphrase.
    fn stop_agent(&self) {
        let mut gpgconf = Command::new("gpgconf");
        let _ = gpgconf.env("GNUPGHOME", self.0.path()).args(["--kill", "gpg-agent"]).status();
    }
}

impl Drop for KeyRing {
    fn drop(&mut self) {
        self.stop_agent();
    }
}
