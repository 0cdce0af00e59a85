use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use provider_sdk_testing::{Sweepers, Workspace, is_leftover, quote, unique_name};

use crate::{assert_contains, panic_message};

fn on_destroy(command: &str, dir: &Path) -> String {
    let dir = quote(dir.display());
    format!(
        r#"resource "terraform_data" "a" {{
             provisioner "local-exec" {{
               when        = destroy
               command     = "{command}"
               working_dir = {dir}
             }}
           }}"#
    )
}

#[test]
fn a_panic_still_destroys_with_the_applied_configuration() {
    let outside = tempfile::tempdir().unwrap();
    let mut dir = PathBuf::new();
    let message = panic_message(|| {
        let mut tf = Workspace::empty();
        dir = tf.dir();
        tf.config(on_destroy("mkdir destroyed", outside.path())).unchecked().apply();
        tf.config("not even HCL").plan();
    });
    assert_contains(message, &["step 2 (plan"]);
    assert!(outside.path().join("destroyed").exists());
    assert!(!dir.exists());
}

#[cfg(unix)]
#[test]
fn a_panic_in_mid_apply_stops_the_cli_and_destroys() {
    let outside = tempfile::tempdir().unwrap();
    let slow = r#"resource "terraform_data" "slow" {
                    depends_on = [terraform_data.a]
                    provisioner "local-exec" { command = "echo under way; exec sleep 100" }
                  }"#;
    let message = panic_message(|| {
        let mut tf = Workspace::empty();
        tf.config(on_destroy("mkdir destroyed", outside.path())).file("slow.tf", slow);
        tf.apply_while(|apply| panic!("at {:?}", apply.wait_for("(local-exec): under way")))
    });
    assert_contains(message, &["at Running"]);
    assert!(outside.path().join("destroyed").exists());
}

#[test]
fn a_failed_destroy_keeps_the_state_and_says_where() {
    let mut tf = Workspace::empty();
    let state = tf.dir().join("terraform.tfstate");
    tf.config(on_destroy("exit 3", &tf.scratch())).unchecked().apply();
    let message = panic_message(|| drop(tf));
    assert_contains(message, &["final destroy failed", &state.to_string_lossy(), "exit status 3"]);
    assert_contains(fs::read_to_string(&state).unwrap(), &["terraform_data"]);
    fs::remove_dir_all(state.ancestors().nth(2).unwrap()).unwrap();
}

#[test]
fn only_old_names_of_tests_are_leftovers() {
    let name = unique_name("my-db");
    assert!(name.starts_with("tf-acc-my-db-") && name != unique_name("my-db"));
    let hour = Duration::from_secs(3600);
    assert!(is_leftover(&name, Duration::ZERO) && !is_leftover(&name, hour));
    assert!(is_leftover("tf-acc-db-60000000-abcdefgh", hour));
    for other in ["production", "tf-acc-db", "tf-acc-a-b-c", "x-db-60000000-abcdefgh"] {
        assert!(!is_leftover(other, Duration::ZERO), "{other}");
    }
}

#[test]
fn sweepers_run_in_order_and_a_failure_holds_back_only_its_dependants() {
    let ran = RefCell::new(Vec::new());
    let sweep = |name, works: bool| {
        let ran = &ran;
        move || {
            ran.borrow_mut().push(name);
            if works { Ok(()) } else { Err("still in use".into()) }
        }
    };
    let mut sweepers = Sweepers::new()
        .add("networks", &["servers", "disks"], sweep("networks", true))
        .add("zones", &["records"], sweep("zones", true))
        .add("disks", &["servers"], sweep("disks", true))
        .add("servers", &[], sweep("servers", true))
        .add("records", &[], sweep("records", false));
    let error = sweepers.run().unwrap_err();
    assert_eq!(error.message(), "records: still in use\nzones: held back by records");
    assert_eq!(ran.take(), ["servers", "disks", "networks", "records"]);

    sweepers.run_only(&["disks"]).unwrap();
    assert_eq!(ran.take(), ["servers", "disks"]);
    assert_contains(sweepers.run_only(&["discs"]).unwrap_err(), &["no such sweeper"]);

    let circle = Sweepers::new().add("a", &["b"], sweep("a", true));
    let error = circle.add("b", &["a"], sweep("b", true)).run().unwrap_err();
    assert_contains(error, &["a: it comes after itself"]);
    assert!(ran.take().is_empty());
}
