//! Signals to Terraform, or to its whole process group, during a create that has checkpointed.

use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use provider_sdk_testing::{Cli, Driver};
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use super::{HABITS, PATIENCE, Tether, ends_within, job};

struct Apply {
    terraform: Child,
    /// The create's connection to the tether.
    call: UnixStream,
    dir: TempDir,
    _driver: Driver,
}

impl Apply {
    /// Returns once the create hangs.
    fn start(cli: Cli) -> Self {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("main.tf"), job("hang")).unwrap();
        let tether = Tether::in_dir(dir.path());
        let mut driver = Driver::new(cli, dir.path()).unwrap();
        driver.binary("hashicorp/habits", HABITS).unwrap();
        let mut command = driver.command(["apply", "-auto-approve"]).unwrap();
        command
            .env("TMPDIR", dir.path())
            .process_group(0)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let terraform = command.spawn().unwrap();
        let call = eventually("the create", || tether.connections().pop());
        let apply = Self { terraform, call, dir, _driver: driver };
        assert_eq!(apply.sockets(), 1);
        apply
    }

    fn signal_group(&self, signal: Signal) {
        kill_process_group(Pid::from_child(&self.terraform), signal).unwrap();
    }

    fn sockets(&self) -> usize {
        let names = self.dir.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        names.filter(|name| name.to_string_lossy().starts_with("tf-")).count()
    }

    fn assert_provider_ends(mut self) {
        self.terraform.wait().unwrap();
        assert!(ends_within(&self.call, PATIENCE));
        eventually("the socket's removal", || (self.sockets() == 0).then_some(()));
    }
}

fn eventually<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(started.elapsed() < PATIENCE, "waited in vain for {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn sigterm_to_the_group_leaves_the_object_in_state_as_tainted() {
    for cli in Cli::both() {
        let mut apply = Apply::start(cli);
        apply.signal_group(Signal::TERM);
        apply.terraform.wait().unwrap();
        let state = fs::read(apply.dir.path().join("terraform.tfstate")).unwrap();
        let state: serde_json::Value = serde_json::from_slice(&state).unwrap();
        assert_eq!(state["resources"][0]["instances"][0]["status"], "tainted");
        assert_eq!(apply.sockets(), 0);
    }
}

#[test]
fn the_provider_ends_and_cleans_up_when_terraform_is_killed() {
    for cli in Cli::both() {
        let mut apply = Apply::start(cli);
        apply.terraform.kill().unwrap();
        apply.assert_provider_ends();
    }
}

#[test]
fn the_provider_cleans_up_when_the_terminal_closes() {
    let apply = Apply::start(Cli::terraform());
    apply.signal_group(Signal::HUP);
    // Under `nohup`, Terraform ignores that.
    apply.signal_group(Signal::TERM);
    apply.assert_provider_ends();
}
