//! Every type without fields of its own.

#![allow(clippy::box_collection, clippy::type_complexity, reason = "such types must work too")]

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use provider_sdk::MacAddress;
use provider_sdk::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Lang, echo};

type Aliased = std::option::Option<String>;

#[derive(Debug, PartialEq, Resource)]
pub struct Scalars {
    pub bool: Option<bool>,
    pub string: Aliased,
    pub i8: Option<i8>,
    pub i16: Option<i16>,
    pub i32: Option<i32>,
    pub i64: Option<i64>,
    pub i128: Option<i128>,
    pub u8: Option<u8>,
    pub u16: Option<u16>,
    pub u32: Option<u32>,
    pub u64: Option<u64>,
    pub u128: Option<u128>,
    pub f32: Option<f32>,
    pub f64: Option<f64>,
    pub number: Option<Number>,
    pub dynamic: Option<Dynamic>,
    pub boxed: Option<Box<String>>,
    pub tuple: Option<(String, u8, Option<bool>)>,
    pub color: Option<Color>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Object)]
#[tf(rename_all = "kebab-case")]
pub enum Color {
    Red,
    DarkBlue,
    #[tf(rename = "#0f0")]
    Green,
}

#[derive(Debug, PartialEq, Resource)]
pub struct Collections {
    pub vec: Option<Vec<String>>,
    pub deque: Option<VecDeque<i32>>,
    pub linked: Option<LinkedList<bool>>,
    pub set: Option<Set<f64>>,
    pub btree_set: Option<BTreeSet<Color>>,
    pub hash_set: Option<HashSet<String>>,
    pub btree_map: Option<BTreeMap<String, u16>>,
    pub hash_map: Option<HashMap<String, Vec<u8>>>,
    pub sparse: Option<Vec<Option<String>>>,
    pub deep: Option<Vec<BTreeMap<String, Set<(u8, String)>>>>,
    #[tf(optional)]
    pub loose_list: Vec<String>,
    #[tf(optional)]
    pub loose_set: BTreeSet<u8>,
    #[tf(optional)]
    pub loose_map: BTreeMap<String, bool>,
}

#[derive(Resource)]
pub struct Customs {
    path: Option<PathBuf>,
    duration: Option<Duration>,
    ip: Option<IpAddr>,
    ipv4: Option<Ipv4Addr>,
    ipv6: Option<Ipv6Addr>,
    socket: Option<SocketAddr>,
    mac: Option<MacAddress>,
    net: Option<ipnet::IpNet>,
    net4: Option<ipnet::Ipv4Net>,
    net6: Option<ipnet::Ipv6Net>,
    time: Option<jiff::Timestamp>,
    date: Option<jiff::civil::Date>,
    url: Option<url::Url>,
    uuid: Option<uuid::Uuid>,
    json: Option<Json<serde_json::Value>>,
    policy: Option<Json<Policy>>,
    host: Option<Host>,
    hosts: Option<BTreeMap<String, Vec<Host>>>,
    even: Option<Even>,
    span: Option<Span>,
}

#[derive(Debug, PartialEq, Deserialize, Serialize)]
pub struct Policy {
    pub allow: Vec<String>,
    #[serde(default)]
    pub weight: u8,
}

/// A name in which case does not count.
#[derive(Clone, Debug, PartialEq, CustomType)]
pub struct Host(pub String);

impl FromStr for Host {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.contains(' ') {
            return Err(format!("{text:?} has a space"));
        }
        Ok(Self(text.to_lowercase()))
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, CustomType)]
#[tf(via = u32)]
pub struct Even(u32);

impl TryFrom<u32> for Even {
    type Error = &'static str;

    fn try_from(number: u32) -> Result<Self, Self::Error> {
        if number.is_multiple_of(2) { Ok(Self(number)) } else { Err("must be even") }
    }
}

impl From<Even> for u32 {
    fn from(even: Even) -> Self {
        even.0
    }
}

#[derive(Clone, Debug, PartialEq, CustomType)]
#[tf(via = Ends)]
pub struct Span(std::ops::Range<u8>);

#[derive(Object)]
pub struct Ends {
    from: u8,
    to: u8,
}

impl TryFrom<Ends> for Span {
    type Error = &'static str;

    fn try_from(Ends { from, to }: Ends) -> Result<Self, Self::Error> {
        if from <= to { Ok(Self(from..to)) } else { Err("must not end before it starts") }
    }
}

impl From<Span> for Ends {
    fn from(Span(range): Span) -> Self {
        Self { from: range.start, to: range.end }
    }
}

echo!(Scalars, Collections, Customs);
