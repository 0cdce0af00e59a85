//! Recording the client's traffic, and replaying it.

mod vault;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use provider_sdk_testing::{Recording, Simulator, Workspace, unique_name};
use serde_json::json;

use self::vault::{API_SECRETS, CLIENT_SECRET};
use crate::server::Mock;

const LOCKER: &str = "vault_locker.a";

/// The place for one recording, in a directory that does not exist yet.
struct Shelf(tempfile::TempDir);

impl Shelf {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("recordings/test.json")
    }

    fn text(&self) -> String {
        fs::read_to_string(self.path()).unwrap()
    }

    /// Records `test` on virtual time, against a new API.
    fn record(&self, test: impl FnOnce(&mut Simulator, &Recording)) {
        let recording = Recording::record(self.path());
        let api = vault::api();
        test(simulator(&recording, &api).virtual_time(), &recording);
    }

    /// Replays `test` with the address of an API, and checks that nothing reached that.
    fn replay(&self, test: impl FnOnce(&mut Simulator, &Recording)) {
        let recording = Recording::replay(self.path());
        let api = vault::api();
        test(&mut simulator(&recording, &api), &recording);
        assert_eq!(api.lines(), [""; 0]);
    }
}

fn simulator(recording: &Recording, api: &Mock) -> Simulator {
    let mut sim = Simulator::new(vault::server());
    let arguments = json!({"endpoint": api.url() + "/v1", "secret": CLIENT_SECRET});
    sim.recording(recording).configure(arguments);
    sim
}

fn one_locker(sim: &mut Simulator, _: &Recording) {
    sim.set(LOCKER, json!({"name": "a", "label": "one", "phrase": "hush hush"})).apply();
    sim.destroy();
}

#[track_caller]
fn panic_message(body: impl FnOnce()) -> String {
    let payload = catch_unwind(AssertUnwindSafe(body)).expect_err("it did not panic");
    *payload.downcast::<String>().unwrap()
}

#[track_caller]
fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
fn terraform_replays_parallel_calls_with_other_secrets_and_no_api() {
    let run = |recording: Recording, api: &Mock, secret: &str, phrase: &str| {
        let name = unique_name("locker");
        let mut tf = Workspace::new(vault::server());
        tf.recording(recording.ignore("nonce"));
        tf.env("VAULT_ENDPOINT", api.url() + "/v1").env("VAULT_SECRET", secret);
        tf.var("name", &name).var("phrase", phrase).config(
            r#"variable "name" {}
               variable "phrase" {}
               data "vault_spare" "a" {}
               resource "vault_locker" "all" {
                 count  = 4
                 name   = "${var.name}-${count.index}"
                 label  = "100%%{x}"
                 phrase = var.phrase
                 digits = 731
               }
               resource "vault_rule" "all" {
                 count = 6
                 name  = "rule-${count.index}"
               }"#,
        );
        let locker = tf.apply().get("vault_locker.all[3]");
        assert_eq!(locker.get("phrase"), phrase);
        assert_eq!(locker.get("label"), "100%{x}");
        assert_eq!(locker.get("link"), format!("{}/v1/lockers/{name}-3", api.url()));
        name
    };
    let shelf = Shelf::new();
    let phrase = "hush \"hush\" & more";
    let real = vault::api();
    let recorded_name = run(Recording::record(shelf.path()), &real, CLIENT_SECRET, phrase);

    let text = shelf.text();
    for secret in API_SECRETS.iter().chain(&["hush", "client secret", ": 731", "127.0.0.1"]) {
        assert!(!text.contains(secret), "{secret} is in {text}");
    }
    assert_eq!(text.matches(&recorded_name).count(), 1);
    assert_contains(&text, &["create vault_locker", r#""DELETE lockers/%{name:locker}-3""#]);

    let idle = vault::api();
    let replayed_name = run(Recording::replay(shelf.path()), &idle, "none", "another phrase");
    assert_eq!(replayed_name, recorded_name);
    assert_eq!(idle.lines(), [""; 0]);
}

/// The simulator takes resources in the order of their addresses.
fn in_order(names: [&'static str; 3]) -> impl Fn(&mut Simulator, &Recording) {
    move |sim, recording| {
        recording.ignore("nonce");
        for (at, name) in names.iter().enumerate() {
            sim.set(&format!("vault_rule.r{at}"), json!({"name": name}));
        }
        sim.apply();
        sim.destroy();
    }
}

#[test]
fn calls_that_change_one_list_replay_in_any_order() {
    let shelf = Shelf::new();
    shelf.record(in_order(["x", "y", "z"]));
    shelf.replay(in_order(["z", "y", "x"]));
    shelf.replay(in_order(["y", "z", "x"]));
}

#[test]
fn recording_again_changes_only_the_unique_names() {
    let lines = |order: [&str; 2]| {
        let shelf = Shelf::new();
        shelf.record(|sim, _| {
            let names = [unique_name("box"), unique_name("box")];
            for (address, (at, name)) in order.into_iter().zip(names.iter().enumerate()) {
                sim.set(address, json!({"name": name, "phrase": format!("phrase {at}")}));
            }
            sim.apply();
        });
        shelf.text().lines().map(str::to_owned).collect::<Vec<_>>()
    };
    let first = lines([LOCKER, "vault_locker.b"]);
    let second = lines(["vault_locker.b", LOCKER]);
    assert_eq!(first.len(), second.len());
    let changed = first.iter().zip(&second).filter(|(a, b)| a != b);
    let keys: Vec<_> = changed.map(|(line, _)| line.split('"').nth(1).unwrap()).collect();
    assert_eq!(keys, ["box", "box#2"]);
}

#[test]
fn a_replay_skips_waits_and_still_times_out() {
    let test = |sim: &mut Simulator, _: &Recording| {
        sim.set(LOCKER, json!({"name": "a", "label": "flaky"})).apply();
        sim.set("vault_locker.b", json!({"name": "b", "label": "stuck"}));
        sim.apply_error("timed out while waiting for `status`");
    };
    let start = Instant::now();
    let shelf = Shelf::new();
    shelf.record(test);
    assert_contains(&shelf.text(), &[r#""status": 429"#, r#""times": "#]);
    shelf.replay(test);
    assert!(start.elapsed() < Duration::from_secs(600));
}

#[test]
fn a_request_that_was_not_recorded_fails_with_the_nearest() {
    let shelf = Shelf::new();
    shelf.record(one_locker);
    let message = panic_message(|| {
        shelf.replay(|sim, _| {
            sim.set(LOCKER, json!({"name": "a", "label": "two", "phrase": "hush hush"}));
            // Though the test expects this error, the recording fails it in the end.
            sim.apply_error("has no answer left for this request");
        });
    });
    let expected = [
        r#"POST lockers {"label":"two","name":"a","phrase":"%{secret-1}"}"#,
        "The nearest, in command 1 (apply):",
        r#"POST lockers {"label":"one","name":"a","phrase":"%{secret-1}"}"#,
        "PROVIDER_SDK_RECORD=1",
    ];
    assert_contains(&message, &expected);
}

#[test]
fn a_replay_must_send_what_was_recorded() {
    let shelf = Shelf::new();
    shelf.record(one_locker);
    let message = panic_message(|| {
        shelf.replay(|sim, _| {
            sim.set(LOCKER, json!({"name": "a", "label": "one", "phrase": "another phrase"}))
                .apply();
        });
    });
    assert_contains(&message, &["never sent", "lockers/a"]);
    assert_contains(&panic_message(|| shelf.replay(|_, _| {})), &["no request reached"]);
}

#[test]
fn a_test_that_fails_keeps_the_old_recording() {
    let shelf = Shelf::new();
    shelf.record(one_locker);
    let before = shelf.text();
    panic_message(|| {
        shelf.record(|sim, _| {
            assert_eq!(sim.set(LOCKER, json!({"name": "b"})).apply().get(LOCKER).get("name"), "c");
        });
    });
    assert_eq!(shelf.text(), before);
}

#[test]
fn hidden_values_are_those_of_the_replay() {
    let test = |account: &'static str| {
        move |sim: &mut Simulator, recording: &Recording| {
            recording.hide("ACCOUNT", account).show("clientSecret");
            let state = sim.set(LOCKER, json!({"name": format!("of-{account}")})).apply();
            assert!(state.get(LOCKER).get("link").as_str().ends_with(account));
        }
    };
    let shelf = Shelf::new();
    shelf.record(test("123456789"));
    assert_contains(&shelf.text(), &["lockers/of-%{ACCOUNT}", "not-in-the-struct"]);
    assert!(!shelf.text().contains("123456789"));
    shelf.replay(test("1"));

    shelf.replay(|sim, recording| {
        assert_eq!(recording.variable("UNSET_IN_THIS_TEST", "stand-in"), "stand-in");
        test("2")(sim, recording);
    });
    let message =
        panic_message(|| drop(Recording::record(shelf.path()).variable("UNSET_HERE", "")));
    assert_contains(&message, &["recording needs UNSET_HERE in the environment"]);
}

#[test]
fn a_unique_name_that_is_a_secret_is_not_kept() {
    let test = |sim: &mut Simulator, _: &Recording| {
        sim.set(LOCKER, json!({"name": "a", "phrase": unique_name("phrase")})).apply();
    };
    let shelf = Shelf::new();
    shelf.record(test);
    assert!(!shelf.text().contains("tf-acc-"), "{}", shelf.text());
    shelf.replay(test);
}

#[test]
fn a_missing_or_damaged_recording_fails() {
    let problem = |path: &Path| Recording::try_replay(path).unwrap_err().to_string();
    let shelf = Shelf::new();
    assert_contains(
        &problem(&shelf.path()),
        &["there is no recording at", "PROVIDER_SDK_RECORD=1"],
    );

    shelf.record(one_locker);
    let text = shelf.text();
    let damaged = [
        (text.replace("\"format_version\": 1", "\"format_version\": 2"), "format version 2"),
        (text.replace("\"commands\"", "<<<<<<< ours\n\"commands\""), "line 3"),
        (text[..text.len() / 2].to_owned(), "not a valid recording"),
    ];
    for (text, expected) in damaged {
        fs::write(shelf.path(), text).unwrap();
        assert_contains(&problem(&shelf.path()), &[expected]);
    }
    fs::write(shelf.path(), format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    shelf.replay(one_locker);
}

/// Users keep their recordings, so this file is never written again.
#[test]
fn a_recording_of_format_1_replays() {
    let test = |sim: &mut Simulator, recording: &Recording| {
        recording.hide("TEAM", "night shift");
        let name = unique_name("old");
        let phrase = "for the night shift";
        let locker = json!({"name": name, "label": "flaky", "phrase": phrase, "digits": 731});
        sim.set(LOCKER, locker).set("data.vault_spare.a", ());
        sim.set("vault_locker.b", json!({"name": "b", "label": "night shift, 100%{x}"}));
        let state = sim.unchecked().apply();
        assert_eq!(state.get(LOCKER).get("phrase"), phrase);
        assert_eq!(state.get(LOCKER).get("digits"), 731);
        assert!(state.get(LOCKER).get("link").as_str().ends_with(&name));
        sim.destroy();
    };
    let shelf = Shelf::new();
    fs::create_dir(shelf.path().parent().unwrap()).unwrap();
    fs::copy("tests/rest/recordings/format-1.json", shelf.path()).unwrap();
    shelf.replay(test);
}
