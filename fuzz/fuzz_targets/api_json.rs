//! An API's answer. Its first line also serves as a place, as an API names one in an error.

#![no_main]

use std::collections::BTreeMap;
use std::net::IpAddr;

use provider_sdk::Partial;
use provider_sdk::api::{Document, attribute_at, decode, encode, is_secret_at, reveal};
use provider_sdk::prelude::*;
use provider_sdk::value::Value;

#[derive(Object, Debug, PartialEq)]
#[tf(api(rename_all = "camelCase", envelope = "server"))]
struct Machine {
    host_name: Option<String>,
    #[tf(api(string))]
    cores: Option<u64>,
    #[tf(api = "network.address")]
    address: Option<IpAddr>,
    #[tf(sensitive, api = "network.key")]
    key: Option<String>,
    labels: Option<BTreeMap<String, bool>>,
    disks: Option<Vec<Disk>>,
    limit: Option<Limit>,
}

#[derive(Object, Debug, PartialEq)]
#[tf(api(tag = "type"))]
enum Disk {
    Local { size: i32 },
    Memory,
}

#[derive(Object, Debug, PartialEq)]
#[tf(api(untagged))]
enum Limit {
    Range { min: Number, max: Number },
    Most { max: Number },
    Unlimited,
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let place = String::from_utf8_lossy(input);
    let place = place.lines().next().unwrap_or_default();
    assert!(!is_secret_at::<Machine>(place) || attribute_at::<Machine>(place).is_some());

    let Ok(answer) = Document::parse(input) else { return };
    assert_eq!(Document::parse(answer.to_string()).unwrap(), answer);

    // What is read is sent in a form that reads the same.
    let nothing = Partial::<Machine>::new(Value::Null);
    let revealed = reveal(&answer, &nothing);
    if let Ok(machine) = decode(&answer, &nothing) {
        assert_eq!(decode(&encode(&revealed), &nothing).unwrap(), machine);
    }
});
