//! Import of objects that Terraform did not make.

use provider_sdk_testing::quote;
use serde_json::{Value, json};

use crate::server::Gitea;
use crate::settings::PUBLIC_KEY;

const IDS: [(&str, &str); 8] = [
    ("organization", "acme"),
    ("user", "ada"),
    ("repository", "acme/shop"),
    ("team", "2"),
    ("team_membership", "2/ada"),
    ("branch_protection", "acme/shop/main"),
    ("webhook", "acme/shop/1"),
    ("deploy_key", "acme/shop/1"),
];

fn with_one_of_each() -> Gitea {
    let gitea = Gitea::start();
    gitea.add_user("Ada");
    let post = |path, body| gitea.send("POST", path, body);
    post("orgs", json!({"username": "Acme", "location": "Oslo"}));
    post("orgs/acme/repos", json!({"name": "shop", "private": true, "auto_init": true}));
    post("orgs/acme/teams", json!({"name": "dev", "units_map": {"repo.code": "write"}}));
    gitea.send("PUT", "teams/2/members/ada", Value::Null);
    post(
        "repos/acme/shop/branch_protections",
        json!({"rule_name": "main", "required_approvals": 1}),
    );
    let config = json!({"url": gitea.url, "content_type": "json", "secret": "shared-secret"});
    post("repos/acme/shop/hooks", json!({"type": "gitea", "config": config}));
    post("repos/acme/shop/keys", json!({"title": "CI", "key": PUBLIC_KEY, "read_only": true}));
    gitea
}

fn import_blocks() -> String {
    IDS.map(|(kind, id)| format!("import {{\n to = gitea_{kind}.a\n id = {id:?}\n}}\n")).concat()
}

#[track_caller]
fn check_only_reads(requests: &[String]) {
    assert!(requests.len() >= IDS.len(), "{requests:#?}");
    assert!(requests.iter().all(|request| request.starts_with("GET ")), "{requests:#?}");
}

#[test]
fn importing_changes_nothing_even_with_what_gitea_never_returns() {
    let gitea = with_one_of_each();
    let mut tf = gitea.workspace();
    let resources = include_str!("imported.tf");
    let variables =
        format!("locals {{\n url = {:?}\n key = {}\n}}\n", gitea.url, quote(PUBLIC_KEY));
    tf.config(format!("{resources}{variables}{}", import_blocks()));
    check_only_reads(&gitea.requests_during(|| drop(tf.apply())));
    tf.check_destroy();
}

#[test]
fn generated_configuration_changes_nothing() {
    let gitea = with_one_of_each();
    let mut tf = gitea.workspace();
    tf.config(import_blocks());
    let output = tf.run(&["plan", "-generate-config-out=generated.tf"]);
    assert_eq!(output.code, Some(0), "{output:?}");
    let generated = std::fs::read_to_string(tf.dir().join("generated.tf")).unwrap();
    std::fs::remove_file(tf.dir().join("generated.tf")).unwrap();
    tf.config(generated + &import_blocks());
    check_only_reads(&gitea.requests_during(|| drop(tf.apply())));
    // Without references among them, the objects cannot be destroyed in the right order.
    tf.forget();
}
