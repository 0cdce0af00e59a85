//! The provider that the README shows.

use provider_sdk_testing::{Plugin, Workspace, quote};

#[test]
fn the_readme_shows_a_whole_provider_in_forty_lines() {
    let source = include_str!("../../src/bin/terraform-provider-local.rs");
    assert!(include_str!("../../../README.md").contains(source));
    assert!(source.lines().count() <= 40);

    let mut tf = Workspace::new(Plugin::binary(env!("CARGO_BIN_EXE_terraform-provider-local")));
    let path = tf.scratch().join("made");
    tf.config(format!("resource local_directory a {{ path = {} }}", quote(path.display()))).apply();
    assert!(path.is_dir());
    tf.check_contract("local_directory.a", path.to_str().unwrap());
    tf.check_destroy();
}
