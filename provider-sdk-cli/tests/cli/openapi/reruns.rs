//! Corrections, newer descriptions, and files that the author takes over.

use serde_json::{Value, json};

use super::{acme_json, generate, generate_from};
use crate::support::{Outcome, Scratch, files};

const TEAM: &str = "out/src/resources/team.rs";
const SETTINGS: &str = "out/openapi.toml";

fn started(flags: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    generate_from(&scratch, acme_json().to_string(), flags).exits(0);
    scratch
}

/// With none of the first run's flags.
fn rerun(scratch: &Scratch, api: &Value, flags: &[&str]) -> Outcome {
    scratch.write("api", api.to_string());
    generate(scratch.root(), "api".as_ref(), &[&["--out", "out"], flags].concat())
}

/// The files that a run wrote or removed.
fn changed(outcome: &Outcome) -> Vec<String> {
    let lines = [outcome.lines("       Wrote out"), outcome.lines("     Removed out")].concat();
    lines.iter().map(|path| path[1..].replace('\\', "/")).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
fn each_guess_is_a_correction_that_changes_nothing() {
    let scratch = started(&[]);
    let before = files(&scratch.path("out/src"));
    scratch.write(SETTINGS, scratch.read(SETTINGS).replace("\n#~ ", "\n"));
    let outcome = rerun(&scratch, &acme_json(), &[]).exits(0);
    assert!(!outcome.text.contains("openapi.toml names"), "{}", outcome.text);
    assert!(files(&scratch.path("out/src")) == before);
}

#[test]
fn corrections_outlast_a_newer_description() {
    let scratch = started(&["--namespace", "works"]);
    let own = r#"name = "crew" # As our users say.
list = ""
routes.add = ['ready = Status::at("team.archived", &["false"])']
struct.add = ['timeouts(create = "5m")']
fields.motto = { name = "slogan", remove = ["computed"] }
fields.region.add = ["create_only", 'default = "north"']
fields."look.z*".type = "Option<u8>"
fields.extra.leave_out = true
fields.typo.add = ["replace"]"#;
    let corrected = scratch.read(SETTINGS).replace("name = \"team\"", own);
    scratch.write(SETTINGS, corrected.replace("name = \"grant\"", "leave_out = true"));
    let stale = rerun(&scratch, &acme_json(), &["--check"]).exits(1);
    stale.says("crew.rs is missing").says("team.rs is no longer generated");
    assert!(scratch.path(TEAM).exists());

    rerun(&scratch, &acme_json(), &[])
        .exits(0)
        .says("openapi.toml names \"typo\", which is no field")
        .says("extra of acme_crew: openapi.toml leaves it out")
        .says("PUT /v1/teams/{team_id}/grants/{user}: openapi.toml leaves it out");
    assert_has(
        &scratch.read("out/src/resources/crew.rs"),
        &[
            "#[tf(optional, api = \"motto\")]\n    pub slogan: String,",
            "#[tf(create_only, default = \"north\")]\n    pub region: String,",
            "pub zoom: Option<u8>,",
            "timeouts(create = \"5m\")",
            "ready = Status::at(",
        ],
    );
    assert!(
        !scratch.path(TEAM).exists() && !scratch.path("out/examples/resources/acme_team").exists()
    );
    rerun(&scratch, &acme_json(), &["--check"]).exits(0);

    // It gains a field, and a collection whose name is taken, and renames a parameter.
    let mut newer: Value =
        serde_json::from_str(&acme_json().to_string().replace("alert_id", "id")).unwrap();
    newer["components"]["schemas"]["Policy"]["properties"]["locked"] = json!({ "type": "boolean" });
    newer["paths"]["/v1/members/{user}"] = newer["paths"]["/v1/variables/{name}"].clone();
    let outcome = rerun(&scratch, &newer, &[]).exits(0);
    assert_eq!(
        changed(&outcome),
        [
            "openapi.toml",
            "examples/resources/acme_member_2/resource.tf",
            "src/resources/member_2.rs",
            "src/resources/mod.rs",
            "src/resources/policy.rs",
            "tests/acceptance.rs",
        ]
    );
    assert_has(&scratch.read(SETTINGS), &[own, "#~ fields.locked = "]);
    assert_has(&scratch.read("out/src/lib.rs"), &["registry.terraform.io/works/acme"]);
}

#[test]
fn a_file_that_the_author_took_over_stays_and_is_still_served() {
    let scratch = started(&["--crate-size", "60"]);
    let path = files(scratch.root()).into_keys().find(|path| path.ends_with("/policy.rs")).unwrap();
    assert!(path.starts_with("out/crates/"), "{path}");
    let own = scratch.read(&path).split_once('\n').unwrap().1.to_owned();
    scratch.write(&path, &own);
    scratch.write("out/README.md", "Mine.");

    let mut newer = acme_json();
    newer["components"]["schemas"]["Policy"]["properties"]["locked"] = json!({ "type": "boolean" });
    let outcome = rerun(&scratch, &newer, &[]).exits(0).says("policy.rs is yours");
    assert_eq!(changed(&outcome), ["openapi.toml"]);

    newer["paths"].as_object_mut().unwrap().remove("/v1/teams/{team_id}/policy");
    rerun(&scratch, &newer, &[]).exits(0).says("but the description gives none there");
    assert_eq!(scratch.read(&path), own);
    assert_eq!(scratch.read("out/README.md"), "Mine.");
    assert_has(&scratch.read(&path.replace("policy.rs", "mod.rs")), &["policy::register(server)"]);
}

#[test]
fn only_is_remembered_until_it_is_given_again() {
    let scratch = started(&["--only", "acme_tea*"]);
    let resources = || Vec::from_iter(files(&scratch.path("out/src/resources")).into_keys());
    rerun(&scratch, &acme_json(), &["--check"]).exits(0);
    assert_eq!(resources(), ["mod.rs", "team.rs"]);
    rerun(&scratch, &acme_json(), &["--only", "team"]).exits(101).says("nothing called \"team\"");
    rerun(&scratch, &acme_json(), &["--only", "acme_alert,acme_team"]).exits(0);
    rerun(&scratch, &acme_json(), &[]).exits(0);
    assert_eq!(resources(), ["alert.rs", "mod.rs", "team.rs"]);
}

#[test]
fn a_checkout_with_other_line_ends_is_current() {
    let scratch = started(&[]);
    for (path, text) in files(&scratch.path("out")) {
        scratch.write(&format!("out/{path}"), text.replace('\n', "\r\n"));
    }
    rerun(&scratch, &acme_json(), &["--check"]).exits(0);
}
