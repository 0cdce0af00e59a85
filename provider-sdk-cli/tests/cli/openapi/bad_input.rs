//! Descriptions and corrections that are sloppy or wrong.

use serde_json::json;

use super::{acme_json, description, generate, generate_from};
use crate::support::{Scratch, files};

#[test]
fn a_sloppy_description_gives_a_provider_and_warnings() {
    let scratch = Scratch::new();
    let flags = ["--name", "odd", "--out", "deep/down/out"];
    let mut report = generate(scratch.root(), &description("odd.yaml"), &flags).exits(0);
    assert!(files(scratch.root()).keys().all(|path| path.starts_with("deep/down/out/")));
    for expected in [
        "this schema has no `type`",
        "\"str\" is no type, so it is read as \"string\"",
        "odd.yaml#/components/schemas/Thing/properties/type",
        "\"maxLenght\" is no keyword of a schema",
        "duplicate `operationId`",
        "no number is within these bounds",
        "cannot check this pattern",
        "a cycle of types is cut",
        "\"https://odd.invalid/unused.json\" is remote",
        "Left out PUT /../../outside/{id}: its path is not simply one below the server's",
        "Left out PUT /uploads/{name}: its body is not JSON",
        "Left out the security scheme cookie",
    ] {
        report = report.says(expected);
    }
}

#[test]
fn a_bad_description_is_refused_with_its_place_and_nothing_is_written() {
    let with_reference = |reference: &str| {
        let mut api = acme_json();
        api["components"]["schemas"]["Policy"]["properties"]["a"] = json!({ "$ref": reference });
        api.to_string()
    };
    let place = "api#/components/schemas/Policy/properties/a: the reference";
    let laughs = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9)));
    let echoes = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a, ".repeat(10_000));
    for (saved, cause) in [
        (String::new(), "it is empty"),
        ("<!DOCTYPE html>".into(), "it is HTML"),
        ("Not Found".into(), "not a JSON or YAML object"),
        (r#"{"name": "a"}"#.into(), "no `openapi` or `swagger` version"),
        ("openapi: 3.0.0".into(), "it has no `paths`"),
        ("openapi: 3.0.0\npaths: {}".into(), "no resource and no data source"),
        ("openapi: 3.0.0\npaths:\n  a: [\n".into(), "line 3"),
        (acme_json().to_string()[..200].into(), "line 1 column 200"),
        (with_reference("#/nowhere"), &format!("{place} \"#/nowhere\" is dangling")),
        (with_reference("other.yaml#/A"), "cannot find the file \"other.yaml\""),
        (
            with_reference("https://a.invalid/b"),
            &format!("{place} \"https://a.invalid/b\" is remote"),
        ),
        (format!("a0: &a0 x\n{}", String::from_iter(laughs)), "past a limit"),
        (echoes, "past a limit"),
        (format!("a: {}", "[".repeat(100_000)), "past a limit"),
        ("[".repeat(100_000), "more than 128 deep"),
    ] {
        let scratch = Scratch::new();
        generate_from(&scratch, saved, &[]).exits(101).says(cause);
        assert!(!scratch.path("out").exists(), "{cause}");
    }
}

#[test]
fn only_leaves_out_what_a_broken_reference_spoils() {
    let mut api = acme_json();
    api["components"]["schemas"]["Policy"]["properties"]["a"] = json!({ "$ref": "#/nowhere" });
    let report = generate_from(&Scratch::new(), api.to_string(), &["--only", "acme_team"]);
    report.exits(0).says("is dangling").says("GET /v1/regions: `--only` leaves it out");
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("api")).unwrap().set_len(65 << 20).unwrap();
    let flags = ["--name", "acme", "--out", "out"];
    generate(scratch.root(), "api".as_ref(), &flags).exits(101).says("more than 64 MiB");
    generate(scratch.root(), "https://a.invalid/api".as_ref(), &flags)
        .exits(101)
        .says("download it");
}

#[test]
fn a_bad_correction_is_refused_and_changes_nothing() {
    let team = |lines: &str| format!("version = 1\n[resources.\"/v1/teams/{{id}}\"]\n{lines}");
    for (corrections, cause) in [
        ("version = 2\nnovelty = 1".into(), "it has version 2, and this tool knows only 1"),
        ("name = \"acme\"".into(), "`version = 1`"),
        ("version = 1\nname = \"other\"".into(), "that of the provider \"other\""),
        (team("nmae = \"a\""), "line 3"),
        (team("name = \"../a\""), "\"../a\" cannot be a name"),
        (team("update = \"PUT /v1/teams/{id}\""), "no usable \"PUT /v1/teams/{id}\""),
        (team("create = \"/v1/teams\""), "is no operation"),
        (team("fields.id.leave_out = true"), "\"id\" is in its path"),
        (team("fields.motto.name = \"tier\""), "two fields the name \"tier\""),
        (team("fields.motto.add = [\"optional, replace\"]"), "is no word"),
    ] {
        let scratch = Scratch::new();
        scratch.write("out/openapi.toml", &corrections);
        generate_from(&scratch, acme_json().to_string(), &[]).exits(101).says(cause);
        assert_eq!(Vec::from_iter(files(&scratch.path("out")).values()), [&corrections]);
    }
}

#[test]
fn another_project_is_left_alone() {
    let scratch = Scratch::new();
    scratch.add_package("out", "other");
    generate_from(&scratch, acme_json().to_string(), &[]).exits(101).says("nothing was written");
}
