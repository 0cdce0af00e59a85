//! Signals to `cargo provider run`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use provider_sdk_testing::Cli;

use crate::shop;
use crate::support::{Outcome, Scratch, tool};

/// A project whose provider only describes itself, which is enough where no resource uses it.
fn project(configuration: &str) -> Scratch {
    let project = Scratch::with_package();
    project.now(shop::empty());
    script(&project, "provider", "exec cat now.json");
    project.write("main.tf", configuration);
    fs::create_dir(project.path("tmp")).unwrap();
    project
}

fn script(project: &Scratch, name: &str, text: &str) {
    project.write(name, format!("#!/bin/sh\n{text}\n"));
    fs::set_permissions(project.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Starts an apply in a process group of its own, and returns once the file `started` exists.
fn start(project: &Scratch, cli: &str) -> Child {
    let args = ["run", "--prebuilt=provider", "--cli", cli, "apply", "-auto-approve"];
    let mut run = tool(project.root(), &args);
    run.env("TMPDIR", project.path("tmp")).process_group(0).stdout(Stdio::null());
    let mut running = run.stderr(Stdio::null()).spawn().unwrap();
    while !project.path("started").exists() {
        assert_eq!(running.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(20));
    }
    running
}

fn kill(signal: &str, target: &str) {
    Outcome::of(Command::new("sh").args(["-c", &format!("kill -s {signal} -- {target}")])).exits(0);
}

#[test]
fn terraform_gets_the_signal_and_saves_its_state_before_the_tool_ends() {
    let slow = r#"resource "terraform_data" "a" {
      provisioner "local-exec" { command = "touch started && exec sleep 600" }
    }"#;
    // A minus sign addresses the whole group, as Ctrl-C and `timeout` do.
    for (signal, sign) in [("TERM", ""), ("TERM", "-"), ("INT", ""), ("INT", "-")] {
        let project = project(slow);
        let mut running = start(&project, Cli::terraform().path().to_str().unwrap());
        kill(signal, &format!("{sign}{}", running.id()));
        assert_eq!(running.wait().unwrap().code(), Some(1));
        assert!(project.read("terraform.tfstate").contains("tainted"), "{signal} {sign}");
        assert_eq!(fs::read_dir(project.path("tmp")).unwrap().count(), 0);
    }
}

#[test]
fn a_signal_during_init_keeps_the_lock_file_and_applies_nothing() {
    let project = project("");
    project.write(".terraform.lock.hcl", "# shared");
    let held_init = format!(
        "case $1 in
           init) rm .terraform.lock.hcl; touch started; until [ -e signalled ]; do sleep 0.02; done;;
           apply) touch applied;;
           *) exec '{}' \"$@\";;
         esac",
        Cli::terraform().path().display()
    );
    script(&project, "terraform", &held_init);
    let mut running = start(&project, project.path("terraform").to_str().unwrap());
    kill("TERM", &running.id().to_string());
    project.write("signalled", "");
    assert_eq!(running.wait().unwrap().code(), Some(101));
    assert_eq!(project.read(".terraform.lock.hcl"), "# shared");
    assert!(!project.path("applied").exists());
}
