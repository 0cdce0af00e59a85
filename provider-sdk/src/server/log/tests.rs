use std::sync::mpsc;
use std::thread;

use serde_json::{Value as Json, json};
use tracing::dispatcher::{get_default, with_default};
use tracing::field::Empty;
use tracing::{Span, debug, error, error_span, info, info_span, trace};

use super::*;
use crate::value::{Secrets, Value};

/// The records that `emit` writes, in an environment given as `NAME=value` words.
fn records(variables: &str, emit: impl FnOnce()) -> Vec<Json> {
    let get = |name: &str| {
        let mut pairs = variables.split(' ').filter_map(|word| word.split_once('='));
        pairs.find(|pair| pair.0 == name).map(|pair| pair.1.to_owned())
    };
    let (sender, lines) = mpsc::channel();
    let sink = move |record: Record<'_>| sender.send(record.into_json()).unwrap();
    let dispatch = scoped(subscriber(Filter::from_variables("my-cloud", get), sink));
    with_default(&dispatch, emit);
    let parse = |line: String| {
        assert_eq!(line.find('\n'), Some(line.len() - 1), "{line}");
        serde_json::from_str(&line).unwrap()
    };
    lines.try_iter().map(parse).collect()
}

#[test]
fn a_record_has_its_own_fields_and_those_of_its_spans() {
    let mut records = records("TF_LOG=info TF_LOG_SDK=off", || {
        let call = error_span!(target: "provider_sdk::proto", "rpc", tf_rpc = "Read", kind = Empty);
        call.record("kind", "disk");
        let (span, dispatch) = (call.in_scope(Span::current), get_default(Dispatch::clone));
        drop(call);
        let work = move || {
            let _call = span.enter();
            let _retry = info_span!(target: "cloud", "retry", attempt = 1, size = 0).entered();
            info!(target: "cloud::api", size = 3, ok = true, "@level" = 1, "two\n\"lines\"");
        };
        thread::spawn(move || with_default(&dispatch, work)).join().unwrap();
        info!(target: "cloud", "outside");
    });
    assert_eq!(records[1].get("tf_rpc"), None);
    let record = records[0].as_object_mut().unwrap();
    assert!(record.remove("@caller").unwrap().as_str().unwrap().contains("tests.rs:"));
    assert_eq!(record.remove("@timestamp").unwrap().as_str().unwrap().len(), 27);
    let expected = json!({
        "@level": "info", "@message": "two\n\"lines\"", "@module": "my_cloud",
        "tf_rpc": "Read", "kind": "disk", "attempt": 1, "size": 3, "ok": true,
    });
    assert_eq!(records[0], expected);
}

#[test]
fn the_most_specific_variable_decides() {
    let all = "my_cloud sdk.framework sdk.proto";
    for (variables, expected) in [
        ("", ""),
        ("TF_LOG=OFF", ""),
        ("TF_LOG=info", ""),
        ("TF_LOG=DEBUG", "my_cloud sdk.framework"),
        ("TF_LOG=JSON", all),
        ("TF_LOG=1 TF_LOG_PROVIDER=", all),
        ("TF_LOG=off TF_LOG_PROVIDER=trace", all),
        ("TF_LOG=trace TF_LOG_PROVIDER=warn", ""),
        ("TF_LOG=trace TF_LOG_PROVIDER_MY_CLOUD=error", "sdk.framework sdk.proto"),
        ("TF_LOG=trace TF_LOG_SDK=off", "my_cloud"),
        ("TF_LOG=trace TF_LOG_SDK=off TF_LOG_SDK_PROTO=trace", "my_cloud sdk.proto"),
        ("TF_LOG=trace TF_LOG_SDK_FRAMEWORK=off", "my_cloud sdk.proto"),
    ] {
        let records = records(variables, || {
            debug!(target: "h2o", "provider");
            debug!(target: "provider_sdk::plan", "framework");
            trace!(target: "provider_sdk::proto", "proto");
            error!(target: "h2::codec", "never");
            error!(target: "rustls", "never");
        });
        let modules: Vec<_> = records.iter().map(|r| r["@module"].as_str().unwrap()).collect();
        assert_eq!(modules.join(" "), expected, "{variables}");
    }
}

#[test]
fn secrets_are_masked_wherever_they_appear() {
    let secret = "log\"secret";
    let records = records("TF_LOG=info", || {
        let _span = info_span!("early", in_span = secret).entered();
        let mut secrets = Secrets::default();
        secrets.add(&[&Value::String(secret.into()), &Value::String("90817263".into())]);
        let error = io::Error::other(secret);
        let error = &error as &dyn std::error::Error;
        info!(debug = ?secret, bytes = secret.as_bytes(), pin = 90817263, error, "{secret}");
    });
    for field in ["@message", "in_span", "bytes", "pin", "error"] {
        assert_eq!(records[0][field], "(sensitive value)", "{field}");
    }
    assert_eq!(records[0]["debug"], "\"(sensitive value)\"");
}

#[test]
fn a_masked_writer_sees_a_secret_that_comes_in_pieces() {
    Secrets::default().add(&[&Value::String("two\nlines".into())]);
    let mut written = Vec::new();
    let mut writer = MaskedWriter::new(&mut written);
    ["key: tw", "o\nli", "nes\n"].iter().for_each(|piece| write!(writer, "{piece}").unwrap());
    drop(writer);
    assert_eq!(written, b"key: (sensitive value)\n");
}

#[test]
fn request_ids_are_distinct_uuids() {
    let id = request_id();
    assert_eq!(id.split('-').map(str::len).collect::<Vec<_>>(), [8, 4, 4, 4, 12]);
    assert_eq!(&id[14..15], "4");
    assert_ne!(id, request_id());
}

#[test]
fn a_capture_keeps_the_latest_records() {
    let capture = Capture::default();
    let filler = "x".repeat(CAPTURE_LIMIT / 3);
    with_default(&capture.dispatch("cloud"), || {
        (0..5).for_each(|number| debug!(target: "api", number, "{filler}"));
        trace!("too fine");
    });
    let text = capture.take().replace(&filler, "x");
    let lines: Vec<_> = text.lines().collect();
    assert_eq!((lines.len(), lines[0]), (3, "(3 earlier records dropped)"));
    assert!(lines[2].ends_with("Z [DEBUG] cloud: x number=4"), "{text}");
    assert_eq!(capture.take(), "");
}
