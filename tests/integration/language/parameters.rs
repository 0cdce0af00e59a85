//! Structs as a function's parameters.

use std::collections::BTreeMap;

use provider_sdk::Protocol;
use provider_sdk::prelude::*;
use provider_sdk_testing::{Cli, Workspace};
use serde_json::json;

use super::provider::Lang;

#[derive(Object)]
struct Options {
    host: String,
    note: Option<String>,
    #[tf(default = 443)]
    port: u16,
    #[tf(optional)]
    retries: BTreeMap<String, Retry>,
    route: Option<Route>,
}

#[derive(Object)]
struct Retry {
    #[tf(default = 3)]
    times: u8,
}

#[derive(Object)]
enum Route {
    Direct,
    Proxy(String),
}

#[function]
fn fill(first: Option<Options>, #[tf(variadic)] more: Vec<Options>) -> Vec<Options> {
    first.into_iter().chain(more).collect()
}

#[test]
fn a_caller_may_leave_out_what_a_configuration_may() {
    let clients = [
        (Cli::terraform(), Protocol::V6),
        (Cli::terraform_version("1.8.5"), Protocol::V5),
        (Cli::opentofu(), Protocol::V6),
    ];
    for (cli, protocol) in clients {
        let server = Server::new::<Lang>().function::<fill>().protocol(protocol);
        let mut tf = Workspace::on(cli, server);
        let filled = tf.eval(
            r#"provider::lang::fill({ host = "a" }, { host = "b", retries = { get = {} }, route = { proxy = "p" } })"#,
        );
        let least = json!({"host": "a", "note": null, "port": 443, "retries": {}, "route": null});
        assert_eq!(filled.get("[0]"), least);
        assert_eq!(filled.get("[1].retries.get.times"), 3);
        assert_eq!(filled.get("[1].route.proxy"), "p");
        assert_eq!(tf.eval("provider::lang::fill(null)"), json!([]));
        let error = tf.eval_error("provider::lang::fill({ port = 1 })", "host");
        assert!(error.detail.contains("required"), "{error:?}");

        tf.config(
            r#"resource terraform_data host { input = "later" }
            output port { value = provider::lang::fill({ host = terraform_data.host.output })[0].port }"#,
        );
        assert_eq!(tf.apply().output("port"), 443);
    }
}
