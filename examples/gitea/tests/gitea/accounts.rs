//! Organizations, users and teams.

use provider_sdk_testing::Action;
use serde_json::{Value, json};

use crate::server::Gitea;

#[test]
fn an_organization_keeps_what_an_update_does_not_change() {
    let gitea = Gitea::start();
    let mut tf = gitea.workspace();
    let config = |arguments| {
        format!(
            "resource gitea_organization a {{\n name = \"Acme\"\n location = \"Oslo\"\n {arguments}\n}}"
        )
    };
    tf.config(config("description = \"Makes things\"\n visibility = \"private\"")).apply();
    gitea.send("PATCH", "orgs/acme", json!({"full_name": "Drift", "visibility": "limited"}));
    tf.apply();
    let wanted = json!({"full_name": "", "description": "Makes things", "visibility": "private"});
    gitea.check("orgs/acme", wanted);

    tf.config(config("")).apply();
    gitea
        .check("orgs/acme", json!({"location": "Oslo", "description": "", "visibility": "public"}));
    tf.check_contract("gitea_organization.a", "Acme");
    tf.check_destroy();
}

#[test]
fn a_password_is_sent_with_its_version_and_kept_nowhere() {
    let gitea = Gitea::start();
    let mut tf = gitea.workspace();
    let config = |arguments| {
        format!(
            r#"variable password {{ ephemeral = true }}
            resource gitea_user ada {{
              username = "Ada"
              email    = "Ada@Example.com"
              password = var.password
              {arguments}
            }}"#
        )
    };
    tf.env("TF_LOG", "trace").var("password", "first-password");
    tf.config(config("admin = true\n location = \"London\"")).apply();
    gitea.check("users/ada", json!({"is_admin": true, "location": "London"}));
    assert!(gitea.can_sign_in("ada", "first-password"));
    let mut seen = tf.log().to_owned();

    tf.var("password", "second-password").config(config("")).apply();
    gitea.check("users/ada", json!({"is_admin": false, "location": ""}));
    assert!(gitea.can_sign_in("ada", "first-password"));

    tf.config(config("password_version = 2")).apply();
    assert!(gitea.can_sign_in("ada", "second-password"));
    seen.extend([tf.log(), &tf.raw_state()]);
    assert!(seen.contains("admin/users"));
    for secret in ["first-password", "second-password", &gitea.token] {
        assert!(!seen.contains(secret), "{secret}");
    }
    tf.check_destroy();
}

#[test]
fn a_team_has_exactly_its_access_and_its_members() {
    let gitea = Gitea::start();
    gitea.add_user("ada");
    gitea.send("POST", "orgs", json!({"username": "Acme"}));
    let mut tf = gitea.workspace();
    let config = |arguments| {
        format!(
            r#"resource gitea_team a {{
              organization = "acme"
              {arguments}
            }}
            resource gitea_team_membership ada {{
              team_id  = gitea_team.a.id
              username = "ada"
            }}"#
        )
    };
    tf.config(config("name = \"dev\"")).validate_error("Set at least one of");
    let first = r#"name = "dev"
        description         = "Writes code"
        can_create_org_repo = true
        units_map           = { "repo.code" = "write", "repo.wiki" = "read" }"#;
    let id = tf.config(config(first)).apply().get("gitea_team.a.id").value().to_string();
    let team = format!("teams/{id}");

    gitea.send("DELETE", &format!("{team}/members/ada"), Value::Null);
    tf.config(config("name = \"Devs\"\n units_map = { \"repo.code\" = \"write\" }")).apply();
    assert_eq!(tf.action("gitea_team.a"), Action::Update);
    assert_eq!(tf.action("gitea_team_membership.ada"), Action::Create);
    let wanted = json!({
        "name": "Devs", "description": "", "can_create_org_repo": false,
        "units_map": {"repo.code": "write"},
    });
    gitea.check(&team, wanted);
    gitea.check(&format!("{team}/members/ada"), json!({"login": "ada"}));

    tf.config(config("name = \"Devs\"\n permission = \"admin\"")).apply();
    gitea.check(&team, json!({"permission": "admin"}));
    tf.config(config("name = \"Devs\"\n units_map = { \"repo.code\" = \"read\" }")).apply();
    gitea.check(&team, json!({"permission": "none", "units_map": {"repo.code": "read"}}));
    tf.check_contract("gitea_team_membership.ada", format!("{id}/ada").as_str());
    tf.check_destroy();
}
