//! What a test can do with the simulator.

use std::time::{Duration, Instant};

use provider_sdk::Result;
use provider_sdk::prelude::{
    Create, Delete, Lifecycle, Provider, Read, Resource, Server, Upgrades,
};
use provider_sdk_testing::simulator::{reference, unknown};
use provider_sdk_testing::{Action, ActionReason, Import, Simulator};
use serde_json::{Value, json};

use super::{HOST, NETWORK, simulator};
use crate::demo::{self, Fault};
use crate::{assert_contains, panic_message};

const MINUTE: Duration = Duration::from_secs(60);

#[test]
fn a_whole_life() {
    let (mut sim, api) = simulator();
    let plan = sim.set(NETWORK, json!({"zone": "north", "rule": {"port": 22}})).plan();
    assert!(plan.after("lab_network.a.id").is_unknown());
    assert_eq!(plan.after("lab_network.a.rule[0].protocol"), "tcp");

    let state = sim.apply();
    assert_eq!(state.identity(NETWORK), json!({"id": "net-1"}));
    assert!(state.get("lab_network.a.key").is_sensitive());
    assert_eq!(sim.private(NETWORK, "etag"), [1]);
    assert!(sim.private(NETWORK, "other").is_null());
    assert_contains(sim.log(), &["looking for net-1"]);

    sim.set(NETWORK, json!({"zone": "north", "tags": {"policy": "${aws:username}"}})).apply();
    assert_eq!(sim.action(NETWORK), Action::Update);
    assert_eq!(api.data().networks["net-1"].tags["policy"], "${aws:username}");

    api.data().networks.get_mut("net-1").unwrap().tags.clear();
    assert!(sim.without_refresh().plan().is_empty());
    assert_eq!(sim.plan().drift(NETWORK).action(), Action::Update);
    assert!(sim.refresh().get("lab_network.a.tags").is_null());

    let reason = sim.taint(NETWORK).plan().change(NETWORK).action_reason;
    assert_eq!(reason, Some(ActionReason::ReplaceBecauseTainted));
    sim.apply();
    assert_eq!(sim.replace(NETWORK).apply().get("lab_network.a.id"), "net-3");

    sim.forget().import(NETWORK, Import::identity(json!({"id": "net-3"})));
    sim.check_contract(NETWORK, "net-3");
    sim.check_destroy();
    assert!(api.data().networks.is_empty() && sim.state().resources.is_empty());
}

#[test]
fn an_import_is_compared_by_meaning() {
    let (mut sim, api) = simulator();
    sim.set(NETWORK, json!({"zone": "north", "gateway": "2001:DB8::1", "tags": {}})).apply();
    sim.check_import(NETWORK, "net-1");

    api.data().networks.get_mut("net-1").unwrap().gateway = None;
    let differences = sim.import_differences(NETWORK, "net-1").unwrap();
    assert_eq!(format!("{}", differences[0]), r#"gateway: "2001:DB8::1" -> null"#);
    assert_eq!(differences.len(), 1);
    assert_contains(sim.try_check_import(NETWORK, "net-9").unwrap_err(), &["finds no such object"]);
}

#[test]
fn unknown_values_are_known_in_the_apply() {
    let (mut sim, _) = simulator();
    sim.set(NETWORK, json!({"zone": "north"})).apply();
    let plan = sim.set(NETWORK, json!({"zone": "north", "gateway": unknown("10.0.0.1")})).plan();
    assert!(plan.after("lab_network.a.gateway").is_unknown());
    assert_eq!(sim.apply().get("lab_network.a.gateway"), "10.0.0.1");
    sim.check_no_changes();

    let plan = sim.set(NETWORK, json!({"zone": unknown("north")})).plan();
    assert_eq!(plan.change(NETWORK).replace_paths(), ["zone"]);

    sim.set(NETWORK, json!({"zone": "north", "rule": unknown(json!([{"port": 0}]))})).plan();
    assert_eq!(sim.apply_error("at least 1").address.as_deref(), Some(NETWORK));

    sim.set(NETWORK, json!({"zone": "north"})).configure(json!({"region": unknown("eu")})).plan();
    sim.warning("was not refreshed");
    sim.apply();
}

#[test]
fn ignored_changes_plan_nothing() {
    let (mut sim, _) = simulator();
    let network = |a, b| json!({"zone": "n", "tags": {"a": a, "b": b}, "lifecycle": {"ignore_changes": ["tags.a"]}});
    sim.set(NETWORK, network(1, 1)).apply();
    assert!(sim.set(NETWORK, network(2, 1)).plan().is_empty());
    let state = sim.set(NETWORK, network(2, 2)).apply();
    assert_eq!(state.get("lab_network.a.tags"), json!({"a": "1", "b": "2"}));
}

#[test]
fn diagnostics_name_the_block_and_the_attribute() {
    let (mut sim, _) = simulator();
    sim.set(HOST, json!({"name": "web", "comment": "old"})).apply();
    assert_eq!(sim.warnings().len(), 1);
    assert_eq!(sim.warning("Use `note`").attribute, Some("comment".into()));

    sim.set(HOST, json!({"name": "web", "note": "panic"})).apply_error("The provider panicked");
    sim.env("LAB_REGION", "x").plan_error("LAB_REGION");
}

#[test]
fn mistakes_in_the_json_are_errors_that_say_where() {
    let lifecycle = |block: Value| json!({"zone": "n", "lifecycle": block});
    let cases = [
        (NETWORK, json!({"zone": "n", "zoen": 1}), "zoen"),
        (NETWORK, json!({"zone": ["n"]}), "at zone"),
        (NETWORK, json!({}), "zone"),
        (NETWORK, json!({"zone": "n", "id": "mine"}), "id"),
        (NETWORK, json!("zone"), "expected a JSON object"),
        (NETWORK, json!({"zone": reference("lab_host.db.name")}), "`lab_host.db`"),
        (NETWORK, json!({"zone": reference("lab_network.a.id")}), "cycle"),
        (NETWORK, json!({"zone": "n", "depends_on": "x"}), "an array of strings"),
        (NETWORK, lifecycle(json!({"ignore_changes": ["rule[0]"]})), "inside a set"),
        (NETWORK, lifecycle(json!({"prevent_destroy": true})), "`prevent_destroy`"),
        ("lab_netwrok.a", json!({}), r#"it has ["lab_host", "lab_network"]"#),
        ("data.lab_host.a", json!({}), "no data source `lab_host`"),
    ];
    for (address, arguments, expected) in cases {
        let failure = simulator().0.set(address, arguments).try_plan().unwrap_err();
        assert_contains(failure, &["step 1 (plan, in the simulator)", address, expected]);
    }
    let (mut sim, _) = simulator();
    sim.set(NETWORK, json!({"zone": "n"}))
        .set(HOST, json!({"name": reference("lab_network.a.di")}));
    sim.plan_error("cannot get `lab_network.a.di`");
    assert_contains(panic_message(|| drop(sim.set("lab_host", ()).state())), &["not an address"]);
}

#[test]
fn old_state_is_upgraded() {
    let (mut sim, _) = simulator();
    let state = sim.upgrade(HOST, 0, json!({"label": "web"}));
    assert_eq!(state.get("lab_host.web.name"), "web");
    assert_eq!(state.resource(HOST).schema_version, 1);
    assert!(sim.set(HOST, json!({"name": "web"})).without_refresh().plan().is_empty());
    sim.try_upgrade(HOST, 2, json!({})).unwrap_err().error("of a newer version");
}

#[test]
fn a_new_release_takes_over_the_state_and_the_identity() {
    #[derive(Provider)]
    struct Notes {}

    mod old {
        #[derive(provider_sdk::Resource)]
        pub struct Note {
            #[tf(identity)]
            pub title: String,
        }
    }

    #[derive(Resource)]
    #[tf(version = 1, identity_version = 1)]
    struct Note {
        #[tf(identity)]
        name: String,
    }

    macro_rules! impl_lifecycle {
        ($type:ty, $key:ident, $($upgrades:tt)*) => {
            impl Lifecycle for $type {
                type Client = ();

                async fn create(_: &(), req: Create<Self>) -> Result<Self> {
                    Ok(req.input)
                }

                async fn read(_: &(), req: Read<Self>) -> Result<Option<Self>> {
                    Ok(Some(Self { $key: req.identity.$key }))
                }

                async fn delete(_: &(), _: Delete<Self>) -> Result<()> {
                    Ok(())
                }

                $($upgrades)*
            }
        };
    }
    impl_lifecycle!(old::Note, title,);
    impl_lifecycle! {
        Note, name,

        fn upgrades() -> Upgrades<Self> {
            Upgrades::new().step(0, |old: old::Note| Ok(Self { name: old.title }))
        }

        fn identity_upgrades() -> Upgrades<Self::Identity> {
            Upgrades::new().step(0, |old: old::Note| Ok(Self { name: old.title }))
        }
    }

    let mut sim = Simulator::new(Server::without_client::<Notes>().resource::<old::Note>());
    sim.set("notes_note.a", json!({"title": "x"})).apply();
    sim.provider(Server::without_client::<Notes>().resource::<Note>());
    let plan = sim.set("notes_note.a", json!({"name": "x"})).without_refresh().plan();
    assert!(plan.is_empty(), "{plan}");
    assert_eq!(plan.prior_state.identity("notes_note.a"), json!({"name": "x"}));
}

#[test]
fn functions_get_converted_arguments() {
    let (mut sim, _) = simulator();
    assert_eq!(sim.call("join", json!(["-", 1, "2", u64::MAX])), "1-2-18446744073709551615");
    assert_eq!(sim.call("join", ("-",)), "");
    sim.call_error("join", json!([""]), r#"Invalid value for "glue" parameter"#);
    sim.call_error("join", json!([null]), "must not be null");
    sim.call_error("join", json!(["-", "x"]), r#""numbers""#);
    sim.call_error("join", (), "got 0 arguments");
    sim.call_error("split", (), r#"it has ["join"]"#);
    assert!(sim.schema().functions.contains_key("join"));
}

#[test]
fn waits_and_timeouts_run_on_virtual_time() {
    let start = Instant::now();
    let (mut sim, api) = simulator();
    api.data().boot_time = 30 * MINUTE;
    sim.virtual_time().set(HOST, json!({"name": "web"}));
    sim.apply_error("timed out while waiting for the host to start");
    assert_eq!(sim.elapsed().as_secs(), 20 * 60);
    assert!(sim.state().resource(HOST).tainted);

    sim.set(HOST, json!({"name": "web", "timeouts": {"create": "1h"}})).apply();
    assert!((30 * MINUTE..31 * MINUTE).contains(&sim.elapsed()), "{:?}", sim.elapsed());
    sim.set(HOST, json!({"name": "web", "note": "sleeps"})).apply();
    assert_eq!(sim.elapsed().as_secs(), 30 * 60);
    assert!(start.elapsed() < 10 * MINUTE);
}

#[test]
fn an_async_test_can_use_it() {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    runtime.block_on(async {
        let (mut sim, api) = simulator();
        api.data().boot_time = Duration::from_millis(1);
        sim.set(HOST, json!({"name": "web"})).apply();
        sim.virtual_time().set(HOST, json!({"name": "web", "note": "x"})).apply();
        assert_eq!(api.data().writes, ["create web", "update web"]);
    });
}

#[test]
fn it_finds_the_faults_that_a_workspace_finds() {
    let check = |fault| {
        let ada = json!({"name": "ada", "team": "engines", "password": "hunter2", "ports": [80]});
        let mut sim = Simulator::new(demo::server(fault).0);
        sim.set("demo_user.ada", ada).try_apply()?;
        sim.try_check_contract("demo_user.ada", "ada")?;
        sim.try_check_destroy()
    };
    check(Fault::None).unwrap();
    let faults = [
        (Fault::Shouts, "team: \"ENGINES\" -> \"engines\""),
        (Fault::Shouts, "password: (sensitive value) -> (sensitive value)"),
        (Fault::NeedsRefresh, "the plan without refresh is not empty"),
        (Fault::ImportDropsPorts, "ports: [80] -> null"),
        (Fault::FailsWhenGone, "`read` must report that demo_user.ada is gone"),
        (Fault::DeleteDoesNothing, "the plan does not create it again"),
    ];
    for (fault, expected) in faults {
        let failure = check(fault).unwrap_err().to_string();
        assert_contains(&failure, &[expected]);
        assert!(!failure.to_lowercase().contains("hunter2"), "{failure}");
    }
}
