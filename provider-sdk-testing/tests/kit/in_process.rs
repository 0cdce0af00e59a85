//! Steps that need a provider of the SDK.

use provider_sdk_testing::{Action, Cli};
use serde_json::json;

use crate::demo::{ADA, Fault, User, workspace};
use crate::{assert_contains, panic_message};

#[test]
fn three_spellings_of_an_index_resolve_to_one_element() {
    // Terraform 1.15 converts the index itself; OpenTofu passes on what was typed.
    let as_typed = ["ports[\"0\"]", "ports[\"0.0\"]", "ports[0]"];
    for (cli, listed) in [(Cli::terraform(), &["ports[0]"][..]), (Cli::opentofu(), &as_typed)] {
        let (mut tf, api) = workspace(Fault::None);
        tf.cli(cli).file(
            "uses.tf",
            r#"resource "terraform_data" "number" { input = demo_user.ada.ports[0] }
               resource "terraform_data" "text" { input = demo_user.ada.ports["0"] }
               resource "terraform_data" "decimal" { input = demo_user.ada.ports["0.0"] }"#,
        );
        tf.config(ADA.replace('}', "lifecycle { ignore_changes = [ports] }\n}")).apply();
        api.users.lock().unwrap().get_mut("ada").unwrap().ports = Some(vec![8080, 443]);

        let plan = tf.plan();
        assert_eq!(plan.action("terraform_data.decimal"), Action::Update);
        let relevant = plan.relevant_attributes.iter();
        let mut typed: Vec<_> = relevant.map(|each| each.attribute.to_string()).collect();
        typed.sort();
        assert_eq!(typed, listed);
        for relevant in &plan.relevant_attributes {
            assert_eq!(plan.resolve(relevant).unwrap().to_string(), "ports[0]");
            let drift = &plan.drift(&relevant.resource).change;
            assert_eq!(drift.before.try_get(&relevant.attribute).unwrap(), 80);
            assert_eq!(drift.after.try_get(&relevant.attribute).unwrap(), 8080);
        }
    }
}

#[test]
fn values_read_into_the_authors_structs() {
    #[derive(provider_sdk::prelude::Object)]
    struct Part {
        ports: std::collections::BTreeSet<u16>,
    }

    let (mut tf, _) = workspace(Fault::None);
    let planned = tf.plan().after("demo_user.ada");
    assert_eq!(planned.read::<Part>().ports, [443, 80].into());
    let message = panic_message(|| planned.read::<User>());
    assert_contains(&message, &["does not fit", "`revision`"]);
    assert!(!message.contains("hunter2"), "{message}");

    let stored = tf.saved_plan().apply().get("demo_user.ada");
    assert!(stored.get("password").is_sensitive() && !stored.get("team").is_sensitive());
    let user: User = stored.read();
    assert_eq!((&*user.password, user.ports, user.revision), ("hunter2", Some(vec![80, 443]), 1));
}

#[test]
fn a_query_gives_typed_results() {
    let (mut tf, _) = workspace(Fault::None);
    tf.unchecked().apply();
    let lists = r#"
        list "demo_user" "all" {
          provider         = demo
          include_resource = true
          config { team = "engines" }
        }"#;
    let [found] = &tf.query(lists)[..] else { panic!("expected one result") };
    assert_eq!((&*found.address, &*found.display_name), ("list.demo_user.all", "ada of engines"));
    assert_eq!(found.identity, json!({"name": "ada"}));
    assert_eq!(found.object.get("ports"), [80, 443]);

    let generated = &tf.query_and_generate(lists)[0];
    assert_contains(&generated.config, &["resource \"demo_user\" \"all_0\"", "\"engines\""]);
    assert_contains(&generated.import_config, &["demo_user.all_0", "name = \"ada\""]);
    assert!(tf.query(&lists.replace("engines", "looms")).is_empty());
    tf.try_query(&lists.replace("team", "taem")).unwrap_err().error("team");
    tf.check_no_changes();
}

#[test]
fn actions_show_in_the_plan_and_report_progress() {
    let (mut tf, _) = workspace(Fault::None);
    tf.config(
        r#"action "demo_greet" "ada" {
             config { name = "Ada" }
           }
           resource "terraform_data" "a" {
             lifecycle {
               action_trigger {
                 events  = [after_create]
                 actions = [action.demo_greet.ada]
               }
             }
           }"#,
    );
    let [invocation] = &tf.plan().action_invocations[..] else { panic!("expected one action") };
    assert_eq!(invocation.config, json!({"name": "Ada"}));
    assert_eq!(invocation.triggered_by.as_deref(), Some("terraform_data.a"));
    assert_eq!(invocation.event.as_deref(), Some("AfterCreate"));
    tf.apply();
    assert_eq!(tf.progress(), ["hello, Ada", "goodbye"]);
    assert_eq!(tf.invoke("action.demo_greet.ada"), ["hello, Ada", "goodbye"]);
}

#[test]
fn old_clis_reach_a_provider_in_this_process() {
    for version in ["0.12.31", "0.13.7"] {
        let (mut tf, _) = workspace(Fault::Shouts);
        let failure = tf.cli(Cli::terraform_version(version)).try_apply().unwrap_err().to_string();
        assert_contains(&failure, &["the plan is not empty", "\"ENGINES\" -> \"engines\""]);
        assert!(!failure.to_lowercase().contains("hunter2"), "{failure}");
    }
}
