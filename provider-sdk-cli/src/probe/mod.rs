//! Asking a provider's binary what its schema does not tell, by validating and planning.
//!
//! `binary` runs the provider, `questions` makes the calls for one resource, `search` finds
//! configurations that pass, `resource` edits those, and `conclusions` reads the plans.

mod binary;
mod conclusions;
mod findings;
mod isolation;
mod message;
mod outline;
mod questions;
mod resource;
mod samples;
mod schema;
mod search;
mod state;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use provider_sdk::value::{Type, Value};
use provider_sdk_testing::json::Schema;

pub use self::binary::{Binary, check_is_binary};
pub use self::findings::{
    Allowed, Edits, Facts, FieldPath, Findings, InUpdate, Omitted, Resource, abridge, list_paths,
};
use self::outline::{Outline, ROOT, value_at};
use self::questions::Questions;
use self::resource::{Probed, ProviderArguments};
use crate::status;

const PROGRESS_EVERY: Duration = Duration::from_secs(10);

/// A create whose plan showed the defaults of some fields.
struct Witness<'a> {
    resource: &'a str,
    ty: Type,
    config: Value,
    fields: Vec<FieldPath>,
}

/// Probes these resources of the binary's.
pub fn resources(binary: &mut Binary, schemas: &BTreeMap<String, Schema>) -> Findings {
    let started = Instant::now();
    let mut last_progress = started;
    let mut arguments =
        ProviderArguments { suspected: common_arguments(schemas), ..ProviderArguments::default() };
    let mut findings = Findings::new();
    let mut witnesses = Vec::new();
    let mut planned = 0;
    for (name, schema) in schemas {
        if last_progress.elapsed() > PROGRESS_EVERY {
            status::progress(
                "Probing",
                format_args!("{}/{} {name}", findings.len(), schemas.len()),
            );
            last_progress = Instant::now();
        }
        let outline = Outline::new(&schema.block);
        let probed = resource::probe(Questions::new(binary, name, &outline), &mut arguments);
        witnesses.extend(probed.iter().flat_map(|probed| witnesses_of(name, &outline, probed)));
        planned += usize::from(probed.as_ref().is_ok_and(|probed| probed.was_planned));
        findings.insert(name.clone(), probed.map(|probed| probed.facts));
    }
    confirm_defaults(binary, &witnesses, &mut findings);

    let only_validated = match findings.values().flatten().count() - planned {
        0 => String::new(),
        count => format!("; {count} more could only be validated"),
    };
    let total = status::count(schemas.len(), "resource");
    let restarts = match binary.crashes() {
        0 => String::new(),
        count => format!(", with {}", status::count(count, "restart")),
    };
    let seconds = started.elapsed().as_secs_f64();
    status::progress(
        "Probed",
        format_args!("{planned} of {total} of {binary} in {seconds:.1}s{restarts}{only_validated}"),
    );
    findings
}

/// Whether values of one schema are values of the other.
pub fn have_same_type(a: &Schema, b: &Schema) -> bool {
    Outline::new(&a.block)[ROOT].ty == Outline::new(&b.block)[ROOT].ty
}

/// The top-level strings that are optional and computed, those of the most resources first.
fn common_arguments(schemas: &BTreeMap<String, Schema>) -> Vec<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for (name, attribute) in schemas.values().flat_map(|schema| &schema.block.attributes) {
        let is_string = attribute.ty == Some(Type::String);
        if attribute.optional && attribute.computed && is_string && name != "id" {
            *counts.entry(name).or_default() += 1;
        }
    }
    let mut names: Vec<&str> = counts.keys().copied().collect();
    names.sort_by_key(|name| std::cmp::Reverse(counts[name]));
    names.into_iter().map(String::from).collect()
}

fn witnesses_of<'a>(resource: &'a str, outline: &Outline, probed: &Probed) -> Vec<Witness<'a>> {
    let mut witnesses: Vec<Witness<'a>> = Vec::new();
    for (id, config) in &probed.witnesses {
        let config = outline.value(config);
        let path = outline[*id].path.clone();
        match witnesses.iter_mut().find(|witness| witness.config == config) {
            Some(witness) => witness.fields.push(path),
            None => {
                let ty = outline[ROOT].ty.clone();
                witnesses.push(Witness { resource, ty, config, fields: vec![path] });
            }
        }
    }
    witnesses
}

/// Asks for each default again, in another process with another home directory and a second later.
/// A value that comes from any of those is no default.
fn confirm_defaults(binary: &mut Binary, witnesses: &[Witness<'_>], findings: &mut Findings) {
    if witnesses.is_empty() {
        return;
    }
    binary.stop();
    std::thread::sleep(Duration::from_secs(1));
    for Witness { resource, ty, config, fields } in witnesses {
        let plan = binary.plan(resource, ty, &Value::Null, config, config);
        let state = plan.ok().and_then(Result::ok).map(|plan| plan.state).unwrap_or_default();
        let Some(Ok(resource)) = findings.get_mut(*resource) else { continue };
        for path in fields {
            if let Some(facts) = resource.get_mut(path)
                && let Some(Ok(Omitted::Default(seen) | Omitted::Derived { usually: seen, .. })) =
                    &facts.omitted
                && value_at(&state, path) != Some(seen)
            {
                facts.omitted = Some(Err("it differs from one run to the next".into()));
            }
        }
    }
}
