//! Sends cases that the checker has passed through real Terraform, which must pass them too and
//! plan the same actions.

use std::collections::HashMap;

use fastrand::Rng;
use provider_sdk::api::Document;
use provider_sdk_testing::{Action, Failure, Plan, Workspace};

use super::api::Api;
use super::hcl;
use super::provider::{Served, server};
use super::random::{random_model, seeds};
use super::sequence::{Sequence, Subject};
use super::shrink::{Case, Passed};
use super::steps::{Refresh, Run, Step, random_runs};
use super::terraform::values::hash;

/// How many random sequences share their runs of Terraform.
const BATCH: u64 = 10;

/// Returns how many actions were compared, which is one for each step of each case.
pub fn replay(cases: &[Case]) -> usize {
    assert!(!cases.is_empty(), "there is nothing to replay");
    let mut batches: Vec<Batch<'_>> = Vec::new();
    for case in cases {
        assert!(!case.steps.is_empty(), "a replay needs a step");
        let passed = case.run().unwrap_or_else(|f| panic!("{}{}\n{case}", f.kind, f.detail));
        assert_eq!(passed.len(), case.steps.len(), "the case ends early:\n{case}");
        let at = batches.iter().position(|batch| batch.fits(case)).unwrap_or_else(|| {
            batches.push(Batch::default());
            batches.len() - 1
        });
        batches[at].add(case, passed);
    }
    batches.iter().map(Batch::replay).sum()
}

/// Cases that can share each run of Terraform.
#[derive(Default)]
struct Batch<'a> {
    runs: Vec<Run>,
    members: Vec<Member<'a>>,
    /// Cases of one derived struct share its API.
    apis: HashMap<&'static str, Api>,
}

struct Member<'a> {
    case: &'a Case,
    passed: Vec<Passed>,
    api: Api,
}

/// A case in one round.
struct Turn<'a> {
    member: &'a Member<'a>,
    served: Served,
    step: &'a Step,
    address: String,
}

impl<'a> Batch<'a> {
    fn fits(&self, case: &Case) -> bool {
        self.runs.iter().zip(&case.steps).all(|(run, step)| *run == step.run)
    }

    fn add(&mut self, case: &'a Case, passed: Vec<Passed>) {
        self.runs.extend(case.steps.iter().skip(self.runs.len()).map(|step| step.run));
        let api = match case.model.derived {
            Some(derived) => self.apis.entry(derived.name).or_default().clone(),
            None => Api::default(),
        };
        self.members.push(Member { case, passed, api });
    }

    /// The cases that have a step in `round`.
    fn turns(&self, round: usize) -> Vec<Turn<'_>> {
        let turns = self.members.iter().enumerate().filter_map(|(index, member)| {
            let step = member.case.steps.get(round)?;
            let served = member.case.model.serve(index, step.release, &member.api);
            let address = format!("{}.{}", served.type_name(), member.case.name());
            Some(Turn { member, served, step, address })
        });
        turns.collect()
    }

    fn replay(&self) -> usize {
        let mut tf = Workspace::empty();
        tf.env("TF_LOG", "off");
        let mut compared = 0;
        for (round, run) in self.runs.iter().enumerate() {
            let turns = self.turns(round);
            prepare(&mut tf, round, *run, &turns);
            let (plan, next) = plan_and_apply(&mut tf, *run, &turns).unwrap_or_else(|failure| {
                let report = failure.to_string();
                let blamed = turns.iter().filter(|turn| report.contains(&turn.address));
                let cases: Vec<String> = blamed.map(|turn| turn.member.case.to_string()).collect();
                panic!("Terraform refuses step {}: {report}\n{}", round + 1, cases.join("\n\n"))
            });
            for Turn { member, address, .. } in &turns {
                let Passed { action, may_change_again } = member.passed[round];
                let context = format!("in step {} of {address}\n{}", round + 1, member.case);
                assert_eq!(plan.action(address), action, "Terraform disagrees {context}");
                assert!(
                    may_change_again || next.action(address) == Action::NoOp,
                    "a change stays {context}"
                );
                compared += 1;
            }
        }
        compared
    }
}

/// Sets up the provider, the API, the configuration and the state.
fn prepare(tf: &mut Workspace, round: usize, run: Run, turns: &[Turn<'_>]) {
    let mut config = hcl::tick(round) + &hcl::provider(run);
    for Turn { member, served, step, address } in turns {
        let name = member.case.name();
        let last = round.checked_sub(1).map(|last| &member.case.steps[last]);
        member.api.with(name, |remote| step.prepare(&served.node, last, remote));
        config += &hcl::resource(&served.type_name(), &served.node, step);
        if step.import {
            config += &format!("import {{\nto = {address}\nid = {name:?}\n}}\n");
        }
    }
    let types: Vec<Served> = turns.iter().map(|turn| turn.served.clone()).collect();
    tf.provider(server(&types)).config(config);
    if round == 0 {
        return;
    }
    // State forgets the objects that are to be imported, and those whose case is over. A `Document`
    // keeps every digit of its numbers.
    let mut state = Document::parse(tf.raw_state()).unwrap();
    let mut resources = state.remove("resources").unwrap().items().to_vec();
    resources.retain_mut(|resource| {
        let [kind, name] = ["type", "name"].map(|key| resource.get(key).unwrap().as_str().unwrap());
        let address = format!("{kind}.{name}");
        let Some(turn) = turns.iter().find(|turn| turn.address == address) else {
            return kind == "terraform_data";
        };
        if turn.step.taint {
            resource.set("instances.0.status", "tainted");
        }
        !turn.step.import
    });
    state.set("resources", resources);
    tf.set_raw_state(state.to_string());
}

/// Gives the plan that was applied, and the next one.
fn plan_and_apply(
    mut tf: &mut Workspace,
    run: Run,
    turns: &[Turn<'_>],
) -> Result<(Plan, Plan), Failure> {
    if run.refresh == Refresh::Beforehand {
        tf.flag("-refresh-only").unchecked().try_apply()?;
    }
    if run.refresh != Refresh::InPlan {
        tf = tf.flag("-refresh=false");
    }
    for turn in turns.iter().filter(|turn| turn.step.replace) {
        tf = tf.flag(format!("-replace={}", turn.address));
    }
    let plan = tf.try_plan()?;
    tf.saved_plan().unchecked().try_apply()?;
    Ok((plan, tf.try_plan()?))
}

fn random_case(seed: u64) -> Case {
    let model = random_model(seed);
    let subject = Subject::new(&model);
    let runs = random_runs(&mut Rng::with_seed(hash(seed / BATCH)));
    // A sequence that ends early gives way to another.
    let mut attempts = (0..100).map(|attempt| {
        let mut sequence = Sequence::new(&subject, format!("s{seed}_{attempt}"));
        // A fault shows again in the replay.
        let _ = sequence.run_random(&mut Rng::with_seed(hash((seed, attempt))), &runs);
        sequence
    });
    let steps = attempts.find(|sequence| sequence.ending.is_none()).unwrap().steps;
    Case { model, steps }
}

#[test]
fn terraform_agrees_on_random_sequences() {
    let cases: Vec<Case> = seeds("MODEL_CHECK_REPLAYS", 0..2 * BATCH).map(random_case).collect();
    let compared = replay(&cases);
    println!("Terraform agrees on {compared} steps of {} sequences", cases.len());
    assert_eq!(compared, cases.len() * super::steps::STEPS);
}

#[test]
#[should_panic(expected = "a replay needs a step")]
fn a_replay_without_steps_fails() {
    replay(&[Case { model: random_model(1), steps: Vec::new() }]);
}
