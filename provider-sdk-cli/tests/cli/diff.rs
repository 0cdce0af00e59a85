//! `cargo provider diff`.

#![allow(dead_code, reason = "only the schemas are read")]

use provider_sdk::prelude::*;
use provider_sdk_testing::{Installer, Workspace};

use crate::shop::{self, never_managed};
use crate::support::{Outcome, Scratch, utf16};

/// A provider whose one resource is `shop_a`.
macro_rules! release {
    ($(#[$word:meta])* { $($fields:tt)* } $($method:item)*) => {{
        #[derive(Resource)]
        $(#[$word])*
        struct A { $($fields)* }
        never_managed!(A, $($method)*);
        shop::empty().resource::<A>()
    }};
}

fn compare(old: Server<()>, new: Server<()>) -> Outcome {
    let project = Scratch::with_package();
    project.now(old);
    project.run(&["diff", "--save"]).exits(0);
    project.run(&["diff"]).exits(0).says("no breaking change");
    project.now(new);
    project.run(&["diff"])
}

#[track_caller]
fn assert_breaks(outcome: &Outcome, expected: &[&str]) {
    let found = outcome.lines("error: ").into_iter();
    let found: Vec<_> = found.map(|line| line.replace(" of resource `shop_a`", "")).collect();
    assert_eq!(found, expected);
    assert_eq!(outcome.lines("  help: ").len(), expected.len());
    assert_eq!(outcome.code, i32::from(!expected.is_empty()));
}

fn upgrade_from<T: 'static>(versions: &[u32]) -> Upgrades<T> {
    let step = |steps: Upgrades<T>, version: &u32| steps.raw_step(*version, |raw| raw.value());
    versions.iter().fold(Upgrades::new(), step)
}

#[derive(Object)]
enum Two {
    Red,
    Blue,
}

#[derive(Object)]
enum One {
    Red,
}

#[derive(Object)]
struct Small {
    a: Option<String>,
}

#[derive(Object)]
struct Large {
    a: Option<String>,
    #[tf(replace)]
    b: Option<String>,
}

#[test]
fn words_about_the_api_break_when_they_go_and_warn_when_they_come() {
    let plain = || {
        release!({
            labels: Vec<String>,
            note: Option<String>,
            password: String,
            region: Option<String>,
            seed: String,
            zones: Vec<String>,
        })
    };
    let worded = || {
        release!({
            #[tf(extendable)] labels: Vec<String>,
            #[tf(optional)] note: String,
            #[tf(unreturned)] password: String,
            #[tf(default_from = |(): &()| String::new())] region: String,
            #[tf(create_only)] seed: String,
            #[tf(unordered)] zones: Vec<String>,
        })
    };
    let gained = compare(plain(), worded());
    assert_breaks(&gained, &["`region` now defaults to (from the provider)"]);
    let warnings = gained.lines("warning: ");
    let warned: Vec<_> = warnings.iter().map(|line| line.split('`').nth(1).unwrap()).collect();
    assert_eq!(warned, ["labels", "password", "seed"]);
    assert_breaks(
        &compare(worded(), plain()),
        &[
            "`labels` is no longer `extendable`, so plans remove the elements that the API added",
            "`note` is no longer `optional`, so null and an empty value differ in plans",
            "`password` is no longer `unreturned`, so a refresh overwrites the stored value",
            "`region` lost its default, (from the provider)",
            "`seed` is no longer `create_only`, so edits that were only stored now reach the API",
            "`zones` is no longer `unordered`, so the API's order shows as a change",
        ],
    );
}

#[test]
fn each_breaking_change_to_a_field_is_found_once() {
    let old = release!({
        allowed: Two,
        #[tf(block)] block: Option<Small>,
        #[tf(optional, computed)] computed: String,
        #[tf(default = 1)] default_changed: u8,
        #[tf(default = 1)] default_lost: u8,
        default_new: Option<u8>,
        gone: String,
        inner: Vec<Large>,
        #[tf(block)] limits: Vec<Small>,
        #[tf(object_type)] plain: Small,
        replaces: String,
        required: Option<String>,
        secret: String,
        #[tf(sensitive, default = "one")] secret_default: String,
        settable: String,
        ty: Vec<String>,
        written: String,
    });
    let new = release!({
        added: String,
        allowed: One,
        block: Option<Small>,
        computed: Option<String>,
        #[tf(default = 2)] default_changed: u8,
        default_lost: Option<u8>,
        #[tf(default = 3)] default_new: u8,
        inner: Vec<Small>,
        #[tf(block, max_items = 2)] limits: Vec<Small>,
        #[tf(object_type)] plain: Large,
        #[tf(replace)] replaces: String,
        required: String,
        #[tf(sensitive)] secret: String,
        #[tf(sensitive, default = "two")] secret_default: String,
        #[tf(computed)] settable: String,
        ty: Set<String>,
        written: WriteOnly<String>,
    });
    assert_breaks(
        &compare(old, new).says("set `#[tf(version = 1)]` and add a step from version 0"),
        &[
            "`allowed` no longer allows \"blue\"",
            "`block` was a block and is now an attribute",
            "`computed` is no longer computed, so references to it may become null",
            "`default_changed` changed its default from 1 to 2",
            "`default_lost` lost its default, 1",
            "`default_new` now defaults to 3",
            "`gone` was removed",
            "`inner.b` was removed",
            "`limits` now allows at most 2",
            "`plain.b` is new and required",
            "`replaces` now replaces the resource when it changes",
            "`required` is now required",
            "`secret` is now sensitive, so outputs that show it fail",
            "`secret_default` changed its default from (sensitive, checksum Sek) to (sensitive, \
             checksum uF0)",
            "`settable` can no longer be set",
            "`ty` changed its type from list(string) to set(string)",
            "`written` is now write-only, so references to it become null",
            "`added` is new and required",
        ],
    );
}

#[test]
fn compatible_changes_pass() {
    let old = release!({
        allowed: One,
        checked: String,
        defaulted: String,
        #[tf(replace)] narrowed: Large,
        #[tf(computed)] opened: Small,
        #[tf(replace)] relaxed: String,
    });
    let new = release!({
        #[tf(identity)] added: Option<String>,
        allowed: Two,
        #[tf(validate(length(2..)))] checked: String,
        #[tf(default = "a")] defaulted: String,
        narrowed: Large,
        #[tf(optional, computed)] opened: Large,
        #[tf(deprecated = "No need.")] relaxed: Option<String>,
    });
    let outcome = compare(old, new);
    assert_breaks(&outcome, &[]);
    assert_eq!(
        outcome.lines("warning: "),
        ["`checked` of resource `shop_a` has a new rule: Must have at least 2 characters."]
    );
    assert_breaks(&compare(shop::empty(), shop::full()), &[]);
}

#[test]
fn a_new_type_needs_a_version_and_every_upgrade() {
    let old = || {
        release!(#[tf(version = 1)] { size: String }
            fn upgrades() -> Upgrades<Self> { upgrade_from(&[0]) })
    };
    let partly = release!(#[tf(version = 2)] { size: u8 }
        fn upgrades() -> Upgrades<Self> { upgrade_from(&[0]) });
    assert_breaks(
        &compare(old(), partly),
        &[
            "resource `shop_a` has no upgrade from version 0 to 2",
            "resource `shop_a` has no upgrade from version 1 to 2",
        ],
    );
    let wholly = release!(#[tf(version = 2)] { size: u8 }
        fn upgrades() -> Upgrades<Self> { upgrade_from(&[0, 1]) });
    assert_breaks(&compare(old(), wholly).says("configurations may have to follow"), &[]);
    assert_breaks(
        &compare(old(), release!({ size: String })),
        &["resource `shop_a` went back from version 1 to 0, so stored state is refused"],
    );
}

#[test]
fn an_identity_changes_only_by_an_upgrade_that_keeps_imports_working() {
    let old = || release!({ #[tf(identity)] name: String, #[tf(replace)] zone: Option<String> });
    let unversioned =
        release!({ #[tf(identity)] name: String, #[tf(identity)] zone: Option<String> });
    assert_breaks(
        &compare(old(), unversioned),
        &["the identity changed from (name: string) to (name: string, zone: string)"],
    );
    let upgraded = release!(#[tf(identity_version = 1)]
        { #[tf(identity)] name: String, #[tf(identity)] zone: Option<String> }
        fn identity_upgrades() -> Upgrades<Self::Identity> { upgrade_from(&[0]) });
    assert_breaks(&compare(old(), upgraded), &[]);
    let moved = release!(#[tf(identity_version = 1)]
        { name: String, #[tf(identity, computed)] id: String, zone: Option<String> });
    assert_breaks(
        &compare(old(), moved),
        &[
            "the identity has no upgrade from version 0 to 1",
            "the identity lost `name`, which `import` blocks name",
            "the identity now needs `id` for import",
            "resource `shop_a` no longer imports by the ID `{name}`",
        ],
    );
    let none = release!({ name: String, zone: Option<String> });
    assert_breaks(&compare(old(), none), &["the identity was removed"]);
}

#[test]
fn whatever_is_removed_is_found() {
    assert_breaks(
        &compare(shop::full(), shop::empty()),
        &[
            "resource `shop_item` was removed",
            "data source `shop_stock` was removed",
            "ephemeral resource `shop_key` was removed",
            "list resource `shop_item` was removed",
            "action `shop_restock` was removed",
            "function `total` was removed",
        ],
    );
}

#[test]
fn a_function_keeps_its_signature() {
    #[function(name = "f")]
    fn old(a: Option<u8>, b: String, #[tf(variadic)] rest: Vec<u8>) -> String {
        format!("{a:?}{b}{rest:?}")
    }
    #[function(name = "f")]
    fn new(renamed: u8, b: bool, c: u8) -> bool {
        b && renamed == c
    }
    assert_breaks(
        &compare(shop::empty().function::<old>(), shop::empty().function::<new>()),
        &[
            "function `f` now needs `c`",
            "function `f` no longer takes null for `a`",
            "`b` of function `f` changed its type from string to bool",
            "function `f` no longer takes `rest`",
            "`result` of function `f` changed its type from string to bool",
        ],
    );
}

#[test]
fn a_go_binary_is_read_through_terraform() {
    #[derive(Provider)]
    #[tf(name = "null")]
    struct Null {}
    impl Configure for Null {
        type Client = ();
        async fn configure(_: Setup<Self>) -> Result<()> {
            Ok(())
        }
    }
    #[derive(Resource)]
    #[tf(name = "resource")]
    struct Nothing {
        #[tf(computed)]
        id: String,
    }
    never_managed!(Nothing);

    let project = Scratch::with_package();
    project.now(Server::new::<Null>().resource::<Nothing>());
    let go = Installer::new().conda_provider("null", "3.3.0").unwrap();
    assert_breaks(
        &project.run(&["diff", go.to_str().unwrap()]).says("were not compared"),
        &[
            "`triggers` of resource `null_resource` was removed",
            "data source `null_data_source` was removed",
        ],
    );
}

#[test]
fn a_saved_schema_is_read_or_refused_with_the_cause() {
    let project = Scratch::with_package();
    project.now(shop::full());
    project.run(&["diff"]).exits(101).says("cargo provider diff --save");

    let snapshot = project.read("now.json");
    let printed = Workspace::new(shop::full()).run(&["providers", "schema", "-json"]).stdout;
    for saved in [&snapshot, &printed] {
        project.write("old.json", utf16(saved));
        let outcome = project.run(&["diff", "old.json"]).exits(0);
        assert!(outcome.lines("warning: ").is_empty(), "{}", outcome.text);
    }
    for (saved, cause) in [
        (snapshot.replace("\"format_version\": 1", "\"format_version\": 2"), "format version 2"),
        (snapshot[..100].to_owned(), "not valid JSON"),
        ("{}".to_owned(), "not written by"),
        (printed.replace("/shop", "/other"), "no provider called `shop`"),
        ("PK".to_owned(), "is a zip"),
    ] {
        project.write("old.json", saved);
        project.run(&["diff", "old.json"]).exits(101).says("old.json").says(cause);
    }
    project.run(&["diff", "--save", "src/main.rs"]).exits(101).says("ends in .json");
    assert_eq!(project.read("src/main.rs"), "");
}
