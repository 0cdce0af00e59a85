//! Many calls at once.

use std::fs;
use std::path::Path;
use std::time::Duration;

use provider_sdk::value::Type;
use provider_sdk_proto::tfplugin6::{call_function, stop_provider};
use provider_sdk_testing::{Cli, Plugin, Workspace};
use provider_sdk_tests::wire::unpack;

use super::process::{HEAVY, Process, create_job};

/// No job ends before all have started.
#[test]
fn a_hundred_calls_overlap_and_nothing_is_left_behind() {
    for cli in Cli::both() {
        let [sockets, notes] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let mut tf = Workspace::on(cli, Plugin::binary(HEAVY));
        tf.env("PLUGIN_UNIX_SOCKET_DIR", sockets.path()).env("HEAVY_NOTES", notes.path());
        tf.config(
            r#"resource heavy_job a {
              count = 100
              wait  = "crowd"
            }
            output most { value = max(heavy_job.a[*].running...) }"#,
        );
        assert_eq!(tf.flag("-parallelism=100").unchecked().apply().output("most"), 100);
        tf.forget();

        assert_eq!(fs::read_dir(sockets.path()).unwrap().count(), 0);
        let launches: Vec<_> = fs::read_dir(notes.path()).unwrap().map(Result::unwrap).collect();
        assert!(launches.len() > 1);
        for launch in launches {
            assert!(!Path::new("/proc").join(launch.file_name()).exists());
            assert!(fs::read_to_string(launch.path()).unwrap().starts_with("ended"));
        }
    }
}

#[tokio::test]
async fn calls_that_block_their_threads_stall_neither_others_nor_a_stop() {
    let process = Process::launch(&[]).await;
    let client = &process.client;
    let block = |_| tokio::spawn(create_job(client.clone(), "forever", None));
    let blocked: Vec<_> = (0..100).map(block).collect();
    let all_have_started = async {
        let request = call_function::Request { name: "running".into(), arguments: Vec::new() };
        loop {
            let answer: call_function::Response = client.call("CallFunction", &request).await;
            if unpack(answer.result.as_ref(), &Type::Number) == 100.into() {
                break;
            }
        }
    };
    tokio::time::timeout(Duration::from_secs(120), all_have_started).await.unwrap();

    assert_eq!(create_job(client.clone(), "one_second", None).await, [""; 0]);
    let stopped: stop_provider::Response = client.call("StopProvider", &()).await;
    assert_eq!(stopped.error, "");
    for call in blocked {
        assert_eq!(call.await.unwrap(), ["The operation was cancelled."]);
    }
    assert_eq!(create_job(client.clone(), "nothing", None).await, [""; 0]);
}
