//! `cargo provider exercise`, on HashiCorp's binaries and outside any package.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use provider_sdk_testing::{Cli, Installer};
use serde_json::{Value, json};

use crate::support::{Outcome, Scratch, tool};

fn null() -> PathBuf {
    Installer::new().conda_provider("null", "3.3.0").unwrap()
}

/// The command, with its temporary files in `.tmp`.
fn command(project: &Scratch, subcommand: &str, binary: &Path, args: &[&str]) -> Command {
    fs::create_dir_all(project.path(".tmp")).unwrap();
    let mut command = tool(project.root(), &[subcommand, "--prebuilt"]);
    command.arg(binary).arg("--cli").arg(Cli::terraform().path()).args(args);
    command.env("TMPDIR", project.path(".tmp"));
    command
}

fn exercise(project: &Scratch, binary: &Path, args: &[&str]) -> Outcome {
    Outcome::of(&mut command(project, "exercise", binary, args))
}

#[test]
fn it_asks_first_and_takes_no_flag_that_leads_to_a_state() {
    let project = Scratch::new();
    project.write("main.tf", "resource null_resource a {}");
    let outcome = exercise(&project, &null(), &["--budget=7"]).exits(101);
    outcome.says("real objects").says("up to 7 times").says("null_resource.a").says("pass `--yes`");

    let outcome = exercise(&project, &null(), &["--yes", "-state=terraform.tfstate"]);
    outcome.exits(101).says("`-state` is not understood");
}

#[test]
fn the_directorys_state_and_backend_stay_untouched() {
    let project = Scratch::new();
    let configuration = r#"
        terraform {
          backend "local" { path = "BACKEND" }
        }
        variable "word" {}
        import {
          to = null_resource.a
          id = "real"
        }
        resource "null_resource" "a" {
          triggers = { word = var.word }
          lifecycle { prevent_destroy = true }
        }"#;
    let backend = json!(project.path("backend.json")).to_string();
    project.write("stack/main.tf", configuration.replace("\"BACKEND\"", &backend));
    project.write("stack/terraform.tfstate", "not for the exerciser");
    project.write("backend.json", "not for the exerciser");

    let args =
        ["-y", "--budget=3", "--json=report.json", "-chdir=stack", "-var", "word=it's \"so\""];
    let outcome = exercise(&project, &null(), &args).exits(0);
    outcome.says("Step 3 null_resource.a.triggers: add").says("Exercised 1 of 1 argument");
    let report: Value = serde_json::from_str(&project.read("report.json")).unwrap();
    assert_eq!(report["ending"], "out_of_budget");
    assert_eq!(report["arguments"][0]["passed"], json!(["add"]));

    assert_eq!(project.read("backend.json"), "not for the exerciser");
    assert_eq!(project.read("stack/terraform.tfstate"), "not for the exerciser");
    assert_eq!(fs::read_dir(project.path("stack")).unwrap().count(), 2);
    assert_eq!(fs::read_dir(project.path(".tmp")).unwrap().count(), 0);
}

#[test]
fn a_fault_of_a_go_provider_exits_with_1() {
    let project = Scratch::new();
    project.write("main.tf", "resource random_id a {\n byte_length = 2\n keepers = { a = 1 }\n}");
    let random = Installer::new().conda_provider("random", "3.9.0").unwrap();
    let outcome = exercise(&project, &random, &["-y", "--budget=2", "--import-id=random_id={id}"]);
    outcome.exits(1).says("Fault in random_id.a.keepers: an import does not give the same object");
}

#[test]
fn run_takes_a_prebuilt_binary_outside_a_package() {
    let project = Scratch::new();
    Outcome::of(&mut command(&project, "run", &null(), &[]))
        .exits(101)
        .says("no configuration here");
    project.write("main.tf", "resource null_resource a {}");
    Outcome::of(&mut command(&project, "run", &null(), &[])).exits(0).says("1 to add");
}

#[cfg(unix)]
#[test]
fn ctrl_c_lets_the_step_finish_and_destroys_everything() {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    let project = Scratch::new();
    let configuration = r#"resource "null_resource" "a" {
      provisioner "local-exec" {
        command = "cd \"$PLACE\"; touch object; until [ -e signalled ]; do sleep 0.02; done"
      }
      provisioner "local-exec" {
        when    = destroy
        command = "cd \"$PLACE\"; mv object destroyed"
      }
    }"#;
    project.write("main.tf", configuration);
    let mut command = command(&project, "exercise", &null(), &["--yes"]);
    command.env("PLACE", project.root()).process_group(0).stdout(Stdio::piped());
    let mut running = command.stderr(Stdio::null()).spawn().unwrap();
    while !project.path("object").exists() {
        assert_eq!(running.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    // A terminal sends Ctrl-C to the whole group, and people press it twice.
    let signals = format!("kill -s INT -- -{0}; kill -s INT -- -{0}", running.id());
    Outcome::of(Command::new("sh").args(["-c", &signals])).exits(0);
    project.write("signalled", "");

    let output = running.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(101));
    assert!(String::from_utf8(output.stdout).unwrap().contains("It was interrupted"));
    assert!(project.path("destroyed").exists());
    assert_eq!(fs::read_dir(project.path(".tmp")).unwrap().count(), 0);
}
