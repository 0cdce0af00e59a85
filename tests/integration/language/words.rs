//! The words reach the planner, and the other derives their calls.

use provider_sdk_testing::{Action, Workspace};
use serde_json::json;

use super::provider::server;

fn config(size: u32) -> String {
    format!(
        r#"resource lang_every_word a {{
          name     = "web"
          type     = "t"
          count_of = 2
          size     = {size}
          password = "secret"
          tunnel   = {{ host = "standard" }}
          disks    = [{{ name = "d", passphrase = "four" }}]
          timeouts {{ create = "1m" }}
        }}
        resource lang_account a {{
          name     = "ada"
          timeouts = {{ create = "1m" }}
        }}
        output joined {{ value = provider::lang::join("-", "a", "b") }}"#
    )
}

#[test]
fn each_word_has_its_effect() {
    let mut tf = Workspace::new(server());
    let plan = tf.config(config(10)).plan();
    assert_eq!(plan.after("lang_every_word.a.title"), "WEB");
    assert_eq!(plan.after("lang_every_word.a.length"), 3);
    assert!(plan.after("lang_every_word.a.tier").is_unknown());

    let state = tf.saved_plan().apply();
    let expected = json!({
        "name": "web", "zone": "a", "type": "t", "count_of": 2, "color": "dark-blue",
        "numbers": [1, 2], "title": "WEB", "size": 10, "image": null, "password": null,
        "disks": [{"name": "d", "passphrase": null, "serial": "d-4"}],
        "tunnel": null, "tier": "standard", "id": "web-6", "token": "token-10", "length": 3,
        "timeouts": {"create": "1m", "read": null, "update": null, "delete": null},
    });
    assert_eq!(state.get("lang_every_word.a"), expected);
    assert!(state.get("lang_every_word.a.token").is_sensitive());
    assert_eq!(state.identity("lang_every_word.a"), json!({"name": "web", "zone": "a"}));
    assert_eq!(state.identity("lang_account.a"), json!({"region": "north", "name": "ada"}));
    assert_eq!(state.output("joined"), "a-b");

    let plan = tf.config(config(11)).plan();
    assert_eq!(tf.action("lang_every_word.a"), Action::Update);
    assert_eq!(plan.after("lang_every_word.a.id"), "web-6");
    assert!(plan.after("lang_every_word.a.token").is_unknown());
    assert_eq!(tf.config(config(9)).plan().change("lang_every_word.a").replace_paths(), ["size"]);
}

#[test]
fn ephemeral_resources_and_actions_take_the_same_language() {
    let mut tf = Workspace::new(server());
    tf.config("ephemeral lang_ticket a { user = \"ada\" }\naction lang_ping a {\nconfig {}\n}");
    assert_eq!(tf.ephemeral("ephemeral.lang_ticket.a.secret"), "ticket of ada");
    tf.invoke("action.lang_ping.a");
    assert!(tf.warning("Pinged").contains("1 times"));
}

#[test]
fn a_flattened_struct_changes_only_with_its_own_fields() {
    let mut tf = Workspace::new(server());
    tf.config("resource lang_nested a {}").apply();
    tf.config("resource lang_nested a { nothing = {} }").plan();
    assert_eq!(tf.warnings(), []);
    tf.config("resource lang_nested a { note = \"a\" }").plan();
    tf.warning("Relabelled");
}
