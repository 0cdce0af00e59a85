//! The provider that wrote the state files in `stored/`. It has no API: `read` rebuilds an object
//! from its Rust struct, and fails unless identity and private data are what `create` left.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use provider_sdk::prelude::*;
use provider_sdk::schema::{Field, ResourceSchema, Schema, Shape};
use provider_sdk::MacAddress;
use serde::{Deserialize, Serialize};

use crate::words::{Host, Level};

pub fn server() -> Server<()> {
    let record = Schema::new([
        Field::new("name", Shape::STRING).identity(),
        Field::new("weights", Shape::map(Shape::NUMBER)).optional(),
    ]);
    Server::without_client::<First>()
        .resource::<Values>()
        .resource::<Nesting>()
        .resource::<Queue>()
        .untyped_resource(ResourceSchema::new("record", record), crate::traits::Least)
}

#[derive(Provider)]
struct First {}

#[derive(Debug, Deserialize, PartialEq, Serialize)]
struct Receipt {
    serial: u128,
    note: String,
    parts: Vec<Option<f64>>,
}

fn receipt() -> Receipt {
    Receipt { serial: u128::MAX, note: "é \"🦀\"\n".into(), parts: vec![Some(0.5), None] }
}

fn write_private(context: &Context) -> Result<()> {
    context.set_private("receipt", &receipt())?;
    // Text that is itself base64 of JSON.
    context.set_private("etag", "dHJ1ZQ==")
}

fn check_private(context: &Context) -> Result<()> {
    assert_eq!(context.private("receipt")?, Some(receipt()));
    assert_eq!(context.private::<String>("etag")?.as_deref(), Some("dHJ1ZQ=="));
    Ok(())
}

#[derive(Resource)]
#[tf(version = 1, identity_version = 1, timeouts(create = "20m", update, delete))]
struct Values {
    #[tf(identity)]
    name: String,
    #[tf(identity, computed)]
    id: u64,
    revision: u8,
    flag: bool,
    absent: Option<String>,
    integers: (i8, i128, u128),
    floats: (f32, f64, f64),
    number: Number,
    dynamic: Dynamic,
    json: Json<serde_json::Value>,
    duration: Duration,
    addresses: (IpAddr, SocketAddr, MacAddress, ipnet::IpNet),
    times: (jiff::Timestamp, jiff::civil::Date),
    path: PathBuf,
    url: url::Url,
    uuid: uuid::Uuid,
    host: Host,
    level: Level,
    #[tf(sensitive)]
    token: String,
    password: WriteOnly<Option<String>>,
    #[tf(default = "bios")]
    firmware: String,
    #[tf(optional)]
    omitted: Vec<String>,
    #[tf(optional)]
    empty: BTreeMap<String, String>,
    holes: Vec<Option<u8>>,
    labels: BTreeMap<String, BTreeSet<String>>,
}

impl Lifecycle for Values {
    type Client = ();

    async fn create(_: &(), req: Create<Self>) -> Result<Self> {
        write_private(&req.context)?;
        Ok(req.input.with(ValuesComputed { id: u64::MAX }))
    }

    async fn read(_: &(), req: Read<Self>) -> Result<Option<Self>> {
        check_private(&req.context)?;
        let prior = req.prior()?;
        assert_eq!((&req.identity.name, req.identity.id), (&prior.name, u64::MAX));
        Ok(Some(prior))
    }

    async fn update(_: &(), req: Update<Self>) -> Result<Self> {
        check_private(&req.context)?;
        Ok(req.input.with(ValuesComputed { id: req.prior.id }))
    }

    async fn delete(_: &(), req: Delete<Self>) -> Result<()> {
        check_private(&req.context)
    }
}

#[derive(Resource)]
#[tf(timeouts(attribute, create))]
struct Nesting {
    single: Part,
    list: Vec<Part>,
    set: Set<Part>,
    map: BTreeMap<String, Part>,
    #[tf(object_type)]
    plain: Part,
    #[tf(flatten)]
    flattened: Part,
    #[tf(block)]
    single_block: Option<Part>,
    #[tf(block, max_items = 1)]
    one_block: Option<Part>,
    #[tf(block)]
    list_block: Vec<Part>,
    #[tf(block)]
    set_block: Set<Part>,
    #[tf(block)]
    map_block: BTreeMap<String, Part>,
    sources: Vec<Source>,
    tier: Tier,
    #[tf(computed, stable)]
    status: Part,
}

#[derive(Object)]
struct Part {
    host: Host,
    port: Option<u16>,
}

#[derive(Object)]
enum Source {
    Url(String),
    Inline { text: String },
    Empty,
}

#[derive(Object)]
enum Tier {
    ColdStorage,
}

impl Logical for Nesting {
    type Client = ();

    async fn create(_: &(), req: Create<Self>) -> Result<Self> {
        let status = Part { host: "status".parse()?, port: Some(1) };
        Ok(req.input.with(NestingComputed { status }))
    }

    async fn update(_: &(), req: Update<Self>) -> Result<Self> {
        Ok(req.input.with(NestingComputed { status: req.prior.status }))
    }
}

#[derive(Debug, Identity, PartialEq)]
struct QueueId {
    account: Option<String>,
    path: Vec<String>,
}

#[derive(Resource)]
#[tf(identity = QueueId)]
struct Queue {
    #[tf(replace)]
    name: String,
}

impl Lifecycle for Queue {
    type Client = ();

    fn identity(_: &(), queue: &Self) -> Result<QueueId> {
        Ok(QueueId { account: None, path: vec!["queues".into(), queue.name.clone()] })
    }

    async fn create(_: &(), req: Create<Self>) -> Result<Self> {
        write_private(&req.context)?;
        if req.input.name == "half-made" {
            req.checkpoint.save(&req.input);
            return Err("the queue never came up".into());
        }
        Ok(req.input)
    }

    async fn read(_: &(), req: Read<Self>) -> Result<Option<Self>> {
        check_private(&req.context)?;
        Ok(Some(Self { name: req.identity.path[1].clone() }))
    }

    async fn delete(_: &(), _: Delete<Self>) -> Result<()> {
        Ok(())
    }
}
