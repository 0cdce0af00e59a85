//! Derived structs, so that the macros take part. Beside each stands the checker's own description
//! of it. Wherever the macros read a struct otherwise, a law fails.

use std::collections::BTreeMap;

use provider_sdk::__private::Words;
use provider_sdk::Model as _;
use provider_sdk::prelude::*;
use provider_sdk::value::Value;

use super::hooks::Hook;
use super::provider::Client;
use super::script::{list, nullable, object, one_of, set};
use super::spec::{Attr as Spec, Caseless, Kind, Leaf, Node, Octal, Source};
use super::terraform::values::get_mut;

pub struct Derived {
    pub name: &'static str,
    pub register: fn(Server<Client>) -> Server<Client>,
    pub node: fn() -> Node,
}

pub static FAMILY: [Derived; 4] = [
    Derived { name: "machine", register: Server::resource::<Machine>, node: machine },
    Derived { name: "firewall", register: Server::resource::<Firewall>, node: firewall },
    Derived { name: "backup", register: Server::resource::<Backup>, node: backup },
    Derived { name: "database", register: Server::resource::<Database>, node: database },
];

/// Hands each call to the API. The closure adds the write-only values of the input to the plan.
macro_rules! served {
    ($resource:ty, $name:literal, $add_secrets:expr) => {
        impl Lifecycle for $resource {
            type Client = Client;

            async fn create(client: &Client, req: Create<Self>) -> Result<Self> {
                let served = client.served($name);
                let mut input = req.planned.value().clone();
                $add_secrets(&req.input, &mut input);
                Self::from_value(&served.api.create(&served.node, &input, req.planned.value())?)
            }

            async fn read(client: &Client, req: Read<Self>) -> Result<Option<Self>> {
                let served = client.served($name);
                let object = served.api.read(&served.node, &req.identity.name);
                object.as_ref().map(Self::from_value).transpose()
            }

            async fn update(client: &Client, req: Update<Self>) -> Result<Self> {
                let served = client.served($name);
                let mut input = req.planned.value().clone();
                $add_secrets(&req.input, &mut input);
                Self::from_value(&served.api.update(&served.node, &input, req.planned.value())?)
            }

            async fn delete(client: &Client, req: Delete<Self>) -> Result<()> {
                client.served($name).api.delete(&req.prior.name);
                Ok(())
            }
        }
    };
}

fn computed(name: &'static str, node: impl Into<Node>) -> Spec {
    Spec::new(name, node).from(Source::Computed)
}

#[derive(Resource)]
#[tf(timeouts(create))]
struct Machine {
    #[tf(rename = "a")]
    label: String,
    #[tf(default_with = label)]
    hostname: String,
    #[tf(default = 1, replace_if = |old, new| new < old)]
    disk: i64,
    #[tf(optional, computed, replace, plan = region)]
    zone: String,
    #[tf(computed, depends_on(hostname))]
    url: String,
    #[tf(computed)]
    status: Status,
    #[tf(optional, computed)]
    network: Network,
    token: WriteOnly<Option<String>>,
    #[tf(identity)]
    name: String,
}

#[derive(Object)]
struct Status {
    phase: String,
    #[tf(computed, stable)]
    version: i64,
}

#[derive(Object)]
struct Network {
    mask: Octal,
    #[tf(computed, stable)]
    id: String,
}

fn label(config: &Config<Machine>) -> Result<Maybe<String>> {
    config.get(Machine::LABEL)
}

async fn region(plan: Plan<Machine>, zone: Attr<Machine, String>) -> Result<()> {
    Hook::Region.run(&plan, &zone.into())
}

served!(Machine, "machine", |input: &MachineInput, plan: &mut Value| {
    *get_mut(plan, "token") = input.token.to_value().unwrap();
});

fn machine() -> Node {
    let zone = Spec::new("zone", Leaf::Text).from(Source::OptionalComputed).with(Words::REPLACE);
    let status =
        [Spec::new("phase", Leaf::Text), computed("version", Leaf::Int).with(Words::STABLE)];
    let network = [Spec::new("mask", Leaf::Octal), computed("id", Leaf::Text).with(Words::STABLE)];
    object([
        Spec::new("a", Leaf::Text),
        Spec::new("hostname", Leaf::Text).from(Source::DefaultWith),
        Spec { replace_if: true, ..Spec::new("disk", Leaf::Int).from(Source::Default(1.into())) },
        Spec { hook: Some(Hook::Region), ..zone },
        Spec { depends_on: vec!["hostname"], ..computed("url", Leaf::Text) },
        computed("status", object(status)),
        Spec::new("network", object(network)).from(Source::OptionalComputed),
        Spec::new("token", nullable(Leaf::Text)).from(Source::WriteOnly),
        Spec::name(),
        Spec::timeouts(),
    ])
}

#[derive(Resource)]
struct Firewall {
    #[tf(optional)]
    rules: Vec<Rule>,
    #[tf(block)]
    peers: Set<Peer>,
    #[tf(block, max_items = 1)]
    log: Option<Log>,
    #[tf(flatten)]
    labels: Labels,
    #[tf(identity)]
    name: String,
}

#[derive(Object)]
struct Rule {
    #[tf(key)]
    host: Caseless,
    #[tf(default = 2)]
    port: i64,
    #[tf(computed, stable)]
    id: String,
    #[tf(computed)]
    hits: i64,
}

#[derive(Object)]
struct Peer {
    weight: f32,
    #[tf(replace)]
    mode: Option<Octal>,
    #[tf(optional, computed)]
    enabled: bool,
}

#[derive(Object)]
struct Log {
    #[tf(sensitive)]
    rate: f64,
}

#[derive(Object)]
struct Labels {
    #[tf(optional)]
    tags: BTreeMap<String, String>,
    #[tf(optional)]
    aliases: Set<Caseless>,
}

served!(Firewall, "firewall", |_, _| ());

fn firewall() -> Node {
    let rules = list([
        Spec::new("host", Leaf::Caseless).with(Words::KEY),
        Spec::new("port", Leaf::Int).from(Source::Default(2.into())),
        computed("id", Leaf::Text).with(Words::STABLE),
        computed("hits", Leaf::Int),
    ]);
    let peers = set([
        Spec::new("weight", Leaf::F32),
        Spec::new("mode", nullable(Leaf::Octal)).with(Words::REPLACE),
        Spec::new("enabled", Leaf::Bool).from(Source::OptionalComputed),
    ]);
    let log = nullable(object([Spec::new("rate", Leaf::F64).with(Words::SENSITIVE)]));
    object([
        Spec::new("rules", rules).from(Source::Optional),
        Spec::new("peers", peers).with(Words::BLOCK),
        Spec::new("log", Kind::One(log.into())).with(Words::BLOCK),
        Spec::new("tags", Kind::Map(Box::new(Leaf::Text.into()))).from(Source::Optional),
        Spec::new("aliases", Kind::Set(Box::new(Leaf::Caseless.into()))).from(Source::Optional),
        Spec::name(),
    ])
}

#[derive(Resource)]
struct Backup {
    target: Destination,
    mirrors: BTreeMap<String, Destination>,
    policy: Option<Json<serde_json::Value>>,
    range: Option<(i64, f64)>,
    #[tf(computed)]
    etag: String,
    #[tf(identity)]
    name: String,
}

#[derive(Object)]
enum Destination {
    Path(String),
    Bucket {
        #[tf(replace)]
        id: i64,
        #[tf(default = true)]
        private: bool,
    },
}

served!(Backup, "backup", |_, _| ());

fn backup() -> Node {
    let bucket = object([
        Spec::new("id", Leaf::Int).with(Words::REPLACE),
        Spec::new("private", Leaf::Bool).from(Source::Default(true.into())),
    ]);
    let destination = one_of([Spec::new("path", Leaf::Text), Spec::new("bucket", bucket)]);
    object([
        Spec::new("target", destination.clone()),
        Spec::new("mirrors", Kind::Map(destination.into())),
        Spec::new("policy", nullable(Leaf::Json)),
        Spec::new("range", nullable(Kind::Tuple(vec![Leaf::Int.into(), Leaf::F64.into()]))),
        computed("etag", Leaf::Text),
        Spec::name(),
    ])
}

#[derive(Resource)]
struct Database {
    #[tf(unreturned)]
    password: Option<String>,
    #[tf(unreturned, replace)]
    seed: Option<i64>,
    #[tf(create_only)]
    snapshot: Option<String>,
    #[tf(optional)]
    port: i64,
    #[tf(unordered)]
    zones: Vec<String>,
    #[tf(optional, extendable)]
    labels: BTreeMap<String, String>,
    #[tf(replace, default_from = |client: &Client| client.region().as_str().unwrap().to_owned())]
    region: String,
    #[tf(computed, unreturned)]
    token: String,
    #[tf(identity)]
    name: String,
}

served!(Database, "database", |_, _| ());

fn database() -> Node {
    let text = || Box::new(Node::from(Leaf::Text));
    object([
        Spec::new("password", nullable(Leaf::Text)).with(Words::UNRETURNED),
        Spec::new("seed", nullable(Leaf::Int)).with(Words::UNRETURNED | Words::REPLACE),
        Spec::new("snapshot", nullable(Leaf::Text)).with(Words::CREATE_ONLY),
        Spec::new("port", Leaf::Int).from(Source::Optional),
        Spec::new("zones", Node { is_unordered: true, ..Kind::List(text()).into() }),
        Spec::new("labels", Kind::Map(text())).from(Source::Optional).with(Words::EXTENDABLE),
        Spec::new("region", Leaf::Text).from(Source::DefaultFrom).with(Words::REPLACE),
        computed("token", Leaf::Text).with(Words::UNRETURNED),
        Spec::name(),
    ])
}
