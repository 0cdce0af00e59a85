//! A provider whose schemas are built by hand.

use provider_sdk::prelude::*;
use provider_sdk::schema::{Field, ResourceSchema, Schema, Shape};
use provider_sdk::value::{Path, Value};
use provider_sdk::{Untyped, UntypedLifecycle, UntypedLookup};
use provider_sdk_testing::{Action, Workspace};
use serde_json::json;

use super::marks::assert_marked;

/// Gives each object the provider's `prefix` as its `id`.
pub struct Echo;

fn with_id(prefix: &str, Untyped(mut object): Untyped) -> Untyped {
    if let Value::Object(attributes) = &mut object {
        attributes.insert("id", prefix.into());
    }
    Untyped(object)
}

impl UntypedLifecycle for Echo {
    type Client = String;

    async fn create(&self, prefix: &String, req: Create<Untyped>) -> Result<Untyped> {
        Ok(with_id(prefix, req.input))
    }

    async fn read(&self, _: &String, req: Read<Untyped>) -> Result<Option<Untyped>> {
        req.prior().map(Some)
    }

    async fn update(&self, prefix: &String, req: Update<Untyped>) -> Result<Untyped> {
        Ok(with_id(prefix, req.input))
    }

    async fn delete(&self, _: &String, _: Delete<Untyped>) -> Result<()> {
        Ok(())
    }

    /// A record cannot shrink.
    async fn plan(&self, _: Option<&String>, req: Plan<Untyped>) -> Result<()> {
        let size = Path::from("size");
        let [config, prior] = [req.config_at(&size)?, req.prior_at(&size)?];
        assert_eq!(req.planned_at(&size)?, config);
        if req.changes_at(&size) && config.as_number() < prior.as_number() {
            req.require_replace(size);
        }
        Ok(())
    }
}

impl UntypedLookup for Echo {
    type Client = String;

    async fn read(&self, prefix: &String, req: Fetch<Untyped>) -> Result<Untyped> {
        Ok(with_id(prefix, req.input))
    }
}

pub fn provider() -> Server<String> {
    let schema = Schema::new([Field::new("prefix", Shape::STRING).env("HAND_PREFIX").default("p")]);
    Server::untyped("hand", schema, async |req: Setup<Untyped>| {
        Ok(req.input.0.get(&Path::from("prefix"))?.as_str().unwrap_or_default().to_owned())
    })
}

fn server() -> Server<String> {
    let rule = Schema::new([Field::new("port", Shape::NUMBER).default(Number::from(80))]);
    let record = Schema::new([
        Field::new("name", Shape::STRING).identity(),
        Field::new("size", Shape::NUMBER.or_null())
            .validate::<u8, _>(provider_sdk::validate::range(1..=9)),
        Field::new("tags", Shape::map(Shape::STRING)).optional(),
        Field::new("old", Shape::BOOL.or_null()).deprecated("Use `tags`."),
        Field::new("secret", Shape::STRING.or_null().write_only()),
        Field::new("rule", Shape::set(Shape::object(rule))).block().max_items(2),
        Field::new("id", Shape::STRING).computed().stable(),
    ])
    .validate(provider_sdk::validate::at_most_one_of(["old", "rule"]));
    let lookup = Schema::new([
        Field::new("any", Shape::DYNAMIC),
        Field::new("id", Shape::STRING).computed(),
    ]);
    provider()
        .untyped_resource(ResourceSchema::new("record", record), Echo)
        .untyped_data_source("lookup", lookup, Echo)
}

#[test]
fn is_planned_and_applied_like_a_derived_one() {
    let config = |name: &str, size: u8| {
        format!(
            "resource hand_record a {{\n name = \"{name}\"\n size = {size}\n secret = \"s\"\n rule {{}}\n}}
             data hand_lookup a {{ any = [1, \"b\"] }}"
        )
    };
    let mut tf = Workspace::new(server());
    let state = tf.env("HAND_PREFIX", "env").config(config("a", 1)).apply();
    let expected = json!({
        "name": "a", "size": 1, "tags": null, "old": null, "secret": null,
        "rule": [{"port": 80}], "id": "env",
    });
    assert_eq!(state.get("hand_record.a"), expected);
    assert_eq!(state.identity("hand_record.a"), json!({"name": "a"}));
    assert_eq!(state.get("data.hand_lookup.a"), json!({"any": [1, "b"], "id": "env"}));

    assert_eq!(tf.config(config("a", 2)).apply().get("hand_record.a.size"), 2);
    assert_eq!(tf.action("hand_record.a"), Action::Update);
    assert_eq!(tf.config(config("b", 2)).plan().change("hand_record.a").replace_paths(), ["name"]);
    assert_eq!(tf.config(config("a", 1)).plan().change("hand_record.a").replace_paths(), ["size"]);
}

#[test]
fn is_validated_like_a_derived_one() {
    let config = r#"
      resource hand_record a {
        name = "a"
        size = 10           #! must be from 1 to 9
        tags = { a = null } #! must not be null
        id   = "mine"       #! The provider computes `id`
      }
      resource hand_record b {
        name = "b"
        size = 1.5          #! must be a whole number
        old  = true
      }
      resource hand_record c { #! at most one of `old` and `rule`
        name = "c"
        old  = true
        rule {}
      }"#;
    let failure = Workspace::new(server()).config(config).try_validate().unwrap_err();
    assert_marked(config, failure.errors());
}
