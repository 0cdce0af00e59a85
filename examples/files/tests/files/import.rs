use provider_sdk_testing::{Cli, Import};
use serde_json::json;

use crate::{file, workspace};

#[test]
fn a_file_keeps_the_whole_contract() {
    for mut tf in Cli::both().map(workspace) {
        // Windows keeps only whether a file may be written.
        let mode = if cfg!(windows) { r#"mode = "0444""# } else { r#"mode = "0600""# };
        tf.config(file("a.txt", "one", mode)).apply();
        tf.check_import("files_file.a", Import::command("a.txt"));
        tf.check_contract("files_file.a", "a.txt");
    }
}

#[test]
fn import_stores_the_identity() {
    let mut tf = workspace(Cli::terraform());
    let identity = json!({"path": "a.txt"});
    let state = tf.config(file("a.txt", "one", "")).apply();
    assert_eq!(state.identity("files_file.a"), identity);

    for import in [Import::id("a.txt"), Import::identity(&identity)] {
        let imported = tf.forget().import("files_file.a", import);
        assert_eq!(imported.get("files_file.a"), state.get("files_file.a"));
        assert_eq!(imported.identity("files_file.a"), identity);
    }

    let generated = tf.config("").generate_config("files_file.a", Import::stored_identity());
    tf.config(generated).check_no_changes();
}

#[test]
fn import_refuses_a_path_outside_the_root_and_a_missing_file() {
    let mut tf = workspace(Cli::terraform());
    tf.config(file("a.txt", "one", ""));
    for import in [Import::identity(json!({"path": "../x"})), Import::id("../x")] {
        let failure = tf.try_import("files_file.a", import).unwrap_err();
        let error = failure.error("path");
        assert!(error.summary.starts_with("Invalid") && error.contains(".."), "{error}");
    }
    tf.try_import("files_file.a", "a.txt").unwrap_err().error("non-existent remote object");
}
