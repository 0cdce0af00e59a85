//! A child that does not start, or does not last.

use std::path::Path;
use std::time::Duration;

use provider_sdk::Fallback;
use provider_sdk::prelude::*;
use provider_sdk_testing::{Cli, Workspace};
use serde_json::Value as Json;

use super::{ELDER, NOTE, PAIR, elder, elder_on, journal, journal_path, machine, script};

/// What a plan prints as it fails, on one line.
fn complaint(tf: &mut Workspace) -> String {
    let output = tf.config(machine("a", "idle")).run(&["plan", "-no-color"]);
    assert_eq!(output.code, Some(1), "{}", output.stdout);
    output.stderr.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_child_that_does_not_start_is_quoted() {
    let mut tf = elder();
    let dir = tf.scratch();
    let mut expect = |child: &Path, words: &str| {
        let said = complaint(tf.env("PAIR_CHILD", child));
        assert!(said.contains(words), "{said}");
    };
    expect(Path::new("absent"), "`absent` is missing. There is no file at /");
    expect(&dir, "could not be started: Permission denied");
    expect(
        &script(&dir, "echo 'libssl.so.3: not found' >&2; exit 127"),
        "ended before it was ready (exit status: 127). Its last words: libssl.so.3: not found",
    );
    expect(
        &script(&dir, "echo 'Usage: acme [up|down]'; exec sleep 60"),
        "printed something other than a provider's handshake. Its last words: Usage: acme [up|down]",
    );
    expect(&script(&dir, "exec cat /dev/zero"), "printed something other than");
    expect(&script(&dir, r#"echo "1|5|unix|$PWD/absent|grpc|AQI""#), "could not be reached");
    expect(Path::new(PAIR), "seems to fall back on itself");
}

#[derive(Provider)]
#[tf(name = "elder")]
struct Front {}

#[test]
fn a_child_that_hangs_at_its_start_is_given_up() {
    let dir = tempfile::tempdir().unwrap();
    let child = script(dir.path(), "echo 'waiting for a licence' >&2; exec sleep 600");
    let fallback = Fallback::at(child).start_timeout(Duration::from_secs(2));
    let said = complaint(&mut Workspace::new(Server::without_client::<Front>().fallback(fallback)));
    assert!(
        said.contains("was not ready after 2s. Its last words: waiting for a licence"),
        "{said}"
    );
}

/// A child that serves the schema and then does `later` instead of starting.
fn only_once(tf: &mut Workspace, later: &str) {
    let body = format!(r#"mkdir "$0.ran" 2>/dev/null && exec "$ELDER"; {later}"#);
    let child = script(&tf.scratch(), &body);
    tf.env("PAIR_CHILD", child).env("ELDER", ELDER);
}

#[test]
fn ctrl_c_ends_the_wait_for_a_child() {
    let mut tf = elder();
    assert!(tf.config(machine("a", "idle")).run(&["plan", "-out=saved"]).success());
    // Applying a saved plan skips validation, during which Terraform stops no provider.
    only_once(&mut tf, r#"trap '' INT; echo hanging >>"$ELDER_JOURNAL"; exec sleep 600"#);
    let path = journal_path(&tf);
    let is_hanging = || !journal(&path, "hanging").is_empty();
    let outcome = tf.flag("saved").apply_while(|apply| apply.wait_until(is_hanging).interrupt());
    outcome.unwrap_err().error("The call was interrupted");
}

fn machines(tf: &Workspace) -> Vec<Json> {
    let state: Json = serde_json::from_str(&tf.raw_state()).unwrap();
    let all = state["resources"].as_array().unwrap().iter();
    all.filter(|resource| resource["type"] == "elder_machine").cloned().collect()
}

#[test]
fn a_crash_in_mid_call_loses_no_state_and_rust_carries_on() {
    // This note is created only once the child is dead.
    let afterwards = r#"
        resource terraform_data wait {
          provisioner local-exec {
            command = "until grep -q crashing \"$ELDER_JOURNAL\"; do sleep 0.05; done; sleep 0.3"
          }
        }
        resource elder_note afterwards { text = terraform_data.wait.id }"#;
    for cli in Cli::both() {
        let mut tf = elder_on(cli);
        tf.config(machine("a", "idle") + &machine("crash", "idle") + NOTE).apply();
        let before = machines(&tf);

        let crashing = machine("a", "crash") + &machine("crash", "idle") + NOTE + afterwards;
        let error = tf.config(crashing).apply_error("the cellar is flooded");
        assert!(error.contains("stopped answering (exit status: 3)"), "{error}");
        assert!(tf.state().find("elder_note.afterwards").is_some());
        assert_eq!(machines(&tf), before);

        // Deleting the machine of this name crashes too.
        tf.config(machine("a", "idle")).apply_error("the cellar is flooded");
        assert_eq!(machines(&tf), before);
        tf.forget();
    }
}

#[test]
fn a_crash_in_mid_stream_fails_the_action() {
    let mut tf = elder();
    tf.config("action elder_ring a {\n config {\n times = 20\n order = \"crash\"\n }\n}\n");
    tf.try_invoke("action.elder_ring.a").unwrap_err().error("the cellar is flooded");
}

#[test]
fn a_child_that_fails_later_is_quoted_a_few_times() {
    let mut tf = elder();
    only_once(&mut tf, "echo 'no licence is left' >&2; exit 1");
    let config: String = (0..10).map(|number| machine(&format!("m{number}"), "idle")).collect();
    let said = tf.config(config).run(&["validate", "-json"]).stdout;
    assert_eq!(said.matches("ended before it was ready").count(), 10, "{said}");
    assert_eq!(said.matches("no licence is left").count(), 3);
}
