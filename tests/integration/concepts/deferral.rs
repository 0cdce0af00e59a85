//! A provider whose configuration is unknown. Released CLIs allow no deferral, so that goes over
//! bare gRPC.

use provider_sdk::Protocol;
use provider_sdk_proto::tfplugin6::deferred::Reason;
use provider_sdk_proto::tfplugin6::*;
use provider_sdk_testing::Action;
use serde_json::json;

use super::cloud::{Machine, Quota};
use super::ephemeral::Token;
use super::grpc::{Session, attribute, config, object};
use super::rpcs::request;
use super::{actions, every_client, terraform};

const PROVIDER: &str = r#"
    variable region { default = "north" }
    resource terraform_data region { input = var.region }
    provider cloud { region = terraform_data.region.output }
"#;

const ADVICE: &str = "The provider's `region` is not known until apply";

#[test]
fn resources_plan_and_apply_without_deferral() {
    for (mut tf, cloud) in every_client() {
        let machine =
            |size| format!("resource cloud_machine a {{\n name = \"a\"\n size = {size}\n}}");
        tf.config(PROVIDER.to_owned() + &machine(1)).unchecked().apply();
        assert_eq!(tf.action("cloud_machine.a"), Action::Create);

        cloud.forget_events();
        tf.config(PROVIDER.to_owned() + &machine(2)).var("region", "south").unchecked().apply();
        assert_eq!(tf.action("cloud_machine.a"), Action::Update);
        assert!(tf.warning(ADVICE).contains("cloud_machine was not refreshed"));
        assert_eq!(cloud.events("meta of read"), [""; 0]);
        assert_eq!(cloud.machines()["a"], 2);
        tf.forget();
    }
}

#[test]
fn what_needs_the_api_to_plan_fails_with_advice() {
    let needy = r#"
        data cloud_quota a { project = "p" }
        ephemeral cloud_token a { role = "admin" }
        resource cloud_machine a { name = "a" }
        import {
          to = cloud_machine.a
          id = "a"
        }"#;
    let (mut tf, cloud) = terraform();
    cloud.machines().insert("a".into(), 1);
    let failure = tf.config(PROVIDER.to_owned() + needy).try_plan().unwrap_err();
    for summary in ["read cloud_quota", "open cloud_token", "import cloud_machine"] {
        assert!(failure.error(summary).contains(ADVICE), "{failure}");
    }

    tf.flag("-target=terraform_data.region").unchecked().apply();
    assert_eq!(tf.unchecked().apply().get("data.cloud_quota.a.machines"), 8);
}

#[test]
fn an_action_plans_without_a_client() {
    let (mut tf, _) = terraform();
    let action = "action cloud_restart a {\n config { machine = \"a\" }\n}\n";
    tf.config([PROVIDER, action, &actions::trigger("a")].concat()).unchecked().apply();
    tf.warning("There is no client yet.");
    assert_eq!(tf.progress(), ["a: step 1", "a: step 2"]);
}

const ALLOWED: Option<ClientCapabilities> =
    Some(ClientCapabilities { deferral_allowed: true, write_only_attributes_allowed: true });

/// Makes a call that allows deferral, and checks that it is deferred without a diagnostic.
macro_rules! deferred {
    ($session:ident, $reason:ident, $rpc:literal, $module:ident { $($field:ident: $value:expr),+ }) => {{
        let request = request!($module { $($field: $value,)+ client_capabilities: ALLOWED });
        let answer: $module::Response = $session.call($rpc, &request).await;
        assert_eq!(answer.diagnostics, [], $rpc);
        assert_eq!(answer.deferred.map(|deferred| deferred.reason()), Some(Reason::$reason), $rpc);
        answer
    }};
}

#[tokio::test]
async fn everything_is_deferred_if_the_client_allows_it() {
    for protocol in [Protocol::V5, Protocol::V6] {
        let session = Session::unknown(protocol).await;
        let machine = || "cloud_machine".to_owned();

        let plan = deferred!(
            session,
            ProviderConfigUnknown,
            "PlanResourceChange",
            plan_resource_change { type_name: machine(), config: config(json!({"name": "a"})) }
        );
        let planned = object::<Machine>(&plan.planned_state);
        assert!(
            attribute(&planned, "url").is_unknown() && *attribute(&planned, "size") == 1.into()
        );

        let read = deferred!(
            session,
            ProviderConfigUnknown,
            "ReadResource",
            read_resource {
                type_name: machine(),
                current_state: config(json!({"name": "a", "size": 3, "url": "u"}))
            }
        );
        assert_eq!(attribute(&object::<Machine>(&read.new_state), "size"), &3.into());

        deferred!(
            session,
            ProviderConfigUnknown,
            "ImportResourceState",
            import_resource_state { type_name: machine(), id: "a".into() }
        );

        let read = deferred!(
            session,
            ProviderConfigUnknown,
            "ReadDataSource",
            read_data_source {
                type_name: "cloud_quota".into(),
                config: config(json!({"project": "p"}))
            }
        );
        assert!(object::<Quota>(&read.state).is_unknown());

        let open = deferred!(
            session,
            ProviderConfigUnknown,
            "OpenEphemeralResource",
            open_ephemeral_resource {
                type_name: "cloud_token".into(),
                config: config(json!({"role": "admin"}))
            }
        );
        let promised = object::<Token>(&open.result);
        assert!(
            attribute(&promised, "secret").is_unknown()
                && *attribute(&promised, "role") == "admin".into()
        );

        deferred!(
            session,
            ProviderConfigUnknown,
            "PlanAction",
            plan_action {
                action_type: "cloud_restart".into(),
                config: config(json!({"machine": "a"}))
            }
        );
        assert_eq!(session.cloud.events(""), [""; 0]);
    }
}

#[tokio::test]
async fn a_deferrable_error_defers_only_if_the_client_allows_it() {
    let session = Session::configured(Protocol::V6).await;
    let future = || config(json!({"project": "future"}));
    deferred!(
        session,
        AbsentPrereq,
        "ReadDataSource",
        read_data_source { type_name: "cloud_quota".into(), config: future() }
    );

    let request = request!(read_data_source { type_name: "cloud_quota".into(), config: future() });
    let answer: read_data_source::Response = session.call("ReadDataSource", &request).await;
    assert_eq!(answer.deferred, None);
    assert_eq!(answer.diagnostics[0].detail, "The project does not exist yet.");
}
