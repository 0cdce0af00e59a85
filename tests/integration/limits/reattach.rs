//! The variable that `-debug` prints.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use provider_sdk_testing::{Cli, Driver};

use super::process::{HEAVY, KilledOnDrop};

/// Each of them looks for the provider under another address.
#[test]
fn one_variable_serves_every_cli() {
    let sockets = tempfile::tempdir().unwrap();
    let mut command = Command::new(HEAVY);
    command.arg("-debug").env("PLUGIN_UNIX_SOCKET_DIR", sockets.path());
    let mut provider =
        KilledOnDrop(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let line = BufReader::new(provider.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let variable = line.split('\'').nth(1).unwrap();
    for cli in [Cli::terraform(), Cli::opentofu(), Cli::terraform_version("0.12.31")] {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("main.tf"), "resource heavy_job a { wait = \"nothing\" }")
            .unwrap();
        let mut plan =
            Driver::new(cli, dir.path()).unwrap().command(&["plan", "-no-color"]).unwrap();
        let output = plan.env("TF_REATTACH_PROVIDERS", variable).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(String::from_utf8);
        assert!(stdout.unwrap().contains("1 to add"), "{}", stderr.unwrap());
    }
}
