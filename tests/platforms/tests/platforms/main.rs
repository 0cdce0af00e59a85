//! What differs between platforms. `.ci/platforms` runs these for platforms other than its own.

#[cfg(target_os = "linux")]
mod foreign;
#[cfg(windows)]
mod windows;

use provider_sdk_testing::{Plugin, Workspace};

const PROVIDER: &str = env!("CARGO_BIN_EXE_terraform-provider-platform");

fn check_facts(provider: Plugin) {
    let mut tf = Workspace::new(provider);
    let facts = tf.config("data platform_facts a {}").apply().get("data.platform_facts.a");
    assert_eq!(facts.get("helper_output"), "helped");
    assert_eq!(facts.get("resolves"), true);
}

#[test]
fn a_provider_runs_itself_as_a_helper_and_resolves_names() {
    check_facts(Plugin::binary(PROVIDER));
}
