//! One handler for many resource types, and every hook on a schema that is built at run time.

use provider_sdk::prelude::*;
use provider_sdk::schema::{Field, ResourceSchema, Schema, Shape};
use provider_sdk::value::{Path, Value};
use provider_sdk::{
    DataSourceHandler, ListHandler, Query, ResourceHandler, Untyped, UntypedLifecycle,
};
use provider_sdk_testing::{Action, Cli, Import as ImportBy, Workspace};
use serde_json::json;

use super::api::{Api, block, instance};

#[derive(Resource)]
struct Queue {
    #[tf(identity)]
    name: String,
    depth: u32,
}

#[derive(Resource)]
struct Topic {
    #[tf(identity)]
    name: String,
}

#[derive(DataSource)]
struct Census {
    #[tf(computed)]
    names: Vec<String>,
}

#[derive(Object)]
struct Prefix {
    prefix: String,
}

/// Keeps any type of object in a table of the API.
struct Table(&'static str);

impl Table {
    fn key(&self, object: &Value) -> Result<String> {
        Ok(format!("{}/{}", self.0, object.get(&Path::from("name"))?.as_str().unwrap_or_default()))
    }
}

impl<R: Resource> ResourceHandler<R> for Table {
    type Client = Api;

    async fn create(&self, api: &Api, req: Create<R>) -> Result<R> {
        api.put(&self.key(req.planned.value())?, &R::from_value(req.planned.value())?)
    }

    async fn read(&self, api: &Api, req: Read<R>) -> Result<Option<R>> {
        api.get(&self.key(req.stored.value())?)
    }

    async fn update(&self, api: &Api, req: Update<R>) -> Result<R> {
        api.put(&self.key(req.planned.value())?, &R::from_value(req.planned.value())?)
    }

    async fn delete(&self, api: &Api, req: Delete<R>) -> Result<()> {
        api.remove(&self.key(&req.prior.to_value()?)?);
        Ok(())
    }
}

impl<R: Resource> ListHandler<R> for Table {
    type Client = Api;
    type Filter = Prefix;

    async fn list(&self, api: &Api, req: Query<R, Prefix>) -> Result<()> {
        let prefix = format!("{}/{}", self.0, req.filter.prefix);
        for key in api.names().into_iter().filter(|key| key.starts_with(&prefix)) {
            req.results.send(&key, &api.get(&key)?.ok_or("gone")?).await;
        }
        Ok(())
    }
}

impl DataSourceHandler<Census> for Table {
    type Client = Api;

    async fn read(&self, api: &Api, _: Fetch<Census>) -> Result<Census> {
        Ok(Census {
            names: api.names().into_iter().filter(|key| key.starts_with(self.0)).collect(),
        })
    }
}

#[test]
fn one_handler_type_serves_several_resources_a_query_and_a_data_source() {
    for cli in Cli::both() {
        let api = Api::default();
        let server = api
            .server()
            .resource_with::<Queue>(Table("queues"))
            .resource_with::<Topic>(Table("topics"));
        let mut tf = Workspace::on(cli, server.data_source_with::<Census>(Table("topics")));
        let config =
            |depth| block("queue", "a", &format!("depth = {depth}")) + &block("topic", "a", "");
        tf.config(config(1)).apply();
        let state = tf.config(config(2) + "data fake_census all {}").apply();
        assert_eq!(tf.action("fake_queue.a"), Action::Update);
        assert_eq!(state.get("data.fake_census.all.names"), json!(["topics/a"]));
        tf.check_import("fake_queue.a", ImportBy::id("a"));
        tf.destroy();
        assert_eq!(api.names(), [""; 0]);
    }

    let api = Api::default();
    api.put("topics/news", &Topic { name: "news".into() }).unwrap();
    api.put("topics/other", &Topic { name: "other".into() }).unwrap();
    let server = api.server().resource_with::<Topic>(Table("topics"));
    let found = Workspace::new(server.list_with::<Topic, _>(Table("topics")))
        .query("list fake_topic all {\nprovider = fake\nconfig { prefix = \"n\" }\n}");
    assert_eq!(found.iter().map(|found| &found.display_name).collect::<Vec<_>>(), ["topics/news"]);
}

/// A run-time resource that is only its `name`, and whose identity is that name in capitals.
struct Label;

fn object(key: &'static str, text: &str) -> Untyped {
    Untyped(Value::Object([(key, Value::from(text))].into_iter().collect()))
}

fn text(object: &Value, key: &'static str) -> Result<String> {
    Ok(object.get(&Path::from(key))?.as_str().unwrap_or_default().to_owned())
}

impl UntypedLifecycle for Label {
    type Client = Api;

    async fn create(&self, _: &Api, req: Create<Untyped>) -> Result<Untyped> {
        Ok(req.input)
    }

    async fn read(&self, _: &Api, req: Read<Untyped>) -> Result<Option<Untyped>> {
        Ok(Some(object("name", &text(&req.identity.0, "code")?.to_lowercase())))
    }

    async fn update(&self, _: &Api, req: Update<Untyped>) -> Result<Untyped> {
        Ok(req.input)
    }

    async fn delete(&self, _: &Api, _: Delete<Untyped>) -> Result<()> {
        Ok(())
    }

    async fn import(&self, _: &Api, req: Import<Untyped>) -> Result<Untyped> {
        Ok(object("name", req.id.trim_start_matches("label:")))
    }

    fn identity(&self, _: &Api, label: &Untyped) -> Result<Untyped> {
        Ok(object("code", &text(&label.0, "name")?.to_uppercase()))
    }

    fn identity_upgrades(&self) -> Upgrades<Untyped> {
        Upgrades::new().raw_step(0, |old| Ok(object("code", &text(&old.value()?, "key")?).0))
    }

    fn move_from(&self, req: Move<Untyped>) -> Result<Option<Untyped>> {
        let name = text(&req.state.value()?, "name")?;
        Ok((req.type_name == "fake_topic").then(|| object("name", &name)))
    }
}

#[test]
fn a_run_time_resource_has_every_hook() {
    let label = ResourceSchema::new("label", Schema::new([Field::new("name", Shape::STRING)]))
        .identity(Schema::new([Field::new("code", Shape::STRING)]))
        .identity_version(1)
        .mutable_identity();
    let server = Api::default().server().resource_with::<Topic>(Table("topics"));
    let mut tf = Workspace::new(server.untyped_resource(label, Label));
    tf.config(block("topic", "a", "")).apply();

    let moved = "moved {\nfrom = fake_topic.a\nto = fake_label.a\n}";
    tf.config(block("label", "a", "") + moved).apply();
    assert_eq!(tf.action("fake_label.a"), Action::NoOp);
    tf.config(block("label", "a", ""));
    tf.check_import("fake_label.a", ImportBy::id("label:a"));
    tf.check_import("fake_label.a", ImportBy::identity(json!({"code": "A"})));

    tf.edit_state(|state| {
        instance(state, "a")["identity"] = json!({"key": "A"});
        instance(state, "a")["identity_schema_version"] = json!(0);
    });
    tf.check_no_changes();
    tf.config("resource fake_label a { name = \"b\" }").apply();
    let mut state = serde_json::from_str(&tf.raw_state()).unwrap();
    assert_eq!(instance(&mut state, "a")["identity"], json!({"code": "B"}));
}
