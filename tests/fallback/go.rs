//! Go providers of every age as the child.

use provider_sdk_testing::{Cli, Plugin, Workspace};
use serde_json::Value as Json;

use super::{go_binary, use_pair};

#[test]
fn with_nothing_in_rust_the_schema_is_the_childs() {
    let children =
        [("null", "2.1.2"), ("postgresql", "1.26.0"), ("random", "3.9.0"), ("local", "2.9.0")];
    for cli in Cli::both() {
        for (name, version) in children {
            let mut tf = Workspace::on(cli.clone(), Plugin::conda(name, version));
            tf.config(format!("provider {name} {{}}"));
            let alone = tf.run(&["providers", "schema", "-json"]);
            assert!(alone.stdout.contains("resource_schemas"), "{}", alone.stderr);
            use_pair(&mut tf, name, go_binary(name, version), "");
            let pair = tf.run(&["providers", "schema", "-json"]);
            assert_eq!(pair.stdout, alone.stdout, "{name} on {cli}: {}", pair.stderr);
        }
    }
}

/// The first SDK, SDKv2 from before the newer RPCs, and the framework.
#[test]
fn a_child_of_any_age_goes_through_a_resources_life() {
    let config = |trigger| {
        format!(
            "resource null_resource a {{ triggers = {{ n = {trigger} }} }}\n\
             resource null_note b {{ text = null_resource.a.id }}"
        )
    };
    let runs = [
        (Cli::terraform(), "2.1.2"),
        (Cli::opentofu(), "3.1.0"),
        (Cli::terraform_version("0.12.31"), "3.3.0"),
    ];
    for (cli, version) in runs {
        let mut tf = Workspace::on(cli, Plugin::conda("null", version));
        tf.config("resource null_resource a { triggers = { n = 1 } }").unchecked().apply();
        let stored = |tf: &Workspace| {
            let state: Json = serde_json::from_str(&tf.raw_state()).unwrap();
            let mut all = state["resources"].as_array().unwrap().iter();
            all.find(|resource| resource["name"] == "a").unwrap()["instances"].clone()
        };
        // The first SDK itself drops private data at a refresh.
        assert!(tf.run(&["refresh"]).success());
        let alone = stored(&tf);

        use_pair(&mut tf, "null", go_binary("null", version), "note");
        let before = tf.unchecked().config(config(1)).apply();
        assert_eq!(stored(&tf), alone);
        let after = tf.config(config(2)).apply();
        assert_ne!(after.get("null_note.b.text"), before.get("null_note.b.text"));
        tf.destroy();
    }
}

fn local() -> Workspace {
    let mut tf = Workspace::empty();
    use_pair(&mut tf, "local", go_binary("local", "2.9.0"), "note");
    tf
}

/// A data source that has the Go binary run `script`.
fn command(script: &str) -> String {
    format!("data local_command a {{\n command = \"sh\"\n arguments = [\"-c\", {script:?}]\n}}\n")
}

#[test]
fn a_go_action_and_a_go_function_answer() {
    let mut tf = local();
    tf.config(
        "action local_command a {\n config {\n command = \"echo\"\n arguments = [\"hello\"]\n }\n}",
    );
    assert!(tf.invoke("action.local_command.a").concat().contains("hello"));
    assert_eq!(tf.eval("provider::local::direxists(\".\")"), true);
}

#[test]
fn ctrl_c_cancels_a_go_call() {
    let mut tf = local();
    let started = tf.dir().join("started");
    // Deaf to Ctrl-C itself, so that only the provider can end it.
    tf.config(command("trap '' INT; touch started; exec sleep 600"));
    let outcome = tf.plan_while(|plan| plan.wait_until(|| started.exists()).interrupt());
    outcome.unwrap_err().error("signal: killed");
}

#[test]
fn a_go_crash_in_mid_call_is_quoted() {
    let error = local().config(command("kill -ABRT $PPID")).plan_error("SIGABRT: abort");
    assert!(error.contains("goroutine"), "{error}");
}

#[test]
fn a_go_log_is_the_same_behind_rust() {
    let mut tf = Workspace::new(Plugin::conda("null", "3.3.0"));
    tf.config("resource null_resource a {}").env("TF_LOG_PROVIDER", "TRACE");
    // Each record's level and message, without its time, its process and its fields.
    let records = |tf: &mut Workspace| -> Vec<(String, String)> {
        assert!(tf.run(&["plan"]).success());
        let log = tf.log();
        let of_plan = log.lines().filter(|line| line.contains("tf_rpc=PlanResourceChange"));
        let parts = of_plan.map(|line| (line.split(' ').nth(1), line.split(": ").nth(1)));
        let mut records: Vec<_> = parts
            .map(|(level, message)| (level.unwrap().into(), message.unwrap().into()))
            .collect();
        // Go visits attributes in any order.
        records.sort();
        records
    };
    let alone = records(&mut tf);
    assert!(alone.iter().any(|(level, _)| level == "[DEBUG]"), "{alone:?}");
    use_pair(&mut tf, "null", go_binary("null", "3.3.0"), "");
    assert_eq!(records(&mut tf), alone);
}
