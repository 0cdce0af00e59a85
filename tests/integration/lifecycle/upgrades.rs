//! State that another version of the provider, or another resource type, wrote.

use provider_sdk::prelude::*;
use provider_sdk::value::Value;
use provider_sdk::{Model, RawState};
use provider_sdk_proto::tfplugin6 as proto;
use provider_sdk_testing::{Action, Workspace};
use provider_sdk_tests::wire::Client;
use serde_json::json;

use super::api::{Api, assert_says, block, error_of, instance, stored};
use super::private::FRAMEWORK;

/// Version 0 has no upgrade. Version 1 leads straight here, 2 is rewritten raw, and 3 to 5 chain.
#[derive(Resource)]
#[tf(version = 5, timeouts(create))]
struct Volume {
    #[tf(identity)]
    name: String,
    #[tf(replace)]
    bytes: u64,
    policy: Option<Json<serde_json::Value>>,
}

#[derive(Object)]
struct VolumeV1 {
    name: String,
    blocks: u64,
}

#[derive(Object)]
struct VolumeV3 {
    name: String,
    size: String,
    policy: Option<String>,
}

#[derive(Object)]
struct VolumeV4 {
    name: String,
    kilobytes: u64,
    policy: Option<Json<serde_json::Value>>,
}

fn rename_capacity(raw: &RawState) -> Result<Value> {
    let mut state: serde_json::Value = serde_json::from_slice(raw.json())?;
    if state["capacity"].is_null() {
        return Ok(Value::Null);
    }
    state["size"] = state["capacity"].take();
    Value::from_plain_json(&state.to_string())
}

#[derive(Object)]
struct Data {
    input: Dynamic,
}

stored!(Volume, |_api, req| req.input, {
    fn upgrades() -> Upgrades<Self> {
        Upgrades::new()
            .step(1, |old: VolumeV1| {
                Ok(Self { name: old.name, bytes: old.blocks * 500, policy: None })
            })
            .raw_step(2, rename_capacity)
            .step(3, |old: VolumeV3| {
                let kilobytes = old.size.trim_end_matches("kB").parse()?;
                let policy = old.policy.map(|text| serde_json::from_str(&text)).transpose()?;
                Ok(VolumeV4 { name: old.name, kilobytes, policy: policy.map(Json) })
            })
            .step(4, |old: VolumeV4| {
                Ok(Self { name: old.name, bytes: old.kilobytes * 1000, policy: old.policy })
            })
    }

    fn move_from(req: Move<Self>) -> Result<Option<Self>> {
        let (name, bytes) = match (&*req.provider, &*req.type_name) {
            ("terraform.io/builtin/terraform", "terraform_data") => {
                let input = req.state.read::<Data>()?.input.to_value()?;
                (input.as_str().ok_or("The input must be a name.")?.to_owned(), 2000)
            }
            (_, "fake_drive") => {
                let identity = req.identity.ok_or("no identity")?.read::<Named>()?;
                req.context.warn("Moved", format!("{} at version {}", identity.name, req.version));
                (identity.name, req.state.read::<Drive>()?.blocks * 500)
            }
            _ => return Ok(None),
        };
        Ok(Some(Self { name, bytes, policy: None }))
    }
});

const POLICY: &str = "{ \"a\":  1 }";

fn volumes(names: &[&str], body: &str) -> String {
    names.iter().map(|name| block("volume", name, &format!("bytes = 2000; {body}"))).collect()
}

fn age(tf: &mut Workspace, name: &str, version: u32, mut attributes: serde_json::Value) {
    attributes["name"] = name.into();
    tf.edit_state(|state| {
        let instance = instance(state, name);
        (instance["schema_version"], instance["attributes"]) = (version.into(), attributes);
    });
}

#[test]
fn each_older_version_upgrades_to_an_empty_plan() {
    let mut tf = Workspace::new(Api::default().server().resource::<Volume>());
    let detailed = format!("policy = {POLICY:?}; timeouts {{ create = \"5m\" }}");
    tf.config(volumes(&["v1", "v2", "flat", "v5"], "") + &volumes(&["v3", "v4"], &detailed));
    let before = tf.unchecked().apply();

    let timeouts = json!({"create": "5m"});
    age(&mut tf, "v1", 1, json!({"blocks": 4}));
    age(&mut tf, "v2", 2, json!({"capacity": "2kB", "unused": [1]}));
    age(&mut tf, "v3", 3, json!({"size": "2kB", "policy": POLICY, "timeouts": timeouts}));
    age(&mut tf, "v4", 4, json!({"kilobytes": 2, "policy": POLICY, "timeouts": timeouts}));
    age(&mut tf, "v5", 5, json!({"bytes": 2000, "removed": {"a": [true]}}));
    tf.edit_state(|state| {
        let flat = json!({"name": "flat", "size": "2kB", "tags.%": "0"});
        *instance(state, "flat") = json!({"schema_version": 3, "attributes_flat": flat});
    });
    tf.check_no_changes();
    assert_eq!(tf.warnings(), []);
    for resource in tf.refresh().resources {
        assert_eq!(resource.schema_version, 5);
        assert_eq!(resource.values, before.get(&resource.address));
    }
}

#[test]
fn an_upgrade_that_is_missing_or_fails_changes_nothing() {
    let mut tf = Workspace::new(Api::default().server().resource::<Volume>());
    tf.config(volumes(&["missing", "failing", "empty", "newer"], "")).unchecked().apply();
    let good = tf.raw_state();
    age(&mut tf, "missing", 0, json!({"bytes": 2000}));
    age(&mut tf, "failing", 3, json!({"size": "large"}));
    age(&mut tf, "empty", 2, json!({}));
    age(&mut tf, "newer", 6, json!({"bytes": 2000}));
    let aged: serde_json::Value = serde_json::from_str(&tf.raw_state()).unwrap();

    let failure = tf.try_apply().unwrap_err();
    assert_says(error_of(&failure, "fake_volume.missing"), "no upgrade from version 0");
    assert_says(error_of(&failure, "fake_volume.failing"), "from version 3: invalid digit");
    assert_says(error_of(&failure, "fake_volume.empty"), "version 2 returned no object");
    failure.error("newer provider version");
    let now: serde_json::Value = serde_json::from_str(&tf.raw_state()).unwrap();
    assert_eq!(now["resources"], aged["resources"]);
    tf.set_raw_state(good);
}

/// Terraform makes the first check itself, and drops removed attributes itself.
#[tokio::test]
async fn a_client_that_checks_nothing_gets_the_same_answers() {
    let server = Api::default().server().resource::<Volume>().start().unwrap();
    let client = Client::attach(&server).await;
    let upgrade = async |version| -> proto::upgrade_resource_state::Response {
        let json = r#"{"name": "a", "bytes": 1, "removed": [{}]}"#.into();
        let raw_state = Some(proto::RawState { json, ..Default::default() });
        let type_name = "fake_volume".into();
        let request = proto::upgrade_resource_state::Request { type_name, version, raw_state };
        client.call("UpgradeResourceState", &request).await
    };
    let newer = upgrade(6).await;
    assert!(newer.diagnostics[0].detail.contains("knows only versions up to 5"));
    let same = upgrade(5).await;
    assert_eq!(same.diagnostics, []);
    let state =
        provider_sdk_tests::wire::unpack(same.upgraded_state.as_ref(), &Volume::value_type());
    assert_eq!(Volume::from_value(&state).unwrap().bytes, 1);
}

#[derive(Object)]
struct Named {
    name: String,
}

#[derive(Resource)]
#[tf(version = 7)]
struct Drive {
    #[tf(identity)]
    name: String,
    blocks: u64,
}

stored!(Drive, |_api, req| {
    req.context.set_private("etag", "a")?;
    req.input
});

#[test]
fn a_moved_block_takes_over_another_type_or_provider() {
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Volume>().resource::<Drive>());
    let old = block("drive", "a", "blocks = 4") + "resource terraform_data b { input = \"b\" }";
    tf.config(old).unchecked().apply();
    for name in ["a", "b"] {
        api.put(name, &Volume { name: name.into(), bytes: 2000, policy: None }).unwrap();
    }
    api.take_notes();

    let moved = |from, to| format!("moved {{\nfrom = {from}\nto = {to}\n}}\n");
    let moves =
        moved("fake_drive.a", "fake_volume.a") + &moved("terraform_data.b", "fake_volume.b");
    let plan = tf.config(volumes(&["a", "b"], "") + &moves).flag("-refresh=false").plan();
    tf.warning("a at version 7");
    assert_eq!(["a", "b"].map(|n| plan.action(&format!("fake_volume.{n}"))), [Action::NoOp; 2]);
    assert_eq!(tf.saved_plan().apply().identity("fake_volume.b"), json!({"name": "b"}));
    assert!(tf.raw_state().contains(FRAMEWORK));
    assert_eq!(api.take_notes(), [""; 0]);

    tf.config(block("drive", "a", "blocks = 4") + &moved("fake_volume.a", "fake_drive.a"));
    tf.plan_error("fake_drive cannot take over a fake_volume");
}
