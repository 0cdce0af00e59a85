//! A provider's own process under Ctrl-C and panics.

use std::fs;

use provider_sdk_testing::{Cli, Plugin, Workspace};

use super::api::{assert_says, error_of};

fn workspace(cli: Cli, files: &[(&str, &str)]) -> Workspace {
    let plugin = Plugin::binary(env!("CARGO_BIN_EXE_terraform-provider-unruly"));
    let mut tf = Workspace::on(cli, plugin);
    let file = |(name, then): &(&str, &str)| {
        format!("resource unruly_file {name} {{\npath = \"{name}\"\nthen = \"{then}\"\n}}\n")
    };
    tf.config(files.iter().map(file).collect::<String>());
    tf
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_creates_that_never_would_and_saves_them_as_tainted() {
    for cli in Cli::both() {
        let mut tf = workspace(cli, &[("a", "hang"), ("b", "block")]);
        let files = ["a", "b"].map(|name| tf.dir().join(name));
        let have_started = || files.iter().all(|file| file.exists());
        let failure =
            tf.apply_while(|apply| apply.wait_until(have_started).interrupt()).unwrap_err();
        let state = tf.state();
        for address in ["unruly_file.a", "unruly_file.b"] {
            assert_says(error_of(&failure, address), "The operation was cancelled.");
            assert!(state.resource(address).tainted);
        }
        tf.destroy();
        assert!(!files.iter().any(|file| file.exists()));
    }
}

#[test]
fn the_process_serves_on_after_a_panic() {
    let mut tf = workspace(Cli::terraform(), &[("a", "panic"), ("b", "panic"), ("c", "finish")]);
    let failure = tf.flag("-parallelism=1").try_apply().unwrap_err();
    assert_eq!(failure.errors().len(), 2, "{failure}");
    for address in ["unruly_file.a", "unruly_file.b"] {
        assert_says(error_of(&failure, address), "The provider panicked: as asked");
    }
    let [a, b, c] = ["a", "b", "c"].map(|name| fs::read_to_string(tf.dir().join(name)).unwrap());
    assert!(a == b && b == c, "several processes served: {a}, {b}, {c}");
    assert!(!tf.state().resource("unruly_file.c").tainted);
}
