//! A provider from the description that a real Gitea serves, with corrections and no Rust.

#[allow(dead_code, reason = "the example's tests use the rest")]
#[path = "../../../../examples/gitea/tests/gitea/server.rs"]
mod server;

use std::fs;
use std::path::Path;

use provider_sdk_testing::{Action, Exercise, Workspace};
use serde_json::json;

use self::server::Gitea;
use super::built::workspace;
use super::{description, generate};

const KINDS: [&str; 5] = ["organization", "repository", "team", "label", "branch_protection"];

/// Writes the provider into `out`.
pub fn generate_into(out: &Path) {
    let corrections = fs::read_to_string(description("gitea.toml")).unwrap();
    assert!(corrections.lines().count() <= 60);
    let gitea = Gitea::start();
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let mut served = agent.get(format!("{}/swagger.v1.json", gitea.url)).call().unwrap();
    fs::create_dir_all(out).unwrap();
    fs::write(out.join("swagger.json"), served.body_mut().read_to_vec().unwrap()).unwrap();
    fs::write(out.join("openapi.toml"), corrections).unwrap();
    generate(out, "swagger.json".as_ref(), &["--out", "."]).exits(0).says("5 resources");
}

fn start() -> (Gitea, Workspace) {
    let mut tf = workspace("gitea", "gitea");
    let gitea = Gitea::start();
    tf.env("GITEA_ENDPOINT", format!("{}/api/v1", gitea.url)).env("GITEA_TOKEN", &gitea.token);
    (gitea, tf)
}

fn config(text: &str, approvals: u32) -> String {
    format!(
        r#"resource gitea_organization a {{
             username    = "acme"
             website     = "https://example.invalid"
             description = "{text}"
           }}
           resource gitea_repository a {{
             owner       = gitea_organization.a.username
             name        = "shop"
             auto_init   = true
             has_wiki    = false
             description = "{text}"
           }}
           resource gitea_team a {{
             org         = gitea_organization.a.username
             name        = "staff"
             units_map   = {{ "repo.code" = "write" }}
             description = "{text}"
           }}
           resource gitea_label a {{
             owner       = gitea_repository.a.owner
             repo        = gitea_repository.a.name
             name        = "bug"
             color       = "00aabb"
             description = "{text}"
           }}
           resource gitea_branch_protection a {{
             owner              = gitea_repository.a.owner
             repo               = gitea_repository.a.name
             rule_name          = "release/*"
             required_approvals = {approvals}
           }}"#
    )
}

#[test]
fn five_resources_are_created_updated_mended_imported_and_destroyed() {
    let (gitea, mut tf) = start();
    let state = tf.config(config("First", 1)).apply();
    let id = |kind: &str| state.get(&format!("gitea_{kind}.a.id")).deserialize::<u64>();
    let described = [
        "orgs/acme".to_owned(),
        "repos/acme/shop".to_owned(),
        format!("teams/{}", id("team")),
        format!("repos/acme/shop/labels/{}", id("label")),
    ];
    let protection = "repos/acme/shop/branch_protections/release%2F*";
    let check_updated = |tf: &Workspace| {
        for kind in KINDS {
            assert_eq!(tf.action(&format!("gitea_{kind}.a")), Action::Update, "{kind}");
        }
        described.iter().for_each(|path| gitea.check(path, json!({ "description": "Second" })));
        gitea.check(protection, json!({ "required_approvals": 2 }));
        gitea.check("orgs/acme", json!({ "website": "https://example.invalid" }));
        gitea.check("repos/acme/shop", json!({ "has_wiki": false, "empty": false }));
    };
    tf.config(config("Second", 2)).apply();
    check_updated(&tf);

    for path in &described {
        gitea.send("PATCH", path, json!({ "description": "Drifted" }));
    }
    gitea.send("PATCH", protection, json!({ "required_approvals": 9 }));
    tf.apply();
    check_updated(&tf);

    let label = format!("acme/shop/{}", id("label"));
    let ids = ["acme", "acme/shop", &id("team").to_string(), &label, "acme/shop/release/*"];
    for (kind, id) in KINDS.into_iter().zip(ids) {
        tf.check_import(&format!("gitea_{kind}.a"), id);
    }
    tf.destroy();
    assert_eq!(gitea.get("orgs"), json!([]));
}

fn exercise(kind: &str) {
    let (_gitea, mut tf) = start();
    // Gitea ignores the name of a branch that does not exist.
    let exercise = Exercise::new().values("gitea_repository.default_branch", ["main"]);
    let others = KINDS.iter().filter(|other| **other != kind);
    let exercise = others.fold(exercise, |all, other| all.skip(&format!("gitea_{other}")));
    let report = tf.config(config("First", 1)).try_exercise(exercise).unwrap();
    println!("{report}");
    assert!(report.passed());
}

#[test]
#[ignore = "takes minutes"]
fn the_organization_passes_the_exerciser() {
    exercise("organization");
}

#[test]
#[ignore = "takes minutes"]
fn the_repository_passes_the_exerciser() {
    exercise("repository");
}

#[test]
#[ignore = "takes minutes"]
fn the_team_passes_the_exerciser() {
    exercise("team");
}

#[test]
#[ignore = "takes minutes"]
fn the_label_passes_the_exerciser() {
    exercise("label");
}

#[test]
#[ignore = "takes minutes"]
fn the_branch_protection_passes_the_exerciser() {
    exercise("branch_protection");
}
