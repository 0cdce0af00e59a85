//! Numbers, times and text that an API writes back in its own way.

use std::collections::BTreeMap;
use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;
use std::sync::Mutex;

use provider_sdk::prelude::*;
use provider_sdk::value::Value;
use provider_sdk::{CaseInsensitive, Model, Trimmed};
use provider_sdk_testing::{Cli, Plugin, Workspace};
use time::{OffsetDateTime, UtcOffset};

use super::marks::assert_marked;

#[derive(Provider)]
struct Echo {}

/// The API, which holds one object and has its own spelling of everything.
type Api = Mutex<Option<Record>>;

#[derive(Clone, Resource)]
struct Record {
    #[tf(identity, default = "a")]
    name: String,
    dynamic: Option<Dynamic>,
    document: Option<Json<serde_json::Value>>,
    #[tf(optional)]
    narrow: Vec<f32>,
    wide: Option<f64>,
    ratio: Option<Ratio>,
    expires: Option<OffsetDateTime>,
    #[tf(validate(length(..=6), regex("^\\S+$"), none_of(["root"])))]
    login: Option<CaseInsensitive>,
    #[tf(validate(length(1..)))]
    public_key: Option<Trimmed>,
    #[tf(optional)]
    #[tf(each(byte_length(..=9), regex("^[^A-Z]+$"), none_of(["WWW"]), none_of(["FTP"]).ignore_case()))]
    hosts: Set<Host>,
    #[tf(optional, each(none_of(["::0001"])))]
    addresses: Vec<IpAddr>,
    #[tf(optional)]
    tags: BTreeMap<String, String>,
    /// The API loses it.
    note: Option<String>,
}

#[derive(Clone, CustomType, PartialEq)]
#[tf(via = f32)]
struct Ratio(f32);

impl From<f32> for Ratio {
    fn from(ratio: f32) -> Self {
        Self(ratio)
    }
}

impl From<Ratio> for f32 {
    fn from(ratio: Ratio) -> Self {
        ratio.0
    }
}

#[derive(Clone, CustomType, PartialEq)]
struct Host(String);

impl FromStr for Host {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(text.to_lowercase()))
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn store(api: &Api, mut record: Record) -> Result<Record> {
    if let Some(dynamic) = &record.dynamic {
        record.dynamic = Some(Dynamic::from_serde(&dynamic.to_serde::<serde_json::Value>()?)?);
    }
    record.expires = record.expires.map(|time| time.to_offset(UtcOffset::UTC));
    record.login = record.login.map(|login| login.to_uppercase().into());
    record.public_key = record.public_key.map(|key| format!("{key}\n").into());
    *api.lock().unwrap() = Some(Record { note: None, ..record.clone() });
    Ok(record)
}

impl Configure for Echo {
    type Client = Api;

    async fn configure(_: Setup<Self>) -> Result<Api> {
        Ok(Api::default())
    }
}

impl Lifecycle for Record {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        store(api, req.input)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        let note = req.prior().ok().and_then(|prior| prior.note);
        Ok(api.lock().unwrap().clone().map(|record| Self { note, ..record }))
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        store(api, req.input)
    }

    async fn delete(api: &Api, _: Delete<Self>) -> Result<()> {
        *api.lock().unwrap() = None;
        Ok(())
    }
}

fn workspace(cli: Cli, arguments: &str) -> Workspace {
    let server = Server::new::<Echo>().resource::<Record>().with_client(Api::default());
    let mut tf = Workspace::on(cli, server);
    tf.config(format!("resource echo_record a {{\n{arguments}\n}}"));
    tf
}

const RESPELT: &str = r#"
  dynamic    = [9.200864349327219, 1e-300, 1e300, 1180591620717411303424]
  document   = "{ \"cafe\\u0301\": [\"\\n\\u0303\", 9.200864349327219] }"
  narrow     = [0, 1e-45, 0.1]
  expires    = "9999-12-31T22:59:59-01:00"
  login      = "Straße"
  public_key = "  AAAA\n\n"
  hosts      = ["b", "C", "J\u030c"]
  addresses  = ["2001:DB8::1", "2001:DB8::2"]
  tags       = {}"#;

#[test]
fn what_means_the_same_applies_and_keeps_its_spelling() {
    for cli in Cli::both() {
        let state = workspace(cli, RESPELT).apply();
        assert_eq!(state.get("echo_record.a.dynamic[0]"), 9.200864349327219);
        assert_eq!(state.get("echo_record.a.expires"), "9999-12-31T22:59:59-01:00");
        assert_eq!(state.get("echo_record.a.login"), "Straße");
        assert_eq!(state.get("echo_record.a.public_key"), "  AAAA\n\n");
    }
}

#[test]
fn an_import_is_compared_by_meaning() {
    let mut tf = workspace(Cli::terraform(), RESPELT);
    tf.apply();
    tf.check_contract("echo_record.a", "a");
    let imported = tf.forget().import("echo_record.a", "a");
    assert_eq!(imported.get("echo_record.a.addresses[1]"), "2001:DB8::2");

    tf.config(format!("resource echo_record a {{\n{RESPELT}\nnote = \"lost\"\n}}")).apply();
    let failure = tf.try_check_import("echo_record.a", "a").unwrap_err().to_string();
    let differences = failure.split_once("(applied -> imported)\n").unwrap().1;
    assert!(differences.starts_with("  note: \"lost\" -> null"), "{failure}");
    assert!(!differences.lines().nth(1).unwrap_or_default().starts_with("  "), "{failure}");
}

#[test]
fn a_launched_binary_compares_by_meaning_too() {
    let mut tf = Workspace::new(Plugin::binary(env!("CARGO_BIN_EXE_terraform-provider-local")));
    let path = tf.scratch().join("made").display().to_string();
    let config = format!("resource local_directory a {{ path = {} }}", Value::from(path.clone()));
    tf.config(config).apply();
    tf.check_import("local_directory.a", format!("{path}/."));
}

#[test]
fn a_number_that_would_become_zero_is_refused() {
    let config = r#"resource echo_record a {
      narrow = [-1e-46] #! must be 0, or at least 1e-45 away from 0
      wide   = 1e-400   #! at least 5e-324
      ratio  = 1e-46    #! at least 1e-45
    }"#;
    let failure = workspace(Cli::terraform(), "").config(config).try_validate().unwrap_err();
    assert_marked(config, failure.errors());
    // State may hold one.
    assert_eq!(f32::from_value(&Value::from_plain_json("1e-46").unwrap()), Ok(0.0));
}

#[test]
fn string_validators_check_custom_strings() {
    let config = r#"resource echo_record a {
      login      = "ROOT"  #! must not be `"root"`
      public_key = " \n"   #! at least 1 character
      addresses  = ["::1"] #! must not be
    }
    resource echo_record b {
      login = "a b"   #! must match
      hosts = ["Www"] #! must not be `"WWW"`
    }
    resource echo_record c {
      login = "1234567" #! at most 6 characters
      hosts = ["ftp"]   #! in any case
    }
    resource echo_record d {
      hosts = ["0123456789"] #! at most 9 bytes
    }
    resource echo_record e {
      hosts = [""] #! must match
    }"#;
    let failure = workspace(Cli::terraform(), "").config(config).try_validate().unwrap_err();
    assert_marked(config, failure.errors());
}

#[test]
fn json_keeps_text_that_terraform_would_normalize() {
    let document = Json(vec!["\n\u{303}".to_owned(), "cafe\u{301} 🦀".to_owned()]);
    assert_eq!(Json::from_value(&document.to_value().unwrap()), Ok(document));
}
