//! Actions.

use provider_sdk::Protocol;
use provider_sdk::prelude::*;
use provider_sdk_proto::tfplugin6::invoke_action;
use serde_json::json;

use super::cloud::Cloud;
use super::grpc::{Session, config};
use super::{both_protocols, terraform};

/// The machine's name says how the API behaves.
#[derive(Action)]
#[tf(timeouts(invoke = "5m"))]
pub struct Restart {
    machine: String,
    #[tf(default = 2, validate(range(1..=500)))]
    steps: u32,
    password: WriteOnly<Option<String>>,
}

impl Perform for Restart {
    type Client = Cloud;

    async fn plan(cloud: Option<&Cloud>, req: Preview<Self>) -> Result<()> {
        match req.config.get(Self::MACHINE)?.known().as_deref() {
            _ if cloud.is_none() => req.context.warn("Not checked", "There is no client yet."),
            None => req.context.warn("Not checked", "The machine is not known yet."),
            Some("protected") => return Err(Error::new("It is protected.").at(Self::MACHINE)),
            Some(_) => {}
        }
        Ok(())
    }

    async fn invoke(cloud: &Cloud, req: Invoke<Self>) -> Result<()> {
        let _running = cloud.note_on_drop("restart ended");
        let Invoke { input, progress, context, .. } = req;
        for step in 1..=input.steps {
            progress.send(format_args!("{}: step {step}", input.machine)).await;
        }
        if let Some(password) = input.password {
            cloud.note(format!("login with {password}"));
            progress.send(format_args!("logged in with {password}")).await;
        }
        match input.machine.as_str() {
            "broken" => return Err(Error::new("It did not come back.")),
            "panicking" => panic!("lost the console"),
            "hanging" => std::future::pending().await,
            "patient" => {
                context.cancelled().await;
                cloud.note("restart undone");
                return Err(Error::new("The restart was called off."));
            }
            "old" => context.warn("The machine is old", "Replace it."),
            _ => {}
        }
        Ok(())
    }
}

fn restart(name: &str, arguments: &str) -> String {
    format!("action cloud_restart {name} {{\n config {{\n {arguments}\n }}\n}}\n")
}

/// A machine whose creation triggers the action `name`.
pub fn trigger(name: &str) -> String {
    format!(
        "resource cloud_machine {name} {{\n name = \"{name}\"\n lifecycle {{\n action_trigger {{\n \
         events = [after_create]\n actions = [action.cloud_restart.{name}]\n }}\n }}\n}}\n"
    )
}

#[test]
fn an_invoked_action_reports_progress_in_order() {
    for (mut tf, cloud) in both_protocols() {
        let variable = "variable password {\n ephemeral = true\n}\n";
        let action = restart("a", "machine = \"old\"\n steps = 100\n password = var.password");
        tf.config(action + variable).var("password", "hunter2");
        let mut expected: Vec<_> = (1..=100).map(|step| format!("old: step {step}")).collect();
        expected.push("logged in with (sensitive value)".into());
        assert_eq!(tf.invoke("action.cloud_restart.a"), expected);
        assert_eq!(cloud.events("login"), ["login with hunter2"]);
        tf.warning("The machine is old");
    }
}

#[test]
fn a_triggered_action_is_planned_with_unknowns_and_invoked_without() {
    let (mut tf, _) = terraform();
    let other = "resource cloud_machine other { name = \"db\" }\n";
    tf.config(restart("a", "machine = cloud_machine.other.url") + &trigger("a") + other).apply();
    tf.warning("The machine is not known yet.");
    assert_eq!(tf.progress(), ["cloud://db: step 1", "cloud://db: step 2"]);
}

#[test]
fn validators_and_the_plan_hook_stop_an_action() {
    let (mut tf, cloud) = terraform();
    let error = tf.config(restart("a", "machine = \"a\"\n steps = 0")).validate_error("500");
    assert_eq!(error.source_line(), "steps = 0");

    let protected = restart("a", "machine = \"protected\"") + &trigger("a");
    let late = restart("b", "machine = \"b\"\n steps = var.steps") + &trigger("b");
    tf.config(protected + &late + "variable steps {}").var("steps", 501);
    let failure = tf.try_plan().unwrap_err();
    failure.error("It is protected.");
    failure.error("500");
    assert_eq!(cloud.events("restart"), [""; 0]);
}

#[test]
fn an_error_a_panic_and_a_timeout_fail_the_apply() {
    let action =
        |name, more| restart(name, &format!("machine = \"{name}\"\n{more}")) + &trigger(name);
    let hanging = action("hanging", r#"timeouts { invoke = "50ms" }"#);
    let config = action("broken", "") + &action("panicking", "") + &hanging;
    for (mut tf, cloud) in both_protocols() {
        let failure = tf.config(&config).try_apply().unwrap_err();
        failure.error("It did not come back.");
        failure.error("The provider panicked: lost the console");
        failure.error("timed out");
        assert!(tf.progress().contains(&"broken: step 2"), "{:?}", tf.progress());
        assert_eq!(cloud.events("restart ended").len(), 3);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_cancels_an_action() {
    let (mut tf, cloud) = terraform();
    tf.config(restart("a", "machine = \"patient\"") + &trigger("a"));
    let failure =
        tf.apply_while(|apply| apply.wait_for("patient: step 2").interrupt()).unwrap_err();
    failure.error("The restart was called off.");
    assert_eq!(cloud.events("restart"), ["restart undone", "restart ended"]);
}

#[tokio::test]
async fn an_action_ends_when_its_client_leaves() {
    let session = Session::configured(Protocol::V6).await;
    let request = invoke_action::Request {
        action_type: "cloud_restart".into(),
        config: config(json!({"machine": "hanging"})),
        client_capabilities: None,
    };
    let mut events = session.start("InvokeAction", &request).await;
    events.next::<invoke_action::Event>().await.unwrap();
    drop(events);
    session.cloud.until("restart ended").await;
}
