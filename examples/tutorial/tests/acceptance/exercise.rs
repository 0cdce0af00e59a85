//! Every argument, tried by the exerciser.

use provider_sdk_testing::{Exercise, Simulator};
use serde_json::json;

use crate::api::{Api, TOKEN};

#[test]
fn the_exerciser_finds_no_fault() {
    let api = Api::start();
    let mut sim = Simulator::new(terraform_provider_tutorial::server());
    sim.env("TUTORIAL_ENDPOINT", api.url()).env("TUTORIAL_TOKEN", TOKEN);
    sim.set("tutorial_firewall.web", json!({"name": "web"}));
    let report = sim.exercise(Exercise::new());
    assert_eq!(report.not_exercised(), [""; 0]);
    assert!(api.data().firewalls.is_empty());
}
