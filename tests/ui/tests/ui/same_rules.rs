//! Some rules exist twice: in the macros, to point at the guilty token, and in the runtime, for
//! schemas that are built by hand. These tests give both the same input.

use std::collections::BTreeSet;
use std::time::Duration;

use provider_sdk::__private::{Root, field_problem};
use provider_sdk::prelude::*;
use provider_sdk::schema::{Field, ResourceSchema, Schema, Shape};
use provider_sdk::value::Value;
use provider_sdk::{Model, Untyped, UntypedLifecycle, UntypedLookup};

use crate::macros::check;
use crate::macros::errors::Errors;
use crate::macros::parse::{Item, Role};

const ROLES: [(Role, Root); 4] = [
    (Role::Provider, Root::Provider),
    (Role::Resource, Root::Resource),
    (Role::DataSource, Root::DataSource),
    (Role::Object, Root::Object),
];

fn macros_accept(role: Role, source: &str) -> bool {
    let errors = Errors::default();
    let mut item = Item::from_derive(&syn::parse_str(source).unwrap(), role, &errors).unwrap();
    check::item(&mut item, &errors);
    errors.count() == 0
}

fn server(provider: Schema) -> Server<()> {
    Server::untyped("test", provider, async |_| Ok(()))
}

fn runtime_accepts(role: Role, field: Field) -> bool {
    let schema = Schema::new([field, Field::new("other", Shape::STRING)]);
    let with_resource = |schema| {
        server(Schema::new([])).untyped_resource(ResourceSchema::new("thing", schema), NeverCalled)
    };
    let server = match role {
        Role::Provider => server(schema),
        Role::Resource => with_resource(schema),
        Role::DataSource => {
            server(Schema::new([])).untyped_data_source("thing", schema, NeverCalled)
        }
        _ => {
            let outer = Schema::new([Field::new("outer", Shape::object(schema)).block()]);
            return with_resource(outer).check().is_ok() || server(outer).check().is_ok();
        }
    };
    server.check().is_ok()
}

type Builder = fn(Field) -> Field;

/// Each word that has a builder.
const WORDS: &[(&str, Builder)] = &[
    ("optional", Field::optional),
    ("computed", Field::computed),
    ("sensitive", Field::sensitive),
    ("identity", Field::identity),
    ("replace", Field::replace),
    ("stable", Field::stable),
    ("key", Field::key),
    ("unreturned", Field::unreturned),
    ("create_only", Field::create_only),
    ("unordered", Field::unordered),
    ("extendable", Field::extendable),
    ("block", Field::block),
    ("object_type", Field::object_type),
    ("min_items = 3", |field| field.min_items(3)),
    ("max_items = 2", |field| field.max_items(2)),
    ("default = empty", |field| field.default(Value::List(Vec::new()))),
    ("default_from = function", |field| field.default_from(|(): &()| Value::Null)),
    ("env = \"NAME\"", |field| field.env("NAME")),
    ("depends_on(other)", |field| field.depends_on(["other"])),
];

/// What only the macros refuse. A builder accepts these, since one of the words has no effect.
const IDLE: &[(Option<Role>, &[&str])] = &[
    (None, &["optional", "default = empty"]),
    (None, &["default = empty", "default_from = function"]),
    (Some(Role::Provider), &["replace"]),
    (Some(Role::Provider), &["key"]),
    (Some(Role::Resource), &["key"]),
    (Some(Role::DataSource), &["replace"]),
    (Some(Role::DataSource), &["stable"]),
    (Some(Role::DataSource), &["depends_on(other)"]),
    (Some(Role::DataSource), &["key"]),
];

/// Every choice of up to three positions below `count`.
fn choices(count: usize) -> BTreeSet<BTreeSet<usize>> {
    let pairs = (0..count).flat_map(|a| (a..count).map(move |b| (a, b)));
    pairs.flat_map(|(a, b)| (b..count).map(move |c| BTreeSet::from([a, b, c]))).collect()
}

#[test]
fn both_refuse_the_same_words() {
    let objects = Shape::list(Shape::object(Schema::new([Field::new("inner", Shape::STRING)])));
    let mut disagreements = Vec::new();
    let mut compared = 0;
    for choice in choices(WORDS.len()) {
        let words: Vec<&str> = choice.iter().map(|at| WORDS[*at].0).collect();
        let source = format!("struct S {{ #[tf({})] field: T, other: T }}", words.join(", "));
        let shapes = [Shape::STRING, Shape::list(Shape::STRING), objects];
        // The default is a list.
        for shape in shapes.into_iter().skip(usize::from(words.contains(&"default = empty"))) {
            let field = choice.iter().fold(Field::new("field", shape), |f, at| WORDS[*at].1(f));
            // The rules on types exist once: the macros leave them to the runtime's function.
            let roles =
                ROLES.iter().filter(|(_, root)| field_problem(&[field], 0, *root).is_none());
            // An object's `identity` counts once it is flattened, which no builder can do.
            let roles =
                roles.filter(|(role, _)| *role != Role::Object || !words.contains(&"identity"));
            for (role, _) in roles {
                let is_idle = IDLE.iter().any(|(only_in, idle)| {
                    only_in.is_none_or(|only_in| only_in == *role)
                        && idle.iter().all(|word| words.contains(word))
                });
                let by_macros = macros_accept(*role, &source);
                if by_macros != runtime_accepts(*role, field) && (by_macros || !is_idle) {
                    disagreements.push(format!("{role:?} {words:?}: macros accept: {by_macros}"));
                }
                compared += 1;
            }
        }
    }
    disagreements.dedup();
    assert!(disagreements.is_empty(), "{disagreements:#?}");
    assert!(compared > 3_000, "{compared}");
}

#[test]
fn both_refuse_the_same_names() {
    let names = "count depends_on for_each lifecycle alias source version connection provider \
        provisioner locals _ id name dynamic timeouts other a1 1a _a A a-b é";
    let object = Shape::object(Schema::new([Field::new("inner", Shape::STRING)]));
    for name in names.split(' ').chain([""]) {
        for (role, _) in ROLES {
            let attribute = Field::new(name, object);
            for (word, field) in [("", attribute), ("block", attribute.block())] {
                let source =
                    format!("struct S {{ #[tf(rename = {name:?}, {word})] f: T, other: T }}");
                assert_eq!(
                    macros_accept(role, &source),
                    runtime_accepts(role, field),
                    "{role:?}: {source}"
                );
            }
        }
    }
}

/// Every text of up to `length` pieces.
fn texts(pieces: &[&str], length: usize) -> BTreeSet<String> {
    let mut texts = BTreeSet::from([String::new()]);
    for _ in 0..length {
        let longer = texts.iter().flat_map(|text| pieces.iter().map(move |p| format!("{text}{p}")));
        texts.extend(longer.collect::<Vec<_>>());
    }
    texts
}

#[test]
fn both_refuse_the_same_import_patterns() {
    let part = |name| Field::new(name, Shape::STRING.or_null()).identity();
    let schema = Schema::new([part("a"), part("b"), Field::new("c", Shape::STRING)]);
    for pattern in texts(&["{a}", "{b}", "{c}", "{", "}", "/"], 4) {
        let source = format!(
            "#[tf(import_id = {pattern:?})] \
             struct S {{ #[tf(identity)] a: T, #[tf(identity)] b: T, c: T }}"
        );
        let resource = ResourceSchema::new("thing", schema).import_id(&pattern);
        let by_hand = server(Schema::new([])).untyped_resource(resource, NeverCalled).check();
        // The runtime also takes a pattern with no part, or with one that must agree with itself.
        let is_unusual = !pattern.contains('{')
            || ["{a}", "{b}"].iter().any(|part| pattern.matches(part).count() > 1);
        assert_eq!(
            macros_accept(Role::Resource, &source),
            by_hand.is_ok() && !is_unusual,
            "{pattern}"
        );
    }
}

#[test]
fn both_refuse_the_same_durations() {
    for text in texts(&["1", ".", "h", "m", "s", "d", "-", " "], 4) {
        let source = format!("#[tf(timeouts(create = {text:?}))] struct S {{}}");
        let parses = Duration::from_value(&Value::from(text.as_str())).is_ok();
        assert_eq!(macros_accept(Role::Resource, &source), parses, "{text:?}");
    }
}

struct NeverCalled;

impl UntypedLifecycle for NeverCalled {
    type Client = ();

    async fn create(&self, (): &(), _: Create<Untyped>) -> Result<Untyped> {
        unreachable!()
    }

    async fn read(&self, (): &(), _: Read<Untyped>) -> Result<Option<Untyped>> {
        unreachable!()
    }

    async fn update(&self, (): &(), _: Update<Untyped>) -> Result<Untyped> {
        unreachable!()
    }

    async fn delete(&self, (): &(), _: Delete<Untyped>) -> Result<()> {
        unreachable!()
    }
}

impl UntypedLookup for NeverCalled {
    type Client = ();

    async fn read(&self, (): &(), _: Fetch<Untyped>) -> Result<Untyped> {
        unreachable!()
    }
}
