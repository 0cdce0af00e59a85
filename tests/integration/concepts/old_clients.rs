//! Clients that speak only protocol 5, and providers that pin a protocol.

use provider_sdk::Protocol;
use provider_sdk::prelude::*;
use provider_sdk_testing::Cli;
use serde_json::json;

use super::cloud::Cloud;
use super::probe;

const TOO_OLD: &str = "This provider needs Terraform 1.0 or later";

fn oldest() -> Cli {
    Cli::terraform_version("0.12.31")
}

fn firewall(name: &str, blocks: &str) -> String {
    format!("resource \"probe_firewall\" \"{name}\" {{\n name = \"{name}\"\n{blocks}\n}}\n")
}

fn rules(ports: &[u16]) -> String {
    ports.iter().map(|port| format!("rule {{\n port = {port}\n}}\n")).collect()
}

fn dynamic(block: &str, ports: &str) -> String {
    format!(
        "dynamic \"{block}\" {{\n for_each = {ports}\n content {{\n port = {block}.value\n }}\n}}\n"
    )
}

#[test]
fn an_old_client_is_told_which_terraform_it_needs() {
    let variants = [
        ("nested", "`probe_echo.rules` is a nested attribute"),
        ("pinned-6", "It speaks only plugin protocol 6"),
    ];
    for cli in [oldest(), Cli::terraform_version("0.13.7")] {
        let mut tf = probe(cli);
        tf.config(firewall("a", &rules(&[1, 2])));
        for (variant, reason) in variants {
            let error = tf.env("PROBE_VARIANT", variant).plan_error(TOO_OLD);
            assert!(error.contains(reason), "{error}");
        }
    }
}

#[test]
fn the_handshake_picks_protocol_6_for_a_current_client() {
    let mut tf = probe(Cli::terraform());
    tf.env("PROBE_VARIANT", "nested").config("data probe_echo a { rules = [{ port = 1 }] }");
    assert_eq!(tf.unchecked().apply().get("data.probe_echo.a.rules[0].protocol"), "tcp");
    tf.env("PROBE_VARIANT", "pinned-6").config(firewall("a", &rules(&[1, 2]))).forget().validate();
}

#[derive(Ephemeral)]
struct Login {
    #[tf(computed)]
    account: Account,
}

#[derive(Object)]
struct Account {
    name: String,
}

impl Lease for Login {
    type Client = Cloud;

    async fn open(_: &Cloud, _: Open<Self>) -> Result<Self> {
        Ok(Self { account: Account { name: "ada".into() } })
    }
}

#[test]
fn pinning_protocol_5_with_a_nested_attribute_is_the_authors_mistake() {
    let server = || Cloud::default().server().ephemeral::<Login>();
    assert!(server().check().is_ok());
    let errors = server().protocol(Protocol::V5).check().unwrap_err().to_string();
    assert!(errors.contains("`cloud_login.account` is a nested attribute"), "{errors}");

    let mut tf = probe(Cli::terraform());
    tf.env("PROBE_VARIANT", "pinned-5").config(firewall("a", &rules(&[1, 2])));
    let error = tf.validate_error("do not pin `Protocol::V5`");
    assert!(error.contains("`probe_knock.rule`") && !error.contains(TOO_OLD), "{error}");
}

#[test]
fn block_counts_hold_on_terraform_0_12_and_0_13() {
    let variables = "variable \"ports\" {\n default = [1, 2, 3, 4]\n}\n";
    let wrong = [
        firewall("few", &rules(&[1])),
        firewall("many", &rules(&[1, 2, 3, 4])),
        firewall("few", &dynamic("rule", "slice(var.ports, 0, 1)")),
        firewall("many", &dynamic("rule", "var.ports")),
        firewall("twice", &(rules(&[1, 2]) + &dynamic("fallback", "var.ports"))),
    ];
    let mut tf = probe(oldest());
    for (config, limit) in wrong.iter().zip(["least 2", "3", "least 2", "3", "1"]) {
        let error = tf.config(config.clone() + variables).plan_error(limit);
        assert!(error.contains("block"), "{error}");
    }

    // At first the number of these blocks is unknown.
    let late = "probe_chatter.a.process > 0 ? [7, 8] : []";
    let zones = format!(
        "dynamic \"zone\" {{\n for_each = {late}\n content {{\n rule {{\n port = zone.value\n }}\n }}\n}}"
    );
    let right = [
        "resource \"probe_chatter\" \"a\" {\n name = \"a\"\n}\n",
        &firewall("fixed", &rules(&[1, 2, 3])),
        &firewall("variable", &dynamic("rule", "slice(var.ports, 0, 2)")),
        &firewall("late", &(dynamic("rule", late) + &dynamic("fallback", "[9]"))),
        &firewall("mixed", &(rules(&[1]) + &dynamic("rule", late) + &zones)),
        variables,
    ];
    let state = tf.config(right.concat()).apply();
    assert_eq!(state.get("probe_firewall.variable.rule").elements().len(), 2);
    assert_eq!(state.get("probe_firewall.late.rule[1]"), json!({"port": 8, "protocol": "tcp"}));
    assert_eq!(state.get("probe_firewall.late.fallback[0].port"), 9);
    assert_eq!(state.get("probe_firewall.mixed.rule").elements().len(), 3);
    assert_eq!(state.get("probe_firewall.mixed.zone").elements().len(), 2);

    // The same in an update, and with a count that turns out to be too low.
    let replaced = right.concat().replace("name = \"a\"", "name = \"b\"");
    let state = tf
        .cli(Cli::terraform_version("0.13.7"))
        .config(replaced.replace("[7, 8]", "[6, 7]"))
        .apply();
    assert_eq!(state.get("probe_firewall.late.rule[0].port"), 6);
    tf.config(right.concat().replace("[7, 8]", "[7]")).apply_error("least 2");
    tf.forget();
}

#[test]
fn old_state_is_upgraded_on_terraform_0_12() {
    let stored = |name: &str, instance| {
        json!({
            "mode": "managed", "type": "probe_firewall", "name": name,
            "provider": "provider.probe", "instances": [instance],
        })
    };
    let flat =
        json!({"id": "x", "title": "flat", "ports.#": "2", "ports.0": "80", "ports.1": "443"});
    let resources = [
        stored("flat", json!({"schema_version": 0, "attributes_flat": flat})),
        stored(
            "v0",
            json!({"schema_version": 0, "attributes": {"title": "v0", "ports": [80, 443]}}),
        ),
        stored(
            "v1",
            json!({"schema_version": 1, "attributes": {"name": "v1", "ports": [80, 443]}}),
        ),
    ];
    let state = json!({
        "version": 4, "terraform_version": "0.12.31", "serial": 1, "lineage": "old",
        "resources": resources,
    });
    let mut tf = probe(oldest());
    tf.config(["flat", "v0", "v1"].map(|name| firewall(name, &rules(&[80, 443]))).concat());
    tf.set_raw_state(state.to_string()).check_no_changes();
    assert_eq!(tf.refresh().get("probe_firewall.flat.rule[1].port"), 443);
    assert_eq!(tf.raw_state().matches(r#""schema_version": 2"#).count(), 3);
}
