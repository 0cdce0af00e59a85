//! The provider against real Terraform, which is installed if PATH has none that fits.

mod api;

use provider_sdk_testing::{Action, Exercise, Workspace};

const NOTE: &str = "@NAME@_note.test";

fn workspace() -> Workspace {
    let server = terraform_provider_@SNAKE@::server();
    let mut tf = Workspace::new(server);
    tf.env("@UPPER@_ENDPOINT", api::start());
    tf.env("@UPPER@_TOKEN", api::TOKEN);
    tf
}

fn note(text: &str) -> String {
    format!(
        r#"resource "@NAME@_note" "test" {{
             name = "a"
             text = "{text}"
           }}"#
    )
}

#[test]
fn a_note_is_created_updated_imported_and_destroyed() {
    let mut tf = workspace();
    tf.config(note("one")).apply();

    let state = tf.config(note("one two")).apply();
    assert_eq!(tf.action(NOTE), Action::Update);
    assert_eq!(state.get(NOTE).get("words"), 2);

    tf.check_contract(NOTE, "1");
    tf.check_destroy();
}

/// Sets, changes and clears each argument, and checks refresh, plan and import
/// after each step. Raise the budget of steps as the resource grows.
#[test]
fn every_argument_is_exercised() {
    let mut tf = workspace();
    tf.config(note("one"));
    let report = tf.exercise(Exercise::new().budget(6));
    assert!(report.not_exercised().is_empty());
}

#[test]
fn a_wrong_token_is_reported() {
    let mut tf = workspace();
    tf.env("@UPPER@_TOKEN", "wrong");
    tf.config(note("one")).apply_error("401 Unauthorized");
}
