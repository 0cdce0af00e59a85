//! What only the assembled provider shows.

use provider_sdk::prelude::*;
use provider_sdk::schema::{Field, ResourceSchema, Schema, Shape};
use provider_sdk_testing::{Cli, Driver};

use super::models::types::{Host, Scalars};
use super::provider::{Lang, echo, server};
use super::runtime_schemas::{Echo, provider};

#[track_caller]
fn assert_problems<C: Send + Sync + 'static>(server: &Server<C>, expected: &[&str]) {
    let found = server.check().unwrap_err();
    assert_eq!(found.len(), expected.len(), "{found}");
    for (problem, text) in found.iter().zip(expected) {
        assert!(problem.detail.contains(text), "{problem} lacks {text}");
    }
}

#[test]
fn a_sound_provider_passes() {
    server().check().unwrap();
}

#[test]
fn two_types_of_one_name_fail_the_check_and_terraform() {
    let twice = server().resource::<Scalars>();
    assert_problems(&twice, &["`lang_scalars` is added twice"]);

    // A `Workspace` would refuse it before Terraform runs.
    let (running, dir) = (twice.start().unwrap(), tempfile::tempdir().unwrap());
    std::fs::write(dir.path().join("main.tf"), "resource lang_scalars a {}").unwrap();
    let mut driver = Driver::new(Cli::terraform(), dir.path()).unwrap();
    driver.reattach(running.address(), &running.reattach()).unwrap().prepare().unwrap();
    let output = driver.command(["validate", "-json"]).unwrap().output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(!output.status.success() && said.contains("is added twice"), "{said}");
}

#[derive(Resource)]
#[tf(validate(at_most_one_of(["size", "inner.prot"])))]
struct Faulty {
    #[tf(default = 0, validate(range(1..)))]
    size: u8,
    #[tf(default = "a b")]
    host: Host,
    inner: Option<Vec<FaultyInner>>,
}

#[derive(Object)]
struct FaultyInner {
    #[tf(default = f64::NAN)]
    port: f64,
    #[tf(validate(any((length(..1), regex("(")))))]
    word: String,
}

echo!(Faulty);

#[test]
fn defaults_and_validators_are_tried() {
    assert_problems(
        &Server::new::<Lang>().resource::<Faulty>(),
        &[
            "invalid default for `size`: must be at least 1",
            "invalid default for `host`: \"a b\" has a space",
            "invalid default for `port`",
            "invalid validator at `inner.word`: regex parse error",
            "invalid validator: the pattern `inner.prot`",
        ],
    );
}

#[test]
fn a_schema_built_by_hand_keeps_the_rules_of_the_derives() {
    let text = |name: &str| Field::new(name, Shape::STRING);
    let object = |field| Shape::object(Schema::new([field]));
    let blocks = |name: &str| Field::new(name, Shape::list(object(text("a")))).block();
    let secret = Field::new("a", Shape::STRING.write_only());
    let cases = [
        (text("Upper"), "only lower-case letters"),
        (text("count"), "Terraform reserves this name"),
        (text("first"), "another field has this name"),
        (blocks("a").computed(), "a block cannot be computed"),
        (text("a").min_items(1), "need `block`"),
        (blocks("a").min_items(2).max_items(1), "is above `max_items`"),
        (blocks("a").min_items(u32::MAX).max_items(u32::MAX).optional(), "a block cannot be"),
        (text("a").computed().default("x"), "either a default or `computed`"),
        (text("a").stable(), "need `computed`"),
        (text("a").computed().stable().depends_on(["first"]), "exclude each other"),
        (text("a").computed().replace(), "a field that the user sets"),
        (text("a").computed().depends_on(["b"]), "must name other fields"),
        (Field::new("a", object(text("b").identity())), "at `a.b`: only a resource's own fields"),
        (text("a").identity().sensitive(), "cannot be sensitive"),
        (text("a").env("A"), "only a provider's configuration"),
        (Field::new("a", Shape::list(Shape::DYNAMIC)), "cannot hold a `Dynamic`"),
        (Field::new("a", Shape::set(object(secret))), "a set cannot hold a `WriteOnly`"),
        (text("a").block(), "a `block` must be a struct"),
        (Field::new("a", Shape::NUMBER).default("x"), "invalid default for `a`"),
    ];
    for (field, problem) in cases {
        let resource = ResourceSchema::new("r", Schema::new([text("first"), field]));
        assert_problems(&provider().untyped_resource(resource, Echo), &[problem]);
    }

    let imported = ResourceSchema::new("r", Schema::new([text("a").identity()])).import_id("{b}");
    assert_problems(&provider().untyped_resource(imported, Echo), &["`b` is no part"]);
    let lookup = provider().untyped_data_source("d", Schema::new([secret]), Echo);
    assert_problems(&lookup, &["only resources and actions"]);
}
