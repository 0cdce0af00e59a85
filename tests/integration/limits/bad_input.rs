//! Bad input gets an error, within 1 GiB of memory, and the process serves on.

use provider_sdk_proto::tfplugin6::diagnostic::Severity;

use super::cases::{self, Case, array, assert_serves_on, dynamic, plan, send, stored, wide_tuple};
use super::process::Process;

/// The benchmark sends the same at 256 MiB.
const SIZE: usize = 1_000_000;

async fn assert_refused(cases: &[Case]) {
    let process = Process::capped().await;
    for case in cases {
        case.assert_refuses(&process.client, &(case.request)(SIZE)).await;
        assert_serves_on(&process.client).await;
    }
    assert!(process.megabytes("VmHWM") < 1000.0);
}

#[tokio::test]
async fn in_protobuf() {
    assert_refused(cases::PROTOBUF).await;
}

#[tokio::test]
async fn in_msgpack() {
    assert_refused(cases::MSGPACK).await;
}

#[tokio::test]
async fn in_dynamic_values() {
    assert_refused(cases::DYNAMIC).await;
}

#[tokio::test]
async fn in_state_private_data_and_import_ids() {
    assert_refused(cases::STATE).await;
}

/// An error here would keep the user from destroying the object.
#[tokio::test]
async fn stored_values_that_do_not_fit_get_a_hundred_warnings() {
    let process = Process::capped().await;
    let state = format!(r#"{{"port":1e1000000000,"numbers":[{}1]}}"#, "true,".repeat(10_000));
    let found = send(&process.client, &stored(&state)).await;
    assert!(found.iter().all(|found| found.severity() == Severity::Warning));
    assert!(found[0].detail.contains("port: a number may have at most 4096 characters"));
    assert_eq!(found.len(), 101);
    assert_eq!(found[100].detail, "Only the first 100 warnings are shown.");
}

/// Going through the type once for each list would take 10 billion steps.
#[tokio::test]
async fn many_empty_lists_of_a_wide_type_are_planned() {
    let process = Process::capped().await;
    let ty = format!(r#"["list",["list",{}]]"#, wide_tuple(100_000, "bool"));
    let request = plan("any", &dynamic(&ty, &array(100_000, b"\x90")));
    assert_eq!(send(&process.client, &request).await, []);
}
