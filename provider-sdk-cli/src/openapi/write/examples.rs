//! The files below `examples/`, and the tests that start from them. A resource's example has its
//! parents too, so that it applies as it is.

use std::collections::{BTreeMap, HashMap};

use crate::openapi::Generated;
use crate::openapi::lower::Made;
use crate::openapi::lower::example::{Example, arguments};
use crate::openapi::read::path;

const TESTS: &str = include_str!("tests.rs.in");

/// With a longer name, rustfmt would break a test's lines.
const LONGEST_PLAIN_NAME: usize = 45;
const MOST_ANCESTORS: usize = 8;

/// The resources, by the shape of the path of one object.
type Resources<'a> = HashMap<String, (&'a Made, &'a Example)>;

fn resources(generated: &Generated) -> Resources<'_> {
    let types = generated.types.iter();
    types
        .filter_map(|made| Some((path::shape(&made.path), (made, made.example.as_ref()?))))
        .collect()
}

pub fn all(generated: &Generated) -> BTreeMap<String, String> {
    let resources = resources(generated);
    let mut files = BTreeMap::from([("examples/provider/provider.tf".into(), provider(generated))]);
    let mut tests = TESTS
        .replace("\r\n", "\n")
        .replace("@SNAKE@", &generated.name.replace('-', "_"))
        .replace("@ENDPOINT@", &generated.configuration.variables[0]);
    for made in &generated.types {
        let Some(example) = &made.example else { continue };
        let mut lineage = Vec::new();
        let blocks = blocks(made, example, &resources, &mut lineage);
        files.insert(format!("examples/resources/{}/resource.tf", made.item.name), blocks);
        tests += &test(&lineage, example);
    }
    files.insert("tests/acceptance.rs".into(), tests);
    files
}

/// Exercises the first of `lineage`. The others, its ancestors, have tests of their own.
fn test(lineage: &[&str], example: &Example) -> String {
    let name = lineage[0];
    let mut calls: Vec<_> =
        lineage[1..].iter().map(|ancestor| format!("skip({ancestor:?})")).collect();
    calls.extend((!example.is_deleted).then(|| format!("skip_deletion({name:?})")));
    let calls: String =
        calls.iter().map(|call| format!("    let exercise = exercise.{call};\n")).collect();
    let is_wide = lineage.iter().any(|name| name.len() > LONGEST_PLAIN_NAME);
    format!(
        "\n{}#[test]\n#[ignore = \"makes real objects\"]\nfn exercise_{}() {{\n    \
         let exercise = Exercise::new();\n{calls}    run({name:?}, exercise);\n}}\n",
        if is_wide { "#[rustfmt::skip]\n" } else { "" },
        name.replace('-', "_")
    )
}

/// A configuration with the first resource.
pub fn main(generated: &Generated) -> String {
    let first = generated.types.iter().find_map(|made| Some((made, made.example.as_ref()?)));
    let blocks = first.map(|(made, it)| blocks(made, it, &resources(generated), &mut Vec::new()));
    provider(generated) + &blocks.map(|blocks| format!("\n{blocks}")).unwrap_or_default()
}

fn provider(Generated { name, address, configuration, .. }: &Generated) -> String {
    let source = address.trim_start_matches("registry.terraform.io/");
    format!(
        "terraform {{\n  required_providers {{\n    {name} = {{\n      source = \"{source}\"\n    }}\n  }}\n}}\n\n\
         # Its arguments can also come from {}.\nprovider \"{name}\" {{}}\n",
        configuration.variables.join(", ")
    )
}

/// The resource's block, after those of its ancestors. `lineage` names its descendants, and gains
/// it and its ancestors.
fn blocks<'a>(
    made: &'a Made,
    example: &Example,
    all: &Resources<'a>,
    lineage: &mut Vec<&'a str>,
) -> String {
    lineage.push(&made.item.name);
    let mut values = example.arguments.clone();
    let mut text = String::new();
    let segments = path::segments(&example.create_path);
    let prefixes =
        (1..=segments.len()).rev().map(|length| path::shape(&segments[..length].join("/")));
    let mut parents =
        prefixes.filter(|shape| shape.ends_with("{}")).filter_map(|shape| all.get(&shape));
    let parent = parents.find(|(parent, _)| !lineage.contains(&parent.item.name.as_str()));
    if let Some((parent, its_example)) = parent.filter(|_| lineage.len() <= MOST_ANCESTORS) {
        text = blocks(parent, its_example, all, lineage) + "\n";
        for (own, its) in example.create_fields.iter().zip(&its_example.path_fields) {
            if let Some((_, value)) = values.iter_mut().find(|(name, _)| name == own) {
                *value = format!("{}.example.{its}", parent.item.name);
            }
        }
    }
    let body = if values.is_empty() { String::new() } else { format!("\n{}", arguments(&values)) };
    format!("{text}resource \"{}\" \"example\" {{{body}}}\n", made.item.name)
}
