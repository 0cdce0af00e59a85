//! The provider against real Terraform and a local API.

mod api;
mod exercise;
mod page;
mod recorded;

use provider_sdk_testing::{Action, Workspace};
use serde_json::json;

use crate::api::{Api, TOKEN};

const WEB: &str = "tutorial_firewall.web";

fn workspace(api: &Api) -> Workspace {
    let mut tf = Workspace::new(terraform_provider_tutorial::server());
    tf.env("TUTORIAL_ENDPOINT", api.url());
    tf.env("TUTORIAL_TOKEN", TOKEN);
    tf
}

fn web(arguments: &str) -> String {
    format!("resource tutorial_firewall web {{\n name = \"web\"\n {arguments}\n}}")
}

#[test]
fn a_firewall_is_created_patched_imported_and_destroyed() {
    let api = Api::start();
    let mut tf = workspace(&api);

    api.data().throttle = 2;
    let state = tf.config(web("rules = [{ port = 443 }, { port = 80 }]")).apply();
    assert_eq!(state.get(WEB).get("address"), "192.0.2.1");
    assert_eq!(api.data().throttle, 0);

    tf.config(web("rules = [{ port = 80 }, { port = 443 }]\n description = \"Shop\"")).apply();
    assert_eq!(tf.action(WEB), Action::Update);
    assert_eq!(api.data().patches, [json!({ "description": "Shop" })]);

    tf.check_contract(WEB, "fw-1");
    tf.check_destroy();
}

#[test]
fn a_firewall_that_never_gets_ready_stays_in_state() {
    let api = Api::start();
    let mut tf = workspace(&api);
    api.data().stuck = true;

    tf.config(web("timeouts { create = \"2s\" }"));
    tf.apply_error("waiting for `status` to be \"ready\"");
    let state = tf.state();
    assert_eq!(state.get(WEB).get("id"), "fw-1");
    assert!(state.resource(WEB).tainted);
}

#[test]
fn a_refused_token_is_reported_and_masked() {
    let api = Api::start();
    let mut tf = workspace(&api);
    tf.env("TUTORIAL_TOKEN", "expired-token");

    tf.config(web("")).apply_error("401 Unauthorized: Bearer (sensitive value) is not valid");
}

#[test]
fn a_query_reads_every_page() {
    let api = Api::start();
    let mut tf = workspace(&api);
    for name in ["web-a", "db", "web-b", "web-c"] {
        api.data().create(json!({ "name": name, "rules": [] }));
    }

    let found = tf.query(
        r#"list "tutorial_firewall" "web" {
             provider = tutorial
             config { prefix = "web-" }
           }"#,
    );
    let names: Vec<_> = found.iter().map(|found| &found.display_name).collect();
    assert_eq!(names, ["web-a", "web-b", "web-c"]);
}

#[test]
fn a_data_source_reads_a_firewall() {
    let api = Api::start();
    let mut tf = workspace(&api);
    api.data().create(json!({ "name": "shared" }));

    let state = tf.config(r#"data "tutorial_firewall" "a" { id = "fw-1" }"#).apply();
    assert_eq!(state.get("data.tutorial_firewall.a.name"), "shared");
}
