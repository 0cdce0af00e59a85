//! Calls that take turns on one parent.

use std::time::Duration;

use provider_sdk::prelude::*;
use provider_sdk_testing::Workspace;

use super::api::{Api, assert_says, block, error_of};

#[derive(Resource)]
#[tf(timeouts(create))]
struct Rule {
    #[tf(identity)]
    name: String,
    #[tf(replace)]
    firewall: String,
    /// How long the create holds its firewall: until the setting of this name is made.
    #[tf(replace)]
    until: Option<String>,
    /// The setting that it awaits before it asks for its firewall.
    #[tf(replace)]
    after: Option<String>,
}

async fn setting_made(api: &Api, name: Option<&String>) {
    while name.is_some_and(|name| api.setting(name).is_empty()) {
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}

impl Lifecycle for Rule {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        let Self { name, firewall, until, after } = &req.input;
        setting_made(api, after.as_ref()).await;
        api.set(&format!("{name} asks"), "yes");
        let context = Context::current().ok_or("no current call")?;
        let _guard = context.lock(firewall).await.inspect_err(|_| api.set("refused", "yes"))?;
        api.set(&format!("{name} holds"), "yes");
        // Read, change and write, as an API with no endpoint for one rule demands.
        let rules = api.setting(firewall);
        tokio::time::sleep(Duration::from_millis(10)).await;
        setting_made(api, until.as_ref()).await;
        api.set(firewall, &(rules + "+"));
        api.put(name, &req.input)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        api.get(&req.identity.name)
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        api.remove(&req.prior.name);
        Ok(())
    }
}

fn workspace(api: &Api, rules: &[(&str, &str)]) -> Workspace {
    let mut tf = Workspace::new(api.server().resource::<Rule>());
    tf.config(rules.iter().map(|(name, body)| block("rule", name, body)).collect::<String>());
    tf
}

#[test]
fn calls_with_one_key_take_turns_and_others_do_not_wait() {
    let api = Api::default();
    let mut rules =
        ["a", "b", "c", "d", "e", "f"].map(|name| (name, r#"firewall = "web""#)).to_vec();
    rules.push(("g", r#"firewall = "web"; until = "h holds""#));
    rules.push(("h", r#"firewall = "db"; after = "g holds""#));
    workspace(&api, &rules).apply();
    assert_eq!([api.setting("web"), api.setting("db")], ["+++++++", "+"]);
}

#[test]
fn waiting_for_a_key_ends_at_the_timeout() {
    let api = Api::default();
    let waiter = r#"firewall = "web"; after = "a holds"; timeouts { create = "3s" }"#;
    let mut tf = workspace(&api, &[("a", r#"firewall = "web"; until = "refused""#), ("b", waiter)]);
    let failure = tf.try_apply().unwrap_err();
    let expected = r#"timed out while waiting for another operation on "web" to end"#;
    assert_says(error_of(&failure, "fake_rule.b"), expected);
    assert_eq!(api.names(), ["a"]);
}

#[cfg(unix)]
#[test]
fn waiting_for_a_key_ends_at_ctrl_c() {
    let api = Api::default();
    let rules = [
        ("a", r#"firewall = "web"; until = "never""#),
        ("b", r#"firewall = "web"; after = "a holds""#),
    ];
    let is_waiting = || !api.setting("b asks").is_empty();
    let failure =
        workspace(&api, &rules).apply_while(|apply| apply.wait_until(is_waiting).interrupt());
    assert_says(
        error_of(&failure.unwrap_err(), "fake_rule.b"),
        "cancelled while waiting for another",
    );
    assert_eq!(api.setting("b holds"), "");
}
