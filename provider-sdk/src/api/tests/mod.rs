mod answers;
mod bodies;
mod documents;
mod properties;

use std::collections::BTreeMap;

use super::write::{Writer, changed_places};
use super::{Document, decode, encode};
use crate::schema::Kind;
use crate::value::Value;
use crate::{Json, Model, Number, Object, Partial, Result, Set};

macro_rules! json {
    ($($json:tt)+) => {
        crate::api::Document::from_serde(&serde_json::json!($($json)+)).unwrap()
    };
}
use json;

#[derive(Object, Clone, Debug, Default, PartialEq)]
#[tf(crate = crate, api(rename_all = "camelCase"))]
struct Service {
    display_name: String,
    note: Option<String>,
    #[tf(api = "config.url")]
    url: Option<String>,
    #[tf(api(string))]
    quota: Option<Number>,
    #[tf(optional)]
    labels: BTreeMap<String, String>,
    #[tf(optional)]
    tiers: Set<Tier>,
    #[tf(block)]
    rule: Vec<Rule>,
    #[tf(block, max_items = 1)]
    fallback: Option<Rule>,
    #[tf(api(flatten))]
    storage: Option<Storage>,
    limit: Option<Limit>,
    source: Option<Source>,
    policy: Option<Json<Document>>,
    #[tf(flatten, api = "config.retry")]
    retry: Retry,
}

#[derive(Object, Clone, Debug, Default, PartialEq)]
#[tf(crate = crate)]
struct Rule {
    port: u16,
    #[tf(api = "match.host")]
    host: Option<String>,
}

#[derive(Object, Clone, Debug, Default, PartialEq)]
#[tf(crate = crate, api(rename_all = "kebab-case"))]
struct Retry {
    max_tries: Option<u8>,
}

#[derive(Object, Clone, Copy, Debug, PartialEq)]
#[tf(crate = crate, api(rename_all = "SCREAMING_SNAKE_CASE"))]
enum Tier {
    Hot,
    ColdStorage,
    #[tf(api = "v1.archive")]
    Archive,
}

#[derive(Object, Clone, Debug, PartialEq)]
#[tf(crate = crate, api(tag = "type", rename_all = "UPPERCASE", rename_all_fields = "camelCase"))]
enum Storage {
    Disk { size_gb: u32 },
    Bucket { bucket_name: String, prefix: Option<String> },
    Memory,
}

#[derive(Object, Clone, Debug, PartialEq)]
#[tf(crate = crate, api(untagged))]
enum Limit {
    Count(u32),
    Text(String),
    Unlimited,
    Most { most: u32 },
    Range { least: u32, most: u32 },
}

#[derive(Object, Clone, Debug, PartialEq)]
#[tf(crate = crate)]
enum Source {
    Url(String),
    Files(Vec<String>),
    Empty,
}

fn partial<M: Model>(model: &M) -> Partial<M> {
    Partial::new(model.to_tree())
}

fn body<M: Model>(model: &M) -> Document {
    encode(&partial(model))
}

fn patch<M: Model>(old: &M, new: &M) -> Document {
    Writer::PATCH.request(M::SHAPE, &new.to_tree(), &old.to_tree())
}

fn changed<M: Model>(old: &M, new: &M) -> Vec<String> {
    let Kind::Object(schema) = M::SHAPE.kind else { panic!("not a struct") };
    changed_places(schema, &new.to_tree(), &old.to_tree())
}

fn fresh<M: Model>(json: &Document) -> Result<M> {
    decode(json, &Partial::new(Value::Null))
}
