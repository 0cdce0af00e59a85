//! `cargo provider openapi`. Only `built` compiles what it writes.

mod acme;
mod bad_input;
mod built;
#[cfg(unix)]
mod gitea;
mod life_cycle;
mod mangled;
mod reruns;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Outcome, Scratch, files, repository, tool, utf16};

fn description(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/openapi/descriptions").join(name)
}

/// The description of OpenAPI 3.0, which is in one file, to change at will.
fn acme_json() -> Value {
    serde_json::from_slice(&fs::read(description("acme-3.0.json")).unwrap()).unwrap()
}

/// Runs the command in `directory`.
fn generate(directory: &Path, description: &Path, flags: &[&str]) -> Outcome {
    let mut command = tool(directory, &["openapi", "--sdk"]);
    Outcome::of(command.arg(repository()).arg(description).args(flags))
}

/// Saves a description, and generates `acme` from it in `out`.
fn generate_from(scratch: &Scratch, saved: impl AsRef<[u8]>, flags: &[&str]) -> Outcome {
    scratch.write("api", saved);
    let flags = [&["--name", "acme", "--out", "out"], flags].concat();
    generate(scratch.root(), Path::new("api"), &flags)
}

#[test]
fn the_report_accounts_for_every_operation() {
    let report = generate_from(&Scratch::new(), acme_json().to_string(), &[]).exits(0);
    assert_eq!(
        report.lines("    Resource "),
        [
            "acme_alert, at /v1/teams/{team_id}/alerts/{alert_id}, with a query",
            "acme_grant, at /v1/teams/{team_id}/grants/{user}",
            "acme_member, at /v1/teams/{team_id}/members/{user}",
            "acme_policy, at /v1/teams/{team_id}/policy",
            "acme_team, at /v1/teams/{team_id}, with a query",
            "acme_variable, at /v1/variables/{name}",
        ]
    );
    report
        .says("acme_regions, at /v1/regions")
        .says("Left out POST /v1/teams/{team_id}/transfer: it is an action")
        .says("As JSON condition.unless of acme_alert: it contains itself")
        .says("As JSON extra of acme_team: it has no shape")
        .says("6 resources and 9 data sources, from 22 of 23 operations");
}

#[test]
fn a_description_gives_the_same_provider_however_it_was_saved() {
    let generated = |saved: &[u8]| {
        let scratch = Scratch::new();
        generate_from(&scratch, saved, &[]).exits(0);
        files(&scratch.path("out"))
    };
    let yaml = fs::read_to_string(description("acme-2.0.yaml")).unwrap().replace("\r\n", "\n");
    let sorted = format!("{:#}", serde_saphyr::from_str::<Value>(&yaml).unwrap());
    let unquoted = yaml.replace("'2.0'", "2.0").replace("default: 5", "default: '5'");
    let expected = generated(yaml.as_bytes());
    for saved in [
        format!("\u{FEFF}# A comment.\n---\n{}", yaml.replace('\n', "\r\n")).into_bytes(),
        utf16(&sorted),
        sorted.into_bytes(),
        unquoted.into_bytes(),
    ] {
        assert!(generated(&saved) == expected);
    }
}

#[test]
fn modules_with_numbers_are_in_the_order_of_rustfmt() {
    let mut api = acme_json();
    for name in ["load_5", "load_15", "load1"] {
        api["paths"][format!("/v1/{name}")] = api["paths"]["/v1/regions"].clone();
    }
    let scratch = Scratch::new();
    generate_from(&scratch, api.to_string(), &[]).exits(0);
    let list = "out/src/data_sources/mod.rs";
    assert!(scratch.read(list).contains("pub mod load_15;\npub mod load_5;\n"));
    let mut rustfmt = std::process::Command::new("rustfmt");
    Outcome::of(rustfmt.args(["--check", "--edition=2024"]).arg(scratch.path(list))).exits(0);
}

#[test]
fn types_that_multiply_are_cut_off_as_json() {
    let mut api = acme_json();
    let schemas = &mut api["components"]["schemas"];
    for level in 0..40 {
        let next = json!({"$ref": format!("#/components/schemas/Level{}", (level + 1) % 40)});
        let properties = json!({"a": next, "b": next, "c": next});
        schemas[format!("Level{level}")] = json!({"type": "object", "properties": properties});
    }
    schemas["Policy"]["properties"]["tree"] = schemas["Level0"].clone();
    generate_from(&Scratch::new(), api.to_string(), &[])
        .exits(0)
        .says("of acme_policy: it would nest too deep, or unfold into too many fields");
}

#[test]
fn a_union_that_contains_itself_is_cut_off_as_json() {
    let filter = json!({"$ref": "#/components/schemas/Filter"});
    let object = |properties| json!({"type": "object", "properties": properties});
    let constant = |text| json!({"type": "string", "enum": [text]});
    let untagged = [json!({"inner": filter}), json!({"name": {"type": "string"}})];
    let tagged = [
        json!({"inner": filter, "type": constant("not")}),
        json!({"name": {"type": "string"}, "type": constant("name")}),
    ];
    for (variants, words, cut) in [
        (untagged, "api(untagged)", "filter.inner.inner"),
        (tagged, r#"api(tag = "type")"#, "filter.not.inner"),
    ] {
        let mut api = acme_json();
        let schemas = &mut api["components"]["schemas"];
        schemas["Filter"] = json!({"oneOf": variants.map(object)});
        schemas["Policy"]["properties"]["filter"] = filter.clone();
        let scratch = Scratch::new();
        generate_from(&scratch, api.to_string(), &[])
            .exits(0)
            .says(&format!("{cut} of acme_policy: it contains itself"));
        let code = scratch.read("out/src/resources/policy.rs");
        assert!(code.contains(&format!("#[tf({words})]\npub enum Filter {{")), "{code}");
    }
}
