//! The property test.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;

use super::api::{Api, server};
use super::schemas::random_schema;
use super::sequence::Sequence;
use super::shrink::Case;
use super::values::hash;
use super::walk::{Fault, Target};

/// A schema's tables are never freed, so each serves many sequences.
const SEQUENCES_PER_SCHEMA: u64 = 20;

const REPORTS_PER_KIND: usize = 3;

/// The seeds in the variable `name`, which holds a range such as `0..100`.
pub fn seeds(name: &str, default: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var(name) else { return default };
    let bounds = text.split_once("..").and_then(|(a, b)| Some(a.parse().ok()?..b.parse().ok()?));
    bounds.filter(|seeds| !seeds.is_empty()).unwrap_or_else(|| panic!("{name} must be like 0..100"))
}

/// The first schema from `seed` that the SDK's own rules accept.
pub fn random_api(seed: u64) -> Api {
    let mut rng = Rng::with_seed(hash(seed));
    let mut apis = (0..10).map(|_| Api::new(random_schema(&mut rng)));
    apis.find(|api| server(std::slice::from_ref(api)).check().is_ok()).unwrap()
}

#[test]
fn random_sequences_keep_every_promise() {
    let mut counts: BTreeMap<String, u64> = BTreeMap::new();
    let mut count = |label: &str, more| *counts.entry(label.into()).or_default() += more;
    let mut faults: BTreeMap<&str, Vec<(u64, String)>> = BTreeMap::new();
    for seed in seeds("MODEL_CHECK_SCHEMAS", 0..100) {
        let api = random_api(seed);
        let connect = server(std::slice::from_ref(&api)).direct();
        let target = Target::new(&connect, 0, &api.node);
        for number in 0..SEQUENCES_PER_SCHEMA {
            let mut sequence = Sequence::new(&target, &api, format!("s{number}"));
            if let Err(fault) = sequence.run_random(hash((seed, number))) {
                count(&format!("FAULT: {}", fault.kind), 1);
                let reports = faults.entry(fault.kind).or_default();
                if reports.len() < REPORTS_PER_KIND && reports.last().is_none_or(|r| r.0 != seed) {
                    let case = Case { node: (*api.node).clone(), steps: sequence.steps.clone() };
                    let (case, Fault { kind, detail }) = case.shrink(fault);
                    let rerun = format!("MODEL_CHECK_SCHEMAS={seed}..{}", seed + 1);
                    reports.push((seed, format!("\n{kind}{detail}\n{case}\n  {rerun}\n")));
                }
            }
            count("sequences", 1);
            count("refused configurations", sequence.refusals);
            count("sequences ended by a merge", sequence.has_merged.into());
            for (step, action) in sequence.steps.iter().zip(&sequence.actions) {
                count(&format!("steps: {action:?}"), 1);
                count("steps with unknowns", step.early.has_unknown().into());
                count("steps with drift", step.drift.is_some().into());
                count("steps with import", step.import.into());
            }
        }
        api.objects().clear();
    }
    println!("{counts:#?}");
    let reports: String = faults.into_values().flatten().map(|(_, report)| report).collect();
    assert!(reports.is_empty(), "{reports}");
}
