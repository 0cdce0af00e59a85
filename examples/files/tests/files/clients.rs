//! The built binary's whole life on each supported client.

use std::fs;

use provider_sdk_testing::{Action, Cli, Workspace};

use crate::{binary, file, read};

fn lives_on(cli: Cli) {
    let mut tf = Workspace::on(cli.clone(), binary());
    tf.env("FILES_ROOT", tf.scratch());

    let error = tf.config(file("a.txt", "one", r#"mode = "rw""#)).plan_error("mode");
    assert!(matches!(error.line(), Some(1 | 4)), "{error}");

    tf.config(file("a.txt", "one", "")).unchecked().apply();
    fs::write(tf.scratch().join("a.txt"), "edited").unwrap();
    let plan = tf.config(file("a.txt", "two", r#"mode = "600""#)).plan();
    assert_eq!(plan.action("files_file.a"), Action::Update);
    assert_eq!(plan.before("files_file.a.content"), "edited");
    assert_eq!(tf.saved_plan().apply().get("files_file.a.mode"), "600");

    let state = tf.config(file("b.txt", "two", "")).apply();
    assert_eq!((read(&tf, "a.txt"), read(&tf, "b.txt")), (None, Some("two".into())));
    tf.check_contract("files_file.a", "b.txt");

    let written = tf.raw_state();
    let plan = tf.cli(Cli::terraform()).plan();
    assert!(plan.is_empty(), "{plan}");
    assert_eq!(plan.after("files_file.a"), state.get("files_file.a"));

    tf.cli(cli).set_raw_state(written).destroy();
    assert_eq!(read(&tf, "b.txt"), None);
}

#[test]
fn terraform_0_12() {
    lives_on(Cli::terraform_version("0.12.31"));
}

#[test]
fn terraform_0_13() {
    lives_on(Cli::terraform_version("0.13.7"));
}

#[test]
fn terraform_1_3() {
    lives_on(Cli::terraform_version("1.3.9"));
}

#[test]
fn terraform_1_5() {
    lives_on(Cli::terraform_version("1.5.7"));
}

#[test]
fn terraform_1_8() {
    lives_on(Cli::terraform_version("1.8.5"));
}

#[test]
fn terraform_current() {
    lives_on(Cli::terraform());
}

#[test]
fn opentofu_1_9() {
    lives_on(Cli::opentofu_version("1.9.1"));
}

#[test]
fn opentofu_current() {
    lives_on(Cli::opentofu());
}
