//! Bodies and answers of a schema that is built at run time.

use provider_sdk::api::Document;
use provider_sdk::prelude::*;
use provider_sdk::schema::{Field, ResourceSchema, Schema, Shape};
use provider_sdk::{Untyped, UntypedLifecycle};
use provider_sdk_testing::Workspace;

use super::hooks::json;

/// An API that answers a write with what it was sent, as text.
struct Echo;

fn echo(request: &Document) -> Document {
    let mut answer = json(r#"{"id": 7, "ignored": true}"#);
    answer.set("sent", request.to_string());
    answer
}

impl UntypedLifecycle for Echo {
    type Client = ();

    async fn create(&self, (): &(), req: Create<Untyped>) -> Result<Untyped> {
        req.answer(&echo(&req.body()))
    }

    async fn read(&self, (): &(), req: Read<Untyped>) -> Result<Option<Untyped>> {
        req.answer(&json(r#"{"id": "7"}"#)).map(Some)
    }

    async fn update(&self, (): &(), req: Update<Untyped>) -> Result<Untyped> {
        req.answer(&echo(&req.patch()))
    }

    async fn delete(&self, (): &(), _: Delete<Untyped>) -> Result<()> {
        Ok(())
    }
}

#[test]
fn fields_travel_under_their_own_names() {
    let record = Schema::new([
        Field::new("name", Shape::STRING),
        Field::new("ttl", Shape::NUMBER).default(60),
        Field::new("id", Shape::STRING).computed().stable(),
        Field::new("sent", Shape::STRING).computed(),
    ]);
    let server = Server::untyped("dns", Schema::new([]), async |_| Ok(()));
    let mut tf =
        Workspace::new(server.untyped_resource(ResourceSchema::new("record", record), Echo));

    let state = tf.config(r#"resource dns_record a { name = "a" }"#).apply();
    assert_eq!(state.get("dns_record.a.sent"), r#"{"name":"a","ttl":60}"#);
    assert_eq!(state.get("dns_record.a.id"), "7");
    let state = tf.config(r#"resource dns_record a { name = "b" }"#).apply();
    assert_eq!(state.get("dns_record.a.sent"), r#"{"name":"b"}"#);
}
