//! When the child starts and ends, and what reaches it and comes from it meanwhile.

use std::io::Read;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use provider_sdk::Fallback;
use provider_sdk::prelude::*;
use provider_sdk_proto::client::Launcher;
use provider_sdk_testing::{Cli, Workspace};
use rustix::process::{Pid, Signal, kill_process};

use super::{
    ELDER, NOTE, PAIR, elder, elder_on, go_binary, journal, journal_path, keep_journal, machine,
    noted, script,
};

#[test]
fn rusts_resources_start_the_child_only_for_its_schema() {
    for cli in Cli::both() {
        let mut tf = elder_on(cli);
        tf.config(format!("provider elder {{ region = \"north\" }}\n{NOTE}"));
        assert!(tf.run(&["apply", "-auto-approve"]).success());
        assert_eq!(noted(&tf, "started").len(), 1);
        assert_eq!(noted(&tf, "configured"), [""; 0]);
    }
}

#[test]
fn each_instance_has_one_child_which_ends_in_good_order() {
    let mut tf = elder();
    tf.config(
        r#"provider elder { region = "north" }
        provider elder {
          alias  = "south"
          region = "south"
        }
        data elder_region north { count = 20 }
        data elder_region south {
          count    = 20
          provider = elder.south
        }"#,
    );
    assert!(tf.run(&["plan"]).success());
    let sorted = |word| Vec::from_iter(std::collections::BTreeSet::from_iter(noted(&tf, word)));
    assert_eq!(noted(&tf, "configured").len(), 2);
    assert_eq!(sorted("configured"), ["north", "south"]);
    // One for the schema, and one for each instance in validation and in the plan.
    assert_eq!(noted(&tf, "started").len(), 5);
    assert_eq!(sorted("ended"), sorted("started"));
}

#[test]
fn ctrl_c_reaches_the_childs_call() {
    for cli in Cli::both() {
        let mut tf = elder_on(cli);
        let path = journal_path(&tf);
        let is_waiting = || !journal(&path, "waiting").is_empty();
        tf.config(machine("a", "wait"));
        let outcome = tf.apply_while(|apply| apply.wait_until(is_waiting).interrupt());
        outcome.unwrap_err().error("The wait was called off.");
    }
}

#[test]
fn ctrl_c_reaches_a_stream_whose_events_have_arrived() {
    let mut tf = elder();
    tf.config(
        r#"action elder_ring a {
          config {
            times = 2
            order = "wait"
          }
        }
        resource elder_note a {
          text = "a"
          lifecycle {
            action_trigger {
              events  = [after_create]
              actions = [action.elder_ring.a]
            }
          }
        }"#,
    );
    let outcome = tf.apply_while(|apply| apply.wait_for("ring 2").interrupt());
    outcome.unwrap_err().error("The wait was called off.");
}

#[test]
fn the_childs_records_keep_their_levels_and_stay_whole() {
    let mut tf = elder();
    let config: String = ["a", "b", "c", "d"].map(|name| machine(name, "log")).concat();
    tf.config(config).env("TF_LOG_PROVIDER", "INFO").unchecked().apply();
    let log = tf.log();
    let whole = format!("elder at warn {}: ", "x".repeat(50_000));
    let is_record = |line: &&str| line.contains("[WARN]") && line.contains(&whole);
    assert_eq!(
        log.lines().filter(is_record).filter(|line| line.contains("room=cellar")).count(),
        4
    );
    assert!(!log.contains("elder at debug"));
}

#[derive(Provider)]
#[tf(name = "elder")]
struct Front {}

#[test]
fn a_server_in_a_test_logs_for_its_children_and_ends_them() {
    let mut tf = Workspace::new(Server::without_client::<Front>().fallback(Fallback::at(ELDER)));
    keep_journal(&mut tf);
    tf.config(machine("a", "log")).unchecked().apply();
    assert!(tf.log().contains("[DEBUG] elder: elder at debug"), "{}", tf.log());
    assert!(tf.log().contains("[WARN] elder: elder at warn"));
    let started = Instant::now();
    while noted(&tf, "ended").len() < noted(&tf, "started").len() {
        assert!(started.elapsed() < Duration::from_secs(60), "a child lives on");
        thread::sleep(Duration::from_millis(10));
    }
}

#[tokio::test]
async fn a_go_child_dies_with_a_provider_that_is_killed() {
    let dir = tempfile::tempdir().unwrap();
    let fifo = dir.path().join("fifo");
    assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    // The child holds the pipe for as long as it lives.
    let (closed, is_closed) = tokio::sync::oneshot::channel();
    let reader = fifo.clone();
    thread::spawn(move || closed.send(fs::File::open(reader).unwrap().read(&mut [0]).unwrap()));

    let mut pair = Command::new(PAIR);
    pair.env("PAIR_NAME", "null").env("PAIR_CHILD", script(dir.path(), r#"exec "$GO" 9>"$FIFO""#));
    pair.env("GO", go_binary("null", "3.3.0")).env("FIFO", fifo);
    let provider = Launcher::new(pair).launch().await.unwrap();
    assert_eq!(provider.schema().await.unwrap().diagnostics, []);
    assert!(is_closed.is_empty());

    kill_process(Pid::from_raw(provider.id().cast_signed()).unwrap(), Signal::KILL).unwrap();
    assert_eq!(tokio::time::timeout(Duration::from_secs(60), is_closed).await, Ok(Ok(0)));
}

#[test]
fn a_provider_without_a_fallback_builds_no_grpc_client() {
    let mut tree = Command::new(env!("CARGO"));
    tree.args(["tree", "--offline", "-p", "terraform-provider-null", "-e", "normal"]);
    let output = tree.args(["--prefix", "none", "--format", "{p} [{f}]"]).output().unwrap();
    let tree = String::from_utf8(output.stdout).unwrap();
    for name in ["hyper ", "provider-sdk-proto ", "tonic "] {
        let line = tree.lines().find(|line| line.starts_with(name)).unwrap();
        let (_, features) = line.rsplit_once('[').unwrap();
        assert!(!features.contains("client") && !features.contains("channel"), "{line}");
    }
}
