//! The client that launches a plugin, on Go binaries.

use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use provider_sdk_proto::client::{Error, Launcher, Output};
use provider_sdk_proto::tfplugin6::get_provider_schema;
use provider_sdk_tests::wire::Client;
use rustix::process::{Pid, Signal, kill_process};

use super::{go_binary, script};

#[tokio::test]
async fn a_go_crash_is_reported_with_its_start() {
    let plugin = Launcher::new(Command::new(go_binary("null", "3.3.0"))).launch().await.unwrap();
    assert_eq!(plugin.protocol(), 5);
    assert!(plugin.schema().await.unwrap().resource_schemas.contains_key("null_resource"));
    assert_eq!(plugin.call("FromTheFuture", Bytes::new()).await, Err(Error::Unimplemented));
    let refused = plugin.call("ReadResource", Bytes::from_static(&[0xff])).await;
    assert!(matches!(refused, Err(Error::Failed(_))), "{refused:?}");

    // Go answers this signal with the stack of every goroutine.
    kill_process(Pid::from_raw(plugin.id().cast_signed()).unwrap(), Signal::QUIT).unwrap();
    let error = loop {
        if let Err(error) = plugin.schema().await {
            break error.to_string();
        }
    };
    assert!(error.starts_with("stopped answering (exit status: 2). Its last words:"), "{error}");
    assert!(error.contains("\n  SIGQUIT: quit\n"), "{error}");
}

#[tokio::test]
async fn only_the_launcher_can_connect() {
    let dir = tempfile::tempdir().unwrap();
    // Keeps a second name for the socket, whose first the launcher removes.
    let body = r#""$GO" | { read -r line; ln "$(echo "$line" | cut -d'|' -f4)" kept; echo "$line"; cat; }"#;
    let mut command = Command::new("sh");
    command.arg(script(dir.path(), body)).current_dir(&dir).stdin(Stdio::null());
    command.env("GO", go_binary("null", "3.3.0")).env("TMPDIR", dir.path());
    let plugin = Launcher::new(command).launch().await.unwrap();
    let mut left: Vec<_> = dir.path().read_dir().unwrap().map(|e| e.unwrap().file_name()).collect();
    left.sort();

    let socket = tokio::net::UnixStream::connect(dir.path().join("kept")).await.unwrap();
    let other = Client::over(socket, 5).await.try_start("/tfplugin5.Provider/GetSchema", &[]).await;
    let own = plugin.schema().await;
    plugin.shutdown().await;
    assert_eq!(left, ["child", "kept"]);
    assert!(other.is_err());
    assert_ne!(own.unwrap(), get_provider_schema::Response::default());
}

#[tokio::test]
async fn lines_arrive_whole_and_a_hang_keeps_its_unfinished_one() {
    let mut command = Command::new("sh");
    command
        .args(["-c", "printf 'one ' >&2; sleep 0.05; echo line >&2; printf stuck; exec sleep 60"]);
    let lines = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&lines);
    let listener = move |output: Output<'_>| heard.lock().unwrap().push(format!("{output:?}"));
    let launcher = Launcher::new(command).timeout(Duration::from_secs(3)).on_output(listener);
    let error = launcher.launch().await.err().unwrap().to_string();
    assert_eq!(error, "was not ready after 3s. Its last words:\n\n  one line\n  stuck");
    assert_eq!(*lines.lock().unwrap(), [r#"Log("one line")"#, r#"Printed("stuck")"#]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn what_go_prints_arrives_by_whole_lines() {
    use std::collections::BTreeMap;
    use std::fs;

    let (sender, mut printed) = tokio::sync::mpsc::unbounded_channel();
    let launcher =
        Launcher::new(Command::new(go_binary("null", "3.3.0"))).on_output(move |output| {
            if let Output::Printed(line) = output {
                sender.send(line.to_owned()).unwrap();
            }
        });
    let plugin = launcher.launch().await.unwrap();
    plugin.schema().await.unwrap();

    // No Go provider prints on request, so this writes to the two pipes that it would print to.
    let descriptors = fs::read_dir(format!("/proc/{}/fd", plugin.id())).unwrap().flatten();
    let own =
        descriptors.filter(|entry| !["0", "1", "2"].iter().any(|fd| entry.file_name() == *fd));
    let mut pipes: BTreeMap<_, _> =
        own.filter_map(|entry| Some((fs::read_link(entry.path()).ok()?, entry.path()))).collect();
    let is_inherited = |target: &std::path::PathBuf| {
        let mut ours = fs::read_dir("/proc/self/fd").unwrap().flatten();
        ours.any(|entry| fs::read_link(entry.path()).is_ok_and(|link| link == *target))
    };
    pipes
        .retain(|target, _| target.to_string_lossy().starts_with("pipe:") && !is_inherited(target));
    assert_eq!(pipes.len(), 2);
    // More than a pipe holds, so it would block if nobody read the stream.
    let line = "é".repeat(100_000);
    for pipe in pipes.into_values() {
        let text = format!("{line}\n");
        tokio::task::spawn_blocking(|| fs::write(pipe, text).unwrap());
    }
    for _ in 0..2 {
        let next = tokio::time::timeout(Duration::from_secs(60), printed.recv());
        assert!(next.await.unwrap().unwrap() == line);
    }
}
