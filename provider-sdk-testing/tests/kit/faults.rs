//! The kit catches faulty providers.

use provider_sdk_testing::{Action, Cli, Import};

use crate::assert_contains;
use crate::demo::{ADA, Fault, workspace};

#[test]
fn a_sound_provider_passes_every_check() {
    let (mut tf, api) = workspace(Fault::None);
    tf.apply();
    tf.check_contract("demo_user.ada", "ada");
    assert_eq!(api.users.lock().unwrap().len(), 1);
    tf.check_destroy();
    assert!(api.users.lock().unwrap().is_empty());
}

#[test]
fn one_instance_of_many_in_a_module_keeps_the_contract() {
    let (mut tf, api) = workspace(Fault::None);
    let each = r#"for_each = { "a \"b\" $${c}" = "ada", other = "bob" }
                  name = each.value"#;
    tf.file("child/main.tf", ADA.replace(r#"name     = "ada""#, each));
    tf.config(r#"module "child" { source = "./child" }"#).apply();
    tf.check_contract(r#"module.child.demo_user.ada["a \"b\" $${c}"]"#, "ada");
    assert_eq!(tf.action(r#"module.child.demo_user.ada["other"]"#), Action::NoOp);
    assert_eq!(api.users.lock().unwrap().len(), 2);
}

#[test]
fn a_cli_that_marks_no_secret_in_its_state_shows_no_value() {
    let (mut tf, api) = workspace(Fault::None);
    tf.cli(Cli::terraform_version("1.3.9")).unchecked().apply();
    api.users.lock().unwrap().get_mut("ada").unwrap().password = "hunter3".into();
    let failure = tf.try_check_import("demo_user.ada", "ada").unwrap_err().to_string();
    assert_contains(&failure, &["the state differs", "\n  password"]);
    assert!(!failure.contains("hunter"), "{failure}");
}

#[test]
fn a_plan_that_never_empties() {
    let failure = workspace(Fault::Shouts).0.try_apply().unwrap_err().to_string();
    let parts = [
        "step 1 (apply, on Terraform 1.",
        "the plan is not empty\ndemo_user.ada: Update",
        "team: \"ENGINES\" -> \"engines\"",
        "password: (sensitive value) -> (sensitive value)",
        "looking for ada",
    ];
    assert_contains(&failure, &parts);
    assert!(!failure.to_lowercase().contains("hunter2"), "{failure}");
}

#[test]
fn a_failure_ends_with_the_providers_own_records() {
    for cli in Cli::both() {
        let failure = workspace(Fault::Shouts).0.cli(cli).try_apply().unwrap_err().to_string();
        let (_, log) = failure.split_once("The log ends:\n").unwrap();
        assert!(log.lines().all(|line| line.contains("demo: looking for ada")), "{log}");
    }
}

#[test]
fn every_step_can_fail_without_a_panic() {
    let (mut tf, _) = workspace(Fault::None);
    assert_contains(tf.try_taint("demo_user.bob").unwrap_err(), &["(taint, on"]);
    tf.config(r#"module "a" { source = "./absent" }"#);
    let failures = [
        tf.try_schemas().map(drop),
        tf.try_run(&["version"]).map(drop),
        tf.try_query_and_generate("").map(drop),
        tf.try_check_recreated("demo_user.ada"),
        tf.set_raw_state(r#"{"resources": []}"#).try_state().map(drop),
    ];
    failures.into_iter().for_each(|failure| assert_contains(failure.unwrap_err(), &["absent"]));
}

#[test]
fn a_plan_that_is_empty_only_after_a_refresh() {
    let failure = workspace(Fault::NeedsRefresh).0.try_apply().unwrap_err();
    let parts = ["the plan without refresh is not empty", "revision: 1 -> (known after apply)"];
    assert_contains(failure, &parts);
}

#[test]
fn an_import_that_drops_a_field() {
    let (mut tf, _) = workspace(Fault::ImportDropsPorts);
    tf.apply();
    let failure = tf.try_check_contract("demo_user.ada", "ada").unwrap_err();
    assert_contains(failure, &["importing demo_user.ada by ID", "ports: [80, 443] -> null"]);
    let failure = tf.try_check_import("demo_user.ada", Import::stored_identity()).unwrap_err();
    assert_contains(failure, &["by identity", "ports: [80, 443] -> null"]);
    tf.check_import("demo_user.ada", Import::id("ada").ignore("ports"));
}

#[test]
fn a_read_that_fails_when_the_object_is_gone() {
    let (mut tf, _) = workspace(Fault::FailsWhenGone);
    tf.apply();
    let failure = tf.try_check_contract("demo_user.ada", "ada").unwrap_err();
    assert_contains(&failure, &["`read` must report that demo_user.ada is gone"]);
    assert_eq!(failure.error("404 Not Found").address.as_deref(), Some("demo_user.ada"));
}

#[test]
fn a_delete_that_does_nothing() {
    let (mut tf, _) = workspace(Fault::DeleteDoesNothing);
    tf.apply();
    let failure = tf.try_check_contract("demo_user.ada", "ada").unwrap_err();
    assert_contains(failure, &["the plan does not create it again", "`delete` leaves the object"]);
    assert_contains(tf.try_check_destroy().unwrap_err(), &["`read` still finds demo_user.ada"]);
}
