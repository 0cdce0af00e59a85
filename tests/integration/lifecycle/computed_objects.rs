//! Words inside an object that the server decides.

use provider_sdk::prelude::*;
use provider_sdk_testing::{Action, Workspace};

use super::api::{Api, block, stored};

#[derive(Resource)]
struct Cluster {
    #[tf(identity)]
    name: String,
    size: u32,
    #[tf(computed)]
    status: Status,
    #[tf(computed)]
    standby: Option<Status>,
    #[tf(optional, computed)]
    network: Network,
    #[tf(computed, plan = plan_channel)]
    release: Release,
}

#[derive(Object)]
struct Status {
    phase: String,
    #[tf(computed, stable)]
    version: String,
    #[tf(computed, depends_on(version))]
    notes: String,
    network: Network,
}

#[derive(Object)]
struct Network {
    range: String,
    #[tf(computed, stable)]
    id: String,
}

#[derive(Object)]
struct Release {
    channel: String,
    build: String,
}

async fn plan_channel(plan: Plan<Cluster>, release: Attr<Cluster, Release>) -> Result<()> {
    plan.set(release.then(Release::CHANNEL), &"steady".to_owned())
}

stored!(Cluster, |api, req| {
    api.note(format!("network is given: {}", req.input.network.is_some()));
    let network = || Network { range: api.fresh(), id: "net".into() };
    let status = || Status {
        phase: api.fresh(),
        version: "v1".into(),
        notes: "n".into(),
        network: network(),
    };
    Cluster {
        name: req.input.name,
        size: req.input.size,
        status: status(),
        standby: Some(status()),
        network: network(),
        release: Release { channel: "steady".into(), build: api.fresh() },
    }
});

fn config(size: u32) -> String {
    let parts =
        ["status.version", "status.notes", "status.network.id", "standby.version", "network.id"];
    let parts = parts.map(|part| format!("fake_cluster.a.{part}")).join(", ");
    block("cluster", "a", &format!("size = {size}"))
        + &format!("resource terraform_data user {{\ntriggers_replace = [{parts}]\n}}\n")
}

#[test]
fn stable_parts_stay_known_so_what_uses_them_is_not_replaced() {
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Cluster>());
    tf.config(config(1)).apply();
    api.take_notes();

    let plan = tf.config(config(2)).plan();
    assert_eq!(plan.action("terraform_data.user"), Action::NoOp);
    for part in ["status.phase", "status.network.range", "standby.phase", "network.range"] {
        assert!(plan.after(&format!("fake_cluster.a.{part}")).is_unknown(), "{part}");
    }
    tf.saved_plan().apply();
    assert_eq!(api.take_notes(), ["network is given: false", "update a"]);
}

#[test]
fn a_hook_sets_one_part_and_leaves_the_others_to_the_server() {
    let mut tf = Workspace::new(Api::default().server().resource::<Cluster>());
    for size in [1, 2] {
        let plan = tf.config(config(size)).plan();
        assert_eq!(plan.after("fake_cluster.a.release.channel"), "steady");
        assert!(plan.after("fake_cluster.a.release.build").is_unknown());
        tf.saved_plan().apply();
    }
}
