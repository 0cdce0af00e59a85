use provider_sdk::value::Type;
use provider_sdk_testing::{Action, Cli, Installer, Plugin, Workspace};

use crate::assert_contains;

fn null() -> Plugin {
    Plugin::conda("null", "3.3.0")
}

#[test]
fn one_state_goes_through_old_clis_and_both_products() {
    let mut tf = Workspace::on(Cli::terraform_version("0.12.31"), null());
    tf.config("resource \"null_resource\" \"a\" {\n  trigers = {}\n}");
    let error = tf.plan_error("\"trigers\" is not expected here");
    assert_eq!((error.line(), error.source_line()), (Some(2), "trigers = {}"));

    tf.file("child/main.tf", r#"resource "null_resource" "a" { count = 1 }"#);
    tf.config(r#"module "child" { source = "./child" }"#);
    let id = tf.apply().get("module.child.null_resource.a[0].id");
    for cli in [Cli::terraform_version("0.13.7"), Cli::opentofu(), Cli::terraform()] {
        assert_eq!(tf.cli(cli).apply().get("module.child.null_resource.a[0].id"), id);
    }
}

#[test]
fn a_release_hands_its_state_to_a_binary_beside_another_provider() {
    let prefix = Installer::new().conda_package("terraform-provider-null", "3.3.0").unwrap();
    let mut tf =
        Workspace::new(Plugin::mirrored("hashicorp/null", "3.3.0", prefix.join("plugins")));
    tf.provider(Plugin::conda("random", "3.9.0").source("example.com/acme/random")).config(
        r#"resource "random_pet" "a" {}
           resource "null_resource" "a" { triggers = { pet = random_pet.a.id } }"#,
    );
    let state = tf.apply();
    assert_eq!(state.get("null_resource.a.triggers.pet"), state.get("random_pet.a.id"));
    assert_eq!(state.resource("random_pet.a").provider_name, "example.com/acme/random");
    assert!(tf.provider(null()).plan().is_empty());

    tf.edit_state(|state| {
        state["resources"][0]["instances"][0]["attributes"]["triggers"]["pet"] = "rex".into();
    });
    assert_eq!(tf.plan().action("null_resource.a"), Action::Replace);
    assert_contains(tf.log(), &["provider.terraform-provider-null"]);

    let schemas = tf.env("TF_LOG", "info").schemas();
    assert_contains(tf.log(), &["Terraform version: 1."]);
    let triggers =
        &schemas.provider("null").resource_schemas["null_resource"].block.attributes["triggers"];
    assert_eq!(triggers.ty, Some(Type::Map(Box::new(Type::String))));
    assert!(triggers.optional && !triggers.computed);
}

#[test]
fn the_log_of_a_failure_leaves_out_how_a_binary_was_launched() {
    let mut tf = Workspace::new(null());
    let failure = tf.config(r#"resource "null_resource" "a" { trigers = {} }"#).try_plan();
    assert_contains(tf.log(), &["provider: starting plugin"]);
    let failure = failure.unwrap_err().to_string();
    assert!(!failure.contains("] provider:") && !failure.contains("provider.stdio"), "{failure}");
}

#[test]
fn a_missing_binary_is_named() {
    let mut tf = Workspace::new(Plugin::binary("absent/terraform-provider-x"));
    assert_contains(tf.try_plan().unwrap_err(), &["absent/terraform-provider-x"]);
}
