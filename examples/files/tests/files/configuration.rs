use std::fs;

use provider_sdk_testing::{Cli, quote};

use crate::{file, read, workspace};

#[test]
fn each_bad_argument_is_reported_at_its_own_line() {
    for mut tf in Cli::both().map(workspace) {
        let failure = tf.config(file("../x", "one", r#"mode = "rw""#)).try_validate().unwrap_err();
        let errors = failure.errors().iter();
        let mut lines: Vec<_> = errors.map(|error| (error.line(), error.source_line())).collect();
        lines.sort_unstable();
        assert_eq!(lines, [(Some(2), r#"path    = "../x""#), (Some(4), r#"mode = "rw""#)]);

        let absolute = tf.scratch().join("a.txt").to_string_lossy().replace('\\', "/");
        assert_eq!(tf.config(file(&absolute, "one", "")).validate_error("path").line(), Some(2));
    }
}

#[test]
fn without_a_root_validate_passes_and_plan_names_both_ways() {
    for mut tf in Cli::both().map(workspace) {
        tf.env_remove("FILES_ROOT").config(file("a.txt", "one", "")).validate();
        let error = tf.plan_error("FILES_ROOT");
        assert!(error.contains("root"), "{error}");
    }
}

#[test]
fn each_provider_block_has_its_own_root() {
    for mut tf in Cli::both().map(workspace) {
        let other = tf.scratch().join("other");
        fs::create_dir(&other).unwrap();
        let root = quote(other.display());
        tf.config(format!(
            r#"provider "files" {{
                 alias = "other"
                 root  = {root}
               }}
               resource "files_file" "from_environment" {{
                 path    = "a.txt"
                 content = "environment"
               }}
               {}"#,
            file("a.txt", "argument", "provider = files.other")
        ));
        tf.apply();
        assert_eq!(read(&tf, "a.txt").unwrap(), "environment");
        assert_eq!(read(&tf, "other/a.txt").unwrap(), "argument");
    }
}

#[test]
fn the_root_may_be_unknown_until_apply() {
    for mut tf in Cli::both().map(workspace) {
        let late = tf.scratch().join("late");
        fs::create_dir(&late).unwrap();
        tf.var("root", late).file(
            "provider.tf",
            r#"variable "root" {}
               resource "terraform_data" "root" { input = var.root }
               provider "files" { root = terraform_data.root.output }"#,
        );
        let plan = tf.config(file("a.txt", "one", "")).plan();
        assert_eq!(plan.after("files_file.a.mode"), "0644");
        tf.saved_plan().apply();
        // An unknown root must not fall back on FILES_ROOT.
        assert_eq!((read(&tf, "a.txt"), read(&tf, "late/a.txt")), (None, Some("one".into())));
    }
}
