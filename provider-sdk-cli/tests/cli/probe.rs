//! `port --probe`, `port --fallback` and `diff --probe`.

mod against_terraform;
mod words;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;

use provider_sdk_testing::{Installer, Plugin, Workspace};

use self::words::Ported;
use crate::port::{build_binary, port, printed_schema};
use crate::support::{Outcome, Scratch, repository, tool};

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn build_lab() -> Scratch {
    let lab = Scratch::new();
    let sdk = repository().join("provider-sdk");
    let manifest = format!(
        "[package]\nname = \"lab\"\nedition = \"2024\"\n[workspace]\n\
         [dependencies]\nprovider-sdk = {{ path = {sdk:?} }}\n"
    );
    lab.write("out/Cargo.toml", manifest);
    lab.write("out/src/main.rs", include_str!("probe/lab.rs.in"));
    fs::copy(build_binary(&lab, "lab-original"), lab.path(&format!("lab{EXE_SUFFIX}"))).unwrap();
    lab
}

fn diff(original: &Path, current: &Path) -> Outcome {
    let scratch = Scratch::with_package();
    let args = ["diff", "--probe", text(original), "--prebuilt", text(current)];
    Outcome::of(&mut tool(scratch.root(), &args))
}

/// One test, since its parts share a build.
#[test]
fn a_provider_is_probed_in_isolation_and_its_port_is_compared_with_it() {
    let lab = build_lab();
    let original = lab.path(&format!("lab{EXE_SUFFIX}"));
    let scratch = Scratch::new();
    let schema = printed_schema(&mut Workspace::new(Plugin::binary_as("lab", &original)));
    scratch.write("schema.json", schema);
    lab.write("lab.log", "");

    let args = ["port", "schema.json", "--out", "out", "--probe", text(&original)];
    let mut command = tool(scratch.root(), &args);
    command.env("LAB_TOKEN", "hunter2").env("HOME", scratch.root()).env("NO_PROXY", "*");
    Outcome::of(&mut command).exits(0).says("2 of 3 resources").says("with 1 restart");

    check_isolation(&lab.read("lab.log"), scratch.root());
    check_words(&Ported::read(&scratch.path("out")));
    check_notes(&scratch.read("out/PORTING.md"));
    check_comparisons(&original, &build_binary(&scratch, "lab"));
}

fn check_isolation(log: &str, users_home: &Path) {
    for secret in ["called", "hunter2", "NO_PROXY", "\nPATH=", text(users_home)] {
        assert!(!log.contains(secret), "{secret:?} is in:\n{log}");
    }
    assert!(log.contains("\nHTTPS_PROXY=http://127.0.0.1:"), "{log}");
    // One launch at first, one after the crash, and one to confirm the defaults.
    let homes: Vec<_> = log.lines().filter_map(|line| line.strip_prefix("HOME=")).collect();
    assert_eq!(homes.len(), 3, "{log}");
    assert!(homes.iter().all(|home| !Path::new(home).exists()));
}

fn check_words(ported: &Ported) {
    for (path, words) in [
        ("name", "replace"),
        ("image", "replace"),
        ("snapshot", ""),
        ("tier", r#"default = "warm", validate(one_of(["hot", "warm"]))"#),
        ("greeting", r#"default = "a \"b\"\n{c}""#),
        ("share", r#"default = "0.25".parse::<Number>().unwrap()"#),
        ("quota", "default = Number::from(5000000000_i128)"),
        ("flags", r#"default = vec!["x".into()], each(one_of(["x", "y"]).ignore_case())"#),
        (
            "ports",
            "default = Set::from([Number::from(443)]), \
             each(one_of([Number::from(80), Number::from(443)]))",
        ),
        ("labels", r#"default = BTreeMap::from([("team".into(), "core".into())])"#),
        ("limits", "optional, computed"),
        ("boot", "replace"),
        ("boot.soft", ""),
        ("network", "block"),
        ("network.subnet", "replace"),
        ("network.mac", "computed, stable"),
        ("network.route.target", "replace"),
        ("network.route.metric", "default = Number::from(100)"),
        ("id", "computed, stable"),
        ("changed_at", "computed"),
    ] {
        assert_eq!(ported.words("lab_machine", path), words, "{path}");
    }
    for (path, words) in [
        ("size", ""),
        ("host", "optional, computed"),
        ("cache", "optional, computed"),
        ("price", "computed"),
        ("licence", ""),
        ("fragile", ""),
        ("sturdy", "replace"),
    ] {
        assert_eq!(ported.words("lab_volume", path), words, "{path}");
    }
}

fn check_notes(page: &str) {
    for (attribute, remark) in [
        ("limits", "Write its default: `{ soft = 1 }`"),
        ("size", "It replaces for `38 -> 37`, but not for `37 -> 38`"),
        ("host", "varies with `name`"),
        ("cache", "Not known: default. `it differs from one run to the next`"),
        ("price", "It is kept unless `size` changes"),
        ("licence", r"needs a \| 'licence'"),
        ("fragile", "Not known: replacement. `the provider stopped answering"),
    ] {
        let start = format!("| `{attribute}` |");
        let has_remark = |line: &str| line.starts_with(&start) && line.contains(remark);
        assert!(page.lines().any(has_remark), "{remark:?} is not in:\n{page}");
    }
    assert!(!page.contains("| `sturdy` |"), "{page}");
}

fn check_comparisons(original: &Path, ported: &Path) {
    diff(original, original).exits(0).says("no breaking change").says("`fragile`: ");

    // The port differs in just what PORTING.md said was left to write.
    let compared = diff(original, ported).exits(1);
    assert_eq!(
        compared.lines("error: "),
        [
            "`limits` of resource `lab_machine` is planned as unknown when omitted, and was \
             { soft = 1 }",
            "`host` of resource `lab_volume` is planned as unknown when omitted, and was \
             \"probe1.local\", depending on `name`",
            "`price` of resource `lab_volume` is unknown in an update, and was unknown only for `size`",
            "`size` of resource `lab_volume` does not replace for `37 -> 38`, `38 -> 37`; the \
             original replaces for `38 -> 37`, but not for `37 -> 38`",
        ]
    );
}

#[test]
fn fallback_writes_the_chosen_types_and_keeps_the_original_for_the_rest() {
    let original = Installer::new().conda_provider("random", "3.9.0").unwrap();
    let schema = printed_schema(&mut Workspace::new(Plugin::binary_as("random", &original)));
    let scratch = Scratch::new();
    port(&scratch, &schema, &["--fallback"]).exits(2).says("--only");
    let flags = ["--only", "random_pet", "--probe", text(&original), "--fallback"];
    port(&scratch, &schema, &flags).exits(0).says("1 of 1 resource");

    assert_eq!(scratch.read("out/src/resources/mod.rs"), "pub mod pet;\n");
    assert!(scratch.read("out/src/lib.rs").contains(r#"Fallback::beside("random-go")"#));
    assert!(scratch.read("out/Cargo.toml").contains(r#", features = ["fallback"] }"#));
    let platform = fs::read_dir(scratch.path("out/fallback")).unwrap().next().unwrap().unwrap();
    assert_eq!(platform.file_name(), original.parent().unwrap().file_name().unwrap());
    let kept = platform.path().join(format!("random-go{EXE_SUFFIX}"));
    assert!(fs::read(kept).unwrap() == fs::read(&original).unwrap());

    let flags = ["--only", "random_pet", "--fallback"];
    port(&Scratch::new(), &schema, &flags).exits(0).says("copy the original's binary to `out");
}

#[test]
fn the_wrong_binary_is_refused_and_nothing_is_written() {
    let null = Installer::new().conda_provider("null", "3.3.0").unwrap();
    let schema = printed_schema(&mut Workspace::new(Plugin::binary_as("null", &null)));
    let edited = schema.replace("triggers\":", "causes\":");
    for (schema, binary, cause) in [
        (&schema, "missing", "cannot read `missing`"),
        (&schema, ".", "is no file"),
        (&schema, "schema.json", "is a schema"),
        (&schema, env!("CARGO_BIN_EXE_cargo-provider"), "ended before it was ready"),
        (&edited, text(&null), "from the same release"),
    ] {
        let scratch = Scratch::new();
        port(&scratch, schema, &["--probe", binary]).exits(101).says(cause);
        assert!(!scratch.path("out").exists());
    }
    let scratch = Scratch::with_package();
    for args in [&["diff", "--probe"][..], &["diff", "a", "--probe", "b"]] {
        scratch.run(args).exits(101).says("compares with one binary");
    }
}
