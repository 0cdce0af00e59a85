//! What Rust programmers expect of any process. Each test also runs under `#[tokio::main]`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;
use std::time::Duration;

use provider_sdk_testing::Cli;

use super::{PATIENCE, Tether, ends_within, job, workspace};

#[test]
fn slow_calls_work_under_an_async_main() {
    for cli in Cli::both() {
        let mut tf = workspace(cli, "resource habits_job a {\ncount = 16\nhabit = \"sleep\"\n}");
        let state = tf.apply();
        assert!((0..16).all(|at| !state.resource(&format!("habits_job.a[{at}]")).tainted));
    }
}

#[test]
fn the_client_and_the_spawned_tasks_are_dropped_before_terraform_ends() {
    for cli in Cli::both() {
        let mut tf = workspace(cli, &(job("sleep") + "provider habits { client = \"owning\" }"));
        let tether = Tether::in_dir(&tf.dir());
        tf.apply();
        tf.destroy();
        assert!(!tf.dir().join("session").exists());
        let children = tether.connections();
        assert!(children.len() >= 4, "the plan and the apply each start two");
        assert!(children.iter().all(|child| ends_within(child, PATIENCE)));
    }
}

#[test]
fn a_destructor_that_hangs_is_left_behind_before_terraform_kills_the_provider() {
    let mut tf =
        workspace(Cli::terraform(), &(job("sleep") + "provider habits { client = \"stuck\" }"));
    assert!(tf.env("TF_LOG", "debug").run(&["plan"]).success());
    assert!(tf.log().contains("plugin process exited"));
    assert!(!tf.log().contains("plugin failed to exit gracefully"));
}

#[test]
fn terraform_does_not_wait_for_a_child_that_outlives_the_provider() {
    for (cli, level) in Cli::both()
        .into_iter()
        .flat_map(|cli| ["", "warn", "trace"].map(|level| (cli.clone(), level)))
    {
        let mut tf = workspace(cli, &job("start_daemon"));
        let tether = Tether::in_dir(&tf.dir());
        let (finish, finished) = std::sync::mpsc::channel();
        thread::spawn(move || {
            finish.send(tf.env("TF_LOG", level).run(&["apply", "-auto-approve"]))
        });
        assert!(finished.recv_timeout(PATIENCE).expect("Terraform still waits").success());
        assert!(!ends_within(&tether.connections()[0], Duration::from_millis(20)));
    }
}

#[test]
fn a_call_may_use_a_blocking_http_client() {
    let api = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", api.local_addr().unwrap());
    thread::spawn(move || {
        let (mut connection, _) = api.accept().unwrap();
        BufReader::new(&connection).lines().find(|line| line.as_ref().unwrap().is_empty());
        connection.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 5\r\n\r\nhello").unwrap();
    });
    let config =
        format!("resource habits_job a {{\nhabit = \"fetch_blocking\"\nurl = \"{url}\"\n}}");
    let state = workspace(Cli::terraform(), &config).apply();
    assert_eq!(state.get("habits_job.a.fetched"), "hello");
}

#[test]
fn the_last_words_of_a_crash_reach_the_log() {
    let mut tf = workspace(Cli::terraform(), &job("overflow_stack"));
    assert!(!tf.env("TF_LOG", "debug").run(&["apply", "-auto-approve"]).success());
    assert!(tf.log().contains("has overflowed its stack"));
}
