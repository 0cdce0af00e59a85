//! Data sources, and the provider's configuration that they show.

use provider_sdk_testing::{Cli, Workspace};
use serde_json::json;

use super::marks::assert_marked;
use super::provider::server;

#[test]
fn a_data_source_is_read_with_defaults_and_keeps_the_users_spelling() {
    let config = r#"
      provider lang {
        token = "secret"
        tags  = { team = "a" }
      }
      resource terraform_data later { input = "Later" }
      data lang_zone now {
        name = "Example.COM"
        filter { host = "a" }
        timeouts { read = "5m" }
      }
      data lang_zone later {
        name   = terraform_data.later.output
        region = "west"
      }"#;
    for cli in Cli::both() {
        let mut tf = Workspace::on(cli, server());
        let state = tf.env("SHAPES_TOKEN", "unused").config(config).apply();
        let expected = json!({
            "name": "Example.COM", "ttl": 60, "region": "north", "token": "secret",
            "filter": [{"host": "a", "port": null}], "timeouts": {"read": "5m"},
            "settings": {"retries": 3, "tags": {"team": "a"}, "login": null},
            "policy": {"allow": ["read"], "weight": 2},
        });
        assert_eq!(state.get("data.lang_zone.now"), expected);
        assert!(state.get("data.lang_zone.now.token").is_sensitive());
        assert_eq!(state.get("data.lang_zone.later.name"), "Later");
        assert_eq!(state.get("data.lang_zone.later.region"), "west");
    }
}

#[test]
fn an_error_of_read_points_at_its_attribute() {
    let config = "data lang_zone a {\n name = \"missing\" #! there is no such zone\n}";
    assert_marked(config, Workspace::new(server()).config(config).try_plan().unwrap_err().errors());
}

#[test]
fn the_environment_fills_what_the_provider_block_omits() {
    let mut tf = Workspace::new(server());
    tf.config("provider lang {\n login {}\n}\ndata lang_zone a { name = \"a\" }");
    tf.env("SHAPES_RETRIES", "11");
    let failure = tf.try_plan().unwrap_err();
    failure.error("SHAPES_RETRIES supplies `retries`: must be at most 10");
    failure.error("Set `user` in the provider block, or SHAPES_USER in the environment");

    // The written `login` excludes `token`, so that variable is left alone.
    tf.env("SHAPES_RETRIES", "7").env("SHAPES_USER", "ada").env("SHAPES_TOKEN", "unused");
    let state = tf.env("SHAPES_REGION", "south").apply();
    let settings = json!({"retries": 7, "tags": {}, "login": "ada for 60s"});
    assert_eq!(state.get("data.lang_zone.a.settings"), settings);
    assert_eq!(state.get("data.lang_zone.a.region"), "south");
    assert!(state.get("data.lang_zone.a.token").is_null());
}

#[test]
fn the_provider_block_is_validated() {
    let config = r#"
      provider lang {    #! at most one of `token` and `login`
        region  = "east" #! must be `"north"` or `"south"`
        retries = 1.5    #! whole number
        token   = "secret"
        login {
          lifetime = "1" #! must be a duration
        }
      }
      data lang_zone a { name = "a" }"#;
    let failure = Workspace::new(server()).config(config).try_validate().unwrap_err();
    assert_marked(config, failure.errors());
}
