use serde_json::json;

use super::*;
use crate::plan::pairing::Pairing;
use crate::plan::{Scope, duplicates};

fn partners(shape: Shape, desired: Json, prior: Json) -> Vec<Option<usize>> {
    let [desired, prior] = [desired, prior].map(|json| value(&shape, &json));
    let pairing = Pairing::with_prior(&shape, &desired, &prior);
    (0..desired.items().len()).map(|at| pairing.partner(at)).collect()
}

#[test]
fn a_key_follows_an_element_that_moves_and_changes() {
    let rules = Shape::list(object([text("name").key(), text("port")]));
    let prior = json!([{"name": "a", "port": "1"}, {"name": "b", "port": "2"}]);
    let desired = json!([{"name": "c", "port": "1"}, {"name": "a", "port": "9"}, {"name": "?"}]);
    assert_eq!(partners(rules, desired, prior), [None, Some(0), None]);
}

#[test]
fn a_list_pairs_by_content_and_then_by_position() {
    let rules = Shape::list(object([text("port")]));
    let ports = |ports: [&str; 3]| json!(ports.map(|port| json!({"port": port})));
    let prior = || ports(["1", "2", "3"]);
    assert_eq!(partners(rules, ports(["3", "9", "1"]), prior()), [Some(2), Some(1), Some(0)]);
    // The unknown one may prove to be 1 or 3, so neither is given away.
    assert_eq!(partners(rules, ports(["3", "2", "?"]), prior()), [None, Some(1), None]);
}

#[test]
fn an_element_that_omits_a_field_yields_to_one_that_names_it() {
    let disks = Shape::set(object([text("size").optional().computed()]));
    let prior = json!([{"size": "1"}, {"size": "2"}]);
    assert_eq!(partners(disks, json!([{}, {"size": "1"}]), prior), [Some(1), Some(0)]);
}

#[test]
fn any_shuffle_of_a_set_pairs_each_element_with_its_equal() {
    let set = Shape::set(object([text("name"), text("size").optional().computed(), id()]));
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let names: Vec<String> = (0..rng.usize(1..12)).map(|_| rng.u8(..4).to_string()).collect();
        let element = |at: usize, has_size: bool| json!({"name": names[at], "size": has_size.then(|| at.to_string())});
        let prior: Json = (0..names.len()).map(|at| element(at, true)).collect();
        let mut desired: Vec<Json> = (0..names.len()).map(|at| element(at, rng.bool())).collect();
        rng.shuffle(&mut desired);
        let mut found: Vec<usize> = Vec::new();
        for (wanted, partner) in desired.iter().zip(partners(set, json!(desired), prior.clone())) {
            let partner = partner.unwrap_or_else(|| panic!("seed {seed}: {wanted} is left over"));
            assert_eq!(wanted["name"], prior[partner]["name"], "seed {seed}");
            assert!(
                wanted["size"].is_null() || wanted["size"] == prior[partner]["size"],
                "seed {seed}"
            );
            assert!(!found.contains(&partner), "seed {seed}");
            found.push(partner);
        }
    }
}

#[test]
fn unknown_keys_are_no_duplicates() {
    let element = object([text("name").key()]);
    let items = ["a", "?", "b", "?", "a"].map(|name| value(&element, &json!({"name": name})));
    assert_eq!(duplicates(&element, &items, Scope::Key), [4]);
}
