use std::fs;

use provider_sdk_testing::{Action, Cli, Workspace};

use crate::{file, read, workspace};

const SHA256_OF_ONE: &str = "7692c3ad3540bb803c020b3aee66cd8887123234ea0c6e7143c0add73ff431ed";
const SHA256_OF_TWO: &str = "3fc4ccfe745870e2c0d99f71f30ff0656c8dedd41cc1d7d3d376b0dbe685e2f3";

#[track_caller]
fn assert_mode(tf: &Workspace, path: &str, mode: u32) {
    let permissions = fs::metadata(tf.scratch().join(path)).unwrap().permissions();
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o7777, mode);
    assert_eq!(permissions.readonly(), mode & 0o222 == 0);
}

#[test]
fn create_update_replace_destroy() {
    for mut tf in Cli::both().map(workspace) {
        let plan = tf.config(file("a.txt", "one", "")).plan();
        assert_eq!(plan.after("files_file.a.mode"), "0644");
        assert!(plan.after("files_file.a.sha256").is_unknown());
        assert_eq!(tf.saved_plan().apply().get("files_file.a.sha256"), SHA256_OF_ONE);
        assert_eq!(read(&tf, "a.txt").unwrap(), "one");
        assert_mode(&tf, "a.txt", 0o644);

        let plan = tf.config(file("a.txt", "one", r#"mode = "0640""#)).plan();
        assert_eq!(plan.action("files_file.a"), Action::Update);
        assert_eq!(plan.after("files_file.a.sha256"), SHA256_OF_ONE);
        tf.saved_plan().apply();
        assert_mode(&tf, "a.txt", 0o640);

        let state = tf.config(file("a.txt", "two", "")).apply();
        assert_eq!(tf.action("files_file.a"), Action::Update);
        assert_eq!(state.get("files_file.a.sha256"), SHA256_OF_TWO);
        assert_mode(&tf, "a.txt", 0o644);

        let plan = tf.config(file("b.txt", "two", "")).plan();
        assert_eq!(plan.action("files_file.a"), Action::Replace);
        assert_eq!(plan.change("files_file.a").replace_paths(), ["path"]);
        tf.saved_plan().apply();
        assert_eq!((read(&tf, "a.txt"), read(&tf, "b.txt")), (None, Some("two".into())));

        tf.check_destroy();
        assert_eq!(read(&tf, "b.txt"), None);
    }
}

#[test]
fn changes_outside_terraform_are_repaired() {
    for mut tf in Cli::both().map(workspace) {
        let path = tf.scratch().join("a.txt");
        tf.config(file("a.txt", "one", "")).apply();

        fs::write(&path, "two").unwrap();
        let plan = tf.plan();
        assert_eq!(plan.action("files_file.a"), Action::Update);
        assert_eq!(plan.drift("files_file.a").change.after.get("sha256"), SHA256_OF_TWO);
        assert!(plan.after("files_file.a.sha256").is_unknown());

        fs::remove_file(&path).unwrap();
        tf.apply();
        assert_eq!(tf.action("files_file.a"), Action::Create);
        assert_eq!(read(&tf, "a.txt").unwrap(), "one");
    }
}

#[test]
fn a_mode_keeps_its_spelling() {
    for mut tf in Cli::both().map(workspace) {
        let state = tf.config(file("a.txt", "one", r#"mode = "600""#)).apply();
        assert_eq!(state.get("files_file.a.mode"), "600");
        assert_mode(&tf, "a.txt", 0o600);
        tf.config(file("a.txt", "one", r#"mode = "0600""#)).check_no_changes();
    }
}

#[test]
fn arguments_may_be_unknown_until_apply() {
    for mut tf in Cli::both().map(workspace) {
        tf.file("seed.tf", r#"resource "terraform_data" "seed" {}"#);
        let config = file("${terraform_data.seed.id}.txt", "I am ${terraform_data.seed.id}", "");
        let plan = tf.config(config).plan();
        assert!(plan.after("files_file.a.path").is_unknown());
        assert!(plan.after("files_file.a.content").is_unknown());

        let id = tf.saved_plan().apply().get("terraform_data.seed.id");
        let id = id.as_str();
        assert_eq!(read(&tf, &format!("{id}.txt")).unwrap(), format!("I am {id}"));
    }
}

#[test]
fn create_never_overwrites() {
    for mut tf in Cli::both().map(workspace) {
        fs::write(tf.scratch().join("a.txt"), "precious").unwrap();
        let error = tf.config(file("a.txt", "one", "")).apply_error("import");
        assert!(error.contains("a.txt"), "{error}");
        assert!(tf.state().resources.is_empty());
        assert_eq!(read(&tf, "a.txt").unwrap(), "precious");
    }
}
