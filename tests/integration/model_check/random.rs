//! The property test.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;

use super::coverage::Coverage;
use super::derived::FAMILY;
use super::provider::Model;
use super::schemas::random_schema;
use super::sequence::{Sequence, Subject};
use super::shrink::Case;
use super::steps::random_runs;
use super::terraform::Fault;
use super::terraform::values::hash;

/// A schema's tables are never freed, so each serves many sequences.
const SEQUENCES_PER_SCHEMA: u64 = 20;

/// A shorter run, such as one that repeats a fault, may miss a floor by chance.
const USUAL_SCHEMAS: u64 = 150;

/// Schemas on which a long run has found a fault that is too rare for the usual run.
const ONCE_AT_FAULT: [u64; 13] =
    [1681, 9049, 14212, 18576, 18761, 20055, 21448, 26872, 30009, 34088, 36688, 41524, 47776];

const REPORTS_PER_KIND: usize = 3;

/// The seeds in the variable `name`, which holds a range such as `0..100`.
pub fn seeds(name: &str, default: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var(name) else { return default };
    let bounds = text.split_once("..").and_then(|(a, b)| Some(a.parse().ok()?..b.parse().ok()?));
    bounds.filter(|seeds| !seeds.is_empty()).unwrap_or_else(|| panic!("{name} must be like 0..100"))
}

/// Every tenth is a derived struct. The others are generated, until the SDK's rules accept one.
pub fn random_model(seed: u64) -> Model {
    if seed.is_multiple_of(10) {
        let derived = &FAMILY[(seed / 10) as usize % FAMILY.len()];
        return Model { node: (derived.node)(), derived: Some(derived) };
    }
    let mut rng = Rng::with_seed(hash(seed));
    (0..20).map(|_| random_schema(&mut rng).into()).find(Model::is_accepted).unwrap()
}

/// The faults of one kind.
#[derive(Default)]
struct Found {
    count: u64,
    /// The first few, each with its schema's seed.
    reports: Vec<(u64, String)>,
}

#[test]
fn random_sequences_keep_every_promise() {
    let seeds = seeds("MODEL_CHECK_SCHEMAS", 0..USUAL_SCHEMAS);
    let coverage = check(seeds.clone());
    if seeds.end - seeds.start >= USUAL_SCHEMAS {
        assert_eq!(coverage.gaps(), [""; 0], "the check tried too little");
    }
}

#[test]
fn rare_faults_stay_mended() {
    check(ONCE_AT_FAULT);
}

/// Panics if any sequence on these schemas has a fault.
fn check(seeds: impl IntoIterator<Item = u64>) -> Coverage {
    let mut coverage = Coverage::default();
    let mut faults: BTreeMap<&str, Found> = BTreeMap::new();
    for seed in seeds {
        let model = random_model(seed);
        let subject = Subject::new(&model);
        for number in 0..SEQUENCES_PER_SCHEMA {
            let rng = &mut Rng::with_seed(hash((seed, number)));
            let runs = random_runs(rng);
            let mut sequence = Sequence::new(&subject, format!("s{number}"));
            if let Err(fault) = sequence.run_random(rng, &runs) {
                let Found { count, reports } = faults.entry(fault.kind).or_default();
                *count += 1;
                if reports.len() < REPORTS_PER_KIND && reports.last().is_none_or(|r| r.0 != seed) {
                    let case = Case { model: model.clone(), steps: sequence.steps.clone() };
                    reports.push((seed, report(case, fault, seed)));
                }
            }
            coverage.add(&model, &sequence);
        }
        subject.api.clear();
    }
    println!("{coverage}");
    for (kind, Found { count, reports }) in &faults {
        println!("FAULT in {count} sequences: {kind}");
        reports.iter().for_each(|(_, report)| println!("{report}"));
    }
    assert!(faults.is_empty(), "faults: {:?}", faults.keys());
    coverage
}

fn report(case: Case, fault: Fault, seed: u64) -> String {
    let (case, fault) = case.shrink(fault);
    format!("\n{fault}\n{case}\n  MODEL_CHECK_SCHEMAS={seed}..{}\n", seed + 1)
}
