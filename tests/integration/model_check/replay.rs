//! Sends cases that the checker has passed through real Terraform, which must pass them too and
//! plan the same actions.

use provider_sdk_testing::{Action, Workspace};

use super::api::{Api, server};
use super::hcl;
use super::random::{random_api, seeds};
use super::sequence::Sequence;
use super::shrink::Case;
use super::values::hash;
use super::walk::Target;

/// All cases share each run of Terraform. Returns how many actions were compared.
pub fn replay(cases: &[Case]) -> usize {
    let check =
        |case: &Case| case.run().unwrap_or_else(|f| panic!("{}{}\n{case}", f.kind, f.detail));
    let expected: Vec<Vec<Action>> = cases.iter().map(check).collect();
    let apis: Vec<Api> = cases.iter().map(|case| Api::new(case.node.clone())).collect();
    let address = |index: usize| format!("model_t{index}.{}", cases[index].name());
    let mut tf = Workspace::new(server(&apis));
    tf.env("TF_LOG", "off");
    let (mut compared, mut disagreements) = (0, String::new());
    for round in 0..cases.iter().map(|case| case.steps.len()).max().unwrap() {
        let (mut config, mut forgotten) = (hcl::tick(round), Vec::new());
        for (index, case) in cases.iter().enumerate() {
            let Some(step) = case.steps.get(round) else {
                let last = &case.steps.last().unwrap().config;
                config += &hcl::resource(index, &case.node, last, last);
                continue;
            };
            apis[index].with(case.name(), |remote| step.drift_in(remote));
            if step.import {
                config +=
                    &format!("import {{\nto = {}\nid = {:?}\n}}\n", address(index), case.name());
                forgotten.push(format!("model_t{index}"));
            }
            config += &hcl::resource(index, &case.node, &step.config, &step.early);
        }
        if !forgotten.is_empty() {
            tf.edit_state(|state| {
                let resources = state["resources"].as_array_mut().unwrap();
                resources
                    .retain(|resource| !forgotten.iter().any(|name| resource["type"] == **name));
            });
        }
        let plan = tf.config(config).plan();
        tf.saved_plan().unchecked().apply();
        let next = tf.plan();
        for (index, case) in cases.iter().enumerate() {
            let Some(&action) = expected[index].get(round) else { continue };
            let actual = [&plan, &next].map(|plan| plan.action(&address(index)));
            compared += 1;
            if actual != [action, Action::NoOp] {
                let step = round + 1;
                disagreements += &format!("\nstep {step}: {actual:?}, not {action:?}\n{case}\n");
            }
        }
    }
    assert!(disagreements.is_empty(), "Terraform disagrees with the checker:{disagreements}");
    compared
}

#[test]
fn terraform_agrees_on_random_sequences() {
    let case = |seed| {
        let api = random_api(seed);
        let connect = server(std::slice::from_ref(&api)).direct();
        let target = Target::new(&connect, 0, &api.node);
        let mut sequence = Sequence::new(&target, &api, "s0".into());
        // A fault shows again in the replay.
        let _ = sequence.run_random(hash((seed, 0_u64)));
        let case = Case { node: (*api.node).clone(), steps: sequence.steps };
        Some(case).filter(|_| !sequence.has_merged)
    };
    let cases: Vec<Case> = seeds("MODEL_CHECK_REPLAYS", 0..12).filter_map(case).collect();
    let compared: usize = cases.chunks(50).map(replay).sum();
    println!("Terraform agrees on {compared} steps of {} sequences", cases.len());
}
