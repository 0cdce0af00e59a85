//! The built binary on a recording, with no API and no token.
//!
//! `PROVIDER_SDK_RECORD=1 cargo test recorded` records again.

use provider_sdk_testing::{Action, Plugin, Recording, Workspace, unique_name};

use crate::WEB;
use crate::api::{Api, TOKEN};

#[test]
fn a_firewall_is_created_and_patched() {
    let recording = Recording::open("tests/recordings/firewall.json");
    // With a real API, `recording.variable(..)` would give its address and the token.
    let api = (!recording.is_replay()).then(Api::start);
    let endpoint = api.as_ref().map_or("http://api.invalid".to_owned(), Api::url);
    let token = if recording.is_replay() { "none" } else { TOKEN };

    let mut tf = Workspace::new(Plugin::binary(env!("CARGO_BIN_EXE_terraform-provider-tutorial")));
    tf.recording(&recording).env("TUTORIAL_ENDPOINT", endpoint).env("TUTORIAL_TOKEN", token);
    let name = unique_name("web");
    let web = |rest| format!("resource tutorial_firewall web {{\n name = {name:?}\n {rest}\n}}");

    let state = tf.config(web("rules = [{ port = 443 }]")).apply();
    assert_eq!(state.get(WEB).get("address"), "192.0.2.1");
    tf.config(web("description = \"Shop\"")).apply();
    assert_eq!(tf.action(WEB), Action::Update);
}
