//! Write-only values reach the API and nothing else.

use provider_sdk::prelude::*;
use provider_sdk_testing::{Action, Cli, Workspace};

use super::api::{Api, block, stored};

#[derive(Object)]
struct Key {
    label: String,
    token: WriteOnly<String>,
}

#[derive(Resource)]
struct User {
    #[tf(identity)]
    name: String,
    password: WriteOnly<Option<String>>,
    password_version: u32,
    #[tf(optional)]
    keys: Vec<Key>,
    #[tf(block)]
    backup: Option<Key>,
}

stored!(User, |api, req| {
    let keys = req.input.keys.iter().chain(&req.input.backup);
    let tokens: Vec<_> = keys.map(|key| &key.token).collect();
    let password = req.input.password.clone().unwrap_or_default();
    api.set("received", &format!("{password} {tokens:?}"));
    provider_sdk::tracing::info!("setting the password {password}");
    if req.input.password_version == 9 {
        return Err(Error::new(format!("The API refuses {password}.")));
    }
    req.input.into()
});

fn user(version: u32) -> String {
    let key = |n| format!("{{;label = \"k\"; token = \"${{var.secret}}-{n}\";}}");
    let (first, second) = (key(1), key(2));
    let body = format!(
        "password = var.secret; password_version = {version}; keys = [{first}]; backup {second}"
    );
    block("user", "ada", &body) + "variable secret { ephemeral = true }"
}

#[test]
fn reach_create_and_update_but_no_state_plan_log_or_error() {
    for cli in Cli::both() {
        let api = Api::default();
        let mut tf = Workspace::on(cli, api.server().resource::<User>());
        tf.config(user(1)).var("secret", "hunter2").apply();
        assert_eq!(api.setting("received"), r#"hunter2 ["hunter2-1", "hunter2-2"]"#);
        assert!(tf.log().contains("setting the password"));
        assert!(!tf.log().contains("hunter") && !tf.raw_state().contains("hunter"));
        assert!(tf.var("secret", "hunter3").plan().is_empty());

        let plan = tf.config(user(2)).plan();
        assert_eq!(plan.action("fake_user.ada"), Action::Update);
        for path in ["password", "keys[0].token", "backup.token"] {
            assert!(plan.after("fake_user.ada").get(path).is_null(), "{path}");
        }
        tf.apply();
        assert_eq!(api.setting("received"), r#"hunter3 ["hunter3-1", "hunter3-2"]"#);
        assert!(!tf.log().contains("hunter") && !tf.raw_state().contains("hunter"));

        assert!(!tf.config(user(9)).apply_error("The API refuses").contains("hunter"));
    }
}

#[test]
fn are_refused_on_a_client_that_would_store_them() {
    let server = Api::default().server().resource::<User>();
    let mut tf = Workspace::on(Cli::terraform_version("1.8.5"), server);
    tf.config(block("user", "ada", "password_version = 1")).apply();

    let body = r#"password_version = 2; password = "x"; keys = [{ label = "k", token = "y" }]"#;
    let failure = tf.config(block("user", "ada", body)).try_plan().unwrap_err();
    failure.error("`password` is write-only, which needs Terraform 1.11");
    failure.error("`token` is write-only");
}
