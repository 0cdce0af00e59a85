//! The checker would be worthless if it passed everything. Here the SDK's answers are altered on
//! their way out, and the checker and Terraform must refuse the same ones.

use std::collections::BTreeSet;
use std::sync::Arc;

use prost::Message;
use provider_sdk::__private::Words;
use provider_sdk_proto::tfplugin6::{
    DynamicValue, apply_resource_change, plan_resource_change as plan,
};
use provider_sdk_testing::{Cli, Driver};
use provider_sdk_tests::wire::{pack, serve, unpack};
use serde_json::{Value as Json, json};
use tokio::net::TcpListener;

use super::api::Api;
use super::hcl;
use super::provider::{Installed, Served, provider_config, server};
use super::releases::Release;
use super::script::{case, list, nullable, value};
use super::shrink::Case;
use super::spec::{Attr, Kind, Leaf, Source};
use super::terraform::values::{coalesced, get, get_mut};
use super::terraform::{Connection, Instance, Outcome};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    /// Every plan.
    Plan,
    /// The plan that is repeated at apply.
    FinalPlan,
    Result,
}

/// When which attribute is set to what, and whether Terraform's rules allow that.
fn alterations() -> Vec<(Phase, &'static str, Json, bool)> {
    use Phase::{FinalPlan, Plan, Result};
    vec![
        (Plan, "text", json!("x"), true),
        (Plan, "text", json!("y"), false),
        (Plan, "text", json!({"?": "x"}), false),
        (Plan, "omitted", json!("y"), false),
        (Plan, "secret", json!("x"), false),
        (Plan, "mode", json!("y"), true),
        (Plan, "blocks", json!([]), false),
        (Plan, "blocks", json!(null), false),
        (Plan, "rules", json!([{"port": 2, "id": "x"}]), false),
        (Plan, "rules", json!([{"port": 1, "id": "x"}]), true),
        (FinalPlan, "rules", json!([{"port": 1, "id": "x"}]), true),
        (FinalPlan, "id", json!(null), false),
        (FinalPlan, "mode", json!("y"), false),
        (FinalPlan, "mode", json!({"?": "x"}), false),
        (Result, "text", json!("y"), false),
        (Result, "omitted", json!(""), false),
        (Result, "secret", json!("x"), false),
        (Result, "id", json!("other"), true),
        (Result, "id", json!(null), false),
        (Result, "id", json!({"?": "x"}), false),
        (Result, "tags", json!(["y", "x"]), true),
        (Result, "tags", json!(["x"]), false),
        (Result, "tags", json!(["x", "y", ""]), false),
        (Result, "rules", json!([]), false),
    ]
}

fn subject() -> Case {
    let text = |name| Attr::new(name, Leaf::Text);
    let port = || Attr::new("port", Leaf::Int);
    let attrs = [
        text("text"),
        text("late"),
        Attr::new("omitted", nullable(Leaf::Text)),
        text("secret").from(Source::WriteOnly),
        text("mode").from(Source::Default("x".into())),
        text("id").from(Source::Computed),
        Attr::new("tags", Kind::Set(Box::new(Leaf::Text.into()))),
        Attr::new("rules", list([port(), text("id").from(Source::Computed)])),
        Attr::new("blocks", list([port()])).with(Words::BLOCK),
    ];
    let config = json!({
        "text": "x", "late": {"?": "x"}, "secret": "x", "tags": ["x", "y"],
        "rules": [{"port": 1}], "blocks": [{"port": 1}],
    });
    case(attrs, &[config])
}

/// A provider whose type `model_tN` gives the Nth altered answer.
fn liar(case: &Case) -> impl Fn() -> Connection + Send + Sync + use<> {
    let serve = |index| case.model.serve(index, Release::New, &Api::default());
    let types: Vec<Served> = (0..alterations().len()).map(serve).collect();
    let node = Arc::clone(&types[0].node);
    let direct = server(&types).direct();
    move || {
        let honest = direct.connect();
        let node = Arc::clone(&node);
        let ty = node.value_type();
        Box::new(move |method, request| {
            let alter = |type_name: &str, phases: &[Phase], state: &mut Option<DynamicValue>| {
                let index: usize = type_name["model_t".len()..].parse().unwrap();
                let (phase, name, json, _) = &alterations()[index];
                if phases.contains(phase) {
                    let attr = node.attrs().iter().find(|attr| attr.name == *name).unwrap();
                    let mut object = unpack(state.as_ref(), &ty);
                    *get_mut(&mut object, name) = value(&attr.node, json, true);
                    *state = pack(&object, &ty);
                }
            };
            let answer = honest(method, request.clone());
            match method {
                "PlanResourceChange" => {
                    let request = plan::Request::decode(request).unwrap();
                    let is_early = get(&unpack(request.config.as_ref(), &ty), "late").is_unknown();
                    let phases =
                        [Phase::Plan, if is_early { Phase::Plan } else { Phase::FinalPlan }];
                    let mut answer = plan::Response::decode(answer).unwrap();
                    alter(&request.type_name, &phases, &mut answer.planned_state);
                    answer.encode_to_vec().into()
                }
                "ApplyResourceChange" => {
                    let request = apply_resource_change::Request::decode(request).unwrap();
                    let mut answer = apply_resource_change::Response::decode(answer).unwrap();
                    alter(&request.type_name, &[Phase::Result], &mut answer.new_state);
                    answer.encode_to_vec().into()
                }
                _ => answer,
            }
        })
    }
}

#[test]
fn the_checker_and_terraform_refuse_the_same_answers() {
    let case = subject();
    let step = &case.steps[0];
    let alterations = alterations();
    let all = || 0..alterations.len();
    let wrong: BTreeSet<usize> = all().filter(|index| !alterations[*index].3).collect();

    let create = |index: usize| -> Outcome<Instance> {
        let installed = Installed::new(liar(&case), &format!("model_t{index}"));
        let walk = || installed.walk(&provider_config(step.run.region()));
        let nothing = Instance::default();
        let change =
            walk().plan(&nothing, &coalesced(step.early.clone()), &step.lifecycle, false)?;
        walk().apply(&nothing, &change, &coalesced(step.config.clone()), &step.lifecycle)
    };
    assert_eq!(all().filter(|index| create(*index).is_err()).collect::<BTreeSet<_>>(), wrong);

    let (dir, runtime) = (tempfile::tempdir().unwrap(), tokio::runtime::Runtime::new().unwrap());
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let (address, connect) = (listener.local_addr().unwrap(), liar(&case));
    runtime.spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(serve(stream, connect()));
        }
    });
    let reattach = json!({
        "Protocol": "grpc", "ProtocolVersion": 6, "Pid": std::process::id(), "Test": true,
        "Addr": {"Network": "tcp", "String": address},
    });
    let mut driver = Driver::new(Cli::terraform(), dir.path()).unwrap();
    driver.reattach("hashicorp/model", &reattach.to_string()).unwrap();

    // A refused plan stops every apply, so the second run goes without those that the first refuses.
    let mut refused = BTreeSet::new();
    for args in [&["plan", "-json"][..], &["apply", "-json", "-auto-approve"]] {
        let left = all().filter(|index| !refused.contains(index));
        let resources: String =
            left.map(|i| hcl::resource(&format!("model_t{i}"), &case.model.node, step)).collect();
        std::fs::write(dir.path().join("main.tf"), hcl::tick(0) + &resources).unwrap();
        let output = driver.command(args).unwrap().output().unwrap();
        for event in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Json>() {
            let error = &event.unwrap()["diagnostic"];
            if error["severity"] == "error" {
                let text = error.to_string();
                let blamed = all().find(|index| text.contains(&format!("model_t{index}.")));
                assert!(error["summary"].as_str().unwrap().starts_with("Provider "), "{error}");
                refused.insert(blamed.unwrap_or_else(|| panic!("{error}")));
            }
        }
    }
    assert_eq!(refused, wrong);
}
