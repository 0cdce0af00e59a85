//! A sound resource whose import ID leaves out a part of its identity.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use provider_sdk::prelude::*;
use provider_sdk_testing::{Cli, Exercise, Simulator, Workspace};
use serde_json::json;

/// The region and the name of each disk.
type Api = Arc<Mutex<BTreeSet<(String, String)>>>;

#[derive(Provider)]
struct Cloud {}

impl Configure for Cloud {
    type Client = Api;

    async fn configure(_: Setup<Self>) -> Result<Api> {
        Err("the test supplies the client".into())
    }
}

#[derive(Resource)]
struct Disk {
    #[tf(identity, default = "north")]
    region: String,
    #[tf(identity)]
    name: String,
}

impl Lifecycle for Disk {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        api.lock().unwrap().insert((req.input.region.clone(), req.input.name.clone()));
        Ok(req.input)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        let found = api.lock().unwrap().get(&(req.identity.region, req.identity.name)).cloned();
        Ok(found.map(|(region, name)| Self { region, name }))
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        api.lock().unwrap().remove(&(req.prior.region, req.prior.name));
        Ok(())
    }
}

fn server() -> Server<Api> {
    Server::new::<Cloud>().resource::<Disk>().with_client(Api::default())
}

#[test]
fn another_region_is_no_fault() {
    let mut sim = Simulator::new(server());
    let report = sim.set("cloud_disk.a", json!({"name": "a"})).exercise(Exercise::new());
    assert_eq!(report.not_exercised(), [""; 0], "{report}");
    assert!(!report.to_string().contains("imports are not checked"), "{report}");
}

#[test]
fn nor_is_a_region_from_an_expression() {
    for cli in Cli::both() {
        let mut tf = Workspace::on(cli, server());
        tf.config(
            r#"locals { region = "south" }
               resource "cloud_disk" "a" {
                 region = local.region
                 name   = "a"
               }"#,
        );
        let report = tf.exercise(Exercise::new().skip_deletion("cloud_disk").budget(3));
        assert!(!report.not_exercised().contains(&"cloud_disk.a.name".into()), "{report}");
    }
}
