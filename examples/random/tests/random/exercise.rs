//! Every argument, tried by the exerciser.

use provider_sdk_testing::{Exercise, Simulator};
use serde_json::json;

#[test]
fn the_exerciser_finds_no_fault() {
    let resources = [
        ("bytes", json!({"length": 8})),
        ("id", json!({"byte_length": 4})),
        ("integer", json!({"min": 1, "max": 9})),
        ("pet", json!({})),
        ("shuffle", json!({"input": ["a", "b"]})),
        ("string", json!({"length": 12})),
        ("uuid", json!({})),
        ("uuid4", json!({})),
        ("uuid7", json!({})),
    ];
    for (kind, arguments) in resources {
        let mut sim = Simulator::new(terraform_provider_random::server());
        let report = sim.set(&format!("random_{kind}.a"), arguments).exercise(Exercise::new());
        assert_eq!(report.not_exercised(), [""; 0]);
    }
}

/// Its arguments are those of a string, and each step hashes a password, which is slow on purpose.
#[test]
fn the_exerciser_finds_no_fault_in_a_password() {
    let mut sim = Simulator::new(terraform_provider_random::server());
    sim.set("random_password.a", json!({"length": 12})).exercise(Exercise::new().budget(6));
}
