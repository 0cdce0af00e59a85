//! Every concept passes through, from a child of either protocol.

use std::slice;

use provider_sdk::prelude::*;
use provider_sdk::{Fallback, Protocol};
use provider_sdk_proto::{tfplugin5, tfplugin6};
use provider_sdk_testing::{Action, Cli, Import, Plugin, Workspace};
use provider_sdk_tests::wire::Client;
use serde_json::json;

use super::{ELDER, NOTE, elder, elder_on, machine, noted};

fn both_protocols() -> [Workspace; 2] {
    ["5", "6"].map(|protocol| {
        let mut tf = elder();
        tf.env("ELDER_PROTOCOL", protocol);
        tf
    })
}

#[test]
fn a_resource_keeps_its_private_data_and_its_identity() {
    for mut tf in both_protocols() {
        let meta = "terraform {\n provider_meta elder { module = \"shop\" }\n}\n";
        let state = tf.config(machine("a", "idle") + NOTE + meta).apply();
        assert_eq!(state.identity("elder_machine.a"), json!({"name": "a"}));
        assert_eq!(noted(&tf, "module"), ["shop"]);
        tf.check_import("elder_machine.a", Import::stored_identity());
        tf.config(machine("a", "rest")).apply();
        assert_eq!(noted(&tf, "updated"), ["a"]);
    }
}

#[test]
fn a_move_goes_to_the_owner_of_its_target() {
    let mut tf = elder();
    tf.config(NOTE).apply();
    let moved = "moved {\n from = elder_note.a\n to = elder_machine.a\n}\n";
    assert_eq!(
        tf.config(machine("a", "idle") + moved).plan().action("elder_machine.a"),
        Action::NoOp
    );
}

#[test]
fn data_sources_ephemeral_resources_and_functions_answer() {
    let [old, _] = both_protocols();
    for mut tf in [old, elder_on(Cli::opentofu())] {
        tf.config(
            r#"provider elder { region = "north" }
            data elder_region here {}
            ephemeral elder_token a {}
            output region { value = data.elder_region.here.name }
            output six { value = provider::elder::double(3) }
            resource terraform_data user {
              provisioner local-exec {
                command = "test '${ephemeral.elder_token.a.secret}' = 'open sesame' && until grep -q renewed \"$ELDER_JOURNAL\"; do sleep 0.05; done"
              }
            }"#,
        );
        let state = tf.apply();
        assert_eq!(state.output("region"), "north");
        assert_eq!(state.output("six"), 6);
        assert_eq!(noted(&tf, "renewed")[0], "seven");
        assert_eq!(noted(&tf, "closed")[0], "seven");
        tf.eval_error("provider::elder::double(200)", "overflows");
    }
}

#[test]
fn streams_arrive_whole_and_in_order() {
    for mut tf in both_protocols() {
        tf.config("action elder_ring a {\n config { times = 200 }\n}\n");
        let rings: Vec<_> = (1..=200).map(|time| format!("ring {time}")).collect();
        assert_eq!(tf.invoke("action.elder_ring.a"), rings);

        // Terraform stops listening at its limit.
        let list = "list elder_machine all {\n provider = elder\n limit = 50\n config { count_to = 5000 }\n}";
        let names: Vec<_> = tf.query(list).into_iter().map(|found| found.display_name).collect();
        assert_eq!(names, Vec::from_iter((1..=50).map(|number| format!("m{number}"))));
    }
}

#[derive(Provider)]
#[tf(name = "elder")]
struct Front {}

/// Takes over the child's, which has an identity.
#[derive(Resource)]
struct Machine {
    #[tf(replace)]
    label: String,
}

impl Logical for Machine {
    type Client = ();

    async fn create((): &(), req: Create<Self>) -> Result<Self> {
        Ok(req.input)
    }
}

#[function]
fn double(text: String) -> String {
    text.repeat(2)
}

fn front() -> Server<()> {
    Server::without_client::<Front>().fallback(Fallback::at(ELDER))
}

#[test]
fn a_name_that_both_have_is_rusts() {
    let mut tf = Workspace::new(front().resource::<Machine>().function::<double>());
    tf.config("resource elder_machine a { label = provider::elder::double(\"ab\") }");
    assert_eq!(tf.apply().get("elder_machine.a.label"), "abab");
    let schemas = tf.schemas();
    let schema = schemas.provider("elder");
    assert!(schema.resource_identity_schemas.is_empty());
    assert!(schema.data_source_schemas.contains_key("elder_region"));
}

#[test]
fn a_rust_child_has_the_same_schema_behind_either_protocol() {
    let schema = |provider: Plugin, protocol| {
        let mut tf = Workspace::new(provider);
        tf.env("ELDER_PROTOCOL", protocol).config("provider elder {}");
        let output = tf.run(&["providers", "schema", "-json"]);
        assert!(output.stdout.contains("elder_ring"), "{}", output.stderr);
        output.stdout
    };
    let alone = schema(Plugin::binary(ELDER), "6");
    assert_eq!(schema(front().into(), "5"), alone);
    assert_eq!(schema(front().into(), "6"), alone);
    assert_eq!(schema(front().protocol(Protocol::V5).into(), "6"), alone);
}

#[tokio::test]
async fn metadata_and_functions_name_both_sides() {
    let action = tfplugin6::get_metadata::ActionMetadata { type_name: "elder_ring".into() };
    let server = front().function::<double>().start().unwrap();
    let client = Client::attach(&server).await;
    let metadata: tfplugin6::get_metadata::Response = client.call("GetMetadata", &()).await;
    assert_eq!(metadata.actions, slice::from_ref(&action));
    assert_eq!(metadata.functions.len(), 1);
    let answer: tfplugin6::get_functions::Response = client.call("GetFunctions", &()).await;
    assert_eq!(answer.functions["double"].parameters[0].name, "text");

    let server = front().protocol(Protocol::V5).start().unwrap();
    let client = Client::attach(&server).await;
    let metadata: tfplugin5::get_metadata::Response = client.call("GetMetadata", &()).await;
    assert_eq!(metadata.actions, [action]);
}
