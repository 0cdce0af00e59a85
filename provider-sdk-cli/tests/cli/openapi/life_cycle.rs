//! Providers that were generated with no correction, on real Terraform and a strict API.

use provider_sdk_testing::{Action, Import, Workspace};
use serde_json::json;

use super::acme::{Acme, TOKEN};
use super::built::workspace;

const TEAM: &str = "acme_team.a";
const ALERT: &str = "acme_alert.a";

fn config(team: &str, alert: &str) -> String {
    format!(
        r#"resource acme_team a {{
             name = "red"
             {team}
           }}
           resource acme_alert a {{
             team_id = acme_team.a.id
             {alert}
           }}
           resource acme_policy a {{
             team_id    = acme_team.a.id
             two_factor = true
           }}
           resource acme_member a {{
             team_id = acme_team.a.id
             user    = "ada"
           }}
           resource acme_grant a {{
             team_id = acme_team.a.id
             user    = "ada"
             role    = "reader"
           }}"#
    )
}

const FULL_TEAM: &str = r#"motto      = "Onward"
    region     = "south"
    archived   = true
    pin        = "1234"
    team_count = 7
    tags       = ["a", "b"]
    labels     = { x = "1", y = "2" }
    expires_at = "2040-01-01T01:00:00+01:00"
    look       = { theme = "dark" }
    extra      = jsonencode({ any = [1] })"#;

const CLEARED_TEAM: &str = r#"motto  = ""
    region = "south"
    tier   = "pay-as-you-go"
    tags   = []
    labels = { x = "1" }"#;

const MAIL_ALERT: &str = r#"title = "Disk"
    threshold      = 9
    signing_secret = "hush-hush"
    target         = { email = { address = "a@example.invalid" } }
    condition      = { metric = "disk", unless = jsonencode({ metric = "night" }) }"#;

const HOOK_ALERT: &str = r#"title = "Disk"
    target = { web_hook = { path = "/hook" } }"#;

#[test]
fn swagger_2_0() {
    life_cycle("acme_2_0");
}

#[test]
fn openapi_3_0() {
    life_cycle("acme_3_0");
}

#[test]
fn openapi_3_1() {
    life_cycle("acme_3_1");
}

fn life_cycle(directory: &str) {
    let acme = Acme::start();
    let mut tf = workspace("acme", directory);
    tf.env("ACME_ENDPOINT", &acme.url).env("ACME_TOKEN", TOKEN);
    bad_values_are_refused(&mut tf);
    create(&mut tf, &acme);
    drift_and_clear(&mut tf, &acme);

    // The API leaves an empty text out, so no import can learn it.
    tf.check_import(TEAM, Import::id("1").ignore("motto"));
    tf.check_import(ALERT, "1/a2");
    tf.check_import("acme_grant.a", "1/ada");
    tf.config(config(&CLEARED_TEAM.replace("south", "east"), HOOK_ALERT)).plan();
    assert_eq!(tf.action(TEAM), Action::Replace);
    tf.destroy();
    assert!(acme.store().objects.is_empty());

    let block = format!("provider acme {{\n endpoint = {:?}\n token = {TOKEN:?}\n}}", acme.url);
    tf.file("provider.tf", block).env("ACME_TOKEN", "wrong");
    lists_and_unions(&mut tf, &acme, directory != "acme_2_0");
}

fn bad_values_are_refused(tf: &mut Workspace) {
    let team = "tier = \"gold\"\nteam_count = 100\nexpires_at = \"soon\"";
    tf.config(config(team, HOOK_ALERT).replace("red", "Red") + "\nresource acme_team b {}");
    let said = tf.run(&["validate", "-json"]).stdout;
    for rule in ["pay-as-you-go", "99", "expires_at", "[a-z]+", r#"\"name\" is required"#] {
        assert!(said.contains(rule), "{rule} is not in {said}");
    }
}

fn create(tf: &mut Workspace, acme: &Acme) {
    let state = tf.config(config(FULL_TEAM, MAIL_ALERT)).apply();
    let team = state.get(TEAM);
    assert_eq!(team.get("tier"), "free");
    assert_eq!(team.get("look.zoom"), 1.5);
    assert_eq!(team.get("api_token"), "shown-once");
    assert!(team.get("api_token").is_sensitive() && team.get("pin").is_sensitive());
    // The create does not take `archived`, so an update followed it.
    assert_eq!(team.get("revision"), 2);

    let mut store = acme.store();
    assert_eq!(store.object("teams/1")["archived"], true);
    assert_eq!(store.object("teams/1")["count"], 7);
    assert_eq!(store.object("teams/1")["extra"], json!({ "any": [1] }));
    let alert = store.object("teams/1/alerts/a2");
    assert_eq!(alert["target"], json!({ "kind": "email", "address": "a@example.invalid" }));
    assert_eq!(alert["condition"]["unless"], json!({ "metric": "night" }));
    assert_eq!(alert["signingSecret"], "hush-hush");
    assert_eq!(*store.object("teams/1/policy"), json!({ "twoFactor": true, "sessionHours": 8 }));
    assert_eq!(*store.object("teams/1/grants/ada"), json!({ "role": "reader" }));
}

fn drift_and_clear(tf: &mut Workspace, acme: &Acme) {
    acme.store().object("teams/1")["name"] = json!("drifted");
    acme.store().object("teams/1/alerts/a2")["note"] = json!("Set elsewhere.");
    acme.store().objects.remove("teams/1/members/ada");
    tf.config(config(CLEARED_TEAM, HOOK_ALERT)).apply();
    assert_eq!(tf.action(TEAM), Action::Update);
    assert_eq!(tf.action("acme_member.a"), Action::Create);

    let mut store = acme.store();
    let patch = json!({
        "labels": { "y": null }, "motto": "", "name": "red", "pin": null, "tags": [],
        "tier": "pay-as-you-go",
    });
    assert!(store.writes.contains(&format!("PATCH teams/1 {patch}")), "{:#?}", store.writes);
    let alert = store.object("teams/1/alerts/a2");
    assert_eq!(alert["target"], json!({ "kind": "web-hook", "path": "/hook", "retries": 0 }));
    assert_eq!(alert["threshold"], 5);
    // A PUT would wipe what the user leaves to the API, had it not been sent again.
    assert_eq!(alert["note"], "Set elsewhere.");
}

fn lists_and_unions(tf: &mut Workspace, acme: &Acme, has_any_of: bool) {
    for (id, name) in [(7, "ant"), (8, "ape"), (9, "asp"), (10, "bee")] {
        let alert =
            json!({ "id": name, "title": name, "target": { "kind": "email", "address": "a" } });
        acme.store().objects.insert(format!("teams/{id}"), json!({ "id": id, "name": name }));
        acme.store().objects.insert(format!("teams/7/alerts/{name}"), alert);
    }
    let value = if has_any_of { r#"{ list = ["x"] }"# } else { r#""x""# };
    let state = tf.config(format!(
        r#"resource acme_variable a {{
             name  = "a"
             value = {value}
           }}
           data acme_teams a {{ name_prefix = "a" }}
           data acme_team a {{ id = 10 }}
           data acme_alerts a {{ team_id = 7 }}
           data acme_regions a {{}}"#
    ));
    let state = state.apply();
    assert_eq!(
        acme.store().object("variables/a")["value"],
        if has_any_of { json!(["x"]) } else { json!("x") }
    );
    assert_eq!(state.get("data.acme_teams.a").get("teams[2].name"), "asp");
    assert_eq!(state.get("data.acme_team.a").get("name"), "bee");
    assert_eq!(state.get("data.acme_alerts.a").get("alerts[3].title"), "bee");
    assert_eq!(state.get("data.acme_regions.a").get("regions[2].slug"), "south");
    assert_eq!(tf.query("list acme_team all { provider = acme }").len(), 4);
}
