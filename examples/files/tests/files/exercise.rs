//! Every argument, tried by the exerciser.

use provider_sdk_testing::{Exercise, Simulator, Workspace};
use serde_json::json;

#[test]
fn the_exerciser_finds_no_fault() {
    let root = Workspace::empty();
    let mut sim = Simulator::new(terraform_provider_files::server());
    sim.configure(json!({"root": root.scratch()}));
    sim.set("files_file.a", json!({"path": "docs/a.txt", "content": "one", "mode": "0644"}));
    let report = sim.exercise(Exercise::new());
    assert_eq!(report.not_exercised(), [""; 0]);
}
