//! Data sources from JSON, and from a resource with no second struct.

use provider_sdk::api::encode;
use provider_sdk::prelude::*;
use provider_sdk_testing::{Cli, Workspace};
use serde_json::json;

use super::hooks::{Api, FIRST_ID, Hook, TOKEN, hook, json};

#[derive(DataSource)]
#[tf(api(rename_all = "camelCase"))]
struct Echo {
    page_size: u8,
    #[tf(computed, api = "request.pageSize")]
    echoed: String,
}

impl Lookup for Echo {
    type Client = Api;

    async fn read(_: &Api, req: Fetch<Self>) -> Result<Self> {
        req.answer(&json(&format!(r#"{{"request": {}}}"#, encode(&req.known()))))
    }
}

const DATA_SOURCES: &str = r#"
    data hooks_echo a { page_size = 7 }
    data hooks_hook one {
      owner = "ada"
      id    = hooks_hook.a.id
    }
    data hooks_hooks all {
      for_each   = { whole = true, read = false }
      owner      = "ada"
      whole      = each.value
      depends_on = [hooks_hook.a]
    }"#;

#[test]
fn a_resource_gives_data_sources_for_one_object_and_for_many() {
    for cli in Cli::both() {
        let api = Api::default();
        let server = api.server().list::<Hook>().data_source::<Echo>();
        let server = server.data_source_of::<Hook>().data_source_of_list::<Hook>("hooks");
        let mut tf = Workspace::on(cli, server);
        let arguments = "url = \"https://a\"\n header {\n name = \"n\"\n value = \"v\"\n}";
        let state = tf.config(hook(arguments) + DATA_SOURCES).apply();

        assert_eq!(state.get("data.hooks_echo.a.echoed"), "7");
        let one = state.get("data.hooks_hook.one");
        assert_eq!(one.get("header"), json!([{"name": "n", "value": "v"}]));
        assert_eq!(one.get("token"), TOKEN);
        assert!(one.get("token").is_sensitive());
        let names: Vec<_> = one.value().as_map().unwrap().iter().map(|(name, _)| name).collect();
        assert_eq!(
            names.join(" "),
            "auth branch_filter events header id owner region timeout_seconds token url"
        );
        for key in ["whole", "read"] {
            let all = state.get(&format!("data.hooks_hooks.all[\"{key}\"].hooks")).elements();
            assert_eq!(all.iter().map(|hook| hook.value()).collect::<Vec<_>>(), [one.value()]);
        }

        let missing = format!("data hooks_hook b {{\n owner = \"ada\"\n id = {}\n}}", FIRST_ID + 1);
        tf.config(hook(arguments) + &missing).plan_error("No `hooks_hook` fits these arguments.");
    }
}

#[test]
fn a_data_source_without_its_resource_or_list_is_refused() {
    let fault = |server: Server<Api>| server.check().unwrap_err().to_string();
    let server = || Api::default().server();
    let too_early = server().data_source_of_list::<Hook>("hooks").list::<Hook>();
    assert!(
        fault(too_early).contains("`hooks_hooks` lists `hooks_hook`: add that with `list` first")
    );
    let clash = server().list::<Hook>().data_source_of_list::<Hook>("owner");
    assert!(fault(clash).contains("has `owner` in its filter too"));
    let alone = Server::new::<super::hooks::Hooks>().data_source_of::<Hook>();
    assert!(fault(alone).contains("add that with `resource` too"));
}
